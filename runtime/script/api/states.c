/* An actor's methods for its states. */
#include "base/text.h"
#include "script/api/api.h"
#include "script/code/variants.h"
#include "script/values/data.h"

enum { MOST_FRAMES = 64 };

static int in_state(lua_State *L) {
  const char *path = sk_text_of(sk_script_of(L), sk_check_receiver(L)->actor.state);
  lua_pushboolean(L, sk_path_has_part(path, sk_check_text(L, 2, "the state")));
  return 1;
}

void sk_agent_set_state(lua_State *L, SkAgent *agent, int index) {
  const SkState *state = sk_check_state(L, agent->behaviour, NULL, index, "set_state");
  sk_sandbox_charge(L, SK_COST_SMALL + (int64_t)agent->timers.count);
  sk_data_copy(L, index + 1, "a state's argument");
  sk_schedule_entry(L, agent, state->name);
}

static int set_state(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  lua_settop(L, 3);
  if (sk_may_command(L, agent)) sk_agent_set_state(L, agent, 2);
  return 0;
}

/* Whether the function on top of the stack is written inside the one at `index`. */
static bool is_written_inside(lua_State *L, int index) {
  if (!lua_isfunction(L, index)) return false;
  lua_Debug inner, outer;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">S", &inner);
  lua_pushvalue(L, index);
  lua_getinfo(L, ">S", &outer);
  return outer.linedefined > 0 && inner.linedefined >= outer.linedefined &&
         inner.lastlinedefined <= outer.lastlinedefined && strcmp(inner.source, outer.source) == 0;
}

/* The place, among the `count` values from `first`, of the function on top of the stack; or -1. A branch, a task or a
 * timer has a stack of its own, so a function also stands for the one that it is written in. */
static int place_of_code(lua_State *L, int first, int count) {
  for (int i = 0; i < count; i++) {
    if (sk_same_code(L, -1, first + i)) return i;
  }
  for (int i = 0; i < count; i++) {
    if (is_written_inside(L, first + i)) return i;
  }
  return -1;
}

/* The place of the innermost that is being called; or -1. */
static int innermost_caller(lua_State *L, int first, int count) {
  lua_Debug frame;
  for (int depth = 1; depth <= MOST_FRAMES && lua_getstack(L, depth, &frame); depth++, lua_pop(L, 1)) {
    sk_sandbox_charge(L, SK_COST_SMALL);
    lua_getinfo(L, "f", &frame);
    int place = place_of_code(L, first, count);
    if (place < 0) continue;
    lua_pop(L, 1);
    return place;
  }
  return -1;
}

static int inherited(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  const SkScript *script = sk_script_of(L);
  const SkTask *task = script->turn.task;
  if (!task || task->head.agent != agent || task->head.level >= agent->depth || !agent->behaviour->base)
    sk_raise(L, "inherited works only on self, in the code of a type that `extends` another");
  while (task->parent) task = task->parent;
  const SkState *state = sk_scope_of(&task->head)->state;
  SkRole role = {task->head.shared || !state->name ? NULL : state,
                 task->kind == SK_TASK_HANDLER ? sk_text_of(script, task->cause)
                 : task->kind == SK_TASK_ENTER ? "enter"
                 : task->kind == SK_TASK_EXIT  ? "exit"
                                               : "run",
                 task->kind == SK_TASK_HANDLER};
  int first = lua_gettop(L) + 1, count = sk_push_role_values(L, agent->behaviour, role);
  int caller = innermost_caller(L, first, count), next = caller < 0 ? 1 : caller + 1;
  int type = next < count ? lua_type(L, first + next) : LUA_TNIL;
  if (type != LUA_TFUNCTION && type != LUA_TSTRING) return 0;
  lua_copy(L, first + next, first);
  lua_settop(L, first);
  lua_insert(L, 1);
  if (first == 2 && !role.is_event) sk_scope_push_arg(L, agent, task->head.level);
  if (type == LUA_TFUNCTION) return sk_sandbox_pass_on(L);
  lua_remove(L, 2); /* an entry in `on` that is a state's name gives that, and the argument */
  return lua_gettop(L);
}

const luaL_Reg sk_state_methods[] = {
    {"in_state", in_state}, {"set_state", set_state}, {"inherited", inherited}, {NULL, NULL}};
