/* string.find, match, gmatch and gsub. */
#include "vm/matcher.h"

enum { TEXT = 1, PATTERN = 2, REPLACEMENT = 3, WORK_PER_MATCH = 8 };

typedef struct Span {
  const char *start, *end;
} Span;

static void begin(SkMatcher *matcher, lua_State *L, int text, int pattern) {
  size_t text_length, pattern_length;
  matcher->L = L;
  matcher->text = luaL_checklstring(L, text, &text_length);
  matcher->pattern = luaL_checklstring(L, pattern, &pattern_length);
  matcher->text_end = matcher->text + text_length;
  matcher->pattern_end = matcher->pattern + pattern_length;
  matcher->unpaid = WORK_PER_MATCH;
  matcher->paid = matcher->capture_count = 0;
}

static bool take_anchor(SkMatcher *matcher) {
  bool anchored = *matcher->pattern == '^';
  matcher->pattern += anchored;
  return anchored;
}

/* The offset that the third argument names. It may be past the end. */
static lua_Integer start_offset(const SkMatcher *matcher) {
  lua_Integer length = matcher->text_end - matcher->text, position = luaL_optinteger(matcher->L, 3, 1);
  if (position > 0) return position - 1;
  return position == 0 || position < -length ? 0 : length + position;
}

/* The first match from `offset` on that does not end at `previous_end`. Its `end` is null if there is none. */
static Span search(SkMatcher *matcher, lua_Integer offset, bool anchored, const char *previous_end) {
  Span found = {NULL, NULL};
  for (; offset <= matcher->text_end - matcher->text; offset++) {
    const char *end = sk_matcher_run(matcher, matcher->text + offset);
    if (end && end != previous_end) found = (Span){matcher->text + offset, end};
    if (found.end || anchored) break;
  }
  sk_matcher_pay(matcher);
  return found;
}

static void push_span(lua_State *L, Span span) { lua_pushlstring(L, span.start, (size_t)(span.end - span.start)); }

/* A pattern with no captures has the whole match as its first. */
static void push_capture(const SkMatcher *matcher, int index, Span whole) {
  if (index >= matcher->capture_count) {
    if (index > 0) luaL_error(matcher->L, "invalid capture index %%%d", index + 1);
    push_span(matcher->L, whole);
    return;
  }
  SkCapture capture = matcher->captures[index];
  if (capture.length == SK_CAPTURE_OPEN) {
    luaL_error(matcher->L, "unfinished capture");
  } else if (capture.length == SK_CAPTURE_POSITION) {
    lua_pushinteger(matcher->L, capture.start - matcher->text + 1);
  } else {
    push_span(matcher->L, (Span){capture.start, capture.start + capture.length});
  }
}

static int push_captures(const SkMatcher *matcher, Span whole, int fewest) {
  int count = matcher->capture_count > fewest ? matcher->capture_count : fewest;
  luaL_checkstack(matcher->L, count, "too many captures");
  sk_sandbox_charge(matcher->L, (int64_t)WORK_PER_MATCH * count);
  for (int i = 0; i < count; i++) push_capture(matcher, i, whole);
  return count;
}

static bool is_plain(SkMatcher *matcher) {
  matcher->unpaid += (matcher->pattern_end - matcher->pattern) / 8;
  for (const char *at = matcher->pattern; at < matcher->pattern_end; at++) {
    at += strcspn(at, "^$*+?.([%-");
    if (*at) return false;
  }
  return true;
}

static int string_find(lua_State *L) {
  SkMatcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer offset = start_offset(&matcher);
  Span found = {NULL, NULL};
  if (offset <= matcher.text_end - matcher.text && (lua_toboolean(L, 4) || is_plain(&matcher))) {
    found.start = sk_matcher_find_plain(&matcher, matcher.text + offset);
    if (found.start) found.end = found.start + (matcher.pattern_end - matcher.pattern);
    sk_matcher_pay(&matcher);
  } else {
    found = search(&matcher, offset, take_anchor(&matcher), NULL);
  }
  if (!found.end) {
    luaL_pushfail(L);
    return 1;
  }
  lua_pushinteger(L, found.start - matcher.text + 1);
  lua_pushinteger(L, found.end - matcher.text);
  return 2 + push_captures(&matcher, found, 0);
}

static int string_match(lua_State *L) {
  SkMatcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer offset = start_offset(&matcher);
  Span found = search(&matcher, offset, take_anchor(&matcher), NULL);
  if (found.end) return push_captures(&matcher, found, 1);
  luaL_pushfail(L);
  return 1;
}

/* The upvalues are the text, the pattern, the offset reached, and whether a match ended there. */
static int step_gmatch(lua_State *L) {
  SkMatcher matcher;
  begin(&matcher, L, lua_upvalueindex(TEXT), lua_upvalueindex(PATTERN));
  lua_Integer offset = lua_tointeger(L, lua_upvalueindex(3));
  Span found = search(&matcher, offset, false, lua_toboolean(L, lua_upvalueindex(4)) ? matcher.text + offset : NULL);
  if (!found.end) return 0;
  lua_pushinteger(L, found.end - matcher.text);
  lua_replace(L, lua_upvalueindex(3));
  lua_pushboolean(L, true);
  lua_replace(L, lua_upvalueindex(4));
  return push_captures(&matcher, found, 1);
}

const SkNativeClosure sk_gmatch_iterator = {step_gmatch, "sso?"};

static int string_gmatch(lua_State *L) {
  SkMatcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer offset = start_offset(&matcher);
  lua_settop(L, PATTERN);
  lua_pushinteger(L, offset);
  lua_pushboolean(L, false);
  lua_pushcclosure(L, step_gmatch, 4);
  return 1;
}

static void add_span(luaL_Buffer *out, Span span) { luaL_addlstring(out, span.start, (size_t)(span.end - span.start)); }

static void add_template(const SkMatcher *matcher, luaL_Buffer *out, Span found) {
  size_t length;
  const char *at = lua_tolstring(matcher->L, REPLACEMENT, &length), *end = at + length;
  sk_sandbox_charge(matcher->L, WORK_PER_MATCH + (int64_t)length);
  for (; at < end; at++) {
    if (*at != '%' || *++at == '%') {
      luaL_addchar(out, *at);
    } else if (*at == '0') {
      add_span(out, found);
    } else if (*at >= '1' && *at <= '9') {
      push_capture(matcher, *at - '1', found);
      luaL_addvalue(out);
    } else {
      luaL_error(matcher->L, "invalid use of '%%' in replacement string");
    }
  }
}

static void add_replacement(const SkMatcher *matcher, luaL_Buffer *out, Span found) {
  lua_State *L = matcher->L;
  if (lua_isstring(L, REPLACEMENT)) {
    add_template(matcher, out, found);
    return;
  }
  sk_sandbox_charge(L, WORK_PER_MATCH);
  if (lua_istable(L, REPLACEMENT)) {
    push_capture(matcher, 0, found);
    lua_gettable(L, REPLACEMENT);
  } else {
    lua_pushvalue(L, REPLACEMENT);
    lua_call(L, push_captures(matcher, found, 1), 1);
  }
  if (lua_isstring(L, -1)) {
    luaL_addvalue(out);
  } else if (lua_toboolean(L, -1)) {
    luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
  } else {
    lua_pop(L, 1);
    add_span(out, found);
  }
}

static int substitute(lua_State *L) {
  SkMatcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
  luaL_argexpected(L, lua_isstring(L, REPLACEMENT) || lua_istable(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT),
                   REPLACEMENT, "string/function/table");
  bool anchored = take_anchor(&matcher);
  if (anchored && most > 1) most = 1;
  luaL_Buffer out;
  luaL_buffinit(L, &out);
  const char *done = matcher.text;
  for (; count < most; count++) {
    Span found = search(&matcher, done - matcher.text, anchored, count > 0 ? done : NULL);
    if (!found.end) break;
    add_span(&out, (Span){done, found.start});
    add_replacement(&matcher, &out, found);
    done = found.end;
  }
  if (count == 0) {
    lua_pushvalue(L, TEXT);
  } else {
    add_span(&out, (Span){done, matcher.text_end});
    luaL_pushresult(&out);
  }
  lua_pushinteger(L, count);
  return 2;
}

static int string_gsub(lua_State *L) { return sk_stack_call(L, substitute, SK_STACK_GSUB); }

void sk_library_patterns(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"find", string_find}, {"gmatch", string_gmatch}, {"gsub", string_gsub}, {"match", string_match}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
