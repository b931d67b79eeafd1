/* An image file, ready to be drawn. */
#ifndef SK_VIEW_ASSETS_PICTURE_H
#define SK_VIEW_ASSETS_PICTURE_H

#include "view/assets/assets.h"

typedef struct SkPicture {
  SDL_Texture *texture;
  SDL_Texture *blank; /* its outline filled with white, for flashes */
  int width, height;
} SkPicture;

extern const SkAssetKind sk_picture_kind;

/* In ARGB8888. Null, with the reason in SDL_GetError(). */
SDL_Surface *sk_picture_decode(const void *bytes, size_t size);
SDL_Texture *sk_picture_upload(SDL_Renderer *renderer, const SDL_Surface *image);

#endif
