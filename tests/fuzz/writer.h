/* Turns a fuzzer's bytes into Lua source, and checks the worlds that run it. */
#ifndef TESTS_FUZZ_WRITER_H
#define TESTS_FUZZ_WRITER_H

#include <stdio.h>
#include <stdlib.h>

#include "world/world.h"

typedef struct Writer {
  const uint8_t *data, *end;
  SkBuffer text;
} Writer;

/* 0 once the bytes have run out. */
static inline size_t choose(Writer *writer, size_t choices) {
  return writer->data < writer->end ? *writer->data++ % choices : 0;
}

#define WRITE_ONE_OF(writer, list) sk_print(&(writer)->text, "%s", (list)[choose(writer, SK_COUNT_OF(list))])

static inline void write_number(Writer *writer) {
  static const char *const numbers[] = {"1",
                                        "8",
                                        "0",
                                        "2",
                                        "30",
                                        "0.05",
                                        "0.5",
                                        "100",
                                        "-1",
                                        "-20",
                                        "0.01",
                                        "3",
                                        "1e3",
                                        "1e6",
                                        "-1e6",
                                        "1e8",
                                        "-1e8",
                                        "1e9",
                                        "1e12",
                                        "1e-6",
                                        "1e-300",
                                        "-0.0",
                                        "1e308",
                                        "0/0",
                                        "1/0",
                                        "-1/0",
                                        "math.maxinteger",
                                        "math.mininteger"};
  WRITE_ONE_OF(writer, numbers);
}

static inline void write_points(Writer *writer) {
  sk_print(&writer->text, "{");
  for (size_t count = choose(writer, 14); count > 0; count--) {
    sk_print(&writer->text, "{");
    write_number(writer);
    sk_print(&writer->text, ",");
    write_number(writer);
    sk_print(&writer->text, "},");
  }
  sk_print(&writer->text, choose(writer, 4) == 3 ? "loop=1}" : "}");
}

static inline void write_name(Writer *writer) {
  static const char *const names[] = {
      "'a'",       "'b'",    "'t'",      "'eyes'",      "'eyes.enter'",   "'eyes.stay'", "'eyes.exit'", "'bump'",
      "'timer.a'", "'wall'", "'puppet'", "'kinematic'", "'static'",       "'#'",         "'pin'",       "'pivot'",
      "'spring'",  "''",     "'a\\0b'",  "'\\xff%n'",   "('x'):rep(255)", "'1'"};
  WRITE_ONE_OF(writer, names);
}

static inline void write_value(Writer *writer, int depth);

/* Some of the `keys`, or with none a list. */
static inline void write_table(Writer *writer, const char *const *keys, size_t key_count, int depth) {
  sk_print(&writer->text, "{");
  for (size_t count = choose(writer, 6); count > 0; count--) {
    if (key_count) sk_print(&writer->text, "%s=", keys[choose(writer, key_count)]);
    write_value(writer, depth + 1);
    sk_print(&writer->text, ",");
  }
}

static inline void write_value(Writer *writer, int depth) {
  static const char *const keys[] = {"x",     "y",      "w",       "h",         "radius",  "points", "tag",  "tags",
                                     "name",  "params", "cell",    "rows",      "blocks",  "loop",   "type", "kind",
                                     "speed", "other",  "length",  "stiffness", "damping", "arrive", "flee", "orbit",
                                     "flock", "anchor", "[world]", "[{}]",      "[true]",  "[1.5]"};
  static const char *const others[] = {"world:find('a')",
                                       "world:find('b')",
                                       "world.mem.last",
                                       "true",
                                       "false",
                                       "nil",
                                       "print",
                                       "world",
                                       "world.mem",
                                       "function() end",
                                       "coroutine.create(print)",
                                       "setmetatable({}, { __index = error })",
                                       "{ '#.', '.#' }"};
  switch (choose(writer, depth < 3 ? 8 : 5)) {
    case 0:
    case 1: write_number(writer); return;
    case 2: write_name(writer); return;
    case 3: WRITE_ONE_OF(writer, others); return;
    case 4: sk_print(&writer->text, "world:find('b')"); return;
    case 5: write_points(writer); return;
    case 6: write_table(writer, keys, SK_COUNT_OF(keys), depth); break;
    default: write_table(writer, NULL, 0, depth);
  }
  sk_print(&writer->text, "}");
}

static inline skulk_status supply(skulk_world *world, const char *path, Writer *writer) {
  if (getenv("SKULK_FUZZ_SHOW")) (void)fprintf(stderr, "-- %s\n%s\n", path, sk_buffer_string(&writer->text));
  const char *text = sk_buffer_string(&writer->text);
  skulk_status status = skulk_set_source(world, path, text, strlen(text));
  writer->text.count = 0;
  return status;
}

static inline void require(bool holds, const skulk_world *world, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "at tick %lld: %s (%s)\n", (long long)skulk_tick(world), what, skulk_error(world));
  abort();
}

static inline bool read_nothing(void *user, const char *path, const void **data, size_t *size) {
  (void)user, (void)path;
  *data = NULL;
  *size = 0;
  return false;
}

static inline skulk_world *new_small_world(void) {
  skulk_options options = {.size = sizeof options,
                           .read_file = read_nothing,
                           .turn_work = 20000,
                           .scene_work = 200000,
                           .turn_bytes = 1 << 20,
                           .max_actors = 24,
                           .max_children = 16,
                           .max_tasks = 16,
                           .max_timers = 16,
                           .max_events = 200};
  skulk_world *world;
  require(skulk_create(&options, &world) == SKULK_OK, NULL, "no world");
  return world;
}

static inline void step_and_check(skulk_world *world) {
  require(skulk_step(world) == SKULK_OK, world, "a step failed");
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++) {
    const skulk_pose *pose = &poses[i];
    require(isfinite(pose->x + pose->y + pose->vx + pose->vy + pose->facing + pose->look), world,
            "a pose is not finite");
  }
  const skulk_event *events = skulk_events(world, &count);
  for (size_t i = 0; i < count; i++)
    require(events[i].kind != SKULK_EVENT_FAULT || (events[i].file[0] && events[i].line > 0 && events[i].traceback[0]),
            world, "a fault has no place");
}

static inline void look_at_everything(skulk_world *world) {
  skulk_value facts;
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++)
    require(skulk_inspect_actor(world, poses[i].actor, &facts) == SKULK_OK, world, "an actor");
  require(skulk_inspect_world(world, &facts) == SKULK_OK, world, "the world");
  require(skulk_draw(world, &(skulk_draw_options){.size = sizeof(skulk_draw_options)}) == SKULK_OK, world, "drawing");
  (void)skulk_inspect_type(world, "t", &facts);
}

#endif
