/* What the files of the script layer share with each other alone. */
#ifndef SK_SCRIPT_INTERNAL_H
#define SK_SCRIPT_INTERNAL_H

#include "base/assert.h"
#include "script/script.h"

/* What native work counts for against a turn's budget, in Lua instructions. */
enum { SK_COST_CALL = 12 }; /* any method; the next hook notices if it was the last straw */
enum { SK_COST_SMALL = 20, SK_COST_TASK = 60, SK_COST_SPAWN = 150, SK_COST_WALL = 200, SK_COST_FILE = 20000 };

static inline const char *sk_text_of(const SkScript *script, SkName name) { return sk_name_text(script->names, name); }
static inline void sk_push_ref(lua_State *L, int reference) { lua_rawgeti(L, LUA_REGISTRYINDEX, reference); }
static inline int64_t sk_now(const SkScript *script) { return script->sim->clock.tick; }

static inline int sk_push_vec(lua_State *L, SkVec v) {
  lua_pushnumber(L, v.x);
  lua_pushnumber(L, v.y);
  return 2;
}

/* ---- arguments.c: checks that raise errors which teach ---- */

/* Raises, with the calling script's file and line. */
SK_NORETURN void sk_raise(lua_State *L, const char *format, ...) SK_PRINTF(2, 3);
/* Raises an error that has its own place, or none. */
SK_NORETURN void sk_raise_error(lua_State *L, const SkError *error);
/* Raises if the allocator has refused. */
void sk_check_memory(lua_State *L);
/* "; did you mean 'x'?", pushed, or "" if nothing was offered. */
const char *sk_push_hint(lua_State *L, const SkSuggestion *suggestion);
void sk_suggest_keys(lua_State *L, int table, SkSuggestion *suggestion);
/* A few words for a value, pushed: `the string "5"`, `nil`, `a table`. */
const char *sk_push_description(lua_State *L, int index);

/* The name that the running binding was called by, or null. */
const char *sk_called_as(lua_State *L);
SK_NORETURN void sk_wrong_receiver(lua_State *L, const char *receiver);
SK_NORETURN void sk_wrong_number(lua_State *L, int index, const char *what, double low, double high);

static inline SkAgent *sk_to_agent(lua_State *L, int index) {
  SkAgent *agent = lua_touserdata(L, index);
  return agent && agent->header.kind == SK_USERDATA_ACTOR ? agent : NULL;
}

/* The actor that a method is called on. */
static inline SkAgent *sk_check_receiver(lua_State *L) {
  SkAgent *agent = sk_to_agent(L, 1);
  if (!agent) sk_wrong_receiver(L, "self");
  sk_sandbox_of(L)->budget.work -= SK_COST_CALL;
  return agent;
}

static inline SkScript *sk_check_world(lua_State *L) {
  const SkUserdata *world = lua_touserdata(L, 1);
  if (!world || world->kind != SK_USERDATA_WORLD) sk_wrong_receiver(L, "world");
  sk_sandbox_of(L)->budget.work -= SK_COST_CALL;
  return sk_script_of(L);
}

/* Each `what` names the argument or the field in errors. */
static inline double sk_check_number(lua_State *L, int index, const char *what, double low, double high) {
  double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
  if (!(value >= low && value <= high)) sk_wrong_number(L, index, what, low, high);
  return value;
}

static inline SkVec sk_check_point(lua_State *L, int index) {
  double x = sk_check_number(L, index, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE);
  return sk_vec(x, sk_check_number(L, index + 1, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE));
}

/* Raises unless the running code may change the world. */
void sk_check_may_build(lua_State *L);
#define SK_NOT_AT_TOP_LEVEL "cannot be used at the top level of a behaviour"
/* The same, and then whether the actor is alive to be commanded. */
static inline bool sk_may_command(lua_State *L, const SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  if (!script->may_build) sk_check_may_build(L);
  script->outside_effects += agent != script->agent;
  return sk_actor_lives(&agent->actor);
}
SkAgent *sk_check_agent(lua_State *L, int index, const char *what);
lua_Integer sk_check_integer(lua_State *L, int index, const char *what);
/* A duration in seconds, as ticks. */
int64_t sk_check_ticks(lua_State *L, int index, const char *what);
/* A string that is fit to be a name. */
const char *sk_check_text(lua_State *L, int index, const char *what);
SkName sk_check_name(lua_State *L, int index, const char *what);
SkName sk_check_passing_name(lua_State *L, int index, const char *what);
void sk_check_type(lua_State *L, int index, int type, const char *what);
/* If any entry does not fit, pushes the key and the value of the first in the order of `pairs`, so that the error is
 * the same in every process. `fits` finds the value just above the key. */
bool sk_push_first_misfit(lua_State *L, int table, bool (*fits)(lua_State *L, int key, const void *context),
                          const void *context);
/* Raises for a key of the table that is not in the null-ended list. */
void sk_check_keys(lua_State *L, int table, const char *what, const char *const *known);

/* Pushes a field, raw, and gives its type. */
int sk_push_field(lua_State *L, int table, const char *key);
/* A field that is absent gives `otherwise`, or is an error if that is NAN. */
double sk_number_field(lua_State *L, int table, const char *key, double low, double high, double otherwise);
bool sk_boolean_field(lua_State *L, int table, const char *key, bool otherwise);
/* 0 if it is absent or false. */
SkName sk_name_field(lua_State *L, int table, const char *key);
/* A point written {x, y} or {x = x, y = y}. */
SkVec sk_check_pair(lua_State *L, int index, const char *what);
/* Reads a list of them into the script's `points`. */
void sk_check_points(lua_State *L, int index, const char *what, size_t least, size_t most);
/* A list of tags, or one, or nil, joined with `others` (which may be null). */
const SkTags *sk_check_tags(lua_State *L, int index, const char *what, const SkTags *others);

/* ---- data.c ---- */

/* Pushes a deep copy of the plain data at `index`. */
void sk_data_copy(lua_State *L, int index, const char *what);
void sk_data_check(lua_State *L, int index, const char *what);

/* ---- modules.c ---- */

/* Calls the function below `arg_count` arguments on a thread of its own, as no actor's task, and leaves one result; or
 * leaves nothing and fills `error`. With `budget` it spends that in place of its caller's. */
bool sk_call_apart(lua_State *L, int arg_count, const SkBudget *budget, SkError *error);
SkBudget sk_turn_budget(const SkScript *script);
/* sk_sandbox_describe(), which also knows the place of an error from sk_raise_error(). */
void sk_describe_error(lua_State *thread, SkError *error, SkBuffer *traceback);
/* The file that a module's or a type's name means; false if it is not such a name. */
bool sk_module_file_name(const char *name, char file[SK_MAX_PATH]);
/* The module that `name` means, loaded or not. */
SkModule *sk_module_named(lua_State *L, const char *name);
SkSource *sk_module_search(SkScript *script, const SkModule *module, bool afresh);
/* Loads it if it has not been tried. If that failed, `error` says why. */
bool sk_module_load(lua_State *L, SkModule *module, bool for_scene, SkError *error);
void sk_module_add_need(SkScript *script, SkModule *needer, SkModule *module);
/* Null for none. */
void sk_module_set_error(SkScript *script, SkModule *module, const SkError *error);
/* Notes that the running code must be reloaded when `module` is. */
void sk_module_note_need(SkScript *script, SkModule *module);
/* Reads a file that is not a script, such as a map, and restarts the world when it changes. */
const SkSource *sk_data_file(SkScript *script, const char *path, SkError *error);
bool sk_looks_like_a_behaviour(lua_State *L, int index);
int sk_require(lua_State *L);
void sk_modules_free(SkScript *script);

/* ---- definition.c and rig_reader.c ---- */

/* Validates the definition at `index` and makes it the type's; during a reload, its next. */
SkBehaviour *sk_behaviour_define(lua_State *L, const char *type, int index, SkModule *module, bool is_file);
/* The same for the value on top of the stack, as the type that the module's own name gives. */
void sk_behaviour_define_file(lua_State *L, SkModule *module);
void sk_drop_staged(lua_State *L);
/* The first line from `from_line` on that has the word outside a comment; else `from_line`. */
int sk_line_of_word(const SkSource *source, int from_line, const char *word, size_t length);
/* The type's behaviour, loaded if need be. */
SkBehaviour *sk_behaviour_needed(lua_State *L, const char *type);
/* Whether sk_behaviour_needed() would find a definition or a file. */
bool sk_behaviour_exists(lua_State *L, const char *type);
void sk_behaviour_install(lua_State *L, SkBehaviour *behaviour);
/* `L` is null once the Lua state is closed. */
void sk_behaviour_release(SkScript *script, lua_State *L, SkBehaviour *behaviour);
SkState *sk_behaviour_state(const SkBehaviour *behaviour, SkName name);
/* Runs `read` on the value at `index`. An error in it is placed at the line of `file` that has the word at fault. */
void sk_read_in_file(lua_State *L, lua_CFunction read, int index, void *context, const char *file, int line);
/* Raises if `event` looks like a sensor's and is not one of this rig's. */
void sk_check_sensor_event(lua_State *L, const SkRig *rig, const char *event, bool complete);
/* Checks as much of a new behaviour's rig as does not depend on params, and sets `rig` if its sensors do not. */
void sk_behaviour_check_rig(lua_State *L, SkBehaviour *behaviour);
/* The rig for the params table at `index`, for the actor `id`. The behaviour holds it until it is next asked. */
SkRig *sk_behaviour_rig(lua_State *L, SkBehaviour *behaviour, int index, uint32_t id);

/* ---- agents.c ---- */

/* Pushes the params for a behaviour and the spawn table at `index`; false if it is the behaviour's own table. */
bool sk_push_params(lua_State *L, const SkBehaviour *behaviour, int spawn);
const SkTags *sk_spawn_tags(lua_State *L, const SkBehaviour *behaviour, int spawn);
/* Gives the actor at `index` the behaviour's defaults for the keys that its mem lacks. */
void sk_fill_mem(lua_State *L, const SkBehaviour *behaviour, int index);
/* Frees what a dead actor holds outside Lua. `L` is null when the whole script is being freed. */
void sk_agent_bury(SkScript *script, lua_State *L, SkAgent *agent);
/* Keeps the dead actor at `index` findable by an event queued now. */
void sk_agent_hold(lua_State *L, int index);
void sk_agents_open(lua_State *L);

/* ---- tasks.c ---- */

/* A task whose function and `arg_count` arguments are popped from the stack. */
SkTask *sk_task_new(lua_State *L, SkAgent *agent, SkTaskKind kind, int arg_count);
SkTask *sk_timer_new(lua_State *L, SkAgent *agent, SkTaskKind kind, int64_t due);
static inline uint64_t sk_timer_key(const SkAgent *agent, SkName event) {
  return (uint64_t)agent->actor.id << 32 | event;
}
void sk_timer_free(SkScript *script, lua_State *L, SkTask *timer);
/* Runs it until it sleeps or ends. */
void sk_task_resume(lua_State *L, SkTask *task);
/* Runs it in this turn, once the running task sleeps. */
void sk_task_make_ready(SkScript *script, SkTask *task);
/* Runs it `ticks` from now, not counting a pause, with the top `count` values of `L`. */
void sk_task_wake_later(lua_State *L, SkTask *task, int count, int64_t ticks);
void sk_task_stop_waiting(SkScript *script, SkTask *task);
/* Cancels it and its branches. They are closed by sk_task_close(), later, so that closing never nests. */
void sk_task_doom(SkScript *script, SkTask *task);
void sk_task_close(lua_State *L, SkAgent *agent);
/* Dooms its tasks, and frees its state's timers. */
void sk_cancel_state(lua_State *L, SkAgent *agent);
/* For a binding to return when the running task has been doomed: it never goes on. */
int sk_task_unwind(lua_State *L);
/* The tick from which an actor's state counts time. */
static inline int64_t sk_state_now(const SkScript *script, const SkAgent *agent) {
  return agent->actor.paused_until > sk_now(script) ? agent->actor.paused_until : sk_now(script);
}
void sk_agent_pause(lua_State *L, SkAgent *agent, int64_t ticks);
/* Pushes what a move gives its caller, and gives their count. */
int sk_push_outcome(lua_State *L, SkOutcome outcome);

/* ---- credits.c ---- */

/* Notes how long a task's named wait has lasted. */
void sk_credit_record(SkScript *script, const SkTask *task, bool unfinished);
/* The ticks of credit for a wait that is about to begin. */
int64_t sk_credit_claim(SkTask *task, SkName name);
/* A restarted `run` is spending a tick on something that it had already done. */
void sk_credit_catch_up(const SkTask *task);
/* Makes all that the actor has waited claimable, ahead of a restart. */
void sk_credits_bank(SkScript *script, SkAgent *agent);
/* What banking would leave, and how many; the actor does not change. */
size_t sk_credits_preview(SkScript *script, SkAgent *agent, SkCredit credits[SK_MAX_CREDITS]);

/* ---- bookmarks.c ---- */

/* Visits the bookmarks that its tasks would leave if they were cut off now. `visit` pops the bookmark's value. */
void sk_bookmarks_survey(lua_State *L, SkAgent *agent, void (*visit)(lua_State *L, void *user, SkBookmark mark),
                         void *user);
void sk_bookmark_add(lua_State *L, void *agent, SkBookmark mark);
bool sk_bookmark_is_stale(const SkScript *script, const SkBookmark *mark);
/* `L` is null when the whole script is being freed. */
void sk_bookmarks_free(SkScript *script, lua_State *L, SkAgent *agent);
/* For a blocking call of an actor that has bookmarks, once any move has begun. Less than 0: go on as usual. 0: yield.
 * More: return that many results. */
int sk_bookmark_claim(lua_State *L, SkTask *task, bool is_move);
/* Sets going the new `run` of an actor that has bookmarks. */
void sk_run_restart(lua_State *L, SkTask *run);
/* For a task that is `restarting`, when its alarm rings. */
void sk_run_resume_restarted(lua_State *L, SkTask *run);
/* For the script's `restarted`. */
bool sk_run_has_done_nothing(lua_State *L, const SkTask *run);

/* ---- machine.c ---- */

void sk_turn_begin(SkScript *script, SkAgent *agent);
/* Lessens the budgets of all in the actor's state, until the next reload. */
void sk_note_overrun(SkScript *script, const SkAgent *agent);
/* Lists an actor for sk_turn_end(). */
void sk_agent_unsettle(SkScript *script, SkAgent *agent);
/* Does what an actor has pending: closing, leaving, entering, running. Call it in the actor's turn. */
void sk_agent_settle(lua_State *L, SkAgent *agent);
/* Asks for `state`, with the argument that it pops. */
void sk_request_state(lua_State *L, SkAgent *agent, SkState *state, SkName cause);
/* Acts on what a `run` or a handler returned, which is on its thread. */
void sk_take_result(lua_State *L, SkTask *task, int count);
/* Runs the state's `exit`, if that is owed, with no next state. */
void sk_agent_exit_state(lua_State *L, SkAgent *agent);
/* Whether a reload would start its `run` again. */
bool sk_run_is_unfinished(const SkAgent *agent);
void sk_push_event_arg(lua_State *L, const SkEvent *event);

/* ---- faults.c ---- */

/* Stops an actor for the error that a thread ended with. Its cleanup runs in sk_agent_settle(). */
void sk_fault_thread(lua_State *L, SkAgent *agent, lua_State *thread);
/* The same, placed in the function `reference` (for LUA_NOREF, its state's `run`), at `word` if that is not null. */
void sk_fault_at(lua_State *L, SkAgent *agent, int reference, const char *word, const char *format, ...)
    SK_PRINTF(5, 6);
/* Marks it as stopped, and counts it, with no event. */
void sk_fault_record(SkScript *script, SkAgent *agent, const SkError *error, const char *traceback);
void sk_agent_revive(SkScript *script, SkAgent *agent);
void sk_fault_clear(SkScript *script, SkAgent *agent);
void sk_faults_free(SkScript *script);
/* Where the function `reference` is defined. */
bool sk_function_place(lua_State *L, int reference, const char **file, int *line);

/* ---- inspect.c ---- */

skulk_value sk_name_value(const SkScript *script, SkName name, SkArena *arena);
skulk_value sk_tags_value(const SkScript *script, const SkTags *tags, SkArena *arena);

/* ---- Bindings. Each file lists its methods; script.c registers the lists. ---- */

/* The running task, for a call that blocks or starts something. It raises where that is not allowed. */
SkTask *sk_check_task(lua_State *L, bool blocks);
/* For a movement's binding to return. With `moving` false, it was there already. */
int sk_block_on_move(lua_State *L, SkTask *task, bool moving);
/* The same, for a move that is over before it began. */
int sk_block_on_outcome(lua_State *L, SkTask *task, SkOutcome outcome);
/* An actor, or null for a point; either way `at` is where it is. */
SkAgent *sk_check_actor_or_point(lua_State *L, int index, const char *what, SkVec *at);

void sk_push_handle(lua_State *L, SkTask *task);
/* `event` is "timer.NAME". */
void sk_set_named_timer(lua_State *L, SkAgent *agent, SkName event, int64_t due);
/* A route's name, or its points. The caller releases it. */
SkRoute *sk_check_route(lua_State *L, int index);

extern const luaL_Reg sk_body_methods[], sk_time_methods[], sk_task_methods[], sk_move_methods[], sk_talk_methods[];
extern const luaL_Reg sk_handle_methods[];
extern const luaL_Reg sk_steer_methods[], sk_joint_methods[], sk_world_noise_methods[];
extern const luaL_Reg sk_world_build_methods[], sk_world_query_methods[], sk_world_grid_methods[],
    sk_world_talk_methods[], sk_world_map_methods[];

#endif
