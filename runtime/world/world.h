/* What lies behind a skulk_world, and the steps that every public call shares. */
#ifndef SK_WORLD_WORLD_H
#define SK_WORLD_WORLD_H

#include <skulk/inspect.h>

#include "world/debug/observer.h"
#include "world/moment.h"
#include "world/record/entry.h"

typedef struct SkFunction {
  SkName name; /* among the host's */
  skulk_function *function;
  void *user;
} SkFunction;
typedef SK_ARRAY(SkFunction) SkFunctions;

/* The place of one snapshot. In a replay it has a moment and no owner. */
typedef struct SkShelf {
  struct skulk_snapshot *owner;
  SkMoment *moment;
} SkShelf;

/* A host function's call in progress. */
typedef struct SkCall {
  skulk_call call;
  SkBuffer *result;
  SkError *error;
  bool raised;
} SkCall;

typedef struct SkHandedBullets {
  SK_ARRAY(double) numbers; /* one array after another */
  SK_ARRAY(uint32_t) variants;
  SK_ARRAY(skulk_volley) volleys;
} SkHandedBullets;

/* What has befallen a body of the host's in the ticks of one skulk_step() or skulk_advance(). */
typedef struct SkHostNews {
  uint32_t id;
  bool wished, teleported;
  SkVec impulse, place;
} SkHostNews;

typedef struct SkHandedCommands {
  SK_ARRAY(SkHostNews) news; /* by slot */
  int64_t tick;              /* the last of those */
  SK_ARRAY(skulk_command) list;
} SkHandedCommands;

typedef enum SkPhase {
  SK_PHASE_TIMERS,
  SK_PHASE_EVENTS,
  SK_PHASE_MOVEMENT,
  SK_PHASE_PHYSICS,
  SK_PHASE_SENSORS,
  SK_PHASE_COLLECTOR,
  SK_PHASES
} SkPhase;

struct skulk_world {
  SkMemory memory;                       /* its `bytes` include the stage's, whose region draws on it */
  skulk_options options;                 /* with every default filled in */
  char host_tag[SK_MAX_NAME_LENGTH + 1]; /* what its options point at */
  /* Where the sources, the host's actions and functions, and the tape's `results` lie, so that a keyframe can put them
   * back at the addresses that its stage knows. */
  SkRegion *setup;
  SkSources sources;
  SkHost host;
  SkStage *stage;
  SkFunctions functions;
  SK_ARRAY(SkShelf) shelves;
  SkCall *call;
  struct SkTape *tape; /* its recording; or null */
  SkObserving observing;
  bool begun; /* it is too late to start one */

  char scene[SK_MAX_PATH]; /* the last that was asked for; empty if none */
  bool scene_refused;      /* it did not load, and is tried again when any file changes */
  SkError scene_error;
  double watched_at;
  bool unapplied; /* a file has been read again, and what uses it has not been reloaded */

  SkOutbox pending, published;
  size_t settled_events; /* of `pending`, those of earlier ticks of this skulk_advance(): no snapshot touches them */
  SkNames lasting_names; /* of the types and states that events and poses have named */
  double owed_ticks;     /* the fraction of one that skulk_advance() has not run yet */

  void *locale, *hosts_locale;
  int depth; /* of public calls: above 1, a callback is running */
  SkError error;

  double phase_seconds[SK_PHASES];
  uint64_t timed_ticks;

  /* What the host has been handed. */
  SK_ARRAY(skulk_pose) poses;
  SkDisplayRoom display;
  SK_ARRAY(skulk_actor) near;
  SkHandedBullets bullets;
  SkHandedCommands commands;
  SkArena mem_arena, facts_arena, shown_arena, call_arena, map_arena;
  skulk_value shown;
  uint64_t shown_revision;
  SkBuffer packed, log_text, saved;
};

enum { SK_LARGEST_STRUCT = 4096 }; /* a `size` above this was never set */

typedef enum SkAccess { SK_READS, SK_CHANGES } SkAccess;

/* Every public call that can fail runs between these two. If sk_enter() gives anything but SKULK_OK, return that. */
skulk_status sk_enter(skulk_world *world, SkAccess access);
/* What sk_enter(world, SK_CHANGES) would give, without entering. */
skulk_status sk_may_change(skulk_world *world);
/* A call that can change what scripts see must be recorded before it does, by one of these. The first stands for
 * sk_enter(). The second follows it, and fills the world's `error` if it gives false. record/perform.c plays it back.
 */
skulk_status sk_enter_call(skulk_world *world, const SkEntry *call);
bool sk_record_call(skulk_world *world, const SkEntry *call);
/* With `done` false, the world's `error` says why. */
skulk_status sk_leave(skulk_world *world, bool done);

/* Runs `body` where Lua may be used. False, with the world's `error` filled, if it raised. */
bool sk_with_lua(skulk_world *world, void (*body)(lua_State *L, void *context), void *context);

/* These fill the world's `error` when they give false or null. */
static inline bool sk_require_argument(skulk_world *world, bool holds, const char *problem) {
  if (!holds) sk_fail(&world->error, SKULK_BAD_ARGUMENT, "%s", problem);
  return holds;
}
bool sk_require_name(skulk_world *world, const char *name, const char *what);
bool sk_require_point(skulk_world *world, double x, double y);
SkAgent *sk_require_actor(skulk_world *world, skulk_actor actor);
/* Copies a struct that starts with its size into one of ours, of which it may be an older or a newer version. */
bool sk_read_options(SkError *error, void *ours, size_t our_size, const void *theirs, const char *type);
/* Packs a host's value into `packed`. */
bool sk_pack_argument(skulk_world *world, const skulk_value *value);
/* Pushes it. */
void sk_push_argument(lua_State *L, const skulk_world *world);

/* Builds a new stage with `build`, and puts it in place if that works. Its events are dropped if it does not. */
bool sk_restart(skulk_world *world, bool (*build)(lua_State *L, void *context, SkError *error), void *context);

/* `user` is the world. */
void sk_log(void *user, skulk_log_level level, const char *text, size_t length);
bool sk_call_host(void *user, const char *name, uint32_t actor, SkReader args, size_t count, SkBuffer *result,
                  SkError *error);

/* `cause` is static, and reads like "a reload". */
void sk_snapshots_void(skulk_world *world, const char *cause);
/* The host's own handles outlive this. */
void sk_snapshots_free(skulk_world *world);

/* ---- Between the world and its recording ---- */

/* Puts back all that a recorded call can change as skulk_create() left it. */
bool sk_world_reset(skulk_world *world);
/* Like public calls, these are made from outside sk_enter(). */
skulk_status sk_run_tick(skulk_world *world);
/* Ends a tick for the host's bodies, and adds to their news. */
void sk_commands_gather(skulk_world *world);
skulk_status sk_load_save(skulk_world *world, const void *bytes, size_t size);
/* For a copy of a save in which some text was written over: makes its checksum as right, or as wrong, as it was. */
void sk_save_amend_checksum(uint8_t *copy, const uint8_t *original, size_t size);
skulk_status sk_reload(skulk_world *world, bool regardless);
skulk_status sk_register_function(skulk_world *world, const char *name, skulk_function *function, void *user);
skulk_status sk_snapshots_replay(skulk_world *world, const SkEntry *call);
/* sk_run_tick(), after the recorded calls if the world is replaying. */
skulk_status sk_next_tick(skulk_world *world);

void sk_tape_end_call(skulk_world *world, skulk_status status);
/* The rest allow a world with no recording. The first gives false if the host's function should be called. */
bool sk_tape_recall_result(skulk_world *world, const SkFunction *function, SkCall *call);
void sk_tape_note_result(skulk_world *world, const SkCall *call);
bool sk_tape_is_replaying(const skulk_world *world);
bool sk_tape_is_seeking(const skulk_world *world);
bool sk_tape_is_resting(const skulk_world *world);
/* Writes what is new to its file, if it is time to. */
void sk_tape_flush(skulk_world *world, bool now);
void sk_tape_free(skulk_world *world);

#endif
