/* A project's tilesets, IntGrid values and kinds of entity. */
#include <stdio.h>

#include "level/ldtk/reader.h"

enum { DEFAULT_GRID = 16 };

SkImage sk_ldtk_image(SkLdtk *ldtk, const json_t *owner, const char *key) {
  const char *name = sk_ldtk_text(ldtk, owner, key);
  if (!name[0]) return (SkImage){0};
  SkImage image = {.path = sk_loader_path(ldtk->loader, ldtk->project, name)};
  SK_PUSH(ldtk->level->memory, ldtk->level->images, image.path);
  return image;
}

static SkTileset *new_tileset(SkLdtk *ldtk, SkLdtkKind kind, const json_t *definition, const char *size_key) {
  SkTileset *tileset = sk_arena_alloc(&ldtk->level->arena, sizeof *tileset);
  if (!tileset) return NULL;
  tileset->index = ldtk->loader->tilesets++;
  tileset->tile_width = tileset->tile_height = sk_ldtk_whole(ldtk, definition, size_key, 1, DEFAULT_GRID);
  sk_ldtk_remember(ldtk, kind, json_object_get(definition, "uid"), tileset);
  return tileset;
}

/* Whether a tag of its tiles says that they are walls. */
static bool load_tileset(SkLdtk *ldtk, const json_t *definition) {
  SkTileset *tileset = new_tileset(ldtk, SK_LDTK_TILESET, definition, "tileGridSize");
  if (!tileset) return false;
  tileset->image = sk_ldtk_image(ldtk, definition, "relPath");
  bool has_walls = false;
  SK_LDTK_EACH (tag, ldtk, definition, "enumTags") {
    const char *name = sk_ldtk_text(ldtk, tag, "enumValueId");
    const json_t *ids = sk_ldtk_array(ldtk, tag, "tileIds");
    for (size_t i = 0; i < json_array_size(ids) && sk_loader_ok(ldtk->loader); i++) {
      const json_t *id = json_array_get(ids, i);
      if (!json_is_integer(id) || json_integer_value(id) < 0 || json_integer_value(id) > SK_GID_MASK) continue;
      SkTileInfo *tile = sk_loader_tile(ldtk->loader, tileset, (uint32_t)json_integer_value(id));
      if (tile) sk_ldtk_add_label(ldtk, &tile->labels, name);
      has_walls = has_walls || sk_name_among(name, sk_wall_words);
    }
  }
  return has_walls;
}

/* Collision layers also mark what a body passes through. */
static void let_through(SkLdtk *ldtk, SkTileInfo *value) {
  SkTable properties = {.arena = &ldtk->level->arena};
  sk_table_set(&properties, "collides", skulk_boolean(false));
  value->cell_properties = sk_table_value(&properties);
  sk_level_note(ldtk->level, 1, "layer \"%.100s\": the value \"%.100s\" is not taken for a wall", ldtk->layer_name,
                value->class_name);
}

/* Whether a value or a group says that it is a wall. */
static bool load_values(SkLdtk *ldtk, const json_t *definition) {
  static const char *const passable[] = {"ladder", "rope", "vine", "water",    "lava",       "acid", "spike", "hazard",
                                         "empty",  "air",  "none", "walkable", "background", "bg",   NULL};
  const SkTileset *values = new_tileset(ldtk, SK_LDTK_VALUES, definition, "gridSize");
  const json_t *groups = sk_ldtk_array(ldtk, definition, "intGridValuesGroups");
  if (json_array_size(groups) > SK_LEVEL_MAX_LABELS)
    sk_ldtk_fail(ldtk, "a layer may have at most %d groups of values", SK_LEVEL_MAX_LABELS);
  bool has_wall_group = false, has_walls = false;
  SK_LDTK_EACH (group, ldtk, definition, "intGridValuesGroups") {
    has_wall_group = has_wall_group || sk_name_among(sk_ldtk_name(ldtk, group, "identifier"), sk_wall_words);
  }
  SK_LDTK_EACH (json, ldtk, definition, "intGridValues") {
    /* Before LDtk 0.8 a value was its place in the list. */
    int number = sk_ldtk_whole(ldtk, json, "value", 0, (double)json_at + 1);
    SkTileInfo *value = values ? sk_loader_tile(ldtk->loader, values, (uint32_t)number) : NULL;
    if (!value) break;
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%d", number);
    value->class_name = sk_ldtk_name(ldtk, json, "identifier");
    if (!value->class_name[0]) value->class_name = sk_loader_keep(ldtk->loader, digits);
    const char *group_name = "";
    SK_LDTK_EACH (group, ldtk, definition, "intGridValuesGroups") {
      if (json_equal(json_object_get(group, "uid"), json_object_get(json, "groupUid")))
        group_name = sk_ldtk_text(ldtk, group, "identifier");
    }
    sk_ldtk_add_label(ldtk, &value->labels, group_name);
    bool is_one_way = sk_name_among(value->class_name, sk_one_way_words) || sk_name_among(group_name, sk_one_way_words);
    if (sk_name_among(value->class_name, sk_wall_words) || sk_name_among(group_name, sk_wall_words)) {
      has_walls = true;
    } else if (!is_one_way && (has_wall_group || sk_name_among(value->class_name, passable))) {
      let_through(ldtk, value);
    }
  }
  return has_walls;
}

static bool mentions(const char *name, const char *const *parts) {
  char lower[SK_MAX_NAME_LENGTH + 1] = "";
  for (size_t i = 0; name[i] && i < SK_MAX_NAME_LENGTH; i++) lower[i] = sk_lower(name[i]);
  while (*parts && !strstr(lower, *parts)) parts++;
  return *parts != NULL;
}

/* How likely it is that an IntGrid layer holds the walls. */
typedef enum Solidity { NO_LAYER, SCENERY, UNSAID, HINTED, SAID } Solidity;

static Solidity solidity_of(const char *name) {
  static const char *const scenery[] = {"bg", "back", "deco", "water", "shadow", "light", NULL};
  static const char *const hints[] = {"wall", "colli", "solid", NULL};
  if (sk_name_among(name, sk_wall_words)) return SAID;
  if (mentions(name, scenery) || sk_name_among(name, sk_one_way_words)) return SCENERY;
  return mentions(name, hints) ? HINTED : UNSAID;
}

void sk_ldtk_load_definitions(SkLdtk *ldtk, const json_t *project) {
  const json_t *definitions = sk_ldtk_get(project, "defs"), *likeliest = NULL;
  if (!json_is_object(definitions)) sk_ldtk_fail(ldtk, "this is not an LDtk project: it has no \"defs\"");
  bool tiles_are_walls = false;
  SK_LDTK_EACH (tileset, ldtk, definitions, "tilesets") tiles_are_walls |= load_tileset(ldtk, tileset);
  SK_LDTK_EACH (entity, ldtk, definitions, "entities") {
    sk_ldtk_remember(ldtk, SK_LDTK_ENTITY, json_object_get(entity, "uid"), entity);
    SK_LDTK_EACH (field, ldtk, entity, "fieldDefs")
      sk_ldtk_remember(ldtk, SK_LDTK_FIELD, json_object_get(field, "uid"), field);
  }
  Solidity best = NO_LAYER;
  SK_LDTK_EACH (layer, ldtk, definitions, "layers") {
    ldtk->layer_name = sk_ldtk_name(ldtk, layer, "identifier");
    sk_ldtk_remember(ldtk, SK_LDTK_LAYER, json_object_get(layer, "uid"), layer);
    const char *type = sk_ldtk_text(ldtk, layer, sk_ldtk_get(layer, "__type") ? "__type" : "type");
    Solidity solidity = solidity_of(ldtk->layer_name);
    tiles_are_walls |= sk_equal(type, "Tiles") && solidity == SAID;
    if (!sk_equal(type, "IntGrid")) continue;
    if (load_values(ldtk, layer)) solidity = SAID;
    if (solidity > best) best = solidity, likeliest = layer;
  }
  ldtk->layer_name = NULL;
  if (!tiles_are_walls && (best == UNSAID || best == HINTED)) ldtk->presumed_solid = likeliest;
  int grid = sk_ldtk_whole(ldtk, project, "defaultGridSize", 1, DEFAULT_GRID);
  ldtk->level->tile_width = ldtk->level->tile_height = sk_ldtk_whole(ldtk, likeliest, "gridSize", 1, grid);
}
