/* A plan as a table, for scripts, hosts and the map command. */
#include "level/lattice.h"
#include "level/planner.h"

static void set_text(SkTable *table, const char *key, const char *text) {
  if (text && text[0]) sk_table_set(table, key, sk_value_string(table->arena, text));
}

static void set_count(SkTable *table, const char *key, size_t count) {
  sk_table_set(table, key, skulk_integer((int64_t)count));
}

static void set_point(SkTable *table, const char *x, const char *y, SkVec point) {
  sk_table_set(table, x, skulk_number(point.x + 0.0));
  sk_table_set(table, y, skulk_number(point.y + 0.0));
}

/* A copy in which a reference is the object's id, or false, and a field's route is its points. */
static skulk_value copy_property(const SkLevel *level, SkArena *arena, skulk_value value) {
  const SkMapObject *route = value.type == SK_REFERENCE ? sk_level_field_route(level, value.as.actor) : NULL;
  if (route) value = route->properties;
  if (value.type == SK_REFERENCE) return value.as.actor ? skulk_integer((int64_t)value.as.actor) : skulk_boolean(false);
  if (value.type == SKULK_STRING) return sk_value_string(arena, value.as.string);
  if (value.type != SKULK_TABLE) return value;
  skulk_entry *entries = sk_arena_alloc(arena, value.length * sizeof *entries);
  for (size_t i = 0; entries && i < value.length; i++) {
    entries[i].key = copy_property(level, arena, value.as.entries[i].key);
    entries[i].value = copy_property(level, arena, value.as.entries[i].value);
  }
  return skulk_table(entries, entries ? value.length : 0);
}

static skulk_value describe_points(SkArena *arena, const SkMapObject *object) {
  SkTable points = {.arena = arena};
  SkPlacement placement = sk_object_placement(object);
  for (size_t i = 0; i < object->point_count; i++) {
    SkVec at = sk_place(placement, object->points[i]);
    SkTable pair = {.arena = arena};
    sk_table_append(&pair, skulk_number(at.x));
    sk_table_append(&pair, skulk_number(at.y));
    sk_table_append(&points, sk_table_value(&pair));
  }
  return sk_table_value(&points);
}

static skulk_value describe_object(const SkLevel *level, SkArena *arena, const SkMapObject *object, const SkFate *fate,
                                   skulk_value layer) {
  enum { MOST_KEYS = 20 };
  SkTable table = {.arena = arena, .entries = sk_arena_alloc(arena, MOST_KEYS * sizeof(skulk_entry))};
  table.capacity = table.entries ? MOST_KEYS : 0;
  SkBox bounds = sk_object_bounds(object);
  if (object->id) set_count(&table, "id", object->id);
  set_text(&table, "name", object->name);
  set_text(&table, "class", object->class_name);
  sk_table_set(&table, "layer", layer);
  if (object->layer->part) set_text(&table, "level", object->layer->part->name);
  set_text(&table, "iid", object->iid);
  sk_table_set(&table, "tags", copy_property(level, arena, object->labels));
  sk_table_set(&table, "shape", skulk_string(sk_figure_name(object->figure)));
  set_point(&table, "x", "y", sk_box_centre(bounds));
  set_point(&table, "w", "h",
            object->point_count || object->spread != 0 ? sk_sub(bounds.max, bounds.min) : object->size);
  sk_table_set(&table, "rotation", skulk_number(object->degrees * SK_PI / 180));
  if (object->point_count) sk_table_set(&table, "points", describe_points(arena, object));
  set_text(&table, "text", object->text);
  if (object->figure == SK_FIGURE_TILE) set_count(&table, "tile", object->tile.id);
  sk_table_set(&table, "visible", skulk_boolean(object->visible && object->layer->visible));
  sk_table_set(&table, "properties", copy_property(level, arena, object->properties));
  if (fate->role > SK_ROLE_IGNORE) sk_table_set(&table, "role", skulk_string(sk_role_name(fate->role)));
  if (fate->role == SK_ROLE_ROUTE) set_text(&table, "route", fate->name);
  sk_table_set(&table, "actor", skulk_actor_value(fate->actor));
  if (fate->wall) set_count(&table, "wall", (size_t)fate->wall);
  return sk_table_value(&table);
}

static void describe_layers(const SkPlan *plan, SkTable *map) {
  static const char *const kinds[] = {"tiles", "objects", "image", "group"};
  const SkLevel *level = plan->level;
  SkArena *arena = map->arena;
  SkTable layers = {.arena = arena}, objects = {.arena = arena};
  for (size_t i = 0; i < level->layers.count; i++) {
    const SkMapLayer *layer = level->layers.items[i];
    SkTable table = {.arena = arena};
    skulk_value name = sk_value_string(arena, layer->name);
    sk_table_set(&table, "name", name);
    sk_table_set(&table, "kind", skulk_string(kinds[layer->kind]));
    set_text(&table, "class", layer->class_name);
    if (layer->part) set_text(&table, "level", layer->part->name);
    if (layer->group) set_text(&table, "group", layer->group->name);
    sk_table_set(&table, "visible", skulk_boolean(layer->visible));
    sk_table_set(&table, "properties", copy_property(level, arena, layer->properties));
    sk_table_append(&layers, sk_table_value(&table));
    for (size_t at = layer->first_object; at < layer->first_object + layer->object_count; at++) {
      sk_table_append(&objects, describe_object(level, arena, &level->objects.items[at], &plan->fates[at], name));
    }
  }
  sk_table_set(map, "layers", sk_table_value(&layers));
  sk_table_set(map, "objects", sk_table_value(&objects));
}

static skulk_value describe_levels(const SkLevel *level, SkArena *arena) {
  SkTable levels = {.arena = arena};
  for (size_t i = 0; i < level->parts.count; i++) {
    const SkMapPart *part = level->parts.items[i];
    SkTable table = {.arena = arena};
    set_text(&table, "name", part->name);
    set_text(&table, "iid", part->iid);
    set_text(&table, "world", part->world);
    set_point(&table, "x", "y", part->box.min);
    set_point(&table, "w", "h", sk_sub(part->box.max, part->box.min));
    sk_table_set(&table, "depth", skulk_integer(part->depth));
    sk_table_set(&table, "properties", copy_property(level, arena, part->properties));
    sk_table_append(&levels, sk_table_value(&table));
  }
  return sk_table_value(&levels);
}

static skulk_value describe_counts(const SkPlan *plan, SkArena *arena) {
  SkTable counts = {.arena = arena};
  set_count(&counts, "tile_layers", plan->level->tile_layer_count);
  set_count(&counts, "tiles", plan->level->tile_count);
  set_count(&counts, "objects", plan->level->objects.count - plan->level->field_routes);
  set_count(&counts, "walls", plan->walls.count);
  set_count(&counts, "spawns", plan->actors.count - plan->zone_count);
  set_count(&counts, "markers", plan->markers.count);
  set_count(&counts, "routes", plan->routes.count);
  set_count(&counts, "zones", plan->zone_count);
  return sk_table_value(&counts);
}

static skulk_value describe_notes(const SkLevel *level, SkArena *arena) {
  SkTable notes = {.arena = arena};
  SK_EACH (const SkNote, note, level->notes) {
    SkTable table = {.arena = arena};
    set_text(&table, "text", note->text);
    set_count(&table, "count", note->count);
    sk_table_set(&table, "warning", skulk_boolean(note->warning));
    sk_table_append(&notes, sk_table_value(&table));
  }
  return sk_table_value(&notes);
}

skulk_value sk_plan_describe(const SkPlan *plan, SkArena *arena) {
  const SkLevel *level = plan->level;
  SkTable map = {.arena = arena}, bounds = {.arena = arena};
  set_text(&map, "path", level->path);
  set_text(&map, "project", level->project);
  set_text(&map, "class", level->class_name);
  sk_table_set(&map, "properties", copy_property(level, arena, level->properties));
  sk_table_set(&map, "orientation", skulk_string(sk_orientation_name(level->lattice.orientation)));
  sk_table_set(&map, "infinite", skulk_boolean(level->infinite));
  sk_table_set(&map, "width", skulk_integer(level->width));
  sk_table_set(&map, "height", skulk_integer(level->height));
  sk_table_set(&map, "tile_width", skulk_integer(level->tile_width));
  sk_table_set(&map, "tile_height", skulk_integer(level->tile_height));
  SkBox box = sk_level_bounds(level);
  set_point(&bounds, "x", "y", box.min);
  set_point(&bounds, "w", "h", sk_sub(box.max, box.min));
  sk_table_set(&map, "bounds", sk_table_value(&bounds));
  sk_table_set(&map, "counts", describe_counts(plan, arena));
  if (level->parts.count) sk_table_set(&map, "levels", describe_levels(level, arena));
  describe_layers(plan, &map);
  sk_table_set(&map, "notes", describe_notes(level, arena));
  return sk_table_value(&map);
}
