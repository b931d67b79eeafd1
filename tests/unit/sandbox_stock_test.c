/* The rewritten library functions against Lua's own, on seeded random input. */
#include <lualib.h>

#include "sandbox_fixture.h"

static void add_stock(lua_State *L, void *context) {
  (void)context;
  static const luaL_Reg libraries[] = {
      {"stock_string", luaopen_string}, {"stock_table", luaopen_table}, {"stock_utf8", luaopen_utf8}};
  for (size_t i = 0; i < SK_COUNT_OF(libraries); i++) {
    lua_pushcfunction(L, libraries[i].func);
    lua_call(L, 0, 1);
    sk_sandbox_set_global(L, libraries[i].name);
  }
}

/* same(a, b) compares two outcomes of pcall. A message may name its function differently, but no more. */
static const char helpers[] =
    "function shared.pick(list) return list[math.random(#list)] end\n"
    "function shared.join(list, most)\n"
    "  local text = '' for _ = 1, math.random(0, most) do text = text .. shared.pick(list) end return text\n"
    "end\n"
    "function shared.same(ours, theirs, ...)\n"
    "  local a, b = table.pack(pcall(ours, ...)), table.pack(pcall(theirs, ...))\n"
    "  for i = 1, math.max(a.n, b.n) do\n"
    "    if a[i] ~= b[i] or a.n ~= b.n then\n"
    "      local shown = table.pack(...) for j = 1, shown.n do shown[j] = tostring(shown[j]) end\n"
    "      error(('%s, not %s, for: %s'):format(a[i], b[i], table.concat(shown, ' | ')), 2)\n"
    "    end\n"
    "  end\n"
    "  return a[1] and a[2]\n"
    "end";

static void compare(Fixture *f, const char *source) {
  assert_true(sk_sandbox_protect(&f->sandbox, add_stock, NULL, &f->error));
  passes(f, helpers);
  passes(f, source);
}

static void patterns_match_as_in_stock_lua(void **state) {
  compare(
      *state,
      "local pick, join, same = shared.pick, shared.join, shared.same\n"
      "local items = {'a', 'a', 'b', '.', '.', '%a', '%d', '%S', '%W', '%p', '%u', '%x', '%c', '%g', '%l', '%z', '%.', "
      "'[ab]',\n"
      "  '[^a]', '[a-c]', '[%d-]', '[]]', '[^]]', '[a-%]]', '*', '*', '+', '-', '?', '(', ')', '()', '(a*)', '(.-)', "
      "'(.)',\n"
      "  '%1', '%2', '%0', '%b()', '%baa', '%b', '%f[a]', '%f[%z]', '%f', '^', '$', '[', ']', '%', '\\0', '\\xe9'}\n"
      "local letters = {'a', 'a', 'a', 'b', 'b', 'C', '1', ' ', '(', ')', ']', '-', '.', '^', '$', '\\0', '\\xe9'}\n"
      "local replacements = {'', 'x', '%0%0', '<%1>', '%2', '%%', '%', '%z', 7, {a = 'A', b = false, C = {}},\n"
      "  function(a, b) return b or a == 'a' and 1.5 end}\n"
      "local function all(library) return function(...)\n"
      "  local text = '' for a, b in library.gmatch(...) do text = text .. a .. '/' .. tostring(b) .. ',' end return "
      "text\n"
      "end end\n"
      "local ours, theirs = all(string), all(stock_string)\n"
      "local function bare(f) return function(...) return (select(2, pcall(f, ...)):gsub('^test.lua:%d+: ', '')) end "
      "end\n"
      "local matched = 0\n"
      "for _ = 1, 30000 do\n"
      "  local text, pattern, from = join(letters, 10), join(items, 5), math.random(3) == 1 and math.random(-12, 12) "
      "or nil\n"
      "  if same(string.find, stock_string.find, text, pattern, from, math.random(9) == 1) then matched = matched + 1 "
      "end\n"
      "  same(string.match, stock_string.match, text, pattern, from)\n"
      "  same(string.gsub, stock_string.gsub, text, pattern, pick(replacements), from)\n"
      "  same(bare(ours), bare(theirs), text, pattern, from)\n"
      "  wait_tick()\n"
      "end\n"
      "assert(matched > 5000)\n"
      "for n = 195, 205 do same(string.find, stock_string.find, ('a'):rep(n), ('a?'):rep(n)) end\n"
      "for n = 30, 34 do same(string.find, stock_string.find, ('a'):rep(n), ('(a)'):rep(n)) end");
}

static void strings_are_made_as_in_stock_lua(void **state) {
  compare(
      *state,
      "local pick, join, same = shared.pick, shared.join, shared.same\n"
      "local values = {0, -3, 2.5, 1e100, 'text', '12', '', 'a\\0b', true, math.mininteger}\n"
      "local parts = {'%d', '%5s', '%s', '%-8.2f', '%q', '%%', '%x', '%c', '%g', ' ', '%', '%.3s', '%y', '%a'}\n"
      "local letters = {'a', '\\u{e9}', '\\u{20ac}', '\\u{1f600}', '\\x80'}\n"
      "local function codes(library) return function(text)\n"
      "  local sum = 0 for at, code in library.codes(text) do sum = sum + at * code end return sum\n"
      "end end\n"
      "for _ = 1, 5000 do\n"
      "  same(string.format, stock_string.format, join(parts, 3), pick(values), pick(values))\n"
      "  same(string.rep, stock_string.rep, join(letters, 2), math.random(-1, 300), pick{'', ', '})\n"
      "  local text, i, j = join(letters, 6), math.random(-9, 9), math.random(-9, 9)\n"
      "  for _, name in ipairs{'len', 'codepoint', 'offset'} do same(utf8[name], stock_utf8[name], text, i, j) end\n"
      "  same(codes(utf8), codes(stock_utf8), text)\n"
      "  wait_tick()\n"
      "end");
}

static void lists_change_as_in_stock_lua(void **state) {
  compare(
      *state,
      "local function on_list(f) return function(length, ...)\n"
      "  local list = {} for i = 1, length do list[i] = i * 10 end\n"
      "  local results, text = table.pack(pcall(f, list, ...)), ''\n"
      "  for i = 1, results.n do text = text .. (results[i] == list and 'list' or tostring(results[i])) .. ' ' end\n"
      "  for key, value in pairs(list) do text = text .. key .. '=' .. value .. ' ' end\n"
      "  return (text:gsub('#%d', '#'))\n"
      "end end\n"
      "for _ = 1, 10000 do\n"
      "  local name = shared.pick{'insert', 'remove', 'move', 'concat', 'unpack'}\n"
      "  local arguments = {} for i = 1, math.random(0, 3) do arguments[i] = math.random(-1, 7) end\n"
      "  shared.same(on_list(table[name]), on_list(stock_table[name]), math.random(0, 5), table.unpack(arguments))\n"
      "  wait_tick()\n"
      "end");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(patterns_match_as_in_stock_lua),
                                     SANDBOX_TEST(strings_are_made_as_in_stock_lua),
                                     SANDBOX_TEST(lists_change_as_in_stock_lua)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
