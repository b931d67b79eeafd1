/* Who is alive, and what can be read of them. */
#ifndef SK_SIM_ACTORS_H
#define SK_SIM_ACTORS_H

#include "base/error.h"
#include "base/random.h"
#include "physics/physics.h"

enum { SK_MAX_SHOWN = 32, SK_REMEMBERED = 4 };
enum { SK_STAY_OVER = -1 }; /* a `held_until` that has always passed */

typedef struct SkSim SkSim;

/* Where a target was when a sensor lost it. */
typedef struct SkLost {
  uint32_t id;
  SkVec at;
} SkLost;

/* The layer above owns an actor's memory, and keeps it valid until sk_sim_release_departed() hands it back. */
typedef struct SkActor {
  uint32_t id;
  uint32_t body; /* SK_NONE once dead */
  SkName type, state;
  int64_t paused_until;
  double time_scale;
  bool faulted;
  bool was_in_bounds;
  bool displays; /* it has strings or telegraphs, which the layer above keeps */
  uint8_t shown_count;
  uint32_t family; /* the id of its ancestor that the scene or the host spawned, which may be its own */
  SkRandom random;
  SkVec home;
  const char *name; /* owned with the actor; or null */
  uint32_t sent;    /* events queued, while `sent_in` is the queue's number */
  uint32_t sent_in;
  uint64_t route; /* the hash of the last one followed */
  double progress;
  union {
    /* While it lives. */
    struct {
      struct SkActor *next_namesake, *previous_namesake; /* a ring, in order of id */
      skulk_shown *shown;                                /* SK_MAX_SHOWN at most, sorted by name */
      SkLost *lost;                                      /* SK_REMEMBERED, the latest first; or null */
    };
    struct { /* once it is dead */
      SkVec last_position, last_velocity;
    };
  };
  double last_facing;
  const SkTags *last_tags;
  int64_t held_until; /* 0 once it has been handed back */
} SkActor;

static inline bool sk_actor_lives(const SkActor *actor) { return actor->body != SK_NONE; }
SkActor *sk_actor_by_name(const SkSim *sim, const char *name);

/* Whether the limits allow another actor, spawned by `parent` (which may be null). */
bool sk_sim_has_room(const SkSim *sim, const SkActor *parent, SkError *error);
/* Brings to life an actor whose `id` (above all living ones), `type`, `name`, `home` and `family` are set. False with
 * no memory. */
bool sk_actor_add(SkSim *sim, SkActor *actor, SkRig *rig, const SkTags *tags);
/* Takes it out of the world at once. */
void sk_actor_remove(SkSim *sim, SkActor *actor);
/* Keeps a dead actor findable by id for as long as an event queued now could name it. */
void sk_actor_hold(SkSim *sim, SkActor *actor);
void sk_sim_release_departed(SkSim *sim, void (*release)(void *user, SkActor *actor), void *user);

/* By how much its movement is hastened. At a time scale of 0 it is frozen instead. */
static inline double sk_actor_pace(const SkActor *actor) { return actor->time_scale > 0 ? actor->time_scale : 1; }
void sk_actor_set_time_scale(SkSim *sim, SkActor *actor, double scale);
/* Call it when its pause begins or ends. */
void sk_actor_update_freeze(SkSim *sim, const SkActor *actor);
/* Commands a velocity, at its pace. An axis that is NaN is left to physics. */
void sk_actor_command(SkSim *sim, const SkActor *actor, SkVec velocity);
/* The same, for one that it had before, which does not throw a walker or steer it in the air. */
void sk_actor_command_again(SkSim *sim, const SkActor *actor, SkVec velocity);
/* The same for a spin. A torque, like gravity, minds no pace. */
void sk_actor_command_turn(SkSim *sim, const SkActor *actor, SkTurning turning, double amount);
bool sk_actor_is_commanded(const SkSim *sim, const SkActor *actor);

SkVec sk_actor_position(const SkSim *sim, const SkActor *actor);
SkVec sk_actor_velocity(const SkSim *sim, const SkActor *actor);
double sk_actor_facing(const SkSim *sim, const SkActor *actor);
const SkTags *sk_actor_tags(const SkSim *sim, const SkActor *actor);
/* False if it shows too many already. */
bool sk_actor_show(SkSim *sim, SkActor *actor, SkName name, double value);
void sk_actor_hide(SkSim *sim, SkActor *actor, SkName name);
/* Where its sensors last had `other`. */
bool sk_actor_last_known(const SkSim *sim, const SkActor *actor, uint32_t other, SkVec *at);
void sk_actor_pose(const SkSim *sim, const SkActor *actor, skulk_pose *pose);
uint64_t sk_actor_hash(const SkSim *sim, const SkActor *actor, uint64_t hash);

#endif
