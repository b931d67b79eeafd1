/* Flat shapes and atlas sprites on an SDL_Renderer. A GPU gets them as batches of triangles from one texture. The
 * software renderer, whose triangles are slow, gets spans and blits. Positions are in points, the units of mouse
 * events. */
#ifndef SK_VIEW_PAINT_PAINT_H
#define SK_VIEW_PAINT_PAINT_H

#include <SDL.h>
#include <skulk/skulk.h>

#include "view/paint/blitter.h"

#define SK_TURN 6.283185307179586
#define SK_LENGTH(array) (sizeof(array) / sizeof *(array))

enum { SK_ATLAS_SIDE = 2048, SK_ATLAS_SLOTS = 16384, SK_BATCH_VERTICES = 6 * 2048, SK_MAX_CORNERS = 256 };

typedef struct SkRect {
  double x, y, w, h;
} SkRect;

/* A white or grey picture in the atlas, to be tinted. Sizes are in pixels. */
typedef struct SkSprite {
  uint64_t key;
  int16_t x, y, w, h;
  int16_t left, advance; /* a glyph's */
} SkSprite;

typedef struct SkPainter {
  SDL_Renderer *renderer;
  SDL_Texture *atlas;
  SkBlitter *blitter; /* for the software renderer */
  bool software;
  double density;       /* pixels to a point */
  double width, height; /* in points */
  SkSprite sprites[SK_ATLAS_SLOTS];
  int sprite_count, shelf_x, shelf_y, shelf_height;
  SDL_Vertex vertices[SK_BATCH_VERTICES];
  int vertex_count;
  struct {
    SDL_Color color;
    SDL_BlendMode blend;
    SDL_Rect clip;
    bool clipped;
    float scale_x, scale_y;
  } host;
} SkPainter;

static inline double sk_view_clamp(double value, double low, double high) {
  return value > low ? (value < high ? value : high) : low;
}
static inline bool sk_rect_holds(SkRect rect, double x, double y) {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.w && y < rect.y + rect.h;
}
static inline SkRect sk_rect_grow(SkRect rect, double by) {
  return (SkRect){rect.x - by, rect.y - by, rect.w + 2 * by, rect.h + 2 * by};
}
/* The smallest rectangle round `rect` and some points. A negative width means no rectangle yet. */
SkRect sk_rect_include(SkRect rect, const skulk_point *points, size_t count);
#define SK_NO_RECT ((SkRect){0, 0, -1, -1})

/* Also mends the atlas after the renderer has lost its textures. */
bool sk_paint_open(SkPainter *painter, SDL_Renderer *renderer);
void sk_paint_close(SkPainter *painter);
/* Everything is drawn between these two, which keep the host's settings. */
void sk_paint_begin(SkPainter *painter);
void sk_paint_end(SkPainter *painter);
/* Call it before drawing with SDL directly, which is in pixels. */
void sk_paint_flush(SkPainter *painter);
/* Flushes, and sets the colour that SDL draws in. */
void sk_paint_use_color(SkPainter *painter, SkColor color);
/* Null lifts the clip. */
void sk_paint_clip(SkPainter *painter, const SkRect *rect);

void sk_paint_rect(SkPainter *painter, SkRect rect, SkColor color);
void sk_paint_frame(SkPainter *painter, SkRect rect, double width, SkColor color);
/* The polygon must fill as a fan from its first point. */
void sk_paint_polygon(SkPainter *painter, const skulk_point *points, size_t count, SkColor color);
void sk_paint_line(SkPainter *painter, skulk_point from, skulk_point to, double width, SkColor color);
void sk_paint_path(SkPainter *painter, const skulk_point *points, size_t count, bool closed, double width,
                   SkColor color);
/* For a GPU alone, in pixels: the first two corners have one colour, and the last two the other. */
void sk_paint_gradient(SkPainter *painter, const skulk_point corners[4], SkColor first, SkColor second);
/* A thin closed path with soft edges. */
void sk_paint_outline(SkPainter *painter, const skulk_point *points, size_t count, double width, SkColor color);
void sk_paint_disc(SkPainter *painter, skulk_point centre, double radius, SkColor color);
void sk_paint_ring(SkPainter *painter, skulk_point centre, double radius, double width, SkColor color);
void sk_paint_arrowhead(SkPainter *painter, skulk_point tip, double angle, double size, SkColor color);

/* A key is never 0. A sprite lasts until the next sk_sprite_add(), which starts afresh when the atlas is full. */
const SkSprite *sk_sprite_find(const SkPainter *painter, uint64_t key);
SkSprite *sk_sprite_add(SkPainter *painter, uint64_t key, const void *argb, int w, int h, int pitch);
/* Pixel for pixel, from its top left corner. */
void sk_paint_sprite(SkPainter *painter, const SkSprite *sprite, double x, double y, SkColor color);
static inline void sk_paint_sprite_about(SkPainter *painter, const SkSprite *sprite, skulk_point centre,
                                         SkColor color) {
  double half = 0.5 / painter->density;
  sk_paint_sprite(painter, sprite, centre.x - sprite->w * half, centre.y - sprite->h * half, color);
}
void sk_paint_sprite_turned(SkPainter *painter, const SkSprite *sprite, skulk_point centre, double scale, double angle,
                            SkColor color);

#endif
