/* The string and utf8 libraries, but for patterns. A function whose work is in proportion to the string that it makes,
 * such as sub or upper, is Lua's own: the allocator charges for that. */
#include <limits.h>

#include "vm/inner.h"

enum {
  WORK_PER_CALL = 8,
  WORK_PER_DIRECTIVE = 40,
  WORK_PER_HUGE_NUMBER = 1000,
  BYTES_PER_WORK = 4,
  BYTES_SEARCHED_PER_WORK = 64
};

static int64_t text_length(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TSTRING ? (int64_t)lua_rawlen(L, index) : 0;
}

int sk_call_stock_on_text(lua_State *L) {
  sk_sandbox_charge(L, WORK_PER_CALL + text_length(L, 1));
  return sk_call_stock(L);
}

static int on_two_texts(lua_State *L) {
  sk_sandbox_charge(L, text_length(L, 2));
  return sk_call_stock_on_text(L);
}

/* Lua's stack bounds the count, so it can be paid for afterwards. */
static int by_results(lua_State *L) {
  int count = sk_call_stock(L);
  if (count > 1) sk_sandbox_charge(L, count);
  return count;
}

static int string_unpack(lua_State *L) {
  if (strchr(luaL_checkstring(L, 1), 'z')) sk_sandbox_charge(L, text_length(L, 2) / BYTES_SEARCHED_PER_WORK);
  return sk_call_stock_on_text(L);
}

static int string_pack(lua_State *L) {
  for (int i = lua_gettop(L); i > 1; i--) {
    sk_sandbox_charge(L, 1 + text_length(L, i) / BYTES_SEARCHED_PER_WORK);
    sk_plain_nan_at(L, i);
  }
  return sk_call_stock_on_text(L);
}

/* It doubles what it has, so that its work goes by the result's size and not by the count. */
static int string_rep(lua_State *L) {
  size_t length, separator_length;
  const char *text = luaL_checklstring(L, 1, &length);
  lua_Integer count = luaL_checkinteger(L, 2);
  const char *separator = luaL_optlstring(L, 3, "", &separator_length);
  size_t period = length + separator_length;
  if (count <= 0 || period == 0 || (count == 1 && length == 0)) {
    lua_pushliteral(L, "");
    return 1;
  }
  if ((lua_Unsigned)count > INT_MAX / period) return luaL_error(L, "resulting string too large");
  size_t size = (size_t)count * period;
  luaL_Buffer result;
  char *out = luaL_buffinitsize(L, &result, size);
  memcpy(out, text, length);
  memcpy(out + length, separator, separator_length);
  for (size_t done = period; done < size; done *= 2) memcpy(out + done, out, done < size - done ? done : size - done);
  luaL_pushresultsize(&result, size - separator_length);
  return 1;
}

/* Lua's own does the formatting, once the arguments are such that it can show no address and no NaN's sign. */
static int string_format(lua_State *L) {
  size_t length;
  const char *at = luaL_checklstring(L, 1, &length), *end = at + length;
  sk_sandbox_charge(L, WORK_PER_CALL + (int64_t)(length / BYTES_PER_WORK));
  for (int index = 2; (at = memchr(at, '%', (size_t)(end - at))) != NULL && ++at < end; at++) {
    if (*at == '%') continue;
    at += strspn(at, "-+ #0123456789.");
    if (*at == 'p') return luaL_error(L, "'%%p' is not allowed, as addresses differ between runs; use '%%s'");
    if (at == end || index > lua_gettop(L)) break;
    if (*at == 's' && lua_type(L, index) != LUA_TSTRING) {
      sk_sandbox_to_text(L, index, NULL);
      lua_replace(L, index);
    }
    sk_sandbox_charge(L, WORK_PER_DIRECTIVE + text_length(L, index) / BYTES_SEARCHED_PER_WORK);
    if (*at == 'f' && fabs(lua_tonumber(L, index)) > 1e20) sk_sandbox_charge(L, WORK_PER_HUGE_NUMBER);
    sk_plain_nan_at(L, index++);
  }
  sk_call_stock(L);
  sk_sandbox_charge(L, text_length(L, -1) / BYTES_PER_WORK);
  return 1;
}

void sk_library_string(lua_State *L) {
  static const luaL_Reg wrapped[] = {{"byte", by_results},      {"format", string_format},
                                     {"pack", string_pack},     {"packsize", sk_call_stock_on_text},
                                     {"unpack", string_unpack}, {NULL, NULL}};
  static const luaL_Reg arithmetic[] = {{"__add", on_two_texts}, {"__sub", on_two_texts},  {"__mul", on_two_texts},
                                        {"__div", on_two_texts}, {"__idiv", on_two_texts}, {"__mod", on_two_texts},
                                        {"__pow", on_two_texts}, {"__unm", on_two_texts},  {NULL, NULL}};
  sk_library_wrap(L, wrapped);
  sk_library_patterns(L);
  lua_pushcfunction(L, string_rep);
  lua_setfield(L, -2, "rep");
  lua_pushnil(L);
  lua_setfield(L, -2, "dump");
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  sk_library_wrap(L, arithmetic);
  lua_pop(L, 2);
}

/* An optional position in the first argument, counted from its start and kept within it. */
static int64_t position_at(lua_State *L, int index, lua_Integer fallback) {
  int64_t length = text_length(L, 1), position = luaL_optinteger(L, index, fallback);
  if (position >= 0) return position > length ? length : position;
  return position < -length ? 0 : length + position + 1;
}

static void charge_distance(lua_State *L, int64_t from, int64_t to) {
  sk_sandbox_charge(L, WORK_PER_CALL + (from < to ? to - from : from - to) / 2);
}

static int utf8_len(lua_State *L) {
  charge_distance(L, position_at(L, 2, 1), position_at(L, 3, -1));
  return sk_call_stock(L);
}

static int utf8_codepoint(lua_State *L) {
  int64_t first = position_at(L, 2, 1);
  charge_distance(L, first, position_at(L, 3, first));
  return sk_call_stock(L);
}

static int utf8_offset(lua_State *L) {
  bool forwards = luaL_checkinteger(L, 2) >= 0;
  int64_t from = position_at(L, 3, forwards ? 1 : -1), edge = forwards ? text_length(L, 1) : 0;
  sk_call_stock(L);
  charge_distance(L, from, lua_isinteger(L, -1) ? lua_tointeger(L, -1) : edge);
  return 1;
}

static int by_arguments(lua_State *L) {
  sk_sandbox_charge(L, (int64_t)WORK_PER_CALL * lua_gettop(L));
  return sk_call_stock(L);
}

/* A step skips any number of stray continuation bytes. */
static int utf8_step(lua_State *L) {
  int64_t from = position_at(L, 2, 0);
  int count = sk_call_stock(L);
  charge_distance(L, from, count == 2 ? lua_tointeger(L, -2) : text_length(L, 1));
  return count;
}

const SkNativeClosure sk_codes_iterator = {utf8_step, "f"};

static int utf8_codes(lua_State *L) {
  int count = sk_call_stock(L);
  lua_pushvalue(L, -count);
  lua_pushcclosure(L, utf8_step, 1);
  lua_replace(L, -count - 1);
  return count;
}

void sk_library_utf8(lua_State *L) {
  static const luaL_Reg wrapped[] = {{"char", by_arguments}, {"codepoint", utf8_codepoint}, {"codes", utf8_codes},
                                     {"len", utf8_len},      {"offset", utf8_offset},       {NULL, NULL}};
  sk_library_wrap(L, wrapped);
}
