/* Thin closed lines with soft edges. A GPU gets strips that fade outward, and the software renderer gets points. */
#include <math.h>

#include "view/paint/paint.h"

enum { SHADES = 8, POINT_BATCH = 256 };

/* Pixels are gathered by how much of each is covered, so that they go out in few calls. */
typedef struct Stipple {
  SkPainter *painter;
  SkColor color;
  SDL_Point points[SHADES][POINT_BATCH];
  int counts[SHADES];
} Stipple;

static void flush_shade(Stipple *stipple, int shade) {
  if (!stipple->counts[shade]) return;
  sk_paint_use_color(stipple->painter, sk_color_fade(stipple->color, (shade + 1.0) / SHADES));
  SDL_RenderDrawPoints(stipple->painter->renderer, stipple->points[shade], stipple->counts[shade]);
  stipple->counts[shade] = 0;
}

static void add_point(Stipple *stipple, SDL_Point point, double covered) {
  int shade = (int)(covered * SHADES + 0.5) - 1;
  if (shade < 0) return;
  stipple->points[shade][stipple->counts[shade]++] = point;
  if (stipple->counts[shade] == POINT_BATCH) flush_shade(stipple, shade);
}

/* In pixels. It steps along the longer axis, which is called x here. */
static void stipple_edge(Stipple *stipple, skulk_point a, skulk_point b, double width) {
  skulk_point screen = {stipple->painter->width * stipple->painter->density,
                        stipple->painter->height * stipple->painter->density};
  bool steep = fabs(b.y - a.y) > fabs(b.x - a.x);
  if (steep) a = (skulk_point){a.y, a.x}, b = (skulk_point){b.y, b.x}, screen = (skulk_point){screen.y, screen.x};
  if (a.x == b.x) return;
  double slope = (b.y - a.y) / (b.x - a.x), half = width / 2 * sqrt(1 + slope * slope);
  int end = (int)sk_view_clamp(fmax(a.x, b.x) + 0.5, 0, screen.x);
  for (int x = (int)sk_view_clamp(fmin(a.x, b.x) + 0.5, 0, screen.x); x < end; x++) {
    double middle = a.y + (x + 0.5 - a.x) * slope, bottom = sk_view_clamp(middle + half, 0, screen.y);
    double top = sk_view_clamp(middle - half, 0, screen.y);
    for (int y = (int)top; y < bottom; y++)
      add_point(stipple, steep ? (SDL_Point){y, x} : (SDL_Point){x, y},
                SDL_min(y + 1.0, bottom) - SDL_max((double)y, top));
  }
}

static void feather_edge(SkPainter *painter, skulk_point a, skulk_point b, double width, SkColor color) {
  double length = sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
  if (length <= 0) return;
  double nx = (a.y - b.y) / length, ny = (b.x - a.x) / length, core = (width - 1) / 2;
  const double across[] = {-core - 1, -core, core, core + 1};
  for (int band = 0; band < 3; band++) {
    double near = across[band], far = across[band + 1];
    skulk_point corners[] = {{a.x + nx * near, a.y + ny * near},
                             {b.x + nx * near, b.y + ny * near},
                             {b.x + nx * far, b.y + ny * far},
                             {a.x + nx * far, a.y + ny * far}};
    if (far > near)
      sk_paint_gradient(painter, corners, sk_color_fade(color, band != 0), sk_color_fade(color, band != 2));
  }
}

void sk_paint_outline(SkPainter *painter, const skulk_point *points, size_t count, double width, SkColor color) {
  Stipple stipple;
  stipple.painter = painter;
  stipple.color = color;
  SDL_zeroa(stipple.counts);
  double density = painter->density, pixels = fmax(width * density, 1);
  for (size_t i = 0, before = count - 1; i < count; before = i++) {
    skulk_point a = {points[before].x * density, points[before].y * density},
                b = {points[i].x * density, points[i].y * density};
    if (painter->software) {
      stipple_edge(&stipple, a, b, pixels);
    } else {
      feather_edge(painter, a, b, pixels, color);
    }
  }
  for (int shade = 0; shade < SHADES; shade++) flush_shade(&stipple, shade);
}
