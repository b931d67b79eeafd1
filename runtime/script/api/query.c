/* The world's methods for asking about time, actors and markers. */
#include "script/api/api.h"
#include "script/values/data.h"

static int tick(lua_State *L) {
  lua_pushinteger(L, sk_now(sk_check_world(L)));
  return 1;
}

static int time_now(lua_State *L) {
  const SkClock *clock = &sk_check_world(L)->sim->clock;
  lua_pushnumber(L, sk_clock_seconds(clock, clock->tick));
  return 1;
}

static int dt(lua_State *L) {
  lua_pushnumber(L, sk_check_world(L)->sim->clock.dt);
  return 1;
}

static int find(lua_State *L) {
  const SkSim *sim = sk_check_world(L)->sim;
  sk_agent_push(L, sk_agent_of(sk_actor_by_name(sim, sk_check_text(L, 2, "the name"))));
  return 1;
}

/* 0 if there is no such argument. One that no one has ever had gives a name that matches nothing. */
static SkName optional_tag(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? 0 : sk_check_passing_name(L, index, "the tag");
}

static int tagged(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  const SkRoster *roster = sk_tagged(&sim->physics, sk_check_passing_name(L, 2, "the tag"));
  size_t count = roster ? roster->members.count - roster->stale : 0;
  sk_sandbox_charge(L, (int64_t)count * 4);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0, listed = 0; listed < count; i++) {
    if (!sk_member_lives(&sim->physics, roster->members.items[i])) continue;
    sk_agent_push(L, sk_agent_of(sk_actor_of_body(sim, roster->members.items[i].body)));
    lua_rawseti(L, -2, (lua_Integer)++listed);
  }
  return 1;
}

static int markers(lua_State *L) {
  SkScript *script = sk_check_world(L);
  SkName tag = optional_tag(L, 2);
  lua_newtable(L);
  lua_Integer listed = 0;
  const SkMarkers *all = &script->sim->markers;
  for (const SkMarker *marker = tag ? sk_map_pointer(&all->first_by_tag, tag) : all->first; marker;
       marker = marker->links[tag ? SK_MARKERS_ALIKE : SK_ALL_MARKERS].next) {
    sk_sandbox_charge(L, SK_COST_TASK + (int64_t)marker->size);
    SkReader fields = sk_reader(marker->fields, marker->size);
    sk_data_unpack(L, &fields);
    if (!lua_istable(L, -1)) {
      lua_pop(L, 1);
      lua_createtable(L, 0, 3);
    }
    sk_push_vec(L, marker->at);
    lua_setfield(L, -3, "y");
    lua_setfield(L, -2, "x");
    sk_push_string(L, sk_text_of(script, marker->tag));
    lua_setfield(L, -2, "tag");
    lua_rawseti(L, -2, ++listed);
  }
  return 1;
}

const luaL_Reg sk_world_query_methods[] = {{"tick", tick},     {"time", time_now},   {"dt", dt},  {"find", find},
                                           {"tagged", tagged}, {"markers", markers}, {NULL, NULL}};
