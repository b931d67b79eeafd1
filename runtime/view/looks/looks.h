/* How each actor is drawn: world:show("looks", ...) and self:show(), read anew for each frame. */
#ifndef SK_VIEW_LOOKS_LOOKS_H
#define SK_VIEW_LOOKS_LOOKS_H

#include "view/looks/costume.h"
#include "view/looks/silhouette.h"

enum { SK_LOOK_SLOTS = 256, SK_MAX_OWN_SHAPES = 64, SK_LAYERS = 5, SK_MAX_TYPES = 512, SK_TYPE_SIZE = 256 };

/* Its strings belong to the world. */
typedef struct SkLook {
  const SkSilhouette *silhouette; /* null: the body's own outline */
  uint32_t silhouette_key, type_hash;
  SkColor color, sensor_color; /* 0 for the sensors: the actor's colour */
  double size;                 /* 0: the body's */
  double alpha;
  int layer;
  bool described; /* the scene gave its type a look */
  bool hidden, turns, labelled, all_sensors;
  bool turns_image; /* a picture turns only if the look says so */
  const char *sensor, *badge;
  SkCostume costume;
} SkLook;

/* What a script gave to self:show(). */
typedef struct SkShowing {
  double bank, health, scale, alpha, flash, range, variant;
} SkShowing;

typedef struct SkLooks {
  SkAssets *assets;
  SkDatum shown;
  double largest_picture; /* how far any may reach from its actor, in world pixels */
  bool any_sized;         /* so actors with no body may be visible */
  struct {
    const char *type, *state;
    int variant;
    SkLook look;
  } slots[SK_LOOK_SLOTS];
  struct {
    SkSilhouette silhouette;
    SkSilhouettePart part;
    uint32_t key;
  } own[SK_MAX_OWN_SHAPES];
  size_t own_count;
  /* What is known of the types that have been met with no look. It outlasts a frame. */
  struct {
    char name[SK_TYPE_SIZE], base[SK_TYPE_SIZE];
    bool asked;
  } types[SK_MAX_TYPES];
  size_t type_count;
} SkLooks;

/* Checks every look, used or not. `shown` must last for the frame. */
void sk_looks_read(SkLooks *looks, const SkDatum *shown);
/* The result lasts until the next call. */
const SkLook *sk_looks_of(SkLooks *looks, const skulk_pose *pose, const SkShowing *showing);
/* Asks the world what the types with no look extend, which cannot be done while it draws. Gives whether it has learnt
 * of any base, so that looks which were given earlier in this frame may be wrong. */
bool sk_looks_learn_bases(SkLooks *looks, skulk_world *world);
SkShowing sk_looks_showing(const skulk_pose *pose);
/* The built-in silhouette that a string names; complains, and gives null, for anything else. */
const SkSilhouette *sk_looks_silhouette(const SkDatum *name);

#endif
