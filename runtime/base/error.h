/* What went wrong and where, in a form that needs no allocation. */
#ifndef SK_BASE_ERROR_H
#define SK_BASE_ERROR_H

#include <skulk/skulk.h>

#include "base/bytes.h"

enum { SK_MAX_PATH = 1024, SK_MAX_MESSAGE = 2048 };

typedef struct SkError {
  skulk_status status;
  int line;                     /* 0 if unknown */
  char file[SK_MAX_PATH];       /* empty if unknown */
  char message[SK_MAX_MESSAGE]; /* stands alone: it starts with the file and line where they are known */
} SkError;

/* Both return false, so that a failing function can end with `return sk_fail(...)`. */
bool sk_fail(SkError *error, skulk_status status, const char *format, ...) SK_PRINTF(3, 4);
bool sk_fail_at(SkError *error, skulk_status status, const char *file, int line, const char *format, ...)
    SK_PRINTF(5, 6);
bool sk_fail_memory(SkError *error);

/* Finds the right name nearest to a wrong one. Set `wrong`, zero the rest, and offer each candidate. */
typedef struct SkSuggestion {
  const char *wrong;
  const char *best; /* null until something is offered; a tie goes to the first in byte order */
  size_t distance;
} SkSuggestion;

void sk_suggestion_offer(SkSuggestion *suggestion, const char *candidate);
/* Whether the best is near enough to be a slip of the fingers. */
bool sk_suggestion_is_close(const SkSuggestion *suggestion);

/* Appends text that is safe in a terminal: control codes but newline and tab, and invalid UTF-8, become \xNN. */
void sk_print_harmless(SkBuffer *buffer, const char *text, size_t length);

#endif
