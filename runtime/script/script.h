/* Behaviours at work: the Lua side of a world. The world layer calls this layer always from inside
 * sk_sandbox_protect(); `L` is the thread that is running. A function that has no SkError raises instead. */
#ifndef SK_SCRIPT_SCRIPT_H
#define SK_SCRIPT_SCRIPT_H

#include "base/assert.h"
#include "script/host.h"
#include "script/run/faults.h"
#include "script/run/machine.h"
#include "script/run/runaways.h"

/* Registry references to what the bindings need. */
typedef struct SkRefs {
  int actor_metatable, handle_metatable, params_metatable, actor_members, world_members, world_shown, stand_ins;
} SkRefs;

/* Room that is kept between calls, and holds nothing between them. */
typedef struct SkScratch {
  SkBuffer text, traceback, call_args, call_result;
  SkMap seen;
  int64_t copied; /* entries of tables, in all */
  SK_ARRAY(SkVec) points;
  SK_ARRAY(SkOrder) orders;
} SkScratch;

struct SkScript {
  SkTurn turn;

  SkSim *sim;
  SkHost *host;
  SkSources *sources;
  SkMemory *memory;
  SkNames *names;
  SkSandbox sandbox;

  SkScheduler scheduler;
  SkFaults faults;
  SkTallies tallies;
  SkRunaways runaways;
  SkRefs refs;
  struct {
    SkName spawn, returned, reload, set_state;
  } causes;

  SkRandom scene_random;
  uint64_t draws; /* by math.random */
  uint64_t shown_revision;
  bool heap_full;
  bool loading;                /* a save, so the heap holds two worlds for a moment */
  struct SkBaseline *baseline; /* what the scene built, for saves; null with no scene */

  SkScratch scratch;
  SkCode code;
};

static inline SkScript *sk_script_of(lua_State *L) { return sk_sandbox_of(L)->owner; }
static inline const char *sk_text_of(const SkScript *script, SkName name) { return sk_name_text(script->names, name); }
static inline int64_t sk_now(const SkScript *script) { return script->sim->clock.tick; }
/* The tick from which an actor's state counts time. */
static inline int64_t sk_state_now(const SkScript *script, const SkAgent *agent) {
  return agent->actor.paused_until > sk_now(script) ? agent->actor.paused_until : sk_now(script);
}

/* False with no memory; it can be freed either way, and frees `sim` at the right moment. Neither needs protection. */
bool sk_script_init(SkScript *script, SkSim *sim, SkHost *host, SkSources *sources);
void sk_script_free(SkScript *script);
/* At the end of a tick. */
void sk_script_sweep(lua_State *L);
/* Between two ticks, asserts that all the stage's state is consistent. */
void sk_script_validate(SkScript *script);
/* A hash of what shows most of an actor: its pose, its alarms and its data. A recording is checked by it. */
uint64_t sk_script_hash(lua_State *L, bool with_paths);
/* The same of a part of the world that is of bounded size, and another in each SK_SLICE_TICKS. */
enum { SK_SLICE_TICKS = 8 };
uint64_t sk_script_hash_slice(lua_State *L, bool with_paths);

#endif
