/* Behaviours at work: the Lua side of a world. The world layer calls what is here, always from inside
 * sk_sandbox_protect(); `L` is the thread that is running. A function that has no SkError raises instead. */
#ifndef SK_SCRIPT_SCRIPT_H
#define SK_SCRIPT_SCRIPT_H

#include "script/code/sources.h"
#include "sim/sim.h"
#include "vm/sandbox.h"

/* What scripts need of the host. It outlives a restart. */
typedef struct SkHost {
  void *user;
  void (*log)(void *user, skulk_log_level level, const char *text, size_t length);
  /* Calls a registered function with `count` packed arguments, and appends its packed result. */
  bool (*call)(void *user, const char *name, uint32_t actor, SkReader args, size_t count, SkBuffer *result,
               SkError *error);
  SkNames names;        /* its own, of inputs, actions and functions: their numbers mean nothing to a stage */
  SkMap inputs;         /* by name: the bits of a double */
  SkMap actions;        /* by name */
  uint64_t last_action; /* here, so that no id is used again after a restart */
  uint32_t tracking;
} SkHost;

/* ---- Files and definitions ---- */

typedef enum SkModuleStatus {
  SK_MODULE_UNLOADED,
  SK_MODULE_LOADING,
  SK_MODULE_LOADED,
  SK_MODULE_FAILED
} SkModuleStatus;

typedef SK_ARRAY(struct SkModule *) SkModules;

/* A script file in use, or the scene. */
typedef struct SkModule {
  char *name; /* as searched for, such as "lib/aim.lua" */
  SkModuleStatus status;
  int value;              /* a registry reference to what it returned */
  const SkSource *source; /* as last tried; null if there was none */
  uint64_t version;
  bool refused;   /* that try failed, and older code is running */
  bool invalid;   /* it was wanted as a behaviour, and is not a good one */
  SkError *error; /* why the last try failed; or null */
  SkModules needs;
  /* While a reload is being tried. */
  bool dirty;     /* it is to be run again */
  bool reached;   /* something dirty requires it */
  bool announced; /* its own text has changed */
  SkModuleStatus old_status;
  int old_value;
  SkModules old_needs;
} SkModule;

/* Counts for one state of one type, which last through reloads. */
typedef struct SkTally {
  SkName type, state;
  uint32_t overruns; /* actors stopped over budget here since the last reload */
  uint64_t entered, resumes;
  double seconds;
} SkTally;

typedef struct SkHandler {
  SkName event;
  int function;           /* a registry reference, or LUA_NOREF */
  struct SkState *target; /* with neither, the event is not heard */
  bool inherited;         /* from the definition's own `on` */
} SkHandler;

typedef struct SkState {
  SkName name;
  uint32_t handler_count;
  SkHandler *handlers;
  int enter, run, exit; /* registry references, or LUA_NOREF */
  SkTally *tally;
} SkState;

/* One version of a type's definition. */
typedef struct SkBehaviour {
  size_t references;
  SkName type;
  SkModule *module; /* whose code defined it */
  bool is_file;     /* it is what that module returns, and not a world:define() in it */
  char *file;
  int line;
  SkArena arena;
  SK_ARRAY(int) refs;
  SkState *states; /* sorted by name */
  size_t state_count;
  SkState stateless; /* what a prop is in */
  SkState *initial;
  int state_numbers;              /* a table from names to indexes in `states` */
  int params, mem, body, sensors; /* references; all but `params` may be LUA_NOREF */
  bool rig_varies;                /* with the params */
  SkRig *rig;                     /* if it varies, the latest; may be null */
  SkRig *default_rig;             /* for the default params, once that is known */
  const SkTags *tags;
} SkBehaviour;

/* ---- Actors and their tasks ---- */

typedef enum SkTaskKind {
  SK_TASK_RUN,
  SK_TASK_STARTED,
  SK_TASK_BRANCH, /* of a race or an all */
  SK_TASK_HANDLER,
  SK_TASK_CALLBACK, /* of a state's timer */
  SK_TASK_ENTER,
  SK_TASK_EXIT,
  /* These have no thread. The first belongs to the state, and the rest to the actor. */
  SK_TIMER_STATE,
  SK_TIMER_NAMED,
  SK_TIMER_BIRTH,
  SK_TIMER_UNPAUSE
} SkTaskKind;

typedef enum SkWait {
  SK_WAIT_NONE, /* running, or about to */
  SK_WAIT_TIME,
  SK_WAIT_EVENT,
  SK_WAIT_MOVE,
  SK_WAIT_RACE,
  SK_WAIT_ALL,
  SK_WAIT_ACTION,
  SK_WAIT_WAKE /* what it waited for has happened, and its results are on its stack */
} SkWait;

typedef struct SkThread {
  lua_State *L;
  int anchor;
} SkThread;

/* A coroutine or a timer. */
typedef struct SkTask {
  SkAlarm alarm;
  struct SkAgent *agent;
  SkThread thread; /* a state's timer keeps its function in `anchor` */
  uint8_t kind;    /* SkTaskKind */
  uint8_t wait;    /* SkWait */
  bool doomed;     /* cancelled, and not yet closed */
  bool from_run;   /* `run` started it, or started what did */
  bool restarting; /* a `run` that starts again when its alarm rings */
  SkName name;     /* of the wait, event, action or timer; for a handler, see `cause` */
  int values;      /* on its stack, to be resumed with */
  int count;       /* a branch's index, or the branches that a parent still waits for */
  SkName cause;
  int64_t length;  /* a wait's whole length or a timer's period, in ticks; an action's id; the turn an await began */
  uint64_t serial; /* 0 once freed */
  struct SkTask *next, *previous, *parent, *next_doomed;
} SkTask;

typedef struct SkTaskList {
  SkTask *first, *last;
  uint32_t count;
} SkTaskList;

/* How long the latest wait of a name lasted, in this visit to the state. */
typedef struct SkCredit {
  SkName name;
  uint32_t task;   /* which of the actor's tasks waited; 0 for `run` */
  bool claimable;  /* it is from before a reload */
  bool unfinished; /* the reload cut it short */
  int64_t ticks;
} SkCredit;

enum { SK_MAX_CREDITS = 64 };

/* Saves hold these numbers. */
typedef enum SkBookmarkKind {
  /* What `run` itself was doing. */
  SK_BOOKMARK_RUN,
  SK_BOOKMARK_TICK,  /* asleep in wait_tick */
  SK_BOOKMARK_AWAIT, /* awaiting an event */
  /* For the same call, when it is made again. */
  SK_BOOKMARK_MOVE,    /* a move under way */
  SK_BOOKMARK_OUTCOME, /* a move that had ended */
  SK_BOOKMARK_RESULT   /* an event or an action's result that had come */
} SkBookmarkKind;

/* Something that a `run` which starts again takes over from the one that was cut off. */
typedef struct SkBookmark {
  struct SkBookmark *next;
  SkBookmarkKind kind;
  uint32_t order; /* of `run` among the actor's alarms */
  uint64_t call;
  int64_t due; /* when the call was to return; a move's bookmark is no good after it */
  double progress;
  SkMoveMemo move;
  bool succeeded;
  int value; /* a registry reference to the second result */
} SkBookmark;

typedef struct SkTransition {
  int64_t tick;
  SkName from, to, cause;
} SkTransition;

enum { SK_HISTORY = 12 };

typedef struct SkTaken {
  SkName type, from, to, cause;
  uint64_t count;
} SkTaken;

/* The actors that are stopped at one line. */
typedef struct SkFault {
  char *file, *message, *traceback, *culprit;
  int line;
  uint32_t first_actor;
  size_t count, total, logged;
} SkFault;

enum { SK_USERDATA_ACTOR = 1, SK_USERDATA_HANDLE, SK_USERDATA_WORLD };
enum { SK_VALUE_MEM = 1, SK_VALUE_PARAMS, SK_VALUE_ARG, SK_VALUE_SPAWN, SK_AGENT_VALUES = SK_VALUE_SPAWN };

/* An actor and its script. It is the memory of a Lua userdata, so that a dead one lasts while a script holds it. Its
 * user values are its mem (nil while empty), params, state argument, and a table of its spawn's `name`, `params` and
 * `tags` (nil if there were none). */
typedef struct SkAgent {
  SkUserdata header;
  SkState *state;                       /* null before its script starts */
  uint32_t awaiting;                    /* tasks that wait for an event */
  bool own_params;                      /* or still the behaviour's table, to be copied before a script sees it */
  bool enter_owed, run_owed, exit_owed; /* what its state has still to have run */
  bool run_finished;
  bool unsettled;      /* it is listed for sk_turn_end() to attend to */
  bool leaving;        /* on the way to `next_state`, with the old one's tasks cancelled */
  bool overran;        /* over budget: no more of its code may run */
  bool buried;         /* dead and cleaned up */
  SkState *next_state; /* asked for, and not yet entered; its argument is the script's `next_arg` */
  SkTask *doomed;      /* the latest first */
  SkActor actor;
  SkBehaviour *behaviour; /* null once buried */
  int anchor;             /* a registry reference; LUA_NOREF once only scripts hold it */
  uint32_t state_timers;
  uint32_t created; /* tasks and timers */
  uint32_t visit;   /* counts changes of state */
  SkName next_cause;
  SkTaskList tasks, timers;
  int64_t since; /* the tick at which it entered its state */
  int64_t faulted_at;
  SkFault *fault;
  SkBookmark *bookmarks;
  SK_ARRAY(SkCredit) credits;
  SkTransition *history; /* SK_HISTORY, the latest last; or null */
} SkAgent;

static inline SkAgent *sk_agent_of(SkActor *actor) {
  return actor ? (SkAgent *)(void *)((char *)actor - offsetof(SkAgent, actor)) : NULL;
}

typedef struct SkReady {
  SkTask *task;
  uint64_t serial;
} SkReady;

typedef struct SkDataFile {
  const SkSource *source;
  uint64_t version;
} SkDataFile;

typedef struct SkScript {
  /* Whose code is running. */
  SkAgent *agent;             /* whose turn it is; null for a scene or the host */
  SkTask *task;               /* null outside its tasks, as in a file that it causes to load */
  bool closing;               /* the task is closing its variables */
  bool may_build;             /* false at a behaviour's top level, which a reload runs again */
  SkModule *module;           /* whose top level it is; or null */
  const SkBehaviour *rigging; /* whose body or sensors function it is; or null */
  SkRandom *random;
  uint64_t draws; /* by math.random */
  uint64_t turn;
  uint64_t outside_effects;        /* commands to other actors, calls of the host, and prints */
  SkTask *restarted;               /* a `run` on its way back to the wait_tick that it was in; or null */
  uint64_t observable;             /* a hash of all that it could change, from when it set out */
  uint32_t id_before, wall_before; /* the last of each that was made before this turn */

  SkSim *sim;
  SkHost *host;
  SkSources *sources;
  SkMemory *memory;
  SkNames *names;
  SkSandbox sandbox;

  SkModule scene;
  char folder[SK_MAX_PATH];        /* the scene's */
  SK_ARRAY(SkDataFile) data_files; /* maps and the like, whose change restarts the world */
  SK_ARRAY(struct SkLevel *) maps;
  struct SkBaseline *baseline; /* what the scene built, for saves; null with no scene */
  SkModules modules;
  SkMap behaviours; /* by type */
  bool staging;     /* a reload is being tried, and new behaviours go to `staged` */
  SK_ARRAY(SkBehaviour *) staged;
  SkMap tallies;
  SkMap transitions; /* SkTaken, while tracking */
  SkArena tally_arena;
  SkError load_error; /* the last that was raised in a script, so that its own file and line can be reported */
  SkRandom scene_random;

  SkPool task_pool;
  size_t task_count, timer_count;
  uint64_t last_serial, resumes;
  SK_ARRAY(SkThread) spare_threads;
  SK_ARRAY(SkReady) ready;
  size_t next_ready;
  SK_ARRAY(SkAgent *) unsettled;
  SkMap named_timers; /* by the actor's id and the name */
  SkMap actions;      /* the waiting task, by the action's id */
  uint32_t last_handle;
  uint64_t shown_revision;

  SK_ARRAY(SkFault *) faults;
  size_t faulted;
  bool faults_to_log;
  bool overruns; /* some tally has any */
  bool heap_full;
  size_t names_before; /* the names' `pinned_bytes` when it began */

  /* Registry references. */
  int actor_metatable, handle_metatable, params_metatable, actor_members, world_members, world_shown, next_arg;
  SkName cause_spawn, cause_return, cause_reload;

  SkBuffer scratch, traceback, call_args, call_result;
  SkMap seen;
  SkMap method_names; /* of an actor's, by the function's address */
  int64_t copied;     /* entries of tables, in all */
  SK_ARRAY(SkVec) points;
  SkRig *draft;
} SkScript;

static inline SkScript *sk_script_of(lua_State *L) { return sk_sandbox_of(L)->owner; }

/* False with no memory; it can be freed either way, and frees `sim` at the right moment. Neither needs protection. */
bool sk_script_init(SkScript *script, SkSim *sim, SkHost *host, SkSources *sources);
void sk_script_free(SkScript *script);
void sk_script_mark_names(SkScript *script);
/* The living, in order of id. `visit` must not spawn or despawn. */
void sk_each_agent(SkScript *script, void (*visit)(void *user, SkAgent *agent), void *user);

/* Runs a scene file. With `checking`, a behaviour or a module is validated in its place. */
bool sk_script_load_scene(lua_State *L, const char *path, bool checking, SkError *error);

/* ---- The phases of a tick that run scripts ---- */

void sk_script_ring_alarms(lua_State *L);
void sk_script_deliver_events(lua_State *L);
/* After the step: arranges to wake those whose moves ended, and stops those whose sensors overflowed. */
void sk_script_review_step(lua_State *L);
void sk_script_tidy(lua_State *L);
/* Logs the faults that are new, one message for each line. */
void sk_faults_log(SkScript *script);

/* ---- Reloading ---- */

/* Whether the scene, or anything that it read, differs from what was last tried. If so, gives one such file. */
const char *sk_script_scene_change(SkScript *script);
/* Reloads all else that changed, with an event for each attempt. False if any was refused. */
bool sk_script_reload(lua_State *L, SkError *error);
/* The event and the line in the log; `error` is null if it worked. */
void sk_report_reload(SkScript *script, const char *file, const SkError *error);

/* ---- For the host ---- */

/* Spawns from the options table at `index` (which may hold nil), and pushes the actor. */
SkAgent *sk_agent_spawn(lua_State *L, const char *type, int index);
/* Its cleanup runs in sk_turn_end(), which the host's caller must then call. */
void sk_agent_despawn(lua_State *L, SkAgent *agent);
void sk_turn_end(lua_State *L);
void sk_agent_push(lua_State *L, const SkAgent *agent);
/* Pushes an actor's mem, or the world's for null. */
void sk_push_mem(lua_State *L, const SkAgent *agent);
/* Ends its native movement, and tells the task that waited for it that it was replaced. */
void sk_agent_stop_moving(lua_State *L, SkAgent *agent);
/* Queues an event whose argument is at `index`, for everyone if `target` is null. */
void sk_send(lua_State *L, SkAgent *target, const char *event, int index);
/* With the result on the stack, which it pops. False if no task waits for that action. */
bool sk_action_finish(lua_State *L, uint64_t action);
uint64_t sk_script_hash(lua_State *L);

typedef enum SkPacking {
  SK_PACK_SHARED, /* for another script: sharing and cycles survive, and dead actors stay findable */
  SK_PACK_TREE,   /* for the host: a cycle is an error */
  SK_PACK_SHOWN,  /* the same, but what cannot be packed becomes a string that says what it is */
  SK_PACK_HASHED  /* shared, and never an error */
} SkPacking;

/* Appends the value at `index`. `what` names it in errors, such as "the event's argument". */
void sk_data_pack(lua_State *L, int index, SkBuffer *buffer, SkPacking packing, const char *what);
/* Pushes one packed value. An actor that is long dead becomes nil. */
void sk_data_unpack(lua_State *L, SkReader *reader);
/* The value at `index` as a tree in `arena`. */
skulk_value sk_data_export(lua_State *L, int index, SkArena *arena, SkPacking packing, const char *what);

/* The tables that <skulk/inspect.h> describes. */
skulk_value sk_inspect_agent(lua_State *L, SkAgent *agent, SkArena *arena);
skulk_value sk_inspect_behaviour(lua_State *L, const char *type, SkArena *arena);
/* `scene_error` may be null. */
void sk_inspect_script(SkScript *script, const SkError *scene_error, SkTable *facts);

#endif
