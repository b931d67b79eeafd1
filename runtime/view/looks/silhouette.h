/* The pictures of actors: small vector drawings, each rasterised once for each size and heading that is seen. */
#ifndef SK_VIEW_LOOKS_SILHOUETTE_H
#define SK_VIEW_LOOKS_SILHOUETTE_H

#include "view/paint/paint.h"

enum { SK_PART_NUMBERS = 48 };

typedef enum SkPartFlag {
  SK_PART_MIRROR_Y = 1, /* drawn on both sides of the way it faces */
  SK_PART_MIRROR_X = 2, /* drawn on both sides of an upright picture */
  SK_PART_HEAD = 4,     /* turns with the actor's look */
  SK_PART_FLAT = 8,     /* has no outline */
  SK_PART_HOLLOW = 16   /* a band of width 2 * `round` along a circle whose radius is xy[2] */
} SkPartFlag;

/* A point, a segment or a polygon, grown by `round`. The body's radius is 1 and it faces along x. */
typedef struct SkSilhouettePart {
  uint8_t flags, shade; /* shade: 100 is the look's colour, and 0 black */
  uint8_t corners;
  double round;
  double xy[SK_PART_NUMBERS];
} SkSilhouettePart;

typedef struct SkSilhouette {
  const char *name;
  bool upright; /* an icon, which does not turn with the facing */
  const SkSilhouettePart *parts;
  size_t part_count;
} SkSilhouette;

typedef struct SkStance {
  skulk_point at;
  double radius;
  double facing, look; /* the look is relative to the facing */
  double bank;
} SkStance;

extern const SkSilhouette sk_silhouettes[];
extern const size_t sk_silhouette_count;

const SkSilhouette *sk_silhouette_find(const char *name);
/* Its parts must not change while `key`, a hash of them, stays the same. Gives the sprite, if that was drawn pixel for
 * pixel and so can be drawn again elsewhere. */
const SkSprite *sk_silhouette_draw(SkPainter *painter, const SkSilhouette *silhouette, uint32_t key, SkStance stance,
                                   SkColor color);
/* Draws one of the built-in silhouettes by name. */
void sk_silhouette_icon(SkPainter *painter, const char *name, SkStance stance, SkColor color);
static inline uint32_t sk_silhouette_key(const SkSilhouette *built_in) { return (uint32_t)(built_in - sk_silhouettes); }

#endif
