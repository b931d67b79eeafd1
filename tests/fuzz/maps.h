/* Reads, plans, describes and draws a map. The input is the map, and then after each form feed another file: a path
 * that starts with a digit names the file of that number, and file 3 is the project. */
#ifndef SK_TESTS_FUZZ_MAPS_H
#define SK_TESTS_FUZZ_MAPS_H

#include <stdlib.h>

#include "level/pictures.h"
#include "level/plan.h"

typedef struct Files {
  const uint8_t *bytes[10];
  size_t sizes[10], count;
} Files;

static bool read_file(void *user, const char *path, const void **bytes, size_t *size, SkError *error) {
  const Files *files = user;
  size_t index = (size_t)(path[0] - '0');
  if (index >= files->count) return sk_fail(error, SKULK_NOT_FOUND, "no such file");
  *bytes = files->bytes[index];
  *size = files->sizes[index];
  return true;
}

static const char *project_in(void *user, const char *folder) {
  return ((const Files *)user)->count > 3 && !folder[0] ? "3" : NULL;
}

static bool find(void *user, const char *type, SkArena *arena, skulk_value *defaults, SkError *error) {
  (void)user;
  if (strcmp(type, "sentry") != 0) return sk_fail(error, SKULK_NOT_FOUND, "no such behaviour");
  SkTable params = {.arena = arena}, loot = {.arena = arena}, range = {.arena = arena};
  sk_table_set(&loot, "gold", skulk_integer(1));
  sk_table_append(&range, skulk_number(1));
  sk_table_set(&params, "speed", skulk_integer(1));
  sk_table_set(&params, "facing", skulk_string("up"));
  sk_table_set(&params, "beat", skulk_boolean(false));
  sk_table_set(&params, "loot", sk_table_value(&loot));
  sk_table_set(&params, "range", sk_table_value(&range));
  *defaults = sk_table_value(&params);
  return true;
}

static void check_picture(void *user, const skulk_tile *tile) {
  (void)user;
  if (!tile->image || !isfinite(tile->x + tile->y + tile->w + tile->h + tile->angle)) abort();
}

static void check_plan(const SkPlan *plan) {
  SK_EACH (const SkPlannedWall, wall, plan->walls) {
    if (!sk_in_world(wall->box.min) || !sk_in_world(wall->box.max)) abort();
  }
  SK_EACH (const SkPlannedActor, actor, plan->actors) {
    if (!sk_in_world(actor->box.min) || !sk_in_world(actor->box.max)) abort();
  }
  SkArena arena = {.memory = plan->arena.memory};
  sk_plan_describe(plan, &arena);
  sk_arena_free(&arena);
  sk_level_pictures(plan->level, (SkBox){{-500, -500}, {500, 500}}, 1.5, check_picture, NULL);
}

static void try_map(const char *path, const skulk_value *options, const uint8_t *data, size_t size) {
  Files files = {.bytes = {data}, .count = 1};
  for (size_t at = 0; at < size; at++) {
    if (data[at] == '\f' && files.count < SK_COUNT_OF(files.bytes)) {
      files.bytes[files.count++] = data + at + 1;
    } else {
      files.sizes[files.count - 1]++;
    }
  }
  SkMemory memory = {0};
  SkError error;
  SkPlan plan;
  if (sk_plan_map(&plan, &memory, path, options, (SkLevelFiles){&files, read_file, project_in, NULL, {0}},
                  (SkBehaviours){NULL, find}, &error)) {
    check_plan(&plan);
  } else if (!error.message[0]) {
    abort();
  }
  sk_plan_free(&plan);
  if (memory.bytes) abort();
}

#endif
