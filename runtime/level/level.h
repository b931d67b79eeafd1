/* A Tiled map or an LDtk project as plain data: what the files say, with templates, tiles and class defaults folded in.
 * plan.h decides what it means. Numbers are read and printed in the current locale, which must be "C". */
#ifndef SK_LEVEL_LEVEL_H
#define SK_LEVEL_LEVEL_H

#include "base/names.h"
#include "base/path.h"
#include "base/value.h"
#include "base/vec.h"

/* docs/maps.md lists these. */
enum {
  SK_LEVEL_MAX_FILE_BYTES = 32 << 20,
  SK_LEVEL_MAX_FILES = 1024,
  SK_LEVEL_MAX_ELEMENTS = 1 << 20,
  SK_LEVEL_MAX_DEPTH = 64,
  SK_LEVEL_MAX_CELLS = 1 << 24,
  SK_LEVEL_MAX_OBJECTS = 200000,
  SK_LEVEL_MAX_VALUES = 1 << 22,
  SK_LEVEL_MAX_WALLS = 1 << 19,
  SK_LEVEL_MAX_GRID_CELLS = 1 << 22,
  SK_LEVEL_MAX_LINED_CELLS = 1 << 22,
  SK_LEVEL_MAX_PARTS = 4096,
  SK_LEVEL_MAX_LDTK_LAYERS = 1 << 16,
  SK_LEVEL_MAX_STAMPS = 1 << 21,
  SK_LEVEL_MAX_LABELS = 64,
  SK_LEVEL_MAX_NOTES = 200
};

#define SK_FLIP_X 0x80000000U
#define SK_FLIP_Y 0x40000000U
#define SK_FLIP_DIAGONAL 0x20000000U
#define SK_TURN_120 0x10000000U /* in a hexagonal map, where the diagonal flip is a turn of 60 degrees */
#define SK_GID_MASK 0x0fffffffU
#define SK_NO_COLOR 0U /* colours are 0xAARRGGBB */

/* Properties are tables sorted by name. In them a reference to an object is a value of this type that holds the
 * object's id, or 0. None leaves this folder. */
#define SK_REFERENCE SKULK_ACTOR

typedef enum SkObjectFigure {
  SK_FIGURE_RECTANGLE,
  SK_FIGURE_ELLIPSE,
  SK_FIGURE_CAPSULE,
  SK_FIGURE_POINT,
  SK_FIGURE_POLYGON,
  SK_FIGURE_POLYLINE,
  SK_FIGURE_TEXT,
  SK_FIGURE_TILE,
  SK_FIGURE_CELL /* a cell of a tile layer, seen as an object */
} SkObjectFigure;

typedef enum SkObjectSource {
  SK_FROM_DRAWING,
  SK_FROM_FIXED_ENTITY,
  SK_FROM_RESIZABLE_ENTITY,
  SK_FROM_FIELD /* the route that an entity's array of points makes; its `properties` are that array */
} SkObjectSource;

typedef struct SkImage {
  const char *path; /* null if there is none */
  int width, height;
  uint32_t clear_color;
} SkImage;

typedef struct SkTileset {
  uint32_t index;
  int tile_width, tile_height, margin, spacing, columns;
  SkImage image;
  SkVec offset;
  SkVec anchor; /* of tile objects, as fractions of their size */
  SkVec ground; /* the isometric cell that its collision shapes were drawn on, or zero */
  bool fits_grid, keeps_aspect;
} SkTileset;

typedef struct SkTileFrame {
  uint32_t tile, ends; /* milliseconds from the animation's start */
} SkTileFrame;

/* Only tiles that a tileset says something about have one. */
typedef struct SkTileInfo {
  const char *class_name;
  skulk_value properties;
  skulk_value cell_properties; /* those and its class's defaults; nil if it has no class */
  skulk_value labels;          /* as for an object */
  SkImage image;
  int x, y, width, height; /* within its own image */
  struct SkMapObject *shapes;
  size_t shape_count;
  SkTileFrame *frames;
  size_t frame_count;
} SkTileInfo;

/* One use of a tile. */
typedef struct SkTileUse {
  const SkTileset *tileset; /* null if the id is in none */
  const SkTileInfo *info;   /* may be null */
  uint32_t id, flips;
} SkTileUse;

typedef struct SkMapObject {
  uint32_t id; /* 0 in old files */
  SkObjectFigure figure;
  const char *name, *class_name, *text; /* empty if there is none */
  const char *file;
  int line;
  bool visible;
  bool spawned;       /* an actor stands for it, so its tile is not drawn */
  SkVec origin, size; /* Tiled's x and y, with the layers' offsets added */
  double degrees;
  double spread; /* if it lies on isometric ground, how far right a unit of its x goes; else 0 */
  double opacity;
  const SkVec *points; /* from the origin, before rotation */
  size_t point_count;
  SkTileUse tile;
  skulk_value properties;
  const struct SkMapLayer *layer;
  SkObjectSource source;
  uint32_t owner;     /* the id of a field's entity */
  const char *iid;    /* LDtk's; may be null */
  skulk_value labels; /* further classes: an array of LDtk's tags, or of an IntGrid value's group; may be nil */
} SkMapObject;

typedef struct SkChunk {
  int x, y, width, height;
  uint32_t *gids;
} SkChunk;

/* A filled cell of a map that is not orthogonal. */
typedef struct SkLinedCell {
  int line, column;
  const uint32_t *gid;
} SkLinedCell;

/* A picture that is tied to no cell. LDtk's tiles may be stacked, and lie between cells. */
typedef struct SkStamp {
  SkTileUse tile;
  SkBox box;
  SkVec source, source_size;
  float opacity;
  uint32_t object; /* the id of the entity that it shows, or 0 */
} SkStamp;

/* One level of an LDtk project. */
typedef struct SkMapPart {
  const char *name, *iid, *world;
  SkBox box;
  int depth;
  skulk_value properties;
} SkMapPart;

typedef enum SkLayerKind { SK_LAYER_TILES, SK_LAYER_OBJECTS, SK_LAYER_IMAGE, SK_LAYER_GROUP } SkLayerKind;

/* Offset, visibility, opacity and tint include those of the groups round it. */
typedef struct SkMapLayer {
  SkLayerKind kind;
  uint32_t tint;
  const char *name, *class_name;
  const struct SkMapLayer *group;
  SkVec offset;
  double opacity;
  skulk_value properties;
  SkChunk *chunks;
  size_t chunk_count, tile_count;
  SkLinedCell *lined; /* `tile_count` of them, in the order of drawing; null in an orthogonal map */
  size_t first_object, object_count;
  const SkMapObject **pictures; /* its tile objects, in the order of drawing */
  size_t picture_count;
  bool visible;
  bool draws_in_order; /* and not from the top of the map down */
  SkImage image;
  /* The rest are LDtk's. */
  const SkMapPart *part;
  const SkTileset *values; /* of an IntGrid layer, whose chunk holds these and no gids */
  int cell_size;
  bool presumed_solid; /* nothing in the project is called a wall, and this is the likeliest layer */
  bool automatic;      /* rules drew its tiles, so its name says nothing about them */
  SkStamp *stamps;     /* in the order of drawing */
  size_t stamp_count;
  SkBox stamp_bounds;
} SkMapLayer;

typedef struct SkTilesetSlot {
  uint32_t first_gid;
  const SkTileset *tileset;
} SkTilesetSlot;

typedef struct SkTilesetList {
  SkTilesetSlot *items; /* by rising first_gid */
  size_t count;
} SkTilesetList;

typedef struct SkNote {
  const char *text;
  size_t count; /* how many times it was made */
  bool warning;
} SkNote;

typedef enum SkOrientation { SK_ORTHOGONAL, SK_ISOMETRIC, SK_STAGGERED, SK_HEXAGONAL } SkOrientation;

typedef struct SkLattice {
  SkOrientation orientation;
  bool staggers_columns, staggers_even;
  int side;    /* of a hexagon, along the staggered axis */
  double step; /* from one staggered row or column to the next */
  SkVec size;  /* of the box round a cell */
  SkVec outline[6];
  size_t corner_count; /* 0 for a rectangle */
} SkLattice;

typedef struct SkLevel {
  SkMemory *memory;
  SkArena arena;
  const char *path, *class_name;
  const char *project; /* the file that class defaults came from, or null */
  SkVec origin;
  int width, height, tile_width, tile_height;
  SkLattice lattice;
  bool infinite, draws_leftward, draws_upward;
  skulk_value properties;
  SkTilesetList tilesets;
  SkMap tile_infos;
  double overhang;               /* the farthest that a tile's picture can reach from its cell */
  SK_ARRAY(SkMapLayer *) layers; /* bottom first; a group comes before its members */
  SK_ARRAY(SkMapObject) objects;
  size_t field_routes; /* the last objects, which are in no layer's range */
  SK_ARRAY(SkMapPart *) parts;
  SK_ARRAY(const char *) images; /* the path of each that it names */
  size_t tile_layer_count, tile_count;
  SK_ARRAY(SkNote) notes;
  SkMap note_numbers;
  size_t values; /* counted against SK_LEVEL_MAX_VALUES */
} SkLevel;

typedef struct SkLevelFiles {
  void *user;
  /* The bytes need last only until the next call. A missing file is SKULK_NOT_FOUND. */
  bool (*read)(void *user, const char *path, const void **bytes, size_t *size, SkError *error);
  /* The name of a .tiled-project file in `folder`, or null. The callback may be null too. */
  const char *(*project_in)(void *user, const char *folder);
  /* Whether to warn that a picture is missing. This may be null as well. */
  bool (*lacks_picture)(void *user, const char *path);
  SkLinks links;
} SkLevelFiles;

typedef struct SkLevelRequest {
  const char *path;
  SkLevelFiles files;
  SkVec origin;
  const char *project; /* from the map's folder; null to look for one, empty for none */
  const char *world;   /* the one world of an LDtk project to load, or null */
  skulk_value levels;  /* an array of the names of its levels to load; empty for all */
} SkLevelRequest;

/* Null on failure. */
SkLevel *sk_level_load(SkMemory *memory, const SkLevelRequest *request, SkError *error);
void sk_level_free(SkLevel *level);

/* Whether a path's ending is that of a map. */
bool sk_level_is_map(const char *path);

/* The box round the cells of every tile layer, and the map's own size if it has one. */
SkBox sk_level_bounds(const SkLevel *level);

/* The route that a reference stands for, if a field's points made it; or null. */
const SkMapObject *sk_level_field_route(const SkLevel *level, uint64_t id);

SkTileUse sk_level_tile(const SkLevel *level, const SkTilesetList *tilesets, uint32_t gid);
const SkTileInfo *sk_level_tile_info(const SkLevel *level, const SkTileset *tileset, uint32_t id);

/* A note that is made again is only counted. */
void sk_level_note(SkLevel *level, size_t count, const char *format, ...) SK_PRINTF(3, 4);
void sk_level_warn(SkLevel *level, const char *format, ...) SK_PRINTF(2, 3);

#endif
