/* Lua's patterns, matched at a cost that the budget sees. */
#ifndef SK_VM_MATCHER_H
#define SK_VM_MATCHER_H

#include "vm/inner.h"

enum { SK_MAX_CAPTURES = 32, SK_CAPTURE_OPEN = -1, SK_CAPTURE_POSITION = -2 };

typedef struct SkCapture {
  const char *start;
  ptrdiff_t length; /* or SK_CAPTURE_OPEN or SK_CAPTURE_POSITION */
} SkCapture;

/* Both texts are Lua strings, so a zero follows each. */
typedef struct SkMatcher {
  lua_State *L;
  const char *text, *text_end, *pattern, *pattern_end;
  int64_t unpaid, paid; /* steps */
  int capture_count;
  SkCapture captures[SK_MAX_CAPTURES];
} SkMatcher;

/* The end of the match that starts at `at`, or null. Raises for a malformed pattern, or when the budget is spent. */
const char *sk_matcher_run(SkMatcher *matcher, const char *at);
/* The first place from `at` on that holds the pattern as plain text, or null. */
const char *sk_matcher_find_plain(SkMatcher *matcher, const char *at);
/* Steps are paid for in batches. This pays for the rest. */
void sk_matcher_pay(SkMatcher *matcher);

#endif
