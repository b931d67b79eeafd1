/* Sharing out a tick's searching among the treks that have asked for a way. */
#include "base/hash.h"
#include "sim/moves/ground_internal.h"

enum { WORK_PER_TICK = 40000, WORK_PER_SEARCH = 16 };
#define LEAST_SPEED 1e-3

static SkQuest quest_of(const SkSim *sim, const SkTerrain *terrain, uint32_t index) {
  double speed = sk_mover(sim, index)->speed / sk_actor_pace(sk_actor_of_body(sim, index));
  SkQuest quest = sk_quest_of(terrain, sk_max(speed, LEAST_SPEED));
  quest.from = sk_terrain_flip(terrain, sk_body(&sim->physics, index)->position);
  return quest;
}

uint64_t sk_trek_terms(SkSim *sim, uint32_t index) {
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  SkQuest quest = quest_of(sim, &terrain, index);
  return sk_hash_double(quest.kind, quest.speed);
}

SkVec sk_trek_aim(const SkSim *sim, const SkTerrain *terrain, const SkMover *mover) {
  if (!mover->trek->quarry.id) return sk_terrain_flip(terrain, mover->target);
  const SkBody *quarry = sk_body(&sim->physics, mover->trek->quarry.body);
  double legs = terrain->down > 0 ? terrain->extent.max.y : -terrain->extent.min.y;
  return sk_add(sk_terrain_flip(terrain, quarry->position), sk_vec(0, quarry->half_y - legs));
}

/* The moving body on which it would stand at a point, or SK_NONE. */
static uint32_t platform_at(SkSim *sim, uint32_t index, SkVec point, SkFoothold *hold) {
  if (!sim->physics.kinematic.count && !sk_walker(&sim->physics, index)->ground.id) return SK_NONE;
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  double reach = sk_terrain_size(&terrain).y * 0.75;
  sk_terrain_gather_at(&terrain, index, sk_terrain_flip(&terrain, point), sk_vec(1, reach));
  terrain.passed = sk_mover(sim, index)->trek->quarry.id;
  uint32_t own = sk_walker_ground(&sim->physics, index);
  bool found = sk_terrain_ground(&terrain, point, reach, reach, hold) == SK_FOUND_GROUND && hold->wall == SK_NONE;
  return found && (hold->body == own || sk_body(&sim->physics, hold->body)->rig->type == SK_KINEMATIC) ? hold->body
                                                                                                       : SK_NONE;
}

/* False if there is nowhere to go. */
static bool choose_goal(SkSim *sim, uint32_t index, SkTerrain *terrain, uint64_t kind) {
  const SkMover *mover = sk_mover(sim, index);
  SkTrek *trek = mover->trek;
  SkVec aim = sk_trek_aim(sim, terrain, mover), size = sk_terrain_size(terrain);
  SkVec slack = {size.x / 2 + SK_NEAR_ENOUGH, size.y * 0.75};
  if (trek->quarry.id) slack.x += sk_body(&sim->physics, trek->quarry.body)->half_x;
  SkFoothold hold;
  trek->goal = trek->aim = aim;
  trek->is_aloft = platform_at(sim, index, aim, &hold) != SK_NONE;
  if (trek->is_aloft) return true;
  bool has_ground = sk_chart_resolve(&sim->treks->chart, terrain, kind, slack, &trek->goal, &trek->tread);
  double height = trek->goal.y - aim.y;
  if (trek->quarry.id) trek->is_aloft = !has_ground || height > slack.y;
  bool is_too_high = height > sk_leap_highest(terrain) + size.y;
  return trek->quarry.id || (has_ground && !is_too_high) || mover->options & SK_MOVE_NEAREST;
}

/* One that stands on a body starts from all of its top; or, while that moves, from just where it is. */
static void start_on_body(SkSim *sim, uint32_t index, SkQuest *quest) {
  uint32_t ground = sk_walker_ground(&sim->physics, index);
  if (ground == SK_NONE || sk_body(&sim->physics, ground)->rig->type == SK_STATIC) return;
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  terrain.bodies = &ground;
  terrain.body_count = 1;
  SkFoothold hold;
  quest->on_body = true;
  quest->body_is_still = sk_same(sk_body(&sim->physics, ground)->measured, sk_vec(0, 0)) &&
                         !sk_bits_have(&sim->moving, ground) &&
                         sk_terrain_ground(&terrain, quest->from, SK_SOLE, SK_SOLE, &hold) == SK_FOUND_GROUND;
  quest->platform = (SkTread){{quest->from.x, quest->from.x}, quest->from.y, 0};
  if (quest->body_is_still)
    quest->platform =
        (SkTread){{hold.ends[0], hold.ends[1]}, hold.at.y + (hold.ends[0] - hold.at.x) * hold.slope, hold.slope};
}

static void answer(SkSim *sim, uint32_t index, SkTrekState state) {
  SkTrek *trek = sk_mover(sim, index)->trek;
  trek->state = state;
  if (state != SK_TREK_WALKING) trek->leaps.count = 0;
  trek->asked = trek->steps = trek->next = 0;
  trek->terms = sk_trek_terms(sim, index);
  trek->revision = sim->physics.walls.revision;
  trek->ticks_to_look = sk_trek_ticks_between_looks(sim);
}

/* Whether its goal is on the body that it rides. */
static bool shares_platform(SkSim *sim, uint32_t index) {
  SkTrek *trek = sk_mover(sim, index)->trek;
  SkFoothold hold;
  uint32_t ground = sk_walker_ground(&sim->physics, index);
  if (!trek->is_aloft || ground == SK_NONE || platform_at(sim, index, trek->goal, &hold) != ground) return false;
  trek->end = hold.at;
  trek->leaps.count = 0;
  trek->falls_short = trek->is_aloft = false;
  return true;
}

static void search_for(SkSim *sim, uint32_t index) {
  SkChart *chart = &sim->treks->chart;
  const SkMover *mover = sk_mover(sim, index);
  SkTrek *trek = mover->trek;
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  SkQuest quest = quest_of(sim, &terrain, index);
  sk_chart_charge(chart, WORK_PER_SEARCH);
  trek->last = quest.from;
  if (!trek->steps && !choose_goal(sim, index, &terrain, quest.kind)) {
    answer(sim, index, SK_TREK_NO_PATH);
    return;
  }
  if (shares_platform(sim, index)) {
    answer(sim, index, SK_TREK_WALKING);
    return;
  }
  quest.goal = trek->goal;
  start_on_body(sim, index, &quest);
  /* A search that had to begin again in every tick would never catch up, so it takes what it needs. */
  bool is_urgent = trek->steps && (trek->revision != sim->physics.walls.revision || quest.on_body);
  trek->revision = sim->physics.walls.revision;
  SkQuestEnd end = sk_chart_search(chart, &terrain, &quest, &trek->steps, is_urgent ? SIZE_MAX : WORK_PER_TICK);
  if (end == SK_QUEST_GOES_ON) {
    trek->state = SK_TREK_LOST;
    return;
  }
  trek->falls_short = end != SK_QUEST_ARRIVES;
  bool will_do =
      end == SK_QUEST_ARRIVES || (end == SK_QUEST_FALLS_SHORT && (mover->options & SK_MOVE_NEAREST || trek->is_aloft));
  bool rides = quest.on_body && !quest.body_is_still;
  if (rides && end != SK_QUEST_ARRIVES && (!trek->is_aloft || chart->best == 0)) {
    /* It may yet be carried to where there is a way. */
    answer(sim, index, SK_TREK_RIDING);
    return;
  }
  if (will_do) trek->end = sk_chart_way(chart, &terrain, &trek->leaps);
  answer(sim, index, will_do ? SK_TREK_WALKING : SK_TREK_NO_PATH);
}

static bool is_ready(SkSim *sim, uint32_t index, const SkTrek *trek) {
  SkPhysics *physics = &sim->physics;
  if (trek->state == SK_TREK_LEAPING || trek->state == SK_TREK_HOPPING ||
      sk_body(physics, index)->flags & SK_BODY_FROZEN)
    return false;
  if (trek->quarry.id && !sk_member_lives(physics, trek->quarry)) return false;
  if (!sk_walker_settle(physics, index)->grounded) return false;
  uint32_t ground = sk_walker_ground(physics, index);
  return ground == SK_NONE || !sk_body_walks(physics, ground);
}

void sk_treks_search(SkSim *sim) {
  SkTreks *treks = sim->treks;
  if (!treks || !treks->count || !sim->physics.walkers) return;
  const SkBits *members = &sim->physics.walkers->members;
  bool is_under_way = false;
  treks->askers.count = 0;
  for (size_t word = 0; word < members->count; word++) {
    for (uint64_t due = members->items[word] & sim->moving.items[word]; due;) {
      uint32_t index = sk_bits_pop(&due, word);
      SkTrek *trek = sk_mover(sim, index)->kind == SK_MOVE_TREK ? sk_mover(sim, index)->trek : NULL;
      if (!trek || !trek->asked) continue;
      if (!is_ready(sim, index, trek)) {
        trek->steps = 0;
        continue;
      }
      is_under_way |= trek->steps > 0;
      SK_PUSH(sim->memory, treks->askers, (SkKeyed){trek->steps ? 0 : (uint64_t)trek->asked, {index}});
    }
  }
  if (!treks->askers.count) return;
  sk_sort_keyed(sim->memory, &treks->askers);
  sk_chart_begin_tick(&treks->chart, is_under_way);
  SK_EACH (const SkKeyed, asker, treks->askers) {
    if (treks->chart.work < WORK_PER_TICK) search_for(sim, (uint32_t)asker->number);
  }
}

void sk_treks_code(SkCodec *codec, SkSim *sim, bool same_walls) {
  SkChart *chart = sim->treks ? &sim->treks->chart : NULL;
  if (chart && codec->reading) sk_chart_free(chart);
  if (sk_code_flag(codec, chart && chart->paid.count && chart->revision == sim->physics.walls.revision)) {
    if (!sk_treks(sim)) sk_code_out_of_memory(codec);
    sk_chart_code(codec, &sim->treks->chart);
  }
  if (same_walls || !sim->treks) return;
  sk_chart_free(&sim->treks->chart);
  for (uint32_t index = 0; index < sim->physics.bodies.count; index++) {
    if (sk_mover(sim, index)->kind == SK_MOVE_TREK) sk_mover(sim, index)->trek->terms = 0;
  }
}

SkTreks *sk_treks(SkSim *sim) {
  if (!sim->treks) sim->treks = sk_mem_alloc(sim->memory, sizeof *sim->treks);
  if (sim->treks) sim->treks->chart.physics = &sim->physics;
  return sim->treks;
}

size_t sk_treks_bytes(const SkSim *sim) { return sim->treks ? sk_chart_bytes(&sim->treks->chart) : 0; }

void sk_treks_free(SkSim *sim) {
  if (!sim->treks) return;
  sk_chart_free(&sim->treks->chart);
  SK_RELEASE(sim->memory, sim->treks->askers);
  SK_RELEASE(sim->memory, sim->treks->being_read);
  sk_mem_free(sim->memory, sim->treks, sizeof *sim->treks);
}
