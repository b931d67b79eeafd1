/* A turn is one actor's run until it sleeps, with its budget. */
#include "script/code/sharing.h"
#include "script/code/variants.h"
#include "script/script.h"

enum { LEAST_WORK = 2000, LEAST_BYTES = 256 << 10, MOST_HALVINGS = 32 };

static void lower(int64_t *budget, uint64_t share, int64_t least) {
  int64_t most = (int64_t)share > least ? (int64_t)share : least;
  if (*budget > most) *budget = most;
}

/* Each actor that overruns in a state lessens the budget of the next one there, so that a bad loop in a horde's script
 * costs a few budgets in all, and not one each. Bytes fall faster than work, since they may be kept. */
void sk_lessen_budget(SkScript *script, const SkState *state) {
  if (!script->tallies.overruns || !state) return;
  const skulk_options *options = script->sim->options;
  uint32_t overruns = state->tally->overruns;
  lower(&script->sandbox.budget.work, options->turn_work / (4ULL * overruns + 1), LEAST_WORK);
  lower(&script->sandbox.budget.bytes, options->turn_bytes >> (overruns < MOST_HALVINGS ? overruns : MOST_HALVINGS),
        LEAST_BYTES);
}

void sk_note_overrun(SkScript *script, const SkAgent *agent) {
  sk_top_scope(agent)->state->tally->overruns++;
  script->tallies.overruns = true;
}

void sk_tallies_free(SkScript *script) {
  sk_map_free(script->memory, &script->tallies.by_state);
  sk_map_free(script->memory, &script->tallies.transitions);
  sk_arena_free(&script->tallies.arena);
}

void sk_turn_begin(SkScript *script, SkAgent *agent) {
  SK_ASSERT(!script->turn.task);
  script->turn.agent = agent;
  script->turn.random = &agent->actor.random;
  script->turn.number++;
  script->turn.id_before = script->sim->last_id;
  script->turn.wall_before = script->sim->physics.walls.last_group;
  script->sandbox.budget = sk_turn_budget(script);
  sk_lessen_budget(script, sk_top_scope(agent)->state);
  if (script->code.sharing.has_own)
    sk_see_as(script->sandbox.main, agent->behaviour ? sk_behaviour_viewer(script, agent->behaviour) : NULL);
}

void sk_agent_unsettle(SkScript *script, SkAgent *agent) {
  if (!agent->unsettled) agent->unsettled = SK_PUSH(script->memory, script->scheduler.unsettled, agent);
}

/* What scripts can pile up outside Lua. */
static size_t bytes_beside_lua(const SkScript *script) {
  enum { BYTES_PER_TYPE = 4096 };
  return (script->scheduler.task_count + script->scheduler.timer_count) * sizeof(SkTask) +
         script->code.behaviours.count * BYTES_PER_TYPE + script->sim->landmark_bytes + script->names->pinned_bytes;
}

void sk_check_heap(lua_State *L, bool wants_room) {
  SkScript *script = sk_script_of(L);
  uint64_t limit = script->sim->options->heap_bytes, beside = bytes_beside_lua(script);
  /* Catalogs are in the heap, and the scripts did not ask for them. */
  limit += script->code.catalog_bytes;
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
