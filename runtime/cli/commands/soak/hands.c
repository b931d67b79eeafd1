#include "cli/commands/soak/hands.h"

#include <math.h>
#include <string.h>

#include "base/vec.h"
#include "cli/commands/soak/judge.h"
#include "cli/common/text.h"

#define FARTHEST_BESIDE 96
#define DEAD_ZONE 0.38 /* the sine of a sixteenth of a turn, which gives eight ways an equal share */

static bool find_player(skulk_world *world, skulk_pose *pose) {
  size_t count;
  const skulk_pose *poses = skulk_poses(world, CLI_PLAYER_TAG, &count);
  if (count) *pose = *poses;
  return count > 0;
}

/* The near and the scripted are likelier. */
static skulk_actor choose_target(SkRandom *random, skulk_world *world) {
  skulk_pose player = {0};
  bool has_player = find_player(world, &player);
  size_t count;
  skulk_actor chosen = 0;
  double total = 0;
  for (const skulk_pose *pose = skulk_poses(world, NULL, &count); count--; pose++) {
    if (pose->actor == player.actor || (!pose->has_body && pose->x == 0 && pose->y == 0)) continue;
    double distance = has_player ? fabs(pose->x - player.x) + fabs(pose->y - player.y) : 0;
    double weight = (pose->state && pose->has_body ? 16 : 1) / (distance + 100);
    total += weight;
    if (sk_random_unit(random) * total < weight) chosen = pose->actor;
  }
  return chosen;
}

CliWhim cli_whim_new(SkRandom *random, skulk_world *world, CliArea bounds, skulk_actor favourite) {
  CliWhim whim = {0};
  if (skulk_alive(world, favourite) && sk_random_between(random, 0, 1)) {
    whim.target = favourite;
  } else if (sk_random_between(random, 0, 2)) {
    whim.target = choose_target(random, world);
  }
  int64_t manner = whim.target ? sk_random_between(random, 0, 3) : 0;
  double angle = sk_random_unit(random) * 2 * SK_PI, distance = sk_random_unit(random) * FARTHEST_BESIDE;
  if (manner == 0) whim.turn = angle;
  if (manner == 1) whim.beside = (skulk_point){cos(angle) * distance, sin(angle) * distance};
  whim.still = sk_random_between(random, 0, 9) == 0;
  whim.pointer.x = bounds.x + sk_random_unit(random) * bounds.w;
  whim.pointer.y = bounds.y + sk_random_unit(random) * bounds.h;
  whim.buttons = sk_random_bits(random);
  return whim;
}

CliGesture cli_whim_gesture(const CliWhim *whim, skulk_world *world) {
  CliGesture gesture = {.pointer = whim->pointer, .buttons = whim->buttons};
  skulk_pose player, target;
  double angle = whim->turn, aim = angle;
  if (skulk_alive(world, whim->target) && skulk_get_pose(world, whim->target, &target) == SKULK_OK) {
    gesture.pointer = (skulk_point){target.x, target.y};
    if (find_player(world, &player)) {
      aim = atan2(target.y - player.y, target.x - player.x);
      angle += atan2(target.y + whim->beside.y - player.y, target.x + whim->beside.x - player.x);
    }
  }
  gesture.aim = (skulk_point){cos(aim), sin(aim)};
  if (!whim->still) gesture.way = (skulk_point){cos(angle), sin(angle)};
  return gesture;
}

/* As the viewer gives a stick. */
static double in_sixteenths(double amount) { return round(amount * 16) / 16 + 0.0; }

double cli_gesture_input(const CliGesture *gesture, const char *name, SkRandom *random) {
  if (strcmp(name, "left") == 0) return gesture->way.x < -DEAD_ZONE;
  if (strcmp(name, "right") == 0) return gesture->way.x > DEAD_ZONE;
  if (strcmp(name, "up") == 0) return gesture->way.y < -DEAD_ZONE;
  if (strcmp(name, "down") == 0) return gesture->way.y > DEAD_ZONE;
  if (strcmp(name, "pointer_x") == 0) return round(gesture->pointer.x);
  if (strcmp(name, "pointer_y") == 0) return round(gesture->pointer.y);
  const skulk_point *stick = strncmp(name, "aim_", strlen("aim_")) == 0 ? &gesture->aim : &gesture->way;
  if (cli_ends_with(name, "_x")) return in_sixteenths(stick->x);
  if (cli_ends_with(name, "_y")) return in_sixteenths(stick->y);
  static const double chances[] = {0, 0, 0.5, 0.5, 1};
  return sk_random_unit(random) < chances[sk_hash_bytes(gesture->buttons, name, strlen(name)) % SK_COUNT_OF(chances)];
}
