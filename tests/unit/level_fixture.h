/* Plans maps from strings or from tests/maps, with one behaviour known: "sentry". */
#ifndef SK_TESTS_LEVEL_FIXTURE_H
#define SK_TESTS_LEVEL_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "base/path.h"
#include "level/plan.h"
#include "os/os.h"

#define MAPS SKULK_SOURCE_DIR "/tests/maps/"
#define XML_MAP(inside) \
  "<map orientation='orthogonal' width='2' height='2' tilewidth='16' tileheight='16'>" inside "</map>"
#define JSON_MAP(inside) "{\"width\":2,\"height\":2,\"tilewidth\":16,\"tileheight\":16," inside "}"
#define OBJECTS(inside) XML_MAP("<objectgroup name='things'>" inside "</objectgroup>")
#define PROPERTY(name, type, value) \
  "<properties><property name='" name "' type='" type "' value='" value "'/></properties>"

#define TABLE(...) skulk_table((skulk_entry[]){__VA_ARGS__}, sizeof((skulk_entry[]){__VA_ARGS__}) / sizeof(skulk_entry))
#define KEY(key, value) \
  { skulk_string(key), value }
#define TEXT(key, value) \
  { skulk_string(key), skulk_string(value) }
#define ITEM(index, value) \
  { skulk_integer(index), skulk_string(value) }

#define assert_near(actual, expected) assert_float_equal((float)((actual) - (expected)), 0, 1e-4F)

typedef struct Fixture {
  SkMemory memory, disk_memory;
  SkBuffer disk;
  SkPlan plan;
  SkArena arena;
  SkError error;
  const char *map, *other; /* stand in for "map" and for any file named "other..." */
  size_t map_size;         /* if it is not a C string */
} Fixture;

static Fixture fixture;

static inline bool fixture_read(void *user, const char *path, const void **bytes, size_t *size, SkError *error) {
  (void)user;
  bool is_map = strcmp(path, "map") == 0;
  const char *text = is_map ? fixture.map : strncmp(path, "other", 5) == 0 ? fixture.other : NULL;
  fixture.disk.memory = &fixture.disk_memory;
  if (!text && !sk_os_read(path, 1 << 26, &fixture.disk, error)) return false;
  *bytes = text ? (const void *)text : fixture.disk.items;
  *size = !text ? fixture.disk.count : is_map && fixture.map_size ? fixture.map_size : strlen(text);
  return true;
}

static inline const char *fixture_project_in(void *user, const char *folder) {
  (void)user;
  return sk_path_ends_with(folder, "/keep") ? "keep.tiled-project" : NULL;
}

static inline bool fixture_find(void *user, const char *type, SkArena *arena, skulk_value *defaults, SkError *error) {
  (void)user;
  if (strcmp(type, "broken") == 0) return sk_fail(error, SKULK_SCRIPT_ERROR, "broken.lua:1: it is broken");
  if (strcmp(type, "sentry") != 0 && strcmp(type, "tall_sentry") != 0) return sk_fail(error, SKULK_NOT_FOUND, "none");
  SkTable params = {.arena = arena}, range = {.arena = arena};
  sk_table_append(&range, skulk_number(1));
  sk_table_append(&range, skulk_number(2));
  sk_table_set(&params, "speed", skulk_integer(1));
  sk_table_set(&params, "rest", skulk_integer(2));
  sk_table_set(&params, "facing", skulk_string("up"));
  sk_table_set(&params, "awake", skulk_boolean(true));
  sk_table_set(&params, "beat", skulk_boolean(false));
  sk_table_set(&params, "loot", skulk_boolean(false));
  sk_table_set(&params, "range", sk_table_value(&range));
  *defaults = sk_table_value(&params);
  return true;
}

static inline void drop_plan(void) {
  if (fixture.plan.arena.memory) sk_plan_free(&fixture.plan);
  fixture.arena.memory = &fixture.memory;
  sk_arena_free(&fixture.arena);
  assert_int_equal(fixture.memory.bytes, 0);
}

static inline int fixture_end(void **state) {
  (void)state;
  drop_plan();
  if (fixture.disk.memory) sk_buffer_free(&fixture.disk);
  memset(&fixture, 0, sizeof fixture);
  return 0;
}

#define LEVEL_TEST(name) cmocka_unit_test_teardown(name, fixture_end)

static inline bool try_file(const char *path, skulk_value options) {
  drop_plan();
  return sk_plan_map(&fixture.plan, &fixture.memory, path, &options,
                     (SkLevelFiles){NULL, fixture_read, fixture_project_in, NULL, {0}},
                     (SkBehaviours){NULL, fixture_find}, &fixture.error);
}

static const skulk_value no_options = {0};

static inline const SkPlan *plan_file(const char *path, skulk_value options) {
  if (!try_file(path, options)) fail_msg("%s", fixture.error.message);
  return &fixture.plan;
}

static inline const SkPlan *plan_with(const char *text, skulk_value options) {
  fixture.map = text;
  return plan_file("map", options);
}

static inline const SkPlan *plan_text(const char *text) { return plan_with(text, no_options); }

static inline void refused_with(const char *text, skulk_value options, const char *words) {
  fixture.map = text;
  if (try_file("map", options)) fail_msg("accepted, where \"%s\" was expected", words);
  if (!strstr(fixture.error.message, words)) fail_msg("\"%s\" lacks \"%s\"", fixture.error.message, words);
}

static inline void refused(const char *text, const char *words) { refused_with(text, no_options, words); }

static inline const SkNote *note_with(const char *words) {
  SK_EACH (const SkNote, note, fixture.plan.level->notes) {
    if (strstr(note->text, words)) return note;
  }
  return NULL;
}

static inline bool warned(const char *words) { return note_with(words) && note_with(words)->warning; }

static inline double number_at(const skulk_value *table, const char *key) {
  return skulk_to_number(skulk_field(table, key), -1);
}

static inline const char *string_at(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), "(none)");
}

static inline void assert_box(SkBox box, double x, double y, double w, double h) {
  assert_near(box.min.x, x);
  assert_near(box.min.y, y);
  assert_near(box.max.x, x + w);
  assert_near(box.max.y, y + h);
}

#endif
