#include "base/error.h"

#include <stdio.h>

static bool fail_with(SkError *error, skulk_status status, const char *file, int line, const char *format, va_list args)
    SK_PRINTF(5, 0);

static bool fail_with(SkError *error, skulk_status status, const char *file, int line, const char *format,
                      va_list args) {
  /* Built aside, since the arguments may point into `error`. */
  SkError made = {.status = status, .line = line};
  int used = 0;
  if (file && file[0]) {
    (void)snprintf(made.file, sizeof made.file, "%s", file);
    used = line > 0 ? snprintf(made.message, sizeof made.message, "%s:%d: ", made.file, line)
                    : snprintf(made.message, sizeof made.message, "%s: ", made.file);
  }
  (void)vsnprintf(made.message + used, sizeof made.message - (size_t)used, format, args);
  *error = made;
  return false;
}

bool sk_fail(SkError *error, skulk_status status, const char *format, ...) {
  va_list args;
  va_start(args, format);
  fail_with(error, status, NULL, 0, format, args);
  va_end(args);
  return false;
}

bool sk_fail_at(SkError *error, skulk_status status, const char *file, int line, const char *format, ...) {
  va_list args;
  va_start(args, format);
  fail_with(error, status, file, line, format, args);
  va_end(args);
  return false;
}

bool sk_fail_memory(SkError *error) { return sk_fail(error, SKULK_OUT_OF_MEMORY, "out of memory"); }

enum { LONGEST_COMPARED = 48 };

static bool same_letter(char a, char b) {
  return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}
static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Edits from one to the other, where a swap of neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = smaller(strlen(a), LONGEST_COMPARED), columns = smaller(strlen(b), LONGEST_COMPARED);
  uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                       cost[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]));
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) best = smaller(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[rows][columns];
}

void sk_suggestion_offer(SkSuggestion *suggestion, const char *candidate) {
  size_t distance = edit_distance(suggestion->wrong, candidate);
  if (!suggestion->best || distance < suggestion->distance ||
      (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
    suggestion->best = candidate;
    suggestion->distance = distance;
  }
}

bool sk_suggestion_is_close(const SkSuggestion *suggestion) {
  return suggestion->best && suggestion->distance <= 1 + strlen(suggestion->wrong) / 3;
}

/* The length of the well-formed, printable UTF-8 character at `bytes`, or 0. */
static size_t printable_length(const uint8_t *bytes, size_t left) {
  static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
  uint8_t lead = bytes[0];
  if (lead < 0x80) return (lead >= 0x20 && lead != 0x7f) || lead == '\n' || lead == '\t';
  size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || length > left) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  return code >= smallest[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

void sk_print_harmless(SkBuffer *buffer, const char *text, size_t length) {
  const uint8_t *bytes = (const uint8_t *)text;
  for (size_t at = 0; at < length;) {
    size_t run = printable_length(bytes + at, length - at);
    if (run) {
      sk_put_bytes(buffer, bytes + at, run);
      at += run;
    } else {
      sk_print(buffer, "\\x%02x", bytes[at++]);
    }
  }
}
