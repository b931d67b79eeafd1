#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "os/program/streams.h"

static void *or_exit(void *allocated) {
  if (allocated) return allocated;
  fputs("skulk: out of memory\n", stderr);
  exit(CLI_BAD_INPUT);
}

void *cli_resize(void *block, size_t count, size_t size) {
  return or_exit(count < SIZE_MAX / size ? realloc(block, count * size + 1) : NULL);
}

FILE *cli_open_text(char **text, size_t *size) { return or_exit(sk_os_open_memory_stream(text, size)); }

static CLI_PRINTF(1, 0) char *format_list(const char *format, va_list args) {
  va_list again;
  va_copy(again, args);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  size_t size = length > 0 ? (size_t)length + 1 : 1;
  char *text = cli_resize(NULL, size, 1);
  if (vsnprintf(text, size, format, args) < 0) text[0] = '\0';
  return text;
}

char *cli_format(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = format_list(format, args);
  va_end(args);
  return text;
}

void cli_print(FILE *out, const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = format_list(format, args);
  va_end(args);
  cli_print_bytes(out, text, strlen(text));
  free(text);
}

bool cli_fail(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = format_list(format, args);
  va_end(args);
  cli_print(stderr, "skulk: %s\n", text);
  free(text);
  return false;
}

size_t cli_decode_utf8(const char *text, size_t length, uint32_t *code) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  *code = bytes[0];
  if (*code < 0x80) return 1;
  if (*code < 0xC0 || *code > 0xF4) return 0;
  size_t count = 2U + (*code >= 0xE0) + (*code >= 0xF0);
  if (count > length) return 0;
  *code &= 0x7FU >> count;
  for (size_t i = 1; i < count; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    *code = *code << 6 | (bytes[i] & 0x3FU);
  }
  bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
  return *code >= least[count] && *code <= 0x10FFFF && !surrogate ? count : 0;
}

bool cli_is_control(uint32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

void cli_print_bytes(FILE *out, const char *text, size_t length) {
  size_t written = 0;
  for (size_t at = 0; at < length;) {
    uint32_t code;
    size_t count = cli_decode_utf8(text + at, length - at, &code);
    if (count && (!cli_is_control(code) || code == '\n' || code == '\t')) {
      at += count;
      continue;
    }
    fwrite(text + written, 1, at - written, out);
    fprintf(out, "\\x%02X", (unsigned char)text[at]);
    written = ++at;
  }
  fwrite(text + written, 1, length - written, out);
}

bool cli_ends_with(const char *text, const char *ending) {
  size_t length = strlen(text), tail = strlen(ending);
  return length >= tail && strcmp(text + length - tail, ending) == 0;
}

const char *cli_plural(uint64_t count) { return count == 1 ? "" : "s"; }

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/* How many insertions, deletions, changes and swaps of neighbours turn one word into the other. */
static size_t edit_distance(const char *a, const char *b) {
  enum { LONGEST = 40 };
  size_t cost[LONGEST + 1][LONGEST + 1];
  size_t rows = lesser(strlen(a), LONGEST), columns = lesser(strlen(b), LONGEST);
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i && j)
        best = lesser(lesser(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) best = lesser(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  }
  return cost[rows][columns];
}

void cli_hint_offer(CliHint *hint, const char *candidate) {
  size_t length = strlen(hint->wrong);
  size_t distance = edit_distance(hint->wrong, candidate);
  bool shortened = length >= 3 && strncmp(hint->wrong, candidate, length) == 0;
  if (distance > 1 + length / 4 && !shortened) return;
  if (hint->best && distance >= hint->distance) return;
  hint->best = candidate;
  hint->distance = distance;
}

void cli_list_add(CliList *list, const char *text) { cli_list_keep(list, cli_format("%s", text)); }

void *cli_list_keep(CliList *list, void *block) {
  bool full = (list->count & (list->count - 1)) == 0; /* the room is always a power of two */
  if (full) list->items = cli_resize(list->items, list->count ? list->count * 2 : 1, sizeof *list->items);
  list->items[list->count++] = block;
  return block;
}

void cli_list_free(CliList *list) {
  for (size_t i = 0; i < list->count; i++) free(list->items[i]);
  free(list->items);
  *list = (CliList){0};
}
