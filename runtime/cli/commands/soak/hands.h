/* Random input that looks like play: making for something or fleeing it, while buttons are held or tapped. */
#ifndef SK_CLI_COMMANDS_SOAK_HANDS_H
#define SK_CLI_COMMANDS_SOAK_HANDS_H

#include <skulk/skulk.h>

#include "base/random.h"

/* What the hands are about for a while. */
typedef struct CliWhim {
  skulk_actor target; /* or 0 */
  double turn;        /* from the way to the target, or with none from the right, in radians */
  skulk_point beside; /* the place that it makes for, from the target */
  bool still;
  skulk_point pointer; /* while there is no target */
  uint64_t buttons;    /* decides which are left alone, tapped and held */
} CliWhim;

/* A whim at one moment. */
typedef struct CliGesture {
  skulk_point way, aim, pointer;
  uint64_t buttons;
} CliGesture;

typedef struct CliArea {
  double x, y, w, h;
} CliArea;

/* `bounds` is the level's. `favourite`, which may be 0 or dead, is the likeliest target. */
CliWhim cli_whim_new(SkRandom *random, skulk_world *world, CliArea bounds, skulk_actor favourite);
CliGesture cli_whim_gesture(const CliWhim *whim, skulk_world *world);
/* The value of an input, which is told by its name. */
double cli_gesture_input(const CliGesture *gesture, const char *name, SkRandom *random);

#endif
