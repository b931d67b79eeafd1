/* Fields as properties, with the routes and references that they make. */
#include <stdio.h>
#include <stdlib.h>

#include "level/geometry.h"
#include "level/ldtk/reader.h"

enum { BYTES_PER_VALUE = 64 };

typedef struct FieldReader {
  SkLdtk *ldtk;
  const SkMapObject *entity;
  SkVec origin;
  int grid;
  const char *name, *type;
} FieldReader;

static SkVec read_point(const FieldReader *reader, const json_t *json) {
  SkVec cell = {sk_ldtk_number(reader->ldtk, json, "cx", NAN) + 0.5, 0};
  cell.y = sk_ldtk_number(reader->ldtk, json, "cy", NAN) + 0.5;
  return sk_add(reader->origin, sk_scale(cell, reader->grid));
}

static void link_later(SkLdtk *ldtk, SkLdtkLink link) {
  *link.value = (skulk_value){.type = SK_REFERENCE};
  SK_PUSH(ldtk->level->memory, ldtk->links, link);
}

/* A point, a reference or a tile. They are told apart by their keys, as the names of types have changed. */
static void read_object(const FieldReader *reader, const json_t *json, skulk_value *out) {
  static const char *const tile_keys[] = {"h", "w", "x", "y"};
  SkLdtk *ldtk = reader->ldtk;
  SkTable table = {.arena = &ldtk->level->arena};
  if (sk_ldtk_get(json, "entityIid")) {
    link_later(ldtk, (SkLdtkLink){out, sk_text_key(SK_LDTK_INSTANCE, sk_ldtk_text(ldtk, json, "entityIid")), 0});
    return;
  }
  if (sk_ldtk_get(json, "cx")) {
    SkVec point = read_point(reader, json);
    sk_table_set(&table, "x", skulk_number(point.x));
    sk_table_set(&table, "y", skulk_number(point.y));
  } else if (sk_ldtk_get(json, "tilesetUid")) {
    for (size_t i = 0; i < SK_COUNT_OF(tile_keys); i++)
      sk_table_set(&table, tile_keys[i], skulk_number(sk_ldtk_number(ldtk, json, tile_keys[i], 0)));
  } else {
    sk_level_warn(ldtk->level, "the field \"%.100s\" is left out: its type \"%.40s\" is not known", reader->name,
                  reader->type);
    return;
  }
  if (sk_loader_spend(ldtk->loader, ldtk->file, table.count)) *out = sk_table_value(&table);
}

/* Leaves `out` nil if there is no value. A reference is filled in later, so `out` must not move. */
static void read_single(const FieldReader *reader, const json_t *json, skulk_value *out) {
  SkLoader *loader = reader->ldtk->loader;
  if (!sk_loader_spend(loader, reader->ldtk->file, 1 + json_string_length(json) / BYTES_PER_VALUE)) return;
  if (json_is_string(json)) *out = skulk_string(sk_loader_keep(loader, json_string_value(json)));
  if (json_is_boolean(json)) *out = skulk_boolean(json_is_true(json));
  if (json_is_number(json)) {
    bool whole = json_is_integer(json) && !sk_equal(reader->type, "Float") && !sk_equal(reader->type, "Array<Float>");
    *out = whole ? skulk_integer(json_integer_value(json)) : skulk_number(json_number_value(json));
  }
  if (json_is_object(json)) read_object(reader, json, out);
  if (json_is_array(json)) sk_ldtk_fail(reader->ldtk, "the field \"%.100s\" has an array in an array", reader->name);
}

static skulk_value read_list(const FieldReader *reader, const json_t *json) {
  size_t count = 0, room = json_array_size(json);
  bool wanted = room && sk_loader_spend(reader->ldtk->loader, reader->ldtk->file, room);
  skulk_entry *entries = wanted ? sk_arena_alloc(&reader->ldtk->level->arena, room * sizeof *entries) : NULL;
  for (size_t i = 0; entries && i < room; i++) {
    entries[count].key = skulk_integer((int64_t)count + 1);
    read_single(reader, json_array_get(json, i), &entries[count].value);
    count += entries[count].value.type != SKULK_NIL;
  }
  return skulk_table(entries, count);
}

/* The route is the line that the editor draws, which for a path starts at the entity. */
static void read_route(const FieldReader *reader, const json_t *field, const json_t *json, skulk_value *out) {
  SkLdtk *ldtk = reader->ldtk;
  const SkMapObject *entity = reader->entity;
  const json_t *definition = sk_ldtk_recall(ldtk, SK_LDTK_FIELD, json_object_get(field, "defUid"));
  const char *mode = sk_ldtk_text(ldtk, definition, "editorDisplayMode");
  bool is_loop = sk_equal(mode, "PointPathLoop");
  SkMapObject route = {.figure = is_loop ? SK_FIGURE_POLYGON : SK_FIGURE_POLYLINE,
                       .source = SK_FROM_FIELD,
                       .owner = entity->id,
                       .class_name = "",
                       .text = "",
                       .file = entity->file,
                       .layer = entity->layer};
  route.properties = read_list(reader, json);
  if (!route.properties.length || !sk_loader_ok(ldtk->loader)) return;
  SkVec *points = sk_arena_alloc(&ldtk->level->arena, (json_array_size(json) + 1) * sizeof *points);
  if (!points) return;
  route.points = points;
  if (is_loop || sk_equal(mode, "PointPath")) points[route.point_count++] = sk_box_centre(sk_object_bounds(entity));
  for (size_t i = 0; i < json_array_size(json); i++) {
    if (json_is_null(json_array_get(json, i))) continue;
    SkVec point = read_point(reader, json_array_get(json, i));
    if (!route.point_count || !sk_same(point, route.points[route.point_count - 1])) points[route.point_count++] = point;
  }
  char name[SK_MAX_NAME_LENGTH + 1];
  (void)snprintf(name, sizeof name, "%.100s#%lu.%.100s", entity->class_name, (unsigned long)entity->id, reader->name);
  route.name = sk_loader_keep(ldtk->loader, name);
  if (ldtk->level->objects.count + ldtk->routes.count + 1 >= SK_LEVEL_MAX_OBJECTS) {
    sk_ldtk_fail(ldtk, "a project may have at most %d entities and routes", SK_LEVEL_MAX_OBJECTS);
  } else if (SK_PUSH(ldtk->level->memory, ldtk->routes, route)) {
    link_later(ldtk, (SkLdtkLink){out, 0, ldtk->routes.count - 1});
  }
}

typedef struct NamedField {
  const char *name;
  const json_t *json;
} NamedField;

static int by_name(const void *a, const void *b) {
  return strcmp(((const NamedField *)a)->name, ((const NamedField *)b)->name);
}

skulk_value sk_ldtk_load_fields(SkLdtk *ldtk, const json_t *owner, const SkMapObject *entity, SkVec origin, int grid) {
  size_t room = json_array_size(sk_ldtk_array(ldtk, owner, "fieldInstances")), count = 0;
  if (!room || !sk_loader_spend(ldtk->loader, ldtk->file, room)) return skulk_table(NULL, 0);
  NamedField *fields = sk_arena_alloc(&ldtk->loader->scratch, room * sizeof *fields);
  skulk_entry *entries = sk_arena_alloc(&ldtk->level->arena, room * sizeof *entries);
  if (!fields || !entries) return skulk_table(NULL, 0);
  SK_LDTK_EACH (field, ldtk, owner, "fieldInstances")
    fields[field_at] = (NamedField){sk_ldtk_name(ldtk, field, "__identifier"), field};
  if (sk_loader_ok(ldtk->loader)) qsort(fields, room, sizeof *fields, by_name);
  for (size_t i = 0; i < room && sk_loader_ok(ldtk->loader); i++) {
    FieldReader reader = {ldtk, entity, origin, grid, fields[i].name, sk_ldtk_text(ldtk, fields[i].json, "__type")};
    if (i && sk_equal(reader.name, fields[i - 1].name))
      sk_ldtk_fail(ldtk, "the field \"%.100s\" is given twice", reader.name);
    const json_t *json = json_object_get(fields[i].json, "__value");
    skulk_entry *entry = &entries[count];
    entry->key = skulk_string(reader.name);
    if (!json_is_array(json)) {
      read_single(&reader, json, &entry->value);
    } else if (entity && sk_equal(reader.type, "Array<Point>")) {
      read_route(&reader, fields[i].json, json, &entry->value);
    } else {
      entry->value = read_list(&reader, json);
    }
    count += entry->value.type != SKULK_NIL;
  }
  return skulk_table(entries, count);
}

void sk_ldtk_link(SkLdtk *ldtk) {
  SkLevel *level = ldtk->level;
  size_t entities = level->objects.count;
  SK_EACH (SkMapObject, route, ldtk->routes) {
    route->id = (uint32_t)level->objects.count + 1;
    if (!SK_PUSH(level->memory, level->objects, *route)) return;
    level->field_routes++;
  }
  SK_EACH (const SkLdtkLink, link, ldtk->links) {
    const SkKeyed *known = link->entity ? sk_map_find(&ldtk->known, link->entity) : NULL;
    uint64_t id = known ? known->number : 0;
    link->value->as.actor = (skulk_actor)(link->entity ? id : entities + link->route + 1);
    if (!link->value->as.actor) sk_level_note(level, 1, "references to entities that are not loaded are false");
  }
}
