/* A script's own coroutines. They share its budget, and never give it a thread of the scheduler's. */
#include "vm/inner.h"

enum { WORK_PER_COROUTINE = SK_HOOK_PERIOD };

typedef enum Status { RUNNING, SUSPENDED, NORMAL, DEAD } Status;
static const char *const status_names[] = {"running", "suspended", "normal", "dead"};

static bool is_scripts_own(lua_State *thread) { return sk_block_of_thread(thread)->bits & SK_MARK_COROUTINE; }
static bool is_dropped(lua_State *thread) { return sk_block_of_thread(thread)->bits & SK_MARK_DROPPED; }

static lua_State *check_coroutine(lua_State *L) {
  lua_State *thread = lua_tothread(L, 1);
  luaL_argexpected(L, thread && is_scripts_own(thread), 1, "coroutine");
  return thread;
}

static Status status_of(lua_State *L, lua_State *thread) {
  lua_Debug frame;
  if (thread == L) return RUNNING;
  if (is_dropped(thread)) return DEAD;
  if (lua_status(thread) != LUA_OK) return lua_status(thread) == LUA_YIELD ? SUSPENDED : DEAD;
  if (lua_getstack(thread, 0, &frame)) return NORMAL;
  return lua_gettop(thread) > 0 ? SUSPENDED : DEAD;
}

/* Gives whether it closed cleanly; if not, the error is moved to `L`. */
static bool close_coroutine(lua_State *L, lua_State *thread) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (is_dropped(thread)) return true;
  sk_sandbox_charge(L, WORK_PER_COROUTINE);
  int taken = sk_stack_take(L, SK_STACK_CATCH), status = sk_sandbox_close_thread(thread, L);
  sk_stack_give_back(L, taken);
  if (sk_over_budget(sandbox)) sk_stop_raise(L);
  if (status != LUA_OK) lua_xmove(thread, L, 1);
  return status == LUA_OK;
}

static int refuse(lua_State *L, const char *message) {
  sk_push_string(L, message);
  return -1;
}

/* Gives the count of results moved to `L`, or -1 with an error there. */
static int resume_coroutine(lua_State *L, lua_State *thread, int arg_count, bool close_on_error) {
  sk_sandbox_charge(L, arg_count);
  Status before = status_of(L, thread);
  if (before == DEAD) return refuse(L, "cannot resume dead coroutine");
  if (before != SUSPENDED) return refuse(L, "cannot resume non-suspended coroutine");
  if (!lua_checkstack(thread, arg_count)) return refuse(L, "too many arguments to resume");
  lua_xmove(L, thread, arg_count);
  lua_KContext ticket = sk_stop_ticket(L);
  sk_hook_refresh(thread);
  int taken = sk_stack_take(L, SK_STACK_CATCH);
  int count = 0, status = sk_stop_resume(thread, L, arg_count, &count);
  sk_stack_give_back(L, taken);
  if (sk_stop_since(L, ticket)) {
    if (!sk_over_budget(sk_sandbox_of(L)) && !close_coroutine(L, thread)) lua_error(L);
    sk_stop_raise(L);
  }
  if (status == LUA_OK || status == LUA_YIELD) {
    if (!lua_checkstack(L, count + 1)) {
      lua_pop(thread, count);
      return refuse(L, "too many results to resume");
    }
    lua_xmove(thread, L, count);
    sk_sandbox_charge(L, count);
    return count;
  }
  lua_xmove(thread, L, 1);
  if (close_on_error && lua_status(thread) > LUA_YIELD) close_coroutine(L, thread);
  if (sk_stop_since(L, ticket)) sk_stop_raise(L);
  return -1;
}

lua_State *sk_coroutine_new(lua_State *L) {
  lua_State *thread = lua_newthread(L);
  sk_block_of_thread(thread)->bits |= SK_MARK_COROUTINE;
  sk_hook_arm(thread, SK_HOOK_PERIOD);
  return thread;
}

static int coroutine_create(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  /* Paid in advance, since a short coroutine ends before its hook is due. */
  sk_sandbox_charge(L, WORK_PER_COROUTINE);
  lua_State *thread = sk_coroutine_new(L);
  lua_pushvalue(L, 1);
  lua_xmove(L, thread, 1);
  return 1;
}

static int coroutine_resume(lua_State *L) {
  int count = resume_coroutine(L, check_coroutine(L), lua_gettop(L) - 1, false);
  lua_pushboolean(L, count >= 0);
  if (count < 0) count = 1;
  lua_insert(L, -count - 1);
  return count + 1;
}

static int call_wrapped(lua_State *L) {
  int count = resume_coroutine(L, lua_tothread(L, lua_upvalueindex(1)), lua_gettop(L), true);
  return count < 0 ? lua_error(L) : count;
}

const SkNativeClosure sk_wrapped_coroutine = {call_wrapped, "c"};

static int coroutine_wrap(lua_State *L) {
  coroutine_create(L);
  lua_pushcclosure(L, call_wrapped, 1);
  return 1;
}

static int coroutine_yield(lua_State *L) {
  if (!is_scripts_own(L)) {
    return luaL_error(L,
                      "coroutine.yield works only inside a coroutine that the script made; to wait for the next tick, "
                      "write self:wait_tick()");
  }
  return lua_yield(L, lua_gettop(L));
}

static int coroutine_close(lua_State *L) {
  lua_State *thread = check_coroutine(L);
  Status status = status_of(L, thread);
  if (status == RUNNING || status == NORMAL) return luaL_error(L, "cannot close a %s coroutine", status_names[status]);
  lua_KContext ticket = sk_stop_ticket(L);
  bool ok = close_coroutine(L, thread);
  if (sk_stop_since(L, ticket)) return sk_stop_raise(L);
  lua_pushboolean(L, ok);
  if (ok) return 1;
  lua_insert(L, -2);
  return 2;
}

static int coroutine_status(lua_State *L) {
  sk_push_string(L, status_names[status_of(L, check_coroutine(L))]);
  return 1;
}

static int coroutine_isyieldable(lua_State *L) {
  lua_State *thread = lua_isnone(L, 1) ? L : check_coroutine(L);
  lua_pushboolean(L, is_scripts_own(thread) && lua_isyieldable(thread));
  return 1;
}

static int coroutine_running(lua_State *L) {
  if (is_scripts_own(L)) {
    lua_pushthread(L);
  } else {
    lua_pushnil(L);
  }
  lua_pushboolean(L, !is_scripts_own(L));
  return 2;
}

void sk_library_coroutine(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"close", coroutine_close},   {"create", coroutine_create},   {"isyieldable", coroutine_isyieldable},
      {"resume", coroutine_resume}, {"running", coroutine_running}, {"status", coroutine_status},
      {"wrap", coroutine_wrap},     {"yield", coroutine_yield},     {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
