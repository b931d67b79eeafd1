#include "script/run/runaways.h"

#include "script/values/arguments.h"

enum {
  LEAST_WORK = 1000,
  HUNDREDS = 256,   /* of runaways in one loop, below which the least is doubled */
  FREE_CAUSES = 2,  /* different mistakes in a tick, after which each lessens everyone's budget for that tick */
  LEAST_SHARE = 64, /* of a budget, that is left to those who have nothing in common with a runaway */
  FLOOD_WORK = 16000,
  REFUSAL_WEIGHT = 8, /* a flood reaches its limit with much of its budget unspent */
  SMALL_BYTES = 256 << 10,
  LEAST_BYTES = 16 << 10,
  MOST_COUNTED = 1 << 20,
  MOST_CHANGES = 100,
  LEAST_CHANGES = 12,
  FEW_MADE = 8,
  BOMB_FAMILY = 256, /* the fewest that are worth taking back */
  SMALL_FAMILY = 32,
  LONGEST_CYCLE = 8
};

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t halved(uint64_t amount, uint64_t times) { return amount >> smaller(times, 63); }
static uint64_t bit_of(uint64_t loop) { return (uint64_t)1 << (loop >> 58); }

static uint64_t count_in_tick(const SkScript *script, uint64_t loop) {
  const SkKeyed *entry = sk_map_find(&script->runaways.by_loop, loop);
  return entry ? entry->number : 0;
}

/* Gives the count before. */
static uint64_t add_in_tick(SkScript *script, uint64_t loop, uint32_t weight) {
  script->runaways.any = true;
  SkKeyed *entry = script->sim->step_is_coming ? sk_map_put(script->memory, &script->runaways.by_loop, loop) : NULL;
  if (!entry) return UINT64_MAX;
  entry->number += weight;
  return entry->number - weight;
}

/* ---- Budgets ---- */

void sk_runaways_restrain(SkScript *script, const SkState *state) {
  const SkRunaways *runaways = &script->runaways;
  const skulk_options *options = script->sim->options;
  SkBudget *budget = &script->sandbox.budget;
  if (!state || (!state->tally->overruns && !runaways->by_loop.count)) return;
  budget->review_at = options->turn_work > LEAST_WORK ? (int64_t)options->turn_work - LEAST_WORK : 0;
  /* Frames cannot be read in the allocator, so bytes go by the state alone. */
  uint64_t all = options->turn_bytes, bytes = all, gluts = state->tally->gluts;
  if (runaways->gluts > FREE_CAUSES) bytes = larger(halved(all, runaways->gluts - FREE_CAUSES), all / LEAST_SHARE);
  if (gluts)
    bytes = smaller(bytes, larger(halved(all, gluts + runaways->gluts),
                                  larger(smaller(all / gluts / 4, SMALL_BYTES), LEAST_BYTES)));
  if (budget->bytes > (int64_t)bytes) budget->bytes = (int64_t)bytes;
}

/* Each of the two series has a small sum, however long it is. */
static uint64_t work_allowed(const SkScript *script, const SkTally *tally, uint64_t loop) {
  uint64_t all = script->sim->options->turn_work, causes = smaller(script->runaways.causes, MOST_COUNTED);
  uint64_t alike =
      smaller(larger(count_in_tick(script, loop), tally->loops & bit_of(loop) ? tally->overruns : 0), MOST_COUNTED);
  uint64_t shares = causes > FREE_CAUSES ? smaller((causes - 1) * (causes - 1), LEAST_SHARE) : 1;
  return smaller(larger(all / larger(4 * alike * alike + 1, shares), alike < HUNDREDS ? 2 * LEAST_WORK : LEAST_WORK),
                 all);
}

int64_t sk_runaways_review(void *owner) {
  SkScript *script = owner;
  SkBudget *budget = &script->sandbox.budget;
  const SkState *state = script->turn.agent ? sk_top_scope(script->turn.agent)->state : NULL;
  if (!state) return budget->review_at = 0;
  int64_t all = (int64_t)script->sim->options->turn_work, spent = all - budget->work;
  int64_t withheld = all - (int64_t)work_allowed(script, state->tally, sk_sandbox_loop(&script->sandbox));
  /* It may yet come to another loop, so it is looked at again when it has spent as much more. */
  int64_t next = budget->work - (spent > LEAST_WORK ? spent : LEAST_WORK);
  budget->review_at = next > withheld ? next : withheld;
  return withheld;
}

static void count_runaway(SkScript *script, SkTally *tally, uint64_t loop, uint32_t weight) {
  bool is_glut = script->sandbox.stop == SK_STOP_MEMORY;
  /* The next should get less than this one spent, which for a recursion is a small part of the budget. */
  int64_t all = (int64_t)script->sim->options->turn_work, spent = all - script->sandbox.budget.work;
  if (!script->sandbox.budget.review_at && spent > LEAST_WORK && spent < all)
    weight = (uint32_t)smaller(larger(weight, (uint64_t)sqrt((double)all / (double)spent)), MOST_COUNTED);
  uint64_t before = add_in_tick(script, loop, weight);
  script->runaways.causes += !before && !tally->overruns;
  script->runaways.gluts += is_glut && !tally->gluts && before != UINT64_MAX;
  tally->loops |= bit_of(loop);
  tally->overruns = (uint32_t)smaller((uint64_t)tally->overruns + weight, MOST_COUNTED);
  tally->gluts = (uint32_t)smaller((uint64_t)tally->gluts + is_glut, MOST_COUNTED);
}

/* A runaway loop can make tens of thousands of things on one spot, which would slow every later tick. So can thousands
 * of them that are each stopped early. */
static void take_back_flood(lua_State *L) {
  const SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  uint32_t few = script->sandbox.budget.review_at ? 1 : FEW_MADE;
  for (uint32_t id = script->turn.id_before; sim->last_id - script->turn.id_before > few && id < sim->last_id; id++) {
    SkActor *actor = sk_actor_by_id(sim, id + 1);
    if (actor && !script->memory->failed) sk_agent_despawn(L, sk_agent_of(actor));
  }
  SkWalls *walls = &sim->physics.walls;
  for (uint32_t group = walls->last_group;
       walls->last_group - script->turn.wall_before > few && group > script->turn.wall_before; group--) {
    if (group != sim->cells.walls) sk_sim_remove_wall(sim, group);
  }
}

/* ---- Fork bombs: types that were refused the spawning of each other, or of themselves ---- */

static SkName refused_to(const SkScript *script, SkName type) {
  const SkBehaviour *behaviour = sk_map_pointer(&script->code.behaviours, type);
  return behaviour ? behaviour->stateless.tally->refused : 0;
}

static bool leads_to(const SkScript *script, SkName from, SkName to) {
  for (int steps = 0; steps < LONGEST_CYCLE && from; steps++) {
    from = refused_to(script, from);
    if (from == to) return true;
  }
  return false;
}

static uint64_t family_size(const SkScript *script, const SkAgent *agent) {
  const SkKeyed *family = sk_map_find(&script->sim->family_sizes, agent->actor.family);
  return family ? family->number : 0;
}

static void take_back_bomb(lua_State *L, const SkAgent *culprit) {
  SkScript *script = sk_script_of(L);
  const SkPhysics *physics = &script->sim->physics;
  /* By place, since a despawn leaves the roster where it is. */
  for (size_t at = physics->everyone.members.count; at > 0 && !script->memory->failed; at--) {
    SkMember member = physics->everyone.members.items[at - 1];
    if (member.id <= culprit->actor.family) return;
    if (!sk_member_lives(physics, member)) continue;
    SkAgent *agent = sk_agent_of(sk_actor_of_body(script->sim, member.body));
    if (agent == culprit || agent->actor.family != culprit->actor.family ||
        !leads_to(script, culprit->actor.type, agent->actor.type))
      continue;
    agent->overran = true; /* or its `exit` might spawn more */
    sk_agent_despawn(L, agent);
  }
}

static void judge_spawner(lua_State *L, const SkAgent *agent, SkName wanted) {
  SkScript *script = sk_script_of(L);
  if (agent->actor.family == agent->actor.id || family_size(script, agent) < BOMB_FAMILY) return;
  SkName type = agent->actor.type;
  script->runaways.any = true;
  if (!leads_to(script, type, type)) agent->behaviour->stateless.tally->refused = wanted;
  if (leads_to(script, type, type)) take_back_bomb(L, agent);
}

void sk_runaways_check_spawn(lua_State *L, const SkAgent *parent, SkName type) {
  SkScript *script = sk_script_of(L);
  SkName own = parent->actor.type;
  const char *refusal = sk_hoard_refusal(L, SK_HOARD_SPAWNS, (uint32_t)family_size(script, parent), 1);
  if (refusal) {
    sk_runaways_note_refusal(script, type);
    sk_raise(L, "%s", refusal);
  }
  if (!script->runaways.any || refused_to(script, own) != type || !leads_to(script, own, own) ||
      family_size(script, parent) < SMALL_FAMILY)
    return;
  sk_runaways_note_refusal(script, type);
  sk_raise(L,
           "too many spawns: '%s' has multiplied up to max_children or max_actors, so a family of them may now have "
           "%d; give each generation a count that runs out",
           sk_text_of(script, own), SMALL_FAMILY);
}

/* ---- Faults ---- */

void sk_runaways_note_refusal(SkScript *script, SkName type) {
  script->runaways.refused_turn = script->turn.number;
  script->runaways.refused_loop = sk_sandbox_loop(&script->sandbox);
  script->runaways.refused_type = type;
}

void sk_runaways_judge(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  SkRunaways *runaways = &script->runaways;
  SkTally *tally = sk_top_scope(agent)->state->tally;
  if (script->sandbox.stop > SK_STOP_CANCEL && !agent->overran) {
    agent->overran = true;
    count_runaway(script, tally, sk_sandbox_loop(&script->sandbox), 1);
    take_back_flood(L);
  } else if (runaways->refused_turn == script->turn.number && agent == script->turn.agent) {
    runaways->refused_turn = 0;
    /* One that came to the limit by slow degrees has cost this tick nothing. */
    if ((int64_t)script->sim->options->turn_work - script->sandbox.budget.work > FLOOD_WORK)
      count_runaway(script, tally, runaways->refused_loop, REFUSAL_WEIGHT);
    if (runaways->refused_type) judge_spawner(L, agent, runaways->refused_type);
  }
}

/* ---- Loops of states, which go by the type. A loop's own number is odd. ---- */

int sk_runaways_most_changes(const SkScript *script, const SkAgent *agent) {
  return (int)larger(MOST_CHANGES / (count_in_tick(script, (uint64_t)agent->actor.type * 2) / 8 + 1), LEAST_CHANGES);
}

void sk_runaways_note_changes(SkScript *script, const SkAgent *agent) {
  add_in_tick(script, (uint64_t)agent->actor.type * 2, 1);
}

void sk_runaways_end_tick(SkScript *script) {
  sk_map_free(script->memory, &script->runaways.by_loop);
  script->runaways.causes = script->runaways.gluts = 0;
}

void sk_runaways_pardon(SkScript *script) {
  SK_EACH_ENTRY (entry, script->tallies.by_state) {
    SkTally *tally = entry->pointer;
    tally->loops = tally->overruns = tally->gluts = tally->refused = 0;
  }
  script->runaways.any = false;
}
