#include "nav/atlas.h"

#include "base/hash.h"

#define GRAZE 0.01
/* From a corner of the room, a round body's nearest place is this many radii away. */
#define CORNER_REACH 1.5
enum {
  SWEEP_TICKS = 16,
  IDLE_GUIDE_TICKS = 120,
  IDLE_TILE_TICKS = 4096,
  MANY_MESHES = 256,
  MANY_TILE_BYTES = 64 << 20,
  GUIDES_COMPARED = 32,
  MANY_SEEKERS = 3,        /* with this many after a goal, the next gets a flow field */
  LEADS_PER_SEEKER = 8192, /* about what one search alone makes in a large level */
  MOST_SEEDS = 256,
  GUIDE_COST = 40,
  /* A search that has taken this many steps asks whether its body is shut in, by a quarter as many from there. */
  STEPS_BEFORE_DOUBT = 4096
};

void sk_atlas_init(SkAtlas *atlas, SkPhysics *physics, SkMemory *memory) {
  *atlas = (SkAtlas){.physics = physics, .tiles.memory = memory};
}

/* ---- Meshes ---- */

static uint64_t hash_point(uint64_t hash, SkVec point) {
  return sk_mix(sk_hash_double(sk_mix(sk_hash_double(hash, point.x)), point.y));
}

/* Of all but its time and its plugs. */
static uint64_t hash_survey(const SkAtlas *atlas, const SkSurvey *survey) {
  return hash_point(hash_point(sk_build_hash(&survey->build, atlas->physics->names), survey->bounds.min),
                    survey->bounds.max);
}

static uint64_t mesh_key(const SkAtlas *atlas, const SkSurvey *survey) {
  uint64_t key = sk_hash_u64(hash_survey(atlas, survey), survey->revision);
  for (size_t i = 0; i < survey->plugs.count; i++) key = sk_hash_u64(key, sk_plug_hash(survey->plugs.items[i]));
  return sk_mix(key) | 1;
}

static SkMesh *mesh_for(SkAtlas *atlas, const SkSurvey *survey) {
  SkMemory *memory = atlas->physics->memory;
  SkKeyed *entry = sk_map_put(memory, &atlas->meshes_by_key, mesh_key(atlas, survey));
  if (!entry || entry->pointer) return entry ? entry->pointer : NULL;
  SkMesh *mesh = SK_RESERVE(memory, atlas->meshes, atlas->meshes.count + 1) ? sk_mem_alloc(memory, sizeof *mesh) : NULL;
  if (!mesh) return NULL;
  *mesh = (SkMesh){.walls = &atlas->physics->walls, .tiles = &atlas->tiles, .survey = *survey, .key = entry->key};
  return entry->pointer = atlas->meshes.items[atlas->meshes.count++] = mesh;
}

static void make_survey(const SkAtlas *atlas, const SkRequest *request, SkSurvey *survey) {
  sk_build_of(&survey->build, atlas->physics, request->body);
  sk_build_round_up(&survey->build);
  survey->bounds = request->bounds;
  survey->revision = atlas->physics->walls.revision;
  survey->last_serial = atlas->physics->walls.last_serial;
  survey->plugs.count = 0;
  for (size_t i = 0; request->plugs && i < request->plugs->count; i++) {
    SkPlug plug = request->plugs->items[i];
    SkVec apart = sk_sub(request->goal.at, plug.at), reach = sk_add(plug.half, survey->build.shape.half);
    /* There is no way round one that stands on the goal. */
    if (fabs(apart.x) > reach.x || fabs(apart.y) > reach.y) survey->plugs.items[survey->plugs.count++] = plug;
  }
}

SkPlace sk_place_of_body(const SkAtlas *atlas, SkMesh *mesh, uint32_t index) {
  const SkBody *body = sk_body(atlas->physics, index);
  SkPlace place = sk_mesh_place(mesh, body->position, CORNER_REACH * sk_rig_radius(body->rig));
  if (place.cell != SK_NONE || mesh->survey.plugs.count || !sk_body_is_buried(atlas->physics, index)) return place;
  return sk_mesh_place(mesh, body->position, INFINITY);
}

/* ---- Goals ---- */

/* The search for where a body can stand, to be at a goal that is too near a wall for it or is itself in the way. */
typedef struct Approach {
  SkSight sight;
  SkVec goal;
  double reach;
  SkPlace nearest;
  SkField *from_any_side; /* if not null, every such place is a seed of it */
} Approach;

static double consider_approach(void *user, SkPlace place) {
  static const SkShape point = {0};
  Approach *approach = user;
  if (!sk_sight_is_clear(&approach->sight, &point, place.at, approach->goal)) return approach->reach;
  SkField *field = approach->from_any_side;
  if (field) {
    if (field->seeds.count < MOST_SEEDS) SK_PUSH(field->memory, field->seeds, place.at);
    return approach->reach;
  }
  approach->nearest = place;
  return approach->reach = sk_distance(place.at, approach->goal) - GRAZE;
}

static SkPlace place_of_goal(SkAtlas *atlas, SkMesh *mesh, uint32_t body, SkGoal goal, SkField *from_any_side) {
  SkPlace place = sk_mesh_place(mesh, goal.at, 0);
  if (place.cell != SK_NONE) return place;
  Approach approach = {
      {atlas->physics, &mesh->survey.build, NULL, goal.quarry, GRAZE}, goal.at, 0, place, from_any_side};
  approach.reach = CORNER_REACH * sk_rig_radius(sk_body(atlas->physics, body)->rig);
  if (goal.quarry.id) approach.reach += sk_rig_radius(sk_body(atlas->physics, goal.quarry.body)->rig);
  sk_mesh_visit_near(mesh, goal.at, approach.reach, consider_approach, &approach);
  return approach.nearest;
}

static double measure_drift(SkAtlas *atlas, const SkGuide *guide, uint32_t body) {
  const SkField *field = &guide->field;
  if (!sk_member_lives(atlas->physics, guide->goal.quarry)) return INFINITY;
  SkGoal now = {sk_body(atlas->physics, guide->goal.quarry.body)->position, guide->goal.quarry};
  if (!sk_guide_flows(guide) || !field->seeds.count || sk_same(now.at, guide->goal.at))
    return sk_distance(now.at, guide->goal.at);
  SkPlace place = place_of_goal(atlas, field->mesh, body, now, NULL);
  uint32_t lead = sk_field_lead(field, place);
  return lead == SK_NONE || 2 * lead >= field->first_short ? INFINITY : sk_field_distance(field, lead, place.at);
}

double sk_guide_drift(SkAtlas *atlas, SkGuide *guide, uint32_t body) {
  if (!guide->goal.quarry.id) return 0;
  if (guide->drift_tick != atlas->tick) guide->drift = measure_drift(atlas, guide, body);
  guide->drift_tick = atlas->tick;
  return guide->drift;
}

/* ---- Guides ---- */

SkGuide *sk_atlas_add_guide(SkAtlas *atlas, uint64_t serial, uint64_t key, const SkSurvey *survey) {
  SkMemory *memory = atlas->physics->memory;
  SkMesh *mesh = survey ? mesh_for(atlas, survey) : NULL;
  SkKeyed *entry = key ? sk_map_put(memory, &atlas->guides_by_goal, key) : NULL;
  if ((survey && !mesh) || (key && !entry) || !SK_RESERVE(memory, atlas->guides, atlas->guides.count + 1)) return NULL;
  SkGuide *guide = sk_mem_alloc(memory, sizeof *guide);
  if (!guide) return NULL;
  *guide = (SkGuide){.field = {.memory = memory, .mesh = mesh}, .serial = serial, .key = key};
  if (entry) {
    guide->older = entry->pointer;
    entry->pointer = guide;
  }
  if (mesh) {
    mesh->users++;
    guide->judged = guide->revision = survey->revision;
    guide->last_serial = survey->last_serial;
  }
  atlas->physics->walls.watched = true;
  return atlas->guides.items[atlas->guides.count++] = guide;
}

static void collect_work(SkAtlas *atlas, SkField *field) {
  atlas->work -= field->work;
  field->work = 0;
}

static SkGuide *new_guide(SkAtlas *atlas, const SkRequest *request, const SkSurvey *survey, uint64_t key,
                          bool directed) {
  SkGuide *guide = sk_atlas_add_guide(atlas, ++atlas->last_serial, key, survey);
  if (!guide) return NULL;
  SkField *field = &guide->field;
  SkGoal goal = guide->goal = request->goal;
  field->errand = (SkErrand){.goal = goal.at, .directed = directed, .nearest = request->nearest};
  if (directed) field->errand.start = sk_place_of_body(atlas, field->mesh, request->body).at;
  bool fixed = goal.quarry.id && sk_body(atlas->physics, goal.quarry.body)->rig->type == SK_STATIC;
  SkPlace place = place_of_goal(atlas, field->mesh, request->body, goal, fixed ? field : NULL);
  if (place.cell != SK_NONE) SK_PUSH(field->memory, field->seeds, place.at);
  sk_field_begin(field);
  atlas->bulk += sk_field_bulk(field);
  atlas->work -= GUIDE_COST;
  collect_work(atlas, field);
  return guide;
}

/* Such a search is the dearest, and is likely to be made again. */
static bool has_failed(const SkGuide *guide) {
  return !guide->field.mesh && (!guide->field.posts.count || guide->field.first_short == 0);
}

SkGuide *sk_atlas_guide(SkAtlas *atlas, const SkRequest *request) {
  SkSurvey survey;
  make_survey(atlas, request, &survey);
  uint64_t key = sk_hash_u64(hash_survey(atlas, &survey), (uint64_t)request->goal.quarry.id << 1 | request->nearest);
  key = request->plugs ? 0 : (request->goal.quarry.id ? sk_mix(key) : hash_point(key, request->goal.at)) | 1;
  /* Of those that will do, the one that has spread farthest has the least left to search. */
  SkGuide *best = NULL, *guide = key && !request->alone ? sk_map_pointer(&atlas->guides_by_goal, key) : NULL;
  size_t seekers = 0, many = MANY_SEEKERS;
  for (int compared = 0; guide && compared < GUIDES_COMPARED; guide = guide->older) {
    /* A few whom a door has cut off do not call for a large field to be made again. */
    if (guide->revision >= request->revision) {
      seekers += guide->users + has_failed(guide);
    } else if (guide->field.leads.count / LEADS_PER_SEEKER > many) {
      many = guide->field.leads.count / LEADS_PER_SEEKER;
    }
    compared += guide->users || guide->field.mesh;
    if (sk_guide_flows(guide) && guide->revision >= request->revision && !sk_guide_is_old(atlas, guide) &&
        (!best || sk_field_reach(&guide->field) > sk_field_reach(&best->field)) &&
        sk_guide_drift(atlas, guide, request->body) <= request->drift) {
      best = guide;
    }
  }
  bool alone = (seekers < many && seekers < GUIDES_COMPARED / 2) || atlas->bulk >= SK_MOST_BULK;
  if (!best) best = new_guide(atlas, request, &survey, key, alone);
  if (best) best->users++;
  return best;
}

void sk_guide_release(SkAtlas *atlas, SkGuide *guide) {
  if (!guide) return;
  SK_ASSERT(guide->users > 0);
  guide->users--;
  guide->last_used = atlas->tick;
}

/* ---- Searching ---- */

/* Makes a search begin again, from the nearest place to its goal that a flood has reached. */
static void settle_for_nearest(SkField *search, const SkField *flood) {
  SkField lesser = {.memory = search->memory, .mesh = search->mesh, .errand = search->errand, .work = search->work};
  SkVec goal = search->errand.goal, nearest = search->errand.start;
  SK_EACH (const SkLead, lead, flood->leads) {
    SkVec place = sk_cell_nearest(&flood->stays.items[lead->stay].tile->cells[lead->cell], goal);
    if (sk_distance(place, goal) < sk_distance(nearest, goal)) nearest = place;
  }
  lesser.errand.nearest = false;
  lesser.errand.falls_short = true;
  sk_field_free(search);
  *search = lesser;
  SK_PUSH(search->memory, search->seeds, nearest);
  sk_field_begin(search);
}

/* Spares a search a whole level if all that can be reached from its start is a small place with no seed. True if it
 * then has no more to do. */
static bool give_up_if_shut_in(SkAtlas *atlas, SkField *search) {
  SkField flood = {.memory = search->memory, .mesh = search->mesh};
  SK_PUSH(flood.memory, flood.seeds, search->errand.start);
  sk_field_begin(&flood);
  while (flood.steps < STEPS_BEFORE_DOUBT / 4 && sk_field_step(&flood)) continue;
  bool shut = !flood.frontier.count, settles = search->errand.nearest;
  SK_EACH (const SkVec, seed, search->seeds)
    shut &= sk_field_lead(&flood, sk_mesh_place(flood.mesh, *seed, 0)) == SK_NONE;
  if (shut && settles) settle_for_nearest(search, &flood);
  collect_work(atlas, &flood);
  sk_field_free(&flood);
  return shut && !settles;
}

static bool search_alone(SkAtlas *atlas, SkField *field, int64_t most_work) {
  SkPlace start = sk_mesh_place(field->mesh, field->errand.start, 0);
  bool done = start.cell == SK_NONE;
  if (!done && field->steps < STEPS_BEFORE_DOUBT) {
    done = sk_field_spread(field, start, most_work, STEPS_BEFORE_DOUBT) ||
           (field->steps == STEPS_BEFORE_DOUBT && give_up_if_shut_in(atlas, field));
  }
  done = done || sk_field_spread(field, start, most_work, UINT64_MAX) || sk_field_bulk(field) >= SK_MOST_BULK;
  collect_work(atlas, field);
  if (!done) return false;
  SkMesh *mesh = field->mesh;
  sk_field_keep_way(field, sk_field_lead(field, start), start.at);
  mesh->users--;
  return true;
}

SkSearchState sk_guide_search(SkAtlas *atlas, SkGuide *guide, uint32_t body, int64_t reserve, bool eldest,
                              uint32_t *post) {
  SkField *field = &guide->field;
  bool flows = sk_guide_flows(guide), room = atlas->bulk < SK_MOST_BULK || (eldest && !flows), done = true;
  int64_t most_work = room ? atlas->work - reserve : 0;
  atlas->bulk -= sk_field_bulk(field);
  if (flows) {
    SkPlace place = sk_place_of_body(atlas, field->mesh, body);
    done = place.cell == SK_NONE || sk_field_spread(field, place, most_work, UINT64_MAX);
    uint32_t lead = done ? sk_field_lead(field, place) : SK_NONE;
    *post = lead == SK_NONE ? SK_NONE : sk_field_bend(field, lead, place.at);
    collect_work(atlas, field);
  } else {
    done = !field->mesh || search_alone(atlas, field, most_work);
    *post = (uint32_t)field->posts.count - 1;
  }
  atlas->bulk += sk_field_bulk(field);
  return done ? SK_SEARCH_DONE : room ? SK_SEARCH_GOES_ON : SK_SEARCH_NO_ROOM;
}

/* ---- Upkeep ---- */

static void free_guide(SkAtlas *atlas, SkGuide *guide) {
  SkMemory *memory = atlas->physics->memory;
  atlas->bulk -= sk_field_bulk(&guide->field);
  if (guide->field.mesh) guide->field.mesh->users--;
  sk_field_free(&guide->field);
  SK_RELEASE(memory, guide->openings);
  sk_mem_free(memory, guide, sizeof *guide);
}

static bool is_worth_keeping(const SkAtlas *atlas, const SkGuide *guide) {
  return guide->key && (sk_guide_flows(guide) || has_failed(guide)) && atlas->bulk <= SK_MOST_BULK / 2 &&
         atlas->tick - guide->last_used < IDLE_GUIDE_TICKS && !sk_guide_is_old(atlas, guide);
}

static void drop_guides(SkAtlas *atlas, bool everything) {
  SkWalls *walls = &atlas->physics->walls;
  uint64_t oldest = walls->revision;
  size_t kept = 0;
  sk_map_clear(&atlas->guides_by_goal);
  SK_EACH (SkGuide *, item, atlas->guides) {
    SkGuide *guide = *item;
    if (everything || (!guide->users && !is_worth_keeping(atlas, guide))) {
      free_guide(atlas, guide);
      continue;
    }
    atlas->guides.items[kept++] = guide;
    SkKeyed *entry = guide->key ? sk_map_put(walls->memory, &atlas->guides_by_goal, guide->key) : NULL;
    guide->older = entry ? entry->pointer : NULL;
    if (entry) entry->pointer = guide;
    /* An old way is replaced with no look at what has changed. */
    if (guide->revision < oldest && (guide->field.mesh || !sk_guide_is_old(atlas, guide))) oldest = guide->revision;
  }
  atlas->guides.count = kept;
  walls->watched = kept > 0;
  sk_walls_forget(walls, oldest);
}

static void drop_meshes(SkAtlas *atlas, bool everything) {
  size_t kept = 0;
  SK_EACH (SkMesh *, item, atlas->meshes) {
    SkMesh *mesh = *item;
    bool wanted = mesh->survey.revision == atlas->physics->walls.revision && !mesh->survey.plugs.count &&
                  atlas->meshes.count <= MANY_MESHES;
    if (!everything && (mesh->users || wanted)) {
      atlas->meshes.items[kept++] = mesh;
      continue;
    }
    sk_map_remove(&atlas->meshes_by_key, mesh->key);
    sk_mesh_free(mesh);
    sk_mem_free(atlas->tiles.memory, mesh, sizeof *mesh);
  }
  atlas->meshes.count = kept;
}

static void drop_tiles(SkAtlas *atlas) {
  SkTileCache *tiles = &atlas->tiles;
  if (atlas->tick % IDLE_TILE_TICKS == 0) sk_tiles_drop(tiles, atlas->tick - IDLE_TILE_TICKS);
  /* Those that are in use are within the fields' bulk. */
  for (int64_t age = IDLE_TILE_TICKS; age && tiles->bytes > MANY_TILE_BYTES + atlas->bulk; age /= 4)
    sk_tiles_drop(tiles, atlas->tick + 1 - age);
}

void sk_atlas_begin_tick(SkAtlas *atlas, int64_t tick) {
  atlas->tiles.tick = atlas->tick = tick;
  atlas->work = (atlas->work < 0 ? atlas->work : 0) + SK_SEARCH_WORK_PER_TICK;
  if (tick % SWEEP_TICKS != 0 && !sk_atlas_is_overrun(atlas)) return;
  drop_guides(atlas, false);
  drop_meshes(atlas, false);
  drop_tiles(atlas);
}

void sk_atlas_free(SkAtlas *atlas) {
  SkMemory *memory = atlas->tiles.memory;
  drop_guides(atlas, true);
  drop_meshes(atlas, true);
  sk_tiles_drop(&atlas->tiles, INT64_MAX);
  SK_RELEASE(memory, atlas->guides);
  SK_RELEASE(memory, atlas->meshes);
  sk_map_free(memory, &atlas->guides_by_goal);
  sk_map_free(memory, &atlas->meshes_by_key);
  sk_atlas_init(atlas, atlas->physics, memory);
}

size_t sk_atlas_bytes(const SkAtlas *atlas) {
  size_t bytes = atlas->tiles.bytes + atlas->physics->walls.changes.capacity * sizeof(SkWallChange);
  SK_EACH (SkMesh *const, mesh, atlas->meshes) bytes += sizeof **mesh + (*mesh)->plots.capacity * sizeof(SkPlot);
  SK_EACH (SkGuide *const, guide, atlas->guides) bytes += sizeof **guide + sk_field_bytes(&(*guide)->field);
  return bytes;
}

void sk_atlas_mark_tags(const SkAtlas *atlas) {
  SK_EACH (SkMesh *const, mesh, atlas->meshes) sk_filter_mark((*mesh)->survey.build.filter);
  SK_EACH (const SkWallChange, change, atlas->physics->walls.changes) sk_filter_mark(change->wall.filter);
}

#ifdef SKULK_CHECKS
uint64_t sk_guide_token(const SkGuide *guide) { return guide ? sk_mix((uintptr_t)guide) : 0; }

void sk_atlas_validate(const SkAtlas *atlas, uint64_t uses) {
  const SkWalls *walls = &atlas->physics->walls;
  size_t bulk = 0, shared = 0;
  uint64_t mesh_uses = 0, stays = 0;
  SK_EACH (SkGuide *const, entry, atlas->guides) {
    const SkGuide *guide = *entry;
    const SkMesh *mesh = guide->field.mesh;
    SK_ASSERT(guide->revision <= guide->judged && guide->judged <= walls->revision);
    SK_ASSERT(guide->revision >= sk_walls_known_from(walls) || (!mesh && sk_guide_is_old(atlas, guide)));
    uses -= guide->users * sk_guide_token(guide);
    mesh_uses += mesh ? mesh->key : 0;
    bulk += sk_field_bulk(&guide->field);
    stays += guide->field.stays.count;
    shared += guide->key != 0;
  }
  SK_EACH_ENTRY (entry, atlas->guides_by_goal) {
    for (const SkGuide *guide = entry->pointer; guide; guide = guide->older, shared--)
      SK_ASSERT(guide->key == entry->key && shared > 0);
  }
  SK_EACH (SkMesh *const, mesh, atlas->meshes) mesh_uses -= (*mesh)->users * (*mesh)->key;
  SK_EACH_ENTRY (entry, atlas->tiles.by_key) stays -= ((const SkTile *)entry->pointer)->users;
  SK_ASSERT(uses == 0 && mesh_uses == 0 && stays == 0);
  SK_ASSERT(bulk == atlas->bulk && shared == 0 && walls->watched == (atlas->guides.count > 0));
}
#endif
