/* One level's background, IntGrid cells and tiles. */
#include "level/ldtk/reader.h"

bool sk_ldtk_reserve_stamps(SkLdtk *ldtk, SkMapLayer *layer, size_t count) {
  ldtk->stamps += count;
  if (ldtk->stamps > SK_LEVEL_MAX_STAMPS)
    sk_ldtk_fail(ldtk, "a project may have at most %d tiles and entities", SK_LEVEL_MAX_STAMPS);
  if (!count || !sk_loader_ok(ldtk->loader)) return false;
  layer->stamps = sk_arena_alloc(&ldtk->level->arena, count * sizeof *layer->stamps);
  return layer->stamps != NULL;
}

void sk_ldtk_add_stamp(SkMapLayer *layer, SkStamp stamp) {
  layer->stamp_bounds = layer->stamp_count ? sk_box_union(layer->stamp_bounds, stamp.box) : stamp.box;
  layer->stamps[layer->stamp_count++] = stamp;
}

static SkMapLayer *add_layer(SkLdtk *ldtk, const SkMapPart *part, SkLayerKind kind, const char *name) {
  SkLevel *level = ldtk->level;
  if (level->layers.count == SK_LEVEL_MAX_LDTK_LAYERS)
    sk_ldtk_fail(ldtk, "a project's levels may have at most %d layers in all", SK_LEVEL_MAX_LDTK_LAYERS);
  SkMapLayer *layer = sk_loader_ok(ldtk->loader) ? sk_arena_alloc(&level->arena, sizeof *layer) : NULL;
  if (!layer || !SK_PUSH(level->memory, level->layers, layer)) return NULL;
  *layer = (SkMapLayer){.kind = kind,
                        .name = name,
                        .class_name = "",
                        .part = part,
                        .offset = part->box.min,
                        .visible = true,
                        .opacity = 1,
                        .tint = UINT32_MAX,
                        .properties = skulk_table(NULL, 0)};
  return layer;
}

static void load_background(SkLdtk *ldtk, const json_t *json, const SkMapPart *part) {
  const json_t *place = sk_ldtk_get(json, "__bgPos");
  if (!place || !sk_ldtk_get(json, "bgRelPath")) return;
  SkMapLayer *layer = add_layer(ldtk, part, SK_LAYER_IMAGE, "background");
  SkTileset *sheet = sk_arena_alloc(&ldtk->level->arena, sizeof *sheet);
  if (!layer || !sheet || !sk_ldtk_reserve_stamps(ldtk, layer, 1)) return;
  sheet->image = sk_ldtk_image(ldtk, json, "bgRelPath");
  SkStamp stamp = {.tile.tileset = sheet, .opacity = 1};
  stamp.source = sk_ldtk_pair(ldtk, place, "cropRect", 0);
  stamp.source_size = sk_ldtk_pair(ldtk, place, "cropRect", 2);
  SkVec scale = sk_ldtk_pair(ldtk, place, "scale", 0);
  stamp.box.min = sk_add(layer->offset, sk_ldtk_pair(ldtk, place, "topLeftPx", 0));
  stamp.box.max = sk_add(stamp.box.min, sk_vec(stamp.source_size.x * scale.x, stamp.source_size.y * scale.y));
  sk_ldtk_add_stamp(layer, stamp);
}

static void read_cells(SkLdtk *ldtk, const json_t *list, SkChunk *chunk) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *cell = json_array_get(list, i);
    double value = json_is_number(cell) ? json_number_value(cell) : -1;
    if (value < 0 || value > SK_LEVEL_MAX_CELLS || value != floor(value)) {
      sk_ldtk_fail(ldtk, "cell %zu is not a whole number from 0 to %d", i + 1, SK_LEVEL_MAX_CELLS);
      return;
    }
    chunk->gids[i] = (uint32_t)value;
  }
}

/* Before LDtk 0.8 only the filled cells were listed, with values that started at 0. */
static void read_old_cells(SkLdtk *ldtk, const json_t *json, SkChunk *chunk) {
  SK_LDTK_EACH (cell, ldtk, json, "intGrid") {
    int at = sk_ldtk_whole(ldtk, cell, "coordId", 0, NAN);
    if (at < chunk->width * chunk->height) {
      chunk->gids[at] = (uint32_t)(sk_ldtk_whole(ldtk, cell, "v", -1, NAN) + 1);
    } else {
      sk_ldtk_fail(ldtk, "the cell %d is outside its %d x %d cells", at, chunk->width, chunk->height);
    }
  }
}

static void load_cells(SkLdtk *ldtk, const json_t *json, SkMapLayer *layer) {
  SkChunk chunk = {.width = sk_ldtk_whole(ldtk, json, "__cWid", 0, NAN)};
  chunk.height = sk_ldtk_whole(ldtk, json, "__cHei", 0, NAN);
  uint64_t count = (uint64_t)chunk.width * (uint64_t)chunk.height;
  const json_t *list = sk_ldtk_array(ldtk, json, "intGridCsv");
  bool is_old = !list && sk_ldtk_get(json, "intGrid");
  if (count > SK_LEVEL_MAX_CELLS - ldtk->loader->cells) {
    sk_ldtk_fail(ldtk, "a map may have at most %d cells in all its layers", SK_LEVEL_MAX_CELLS);
  } else if (!is_old && json_array_size(list) != count) {
    sk_ldtk_fail(ldtk, "\"intGridCsv\" has %zu cells, and the layer is %d x %d", json_array_size(list), chunk.width,
                 chunk.height);
  }
  if (!count || !sk_loader_ok(ldtk->loader)) return;
  ldtk->loader->cells += (size_t)count;
  chunk.gids = sk_arena_alloc(&ldtk->level->arena, (size_t)count * sizeof *chunk.gids);
  layer->chunks = sk_arena_alloc(&ldtk->level->arena, sizeof chunk);
  if (!chunk.gids || !layer->chunks) return;
  if (is_old) {
    read_old_cells(ldtk, json, &chunk);
  } else {
    read_cells(ldtk, list, &chunk);
  }
  layer->chunks[layer->chunk_count++] = chunk;
  for (size_t i = 0; i < count; i++) layer->tile_count += chunk.gids[i] != 0;
}

/* Before LDtk 0.6 only the layer's definition named its tileset. */
static const SkTileset *tileset_of(const SkLdtk *ldtk, const json_t *json, const json_t *definition) {
  const json_t *uid = sk_ldtk_get(json, "__tilesetDefUid");
  if (!uid) uid = sk_ldtk_get(definition, "autoTilesetDefUid");
  return sk_ldtk_recall(ldtk, SK_LDTK_TILESET, uid ? uid : sk_ldtk_get(definition, "tilesetDefUid"));
}

static void load_tiles(SkLdtk *ldtk, const json_t *json, const char *key, const SkTileset *tileset, SkMapLayer *layer) {
  if (!sk_ldtk_reserve_stamps(ldtk, layer, json_array_size(sk_ldtk_array(ldtk, json, key)))) return;
  double side = tileset ? tileset->tile_width : layer->cell_size;
  if (!tileset) sk_level_warn(ldtk->level, "layer \"%.100s\": its tiles are in no tileset", layer->name);
  SK_LDTK_EACH (tile, ldtk, json, key) {
    SkStamp stamp = {.tile.tileset = tileset, .source_size = {side, side}};
    stamp.box.min = sk_add(layer->offset, sk_ldtk_pair(ldtk, tile, "px", 0));
    stamp.box.max = sk_add(stamp.box.min, stamp.source_size);
    stamp.source = sk_ldtk_pair(ldtk, tile, "src", 0);
    stamp.opacity = (float)sk_clamp(sk_ldtk_number(ldtk, tile, "a", 1), 0, 1);
    int flips = sk_ldtk_whole(ldtk, tile, "f", 0, 0);
    stamp.tile.flips = (flips & 1 ? SK_FLIP_X : 0) | (flips & 2 ? SK_FLIP_Y : 0);
    if (tileset && json_is_integer(json_object_get(tile, "t"))) {
      stamp.tile.id = (uint32_t)json_integer_value(json_object_get(tile, "t")) & SK_GID_MASK;
      stamp.tile.info = sk_level_tile_info(ldtk->level, tileset, stamp.tile.id);
    }
    sk_ldtk_add_stamp(layer, stamp);
  }
  layer->tile_count += layer->stamp_count;
}

static void load_layer(SkLdtk *ldtk, const json_t *json, const SkMapPart *part) {
  ldtk->layer_name = sk_ldtk_name(ldtk, json, "__identifier");
  const char *type = sk_ldtk_text(ldtk, json, "__type");
  bool is_entities = sk_equal(type, "Entities"), is_tiles = sk_equal(type, "Tiles");
  if (!type[0]) sk_ldtk_fail(ldtk, "\"__type\" is missing");
  SkMapLayer *layer = add_layer(ldtk, part, is_entities ? SK_LAYER_OBJECTS : SK_LAYER_TILES, ldtk->layer_name);
  if (!layer) return;
  const json_t *uid = json_object_get(json, "layerDefUid"), *definition = sk_ldtk_recall(ldtk, SK_LDTK_LAYER, uid);
  layer->offset.x += sk_ldtk_number(ldtk, json, "__pxTotalOffsetX", sk_ldtk_number(ldtk, json, "pxOffsetX", 0));
  layer->offset.y += sk_ldtk_number(ldtk, json, "__pxTotalOffsetY", sk_ldtk_number(ldtk, json, "pxOffsetY", 0));
  layer->visible = !json_is_false(json_object_get(json, "visible"));
  layer->opacity = sk_clamp(sk_ldtk_number(ldtk, json, "__opacity", 1), 0, 1);
  layer->cell_size = sk_ldtk_whole(ldtk, json, "__gridSize", 1, NAN);
  if (is_entities) {
    sk_ldtk_load_entities(ldtk, json, layer);
    return;
  }
  if (sk_equal(type, "IntGrid")) {
    layer->values = sk_ldtk_recall(ldtk, SK_LDTK_VALUES, uid);
    if (!layer->values) sk_ldtk_fail(ldtk, "the project does not define this IntGrid layer");
    layer->presumed_solid = definition == ldtk->presumed_solid;
    load_cells(ldtk, json, layer);
  } else if (!is_tiles) {
    layer->automatic = true;
    if (!sk_equal(type, "AutoLayer"))
      sk_level_warn(ldtk->level, "layer \"%.100s\": the type \"%.40s\" is not known", layer->name, type);
  }
  load_tiles(ldtk, json, is_tiles ? "gridTiles" : "autoLayerTiles", tileset_of(ldtk, json, definition), layer);
  ldtk->level->tile_layer_count++;
  ldtk->level->tile_count += layer->tile_count;
}

void sk_ldtk_load_layers(SkLdtk *ldtk, const json_t *json, const SkMapPart *part) {
  load_background(ldtk, json, part);
  const json_t *layers = sk_ldtk_array(ldtk, json, "layerInstances");
  if (!layers) sk_ldtk_fail(ldtk, "\"layerInstances\" is missing");
  /* LDtk lists the top one first. */
  for (size_t i = json_array_size(layers); i-- > 0;) {
    const json_t *layer = sk_ldtk_item(ldtk, layers, i, "layerInstances");
    if (!layer) return;
    load_layer(ldtk, layer, part);
    ldtk->layer_name = NULL;
  }
}
