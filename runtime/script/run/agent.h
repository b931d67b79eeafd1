/* An actor as scripts know it. */
#ifndef SK_SCRIPT_RUN_AGENT_H
#define SK_SCRIPT_RUN_AGENT_H

#include "script/run/display.h"
#include "script/run/scope.h"

typedef struct SkTransition {
  int64_t tick;
  SkName from, to, cause;
  SkName by, target; /* the arrow of the graph that it took, which may join parents; `target` is 0 if it took none */
} SkTransition;

enum { SK_HISTORY = 12 };

/* The last edit that made an actor start again. */
typedef struct SkRestart {
  int64_t tick;
  SkName file; /* 0 if there has been none */
  int line;
} SkRestart;

enum { SK_VALUE_MEM = 1, SK_VALUE_PARAMS, SK_VALUE_ARG, SK_VALUE_SPAWN, SK_AGENT_VALUES = SK_VALUE_SPAWN };

typedef SK_ARRAY(SkScope) SkScopes;

/* An actor and its script. It is the memory of a Lua userdata, so that a dead one lasts while a script holds it. Its
 * user values are its mem (nil while empty), params, state argument, and a table of its spawn's `name`, `params` and
 * `tags`, and its lineages (nil if there were none). */
struct SkAgent {
  SkUserdata header;
  bool own_params;     /* or still the behaviour's table: see params.h */
  bool unsettled;      /* it is listed for sk_turn_end() to attend to */
  bool leaving;        /* on the way to `next_state`, with the old one's tasks cancelled */
  bool overran;        /* over budget: no more of its code may run */
  bool buried;         /* dead and cleaned up */
  bool next_resumes;   /* `next_state` is a suspended one, which goes on */
  uint16_t depth;      /* the count of its scopes; 0 before its script starts */
  SkState *next_state; /* asked for, and not yet entered */
  SkTask *doomed;      /* the latest first */
  uint32_t awaiting;   /* tasks that wait for an event */
  uint16_t commander;  /* the level that last commanded its movement, or SK_ANY_LEVEL */
  uint16_t spinner;    /* the same for its spin */
  uint16_t next_depth; /* how many scopes outlast the change of state */
  uint32_t created;    /* tasks and timers */
  SkTaskList tasks;    /* of all its scopes, oldest first */
  SkTimerList state_timers;
  SkScope outermost;
  SkActor actor;
  SkBehaviour *behaviour; /* null once buried */
  int anchor;             /* a registry reference; LUA_NOREF once only scripts hold it */
  int next_arg;           /* a registry reference, while there is a `next_state` */
  SkName next_cause;
  SkName next_by;               /* the state whose code or entry asked; 0 for the definition's */
  SkTimerList timers;           /* its own, which outlast a state */
  SkScopes *inner;              /* the scopes above level 0; or null. Its `count` is not used */
  struct SkBookmark *bookmarks; /* from a save of format 1 */
  int64_t faulted_at;
  struct SkFault *fault;
  SkRestart restart;
  SkDisplay *display;    /* or null */
  SkTransition *history; /* SK_HISTORY, the latest last; or null */
};

/* The size of an agent's userdata. Budgets and the heap's limit count it, so it is the same on every host. */
enum { SK_AGENT_BYTES = 424 };
_Static_assert(sizeof(SkAgent) <= SK_AGENT_BYTES, "raise SK_AGENT_BYTES to an agent's size on 64 bits");

static inline SkScope *sk_scope_at(const SkAgent *agent, int level) {
  return level ? &agent->inner->items[level - 1] : (SkScope *)&agent->outermost;
}

/* Its `state` is null before the actor's script starts. */
static inline SkScope *sk_top_scope(const SkAgent *agent) {
  return sk_scope_at(agent, agent->depth ? agent->depth - 1 : 0);
}

static inline SkScope *sk_scope_of(const SkActivity *activity) { return sk_scope_at(activity->agent, activity->level); }

static inline SkAgent *sk_agent_of(SkActor *actor) {
  return actor ? (SkAgent *)(void *)((char *)actor - offsetof(SkAgent, actor)) : NULL;
}

static inline SkAgent *sk_to_agent(lua_State *L, int index) {
  SkAgent *agent = lua_touserdata(L, index);
  return agent && agent->header.kind == SK_USERDATA_ACTOR ? agent : NULL;
}

/* The living, in order of id. `visit` must not spawn or despawn. */
void sk_each_agent(SkScript *script, void (*visit)(void *user, SkAgent *agent), void *user);

/* Spawns from the options table at `index` (which may hold nil), and pushes the actor. */
SkAgent *sk_agent_spawn(lua_State *L, const char *type, int index);
/* Its parts go with it. Its cleanup runs in sk_turn_end(), which the host's caller must then call. */
void sk_agent_despawn(lua_State *L, SkAgent *agent);
void sk_agent_push(lua_State *L, const SkAgent *agent);
/* Pushes an actor's mem, or the world's for null. */
void sk_push_mem(lua_State *L, const SkAgent *agent);

const SkTags *sk_spawn_tags(lua_State *L, const SkBehaviour *behaviour, int spawn);
/* Gives the actor at `index` the behaviour's defaults for the keys that its mem lacks. */
void sk_fill_mem(lua_State *L, const SkBehaviour *behaviour, int index);
/* Frees what a dead actor holds outside Lua. `L` is null when the whole script is being freed. */
void sk_agent_bury(SkScript *script, lua_State *L, SkAgent *agent);
/* Keeps the dead actor at `index` findable by an event queued now. */
void sk_agent_hold(lua_State *L, int index);
void sk_agents_open(lua_State *L);

/* Buries them all, when the whole script is being freed. */
void sk_agents_free(SkScript *script);

#endif
