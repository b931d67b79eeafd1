/* Misuse of the API is a status and a message, and changes nothing. */
#include <skulk/record.h>
#include <skulk/save.h>
#include <skulk/snapshot.h>

#include "harness.h"

#define SPAWN(...) (&(skulk_spawn_options){.size = sizeof(skulk_spawn_options), __VA_ARGS__})
#define WALL(...) (&(skulk_wall_options){.size = sizeof(skulk_wall_options), __VA_ARGS__})
#define DRAW(...) (&(skulk_draw_options){.size = sizeof(skulk_draw_options), __VA_ARGS__})

#define assert_each(wanted, ...)                                                                     \
  do {                                                                                               \
    const skulk_status given[] = {__VA_ARGS__};                                                      \
    for (size_t at = 0; at < COUNT_OF(given); at++) {                                                \
      if (given[at] != (wanted)) fail_msg("call %zu gave %s", at + 1, skulk_status_text(given[at])); \
    }                                                                                                \
  } while (0)

static const skulk_point origin[] = {{0, 0}};
static void nothing(const skulk_call *call) { (void)call; }

static Host *host_with_actor(void) {
  Host *host = host_new(NULL);
  host_scene(host, "world:spawn('puppet', { name = 'a' }) world:spawn('puppet'):despawn()");
  return host;
}

static void try_changes_to_actor(skulk_world *world, skulk_actor actor, skulk_status wanted) {
  assert_each(wanted, skulk_despawn(world, actor), skulk_move(world, actor, 1, 1), skulk_teleport(world, actor, 1, 1),
              skulk_set_velocity(world, actor, 1, 1), skulk_impulse(world, actor, 1, 1), skulk_face(world, actor, 1),
              skulk_impulse_at(world, actor, 1, 1, 1, 1), skulk_set_angular_velocity(world, actor, 1),
              skulk_set_mem(world, actor, "k", NULL), skulk_send(world, actor, "e", NULL));
}

static void try_every_change(skulk_world *world, skulk_status wanted) {
  skulk_value facts;
  try_changes_to_actor(world, 1, wanted);
  assert_each(wanted, skulk_add_path(world, "."), skulk_load_scene(world, "scene.lua"), skulk_check(world, "scene.lua"),
              skulk_step(world), skulk_advance(world, 1), skulk_add_wall(world, WALL(.w = 1, .h = 1), NULL),
              skulk_remove_wall(world, 1), skulk_set_grid(world, 1, (const char *[]){"#"}, 1),
              skulk_add_marker(world, "m", 0, 0, NULL), skulk_add_route(world, "r", origin, 1),
              skulk_set_gravity(world, 0, 1), skulk_spawn(world, "puppet", NULL, NULL), skulk_set_input(world, "i", 1),
              skulk_broadcast(world, "e", NULL), skulk_register_function(world, "f", nothing, NULL),
              skulk_register_action(world, "a"), skulk_finish_action(world, 1, NULL), skulk_watch(world),
              skulk_reload(world), skulk_set_source(world, "s.lua", "", 0), skulk_set_tracking(world, 0),
              skulk_inspect_type(world, "puppet", &facts), skulk_load_bytes(world, "", 1), skulk_load(world, "absent"),
              skulk_record(world, NULL), skulk_stop_recording(world), skulk_seek(world, 0, 1), skulk_go_live(world));
  skulk_snapshot *snapshot = NULL;
  assert_each(wanted, skulk_take_snapshot(world, &snapshot), skulk_restore(world, snapshot));
  assert_null(snapshot);
}

static void try_reading_actor(skulk_world *world, skulk_actor actor, skulk_status wanted) {
  skulk_pose pose;
  skulk_value value;
  assert_each(wanted, skulk_get_pose(world, actor, &pose), skulk_get_mem(world, actor, NULL, &value),
              skulk_inspect_actor(world, actor, &value));
  assert_int_equal(skulk_alive(world, actor), wanted == SKULK_OK);
}

static void try_every_read(skulk_world *world, skulk_status wanted) {
  skulk_value facts;
  size_t poses = 9, near = 9;
  try_reading_actor(world, 1, wanted);
  assert_each(wanted, skulk_inspect_world(world, &facts), skulk_draw(world, DRAW(.lag = 0)),
              skulk_bullets(world, &(skulk_bullet_arrays){.size = sizeof(skulk_bullet_arrays)}),
              skulk_get_stats(world, &(skulk_stats){.size = sizeof(skulk_stats)}));
  skulk_poses(world, NULL, &poses);
  skulk_near(world, 0, 0, 1, NULL, &near);
  bool works = wanted == SKULK_OK;
  assert_true((poses > 0) == works && (near > 0) == works && (skulk_hash(world) != 0) == works);
  assert_int_equal(skulk_find(world, "a"), works);
  assert_false(skulk_raycast(world, 50, 50, 60, 60, NULL, NULL));
  assert_int_equal(skulk_world_shown(world)->type, SKULK_TABLE);
}

TEST(a_null_world) {
  try_every_change(NULL, SKULK_BAD_ARGUMENT);
  try_every_read(NULL, SKULK_BAD_ARGUMENT);
  size_t count = 9;
  assert_null(skulk_events(NULL, &count));
  assert_true(count == 0 && skulk_tick(NULL) == 0 && skulk_dt(NULL) == 0 && skulk_fraction(NULL) == 0);
  assert_has(skulk_error(NULL), "null");
  assert_each(SKULK_BAD_ARGUMENT, skulk_create(NULL, NULL), skulk_return(NULL, NULL), skulk_raise(NULL, NULL));
  assert_int_equal(skulk_field(NULL, NULL)->type + skulk_string(NULL).type, SKULK_NIL);
  assert_string_equal(skulk_to_string(NULL, "other"), "other");
  assert_string_equal(skulk_status_text((skulk_status)15), "unknown status");
  assert_string_equal(skulk_version(), SKULK_VERSION);
  skulk_destroy(NULL);
}

TEST(a_world_that_ran_out_of_memory) {
  Host *host = host_with_actor();
  host->refuse_at = host->allocations + 1;
  assert_int_equal(skulk_add_path(host->world, "more"), SKULK_OUT_OF_MEMORY);
  try_every_change(host->world, SKULK_OUT_OF_MEMORY);
  try_every_read(host->world, SKULK_OUT_OF_MEMORY);
  host_free(host);
}

TEST(null_snapshots_and_too_many) {
  enum { MOST = 4096 };
  Host *host = host_new(NULL);
  assert_each(SKULK_BAD_ARGUMENT, skulk_take_snapshot(host->world, NULL), skulk_restore(host->world, NULL));
  assert_has(skulk_error(host->world), "null");
  skulk_free_snapshot(NULL);
  skulk_snapshot *all[MOST + 1] = {0};
  for (size_t i = 0; i < MOST; i++) {
    assert_ok(host, skulk_take_snapshot(host->world, &all[i]));
    if (i % 16 == 0) host_source(host, "a.lua", ""); /* a void one holds next to nothing */
  }
  assert_int_equal(skulk_take_snapshot(host->world, &all[MOST]), SKULK_LIMIT);
  assert_null(all[MOST]);
  skulk_free_snapshot(all[7]);
  all[7] = NULL;
  assert_ok(host, skulk_take_snapshot(host->world, &all[MOST]));
  for (size_t i = 0; i <= MOST; i++) skulk_free_snapshot(all[i]);
  host_free(host);
}

TEST(stale_handles) {
  Host *host = host_with_actor();
  const skulk_actor stale[] = {2, 3, (1ULL << 32) + 1, UINT64_MAX};
  for (size_t i = 0; i < COUNT_OF(stale) * 2; i++) {
    try_changes_to_actor(host->world, stale[i % COUNT_OF(stale)], SKULK_NOT_FOUND);
    try_reading_actor(host->world, stale[i % COUNT_OF(stale)], SKULK_NOT_FOUND);
    host_step(host, 1);
  }
  assert_each(SKULK_NOT_FOUND, skulk_despawn(host->world, 0), skulk_send(host->world, 0, "e", NULL),
              skulk_remove_wall(host->world, 0), skulk_remove_wall(host->world, UINT64_MAX),
              skulk_finish_action(host->world, 0, NULL));
  assert_int_equal(skulk_despawn(host->world, 2), SKULK_NOT_FOUND);
  assert_string_equal(skulk_error(host->world), "actor 2 has despawned");
  host_free(host);
}

TEST(bad_names_and_pointers) {
  Host *host = host_with_actor();
  skulk_world *world = host->world;
  uint64_t hash = skulk_hash(world);
  static char huge[2000];
  memset(huge, 'x', sizeof huge - 1);
  const char *const names[] = {NULL, "", huge};
  skulk_value facts;
  for (const char *const *name = names; name < names + COUNT_OF(names); name++) {
    assert_each(SKULK_BAD_ARGUMENT, skulk_add_path(world, *name), skulk_load_scene(world, *name),
                skulk_check(world, *name), skulk_set_source(world, *name, "", 0),
                skulk_add_marker(world, *name, 0, 0, NULL), skulk_add_route(world, *name, origin, 1),
                skulk_spawn(world, *name, NULL, NULL),
                skulk_spawn(world, "puppet", SPAWN(.tags = name, .tag_count = 1), NULL),
                skulk_set_input(world, *name, 0), skulk_send(world, 1, *name, NULL),
                skulk_broadcast(world, *name, NULL), skulk_register_function(world, *name, nothing, NULL),
                skulk_register_action(world, *name), skulk_inspect_type(world, *name, &facts));
    assert_int_equal(skulk_find(world, *name), 0);
  }
  assert_each(SKULK_BAD_ARGUMENT, skulk_get_pose(world, 1, NULL), skulk_get_mem(world, 1, "k", NULL),
              skulk_set_mem(world, 1, NULL, NULL), skulk_add_wall(world, NULL, NULL),
              skulk_add_wall(world, WALL(.point_count = 3), NULL),
              skulk_add_wall(world, WALL(.points = origin, .point_count = SIZE_MAX), NULL),
              skulk_set_grid(world, 1, NULL, 1), skulk_set_grid(world, 1, names, 1), skulk_set_grid(world, 1, names, 0),
              skulk_add_route(world, "r", NULL, 1), skulk_add_route(world, "r", origin, 0),
              skulk_spawn(world, "puppet", SPAWN(.tag_count = 1), NULL),
              skulk_register_function(world, "f", NULL, NULL), skulk_draw(world, NULL), skulk_get_stats(world, NULL),
              skulk_inspect_world(world, NULL), skulk_inspect_actor(world, 1, NULL), skulk_set_tracking(world, 64),
              skulk_set_source(world, "s.lua", "", SIZE_MAX), skulk_return(&(skulk_call){.world = world}, NULL));
  assert_true(!skulk_poses(world, NULL, NULL) && !skulk_near(world, 0, 0, 1, NULL, NULL) && !skulk_events(world, NULL));
  assert_int_equal(skulk_hash(world), hash);
  host_source(host, "scene.lua", "world:spawn('puppet', { name = 'still watched' })");
  assert_true(skulk_find(world, "still watched"));
  host_free(host);
}

TEST(bad_numbers) {
  Host *host = host_with_actor();
  skulk_world *world = host->world;
  uint64_t hash = skulk_hash(world);
  const double numbers[] = {NAN, INFINITY, -INFINITY, -1e300};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    double bad = numbers[i];
    const skulk_point points[] = {{0, 0}, {9, 0}, {0, bad}};
    assert_each(
        SKULK_BAD_ARGUMENT, skulk_advance(world, bad), skulk_add_wall(world, WALL(.y = bad, .w = 1, .h = 1), NULL),
        skulk_add_wall(world, WALL(.w = 1, .h = bad), NULL),
        skulk_add_wall(world, WALL(.points = points, .point_count = 3), NULL),
        skulk_set_grid(world, bad, (const char *[]){"#"}, 1), skulk_add_marker(world, "m", bad, 0, NULL),
        skulk_add_route(world, "r", points, 3), skulk_set_gravity(world, 0, bad),
        skulk_spawn(world, "puppet", SPAWN(.x = bad), NULL), skulk_move(world, 1, 0, bad),
        skulk_teleport(world, 1, bad, 0), skulk_set_velocity(world, 1, 0, bad), skulk_impulse(world, 1, bad, 0),
        skulk_impulse_at(world, 1, bad, 0, 0, 0), skulk_impulse_at(world, 1, 0, 0, 0, bad),
        skulk_set_angular_velocity(world, 1, bad), skulk_face(world, 1, bad), skulk_draw(world, DRAW(.lag = bad)));
    size_t count;
    skulk_near(world, 0, 0, bad, NULL, &count);
    assert_true(count == 0 && !skulk_raycast(world, 0, 0, bad, 0, NULL, NULL));
  }
  assert_int_equal(skulk_set_input(world, "i", NAN), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_hash(world), hash);
  host_free(host);
}

TEST(bad_values) {
  Host *host = host_with_actor();
  skulk_world *world = host->world;
  skulk_entry loop[2] = {{skulk_integer(1), skulk_table(loop, 2)}, {skulk_integer(2), skulk_table(loop, 2)}};
  const skulk_entry nil_key = {.value = skulk_integer(1)}, nan_key = {skulk_number(NAN), skulk_integer(1)};
  const skulk_value values[] = {{.type = (skulk_type)7},
                                {.type = SKULK_STRING, .length = 1},
                                {SKULK_STRING, SIZE_MAX, {.string = ""}},
                                skulk_table(NULL, 1),
                                skulk_table(loop, 2),
                                skulk_table(&nil_key, 1),
                                skulk_table(&nan_key, 1)};
  for (const skulk_value *value = values; value < values + COUNT_OF(values); value++) {
    assert_each(SKULK_BAD_ARGUMENT, skulk_set_mem(world, 1, "k", value), skulk_send(world, 1, "e", value),
                skulk_broadcast(world, "e", value), skulk_add_marker(world, "m", 0, 0, value),
                skulk_spawn(world, "puppet", SPAWN(.params = value), NULL), skulk_finish_action(world, 1, value));
  }
  host_free(host);
}

TEST(structs_of_other_versions) {
  Host *host = host_with_actor();
  skulk_world *world = host->world;
  assert_each(SKULK_BAD_ARGUMENT, skulk_create(&(skulk_options){.seed = 1}, &world),
              skulk_spawn(host->world, "puppet", &(skulk_spawn_options){.x = 1}, NULL),
              skulk_add_wall(host->world, &(skulk_wall_options){.w = 1, .h = 1}, NULL),
              skulk_draw(host->world, &(skulk_draw_options){.size = SIZE_MAX}),
              skulk_get_stats(host->world, &(skulk_stats){.size = 0}),
              skulk_get_stats(host->world, &(skulk_stats){.size = SIZE_MAX}));
  assert_null(world);
  assert_has(skulk_error(host->world), "sizeof(skulk_");

  struct {
    size_t size;
    double x;
  } older = {sizeof older, 7};
  struct {
    skulk_spawn_options known;
    double added;
  } newer = {{.size = sizeof newer, .name = "newer"}, 0};
  skulk_actor actor;
  skulk_pose pose;
  assert_each(SKULK_OK, skulk_spawn(host->world, "puppet", (const void *)&older, &actor),
              skulk_spawn(host->world, "puppet", &newer.known, NULL));
  assert_ok(host, skulk_get_pose(host->world, actor, &pose));
  assert_near(pose.x, 7, 0);
  newer.added = 1;
  assert_int_equal(skulk_spawn(host->world, "puppet", &newer.known, NULL), SKULK_BAD_ARGUMENT);

  struct {
    skulk_stats known;
    uint64_t added;
  } stats = {{.size = offsetof(skulk_stats, faulted), .faulted = 9}, 9};
  assert_ok(host, skulk_get_stats(host->world, &stats.known));
  assert_true(stats.known.actors == 3 && stats.known.faulted == 9);
  stats.known.size = sizeof stats;
  assert_ok(host, skulk_get_stats(host->world, &stats.known));
  assert_int_equal(stats.known.faulted + stats.added, 0);

  struct {
    skulk_options known;
    uint64_t added;
  } options = {host_options(host), 1};
  options.known.size = sizeof options;
  assert_int_equal(skulk_create(&options.known, &world), SKULK_BAD_ARGUMENT);
  assert_has(text_of(&host->log), "does not have");
  host_free(host);
}

typedef struct Meddler {
  skulk_world *world;
  int calls;
} Meddler;

static void meddle(Meddler *meddler) {
  if (!skulk_alive(meddler->world, 1)) return;
  meddler->calls++;
  try_every_change(meddler->world, SKULK_BUSY);
  skulk_destroy(meddler->world);
  assert_has(skulk_error(meddler->world), "callbacks");
  try_every_read(meddler->world, SKULK_OK);
}

static void meddle_in_call(const skulk_call *call) { meddle(call->user); }

static void meddle_in_log(void *user, skulk_log_level level, const char *message) {
  (void)level;
  meddle(user);
  assert_true(message[0]);
}

static bool meddle_in_read(void *user, const char *path, const void **data, size_t *size) {
  meddle(user);
  *data = "return { initial = 's', states = { s = function() print(1) world:call('f') error() end } }";
  *size = strlen(*data);
  return strcmp(path, "t.lua") == 0;
}

static void meddle_in_draw(void *user, const skulk_subject *subject, double x, double y, double radius) {
  meddle(user);
  assert_true(subject->pose->actor == 1 && x + y + radius == 8);
}

TEST(callbacks_may_read_and_not_change) {
  Meddler meddler = {0};
  assert_int_equal(
      skulk_create(
          &(skulk_options){
              .size = sizeof(skulk_options), .user = &meddler, .log = meddle_in_log, .read_file = meddle_in_read},
          &meddler.world),
      SKULK_OK);
  const char scene[] = "world:spawn('puppet', { name = 'a' }) world:call('f') world:spawn('t')";
  assert_int_equal(skulk_register_function(meddler.world, "f", meddle_in_call, &meddler), SKULK_OK);
  assert_int_equal(skulk_set_source(meddler.world, "scene.lua", scene, strlen(scene)), SKULK_OK);
  assert_int_equal(skulk_load_scene(meddler.world, "scene.lua"), SKULK_OK);
  assert_int_equal(meddler.calls, 2);
  assert_int_equal(skulk_step(meddler.world), SKULK_OK);
  assert_int_equal(meddler.calls, 5);
  assert_int_equal(skulk_draw(meddler.world, DRAW(.user = &meddler, .circle = meddle_in_draw)), SKULK_OK);
  assert_int_equal(meddler.calls, 6);
  assert_int_equal(skulk_set_source(meddler.world, "t.lua", "return {", 8), SKULK_SCRIPT_ERROR);
  assert_has(skulk_error(meddler.world), "t.lua:1:");
  assert_int_equal(skulk_set_source(meddler.world, "t.lua", NULL, 0), SKULK_OK);
  skulk_destroy(meddler.world);
}

TEST(limits_reached_by_the_host) {
  Host *host = host_new(&(skulk_options){.max_actors = 1, .max_events = 1});
  assert_ok(host, skulk_spawn(host->world, "puppet", NULL, NULL));
  assert_ok(host, skulk_send(host->world, 1, "e", NULL));
  assert_each(SKULK_LIMIT, skulk_spawn(host->world, "puppet", NULL, NULL), skulk_send(host->world, 1, "e", NULL));
  skulk_world *world;
  assert_int_equal(skulk_create(&(skulk_options){.size = sizeof(skulk_options), .tick_rate = 1001}, &world),
                   SKULK_BAD_ARGUMENT);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_null_world),
                                     cmocka_unit_test(a_world_that_ran_out_of_memory),
                                     cmocka_unit_test(null_snapshots_and_too_many),
                                     cmocka_unit_test(stale_handles),
                                     cmocka_unit_test(bad_names_and_pointers),
                                     cmocka_unit_test(bad_numbers),
                                     cmocka_unit_test(bad_values),
                                     cmocka_unit_test(structs_of_other_versions),
                                     cmocka_unit_test(callbacks_may_read_and_not_change),
                                     cmocka_unit_test(limits_reached_by_the_host)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
