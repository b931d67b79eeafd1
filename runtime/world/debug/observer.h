/* What a world offers a debugger: the points that it passes, looks that leave no trace, and changes that are recorded.
 */
#ifndef SK_WORLD_DEBUG_OBSERVER_H
#define SK_WORLD_DEBUG_OBSERVER_H

#include "script/debug/evaluate.h"
#include "world/stage.h"

/* A point's place in a recording. `call` and `point` order them. */
typedef struct SkWhen {
  int64_t position;
  size_t call;    /* where the entries of the public call begin */
  uint64_t point; /* counting from 1; 0 is before the call */
} SkWhen;

static inline bool sk_is_before(SkWhen a, SkWhen b) { return a.call != b.call ? a.call < b.call : a.point < b.point; }

typedef struct SkObserver {
  void *user;
  void (*pass)(void *user, const SkPoint *point);
  /* Gives whether the host is to hear it too. */
  bool (*log)(void *user, skulk_log_level level, const char *text);
  /* After each tick that the host asked for, outside any call. */
  void (*after_tick)(void *user);
  /* The world is being destroyed. */
  void (*forget)(void *user);
} SkObserver;

typedef struct SkObserving {
  const SkObserver *observer; /* or null */
  uint64_t passed;            /* points, in this call */
  size_t events_before_tick;  /* of those pending, when the last tick began */
  SkRegionImage stage, setup; /* room for a look */
  SkBuffer *printed;          /* during one, or null */
} SkObserving;

/* Null ends it. Not in a callback. */
void sk_observe(skulk_world *world, const SkObserver *observer);
/* Call it when the observer, or the changes that a replay has to make, may have come or gone. */
void sk_points_listen(skulk_world *world);
SkWhen sk_when(const skulk_world *world);

/* Evaluates an expression, and undoes all that it did. Its `refused` then says whether there was anything to undo. */
bool sk_look(skulk_world *world, SkEvaluation *evaluation);
/* Runs statements at the point that is being passed, and records them. If they fail, nothing has changed. */
bool sk_change(skulk_world *world, SkEvaluation *evaluation);

#endif
