#include "view/stage/tiles.h"

#include <math.h>
#include <skulk/map.h>
#include <string.h>

#include "view/assets/picture.h"

typedef struct Sheet {
  SDL_Surface *image;
  SDL_Texture *texture;
  uint32_t clear_color; /* that the texture was made with */
  int width, height;
  bool opaque;
} Sheet;

/* Runs of tiles from one image go to the renderer together, in the painter's idle vertex buffer. */
typedef struct TileBatch {
  SkAssets *assets;
  SkPainter *painter;
  const SkCamera *camera;
  const SkAsset *asset;
  Sheet sheet;
  int vertex_count;
  bool drew;
} TileBatch;

static void *decode(SkAssets *assets, const char *path, const void *bytes, size_t size) {
  (void)assets, (void)path;
  SDL_Surface *image = sk_picture_decode(bytes, size);
  Sheet *sheet = image ? SDL_malloc(sizeof *sheet) : NULL;
  if (sheet) *sheet = (Sheet){image, .width = image->w, .height = image->h};
  if (!sheet) SDL_FreeSurface(image);
  return sheet;
}

static void free_sheet(void *content) {
  Sheet *sheet = content;
  if (sheet->texture) SDL_DestroyTexture(sheet->texture);
  SDL_FreeSurface(sheet->image);
  SDL_free(sheet);
}

static const SkAssetKind sheet_kind = {decode, free_sheet};

static void make_texture(Sheet *sheet, SDL_Renderer *renderer, uint32_t clear_color) {
  SDL_Surface *image = SDL_DuplicateSurface(sheet->image);
  if (!image) return;
  sheet->opaque = true;
  for (int y = 0; y < image->h; y++) {
    uint32_t *row = (uint32_t *)image->pixels + (size_t)y * (size_t)image->pitch / sizeof *row;
    for (int x = 0; x < image->w; x++) {
      if (row[x] == clear_color) row[x] = 0;
      sheet->opaque &= row[x] >> 24 == 0xff;
    }
  }
  if (sheet->texture) SDL_DestroyTexture(sheet->texture);
  sheet->texture = sk_picture_upload(renderer, image);
  sheet->clear_color = clear_color;
  SDL_FreeSurface(image);
}

static void find_sheet(TileBatch *batch, const skulk_tile *tile) {
  batch->asset = sk_assets_at(batch->assets, &sheet_kind, tile->image);
  Sheet *sheet = batch->asset ? batch->asset->content : NULL;
  if (sheet && (!sheet->texture || sheet->clear_color != tile->clear_color))
    make_texture(sheet, batch->painter->renderer, tile->clear_color);
  batch->sheet = sheet ? *sheet : (Sheet){.clear_color = tile->clear_color};
  if (batch->sheet.texture) return;
  char message[SK_PATH_SIZE];
  SDL_snprintf(message, sizeof message, "the picture %s is missing or cannot be read, so its tiles are not drawn",
               tile->image);
  sk_notices_bad_data(batch->assets->notices, message);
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
  if (!batch->asset || given->clear_color != batch->sheet.clear_color ||
      strcmp(given->image, batch->asset->path) != 0) {
    flush(batch);
    find_sheet(batch, given);
  }
  const Sheet *sheet = &batch->sheet;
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

bool sk_tiles_draw(SkAssets *assets, const SkCamera *camera) {
  SkPainter *painter = assets->painter;
  TileBatch batch = {.assets = assets, .painter = painter, .camera = camera};
  SkRect area = camera->visible;
  if (area.w <= 0 || area.h <= 0) return false;
  sk_paint_flush(painter);
  skulk_draw_tiles(assets->world,
                   &(skulk_tile_options){sizeof(skulk_tile_options), &batch, area.x, area.y, area.w, area.h, on_tile});
  flush(&batch);
  return batch.drew;
}
