/* What the parts of the loader share. XML and JSON both become trees of SkNode, named as in the XML format, so that
 * one reader serves both. The first failure sticks: later steps see defaults and do no harm. */
#ifndef SK_LEVEL_LOADER_H
#define SK_LEVEL_LOADER_H

#include "level/level.h"
#include "level/text.h"

typedef struct SkMapFile {
  const char *path;
  const char *folder; /* as seen from the map's */
  struct SkNode *root;
  void *meaning; /* the tileset or template made from it */
} SkMapFile;

typedef struct SkNode {
  const char *name;
  const SkMapFile *file;
  int line;           /* 0 in JSON */
  skulk_value fields; /* strings, numbers and booleans; any other JSON is a table that says what it was */
  const char *text;   /* null if there is none */
  uint32_t *gids;     /* a JSON array of cells */
  size_t gid_count;
  struct SkNode *parent, *first, *last, *next;
} SkNode;

typedef struct SkLoader {
  SkLevel *level;
  const SkLevelRequest *request;
  SkError *error;
  bool failed;
  SkArena scratch;
  SkMap files;   /* by path */
  SkMap classes; /* nodes, by use and name */
  size_t nodes, cells;
  uint32_t tilesets;
  struct json_t *ldtk; /* the LDtk file that was just opened, until its reader takes it */
} SkLoader;

static inline bool sk_loader_ok(const SkLoader *loader) { return !loader->failed && !loader->level->memory->failed; }

/* node.c */
bool sk_loader_fail_in(SkLoader *loader, const SkMapFile *file, int line, const char *format, ...) SK_PRINTF(4, 5);
/* The message names the node's file, its line, and the object or layer that it is part of. */
bool sk_loader_fail(SkLoader *loader, const SkNode *node, const char *format, ...) SK_PRINTF(3, 4);
/* A copy that lasts as long as the level. Never null. */
const char *sk_loader_keep(SkLoader *loader, const char *text);
/* Null at a limit. */
SkNode *sk_node_new(SkLoader *loader, const SkMapFile *file, SkNode *parent, const char *name, int line);
const SkNode *sk_node_find(const SkNode *from, const char *name);
size_t sk_node_count(const SkNode *node, const char *name);
static inline const SkNode *sk_node_child(const SkNode *node, const char *name) {
  return sk_node_find(node->first, name);
}
/* XML wraps some lists in an element where JSON has none: this gives the wrapper, or else the node. */
static inline const SkNode *sk_node_inner(const SkNode *node, const char *wrapper) {
  const SkNode *inner = sk_node_child(node, wrapper);
  return inner ? inner : node;
}
#define SK_EACH_NODE(child, node, name)                                                                 \
  for (const SkNode *child = sk_node_child(node, name); child; /* NOLINT(bugprone-macro-parentheses) */ \
       (child) = sk_node_find((child)->next, name))
bool sk_node_has(const SkNode *node, const char *key);
/* Empty if there is none. */
const char *sk_node_string(const SkNode *node, const char *key);
/* A field's value, for a message. */
const char *sk_field_text(const skulk_value *value);
/* Tiled has called it both `class` and `type`. */
const char *sk_node_class(const SkNode *node);
double sk_node_number(SkLoader *loader, const SkNode *node, const char *key, double otherwise);
int64_t sk_node_whole(SkLoader *loader, const SkNode *node, const char *key, int64_t low, int64_t high);
/* A count of pixels or tiles; 0 if there is none. */
int sk_node_size(SkLoader *loader, const SkNode *node, const char *key);
bool sk_node_flag(SkLoader *loader, const SkNode *node, const char *key, bool otherwise);
uint32_t sk_node_color(const SkNode *node, const char *key);

/* file.c: the parsed file that `from` names, or with no `from` one named from the map's folder. Null on failure. */
SkMapFile *sk_loader_open(SkLoader *loader, const SkNode *from, const char *name, const char *what);
/* `name` as seen from the map's folder, and as the file reader knows it. Never null. */
const char *sk_loader_path_from_map(SkLoader *loader, const SkNode *from, const char *name);
const char *sk_loader_path(SkLoader *loader, const SkNode *from, const char *name);

/* xml.c and json.c take UTF-8 that starts on line `first_line`. `what` names a JSON root that does not say. */
SkNode *sk_xml_parse(SkLoader *loader, const SkMapFile *file, const char *text, size_t size, int first_line);
SkNode *sk_json_parse(SkLoader *loader, const SkMapFile *file, const char *text, size_t size, int first_line,
                      const char *what);

/* ldtk/project.c. A file that it claims stays JSON, and gets a root node with nothing in it. */
bool sk_ldtk_claims(const SkMapFile *file, const struct json_t *root, const char *what);
void sk_ldtk_load(SkLoader *loader, const SkNode *root);

/* cells.c */
void sk_load_cells(SkLoader *loader, const SkNode *node, SkMapLayer *layer);

/* properties.c */
void sk_load_project(SkLoader *loader);
skulk_value sk_load_properties(SkLoader *loader, const SkNode *node);
/* Both tables' entries, with those of `strong` winning. */
skulk_value sk_merge_properties(SkLoader *loader, const SkNode *node, skulk_value weak, skulk_value strong);
/* `use` is what has the class, as a project's `useAs` names it: "object", "tile", "layer" or "map". */
skulk_value sk_with_class_defaults(SkLoader *loader, const SkNode *node, const char *use, const char *class_name,
                                   skulk_value own);
/* Counts against SK_LEVEL_MAX_VALUES, since inheritance can multiply a small file. */
bool sk_loader_spend(SkLoader *loader, const SkNode *node, size_t values);

/* tileset.c */
SkTilesetList sk_load_tilesets(SkLoader *loader, const SkNode *owner);
/* What is known of a tile, to be added to. Null if memory ran out. */
SkTileInfo *sk_loader_tile(SkLoader *loader, const SkTileset *tileset, uint32_t id);
SkImage sk_load_image(SkLoader *loader, const SkNode *owner);

/* object.c: `tilesets` is null for a tile's collision shape, which has no tile of its own. */
SkMapObject sk_load_object(SkLoader *loader, const SkNode *node, const SkTilesetList *tilesets);

#endif
