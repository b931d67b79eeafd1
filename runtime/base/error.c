#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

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

void sk_suggestion_offer(SkSuggestion *suggestion, const char *candidate) {
  size_t distance = sk_edit_distance(suggestion->wrong, candidate, SK_LONGEST_COMPARED, SK_CASE_IGNORED);
  if (!suggestion->best || distance < suggestion->distance ||
      (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
    suggestion->best = candidate;
    suggestion->distance = distance;
  }
}

bool sk_suggestion_is_close(const SkSuggestion *suggestion) {
  return suggestion->best && suggestion->distance <= 1 + strlen(suggestion->wrong) / 3;
}

void sk_print_harmless(SkBuffer *buffer, const char *text, size_t length) {
  for (size_t at = 0; at < length;) {
    size_t plain = at;
    while (plain < length && text[plain] >= ' ' && text[plain] <= '~') plain++;
    if (plain > at) {
      sk_put_bytes(buffer, text + at, plain - at);
      at = plain;
      continue;
    }
    SkCharacter character = sk_utf8_decode(text + at, length - at);
    if (sk_is_harmless(character)) {
      sk_put_bytes(buffer, text + at, character.length);
      at += character.length;
    } else {
      sk_print(buffer, "\\x%02x", (uint8_t)text[at++]);
    }
  }
}
