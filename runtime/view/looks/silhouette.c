#include "view/looks/silhouette.h"

#include <math.h>
#include <string.h>

enum {
  HEADINGS = 48,
  HEAD_TURNS = 16,
  BANKS = 4,          /* on each side */
  EXACT_RADIUS = 28,  /* up to this many pixels, each heading has a sprite of its own */
  LARGEST_RADIUS = 96 /* beyond this a sprite is stretched */
};
#define REACH 1.6 /* no part goes farther from the centre */
#define OUTLINE_SHADE 0.07

typedef struct Canvas {
  int side;
  double radius, outline;
  struct {
    float shade, cover; /* the shade is premultiplied */
  } * pixels;
} Canvas;

const SkSilhouette *sk_silhouette_find(const char *name) {
  for (size_t i = 0; i < sk_silhouette_count; i++) {
    if (strcmp(sk_silhouettes[i].name, name) == 0) return &sk_silhouettes[i];
  }
  return NULL;
}

/* Negative inside. */
static double distance_to(const skulk_point *corners, size_t count, double x, double y) {
  double nearest = INFINITY;
  bool inside = false;
  for (size_t i = 0, j = count - 1; i < count; j = i++) {
    skulk_point a = corners[j], b = corners[i];
    double ex = b.x - a.x, ey = b.y - a.y, px = x - a.x, py = y - a.y;
    double along = sk_view_clamp((px * ex + py * ey) / (ex * ex + ey * ey + 1e-12), 0, 1);
    double dx = px - ex * along, dy = py - ey * along;
    nearest = SDL_min(nearest, dx * dx + dy * dy);
    if (count > 2 && (a.y <= y) != (b.y <= y) && px < ex * py / ey) inside = !inside;
  }
  return inside ? -sqrt(nearest) : sqrt(nearest);
}

static void cover(Canvas *canvas, int index, double shade, double distance) {
  double amount = sk_view_clamp(0.5 - distance, 0, 1);
  canvas->pixels[index].shade += (float)((shade - canvas->pixels[index].shade) * amount);
  canvas->pixels[index].cover += (float)((1 - canvas->pixels[index].cover) * amount);
}

static void paint_part(Canvas *canvas, const SkSilhouettePart *part, bool mirrored, SkStance stance) {
  double angle = stance.facing + (part->flags & SK_PART_HEAD ? stance.look : 0), c = cos(angle), s = sin(angle);
  double middle = canvas->side / 2.0, side = 0;
  skulk_point corners[SK_PART_NUMBERS / 2];
  for (size_t i = 0; i < part->corners; i++) {
    double x = part->xy[2 * i] * (mirrored && part->flags & SK_PART_MIRROR_X ? -1 : 1);
    double y = part->xy[2 * i + 1] * (mirrored && part->flags & SK_PART_MIRROR_Y ? -1 : 1);
    side += y / part->corners;
    /* In a bank, the low wing is shorter and darker. */
    y *= cos(stance.bank) * (1 - 0.25 * sin(stance.bank) * y);
    corners[i] = (skulk_point){middle + (x * c - y * s) * canvas->radius, middle + (x * s + y * c) * canvas->radius};
  }
  double shade = sk_view_clamp(part->shade / 100.0 * (1 - sin(stance.bank) * side), 0, 1);
  double grown = part->round * canvas->radius, band = part->flags & SK_PART_HOLLOW ? part->xy[2] * canvas->radius : 0;
  SkRect box = sk_rect_grow(sk_rect_include(SK_NO_RECT, corners, part->corners), grown + band + canvas->outline + 1);
  for (int y = SDL_max((int)box.y, 1); y < box.y + box.h && y < canvas->side - 1; y++) {
    for (int x = SDL_max((int)box.x, 1); x < box.x + box.w && x < canvas->side - 1; x++) {
      double distance = distance_to(corners, part->corners, x + 0.5, y + 0.5);
      distance = (band > 0 ? fabs(distance - band) : distance) - grown;
      if (!(part->flags & SK_PART_FLAT)) cover(canvas, y * canvas->side + x, OUTLINE_SHADE, distance - canvas->outline);
      cover(canvas, y * canvas->side + x, shade, distance);
    }
  }
}

/* Drops the clear margin, which the software renderer would blend pixel by pixel. One clear pixel stays all round, so
 * that filtering never reads a neighbour. */
static const SkSprite *store(SkPainter *painter, uint64_t key, const Canvas *canvas, uint32_t *argb) {
  int side = canvas->side, left = side / 2 - 1, top = left;
  for (int i = 0; i < side * side; i++) {
    float alpha = canvas->pixels[i].cover;
    uint32_t grey = alpha > 0 ? (uint32_t)sk_view_clamp(canvas->pixels[i].shade / alpha * 255 + 0.5, 0, 255) : 0;
    argb[i] = (uint32_t)(alpha * 255 + 0.5F) << 24 | grey * 0x010101U;
    if (!(argb[i] >> 24)) continue;
    left = SDL_min(left, SDL_min(i % side, side - 1 - i % side) - 1);
    top = SDL_min(top, SDL_min(i / side, side - 1 - i / side) - 1);
  }
  return sk_sprite_add(painter, key, &argb[top * side + left], side - 2 * left, side - 2 * top, side * 4);
}

static const SkSprite *rasterise(SkPainter *painter, const SkSilhouette *silhouette, uint64_t key, SkStance stance) {
  Canvas canvas = {.radius = stance.radius, .outline = sk_view_clamp(stance.radius * 0.085, 0, 3)};
  canvas.side = 2 * (int)ceil(stance.radius * REACH + canvas.outline + 2);
  size_t area = (size_t)canvas.side * (size_t)canvas.side;
  canvas.pixels = SDL_calloc(area, sizeof *canvas.pixels);
  uint32_t *argb = SDL_calloc(area, sizeof *argb);
  const SkSprite *sprite = NULL;
  if (canvas.pixels && argb) {
    for (size_t i = 0; i < silhouette->part_count; i++) {
      const SkSilhouettePart *part = &silhouette->parts[i];
      paint_part(&canvas, part, false, stance);
      if (part->flags & (SK_PART_MIRROR_X | SK_PART_MIRROR_Y)) paint_part(&canvas, part, true, stance);
    }
    sprite = store(painter, key, &canvas, argb);
  }
  SDL_free(canvas.pixels);
  SDL_free(argb);
  return sprite;
}

static uint64_t nearest_step(double angle, int steps) {
  double turns = angle / SK_TURN;
  return (uint64_t)sk_view_clamp((turns - floor(turns)) * steps + 0.5, 0, steps) % (uint64_t)steps;
}

const SkSprite *sk_silhouette_draw(SkPainter *painter, const SkSilhouette *silhouette, uint32_t key, SkStance stance,
                                   SkColor color) {
  double pixels = sk_view_clamp(stance.radius * painter->density, 1.5, 2048);
  /* The software renderer does not filter, so a turned sprite is rough there. */
  bool exact = pixels <= EXACT_RADIUS * (painter->software ? 2 : 1);
  double radius = pixels < 16 ? round(pixels * 2) / 2 : round(pixels);
  if (!exact) radius = fmin(ceil(pixels / 8) * 8, LARGEST_RADIUS);
  uint64_t heading = exact ? nearest_step(stance.facing, HEADINGS) : 0, head = nearest_step(stance.look, HEAD_TURNS);
  uint64_t bank = (uint64_t)(sk_view_clamp(stance.bank, -1, 1) * BANKS + BANKS + 0.5);
  /* The low bit is clear, where a glyph's is set. */
  uint64_t sprite_key = (uint64_t)key << 32 | (uint64_t)(radius * 2) << 16 | heading << 10 | head << 5 | bank << 1;
  const SkSprite *sprite = sk_sprite_find(painter, sprite_key);
  if (!sprite) {
    SkStance rounded = {.radius = radius,
                        .facing = (double)heading * SK_TURN / HEADINGS,
                        .look = (double)head * SK_TURN / HEAD_TURNS,
                        .bank = ((double)bank - BANKS) / BANKS};
    sprite = rasterise(painter, silhouette, sprite_key, rounded);
  }
  if (!sprite) return NULL;
  if (exact) {
    sk_paint_sprite_about(painter, sprite, stance.at, color);
  } else {
    sk_paint_sprite_turned(painter, sprite, stance.at, pixels / radius, stance.facing, color);
  }
  return exact ? sprite : NULL;
}

void sk_silhouette_icon(SkPainter *painter, const char *name, SkStance stance, SkColor color) {
  const SkSilhouette *silhouette = sk_silhouette_find(name);
  if (silhouette) sk_silhouette_draw(painter, silhouette, sk_silhouette_key(silhouette), stance, color);
}
