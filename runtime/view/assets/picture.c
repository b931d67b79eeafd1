#include "view/assets/picture.h"

#include <SDL_image.h>
#include <string.h>

SDL_Surface *sk_picture_decode(const void *bytes, size_t size) {
  /* TGA has no signature, so it is tried last and only by name. */
  SDL_Surface *loaded = IMG_Load_RW(SDL_RWFromConstMem(bytes, (int)size), 1);
  if (!loaded) loaded = IMG_LoadTyped_RW(SDL_RWFromConstMem(bytes, (int)size), 1, "TGA");
  if (!loaded) SDL_SetError("it is damaged, or is not a PNG, JPEG, GIF, BMP or TGA picture");
  SDL_Surface *image = loaded ? SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
  SDL_FreeSurface(loaded);
  return image;
}

SDL_Texture *sk_picture_upload(SDL_Renderer *renderer, const SDL_Surface *image) {
  /* As for the painter's atlas, a static texture would be encoded again and again by the software renderer. */
  SDL_Texture *texture =
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING, image->w, image->h);
  if (!texture) return NULL;
  SDL_UpdateTexture(texture, NULL, image->pixels, image->pitch);
  SDL_SetTextureScaleMode(texture, SDL_ScaleModeNearest);
  SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
  return texture;
}

static void free_picture(void *content) {
  SkPicture *picture = content;
  if (picture->texture) SDL_DestroyTexture(picture->texture);
  if (picture->blank) SDL_DestroyTexture(picture->blank);
  SDL_free(picture);
}

int sk_picture_headroom(const SkPicture *picture, SDL_Rect part) {
  for (int y = 0; y < part.h; y++) {
    if (memchr(picture->inked + (size_t)(part.y + y) * (size_t)picture->width + part.x, 1, (size_t)part.w)) return y;
  }
  return part.h;
}

static void whiten(SDL_Surface *image, uint8_t *inked) {
  for (int y = 0; y < image->h; y++) {
    uint32_t *row = (uint32_t *)image->pixels + (size_t)y * (size_t)image->pitch / sizeof *row;
    for (int x = 0; x < image->w; x++) {
      *inked++ = row[x] >> 24 != 0;
      row[x] |= 0xffffff;
    }
  }
}

static void *decode(SkAssets *assets, const char *path, const void *bytes, size_t size) {
  (void)path;
  SDL_Surface *image = sk_picture_decode(bytes, size);
  SkPicture *picture = image ? SDL_calloc(1, sizeof *picture + (size_t)image->w * (size_t)image->h) : NULL;
  if (picture) {
    picture->texture = sk_picture_upload(assets->painter->renderer, image);
    picture->width = image->w;
    picture->height = image->h;
    whiten(image, picture->inked);
    if (picture->texture) picture->blank = sk_picture_upload(assets->painter->renderer, image);
  }
  SDL_FreeSurface(image);
  if (!picture || picture->blank) return picture;
  free_picture(picture);
  return NULL;
}

const SkAssetKind sk_picture_kind = {decode, free_picture};
