/* Goes through a map's objects and cells, and gathers what each is to become. */
#include <stdio.h>

#include "level/planner.h"

enum { MAX_WORK = 1 << 23, MAX_ROUTE_POINTS = 1 << 16 };

const char *sk_object_label(const SkMapObject *object, char out[SK_MAX_LABEL]) {
  const char *name = object->name[0] ? object->name : object->class_name;
  int used = object->id ? snprintf(out, SK_MAX_LABEL, "object %lu", (unsigned long)object->id)
                        : snprintf(out, SK_MAX_LABEL, "the %s at %g, %g", sk_figure_name(object->figure),
                                   object->origin.x, object->origin.y);
  if (name[0]) (void)snprintf(out + used, SK_MAX_LABEL - (size_t)used, " \"%.100s\"", name);
  return out;
}

bool sk_planner_fail(SkPlanner *planner, const SkMapObject *object, const char *format, ...) {
  if (planner->failed) return false;
  char label[SK_MAX_LABEL], cause[SK_MAX_MESSAGE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(cause, sizeof cause, format, args);
  va_end(args);
  planner->failed = true;
  return sk_fail_at(planner->error, SKULK_BAD_FILE, object->file, object->line, "%s: %s",
                    sk_object_label(object, label), cause);
}

bool sk_planner_spend(SkPlanner *planner, const SkMapObject *object, size_t work) {
  planner->work += work;
  if (planner->work <= MAX_WORK) return sk_planner_ok(planner);
  return sk_planner_fail(planner, object, "a map's walls and actors may have at most %d points and values in all",
                         MAX_WORK);
}

bool sk_planner_check_name(SkPlanner *planner, const SkMapObject *object, const char *name) {
  if (!name || strnlen(name, SK_MAX_NAME_LENGTH + 1) <= SK_MAX_NAME_LENGTH) return true;
  return sk_planner_fail(planner, object, "\"%.40s...\" is longer than the %d bytes of a name or a tag", name,
                         SK_MAX_NAME_LENGTH);
}

size_t sk_object_with_id(const SkPlanner *planner, uint64_t id) {
  const SkKeyed *entry = id ? sk_map_find(&planner->ids, id) : NULL;
  return entry ? (size_t)entry->number - 1 : SK_NO_OBJECT;
}

bool sk_name_is_taken(const SkPlanner *planner, const char *name) {
  return sk_map_find(&planner->names, sk_text_key(SK_ROLE_ROUTE, name)) ||
         sk_map_find(&planner->names, sk_text_key(SK_ROLE_ZONE, name));
}

size_t sk_lookup_cost(const SkMapObject *object) {
  size_t count = object->properties.length;
  for (const SkMapLayer *layer = object->layer; layer; layer = layer->group) count += layer->properties.length;
  return count / 32;
}

/* A shape that was nothing becomes a route or a zone once an actor or a marker points at it. */
static void mark_references(SkPlanner *planner, const skulk_value *value) {
  for (size_t i = 0; value->type == SKULK_TABLE && i < value->length; i++) {
    mark_references(planner, &value->as.entries[i].value);
  }
  size_t index = value->type == SK_REFERENCE ? sk_object_with_id(planner, value->as.actor) : SK_NO_OBJECT;
  if (index == SK_NO_OBJECT) return;
  SkVerdict *verdict = &planner->verdicts[index];
  SkObjectFigure figure = planner->level->objects.items[index].figure;
  verdict->referenced = true;
  if (verdict->role || figure == SK_FIGURE_POINT || figure > SK_FIGURE_POLYLINE) return;
  verdict->role = figure >= SK_FIGURE_POLYGON ? SK_ROLE_ROUTE : SK_ROLE_ZONE;
  verdict->why = "a reference";
}

/* Routes share one set of names and actors another. The first to have a name keeps it, as world:find() would have it.
 */
static const char *choose_name(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict, size_t index) {
  bool is_route = verdict->role == SK_ROLE_ROUTE;
  const char *name = skulk_to_string(sk_rule_setting(verdict->rule, "name"), object->name);
  SkKeyed *holders =
      sk_map_put(planner->memory, &planner->names, sk_text_key(is_route ? SK_ROLE_ROUTE : SK_ROLE_ZONE, name));
  if (holders && name[0] && holders->number++ == 0) return name;
  if (!is_route && !verdict->referenced) return name[0] ? name : NULL;
  char unique[SK_MAX_LABEL], label[SK_MAX_LABEL];
  (void)snprintf(unique, sizeof unique, "%.200s#%zu", name, object->id ? (size_t)object->id : index + 1);
  if (name[0] && !verdict->referenced) {
    sk_level_warn(planner->level, "%s: another route has that name, so this one is \"%s\"",
                  sk_object_label(object, label), unique);
  }
  return sk_arena_string(&planner->plan->arena, unique);
}

static void judge_objects(SkPlanner *planner) {
  const SkMapObject *objects = planner->level->objects.items;
  size_t count = planner->level->objects.count;
  for (size_t i = 0; i < count; i++) {
    SkKeyed *namesakes = sk_map_put(planner->memory, &planner->names, sk_text_key(SK_ROLE_NONE, objects[i].name));
    if (namesakes) namesakes->number++;
  }
  for (size_t i = 0; i < count && sk_planner_ok(planner); i++) {
    SkKeyed *entry = objects[i].id ? sk_map_put(planner->memory, &planner->ids, objects[i].id) : NULL;
    if (entry && !entry->number) entry->number = i + 1;
    if (sk_planner_spend(planner, &objects[i], sk_lookup_cost(&objects[i])))
      planner->verdicts[i] = sk_judge(planner, &objects[i]);
  }
  for (size_t i = 0; i < count && sk_planner_ok(planner); i++) {
    SkMapRole role = planner->verdicts[i].role;
    if (role == SK_ROLE_SPAWN || role == SK_ROLE_MARKER) mark_references(planner, &objects[i].properties);
  }
  for (size_t i = 0; i < count && sk_planner_ok(planner); i++) {
    const SkVerdict *verdict = &planner->verdicts[i];
    planner->plan->fates[i].role = verdict->role;
    if (verdict->role >= SK_ROLE_ROUTE) planner->plan->fates[i].name = choose_name(planner, &objects[i], verdict, i);
  }
}

static const char *chosen_tag(const SkMapObject *object, const SkVerdict *verdict) {
  const char *own = skulk_to_string(sk_inherited(object, "tag"), "");
  return own[0] ? own : skulk_to_string(sk_rule_setting(verdict->rule, "tag"), NULL);
}

static void plan_marker(SkPlanner *planner, const SkMapObject *object, const SkVerdict *verdict, SkBox bounds) {
  const char *tag = chosen_tag(object, verdict);
  const char *const others[] = {sk_same_name(object->class_name, "marker") ? "" : object->class_name, object->name,
                                object->class_name, object->layer->name, "marker"};
  for (size_t i = 0; !tag || !tag[0]; i++) tag = others[i];
  if (!sk_planner_check_name(planner, object, tag)) return;
  SkPlannedMarker marker = {tag, sk_box_centre(bounds), sk_plan_marker_fields(planner, object, verdict)};
  SK_PUSH(planner->memory, planner->plan->markers, marker);
}

static void plan_route(SkPlanner *planner, const SkMapObject *object, const char *name) {
  size_t count = object->point_count + (object->figure == SK_FIGURE_POLYGON);
  if (count > MAX_ROUTE_POINTS)
    sk_planner_fail(planner, object, "a route may have at most %d points", MAX_ROUTE_POINTS);
  SkVec *points = sk_arena_alloc(&planner->plan->arena, count * sizeof *points);
  if (!points || !sk_planner_check_name(planner, object, name)) return;
  SkPlacement placement = sk_object_placement(object);
  for (size_t i = 0; i < count; i++) points[i] = sk_place(placement, object->points[i % object->point_count]);
  SK_PUSH(planner->memory, planner->plan->routes, (SkPlannedRoute){name, points, count});
}

static void plan_actor(SkPlanner *planner, const SkMapObject *object, size_t index, const SkVerdict *verdict,
                       SkBox bounds) {
  SkPlan *plan = planner->plan;
  SkPlannedActor actor = {.box = bounds, .object = index, .tags = sk_plan_tags(planner, object, verdict)};
  actor.name =
      index == SK_NO_OBJECT ? skulk_to_string(sk_rule_setting(verdict->rule, "name"), NULL) : plan->fates[index].name;
  char label[SK_MAX_LABEL];
  actor.label = sk_arena_string(&plan->arena, sk_object_label(object, label));
  actor.line = object->line;
  if (verdict->role == SK_ROLE_SPAWN) {
    actor.type = verdict->type->name;
    actor.params = sk_plan_params(planner, object, verdict);
    actor.facing = fmod(object->degrees, 360) * SK_PI / 180;
  } else {
    actor.params = sk_plan_zone(planner, object, bounds, chosen_tag(object, verdict));
    plan->zone_count++;
  }
  SK_PUSH(planner->memory, plan->actors, actor);
}

static void plan_one(SkPlanner *planner, const SkMapObject *object, size_t index, const SkVerdict *verdict) {
  SkPlan *plan = planner->plan;
  if (verdict->role <= SK_ROLE_IGNORE || !sk_planner_spend(planner, object, sk_lookup_cost(object))) return;
  if (verdict->role == SK_ROLE_WALL) {
    sk_plan_wall(planner, object, index, verdict);
    return;
  }
  SkBox bounds = sk_object_bounds(object);
  if (!sk_in_world(bounds.min) || !sk_in_world(bounds.max)) {
    sk_planner_fail(planner, object, "it reaches more than %g pixels from the origin", SK_MAX_COORDINATE);
  } else if (plan->actors.count + plan->markers.count >= SK_LEVEL_MAX_OBJECTS) {
    sk_planner_fail(planner, object, "a map may make at most %d actors and markers", SK_LEVEL_MAX_OBJECTS);
  } else if (verdict->role == SK_ROLE_MARKER) {
    plan_marker(planner, object, verdict, bounds);
  } else if (verdict->role == SK_ROLE_ROUTE) {
    plan_route(planner, object, plan->fates[index].name);
  } else {
    plan_actor(planner, object, index, verdict, bounds);
  }
}

typedef struct Judged {
  SkMapObject first;
  SkVerdict verdict;
  struct Judged *next;
} Judged;

/* All the cells of one tile in a layer share a verdict, as do all whose tiles have nothing to say. */
typedef struct Judgements {
  SkMap by_tile;
  Judged *first, *last;
} Judgements;

static SkVerdict *judge_cell(SkPlanner *planner, Judgements *known, const SkMapObject *cell, uint32_t gid) {
  SkKeyed *slot = sk_map_put(planner->memory, &known->by_tile, 1 + (uint64_t)(cell->tile.info ? gid & SK_GID_MASK : 0));
  if (slot && !slot->pointer) {
    Judged *judged = sk_arena_alloc(&planner->plan->arena, sizeof *judged);
    if (!judged || !sk_planner_spend(planner, cell, 16 + sk_lookup_cost(cell) + strlen(cell->class_name) / 64))
      return NULL;
    *judged = (Judged){*cell, sk_judge(planner, cell), NULL};
    *(known->last ? &known->last->next : &known->first) = judged;
    slot->pointer = known->last = judged;
  }
  return slot && sk_planner_ok(planner) ? &((Judged *)slot->pointer)->verdict : NULL;
}

/* The tiles of an IntGrid layer only dress its cells. */
static void plan_stamps(SkPlanner *planner, Judgements *known, const SkMapLayer *layer) {
  for (size_t i = 0; layer->kind == SK_LAYER_TILES && !layer->values && i < layer->stamp_count; i++) {
    SkStamp *stamp = &layer->stamps[i];
    SkMapObject cell = sk_stamp_object(planner->level, layer, stamp);
    SkVerdict *verdict = judge_cell(planner, known, &cell, (stamp->tile.id + 1) & SK_GID_MASK);
    if (!verdict) return;
    verdict->cells++;
    plan_one(planner, &cell, SK_NO_OBJECT, verdict);
    if (verdict->role == SK_ROLE_SPAWN) stamp->tile.tileset = NULL;
  }
}

static void plan_cells(SkPlanner *planner, const SkMapLayer *layer) {
  Judgements known = {0};
  size_t strays = 0;
  for (size_t i = 0; i < layer->chunk_count; i++) {
    const SkChunk *chunk = &layer->chunks[i];
    for (int at = 0; at < chunk->width * chunk->height; at++) {
      uint32_t gid = chunk->gids[at];
      if (!(gid & SK_GID_MASK)) continue;
      SkMapObject cell =
          sk_cell_object(planner->level, layer, chunk->x + at % chunk->width, chunk->y + at / chunk->width, gid);
      SkVerdict *verdict = judge_cell(planner, &known, &cell, gid);
      if (!verdict) break;
      strays += !cell.tile.tileset;
      verdict->cells++;
      plan_one(planner, &cell, SK_NO_OBJECT, verdict);
      if (verdict->role == SK_ROLE_SPAWN) chunk->gids[at] = 0;
    }
  }
  plan_stamps(planner, &known, layer);
  for (const Judged *judged = known.first; judged && sk_planner_ok(planner); judged = judged->next) {
    sk_note_verdict(planner, &judged->first, &judged->verdict, judged->verdict.cells);
  }
  if (strays)
    sk_level_warn(planner->level, "layer \"%.100s\": %zu of its tiles are in no tileset", layer->name, strays);
  sk_map_free(planner->memory, &known.by_tile);
}

/* A map that is all zones, routes and spawns has nothing that could have been meant as a wall. */
static bool may_have_missed_walls(const SkPlan *plan) {
  const SkLevel *level = plan->level;
  for (size_t i = 0; i < level->objects.count; i++) {
    if (!plan->fates[i].role) return true;
  }
  return level->tile_count || !level->objects.count;
}

static void plan_level(SkPlanner *planner) {
  SkPlan *plan = planner->plan;
  SkLevel *level = planner->level;
  planner->verdicts = sk_arena_alloc(&plan->arena, level->objects.count * sizeof *planner->verdicts);
  plan->fates = sk_arena_alloc(&plan->arena, level->objects.count * sizeof *plan->fates);
  if (!planner->verdicts || !plan->fates) return;
  sk_check_rules(planner);
  sk_find_collision_layer(planner);
  judge_objects(planner);
  for (size_t i = 0; i < level->objects.count && sk_planner_ok(planner); i++) {
    SkMapObject *object = &level->objects.items[i];
    sk_note_verdict(planner, object, &planner->verdicts[i], 1);
    plan_one(planner, object, i, &planner->verdicts[i]);
    object->spawned = planner->verdicts[i].role == SK_ROLE_SPAWN;
  }
  for (size_t i = 0; i < level->layers.count && sk_planner_ok(planner); i++)
    plan_cells(planner, level->layers.items[i]);
  if (!sk_planner_ok(planner)) return;
  sk_note_unused_rules(planner);
  sk_merge_walls(planner);
  sk_plan_grid(planner);
  if (!plan->walls.count && planner->options.wall_names && may_have_missed_walls(plan)) {
    sk_level_warn(level,
                  "the map has no walls: name a layer or objects \"walls\" or \"collision\", %s, or list yours in the "
                  "option walls",
                  level->parts.count ? "add an IntGrid layer" : "give tiles collision shapes");
  } else if (!plan->walls.count) {
    sk_level_note(level, 1, "the map has no walls");
  }
}

static void warn_of_missing_pictures(SkLevel *level, SkLevelFiles files) {
  for (size_t i = 0; files.lacks_picture && i < level->images.count; i++) {
    const char *path = level->images.items[i];
    if (files.lacks_picture(files.user, path)) sk_level_warn(level, "the picture %s is missing", path);
  }
}

bool sk_plan_map(SkPlan *plan, SkMemory *memory, const char *path, const skulk_value *options, SkLevelFiles files,
                 SkBehaviours behaviours, SkError *error) {
  *plan = (SkPlan){.arena.memory = memory};
  SkPlanner planner = {.plan = plan, .memory = memory, .behaviours = behaviours, .error = error};
  if (!sk_map_options_read(&planner.options, options, &plan->arena, error)) return false;
  SkLevelRequest request = {
      path, files, planner.options.origin, planner.options.project, planner.options.world, planner.options.levels};
  plan->level = planner.level = sk_level_load(memory, &request, error);
  if (!plan->level) return false;
  plan_level(&planner);
  if (sk_planner_ok(&planner)) warn_of_missing_pictures(plan->level, files);
  sk_map_free(memory, &planner.types);
  sk_map_free(memory, &planner.names);
  sk_map_free(memory, &planner.ids);
  return memory->failed ? sk_fail_memory(error) : !planner.failed;
}

void sk_plan_free(SkPlan *plan) {
  SkMemory *memory = plan->arena.memory;
  SK_RELEASE(memory, plan->walls);
  SK_RELEASE(memory, plan->actors);
  SK_RELEASE(memory, plan->markers);
  SK_RELEASE(memory, plan->routes);
  sk_arena_free(&plan->arena);
  sk_level_free(plan->level);
  plan->level = NULL;
}
