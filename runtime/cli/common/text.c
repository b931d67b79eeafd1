#include "cli/common/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/cli.h"

static void *or_exit(void *allocated) {
  if (allocated) return allocated;
  fputs("skulk: out of memory\n", stderr);
  exit(CLI_BAD_INPUT);
}

void *cli_resize(void *block, size_t count, size_t size) {
  return or_exit(count < SIZE_MAX / size ? realloc(block, count * size + 1) : NULL);
}

FILE *cli_open_text(SkOsMemoryStream *stream) {
  return or_exit(sk_os_open_memory_stream(stream) ? stream->file : NULL);
}

char *cli_close_text(SkOsMemoryStream *stream) {
  return or_exit(sk_os_close_memory_stream(stream) ? stream->text : NULL);
}

static SK_PRINTF(1, 0) char *format_list(const char *format, va_list args) {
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

void cli_print_bytes(FILE *out, const char *text, size_t length) {
  size_t written = 0;
  for (size_t at = 0; at < length;) {
    SkCharacter character = sk_utf8_decode(text + at, length - at);
    if (sk_is_harmless(character)) {
      at += character.length;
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

void cli_hint_offer(CliHint *hint, const char *candidate) {
  enum { LONGEST_COMPARED = 40 };
  size_t length = strlen(hint->wrong);
  size_t distance = sk_edit_distance(hint->wrong, candidate, LONGEST_COMPARED, SK_CASE_MATTERS);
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
