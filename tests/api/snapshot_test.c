/* <skulk/snapshot.h> */
#include <skulk/record.h>
#include <skulk/save.h>
#include <skulk/snapshot.h>

#include "chaos.h"

enum { RING = 4, AHEAD = 12 };

static skulk_timeline timeline_of(const Host *host) {
  skulk_timeline timeline = {.size = sizeof timeline};
  assert_int_equal(skulk_get_timeline(host->world, &timeline), SKULK_OK);
  return timeline;
}

/* Plays on, and gives a line for each event and each hash. */
static Text story_of(Host *host, Chaos *chaos, int ticks) {
  text_clear(&host->events);
  for (int i = 0; i < ticks; i++) {
    chaos_step(chaos);
    host_read_events(host);
    text_add(&host->events, "%llx %llu\n", (unsigned long long)skulk_hash(host->world),
             (unsigned long long)chaos->action);
  }
  assert_int_equal(chaos->status, SKULK_OK);
  Text story = host->events;
  host->events = (Text){0};
  return story;
}

static void forget(Text *text) {
  free(text->bytes);
  *text = (Text){0};
}

TEST(any_snapshot_goes_on_as_it_did_in_any_order) {
  for (uint64_t seed = 1; seed <= 4; seed++) {
    Host *host = host_new(&(skulk_options){.seed = seed, .turn_work = 100000});
    Chaos chaos = {.world = host->world, .dice = seed, .crowd = 12}, then[RING];
    skulk_snapshot *snapshots[RING] = {0};
    Text stories[RING] = {0};
    uint64_t dice = seed * 77;
    chaos_begin(&chaos);
    for (int round = 0; round < 40; round++) {
      size_t at = dice_roll(&dice, RING);
      if (!snapshots[at] || dice_roll(&dice, 3) == 0) {
        assert_ok(host, skulk_take_snapshot(host->world, &snapshots[at]));
        then[at] = chaos;
        forget(&stories[at]);
        stories[at] = story_of(host, &chaos, AHEAD);
        continue;
      }
      assert_ok(host, skulk_restore(host->world, snapshots[at]));
      chaos = then[at];
      Text again = story_of(host, &chaos, AHEAD);
      assert_string_equal(text_of(&again), text_of(&stories[at]));
      forget(&again);
    }
    for (size_t i = 0; i < RING; i++) {
      skulk_free_snapshot(snapshots[i]);
      forget(&stories[i]);
    }
    host_free(host);
  }
}

#define WAVER                                                                                        \
  "world:define('waver', { initial = 's', states = { s = function(self) while true do\n"             \
  "  self.mem.wind = world:input('wind') + world:input('rain')\n"                                    \
  "  self:perform('wave', { to = { 'all' } }) self:emit('waved', self:random(0, 99)) end end } })\n" \
  "world:spawn('waver', { name = 'w' })"

static Host *waving_host(bool recorded) {
  Host *host = host_new(NULL);
  if (recorded) assert_ok(host, skulk_record(host->world, NULL));
  assert_ok(host, skulk_register_action(host->world, "wave"));
  host_scene(host, WAVER);
  return host;
}

static const skulk_event *last_event(Host *host) {
  size_t count;
  const skulk_event *events = skulk_events(host->world, &count);
  assert_true(count > 0);
  return &events[count - 1];
}

TEST(inputs_action_ids_and_unpublished_events_come_back) {
  Host *host = waving_host(false);
  skulk_snapshot *snapshot = NULL;
  assert_ok(host, skulk_set_input(host->world, "wind", 3));
  host_step(host, 1);
  assert_ok(host, skulk_spawn(host->world, "puppet",
                              &(skulk_spawn_options){sizeof(skulk_spawn_options), .name = "kept"}, NULL));
  assert_ok(host, skulk_finish_action(host->world, 1, NULL));
  assert_ok(host, skulk_take_snapshot(host->world, &snapshot));
  for (int round = 0; round < 3; round++) {
    text_clear(&host->events);
    host_step(host, 1);
    assert_int_equal(text_count(&host->events, "spawn kept"), 1);
    assert_int_equal(text_count(&host->events, "spawn"), 1);
    assert_int_equal(text_count(&host->events, "emit w waved"), 1);
    assert_int_equal(last_event(host)->action, 2);
    assert_string_equal(skulk_field(&last_event(host)->data, "to")->as.entries[0].value.as.string, "all");
    assert_ok(host, skulk_finish_action(host->world, 2, NULL));
    host_step(host, 2);
    assert_near(host_mem(host, "w", "wind"), 3, 0);
    assert_ok(host, skulk_set_input(host->world, "wind", 50));
    assert_ok(host, skulk_set_input(host->world, "rain", 7));
    assert_ok(host, skulk_spawn(host->world, "puppet", NULL, NULL));
    assert_ok(host, skulk_restore(host->world, snapshot));
    assert_int_equal(skulk_tick(host->world), 1);
  }
  skulk_free_snapshot(snapshot);
  host_free(host);
}

static void assert_void(Host *host, skulk_snapshot **snapshot, const char *cause) {
  uint64_t hash = skulk_hash(host->world);
  assert_int_equal(skulk_restore(host->world, *snapshot), SKULK_BAD_ARGUMENT);
  assert_has(skulk_error(host->world), "void");
  assert_has(skulk_error(host->world), cause);
  assert_int_equal(skulk_hash(host->world), hash);
  const skulk_snapshot *same = *snapshot;
  assert_ok(host, skulk_take_snapshot(host->world, snapshot));
  assert_ptr_equal(*snapshot, same);
  host_step(host, 2);
  assert_ok(host, skulk_restore(host->world, *snapshot));
  assert_int_equal(skulk_hash(host->world), hash);
}

TEST(what_voids_one_and_what_does_not) {
  Host *host = waving_host(true);
  skulk_world *world = host->world;
  skulk_snapshot *snapshot = NULL;
  const void *save;
  size_t size;
  assert_ok(host, skulk_take_snapshot(world, &snapshot));
  host_step(host, 5);
  assert_ok(host, skulk_reload(world));
  assert_ok(host, skulk_watch(world));
  assert_ok(host, skulk_check(world, "scene.lua"));
  assert_ok(host, skulk_save_bytes(world, &save, &size));
  assert_int_equal(skulk_load_bytes(world, save, size - 1), SKULK_BAD_FILE);
  assert_ok(host, skulk_restore(world, snapshot));
  assert_int_equal(skulk_tick(world), 0);

  host_source(host, "other.lua", "return {}");
  assert_void(host, &snapshot, "a reload");
  assert_ok(host, skulk_load_scene(world, "scene.lua"));
  assert_void(host, &snapshot, "a new scene");
  assert_ok(host, skulk_load_bytes(world, save, size));
  assert_void(host, &snapshot, "a loaded save");
  assert_ok(host, skulk_seek(world, 2, 0));
  assert_int_equal(skulk_take_snapshot(world, &snapshot), SKULK_BUSY);
  assert_ok(host, skulk_go_live(world));
  assert_void(host, &snapshot, "a seek");
  skulk_free_snapshot(snapshot);
  host_free(host);
}

TEST(one_is_for_its_own_world_and_may_outlive_it) {
  Host *host = waving_host(false), *other = waving_host(false);
  skulk_snapshot *snapshot = NULL;
  assert_ok(host, skulk_take_snapshot(host->world, &snapshot));
  for (int round = 0; round < 2; round++) {
    assert_int_equal(skulk_restore(other->world, snapshot), SKULK_BAD_ARGUMENT);
    assert_has(skulk_error(other->world), "another world");
    assert_int_equal(skulk_take_snapshot(other->world, &snapshot), SKULK_BAD_ARGUMENT);
    skulk_destroy(host->world);
    host->world = NULL;
  }
  assert_in_range(host->bytes, 1, 128);
  skulk_free_snapshot(snapshot);
  host_free(host);
  host_free(other);
}

static void free_in_a_callback(const skulk_call *call) {
  skulk_free_snapshot(*(skulk_snapshot **)call->user);
  *(skulk_snapshot **)call->user = NULL;
}

TEST(memory_is_reused_and_given_back_even_from_a_callback) {
  Host *host = host_new(NULL);
  skulk_snapshot *snapshot = NULL;
  assert_ok(host, skulk_register_function(host->world, "free", free_in_a_callback, (void *)&snapshot));
  host_scene(host,
             "world:define('a', { initial = 's', states = { s = function(self) self:wait(1) world:call('free') end } "
             "}) world:spawn('a')");
  host_step(host, 2);
  size_t without = host->bytes;
  assert_ok(host, skulk_take_snapshot(host->world, &snapshot));
  size_t with = host->bytes, allocations = host->allocations;
  assert_ok(host, skulk_take_snapshot(host->world, &snapshot));
  assert_ok(host, skulk_restore(host->world, snapshot));
  assert_int_equal(host->allocations, allocations);
  host_step(host, 70);
  assert_null(snapshot);
  assert_true(host->bytes < without + (with - without) / 2);
  host_free(host);
}

/* Each frame goes back a few ticks and plays them again, with other input. Gives the hash at each position. */
static void roll_back_often(Host *host, uint64_t *hashes, int64_t length) {
  Chaos chaos = {.world = host->world, .dice = 5, .crowd = 8};
  skulk_snapshot *ring[RING] = {0};
  uint64_t dice = 9;
  chaos_begin(&chaos);
  for (int64_t position = 1; position <= length; position++) {
    skulk_snapshot **snapshot = &ring[dice_roll(&dice, RING)];
    uint64_t choice = dice_roll(&dice, 100);
    if (choice < 50) {
      assert_ok(host, skulk_take_snapshot(host->world, snapshot));
    } else if (choice < 90) {
      if (skulk_restore(host->world, *snapshot) && *snapshot) assert_has(skulk_error(host->world), "void");
    } else if (choice < 98) {
      skulk_free_snapshot(*snapshot);
      *snapshot = NULL;
    } else if (choice == 98) {
      chaos_edit(&chaos, false);
    } else {
      assert_ok(host, skulk_load_scene(host->world, SKULK_SOURCE_DIR "/tests/api/scripts/arena.lua"));
    }
    chaos_step(&chaos);
    host_read_events(host);
    hashes[position] = skulk_hash(host->world);
  }
  assert_int_equal(chaos.status, SKULK_OK);
  for (size_t i = 0; i < RING; i++) skulk_free_snapshot(ring[i]);
}

TEST(a_recording_of_rollbacks_replays_and_seeks) {
  enum { LENGTH = 400 };
  uint64_t hashes[LENGTH + 1], dice = 3;
  Host *host = host_new(&(skulk_options){.turn_work = 100000});
  assert_ok(host, skulk_record(host->world, NULL));
  roll_back_often(host, hashes, LENGTH);
  assert_true(skulk_tick(host->world) < LENGTH / 2);

  Host *stepped = host_replaying(host), *hurried = host_replaying(host);
  for (int position = 1; position <= LENGTH; position++) {
    host_step(stepped, 1);
    assert_int_equal(skulk_hash(stepped->world), hashes[position]);
  }
  while (timeline_of(hurried).replaying) {
    assert_ok(hurried, skulk_advance(hurried->world, 10 * skulk_dt(hurried->world)));
    host_read_events(hurried);
  }
  assert_string_equal(text_of(&stepped->events), text_of(&host->events));
  assert_string_equal(text_of(&hurried->events), text_of(&host->events));

  /* The last has no room for keyframes. */
  assert_ok(hurried,
            skulk_record(hurried->world, &(skulk_record_options){sizeof(skulk_record_options), .max_bytes = 100000}));
  Host *all[] = {host, stepped, hurried};
  for (size_t i = 0; i < COUNT_OF(all); i++) {
    for (int round = 0; round < 12; round++) {
      int64_t position = 1 + (int64_t)dice_roll(&dice, LENGTH);
      assert_ok(all[i], skulk_seek(all[i]->world, position, 0));
      assert_int_equal(skulk_hash(all[i]->world), hashes[position]);
    }
    assert_false(timeline_of(all[i]).mismatched);
    host_free(all[i]);
  }
}

/* Hashes hold for one build, so this asks only for what the recorded host decided: it counted 30 ticks of 1, went back
 * to tick 10 and counted 30 of 100, then went on from tick 20 of the first run with its input as it had been. */
TEST(the_sample_of_format_2_still_plays) {
  Host *host = calloc(1, sizeof *host);
  skulk_options callbacks = host_options(host);
  skulk_replay_options options = {sizeof options, SKULK_SOURCE_DIR "/tests/samples/format-2.skrec",
                                  .world = &callbacks};
  assert_int_equal(skulk_replay(&options, &host->world), SKULK_OK);
  assert_true(timeline_of(host).length == 65 && !timeline_of(host).cut);
  host_step(host, 60);
  assert_int_equal(skulk_tick(host->world), 40);
  assert_near(host_mem(host, NULL, "sum"), 3010, 0);
  host_step(host, 5);
  assert_int_equal(skulk_tick(host->world), 25);
  assert_near(host_mem(host, NULL, "sum"), 25, 0);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_snapshot_goes_on_as_it_did_in_any_order),
      cmocka_unit_test(inputs_action_ids_and_unpublished_events_come_back),
      cmocka_unit_test(what_voids_one_and_what_does_not),
      cmocka_unit_test(one_is_for_its_own_world_and_may_outlive_it),
      cmocka_unit_test(memory_is_reused_and_given_back_even_from_a_callback),
      cmocka_unit_test(a_recording_of_rollbacks_replays_and_seeks),
      cmocka_unit_test(the_sample_of_format_2_still_plays),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
