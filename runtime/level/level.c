/* The map and its layers. */
#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "level/lattice.h"
#include "level/loader.h"

static void add_note(SkLevel *level, bool warning, size_t count, const char *format, va_list args) SK_PRINTF(4, 0);

static void add_note(SkLevel *level, bool warning, size_t count, const char *format, va_list args) {
  char text[SK_MAX_MESSAGE];
  (void)vsnprintf(text, sizeof text, format, args);
  const SkKeyed *known = sk_map_find(&level->note_numbers, sk_text_key(0, text));
  /* Warnings have room of their own, so that plain notes cannot crowd them out. */
  if (!known && level->notes.count >= (size_t)SK_LEVEL_MAX_NOTES * (warning ? 2 : 1)) {
    (void)snprintf(text, sizeof text, "more %s are left out", warning ? "warnings" : "notes");
    known = sk_map_find(&level->note_numbers, sk_text_key(0, text));
  }
  if (known) {
    level->notes.items[known->number].count += count;
    return;
  }
  const char *copy = sk_arena_string(&level->arena, text);
  if (!copy || !SK_PUSH(level->memory, level->notes, (SkNote){copy, count, warning})) return;
  SkKeyed *slot = sk_map_put(level->memory, &level->note_numbers, sk_text_key(0, text));
  if (slot) slot->number = level->notes.count - 1;
}

void sk_level_note(SkLevel *level, size_t count, const char *format, ...) {
  va_list args;
  va_start(args, format);
  add_note(level, false, count, format, args);
  va_end(args);
}

void sk_level_warn(SkLevel *level, const char *format, ...) {
  va_list args;
  va_start(args, format);
  add_note(level, true, 1, format, args);
  va_end(args);
}

static uint32_t multiply_colors(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (int shift = 0; shift < 32; shift += 8) product |= (a >> shift & 0xff) * (b >> shift & 0xff) / 0xff << shift;
  return product;
}

static void load_objects(SkLoader *loader, const SkNode *group, SkMapLayer *layer) {
  SkLevel *level = loader->level;
  layer->first_object = level->objects.count;
  layer->draws_in_order = sk_equal(sk_node_string(group, "draworder"), "index");
  SK_EACH_NODE(node, group, "object") {
    if (level->objects.count == SK_LEVEL_MAX_OBJECTS) {
      sk_loader_fail(loader, group, "a map may have at most %d objects", SK_LEVEL_MAX_OBJECTS);
    }
    SkMapObject object = sk_load_object(loader, node, &level->tilesets);
    SkVec cell = level->lattice.size;
    if (level->lattice.orientation == SK_ISOMETRIC)
      sk_project_object(&object, cell, sk_vec(level->height * cell.x / 2, 0));
    object.origin = sk_add(object.origin, layer->offset);
    object.layer = layer;
    if (!sk_loader_ok(loader) || !SK_PUSH(level->memory, level->objects, object)) return;
    layer->object_count++;
  }
}

static void load_layers(SkLoader *loader, const SkNode *owner, const SkMapLayer *group);

static void load_layer(SkLoader *loader, const SkNode *node, SkLayerKind kind, const SkMapLayer *group) {
  SkLevel *level = loader->level;
  const SkMapLayer top = {.offset = level->origin, .visible = true, .opacity = 1, .tint = UINT32_MAX};
  const SkMapLayer *above = group ? group : &top;
  SkMapLayer *layer = sk_arena_alloc(&level->arena, sizeof *layer);
  if (!layer || !SK_PUSH(level->memory, level->layers, layer)) return;
  layer->kind = kind;
  layer->group = group;
  layer->name = sk_loader_keep(loader, sk_node_string(node, "name"));
  layer->class_name = sk_loader_keep(loader, sk_node_string(node, "class"));
  if (strlen(layer->name) > SK_MAX_NAME_LENGTH || strlen(layer->class_name) > SK_MAX_NAME_LENGTH) {
    sk_loader_fail(loader, node, "a layer's name and class may have at most %d bytes", SK_MAX_NAME_LENGTH);
  }
  /* Before Tiled 0.15 an image layer was placed by x and y. */
  bool old_image = kind == SK_LAYER_IMAGE && !sk_node_has(node, "offsetx");
  layer->offset.x = above->offset.x + sk_node_number(loader, node, old_image ? "x" : "offsetx", 0);
  layer->offset.y =
      above->offset.y + sk_node_number(loader, node, old_image && !sk_node_has(node, "offsety") ? "y" : "offsety", 0);
  layer->visible = sk_node_flag(loader, node, "visible", true) && above->visible;
  layer->opacity = above->opacity * sk_clamp(sk_node_number(loader, node, "opacity", 1), 0, 1);
  uint32_t tint = sk_node_color(node, "tintcolor");
  layer->tint = tint == SK_NO_COLOR ? above->tint : multiply_colors(above->tint, tint);
  layer->properties =
      sk_with_class_defaults(loader, node, "layer", layer->class_name, sk_load_properties(loader, node));
  switch (kind) {
    case SK_LAYER_TILES:
      sk_load_cells(loader, node, layer);
      level->tile_layer_count++;
      level->tile_count += layer->tile_count;
      break;
    case SK_LAYER_OBJECTS: load_objects(loader, node, layer); break;
    case SK_LAYER_IMAGE: layer->image = sk_load_image(loader, node); break;
    case SK_LAYER_GROUP: load_layers(loader, node, layer); break;
  }
}

static void load_layers(SkLoader *loader, const SkNode *owner, const SkMapLayer *group) {
  static const char *const names[] = {"layer", "objectgroup", "imagelayer", "group"};
  for (const SkNode *node = owner->first; node && sk_loader_ok(loader); node = node->next) {
    for (SkLayerKind kind = SK_LAYER_TILES; kind <= SK_LAYER_GROUP; kind++) {
      if (sk_equal(node->name, names[kind])) load_layer(loader, node, kind, group);
    }
  }
}

static int by_height(const void *left, const void *right) {
  const SkMapObject *a = *(const SkMapObject *const *)left, *b = *(const SkMapObject *const *)right;
  if (a->origin.y != b->origin.y) return a->origin.y < b->origin.y ? -1 : 1;
  return (a > b) - (a < b);
}

static void list_pictures(SkLevel *level, SkMapLayer *layer) {
  if (!layer->object_count) return;
  layer->pictures = sk_arena_alloc(&level->arena, layer->object_count * sizeof(const SkMapObject *));
  if (!layer->pictures) return;
  for (size_t i = 0; i < layer->object_count; i++) {
    const SkMapObject *object = &level->objects.items[layer->first_object + i];
    if (object->figure == SK_FIGURE_TILE && object->visible) layer->pictures[layer->picture_count++] = object;
  }
  if (!layer->draws_in_order)
    qsort((void *)layer->pictures, layer->picture_count, sizeof(const SkMapObject *), by_height);
}

static void load_orientation(SkLoader *loader, const SkNode *node) {
  const char *name = sk_node_string(node, "orientation");
  SkOrientation orientation = SK_ORTHOGONAL;
  while (name[0] && !sk_same_name(name, sk_orientation_name(orientation))) {
    if (orientation++ != SK_HEXAGONAL) continue;
    sk_loader_fail(
        loader, node,
        "the orientation \"%.40s\" is not supported: only orthogonal, isometric, staggered and hexagonal maps are",
        name);
    return;
  }
  loader->level->lattice.orientation = orientation;
}

/* Whether a field is `other`, where it may only be that or `usual`. */
static bool is_other(SkLoader *loader, const SkNode *node, const char *key, const char *usual, const char *other) {
  const char *text = sk_node_has(node, key) ? sk_field_text(skulk_field(&node->fields, key)) : usual;
  if (!sk_same_name(text, usual) && !sk_same_name(text, other))
    sk_loader_fail(loader, node, "%s is \"%.40s\", and must be \"%s\" or \"%s\"", key, text, usual, other);
  return sk_same_name(text, other);
}

static void load_lattice(SkLoader *loader, const SkNode *node) {
  SkLevel *level = loader->level;
  SkLattice *lattice = &level->lattice;
  if (lattice->orientation >= SK_STAGGERED) {
    lattice->staggers_columns = is_other(loader, node, "staggeraxis", "y", "x");
    lattice->staggers_even = is_other(loader, node, "staggerindex", "odd", "even");
    if (level->tile_width < 2 || level->tile_height < 2)
      sk_loader_fail(loader, node, "a staggered cell must be at least 2 x 2 pixels");
  }
  if (lattice->orientation == SK_HEXAGONAL) {
    int most = lattice->staggers_columns ? level->tile_width : level->tile_height;
    lattice->side = (int)sk_min((double)sk_node_whole(loader, node, "hexsidelength", 0, most), most & ~1);
  }
  sk_lattice_shape(level);
}

static void load_map(SkLoader *loader, const SkNode *node) {
  SkLevel *level = loader->level;
  const char *order = sk_node_string(node, "renderorder");
  load_orientation(loader, node);
  if (!sk_node_has(node, "tilewidth")) sk_loader_fail(loader, node, "this is not a Tiled map: it has no tilewidth");
  level->path = node->file->path;
  level->width = sk_node_size(loader, node, "width");
  level->height = sk_node_size(loader, node, "height");
  level->tile_width = (int)sk_node_whole(loader, node, "tilewidth", 1, SK_LEVEL_MAX_CELLS);
  level->tile_height = (int)sk_node_whole(loader, node, "tileheight", 1, SK_LEVEL_MAX_CELLS);
  level->infinite = sk_node_flag(loader, node, "infinite", false);
  if (!level->infinite && !(sk_node_has(node, "width") && sk_node_has(node, "height"))) {
    sk_loader_fail(loader, node, "the map has no width or no height");
  }
  load_lattice(loader, node);
  level->draws_leftward = strstr(order, "left") != NULL;
  level->draws_upward = strstr(order, "up") != NULL;
  level->class_name = sk_loader_keep(loader, sk_node_string(node, "class"));
  if (loader->request->world || loader->request->levels.length)
    sk_loader_fail(loader, node, "the map options world and levels are for LDtk projects, and this is a Tiled map");
  if (!sk_loader_ok(loader)) return;
  sk_load_project(loader);
  level->properties = sk_with_class_defaults(loader, node, "map", level->class_name, sk_load_properties(loader, node));
  level->tilesets = sk_load_tilesets(loader, node);
  load_layers(loader, node, NULL);
  for (size_t i = 0; i < level->layers.count; i++) list_pictures(level, level->layers.items[i]);
}

SkLevel *sk_level_load(SkMemory *memory, const SkLevelRequest *request, SkError *error) {
  SkLevel *level = sk_mem_alloc(memory, sizeof *level);
  if (!level) {
    sk_fail_memory(error);
    return NULL;
  }
  *level = (SkLevel){.memory = memory, .arena.memory = memory, .origin = request->origin};
  SkLoader loader = {.level = level, .request = request, .error = error, .scratch.memory = memory};
  const SkMapFile *file = sk_loader_open(&loader, NULL, sk_path_name(request->path), "map");
  if (file && loader.ldtk) {
    sk_ldtk_load(&loader, file->root);
  } else if (file) {
    load_map(&loader, file->root);
  }
  sk_arena_free(&loader.scratch);
  sk_map_free(memory, &loader.files);
  sk_map_free(memory, &loader.classes);
  if (sk_loader_ok(&loader)) return level;
  if (memory->failed) sk_fail_memory(error);
  sk_level_free(level);
  return NULL;
}

void sk_level_free(SkLevel *level) {
  if (!level) return;
  SkMemory *memory = level->memory;
  sk_map_free(memory, &level->tile_infos);
  sk_map_free(memory, &level->note_numbers);
  SK_RELEASE(memory, level->layers);
  SK_RELEASE(memory, level->objects);
  SK_RELEASE(memory, level->parts);
  SK_RELEASE(memory, level->images);
  SK_RELEASE(memory, level->notes);
  sk_arena_free(&level->arena);
  sk_mem_free(memory, level, sizeof *level);
}

const SkMapObject *sk_level_field_route(const SkLevel *level, uint64_t id) {
  bool among = id <= level->objects.count && id > level->objects.count - level->field_routes;
  return among ? &level->objects.items[id - 1] : NULL;
}

bool sk_level_is_map(const char *path) {
  static const char *const endings[] = {".tmx", ".tmj", ".json", ".xml", ".ldtk", ".ldtkl"};
  const char *ending = strrchr(sk_path_name(path), '.');
  for (size_t i = 0; ending && i < SK_COUNT_OF(endings); i++) {
    if (sk_same_name(ending, endings[i])) return true;
  }
  return false;
}
