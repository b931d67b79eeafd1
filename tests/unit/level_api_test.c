/* <skulk/map.h> */
#include <skulk/map.h>
#include <stdlib.h>

#include "level_fixture.h"

static skulk_world *new_world(const skulk_options *options) {
  skulk_world *world = NULL;
  assert_int_equal(skulk_create(options, &world), SKULK_OK);
  assert_int_equal(skulk_add_path(world, MAPS "keep"), SKULK_OK);
  return world;
}

static void count_tile(void *user, const skulk_tile *tile) { *(size_t *)user += tile->image != NULL; }

static size_t tiles_in(skulk_world *world, double x, double y, double side) {
  size_t count = 0;
  assert_int_equal(
      skulk_draw_tiles(world, &(skulk_tile_options){sizeof(skulk_tile_options), &count, x, y, side, side, count_tile}),
      SKULK_OK);
  return count;
}

static void describing_adds_nothing_and_loading_does(void **state) {
  (void)state;
  skulk_world *world = new_world(NULL);
  skulk_value facts, options = TABLE(KEY("x", skulk_integer(1000)));
  assert_int_equal(skulk_describe_map(world, MAPS "keep/keep.tmx", &options, &facts), SKULK_OK);
  assert_near(number_at(skulk_field(&facts, "counts"), "spawns"), 2);
  assert_int_equal(skulk_find(world, "recruit"), 0);
  assert_false(skulk_raycast(world, 1030, 30, 1030, 200, NULL, NULL));

  assert_int_equal(skulk_load_map(world, MAPS "keep/keep.tmx", &options, &facts), SKULK_OK);
  const skulk_entry *objects = skulk_field(&facts, "objects")->as.entries;
  assert_int_equal(skulk_field(&objects[1].value, "actor")->as.actor, skulk_find(world, "recruit"));
  assert_int_equal(skulk_remove_wall(world, (skulk_wall)number_at(&objects[5].value, "wall")), SKULK_OK);
  skulk_hit hit;
  assert_true(skulk_raycast(world, 1030, 30, 1030, 200, NULL, &hit));
  assert_near(hit.y, 80);
  assert_int_equal(skulk_step(world), SKULK_OK);
  skulk_destroy(world);
}

static void tiles_last_as_long_as_their_scene(void **state) {
  (void)state;
  skulk_world *world = new_world(NULL);
  assert_int_equal(skulk_load_scene(world, MAPS "turns/turns.tmj"), SKULK_OK);
  assert_int_equal(tiles_in(world, 0, 0, 0), 33);
  assert_int_equal(tiles_in(world, 20, 20, 4), 1);
  assert_int_equal(skulk_load_scene(world, MAPS "keep/keep.tmx"), SKULK_OK);
  assert_int_equal(tiles_in(world, 0, 0, 0), 0);
  skulk_destroy(world);
}

static bool from_pack(void *user, const char *path, const void **data, size_t *size) {
  const char *text =
      strcmp(path, "pack/a.tmx") == 0             ? *(const char **)user
      : strcmp(path, "pack/*.tiled-project") == 0 ? "b.tiled-project"
      : strcmp(path, "pack/b.tiled-project") == 0
          ? "{\"propertyTypes\":[{\"name\":\"crate\",\"members\":[{\"name\":\"solid\",\"value\":true}]}]}"
          : NULL;
  *data = text;
  *size = text ? strlen(text) : 0;
  return text != NULL;
}

static void files_come_through_the_hosts_reader(void **state) {
  (void)state;
  const char *map = "<map";
  skulk_world *world =
      new_world(&(skulk_options){.size = sizeof(skulk_options), .user = (void *)&map, .read_file = from_pack});
  assert_int_equal(skulk_load_map(world, MAPS "keep/keep.tmx", NULL, NULL), SKULK_NOT_FOUND);
  assert_int_equal(skulk_load_map(world, "pack/a.tmx", NULL, NULL), SKULK_BAD_FILE);
  map = OBJECTS("<object type='crate' width='8' height='8'/>");
  assert_int_equal(skulk_load_map(world, "pack/a.tmx", NULL, NULL), SKULK_OK);
  assert_true(skulk_raycast(world, -5, 4, 20, 4, NULL, NULL));
  skulk_destroy(world);
}

static void saving_a_hosts_map_restarts_the_world(void **state) {
  (void)state;
  const char *map = OBJECTS("<object name='wall' width='8' height='8'/>");
  skulk_world *world =
      new_world(&(skulk_options){.size = sizeof(skulk_options), .user = (void *)&map, .read_file = from_pack});
  assert_int_equal(skulk_load_map(world, "pack/a.tmx", NULL, NULL), SKULK_OK);
  map = OBJECTS("");
  assert_int_equal(skulk_reload(world), SKULK_OK);
  assert_int_equal(skulk_step(world), SKULK_OK);
  size_t count = 0;
  const skulk_event *events = skulk_events(world, &count);
  assert_true(count > 0 && events[0].kind == SKULK_EVENT_RESTART);
  assert_false(skulk_raycast(world, -5, 4, 20, 4, NULL, NULL));
  skulk_destroy(world);
}

static void misuse_is_a_status(void **state) {
  (void)state;
  skulk_world *world = new_world(NULL);
  skulk_value facts, hollow = skulk_table(NULL, 3);
  assert_int_equal(skulk_load_map(NULL, "a.tmx", NULL, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_load_map(world, NULL, NULL, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_describe_map(world, "a.tmx", NULL, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_describe_map(world, "a.tmx", &hollow, &facts), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_draw_tiles(world, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_draw_tiles(world, &(skulk_tile_options){.tile = count_tile}), SKULK_BAD_ARGUMENT);
  assert_int_equal(
      skulk_draw_tiles(world, &(skulk_tile_options){.size = sizeof(skulk_tile_options), .x = NAN, .tile = count_tile}),
      SKULK_BAD_ARGUMENT);
  skulk_destroy(world);
}

typedef struct Ration {
  size_t left, held;
} Ration;

static void *rationed(void *user, void *block, size_t old_size, size_t new_size) {
  Ration *ration = user;
  if (new_size > old_size && ration->left-- == 0) return NULL;
  ration->held += new_size - old_size;
  if (new_size) return realloc(block, new_size);
  free(block);
  return NULL;
}

static void each_refused_allocation_is_a_clean_error(void **state) {
  (void)state;
  for (size_t allowed = 0;; allowed++) {
    Ration ration = {SIZE_MAX, 0};
    skulk_world *world =
        new_world(&(skulk_options){.size = sizeof(skulk_options), .user = &ration, .allocate = rationed});
    skulk_value facts;
    ration.left = allowed;
    skulk_status status = skulk_load_map(world, MAPS "keep/keep.tmx", NULL, &facts);
    bool refused_one = ration.left > allowed;
    ration.left = SIZE_MAX;
    skulk_destroy(world);
    assert_int_equal(ration.held, 0);
    if (status != SKULK_OK) assert_int_equal(status, SKULK_OUT_OF_MEMORY);
    if (refused_one) continue;
    assert_int_equal(status, SKULK_OK);
    assert_true(allowed > 50);
    return;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LEVEL_TEST(describing_adds_nothing_and_loading_does),
      LEVEL_TEST(tiles_last_as_long_as_their_scene),
      LEVEL_TEST(files_come_through_the_hosts_reader),
      LEVEL_TEST(saving_a_hosts_map_restarts_the_world),
      LEVEL_TEST(misuse_is_a_status),
      LEVEL_TEST(each_refused_allocation_is_a_clean_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
