/* A turn is one actor's run until it sleeps, with its budget. */
#include "script/code/sharing.h"
#include "script/code/variants.h"
#include "script/script.h"

void sk_tallies_free(SkScript *script) {
  sk_map_free(script->memory, &script->tallies.by_state);
  sk_map_free(script->memory, &script->tallies.transitions);
  sk_map_free(script->memory, &script->tallies.inputs);
  sk_arena_free(&script->tallies.arena);
  sk_runaways_end_tick(script);
}

void sk_turn_begin(SkScript *script, SkAgent *agent) {
  SK_ASSERT(!script->turn.task);
  script->turn.agent = agent;
  script->turn.random = &agent->actor.random;
  script->turn.number++;
  script->turn.id_before = script->sim->last_id;
  script->turn.wall_before = script->sim->physics.walls.last_group;
  script->sandbox.budget = sk_turn_budget(script);
  if (script->runaways.any) sk_runaways_restrain(script, sk_top_scope(agent)->state);
  if (script->code.sharing.has_own)
    sk_see_as(script->sandbox.main, agent->behaviour ? sk_behaviour_viewer(script, agent->behaviour) : NULL);
}

void sk_agent_unsettle(SkScript *script, SkAgent *agent) {
  if (!agent->unsettled) agent->unsettled = SK_PUSH(script->memory, script->scheduler.unsettled, agent);
}

/* What scripts can pile up outside Lua. The figures are not measured, so that every host has the same limit. */
static size_t bytes_beside_lua(const SkScript *script) {
  enum { BYTES_PER_TASK = 152, BYTES_PER_TYPE = 4096 };
  return (script->scheduler.task_count + script->scheduler.timer_count) * BYTES_PER_TASK +
         script->code.behaviours.count * BYTES_PER_TYPE + script->sim->landmark_bytes + script->names->pinned_bytes;
}

static uint64_t heap_limit(const SkScript *script) {
  /* Catalogs are in the heap, and the scripts did not ask for them. */
  return script->sim->options->heap_bytes + script->code.catalog_bytes;
}

bool sk_heap_is_tight(lua_State *L) {
  const SkScript *script = sk_script_of(L);
  uint64_t most = heap_limit(script) - script->sim->options->heap_bytes / 4, beside = bytes_beside_lua(script);
  if (script->sandbox.heap_bytes + beside > most) lua_gc(L, LUA_GCCOLLECT);
  return script->sandbox.heap_bytes + beside > most;
}

void sk_check_heap(lua_State *L, bool wants_room) {
  SkScript *script = sk_script_of(L);
  uint64_t limit = heap_limit(script), beside = bytes_beside_lua(script);
  if (script->sandbox.heap_bytes + beside <= limit || script->heap_full) return;
  lua_gc(L, LUA_GCCOLLECT);
  /* Any nearer the limit, and the collector would run all the time. */
  script->heap_full = script->sandbox.heap_bytes + beside > limit - (wants_room ? limit / 16 : 0);
}

void sk_turn_end(lua_State *L) {
  SkScript *script = sk_script_of(L);
  for (size_t i = 0; i < script->scheduler.unsettled.count; i++) {
    SkAgent *agent = script->scheduler.unsettled.items[i];
    sk_turn_begin(script, agent);
    sk_agent_settle(L, agent);
    agent->unsettled = false;
  }
  script->scheduler.unsettled.count = 0;
  script->turn.agent = NULL;
  if (script->code.sharing.viewer) sk_see_as(L, script->turn.module);
  script->turn.random = &script->scene_random;
  if (!script->loading) sk_check_heap(L, true);
}
