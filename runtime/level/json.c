/* JSON into the nodes that the same file would have in XML. Jansson's allocator hook is global, so its own working
 * memory is on the C heap. */
#include <jansson.h>

#include "level/loader.h"

typedef struct Convert {
  SkLoader *loader;
  const SkMapFile *file;
} Convert;

static SkNode *add_node(Convert *convert, SkNode *parent, const char *name, json_t *object);
static void add_members(Convert *convert, SkNode *parent, json_t *values, json_t *types);

/* What is no scalar is kept too, so that it is refused where a number belongs, and not taken for a field left out. */
static skulk_value misfit(Convert *convert, const json_t *json) {
  skulk_entry *entry = sk_arena_alloc(&convert->loader->scratch, sizeof *entry);
  if (!entry) return (skulk_value){0};
  entry->value = skulk_string(json_is_null(json) ? "null" : json_is_array(json) ? "[...]" : "{...}");
  return skulk_table(entry, 1);
}

static skulk_value scalar(Convert *convert, const json_t *json) {
  if (json_is_string(json)) return sk_value_string(&convert->loader->scratch, json_string_value(json));
  if (json_is_integer(json)) return skulk_integer(json_integer_value(json));
  if (json_is_real(json)) return skulk_number(json_real_value(json));
  return json_is_boolean(json) ? skulk_boolean(json_is_true(json)) : misfit(convert, json);
}

/* Some exporters quote their numbers. NaN for anything else. */
static double number_of(const json_t *json) {
  if (json_is_number(json)) return json_number_value(json);
  skulk_value number =
      json_is_string(json) ? sk_parse_number(json_string_value(json), json_string_length(json)) : (skulk_value){0};
  return skulk_to_number(&number, NAN);
}

static const char *string_field(const json_t *object, const char *key, const char *otherwise) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : otherwise;
}

static void set_field(Convert *convert, SkNode *node, const char *key, skulk_value value) {
  size_t count = node->fields.length;
  skulk_entry *entries = sk_arena_alloc(&convert->loader->scratch, (count + 1) * sizeof *entries);
  if (!entries) return;
  entries[0] = (skulk_entry){skulk_string(key), value};
  if (count) memcpy(entries + 1, node->fields.as.entries, count * sizeof *entries);
  node->fields = skulk_table(entries, count + 1);
}

static void add_gids(Convert *convert, SkNode *node, const json_t *array) {
  node->gids = sk_arena_alloc(&convert->loader->scratch, json_array_size(array) * sizeof *node->gids);
  for (size_t i = 0; node->gids && i < json_array_size(array); i++) {
    double gid = number_of(json_array_get(array, i));
    if (gid < 0 || gid > UINT32_MAX || gid != floor(gid)) {
      sk_loader_fail(convert->loader, node, "cell %zu is not a tile's number", i + 1);
      return;
    }
    node->gids[node->gid_count++] = (uint32_t)gid;
  }
}

static void add_points(Convert *convert, SkNode *parent, const char *name, const json_t *array) {
  SkBuffer text = {.memory = convert->loader->level->memory};
  for (size_t i = 0; i < json_array_size(array); i++) {
    double x = number_of(json_object_get(json_array_get(array, i), "x"));
    double y = number_of(json_object_get(json_array_get(array, i), "y"));
    if (isnan(x) || isnan(y)) {
      sk_loader_fail(convert->loader, parent, "point %zu needs an x and a y that are numbers", i + 1);
      break;
    }
    sk_print(&text, "%.17g,%.17g ", x, y);
  }
  SkNode *node = add_node(convert, parent, name, NULL);
  if (node) set_field(convert, node, "points", sk_value_string(&convert->loader->scratch, sk_buffer_string(&text)));
  sk_buffer_free(&text);
}

/* A class's uses become one string, with a space on both sides of each. */
static void add_uses(Convert *convert, SkNode *node, const json_t *array) {
  SkBuffer text = {.memory = convert->loader->level->memory};
  sk_print(&text, " ");
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char *use = json_string_value(json_array_get(array, i));
    if (use) sk_print(&text, "%s ", use);
  }
  set_field(convert, node, "uses", sk_value_string(&convert->loader->scratch, sk_buffer_string(&text)));
  sk_buffer_free(&text);
}

/* The value of a property, a member or an item. */
static void add_value(Convert *convert, SkNode *node, json_t *value) {
  if (json_is_object(value)) {
    set_field(convert, node, "type", skulk_string("class"));
    add_members(convert, node, value, NULL);
  } else if (json_is_array(value)) {
    set_field(convert, node, "type", skulk_string("list"));
    for (size_t i = 0; i < json_array_size(value); i++) {
      json_t *item = json_array_get(value, i);
      bool typed = json_object_get(item, "value") != NULL;
      SkNode *child = add_node(convert, node, "item", typed ? item : NULL);
      if (!child) return;
      if (!typed) add_value(convert, child, item);
    }
  } else {
    set_field(convert, node, "value", scalar(convert, value));
  }
}

/* Values by name: a class's members, and all properties before Tiled 1.2. */
static void add_members(Convert *convert, SkNode *parent, json_t *values, json_t *types) {
  const char *name;
  json_t *value;
  json_object_foreach (values, name, value) {
    SkNode *node = add_node(convert, parent, "property", NULL);
    if (!node) return;
    set_field(convert, node, "name", sk_value_string(&convert->loader->scratch, name));
    if (json_object_get(types, name)) set_field(convert, node, "type", scalar(convert, json_object_get(types, name)));
    add_value(convert, node, value);
  }
}

/* Before Tiled 1.2, tiles and their properties were two objects keyed by id. */
static void add_old_tiles(Convert *convert, SkNode *tileset, json_t *tiles, bool are_properties, json_t *types) {
  const char *id;
  json_t *tile;
  json_object_foreach (tiles, id, tile) {
    SkNode *node = add_node(convert, tileset, "tile", are_properties ? NULL : tile);
    if (!node) return;
    set_field(convert, node, "id", sk_value_string(&convert->loader->scratch, id));
    if (are_properties) add_members(convert, node, tile, json_object_get(types, id));
  }
}

static const char *item_name(const char *list, const json_t *item) {
  static const char *const names[][2] = {
      {"objects", "object"},  {"tilesets", "tileset"},    {"tiles", "tile"},       {"chunks", "chunk"},
      {"animation", "frame"}, {"properties", "property"}, {"members", "property"},
  };
  for (size_t i = 0; i < SK_COUNT_OF(names); i++) {
    if (sk_equal(list, names[i][0])) return names[i][1];
  }
  if (sk_equal(list, "propertyTypes")) return string_field(item, "type", "class");
  if (!sk_equal(list, "layers")) return NULL;
  const char *kind = string_field(item, "type", json_object_get(item, "objects") ? "objectgroup" : "tilelayer");
  return sk_equal(kind, "tilelayer") ? "layer" : kind;
}

static void add_list(Convert *convert, SkNode *node, const char *key, const json_t *array) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    json_t *item = json_array_get(array, i);
    const char *name = item_name(key, item);
    if (!name) return;
    if (!json_is_object(item)) sk_loader_fail(convert->loader, node, "item %zu of \"%s\" is not an object", i + 1, key);
    if (!add_node(convert, node, name, item)) return;
  }
}

static bool is_any(const char *key, const char *const *keys) {
  while (*keys && !sk_equal(key, *keys)) keys++;
  return *keys != NULL;
}

static void add_part(Convert *convert, SkNode *node, json_t *object, const char *key, json_t *part) {
  static const char *const marks[] = {"ellipse", "point", "capsule", NULL};
  static const char *const children[] = {"objectgroup", "tileoffset", "grid", "text", "object", "tileset", NULL};
  static const char *const lists[] = {"layers", "objects", "tilesets", "chunks", "polygon", "polyline", NULL};
  if (json_is_array(part)) {
    if (sk_equal(key, "data")) add_gids(convert, node, part);
    if (sk_equal(key, "polygon") || sk_equal(key, "polyline")) add_points(convert, node, key, part);
    if (sk_equal(key, "value")) add_value(convert, node, part);
    if (sk_equal(key, "useAs")) add_uses(convert, node, part);
    add_list(convert, node, key, part);
  } else if (is_any(key, lists) && !json_is_null(part)) {
    sk_loader_fail(convert->loader, node, "\"%s\" is not an array", key);
  } else if (json_is_object(part)) {
    if (is_any(key, children)) add_node(convert, node, key, part);
    if (sk_equal(key, "value")) add_value(convert, node, part);
    if (sk_equal(key, "properties")) add_members(convert, node, part, json_object_get(object, "propertytypes"));
    if (sk_equal(key, "tiles")) add_old_tiles(convert, node, part, false, NULL);
    if (sk_equal(key, "tileproperties")) {
      add_old_tiles(convert, node, part, true, json_object_get(object, "tilepropertytypes"));
    }
  } else if (json_is_true(part) && is_any(key, marks)) {
    add_node(convert, node, key, NULL);
  }
}

static SkNode *add_node(Convert *convert, SkNode *parent, const char *name, json_t *object) {
  SkArena *scratch = &convert->loader->scratch;
  SkNode *node = sk_node_new(convert->loader, convert->file, parent, name, 0);
  skulk_entry *entries = sk_arena_alloc(scratch, json_object_size(object) * sizeof *entries);
  if (!node || !entries) return NULL;
  const char *key;
  json_t *part;
  size_t count = 0;
  json_object_foreach (object, key, part)
    entries[count++] = (skulk_entry){sk_value_string(scratch, key), scalar(convert, part)};
  node->fields = skulk_table(entries, count);
  node->text = skulk_to_string(skulk_field(&node->fields, sk_equal(name, "text") ? "text" : "data"), NULL);
  json_object_foreach (object, key, part) add_part(convert, node, object, key, part);
  return sk_loader_ok(convert->loader) ? node : NULL;
}

static SkNode *convert_root(Convert *convert, json_t *root, const char *what) {
  if (json_is_object(root)) return add_node(convert, NULL, string_field(root, "type", what), root);
  /* Tiled exports custom types, and before them object types, as a bare array. */
  SkNode *project = add_node(convert, NULL, sk_equal(what, "project") ? what : "list", NULL);
  if (project && sk_equal(what, "project")) add_list(convert, project, "propertyTypes", root);
  return project;
}

static void explain(Convert *convert, const json_error_t *problem, size_t size, int first_line) {
  enum json_error_code code = json_error_code(problem);
  const char *cause = problem->text;
  if (code == json_error_out_of_memory) sk_mem_refuse(convert->loader->level->memory);
  if (code == json_error_premature_end_of_input ||
      (code == json_error_invalid_syntax && (size_t)problem->position == size)) {
    cause = "the file is cut short, or ends wrongly";
  }
  if (code == json_error_invalid_utf8) cause = "a character is not in UTF-8; save the file as UTF-8";
  sk_loader_fail_in(convert->loader, convert->file, problem->line + first_line - 1, "bad JSON: %s", cause);
}

/* Jansson would recurse 2,048 deep, which a small stack cannot hold. A node is an object in an array. */
static bool is_shallow(Convert *convert, const char *text, size_t size, int line) {
  enum { DEEPEST = 2 * SK_LEVEL_MAX_DEPTH + 8 };
  bool quoted = false;
  for (size_t at = 0, depth = 0; at < size; at++) {
    char c = text[at];
    line += c == '\n';
    quoted ^= c == '"';
    at += quoted && c == '\\';
    if (!quoted && (c == ']' || c == '}') && depth) depth--;
    if (!quoted && (c == '[' || c == '{') && ++depth > DEEPEST)
      return sk_loader_fail_in(convert->loader, convert->file, line, "it nests more than %d deep", SK_LEVEL_MAX_DEPTH);
  }
  return true;
}

SkNode *sk_json_parse(SkLoader *loader, const SkMapFile *file, const char *text, size_t size, int first_line,
                      const char *what) {
  Convert convert = {loader, file};
  if (!is_shallow(&convert, text, size, first_line)) return NULL;
  json_error_t problem = {0};
  json_t *root = json_loadb(text, size, 0, &problem);
  if (!root) {
    explain(&convert, &problem, size, first_line);
    return NULL;
  }
  if (sk_ldtk_claims(file, root, what)) {
    SkNode *bare = sk_node_new(loader, file, NULL, what, 0);
    if (bare) loader->ldtk = json_incref(root);
    json_decref(root);
    return bare;
  }
  SkNode *node = convert_root(&convert, root, what);
  json_decref(root);
  return sk_loader_ok(loader) ? node : NULL;
}
