/* <skulk/save.h>: what a save holds, edits between a save and its load, and what is refused. */
#include <skulk/save.h>

#include "harness.h"

#define SAMPLE SKULK_SOURCE_DIR "/tests/samples/save-1/"
/* A definition whose `enter` runs `before`, and which runs `after` at the event "check". */
#define PROBE(rest, before, after)                                                             \
  "return { " rest " initial = 's', on = { check = function(self) local mem = self.mem " after \
  " self:emit('checked') end }, states = { s = { enter = function(self) local mem = self.mem " before " end } } }"

typedef struct Save {
  uint8_t *bytes;
  size_t size;
} Save;

static Save save_of(Host *host) {
  const void *bytes;
  Save save;
  uint64_t hash = skulk_hash(host->world);
  assert_ok(host, skulk_save_bytes(host->world, &bytes, &save.size));
  assert_int_equal(skulk_hash(host->world), hash);
  save.bytes = malloc(save.size);
  if (!save.bytes) abort();
  memcpy(save.bytes, bytes, save.size);
  return save;
}

static Host *world_of(const char *behaviour, const char *scene) {
  Host *host = host_new(NULL);
  host_source(host, "it.lua", behaviour);
  if (scene) host_scene(host, scene);
  assert_ok(host, skulk_advance(host->world, 0));
  return host;
}

/* Frees `from`. */
static skulk_status carry_over(Host *from, Host *to) {
  Save save = save_of(from);
  skulk_status status = skulk_load_bytes(to->world, save.bytes, save.size);
  free(save.bytes);
  host_free(from);
  return status;
}

static Host *loaded(const char *behaviour, const char *scene, const char *new_behaviour, const char *new_scene) {
  Host *old = world_of(behaviour, scene),
       *host = world_of(new_behaviour ? new_behaviour : behaviour, new_scene ? new_scene : scene);
  host_step(old, 3);
  assert_ok(host, carry_over(old, host));
  return host;
}

/* Frees the host. */
static void passes_check(Host *host) {
  for (int again = 0; again < 2; again++) {
    Save save = save_of(host);
    assert_ok(host, skulk_broadcast(host->world, "check", NULL));
    text_clear(&host->events);
    host_step(host, 1);
    assert_has(text_of(&host->events), "checked");
    assert_int_equal(host->faults, 0);
    assert_ok(host, skulk_load_bytes(host->world, save.bytes, save.size));
    free(save.bytes);
  }
  host_free(host);
}

static void survives(const char *behaviour) { passes_check(loaded(behaviour, "world:spawn('it')", NULL, NULL)); }

TEST(numbers_and_strings_are_exact) {
  survives(PROBE("", "mem.v = { 1, 1.0, -0.0, 0/0, 1/0, math.mininteger, 2^-1074, 'a\\0b', '', false }",
                 "local v = mem.v assert(math.type(v[1]) == 'integer' and math.type(v[2]) == 'float' and 1/v[3] < 0) "
                 "assert(v[4] ~= v[4] and v[5] == math.huge and v[6] == math.mininteger and v[7] == 2^-1074) "
                 "assert(v[8] == 'a\\0b' and v[9] == '' and v[10] == false)"));
}

TEST(tables_are_shared_between_actors_and_the_world) {
  passes_check(loaded(PROBE("", "mem.t = world.mem.t mem.t[self] = mem",
                            "assert(mem.t == world.mem.t and mem.t[self] == mem and mem.t.me == mem.t)"),
                      "world.mem.t = {} world.mem.t.me = world.mem.t world:spawn('it') world:spawn('it')", NULL, NULL));
}

TEST(a_long_chain_needs_no_recursion) {
  survives(PROBE("", "for i = 1, 100000 do mem.list = { mem.list } end",
                 "local n, at = 0, mem.list while at do n, at = n + 1, at[1] end assert(n == 100000)"));
}

TEST(tables_as_keys_keep_their_order) {
  survives(PROBE("", "mem.all, mem.set = {}, {} for i = 50, 1, -1 do mem.all[i] = {} mem.set[mem.all[i]] = i end",
                 "local n = 50 for key, i in pairs(mem.set) do assert(i == n and key == mem.all[i]) n = n - 1 end "
                 "assert(n == 0)"));
}

TEST(the_dead_keep_their_last_values) {
  survives(PROBE("",
                 "local a = world:spawn('puppet', { name = 'a', x = 5, tags = 'gone', params = { radius = 3 } }) "
                 "a.mem.friend = world:spawn('puppet') a:face(1) a:despawn() a.mem.friend:despawn() mem.a = a",
                 "local a = mem.a assert(not a:alive() and a.name == 'a' and a:position() == 5 and a:facing() == 1) "
                 "assert(a:has_tag('gone') and a.params.radius == 3 and a.mem.friend.id == 3 and a.home_x == 5)"));
}

TEST(the_scenes_locals_hold_the_restored_actors) {
  static const char rest[] =
      "local hero, mem = world:spawn('puppet', { name = 'hero' }), world.mem world:define('fan', { initial = 's', "
      "states = { s = function() hero:teleport(7, 0) mem.seen = true end }, on = { check = function(self) "
      "assert(hero == world:find('hero') and hero:position() == 7 and mem.seen and mem == world.mem) "
      "self:emit('checked') end } }) world:spawn('fan')";
  char edited[1024];
  (void)snprintf(edited, sizeof edited, "world:spawn('puppet', { name = 'new' }) %s", rest);
  passes_check(loaded("", rest, NULL, NULL));
  Host *host = loaded("", rest, NULL, edited);
  assert_int_equal(skulk_find(host->world, "new"), 0);
  passes_check(host);
}

TEST(functions_objects_and_coroutines_come_back) {
  const char *behaviour =
      PROBE("params = { p = 1 },",
            "local n = 0 mem.count = function() n = n + 1 return n end mem.count() mem[print] = world "
            "mem.v = setmetatable({}, { __index = function(_, key) return key .. n end }) "
            "mem.co = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end) mem.co() "
            "self.params.p = { f = math.floor } mem.label = tostring(mem.v)",
            "assert(mem.count() == 2 and mem[print] == world and mem.v.x == 'x2' and mem.co() == 2) "
            "assert(self.params.p.f(1.5) == 1 and tostring(mem.v) == mem.label)");
  passes_check(loaded(behaviour, "world:spawn('it')", behaviour, "world:spawn('it')"));
}

TEST(what_saved_under_a_limit_loads_under_it) {
  static const char *const holders[] = {"world.mem.records = records",
                                        "world:define('it', { on = { count = function() print(#records) end } })"};
  for (size_t i = 0; i < COUNT_OF(holders); i++) {
    Host *host = host_new(&(skulk_options){.heap_bytes = 4000000});
    Text scene = {0};
    text_add(&scene, "local records = {} for i = 1, 14000 do records[i] = { x = i, y = i, name = 'a' .. i } end %s",
             holders[i]);
    host_scene(host, text_of(&scene));
    for (int edited = 0; edited <= 1; edited++) {
      host_step(host, 2);
      Save save = save_of(host);
      if (edited) text_add(&scene, " world.mem.new = 1");
      host_scene(host, text_of(&scene));
      assert_ok(host, skulk_load_bytes(host->world, save.bytes, save.size));
      free(save.bytes);
    }
    host_step(host, 2);
    free(scene.bytes);
    host_free(host);
  }
}

TEST(edited_defaults_reach_all_but_what_play_changed) {
  passes_check(loaded(
      PROBE("params = { a = 1, b = 1, c = 1, d = 1, t = { 1 } }, mem = { used = 1 },",
            "self.params.b, self.params.d = 5, 5 mem.used = nil world.mem.used = nil", ""),
      "world.mem.used = 1 world:spawn('it', { params = { c = 7 } })",
      PROBE("params = { a = 2, b = 1, c = 2, d = 2, t = { 2 } }, mem = { used = 1, new = 1 }, body = { radius = 6 },",
            "error('again')",
            "local p = self.params assert(p.a == 2 and p.b == 5 and p.c == 7 and p.d == 2 and p.t[1] == 2) "
            "assert(self:size() == 12) "
            "assert(mem.new and not mem.used and world.mem.new and not world.mem.used)"),
      "world.mem.used, world.mem.new = 1, 1"));
}

TEST(an_edited_level_takes_plays_changes) {
#define LEVEL                                                                                                    \
  "world.mem.door = world:wall { x = 100, w = 9, h = 9 } world.mem.gate = world:wall { x = 200, w = 9, h = 9 } " \
  "world.mem.a = world:marker { x = 1, y = 0, tag = 'm' } world.mem.b = world:marker { x = 2, y = 0, tag = 'm' } "
  passes_check(loaded(
      PROBE(
          "",
          "world:remove_wall(world.mem.door) mem.own = world:wall { x = 300, w = 9, h = 9 } world:set_cell(1, 1, '.') "
          "world:remove_marker(world.mem.a) world:show('score', 1)",
          ""),
      LEVEL "world:grid { cell = 10, rows = { '#..' } } world:route('r', { { 0, 0 } }) world:spawn('it')",
      PROBE("", "",
            "local function open(x) return world:line_of_sight(x + 5, -9, x + 5, 19) end "
            "assert(open(100) and not open(200) and not open(300) and not open(400)) "
            "assert(open(0) and open(10) and not open(20) and world:route('r')[1][1] == 8) "
            "assert(world:remove_wall(world.mem.gate) and open(200) and world:remove_wall(mem.own) and open(300)) "
            "assert(not world:remove_wall(world.mem.door) and not open(400) and #world:markers() == 2) "
            "assert(world:remove_marker(world.mem.b) and world:markers()[1].x == 3)"),
      "world:wall { x = 400, w = 9, h = 9 } world:marker { x = 3, y = 0, tag = 'm' } " LEVEL
      "world:grid { cell = 10, rows = { '#.#' } } world:route('r', { { 8, 0 } })"));
}

TEST(a_state_that_has_gone_leads_to_the_first) {
  Host *host =
      loaded(PROBE("", "", ""), "world:spawn('it')", "return { initial = 'new', states = { new = {} } }", NULL);
  host_step(host, 1);
  assert_has(text_of(&host->events), "state it new");
  host_free(host);
}

TEST(a_type_that_has_gone_is_an_error) {
  Host *host = world_of("return {}", "world:spawn('it', { name = 'stays' })");
  assert_int_equal(carry_over(world_of("", "world:define('imp', {}) world:spawn('imp')"), host), SKULK_NOT_FOUND);
  assert_has(skulk_error(host->world), "the type 'imp', which no longer exists");
  assert_int_equal(skulk_find(host->world, "stays"), 1);
  host_free(host);
}

TEST(a_type_that_another_file_defines_is_found) {
  Host *old =
      world_of("world:define('imp', {}) " PROBE("", "world:spawn('imp', { name = 'i' }) self:despawn()", ""), NULL);
  assert_ok(old, skulk_spawn(old->world, "it", NULL, NULL));
  host_step(old, 5);
  Host *host = world_of("world:define('imp', {}) return {}", NULL);
  assert_ok(host, carry_over(old, host));
  assert_int_equal(skulk_find(host->world, "i"), 2);
  host_free(host);
}

TEST(a_fault_lasts_until_a_script_is_edited) {
  static const char broken[] = "return { initial = 's', states = { s = function() error('oops') end } }";
  Host *host = loaded(broken, "world:spawn('it', { name = 'a' })", NULL, NULL);
  host_step(host, 1);
  assert_true(host_pose(host, "a").faulted);
  assert_has(text_of(&host->log), "oops");
  Host *mended = world_of("return { initial = 's', states = { s = function(self) self:emit('well') end } }", "");
  assert_ok(mended, carry_over(host, mended));
  host_step(mended, 1);
  assert_false(host_pose(mended, "a").faulted);
  assert_has(text_of(&mended->events), "emit a well");
  host_free(mended);
}

TEST(a_host_with_no_scene_gets_its_own_things_back) {
  Host *old = host_new(&(skulk_options){.seed = 9}), *host = host_new(NULL), *twin = host_new(NULL);
  skulk_wall wall;
  skulk_actor puppet;
  assert_ok(old, skulk_add_wall(old->world, &(skulk_wall_options){sizeof(skulk_wall_options), 20, -9, .w = 9, .h = 99},
                                &wall));
  assert_ok(old, skulk_set_grid(old->world, 8, (const char *const[]){"", "", "", ".#"}, 4));
  assert_ok(old, skulk_spawn(old->world, "puppet", NULL, &puppet));
  assert_ok(old, skulk_move(old->world, puppet, 3, 4));
  Save save = save_of(old);
  assert_ok(host, skulk_load_bytes(host->world, save.bytes, save.size));
  Host *both[] = {old, host};
  for (size_t i = 0; i < COUNT_OF(both); i++) {
    assert_ok(both[i], skulk_spawn(both[i]->world, "zombie", NULL, NULL));
    host_step(both[i], 200);
    assert_ok(both[i], skulk_remove_wall(both[i]->world, wall));
  }
  assert_int_equal(skulk_hash(host->world), skulk_hash(old->world));
  host_scene(twin, "");
  assert_int_equal(carry_over(old, twin), SKULK_BAD_ARGUMENT);
  assert_has(skulk_error(twin->world), "made in a world with no scene");
  free(save.bytes);
  host_free(host);
  host_free(twin);
}

TEST(a_load_is_one_event_and_keeps_what_is_shown) {
  Host *host = loaded(PROBE("", "world:show('score', 4) world:show('hint')", ""),
                      "world:show('hint', 1) world:emit('hi') world:spawn('it')", NULL, NULL);
  assert_ok(host, skulk_advance(host->world, 0));
  size_t count;
  const skulk_event *events = skulk_events(host->world, &count);
  assert_int_equal(count, 1);
  assert_int_equal(events[0].kind, SKULK_EVENT_LOAD);
  assert_int_equal(events[0].tick, 3);
  const skulk_value *shown = skulk_world_shown(host->world);
  assert_int_equal(shown->length, 1);
  assert_int_equal(skulk_field(shown, "score")->as.integer, 4);
  host_free(host);
}

TEST(every_cut_and_every_flipped_byte_is_refused) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_load_scene(host->world, SAMPLE "scene.lua"));
  host_step(host, 100);
  Save save = save_of(host);
  host_step(host, 7);
  uint64_t hash = skulk_hash(host->world);
  for (size_t at = 0; at < save.size; at++) {
    assert_int_equal(skulk_load_bytes(host->world, save.bytes, at), SKULK_BAD_FILE);
    assert_has(skulk_error(host->world), at ? "cut short" : "empty");
    for (int bit = 0; bit < 8; bit++) {
      save.bytes[at] ^= (uint8_t)(1 << bit);
      assert_int_equal(skulk_load_bytes(host->world, save.bytes, save.size), SKULK_BAD_FILE);
      save.bytes[at] ^= (uint8_t)(1 << bit);
    }
  }
  save.bytes[8]++;
  assert_int_equal(skulk_load_bytes(host->world, save.bytes, save.size), SKULK_BAD_FILE);
  assert_has(skulk_error(host->world), "from a newer Skulk");
  assert_int_equal(skulk_hash(host->world), hash);
  free(save.bytes);
  host_free(host);
}

static void mend_checksum(Save save) {
  uint32_t crc = UINT32_MAX;
  for (size_t at = 0; at < save.size - 8; at++) {
    crc ^= save.bytes[at];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
  }
  for (size_t i = 0; i < 4; i++) save.bytes[save.size - 8 + i] = (uint8_t)(~crc >> (8 * i));
}

TEST(absurd_contents_under_a_right_checksum_do_no_harm) {
  static const uint8_t values[] = {0x00, 0x01, 0x08, 0x43, 0x7f, 0xff};
  Host *host = host_new(NULL);
  assert_ok(host, skulk_load_scene(host->world, SAMPLE "scene.lua"));
  assert_ok(host, skulk_load(host->world, SAMPLE "tick-100.sav"));
  Save save = save_of(host);
  size_t taken = 0, refused = 0, stride = getenv("SKULK_WHOLE_SWEEP") ? 1 : 29;
  for (size_t trial = 0; trial < (save.size - 8) * COUNT_OF(values); trial += stride) {
    uint8_t *byte = &save.bytes[trial / COUNT_OF(values)], was = *byte;
    *byte = values[trial % COUNT_OF(values)];
    mend_checksum(save);
    uint64_t hash = skulk_hash(host->world);
    if (skulk_load_bytes(host->world, save.bytes, save.size) == SKULK_OK) {
      host_step(host, 3);
      taken++;
    } else {
      assert_int_equal(skulk_hash(host->world), hash);
      refused++;
    }
    *byte = was;
  }
  assert_true(taken > 50 && refused > 50);
  free(save.bytes);
  host_free(host);
}

static void save_from_callback(const skulk_call *call) {
  *(skulk_status *)call->user = skulk_save(call->world, "never.sav");
}

TEST(misuse_is_refused) {
  Host *host = host_new(NULL);
  size_t size;
  skulk_status status = SKULK_OK;
  assert_int_equal(skulk_save(NULL, "a"), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_save(host->world, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_save(host->world, SAMPLE "absent/a.sav"), SKULK_IO_ERROR);
  assert_int_equal(skulk_save_bytes(host->world, NULL, &size), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_load(host->world, ""), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_load(host->world, SAMPLE "absent.sav"), SKULK_NOT_FOUND);
  assert_int_equal(skulk_load_bytes(host->world, NULL, 9), SKULK_BAD_ARGUMENT);
  assert_ok(host, skulk_register_function(host->world, "save", save_from_callback, &status));
  host_scene(host, "world:call('save')");
  assert_int_equal(status, SKULK_BUSY);
  host_free(host);
}

/* Gives the number of allocations that a load, a save and a tick made. */
static size_t try_refusing(size_t allocation) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_load_scene(host->world, SAMPLE "scene.lua"));
  size_t before = host->allocations, size;
  const void *bytes;
  host->refuse_at = allocation ? before + allocation : 0;
  skulk_status status = skulk_load(host->world, SAMPLE "tick-100.sav");
  if (!status) status = skulk_save_bytes(host->world, &bytes, &size);
  if (!status) status = skulk_step(host->world);
  size_t made = host->allocations - before;
  assert_int_equal(status, allocation && allocation <= made ? SKULK_OUT_OF_MEMORY : SKULK_OK);
  host_free(host);
  return made;
}

TEST(each_allocation_may_be_refused) {
  size_t total = try_refusing(0);
  assert_true(total > 50);
  /* Under AddressSanitizer each Lua object is an allocation of its own. */
  size_t stride = total < 1000 || getenv("SKULK_WHOLE_SWEEP") ? 1 : total / 300;
  for (size_t allocation = 1; allocation <= total; allocation += stride) try_refusing(allocation);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_and_strings_are_exact),
      cmocka_unit_test(tables_are_shared_between_actors_and_the_world),
      cmocka_unit_test(a_long_chain_needs_no_recursion),
      cmocka_unit_test(tables_as_keys_keep_their_order),
      cmocka_unit_test(the_dead_keep_their_last_values),
      cmocka_unit_test(the_scenes_locals_hold_the_restored_actors),
      cmocka_unit_test(functions_objects_and_coroutines_come_back),
      cmocka_unit_test(what_saved_under_a_limit_loads_under_it),
      cmocka_unit_test(edited_defaults_reach_all_but_what_play_changed),
      cmocka_unit_test(an_edited_level_takes_plays_changes),
      cmocka_unit_test(a_state_that_has_gone_leads_to_the_first),
      cmocka_unit_test(a_type_that_has_gone_is_an_error),
      cmocka_unit_test(a_type_that_another_file_defines_is_found),
      cmocka_unit_test(a_fault_lasts_until_a_script_is_edited),
      cmocka_unit_test(a_host_with_no_scene_gets_its_own_things_back),
      cmocka_unit_test(a_load_is_one_event_and_keeps_what_is_shown),
      cmocka_unit_test(every_cut_and_every_flipped_byte_is_refused),
      cmocka_unit_test(absurd_contents_under_a_right_checksum_do_no_harm),
      cmocka_unit_test(misuse_is_refused),
      cmocka_unit_test(each_allocation_may_be_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
