#include "view/stage/tiles.h"

#include <SDL_image.h>
#include <math.h>
#include <skulk/map.h>
#include <string.h>

enum { MAX_SHEETS = 4096 };

typedef struct SkSheet {
  char *path;
  uint32_t hash, clear_color;
  SDL_Texture *texture; /* null if the image could not be read */
  int width, height;
  bool opaque;
} SkSheet;

/* Runs of tiles from one image go to the renderer together, in the painter's idle vertex buffer. */
typedef struct TileBatch {
  SkTiles *tiles;
  SkPainter *painter;
  const SkCamera *camera;
  SkViewNotices *notices;
  SkSheet sheet;
  int vertex_count;
  bool drew;
} TileBatch;

static void load_texture(SkSheet *sheet, SDL_Renderer *renderer) {
  SDL_Surface *loaded = IMG_Load(sheet->path);
  SDL_Surface *image = loaded ? SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
  SDL_FreeSurface(loaded);
  if (!image) return;
  bool opaque = true;
  for (int y = 0; y < image->h; y++) {
    uint32_t *row = (uint32_t *)image->pixels + (size_t)y * (size_t)image->pitch / sizeof *row;
    for (int x = 0; x < image->w; x++) {
      if (row[x] == sheet->clear_color) row[x] = 0;
      opaque &= row[x] >> 24 == 0xff;
    }
  }
  /* As for the painter's atlas, a static texture would be encoded again and again by the software renderer. */
  sheet->texture =
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING, image->w, image->h);
  if (sheet->texture) {
    SDL_UpdateTexture(sheet->texture, NULL, image->pixels, image->pitch);
    SDL_SetTextureScaleMode(sheet->texture, SDL_ScaleModeNearest);
  }
  sheet->opaque = opaque;
  sheet->width = image->w;
  sheet->height = image->h;
  SDL_FreeSurface(image);
}

static void warn_of_sheet(SkViewNotices *notices, const char *path) {
  char message[sizeof notices->passing.items->text];
  SDL_snprintf(message, sizeof message, "the picture %s is missing or cannot be read, so its tiles are not drawn",
               path);
  sk_notices_add(notices, SKULK_LOG_WARNING, "%s", message);
  sk_notices_tell(notices, message);
}

static SkSheet find_sheet(const TileBatch *batch, const skulk_tile *tile) {
  SkTiles *tiles = batch->tiles;
  SkSheet sheet = {.hash = sk_view_hash(tile->image, strlen(tile->image)), .clear_color = tile->clear_color};
  for (size_t i = 0; i < tiles->count; i++) {
    const SkSheet *known = &tiles->sheets[i];
    if (known->hash == sheet.hash && known->clear_color == sheet.clear_color && strcmp(known->path, tile->image) == 0)
      return *known;
  }
  if (!tiles->sheets) tiles->sheets = SDL_calloc(MAX_SHEETS, sizeof *tiles->sheets);
  if (!tiles->sheets || tiles->count == MAX_SHEETS) return sheet;
  sheet.path = SDL_strdup(tile->image);
  if (!sheet.path) return sheet;
  load_texture(&sheet, batch->painter->renderer);
  if (!sheet.texture) warn_of_sheet(batch->notices, sheet.path);
  return tiles->sheets[tiles->count++] = sheet;
}

static void flush(TileBatch *batch) {
  if (!batch->vertex_count) return;
  SDL_SetTextureBlendMode(batch->sheet.texture, SDL_BLENDMODE_BLEND);
  SDL_RenderGeometry(batch->painter->renderer, batch->sheet.texture, batch->painter->vertices, batch->vertex_count,
                     NULL, 0);
  batch->vertex_count = 0;
}

/* Whole pixels, so that neighbours share an edge and no seam shows between them. */
static SDL_FPoint to_pixels(const TileBatch *batch, double x, double y) {
  enum { FARTHEST = 1 << 20 };
  skulk_point at = sk_camera_to_screen(batch->camera, x, y);
  return (SDL_FPoint){(float)sk_view_clamp(floor(at.x * batch->painter->density + 0.5), -FARTHEST, FARTHEST),
                      (float)sk_view_clamp(floor(at.y * batch->painter->density + 0.5), -FARTHEST, FARTHEST)};
}

static SDL_Color color_of(const skulk_tile *tile) {
  return (SDL_Color){(Uint8)(tile->tint >> 16), (Uint8)(tile->tint >> 8), (Uint8)tile->tint,
                     (Uint8)lround(tile->opacity * 255)};
}

static void add_triangles(TileBatch *batch, const skulk_tile *tile) {
  /* A sliver is left off each edge, so that the next tile of the image never bleeds in. */
  const double inset = 0.02;
  static const int order[] = {0, 1, 2, 0, 2, 3};
  if (batch->vertex_count + 6 > SK_BATCH_VERTICES) flush(batch);
  for (size_t i = 0; i < SK_LENGTH(order); i++) {
    int corner = order[i];
    double u = tile->source_x + (corner == 1 || corner == 2 ? tile->source_w - inset : inset);
    double v = tile->source_y + (corner >= 2 ? tile->source_h - inset : inset);
    batch->painter->vertices[batch->vertex_count++] =
        (SDL_Vertex){to_pixels(batch, tile->corners[corner].x, tile->corners[corner].y),
                     color_of(tile),
                     {(float)(u / batch->sheet.width), (float)(v / batch->sheet.height)}};
  }
}

/* The software renderer's triangles are slow, and its blits are not. */
static void blit(const TileBatch *batch, const skulk_tile *tile) {
  SDL_Texture *texture = batch->sheet.texture;
  SDL_Color color = color_of(tile);
  SDL_SetTextureBlendMode(texture, batch->sheet.opaque && color.a == 0xff ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
  SDL_SetTextureColorMod(texture, color.r, color.g, color.b);
  SDL_SetTextureAlphaMod(texture, color.a);
  SDL_FPoint at[4];
  for (int i = 0; i < 4; i++) at[i] = to_pixels(batch, tile->corners[i].x, tile->corners[i].y);
  float w = hypotf(at[1].x - at[0].x, at[1].y - at[0].y), h = hypotf(at[3].x - at[0].x, at[3].y - at[0].y);
  SDL_FRect place = {(at[0].x + at[2].x - w) / 2, (at[0].y + at[2].y - h) / 2, w, h};
  SDL_Rect source = {tile->source_x, tile->source_y, tile->source_w, tile->source_h};
  /* It turns a picture in a surface of that size. */
  if ((tile->angle != 0 || tile->mirrored) && w * h > 4096.0F * 4096.0F) return;
  SDL_RenderCopyExF(batch->painter->renderer, texture, &source, &place, tile->angle * 360 / SK_TURN, NULL,
                    tile->mirrored ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE);
}

static void on_tile(void *user, const skulk_tile *given) {
  TileBatch *batch = user;
  if (!batch->sheet.path || given->clear_color != batch->sheet.clear_color ||
      strcmp(given->image, batch->sheet.path) != 0) {
    flush(batch);
    batch->sheet = find_sheet(batch, given);
  }
  const SkSheet *sheet = &batch->sheet;
  skulk_tile tile = *given;
  if (tile.source_w == 0) {
    tile.source_w = sheet->width;
    tile.source_h = sheet->height;
    tile.corners[1].x = tile.corners[2].x = tile.corners[0].x + sheet->width;
    tile.corners[2].y = tile.corners[3].y = tile.corners[0].y + sheet->height;
  }
  if (!sheet->texture || tile.source_x + tile.source_w > sheet->width || tile.source_y + tile.source_h > sheet->height)
    return;
  batch->drew = true;
  if (batch->painter->software) {
    blit(batch, &tile);
  } else {
    add_triangles(batch, &tile);
  }
}

bool sk_tiles_draw(SkTiles *tiles, SkPainter *painter, const SkCamera *camera, skulk_world *world,
                   SkViewNotices *notices) {
  TileBatch batch = {.tiles = tiles, .painter = painter, .camera = camera, .notices = notices};
  SkRect area = camera->visible;
  if (area.w <= 0 || area.h <= 0) return false;
  sk_paint_flush(painter);
  skulk_draw_tiles(world,
                   &(skulk_tile_options){sizeof(skulk_tile_options), &batch, area.x, area.y, area.w, area.h, on_tile});
  flush(&batch);
  return batch.drew;
}

void sk_tiles_forget(SkTiles *tiles) {
  for (size_t i = 0; i < tiles->count; i++) {
    if (tiles->sheets[i].texture) SDL_DestroyTexture(tiles->sheets[i].texture);
    SDL_free(tiles->sheets[i].path);
  }
  SDL_free(tiles->sheets);
  *tiles = (SkTiles){0};
}
