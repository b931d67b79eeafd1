#include "view/paint/paint.h"

#include <math.h>
#include <string.h>

enum { WHITE_SIDE = 4, SPAN_BATCH = 256, MAX_CROSSINGS = 64, WIDEST_OUTLINE = 3 };

/* ---- The atlas ---- */

static void empty_atlas(SkPainter *painter) {
  memset(painter->sprites, 0, sizeof painter->sprites);
  painter->sprite_count = painter->shelf_y = 0;
  painter->shelf_x = painter->shelf_height = WHITE_SIDE;
}

bool sk_paint_open(SkPainter *painter, SDL_Renderer *renderer) {
  sk_paint_close(painter);
  SDL_RendererInfo info;
  if (SDL_GetRendererInfo(renderer, &info) != 0) return false;
  painter->renderer = renderer;
  painter->software = info.flags & SDL_RENDERER_SOFTWARE;
  painter->density = 1;
  /* The software renderer would run-length encode a static texture again at each change of tint. */
  int access = painter->software ? SDL_TEXTUREACCESS_STREAMING : SDL_TEXTUREACCESS_STATIC;
  painter->atlas = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, access, SK_ATLAS_SIDE, SK_ATLAS_SIDE);
  if (!painter->atlas) return false;
  SDL_SetTextureBlendMode(painter->atlas, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(painter->atlas, painter->software ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
  uint32_t white[WHITE_SIDE * WHITE_SIDE];
  memset(white, 0xff, sizeof white);
  SDL_UpdateTexture(painter->atlas, &(SDL_Rect){0, 0, WHITE_SIDE, WHITE_SIDE}, white, WHITE_SIDE * 4);
  empty_atlas(painter);
  if (painter->software) painter->blitter = sk_blitter_create(renderer, painter->atlas, SK_ATLAS_SIDE);
  return painter->blitter || !painter->software;
}

void sk_paint_close(SkPainter *painter) {
  if (painter->atlas) SDL_DestroyTexture(painter->atlas);
  sk_blitter_destroy(painter->blitter);
  painter->atlas = NULL;
  painter->blitter = NULL;
}

static size_t slot_of(const SkPainter *painter, uint64_t key) {
  size_t slot = (size_t)(key * 0x9e3779b97f4a7c15U >> 40) % SK_ATLAS_SLOTS;
  while (painter->sprites[slot].key && painter->sprites[slot].key != key) slot = (slot + 1) % SK_ATLAS_SLOTS;
  return slot;
}

const SkSprite *sk_sprite_find(const SkPainter *painter, uint64_t key) {
  const SkSprite *sprite = &painter->sprites[slot_of(painter, key)];
  return sprite->key ? sprite : NULL;
}

SkSprite *sk_sprite_add(SkPainter *painter, uint64_t key, const void *argb, int w, int h, int pitch) {
  if (w > SK_ATLAS_SIDE / 2 || h > SK_ATLAS_SIDE / 2) w = h = 0;
  if (painter->shelf_x + w > SK_ATLAS_SIDE) {
    painter->shelf_y += painter->shelf_height;
    painter->shelf_x = painter->shelf_height = 0;
  }
  if (painter->shelf_y + h > SK_ATLAS_SIDE || painter->sprite_count >= SK_ATLAS_SLOTS * 3 / 4) {
    sk_paint_flush(painter);
    empty_atlas(painter);
  }
  SDL_Rect place = {painter->shelf_x, painter->shelf_y, w, h};
  if (w > 0 && h > 0) SDL_UpdateTexture(painter->atlas, &place, argb, pitch);
  if (painter->blitter) sk_blitter_learn(painter->blitter, place, argb, pitch);
  painter->shelf_x += w;
  painter->shelf_height = SDL_max(painter->shelf_height, h);
  painter->sprite_count++;
  SkSprite *sprite = &painter->sprites[slot_of(painter, key)];
  *sprite = (SkSprite){key, (int16_t)place.x, (int16_t)place.y, (int16_t)w, (int16_t)h, 0, 0};
  return sprite;
}

/* ---- Frames and batches ---- */

void sk_paint_begin(SkPainter *painter) {
  SDL_Renderer *renderer = painter->renderer;
  SDL_Color *color = &painter->host.color;
  SDL_GetRenderDrawColor(renderer, &color->r, &color->g, &color->b, &color->a);
  SDL_GetRenderDrawBlendMode(renderer, &painter->host.blend);
  SDL_RenderGetScale(renderer, &painter->host.scale_x, &painter->host.scale_y);
  SDL_RenderGetClipRect(renderer, &painter->host.clip);
  painter->host.clipped = SDL_RenderIsClipEnabled(renderer);

  /* SDL gives mouse events in logical units if the renderer has them, and otherwise in the window's. */
  int logical = 0, pixels = 0, points = 0;
  SDL_RenderGetLogicalSize(renderer, &logical, NULL);
  SDL_GetRendererOutputSize(renderer, &pixels, NULL);
  SDL_Window *window = SDL_RenderGetWindow(renderer);
  if (window && !SDL_GetRenderTarget(renderer)) SDL_GetWindowSize(window, &points, NULL);
  double density = points > 0 ? (double)pixels / points : 1;
  painter->density = sk_view_clamp(logical ? painter->host.scale_x : density, 0.25, 8);

  SDL_RenderSetScale(renderer, 1, 1);
  SDL_RenderSetClipRect(renderer, NULL);
  SDL_Rect viewport;
  SDL_RenderGetViewport(renderer, &viewport);
  painter->width = viewport.w / painter->density;
  painter->height = viewport.h / painter->density;
}

void sk_paint_end(SkPainter *painter) {
  sk_paint_flush(painter);
  SDL_Color color = painter->host.color;
  SDL_SetRenderDrawColor(painter->renderer, color.r, color.g, color.b, color.a);
  SDL_SetRenderDrawBlendMode(painter->renderer, painter->host.blend);
  SDL_RenderSetScale(painter->renderer, painter->host.scale_x, painter->host.scale_y);
  SDL_RenderSetClipRect(painter->renderer, painter->host.clipped ? &painter->host.clip : NULL);
}

void sk_paint_flush(SkPainter *painter) {
  if (painter->blitter) sk_blitter_flush(painter->blitter);
  if (!painter->vertex_count) return;
  SDL_RenderGeometry(painter->renderer, painter->atlas, painter->vertices, painter->vertex_count, NULL, 0);
  painter->vertex_count = 0;
}

/* The pixels of a rectangle that are on the screen, so that no far coordinate overflows an int. */
static SDL_Rect pixels_of(const SkPainter *painter, SkRect rect) {
  int left = (int)lround(sk_view_clamp(rect.x, 0, painter->width) * painter->density);
  int top = (int)lround(sk_view_clamp(rect.y, 0, painter->height) * painter->density);
  int right = (int)lround(sk_view_clamp(rect.x + rect.w, 0, painter->width) * painter->density);
  int bottom = (int)lround(sk_view_clamp(rect.y + rect.h, 0, painter->height) * painter->density);
  return (SDL_Rect){left, top, right - left, bottom - top};
}

void sk_paint_clip(SkPainter *painter, const SkRect *rect) {
  sk_paint_flush(painter);
  SDL_Rect pixels = rect ? pixels_of(painter, *rect) : (SDL_Rect){0};
  SDL_RenderSetClipRect(painter->renderer, rect ? &pixels : NULL);
}

static SDL_Color channels(SkColor color) {
  return (SDL_Color){(Uint8)(color >> 24), (Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color};
}

void sk_paint_use_color(SkPainter *painter, SkColor color) {
  sk_paint_flush(painter);
  SDL_Color c = channels(color);
  SDL_SetRenderDrawColor(painter->renderer, c.r, c.g, c.b, c.a);
  SDL_SetRenderDrawBlendMode(painter->renderer, c.a == 0xff ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
}

static SDL_Vertex *reserve(SkPainter *painter, int count) {
  if (painter->vertex_count + count > SK_BATCH_VERTICES) sk_paint_flush(painter);
  painter->vertex_count += count;
  return &painter->vertices[painter->vertex_count - count];
}

/* Corners are in pixels, clockwise from the top left. */
static void add_quad(SkPainter *painter, const skulk_point corners[4], SDL_Rect source, SkColor color) {
  static const int order[] = {0, 1, 2, 0, 2, 3};
  SDL_Vertex *vertices = reserve(painter, 6);
  for (int i = 0; i < 6; i++) {
    int corner = order[i];
    int u = source.x + (corner == 1 || corner == 2 ? source.w : 0), v = source.y + (corner >= 2 ? source.h : 0);
    vertices[i] = (SDL_Vertex){{(float)corners[corner].x, (float)corners[corner].y},
                               channels(color),
                               {(float)u / SK_ATLAS_SIDE, (float)v / SK_ATLAS_SIDE}};
  }
}

static void add_upright(SkPainter *painter, SDL_Rect to, SDL_Rect source, SkColor color) {
  skulk_point corners[] = {{to.x, to.y}, {to.x + to.w, to.y}, {to.x + to.w, to.y + to.h}, {to.x, to.y + to.h}};
  add_quad(painter, corners, source, color);
}

/* ---- Shapes ---- */

SkRect sk_rect_include(SkRect rect, const skulk_point *points, size_t count) {
  for (size_t i = 0; i < count; i++) {
    skulk_point p = points[i];
    if (rect.w < 0) rect = (SkRect){p.x, p.y, 0, 0};
    double right = SDL_max(rect.x + rect.w, p.x), bottom = SDL_max(rect.y + rect.h, p.y);
    rect.x = SDL_min(rect.x, p.x);
    rect.y = SDL_min(rect.y, p.y);
    rect.w = right - rect.x;
    rect.h = bottom - rect.y;
  }
  return rect;
}

static bool on_screen(const SkPainter *painter, SkRect box) {
  return box.x <= painter->width && box.y <= painter->height && box.x + box.w >= 0 && box.y + box.h >= 0;
}

void sk_paint_rect(SkPainter *painter, SkRect rect, SkColor color) {
  SDL_Rect pixels = pixels_of(painter, rect);
  if (pixels.w <= 0 || pixels.h <= 0 || !(color & 0xff)) return;
  if (painter->software) {
    sk_paint_use_color(painter, color);
    SDL_RenderFillRect(painter->renderer, &pixels);
  } else {
    add_upright(painter, pixels, (SDL_Rect){WHITE_SIDE / 2, WHITE_SIDE / 2, 0, 0}, color);
  }
}

void sk_paint_frame(SkPainter *painter, SkRect rect, double width, SkColor color) {
  sk_paint_rect(painter, (SkRect){rect.x, rect.y, rect.w, width}, color);
  sk_paint_rect(painter, (SkRect){rect.x, rect.y + rect.h - width, rect.w, width}, color);
  sk_paint_rect(painter, (SkRect){rect.x, rect.y + width, width, rect.h - 2 * width}, color);
  sk_paint_rect(painter, (SkRect){rect.x + rect.w - width, rect.y + width, width, rect.h - 2 * width}, color);
}

/* Where a polygon's edges cross the line at `y`, from left to right. */
static int find_crossings(const skulk_point *points, size_t count, double y, double crossings[MAX_CROSSINGS]) {
  int found = 0;
  for (size_t i = 0, j = count - 1; i < count && found < MAX_CROSSINGS; j = i++) {
    skulk_point a = points[j], b = points[i];
    if ((a.y <= y) == (b.y <= y)) continue;
    double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    int at = found++;
    for (; at > 0 && crossings[at - 1] > x; at--) crossings[at] = crossings[at - 1];
    crossings[at] = x;
  }
  return found;
}

static void fill_spans(SkPainter *painter, const skulk_point *points, size_t count, SDL_Rect box) {
  SDL_Rect spans[SPAN_BATCH];
  int span_count = 0;
  for (int row = box.y; row < box.y + box.h; row++) {
    double crossings[MAX_CROSSINGS];
    int found = find_crossings(points, count, (row + 0.5) / painter->density, crossings);
    for (int i = 0; i + 1 < found; i += 2) {
      SDL_Rect span = pixels_of(painter, (SkRect){crossings[i], 0, crossings[i + 1] - crossings[i], 0});
      if (span.w > 0) spans[span_count++] = (SDL_Rect){span.x, row, span.w, 1};
      if (span_count < SPAN_BATCH) continue;
      SDL_RenderFillRects(painter->renderer, spans, span_count);
      span_count = 0;
    }
  }
  if (span_count) SDL_RenderFillRects(painter->renderer, spans, span_count);
}

static bool is_upright_box(const skulk_point *p, size_t count) {
  return count == 4 && ((p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x) ||
                        (p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y));
}

void sk_paint_polygon(SkPainter *painter, const skulk_point *points, size_t count, SkColor color) {
  SkRect box = sk_rect_include(SK_NO_RECT, points, count);
  if (count < 3 || !(color & 0xff) || !on_screen(painter, box)) return;
  if (is_upright_box(points, count)) {
    sk_paint_rect(painter, box, color);
  } else if (painter->software) {
    sk_paint_use_color(painter, color);
    fill_spans(painter, points, count, pixels_of(painter, box));
  } else {
    const float white = WHITE_SIDE / 2.0F / SK_ATLAS_SIDE;
    for (size_t i = 2; i < count; i++) {
      SDL_Vertex *vertices = reserve(painter, 3);
      for (size_t corner = 0; corner < 3; corner++) {
        skulk_point p = points[corner ? i + corner - 2 : 0];
        SDL_FPoint at = {(float)(p.x * painter->density), (float)(p.y * painter->density)};
        vertices[corner] = (SDL_Vertex){at, channels(color), {white, white}};
      }
    }
  }
}

void sk_paint_line(SkPainter *painter, skulk_point from, skulk_point to, double width, SkColor color) {
  double dx = to.x - from.x, dy = to.y - from.y, length = sqrt(dx * dx + dy * dy);
  if (length <= 0) return;
  double half = fmax(width, 1 / painter->density) / 2, nx = -dy / length * half, ny = dx / length * half;
  skulk_point corners[] = {
      {from.x + nx, from.y + ny}, {to.x + nx, to.y + ny}, {to.x - nx, to.y - ny}, {from.x - nx, from.y - ny}};
  sk_paint_polygon(painter, corners, 4, color);
}

void sk_paint_path(SkPainter *painter, const skulk_point *points, size_t count, bool closed, double width,
                   SkColor color) {
  for (size_t i = 1; i < count; i++) sk_paint_line(painter, points[i - 1], points[i], width, color);
  if (closed && count > 2) sk_paint_line(painter, points[count - 1], points[0], width, color);
}

void sk_paint_gradient(SkPainter *painter, const skulk_point corners[4], SkColor first, SkColor second) {
  add_quad(painter, corners, (SDL_Rect){WHITE_SIDE / 2, WHITE_SIDE / 2, 0, 0}, first);
  SDL_Vertex *vertices = &painter->vertices[painter->vertex_count - 6];
  vertices[2].color = vertices[4].color = vertices[5].color = channels(second);
}

/* Enough corners to stay within an eighth of a pixel of the circle; none if it is off the screen. */
static size_t trace_circle(const SkPainter *painter, skulk_point centre, double radius, skulk_point *points) {
  if (radius <= 0 || !on_screen(painter, sk_rect_grow((SkRect){centre.x, centre.y, 0, 0}, radius + 8))) return 0;
  size_t count = (size_t)sk_view_clamp(7 * sqrt(radius * painter->density), 10, 128);
  double c = cos(SK_TURN / (double)count), s = sin(SK_TURN / (double)count);
  skulk_point arm = {radius, 0};
  for (size_t i = 0; i < count; i++) {
    points[i] = (skulk_point){centre.x + arm.x, centre.y + arm.y};
    arm = (skulk_point){arm.x * c - arm.y * s, arm.x * s + arm.y * c};
  }
  return count;
}

void sk_paint_disc(SkPainter *painter, skulk_point centre, double radius, SkColor color) {
  skulk_point points[SK_MAX_CORNERS];
  size_t count = trace_circle(painter, centre, radius, points);
  if (count) sk_paint_polygon(painter, points, count, color);
}

void sk_paint_ring(SkPainter *painter, skulk_point centre, double radius, double width, SkColor color) {
  skulk_point points[SK_MAX_CORNERS];
  size_t count = trace_circle(painter, centre, radius, points);
  if (width <= WIDEST_OUTLINE) {
    sk_paint_outline(painter, points, count, width, color);
  } else {
    sk_paint_path(painter, points, count, true, width, color);
  }
}

void sk_paint_arrowhead(SkPainter *painter, skulk_point tip, double angle, double size, SkColor color) {
  skulk_point corners[] = {tip,
                           {tip.x - size * cos(angle - 0.45), tip.y - size * sin(angle - 0.45)},
                           {tip.x - size * cos(angle + 0.45), tip.y - size * sin(angle + 0.45)}};
  sk_paint_polygon(painter, corners, 3, color);
}

/* ---- Sprites ---- */

void sk_paint_sprite(SkPainter *painter, const SkSprite *sprite, double x, double y, SkColor color) {
  double density = painter->density;
  if (!sprite->w || !on_screen(painter, (SkRect){x, y, sprite->w / density, sprite->h / density})) return;
  SDL_Rect source = {sprite->x, sprite->y, sprite->w, sprite->h};
  SDL_Rect to = {(int)floor(x * density + 0.5), (int)floor(y * density + 0.5), sprite->w, sprite->h};
  if (!painter->blitter) {
    add_upright(painter, to, source, color);
    return;
  }
  /* A flush draws the blits before the triangles. */
  if (painter->vertex_count) sk_paint_flush(painter);
  sk_blitter_add(painter->blitter, source, (SDL_Point){to.x, to.y}, color);
}

void sk_paint_sprite_turned(SkPainter *painter, const SkSprite *sprite, skulk_point centre, double scale, double angle,
                            SkColor color) {
  double c = cos(angle) * scale / 2, s = sin(angle) * scale / 2;
  double reach = SDL_max(sprite->w, sprite->h) * scale / painter->density;
  if (!on_screen(painter, sk_rect_grow((SkRect){centre.x, centre.y, 0, 0}, reach))) return;
  skulk_point corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
  for (int i = 0; i < 4; i++) {
    double x = corners[i].x * sprite->w, y = corners[i].y * sprite->h;
    corners[i] =
        (skulk_point){centre.x * painter->density + x * c - y * s, centre.y * painter->density + x * s + y * c};
  }
  add_quad(painter, corners, (SDL_Rect){sprite->x, sprite->y, sprite->w, sprite->h}, color);
}
