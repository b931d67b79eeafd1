/* A backtracking matcher that keeps its choices in an array, not on the C stack. */
#include "vm/matcher.h"

#include <ctype.h>

/* With as many choices open, Lua's own matcher gives up too. */
enum { MOST_CHOICES = 199, BATCH = 1024, SLOW_STEPS = 100000, BYTES_PER_STEP = 32 };

/* What to do on coming back after a failure. */
typedef enum Retry { SKIP_ITEM, GIVE_ONE_BACK, TAKE_ONE_MORE, DROP_CAPTURE, REOPEN_CAPTURE } Retry;

typedef struct Choice {
  Retry retry;
  int capture;
  const char *at, *least; /* in the text */
  const char *item, *item_end;
} Choice;

typedef struct Attempt {
  SkMatcher *matcher;
  const char *at, *item;
  int choice_count;
  Choice choices[MOST_CHOICES];
} Attempt;

void sk_matcher_pay(SkMatcher *matcher) {
  int64_t steps = matcher->unpaid;
  matcher->unpaid = 0;
  matcher->paid += steps;
  sk_budget_spend(matcher->L, steps, matcher->paid > SLOW_STEPS ? SK_CAUSE_PATTERN : SK_CAUSE_LOOP);
}

static void count_steps(SkMatcher *matcher, ptrdiff_t steps) {
  matcher->unpaid += steps;
  if (matcher->unpaid > BATCH) sk_matcher_pay(matcher);
}

static bool in_class(unsigned char c, unsigned char letter) {
  bool inside;
  switch (letter | 0x20) {
    case 'a': inside = isalpha(c); break;
    case 'c': inside = iscntrl(c); break;
    case 'd': inside = isdigit(c); break;
    case 'g': inside = isgraph(c); break;
    case 'l': inside = islower(c); break;
    case 'p': inside = ispunct(c); break;
    case 's': inside = isspace(c); break;
    case 'u': inside = isupper(c); break;
    case 'w': inside = isalnum(c); break;
    case 'x': inside = isxdigit(c); break;
    case 'z': inside = c == 0; break;
    default: return c == letter;
  }
  return inside == (letter >= 'a');
}

/* The set runs from its '[' at `set` to just before `end`. */
static bool in_set(unsigned char c, const char *set, const char *end) {
  const unsigned char *at = (const unsigned char *)set + 1, *bracket = (const unsigned char *)end - 1;
  bool negated = *at == '^', found = false;
  for (at += negated; at < bracket && !found;) {
    if (at[0] == '%') {
      found = in_class(c, at[1]);
      at += 2;
    } else if (at[1] == '-' && at + 2 < bracket) {
      found = c >= at[0] && c <= at[2];
      at += 3;
    } else {
      found = c == *at++;
    }
  }
  return found != negated;
}

/* The end of the item that stands for one character. */
static const char *end_of_item(SkMatcher *matcher, const char *item) {
  const char *end = matcher->pattern_end;
  if (*item == '%' && item + 1 == end) luaL_error(matcher->L, "malformed pattern (ends with '%%')");
  if (*item != '[') return item + (*item == '%' ? 2 : 1);
  const char *first = item + (item[1] == '^' ? 2 : 1), *at = first;
  while (at < end && (*at != ']' || at == first)) at += *at == '%' ? 2 : 1;
  count_steps(matcher, (at - item) / 4);
  if (at >= end) luaL_error(matcher->L, "malformed pattern (missing ']')");
  return at + 1;
}

static bool accepts(SkMatcher *matcher, const char *at, const char *item, const char *item_end) {
  count_steps(matcher, 1 + (item_end - item) / 4);
  if (at >= matcher->text_end) return false;
  if (*item == '%') return in_class((unsigned char)*at, (unsigned char)item[1]);
  if (*item == '[') return in_set((unsigned char)*at, item, item_end);
  return *item == '.' || *item == *at;
}

static void remember(Attempt *attempt, Choice choice) {
  if (attempt->choice_count == MOST_CHOICES) {
    luaL_error(attempt->matcher->L, "pattern too complex");
    return;
  }
  attempt->choices[attempt->choice_count++] = choice;
}

/* Each step_ function moves past one item of the pattern, and gives whether the text fits it. */
static bool step_character(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  const char *item = attempt->item, *end = end_of_item(matcher, item), *start = attempt->at;
  bool may_be_absent = *end == '*' || *end == '?' || *end == '-';
  attempt->item = end + (may_be_absent || *end == '+');
  if (!accepts(matcher, start, item, end)) return may_be_absent;
  if (*end != '-') attempt->at++;
  if (*end == '?' || *end == '-') {
    remember(attempt, (Choice){*end == '?' ? SKIP_ITEM : TAKE_ONE_MORE, 0, start, start, item, end});
  } else if (*end == '*' || *end == '+') {
    while (accepts(matcher, attempt->at, item, end)) attempt->at++;
    remember(attempt, (Choice){GIVE_ONE_BACK, 0, attempt->at, start + (*end == '+'), item, end});
  }
  return true;
}

static bool step_open(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  if (matcher->capture_count == SK_MAX_CAPTURES) return luaL_error(matcher->L, "too many captures");
  bool is_position = attempt->item[1] == ')';
  matcher->captures[matcher->capture_count++] =
      (SkCapture){attempt->at, is_position ? SK_CAPTURE_POSITION : SK_CAPTURE_OPEN};
  attempt->item += is_position ? 2 : 1;
  remember(attempt, (Choice){.retry = DROP_CAPTURE});
  return true;
}

static bool step_close(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  int open = matcher->capture_count - 1;
  while (open >= 0 && matcher->captures[open].length != SK_CAPTURE_OPEN) open--;
  if (open < 0) return luaL_error(matcher->L, "invalid pattern capture");
  matcher->captures[open].length = attempt->at - matcher->captures[open].start;
  attempt->item++;
  remember(attempt, (Choice){.retry = REOPEN_CAPTURE, .capture = open});
  return true;
}

static bool step_balanced(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  if (matcher->pattern_end - attempt->item < 4)
    return luaL_error(matcher->L, "malformed pattern (missing arguments to '%%b')");
  char opener = attempt->item[2], closer = attempt->item[3];
  attempt->item += 4;
  const char *at = attempt->at;
  if (at == matcher->text_end || *at++ != opener) return false;
  ptrdiff_t depth = 1;
  for (; depth > 0 && at < matcher->text_end; at++) depth += *at == closer ? -1 : *at == opener;
  count_steps(matcher, (at - attempt->at) / 2);
  attempt->at = at;
  return depth == 0;
}

static bool step_frontier(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  const char *set = attempt->item + 2;
  if (*set != '[') return luaL_error(matcher->L, "missing '[' after '%%f' in pattern");
  attempt->item = end_of_item(matcher, set);
  unsigned char before = attempt->at == matcher->text ? 0 : (unsigned char)attempt->at[-1];
  return !in_set(before, set, attempt->item) && in_set((unsigned char)*attempt->at, set, attempt->item);
}

static bool step_repeat_capture(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  int number = attempt->item[1] - '0';
  if (number < 1 || number > matcher->capture_count || matcher->captures[number - 1].length == SK_CAPTURE_OPEN) {
    return luaL_error(matcher->L, "invalid capture index %%%d", number);
  }
  SkCapture capture = matcher->captures[number - 1];
  if (capture.length < 0 || capture.length > matcher->text_end - attempt->at) return false;
  count_steps(matcher, capture.length / BYTES_PER_STEP);
  if (memcmp(capture.start, attempt->at, (size_t)capture.length) != 0) return false;
  attempt->at += capture.length;
  attempt->item += 2;
  return true;
}

static bool step(Attempt *attempt) {
  const char *item = attempt->item;
  if (item[0] == '(') return step_open(attempt);
  if (item[0] == ')') return step_close(attempt);
  if (item[0] == '$' && item + 1 == attempt->matcher->pattern_end) {
    attempt->item++;
    return attempt->at == attempt->matcher->text_end;
  }
  if (item[0] == '%') {
    if (item[1] == 'b') return step_balanced(attempt);
    if (item[1] == 'f') return step_frontier(attempt);
    if (item[1] >= '0' && item[1] <= '9') return step_repeat_capture(attempt);
  }
  return step_character(attempt);
}

/* Goes back to the latest choice that has another way to try. False if none has. */
static bool backtrack(Attempt *attempt) {
  SkMatcher *matcher = attempt->matcher;
  for (; attempt->choice_count > 0; attempt->choice_count--) {
    Choice *choice = &attempt->choices[attempt->choice_count - 1];
    switch (choice->retry) {
      case DROP_CAPTURE: matcher->capture_count--; continue;
      case REOPEN_CAPTURE: matcher->captures[choice->capture].length = SK_CAPTURE_OPEN; continue;
      case SKIP_ITEM: attempt->choice_count--; break;
      case GIVE_ONE_BACK:
        if (choice->at == choice->least) continue;
        choice->at--;
        break;
      case TAKE_ONE_MORE:
        if (!accepts(matcher, choice->at, choice->item, choice->item_end)) continue;
        choice->at++;
        break;
    }
    attempt->at = choice->at;
    attempt->item = choice->item_end + 1;
    return true;
  }
  return false;
}

const char *sk_matcher_run(SkMatcher *matcher, const char *at) {
  Attempt attempt;
  attempt.matcher = matcher;
  attempt.at = at;
  attempt.item = matcher->pattern;
  attempt.choice_count = matcher->capture_count = 0;
  for (;;) {
    count_steps(matcher, 1);
    if (attempt.item == matcher->pattern_end) return attempt.at;
    if (!step(&attempt) && !backtrack(&attempt)) return NULL;
  }
}

const char *sk_matcher_find_plain(SkMatcher *matcher, const char *at) {
  ptrdiff_t length = matcher->pattern_end - matcher->pattern;
  if (length == 0) return at;
  while (matcher->text_end - at >= length) {
    ptrdiff_t starts = matcher->text_end - at - length + 1;
    const char *found = memchr(at, *matcher->pattern, (size_t)starts);
    count_steps(matcher, 2 + (found ? found - at + length : starts) / BYTES_PER_STEP);
    if (!found || memcmp(found, matcher->pattern, (size_t)length) == 0) return found;
    at = found + 1;
  }
  return NULL;
}
