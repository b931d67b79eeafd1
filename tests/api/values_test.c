/* skulk_set_value(). */
#include <skulk/record.h>
#include <skulk/save.h>

#include "harness.h"

/* It tells what it has through tables that it took hold of at its start. */
#define IT(defaults)                                                                                             \
  "return { params = { " defaults                                                                                \
  ", loot = { gold = 1 } }, mem = { bag = { { n = 1 } } },\n"                                                    \
  "body = { radius = 2 }, sensors = function(p) return { eye = { radius = p.sight, tag = 'mark' } } end,\n"      \
  "initial = 's', states = { s = function(self) local slot = self.mem.bag[1]; self.mem.math = math\n"            \
  "while true do self.mem.n, self.mem.speed, self.mem.gold = slot.n, self.params.speed, self.params.loot.gold\n" \
  "self.mem.sees = #self:sensed('eye'); self:wait_tick() end end } }"

static Host *begin(const char *script) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_record(host->world, NULL));
  host_source(host, "it.lua", script);
  host_scene(host,
             "world:spawn('it', { name = 'a' }) world:spawn('it', { name = 'b', params = { speed = 7 } })\n"
             "world:spawn('puppet', { x = 50, tags = { 'mark' } })");
  host_step(host, 3);
  return host;
}

/* The keys are parted by spaces, and digits are an index. */
static skulk_status set(Host *host, skulk_actor actor, const char *keys, skulk_value value) {
  char text[64];
  skulk_entry entries[8];
  size_t count = 0;
  snprintf(text, sizeof text, "%s", keys);
  for (char *key = strtok(text, " "); key; key = strtok(NULL, " "), count++) {
    long index = strtol(key, NULL, 10);
    entries[count] = (skulk_entry){skulk_integer((int64_t)count + 1), index ? skulk_integer(index) : skulk_string(key)};
  }
  skulk_value path = skulk_table(entries, count);
  return skulk_set_value(host->world, actor, &path, &value);
}

static void assert_story(Host *host, const char *name, const char *wanted) {
  char story[80];
  host_step(host, 3);
  snprintf(story, sizeof story, "n %g, speed %g, gold %g, sees %g", host_mem(host, name, "n"),
           host_mem(host, name, "speed"), host_mem(host, name, "gold"), host_mem(host, name, "sees"));
  assert_string_equal(story, wanted);
  assert_int_equal(host->faults, 0);
}

static Host *begin_changed(void) {
  Host *host = begin(IT("speed = 1, sight = 10"));
  assert_story(host, "a", "n 1, speed 1, gold 1, sees 0");
  assert_ok(host, set(host, 1, "mem bag 1 n", skulk_integer(2)));
  assert_ok(host, set(host, 1, "params speed", skulk_integer(3)));
  assert_ok(host, set(host, 1, "params loot gold", skulk_integer(4)));
  assert_ok(host, set(host, 1, "params sight", skulk_integer(60)));
  return host;
}

TEST(a_change_reaches_the_script_and_the_sensors_of_one_actor) {
  Host *host = begin_changed();
  assert_story(host, "a", "n 2, speed 3, gold 4, sees 1");
  assert_story(host, "b", "n 1, speed 7, gold 1, sees 0");
  assert_ok(host, set(host, 1, "mem bag 1 n", (skulk_value){0}));
  assert_story(host, "a", "n 0, speed 3, gold 4, sees 1");
  assert_ok(host, set(host, 0, "mem score", skulk_integer(9)));
  assert_near(host_mem(host, NULL, "score"), 9, 0);
  host_free(host);
}

TEST(a_param_holds_until_its_own_default_is_edited) {
  Host *host = begin_changed();
  assert_ok(host, set(host, 2, "params speed", skulk_integer(8)));
  host_source(host, "it.lua", IT("speed = 1, sight = 10, other = 0"));
  assert_story(host, "a", "n 2, speed 3, gold 4, sees 1");
  host_source(host, "it.lua", IT("speed = 5, sight = 10"));
  assert_story(host, "a", "n 2, speed 5, gold 4, sees 1");
  assert_story(host, "b", "n 1, speed 8, gold 1, sees 0"); /* whose spawn overrode it */
  host_source(host, "it.lua", IT("speed = 5, sight = 11"));
  assert_story(host, "a", "n 2, speed 5, gold 4, sees 0");
  host_free(host);
}

TEST(a_save_keeps_it_by_the_same_rule) {
  Host *host = begin_changed(), *same = begin(IT("speed = 1, sight = 10")),
       *edited = begin(IT("speed = 5, sight = 10"));
  const void *bytes;
  size_t size;
  assert_ok(host, skulk_save_bytes(host->world, &bytes, &size));
  assert_ok(same, skulk_load_bytes(same->world, bytes, size));
  assert_ok(edited, skulk_load_bytes(edited->world, bytes, size));
  assert_int_equal(skulk_hash(same->world), skulk_hash(host->world));
  assert_story(same, "a", "n 2, speed 3, gold 4, sees 1");
  assert_story(edited, "a", "n 2, speed 5, gold 4, sees 1");
  host_free(host);
  host_free(same);
  host_free(edited);
}

TEST(it_is_recorded) {
  Host *host = begin_changed();
  assert_int_not_equal(set(host, 1, "params sight", skulk_integer(-1)), SKULK_OK);
  host_step(host, 4);
  uint64_t hash = skulk_hash(host->world);
  assert_ok(host, skulk_seek(host->world, 2, 0));
  assert_story(host, "a", "n 1, speed 1, gold 1, sees 0");
  assert_ok(host, skulk_seek(host->world, 10, 0));
  assert_int_equal(skulk_hash(host->world), hash);
  host_free(host);
}

TEST(a_refusal_names_its_cause_and_changes_nothing) {
  const struct {
    skulk_actor actor;
    const char *path;
    skulk_value value;
    const char *says;
  } cases[] = {
      {1, "params sped", skulk_integer(1), "did you mean 'speed'?"},
      {1, "params speed", skulk_string("fast"), "the param 'speed'"},
      {1, "params speed", {0}, "params.speed cannot be nil"},
      {1, "params sight", skulk_integer(-1), "radius"},
      {1, "params speed x", skulk_integer(1), "params.speed is 1, not a table"},
      {1, "mem bag 2 n", skulk_integer(1), "mem.bag[2] is nil, not a table"},
      {1, "mem math floor", skulk_integer(1), "mem.math is read-only"},
      {3, "mem a b", skulk_integer(1), "mem.a is nil"},
      {3, "params radius", skulk_integer(-1), "radius"},
      {1, "mem", skulk_integer(1), "the path must be"},
      {1, "self x", skulk_integer(1), "the path must be"},
      {0, "params x", skulk_integer(1), "the path must be"},
      {9, "mem x", skulk_integer(1), "actor"},
  };
  Host *host = begin(IT("speed = 1, sight = 10"));
  uint64_t hash = skulk_hash(host->world);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_not_equal(set(host, cases[i].actor, cases[i].path, cases[i].value), SKULK_OK);
    assert_has(skulk_error(host->world), cases[i].says);
    assert_int_equal(skulk_hash(host->world), hash);
  }
  assert_int_equal(skulk_set_value(host->world, 1, NULL, NULL), SKULK_BAD_ARGUMENT);
  skulk_value broken = {.type = SKULK_TABLE, .length = 2};
  assert_int_equal(skulk_set_value(host->world, 1, &broken, NULL), SKULK_BAD_ARGUMENT);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_change_reaches_the_script_and_the_sensors_of_one_actor),
      cmocka_unit_test(a_param_holds_until_its_own_default_is_edited),
      cmocka_unit_test(a_save_keeps_it_by_the_same_rule),
      cmocka_unit_test(it_is_recorded),
      cmocka_unit_test(a_refusal_names_its_cause_and_changes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
