/* An actor's method for striking. */
#include "script/api/api.h"
#include "script/run/alarms.h"
#include "script/run/strikes.h"
#include "script/values/data.h"

static int strike(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_check_task(L, true);
  SkName sensor = sk_check_sensor(L, 2, sk_body(&script->sim->physics, task->head.agent->actor.body)->rig)->name;
  SkDuration duration = sk_check_duration(L, 3, "seconds");
  sk_sandbox_charge(L, SK_COST_TASK);
  lua_settop(L, 4);
  lua_createtable(L, 0, 2);
  lua_pushvalue(L, 1);
  lua_setfield(L, -2, "source");
  sk_data_copy(L, 4, "a strike's data");
  lua_setfield(L, -2, "data");
  lua_replace(L, SK_STRIKE_ARGUMENT);
  lua_settop(L, SK_STRIKE_ARGUMENT);
  lua_newtable(L);
  lua_newtable(L);
  SK_ASSERT(lua_gettop(L) == SK_STRIKE_IDS);
  sk_task_wait(script, task, (SkWait){.kind = SK_WAIT_STRIKE, .name = sensor});
  sk_activity_wait(script, &task->head, duration, 0);
  return lua_yield(L, 0);
}

const luaL_Reg sk_strike_methods[] = {{"strike", strike}, {NULL, NULL}};
