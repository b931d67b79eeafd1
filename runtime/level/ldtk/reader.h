/* What the parts of the LDtk reader share. It goes straight from JSON to a level, since a project lists every tile as
 * an object, and nodes would double that. As in loader.h, the first failure sticks. */
#ifndef SK_LEVEL_LDTK_READER_H
#define SK_LEVEL_LDTK_READER_H

#include <jansson.h>

#include "level/loader.h"

/* What a uid or an iid stands for. */
typedef enum SkLdtkKind {
  SK_LDTK_LAYER,
  SK_LDTK_VALUES, /* of an IntGrid layer, as a tileset */
  SK_LDTK_ENTITY,
  SK_LDTK_FIELD,
  SK_LDTK_TILESET,
  SK_LDTK_INSTANCE
} SkLdtkKind;

/* A reference that waits until every level has been read. */
typedef struct SkLdtkLink {
  skulk_value *value;
  uint64_t entity; /* its key in `known`, or 0 for a route */
  size_t route;
} SkLdtkLink;

typedef struct SkLdtk {
  SkLoader *loader;
  SkLevel *level;
  const SkNode *project, *file;                      /* the roots of the project, and of the file being read */
  const char *level_name, *layer_name, *entity_name; /* for messages; each may be null */
  SkMap known;
  const json_t *presumed_solid; /* the definition of the IntGrid layer that is walls for want of any other, or null */
  SK_ARRAY(SkLdtkLink) links;
  SK_ARRAY(SkMapObject) routes;
  size_t levels, stamps; /* counted against their limits */
} SkLdtk;

/* values.c. In all of these `owner` may be null, and a wrong type is a failure. */
bool sk_ldtk_fail(SkLdtk *ldtk, const char *format, ...) SK_PRINTF(2, 3);
/* Null for a key that is missing or null, which LDtk uses alike. */
json_t *sk_ldtk_get(const json_t *owner, const char *key);
json_t *sk_ldtk_array(SkLdtk *ldtk, const json_t *owner, const char *key);
/* An array's item, which must be an object. Null past the end, or after any failure. */
json_t *sk_ldtk_item(SkLdtk *ldtk, const json_t *array, size_t index, const char *key);
#define SK_LDTK_EACH(item, ldtk, owner, key)                                \
  for (size_t item##_at = 0, item##_once = 1; item##_once; item##_once = 0) \
    for (json_t * item; /* NOLINT(bugprone-macro-parentheses) */            \
         ((item) = sk_ldtk_item(ldtk, sk_ldtk_array(ldtk, owner, key), item##_at, key)); item##_at++)
/* Empty if there is none. It lasts as long as the JSON. */
const char *sk_ldtk_text(SkLdtk *ldtk, const json_t *owner, const char *key);
/* The same, short enough for a name, and lasting as long as the level. */
const char *sk_ldtk_name(SkLdtk *ldtk, const json_t *owner, const char *key);
/* With NAN for `otherwise`, the key must be there. */
double sk_ldtk_number(SkLdtk *ldtk, const json_t *owner, const char *key, double otherwise);
int sk_ldtk_whole(SkLdtk *ldtk, const json_t *owner, const char *key, int low, double otherwise);
/* The pair of numbers that starts at `first` in an array. */
SkVec sk_ldtk_pair(SkLdtk *ldtk, const json_t *owner, const char *key, size_t first);
void sk_ldtk_remember(SkLdtk *ldtk, SkLdtkKind kind, const json_t *uid, void *meaning);
void *sk_ldtk_recall(const SkLdtk *ldtk, SkLdtkKind kind, const json_t *uid);
void sk_ldtk_add_label(SkLdtk *ldtk, skulk_value *labels, const char *label);

/* definitions.c */
void sk_ldtk_load_definitions(SkLdtk *ldtk, const json_t *project);
SkImage sk_ldtk_image(SkLdtk *ldtk, const json_t *owner, const char *key);

/* layers.c: the background and layers of one level. */
void sk_ldtk_load_layers(SkLdtk *ldtk, const json_t *json, const SkMapPart *part);
/* Room for `count` stamps in the layer, and then one of them. */
bool sk_ldtk_reserve_stamps(SkLdtk *ldtk, SkMapLayer *layer, size_t count);
void sk_ldtk_add_stamp(SkMapLayer *layer, SkStamp stamp);

/* entities.c */
void sk_ldtk_load_entities(SkLdtk *ldtk, const json_t *json, SkMapLayer *layer);

/* fields.c. Points are cells of `grid` pixels from `origin`. `entity` is null for a level's fields. */
skulk_value sk_ldtk_load_fields(SkLdtk *ldtk, const json_t *owner, const SkMapObject *entity, SkVec origin, int grid);
/* Adds the routes to the level's objects, and gives each reference its object's id. */
void sk_ldtk_link(SkLdtk *ldtk);

#endif
