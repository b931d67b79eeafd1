/* The same scripts and input give the same world in any process, and the hash notices when they do not. */
#include <locale.h>

#include "chaos.h"

static char *program;

#ifdef _WIN32
#include <process.h>

static int status_of(char **arguments) { return (int)_spawnv(_P_WAIT, program, (const char *const *)arguments); }
static bool take_a_decimal_comma(void) { return setlocale(LC_NUMERIC, "German"); }
#else
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

static int status_of(char **arguments) {
  pid_t child;
  int status;
  assert_int_equal(posix_spawn(&child, program, NULL, NULL, arguments, environ), 0);
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static bool take_a_decimal_comma(void) {
  return setenv("LOCPATH", LOCALE_FOLDER, 1) == 0 && setlocale(LC_NUMERIC, "comma");
}
#endif

/* All that would follow addresses, the clock or the locale in stock Lua. */
static const char hazards[] =
    "local log, set, mixed = {}, {}, { a = 1, b = print, [{}] = 2, [{}] = print }\n"
    "local function note(value) log[#log + 1] = tostring(value) end\n"
    "for i = 1, 40 do local dot = world:spawn('puppet', { x = i }) set[dot], mixed[dot] = { i }, error end\n"
    "world:define('t', { params = { set = set, n = 1 } })\n"
    "local by_age = {}\n"
    "for _, copy in pairs(world:spawn('t').params.set) do by_age[copy] = true end\n"
    "for copy in pairs(by_age) do note(copy[1]) end\n"
    "note(select(2, pcall(world.wall, world, mixed)))\n"
    "note(select(2, pcall(world.define, world, 'u', { mem = mixed })))\n"
    "note(select(2, pcall(world.spawn, world, 't', { params = mixed })))\n"
    "note(select(2, pcall(world.spawn, world, 't', { tags = mixed })))\n"
    "for dot in pairs(set) do if math.random() < 0.5 then note(dot) dot:despawn() end end\n"
    "for _, v in ipairs { {}, print, 1.5, tonumber('2.5'), ('%.1f'):format(0.5), 'a' < 'B', ('\\xe9'):upper() } do "
    "note(v) end\n"
    "world.mem.log = log\n"
    "world:define('spin', { initial = 's', states = { s = function(self)\n"
    "  while true do self.mem[#self.mem + 1] = { tostring({}) } end end } })\n"
    "world:spawn('spin')";

static uint64_t play(void) {
  Host *host = host_new(&(skulk_options){.seed = 5, .turn_work = 300000});
  host_scene(host, hazards);
  host_step(host, 2);
  assert_int_equal(host->faults, 1);
  uint64_t hash = skulk_hash(host->world);
  Chaos chaos = {.world = host->world, .dice = 3, .crowd = 20};
  chaos_begin(&chaos);
  for (int tick = 1; tick <= 300; tick++) {
    chaos_step(&chaos);
    if (tick % 30 == 0) chaos_edit(&chaos, true);
    hash = hash * 31 + skulk_hash(host->world);
  }
  assert_int_equal(chaos.status, SKULK_OK);
  host_free(host);
  return hash;
}

TEST(other_processes_and_locales_agree) {
  char hash[32];
  (void)snprintf(hash, sizeof hash, "%llu", (unsigned long long)play());
  char *locales[] = {"C", "C.UTF-8", "comma"};
  for (size_t i = 0; i < COUNT_OF(locales); i++)
    assert_int_equal(status_of((char *[]){"child", locales[i], hash, NULL}), 0);
}

static int play_as_child(const char *locale, const char *hash) {
  if (!setlocale(LC_ALL, strcmp(locale, "comma") == 0 ? "C" : locale))
    print_message("there is no locale %s here\n", locale);
  if (strcmp(locale, "comma") == 0 && !take_a_decimal_comma()) print_message("localedef made no locale here\n");
  char before[16], after[16];
  (void)snprintf(before, sizeof before, "%.1f", 0.5);
  bool same = play() == strtoull(hash, NULL, 10);
  (void)snprintf(after, sizeof after, "%.1f", 0.5);
  print_message("in the locale %s, a half is %s\n", locale, after);
  return !same || strcmp(before, after) != 0;
}

static uint64_t hash_after(const char *deed) {
  Host *host = host_new(NULL);
  Text scene = {0};
  text_add(&scene,
           "world:define('t', { body = { radius = 1 }, initial = 'a', states = { b = function() end,\n"
           "a = function(self) %s end } }) world:spawn('t')",
           deed);
  host_scene(host, text_of(&scene));
  host_step(host, 2);
  assert_int_equal(host->faults, 0);
  uint64_t hash = skulk_hash(host->world);
  text_clear(&scene);
  host_free(host);
  return hash;
}

TEST(the_hash_sees_each_difference) {
  static const char *const deeds[] = {"",
                                      "self:teleport(1e-9, 0)",
                                      "self:set_velocity(0, 1)",
                                      "self:face(1)",
                                      "return 'b'",
                                      "return 'b', 1",
                                      "self.mem.n = 1",
                                      "self.mem.n = 1.0",
                                      "self.mem.m = 1",
                                      "self.mem.n = { { self } }",
                                      "self.mem.n = ('x'):rep(999)",
                                      "self.mem.n = ('x'):rep(998) .. 'y'",
                                      "world.mem.n = 1",
                                      "self:wait(1)",
                                      "self:wait(2)",
                                      "self:after(1, print)",
                                      "self:after(2, print)",
                                      "self:set_timer('a', 1)",
                                      "self:set_timer('b', 1)",
                                      "self:set_timer('a', 2)",
                                      "self:random()",
                                      "math.random() math.random()",
                                      "self:pause(1)",
                                      "self:despawn()"};
  uint64_t hashes[COUNT_OF(deeds)];
  for (size_t i = 0; i < COUNT_OF(deeds); i++) {
    hashes[i] = hash_after(deeds[i]);
    assert_int_equal(hashes[i], hash_after(deeds[i]));
    for (size_t j = 0; j < i; j++) {
      if (hashes[i] == hashes[j]) fail_msg("'%s' hashes as '%s' does", deeds[i], deeds[j]);
    }
  }
}

int main(int argc, char **argv) {
  if (argc == 3) return play_as_child(argv[1], argv[2]);
  program = argv[0];
  const struct CMUnitTest tests[] = {cmocka_unit_test(other_processes_and_locales_agree),
                                     cmocka_unit_test(the_hash_sees_each_difference)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
