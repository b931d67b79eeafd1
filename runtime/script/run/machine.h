/* Turns, and the state machine that runs in them. */
#ifndef SK_SCRIPT_RUN_MACHINE_H
#define SK_SCRIPT_RUN_MACHINE_H

#include "script/run/agent.h"

/* Whose code is running. */
typedef struct SkTurn {
  SkAgent *agent;             /* null for a scene or the host */
  SkTask *task;               /* null outside its tasks, as in a file that it causes to load */
  bool closing;               /* the task is closing its variables */
  bool only_reads;            /* a debugger is looking, so no mem or params may be made */
  bool may_build;             /* false at a behaviour's top level, which a reload runs again */
  SkModule *module;           /* whose top level it is; or null */
  const SkBehaviour *rigging; /* whose body or sensors function it is; or null */
  SkRandom *random;
  uint64_t number;
  uint32_t id_before, wall_before;      /* the last of each that was made before this turn */
  uint64_t last_to_fire, volley_before; /* the number of that turn, and the last volley before it */
} SkTurn;

typedef struct SkTaken {
  SkName type, from, to, cause;
  uint64_t count;
} SkTaken;

/* What the states have done, for the inspector and the budgets. */
typedef struct SkTallies {
  SkMap by_state;    /* SkTally, by type and state */
  SkMap transitions; /* SkTaken, while tracking */
  SkMap inputs;      /* the names that scripts have read while tracking, by their hash */
  SkArena arena;
} SkTallies;

void sk_tallies_free(SkScript *script);

void sk_turn_begin(SkScript *script, SkAgent *agent);
void sk_turn_end(lua_State *L);
/* Sets `heap_full` if it is over the limit, or with `wants_room` if a collection leaves it too near. */
void sk_check_heap(lua_State *L, bool wants_room);
/* Whether what is in use fills three quarters of it. This may collect. */
bool sk_heap_is_tight(lua_State *L);
/* Lists an actor for sk_turn_end(). */
void sk_agent_unsettle(SkScript *script, SkAgent *agent);
/* Does what an actor has pending: closing, leaving, entering, running. Call it in the actor's turn. */
void sk_agent_settle(lua_State *L, SkAgent *agent);
/* Asks for `state`, with the argument that it pops. */
void sk_request_state(lua_State *L, SkAgent *agent, SkState *state, SkName cause);
/* Asks to end the interruption that begins at the level `root`. */
void sk_request_resumption(lua_State *L, SkAgent *agent, int root, SkName cause);
/* The level of the innermost of a state's parents that the actor is in; or SK_NO_LEVEL. */
int sk_deepest_parent(const SkAgent *agent, const SkState *state);
/* Acts on what a task returned, which is on its thread. */
void sk_take_result(lua_State *L, SkTask *task, int count);
/* For a `run` that is starting again, and has not yet been resumed. */
void sk_run_next_tick(lua_State *L, SkTask *run);
/* Runs each `exit` that is owed, down to the level `lowest`, with no next state. */
void sk_agent_exit_states(lua_State *L, SkAgent *agent, int lowest);

#endif
