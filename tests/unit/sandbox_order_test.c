/* The fixed order of pairs, next and sort, within one process and between two. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox_fixture.h"

static void keys_of_every_kind_have_one_order(void **state) {
  passes(*state,
         "local keys = {1, 2, 10, math.maxinteger, -math.huge, math.mininteger, math.mininteger + 1, -1, 0, 0.5, "
         "1e300, '', 'A',\n"
         "  'a', 'a\\0', 'ab', 'b', '\\xe9', false, true, actor(1, 5), actor(1, 9), actor(2, 1), assert, type, "
         "math.abs, string.len}\n"
         "for i = 1, 20 do keys[#keys + 1] = i % 3 == 0 and {} or i % 3 == 1 and function() end or "
         "coroutine.create(print) end\n"
         "for _ = 1, 50 do\n"
         "  local t, wanted = {}, {}\n"
         "  for _ = 1, math.random(0, 150) do t[keys[math.random(#keys)]] = true end\n"
         "  for _, key in ipairs(keys) do if t[key] then wanted[#wanted + 1] = key end end\n"
         "  for _, walk in ipairs{pairs, function() return next, t end} do\n"
         "    local n = 0 for key in walk(t) do n = n + 1 assert(key == wanted[n]) end assert(n == #wanted)\n"
         "  end\n"
         "end");
}

static void pairs_allows_what_lua_allows(void **state) {
  prints(*state,
         "local t = {a = 1, b = 2, c = 3} for k, v in pairs(t) do t.b, t.c, t[k] = nil, t.c and 9, nil print(k, v) end",
         "a\t1\nc\t9\n");
  prints(*state, "local t = {1, 2, 3} for k in pairs(t) do t[2] = nil print(k) end", "1\n3\n");
  prints(*state,
         "for k in pairs(setmetatable({}, {__pairs = function() wait_tick() return ipairs{7} end})) do print(k) end",
         "1\n");
  fails(*state, "pairs(nil)", "bad argument #1 to 'pairs' (table expected, got nil)");
}

/* pairs takes no short cuts that depend on earlier calls, so it is the model. */
static void next_follows_every_change(void **state) {
  passes(*state,
         "local t, key = {}, nil\n"
         "local function any() local n = math.random(40) return n <= 8 and n or 'k' .. n end\n"
         "for step = 1, 30000 do\n"
         "  local choice = math.random(40)\n"
         "  if choice == 1 then t[any()] = true\n"
         "  elseif choice == 2 then rawset(t, any(), true) setmetatable({}, t)\n"
         "  elseif choice == 3 then table.move({true}, 1, 1, math.random(8), t)\n"
         "  elseif choice <= 5 then t[any()] = nil\n"
         "  elseif choice <= 12 then key = choice > 8 and any() or nil end\n"
         "  local copy, wanted, passed = {[key or 1] = key and true}, nil, key == nil\n"
         "  for k in pairs(t) do copy[k] = true end\n"
         "  for k in pairs(copy) do if passed then wanted = k break end passed = k == key end\n"
         "  key = next(t, key) assert(key == wanted)\n"
         "  if step % 200 == 0 then wait_tick() end\n"
         "end");
}

/* A quadratic cost would be hundreds of times the budget. */
static void next_is_not_quadratic(void **state) {
  passes(*state,
         "local t, n = {}, 0 for i = 1, 20000 do t['k' .. i] = i end\n"
         "for _ = 1, 20000 do assert(next(t)) end wait_tick()\n"
         "for k, v in next, t do n = n + 1 assert(next(t)) rawset(t, k, v + 1) end assert(n == 20000) wait_tick()\n"
         "while next(t) do t[next(t)] = nil end\n"
         "for i = 1, 20000 do t[i] = i assert(next(t)) end");
}

static void sort_is_stable_and_survives_bad_comparators(void **state) {
  passes(*state,
         "for n = 0, 150 do\n"
         "  local list = {} for i = 1, n do list[i] = {key = math.random(9), place = i} end\n"
         "  table.sort(list, function(a, b) return a.key < b.key end)\n"
         "  for i = 2, n do\n"
         "    local a, b = list[i - 1], list[i] assert(a.key < b.key or a.key == b.key and a.place < b.place)\n"
         "  end\n"
         "  for _, bad in ipairs{type, error, function() return math.random(2) == 1 end, function() list[1] = nil end} "
         "do\n"
         "    pcall(table.sort, list, bad)\n"
         "    local seen = {} for i = 1, n do assert(not seen[list[i]]) seen[list[i]] = true end\n"
         "  end\n"
         "end\n"
         "local words = {'b', 'a', 'B'} table.sort(words) assert(table.concat(words) == 'Bab')");
  fails(*state, "table.sort{1, 'a'}", "test.lua:1: attempt to compare");
}

/* In stock Lua, each line of this differs between processes. */
static const char unsteady[] =
    "local lengths, objects, list = '', {}, {}\n"
    "for round = 1, 200 do\n"
    "  local t = {}\n"
    "  for i = 1, 40 do\n"
    "    t['k' .. math.random(60)] = true t['k' .. math.random(60)] = nil t[math.random(24)] = i t[math.random(24)] = "
    "nil\n"
    "  end\n"
    "  lengths = lengths .. #t objects[round % 2 == 0 and {} or function() end] = round\n"
    "end\n"
    "print(lengths)\n"
    "for name, f in pairs(string) do objects[f] = name end\n"
    "for key, value in pairs(objects) do print(key, value) end\n"
    "for i = 1, 3000 do list[i] = {i} end\n"
    "table.sort(list, function(a, b) return a[1] % 3 < b[1] % 3 end) print(list[1000][1], math.random())";

static const char *program;

static int print_unsteady(void) {
  static Fixture fixture;
  bool ok = fixture_open(&fixture) && run(&fixture, unsteady) && fputs(sk_buffer_string(&fixture.printed), stdout) >= 0;
  fixture_close(&fixture);
  return !ok;
}

static void two_processes_agree(void **state) {
  int ends[2], status;
  assert_int_equal(pipe(ends), 0);
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    execl(program, program, "--print", (char *)NULL);
    _exit(1);
  }
  close(ends[1]);
  static char output[1 << 16];
  size_t size = 0;
  for (ssize_t count; (count = read(ends[0], output + size, sizeof output - 1 - size)) > 0;) size += (size_t)count;
  close(ends[0]);
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  prints(*state, unsteady, output);
}

int main(int argc, char **argv) {
  if (argc > 1) return print_unsteady();
  program = argv[0];
  const struct CMUnitTest tests[] = {SANDBOX_TEST(keys_of_every_kind_have_one_order),
                                     SANDBOX_TEST(pairs_allows_what_lua_allows),
                                     SANDBOX_TEST(next_follows_every_change),
                                     SANDBOX_TEST(next_is_not_quadratic),
                                     SANDBOX_TEST(sort_is_stable_and_survives_bad_comparators),
                                     SANDBOX_TEST(two_processes_agree)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
