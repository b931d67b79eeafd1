/* Entities, as objects and as pictures. */
#include "level/ldtk/reader.h"

static SkVec times(SkVec a, SkVec b) { return sk_vec(a.x * b.x, a.y * b.y); }

/* Sizes the picture as the entity's definition says, and keeps the two pivots together. */
static void fit_picture(SkStamp *stamp, const char *mode, SkVec pivot) {
  SkVec room = sk_sub(stamp->box.max, stamp->box.min), natural = stamp->source_size, size = room;
  double across = room.x / natural.x, down = room.y / natural.y;
  if (sk_equal(mode, "FitInside")) size = sk_scale(natural, sk_min(across, down));
  if (sk_equal(mode, "FullSizeUncropped")) size = natural;
  if (sk_equal(mode, "FullSizeCropped"))
    size = stamp->source_size = sk_vec(sk_min(room.x, natural.x), sk_min(room.y, natural.y));
  if (sk_equal(mode, "Cover")) stamp->source_size = sk_scale(room, 1 / sk_max(across, down));
  stamp->source = sk_add(stamp->source, times(sk_sub(natural, stamp->source_size), pivot));
  stamp->box.min = sk_add(stamp->box.min, times(sk_sub(room, size), pivot));
  stamp->box.max = sk_add(stamp->box.min, size);
}

static void load_picture(SkLdtk *ldtk, const json_t *json, const json_t *definition, const SkMapObject *object,
                         SkVec pivot, SkMapLayer *layer) {
  const json_t *tile = sk_ldtk_get(json, "__tile");
  SkStamp stamp = {.box = {object->origin, sk_add(object->origin, object->size)}, .object = object->id};
  stamp.tile.tileset = sk_ldtk_recall(ldtk, SK_LDTK_TILESET, json_object_get(tile, "tilesetUid"));
  if (!stamp.tile.tileset) return;
  if (sk_ldtk_get(tile, "srcRect")) { /* before LDtk 1.0 */
    stamp.source = sk_ldtk_pair(ldtk, tile, "srcRect", 0);
    stamp.source_size = sk_ldtk_pair(ldtk, tile, "srcRect", 2);
  } else {
    stamp.source.x = sk_ldtk_number(ldtk, tile, "x", 0);
    stamp.source.y = sk_ldtk_number(ldtk, tile, "y", 0);
    stamp.source_size.x = sk_ldtk_number(ldtk, tile, "w", 0);
    stamp.source_size.y = sk_ldtk_number(ldtk, tile, "h", 0);
  }
  if (sk_min(stamp.source_size.x, stamp.source_size.y) < 1 || sk_min(object->size.x, object->size.y) < 1) return;
  stamp.opacity = (float)sk_clamp(sk_ldtk_number(ldtk, definition, "tileOpacity", 1), 0, 1);
  fit_picture(&stamp, sk_ldtk_text(ldtk, definition, "tileRenderMode"), pivot);
  sk_ldtk_add_stamp(layer, stamp);
}

/* Before LDtk 0.8 only the definition had the size and the pivot, which this returns. */
static SkVec load_box(SkLdtk *ldtk, const json_t *json, const json_t *definition, SkMapObject *object) {
  object->size.x = sk_ldtk_whole(ldtk, sk_ldtk_get(json, "width") ? json : definition, "width", 0, NAN);
  object->size.y = sk_ldtk_whole(ldtk, sk_ldtk_get(json, "height") ? json : definition, "height", 0, NAN);
  SkVec pivot = {sk_ldtk_number(ldtk, definition, "pivotX", 0), 0};
  pivot.y = sk_ldtk_number(ldtk, definition, "pivotY", 0);
  if (sk_ldtk_get(json, "__pivot")) pivot = sk_ldtk_pair(ldtk, json, "__pivot", 0);
  SkVec at = sk_add(object->layer->offset, sk_ldtk_pair(ldtk, json, "px", 0));
  object->origin = sk_sub(at, times(pivot, object->size));
  if (sk_equal(sk_ldtk_text(ldtk, definition, "renderMode"), "Ellipse")) object->figure = SK_FIGURE_ELLIPSE;
  if (object->size.x == 0 && object->size.y == 0) object->figure = SK_FIGURE_POINT;
  bool resizable = json_is_true(json_object_get(definition, "resizableX")) ||
                   json_is_true(json_object_get(definition, "resizableY"));
  object->source = resizable ? SK_FROM_RESIZABLE_ENTITY : SK_FROM_FIXED_ENTITY;
  return pivot;
}

static const char *name_of(const SkMapObject *object) {
  for (size_t i = 0; i < object->properties.length; i++) {
    const skulk_entry *field = &object->properties.as.entries[i];
    const char *name = skulk_to_string(&field->value, "");
    if (sk_same_name(field->key.as.string, "name") && name[0] && field->value.length <= SK_MAX_NAME_LENGTH) return name;
  }
  return object->class_name;
}

static void load_entity(SkLdtk *ldtk, const json_t *json, SkMapLayer *layer) {
  SkLevel *level = ldtk->level;
  const json_t *definition = sk_ldtk_recall(ldtk, SK_LDTK_ENTITY, json_object_get(json, "defUid"));
  SkMapObject object = {.id = (uint32_t)level->objects.count + 1,
                        .text = "",
                        .file = ldtk->file->file->path,
                        .visible = true,
                        .opacity = 1,
                        .layer = layer};
  ldtk->entity_name = object.class_name = sk_ldtk_name(ldtk, json, "__identifier");
  if (!object.class_name[0]) sk_ldtk_fail(ldtk, "\"__identifier\" is missing");
  if (level->objects.count + ldtk->routes.count >= SK_LEVEL_MAX_OBJECTS)
    sk_ldtk_fail(ldtk, "a project may have at most %d entities and routes", SK_LEVEL_MAX_OBJECTS);
  SkVec pivot = load_box(ldtk, json, definition, &object);
  const json_t *tags = sk_ldtk_array(ldtk, json, "__tags");
  if (!tags) tags = sk_ldtk_array(ldtk, definition, "tags");
  for (size_t i = 0; i < json_array_size(tags) && sk_loader_spend(ldtk->loader, ldtk->file, 1); i++)
    sk_ldtk_add_label(ldtk, &object.labels, json_string_value(json_array_get(tags, i)));
  object.properties = sk_ldtk_load_fields(ldtk, json, &object, layer->offset, layer->cell_size);
  object.name = name_of(&object);
  object.iid = sk_ldtk_name(ldtk, json, "iid");
  SkKeyed *known = sk_map_put(level->memory, &ldtk->known, sk_text_key(SK_LDTK_INSTANCE, object.iid));
  if (known && object.iid[0] && !known->number) known->number = object.id;
  if (!sk_loader_ok(ldtk->loader) || !SK_PUSH(level->memory, level->objects, object)) return;
  layer->object_count++;
  load_picture(ldtk, json, definition, &object, pivot, layer);
  ldtk->entity_name = NULL;
}

void sk_ldtk_load_entities(SkLdtk *ldtk, const json_t *json, SkMapLayer *layer) {
  layer->first_object = ldtk->level->objects.count;
  if (!sk_ldtk_reserve_stamps(ldtk, layer, json_array_size(sk_ldtk_array(ldtk, json, "entityInstances")))) return;
  SK_LDTK_EACH (entity, ldtk, json, "entityInstances") load_entity(ldtk, entity, layer);
}
