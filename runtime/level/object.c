/* Objects, with what they inherit from templates, tiles and classes. */
#include "level/geometry.h"
#include "level/loader.h"

static void load_points(SkLoader *loader, const SkNode *node, SkMapObject *object) {
  static const char separators[] = ", \t\r\n";
  const char *text = sk_node_string(node, "points");
  size_t room = 0;
  for (const char *at = text; *at; at++) room += *at == ',';
  object->point_count = 0;
  SkVec *points = sk_arena_alloc(&loader->level->arena, room * sizeof *points);
  object->points = points;
  for (text += strspn(text, separators); points && *text;) {
    double pair[2];
    for (int i = 0; i < 2; i++) {
      size_t length = strcspn(text, separators);
      skulk_value number = sk_parse_number(text, length);
      pair[i] = skulk_to_number(&number, NAN);
      text += length;
      if (i == 0 && text[strspn(text, separators + 1)] != ',') pair[i] = NAN;
      text += strspn(text, separators);
    }
    if (!sk_in_world(sk_vec(pair[0], pair[1])) || object->point_count == room) {
      sk_loader_fail(loader, node, "point %zu is not two numbers within %g of zero", object->point_count + 1,
                     SK_MAX_COORDINATE);
      return;
    }
    points[object->point_count++] = sk_vec(pair[0], pair[1]);
  }
}

static void load_figure(SkLoader *loader, const SkNode *node, SkMapObject *object) {
  for (const SkNode *part = node->first; part; part = part->next) {
    if (sk_equal(part->name, "properties") || sk_equal(part->name, "property")) continue;
    SkObjectFigure figure = SK_FIGURE_ELLIPSE;
    while (figure <= SK_FIGURE_TEXT && !sk_equal(part->name, sk_figure_name(figure))) figure++;
    if (figure > SK_FIGURE_TEXT) {
      sk_level_warn(loader->level, "the shape <%.40s> is not known, and is read as a rectangle", part->name);
      continue;
    }
    object->figure = figure;
    if (figure == SK_FIGURE_POLYGON || figure == SK_FIGURE_POLYLINE) load_points(loader, part, object);
    if (figure == SK_FIGURE_TEXT) object->text = sk_loader_keep(loader, part->text ? part->text : "");
  }
}

/* Lays what the node itself says over `object`. */
static void load_over(SkLoader *loader, const SkNode *node, const SkTilesetList *tilesets, SkMapObject *object) {
  const char *name = sk_node_string(node, "name"), *class_name = sk_node_class(node);
  if (name[0]) object->name = sk_loader_keep(loader, name);
  if (class_name[0]) object->class_name = sk_loader_keep(loader, class_name);
  object->file = node->file->path;
  object->line = node->line;
  object->id = (uint32_t)sk_node_whole(loader, node, "id", 0, UINT32_MAX);
  object->origin.x = sk_node_number(loader, node, "x", 0);
  object->origin.y = sk_node_number(loader, node, "y", 0);
  double width = sk_node_number(loader, node, "width", 0), height = sk_node_number(loader, node, "height", 0);
  if (width != 0) object->size.x = width;
  if (height != 0) object->size.y = height;
  object->degrees = sk_node_number(loader, node, "rotation", object->degrees);
  object->opacity = sk_clamp(sk_node_number(loader, node, "opacity", object->opacity), 0, 1);
  object->visible = sk_node_flag(loader, node, "visible", object->visible);
  load_figure(loader, node, object);
  uint32_t gid = (uint32_t)sk_node_whole(loader, node, "gid", 0, UINT32_MAX);
  if (tilesets && gid & SK_GID_MASK) {
    object->figure = SK_FIGURE_TILE;
    object->tile = sk_level_tile(loader->level, tilesets, gid);
  }
  object->properties = sk_merge_properties(loader, node, object->properties, sk_load_properties(loader, node));
}

static SkMapObject blank(void) {
  return (SkMapObject){
      .name = "", .class_name = "", .text = "", .visible = true, .opacity = 1, .properties = skulk_table(NULL, 0)};
}

/* A collision shape takes no tile from its template, whose tileset may be the very one that is being read. */
static SkMapObject load_template(SkLoader *loader, const SkNode *from, const char *name, bool with_tile) {
  SkMapObject object = blank();
  SkMapFile *file = sk_loader_open(loader, from, name, "template");
  if (!file) return object;
  if (with_tile && file->meaning) return *(const SkMapObject *)file->meaning;
  const SkNode *node = sk_node_child(file->root, "object");
  if (!node) {
    sk_loader_fail(loader, file->root, "the template has no object");
    return object;
  }
  SkTilesetList tilesets = with_tile ? sk_load_tilesets(loader, file->root) : (SkTilesetList){0};
  load_over(loader, node, with_tile ? &tilesets : NULL, &object);
  if (!with_tile) return object;
  /* An instance that shows another tile is still of its template's class. */
  if (!object.class_name[0] && object.tile.info) object.class_name = object.tile.info->class_name;
  file->meaning = sk_arena_alloc(&loader->scratch, sizeof object);
  if (file->meaning) *(SkMapObject *)file->meaning = object;
  return object;
}

static void inherit_from_tile(SkLoader *loader, const SkNode *node, SkMapObject *object) {
  SkVec natural = sk_tile_size(loader->level, &object->tile);
  if (object->size.x == 0) object->size.x = natural.x;
  if (object->size.y == 0) object->size.y = natural.y;
  const SkTileInfo *tile = object->tile.info;
  if (!tile) return;
  if (!object->class_name[0]) object->class_name = tile->class_name;
  object->properties = sk_merge_properties(loader, node, tile->properties, object->properties);
}

SkMapObject sk_load_object(SkLoader *loader, const SkNode *node, const SkTilesetList *tilesets) {
  const char *template_name = sk_node_string(node, "template");
  SkMapObject object = template_name[0] ? load_template(loader, node, template_name, tilesets != NULL) : blank();
  if (!sk_loader_ok(loader)) return blank();
  load_over(loader, node, tilesets, &object);
  if (object.figure == SK_FIGURE_TILE) inherit_from_tile(loader, node, &object);
  object.properties = sk_with_class_defaults(loader, node, "object", object.class_name, object.properties);

  bool drawn = object.figure == SK_FIGURE_POLYGON || object.figure == SK_FIGURE_POLYLINE;
  if (!drawn) object.point_count = 0;
  bool boxed = object.figure <= SK_FIGURE_CAPSULE;
  if (drawn ? object.point_count == 0 : boxed && sk_same(object.size, sk_vec(0, 0))) object.figure = SK_FIGURE_POINT;
  if (object.figure == SK_FIGURE_POINT) object.size = sk_vec(0, 0);
  size_t text = strlen(object.name) + strlen(object.class_name) + strlen(object.text);
  sk_loader_spend(loader, node, object.point_count + text / 64);
  return object;
}
