/* Every method, given every kind of value in every place. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "fuzz/members.h"

static void keep_error(void *user, skulk_log_level level, const char *message) {
  if (level == SKULK_LOG_ERROR) (void)snprintf(user, SK_MAX_MESSAGE, "%s", message);
}

/* Runs odd_arguments.lua with `call`, and gives the number of arguments that it found to be numbers. */
static int probe(const char *call) {
  char error[SK_MAX_MESSAGE] = "", scene[512];
  skulk_world *world;
  skulk_options options = {
      .size = sizeof options, .user = error, .log = keep_error, .turn_work = 1U << 30, .turn_bytes = 1U << 30};
  assert_int_equal(skulk_create(&options, &world), SKULK_OK);
  assert_int_equal(skulk_add_path(world, SKULK_SOURCE_DIR "/tests/unit"), SKULK_OK);
  int size = snprintf(scene, sizeof scene, "require('odd_arguments').%s", call);
  assert_int_equal(skulk_set_source(world, "scene.lua", scene, (size_t)size), SKULK_OK);
  if (skulk_load_scene(world, "scene.lua") != SKULK_OK) fail_msg("%s: %s", call, skulk_error(world));
  for (int tick = 0; tick < 4; tick++) assert_int_equal(skulk_step(world), SKULK_OK);
  if (error[0]) fail_msg("%s: %s", call, error);
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++)
    assert_true(isfinite(poses[i].x + poses[i].y + poses[i].vx + poses[i].vy + poses[i].facing));
  skulk_value numbers;
  assert_int_equal(skulk_get_mem(world, 0, "numbers", &numbers), SKULK_OK);
  int found = (int)skulk_to_number(&numbers, 0);
  skulk_destroy(world);
  return found;
}

static void no_argument_takes_an_absurd_number(void **state) {
  (void)state;
  static Methods methods;
  list_methods(&methods);
  int numbers = 0;
  for (size_t i = 0; i < methods.count; i++) {
    char call[128];
    (void)snprintf(call, sizeof call, "method('%s', %s)", methods.items[i].name,
                   methods.items[i].of_world ? "world" : "nil");
    numbers += probe(call);
  }
  assert_true(numbers >= 50);
}

static void no_field_takes_an_absurd_number(void **state) {
  (void)state;
  assert_true(probe("fields()") >= 40);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_argument_takes_an_absurd_number),
                                     cmocka_unit_test(no_field_takes_an_absurd_number)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
