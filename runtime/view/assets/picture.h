/* An image file, ready to be drawn. */
#ifndef SK_VIEW_ASSETS_PICTURE_H
#define SK_VIEW_ASSETS_PICTURE_H

#include "view/assets/assets.h"

typedef struct SkPicture {
  SDL_Texture *texture;
  SDL_Texture *blank; /* its outline filled with white, for flashes */
  int width, height;
  uint8_t inked[]; /* 1 for each pixel that is not clear */
} SkPicture;

extern const SkAssetKind sk_picture_kind;

/* How many rows at the top of a part of it are clear. */
int sk_picture_headroom(const SkPicture *picture, SDL_Rect part);

/* In ARGB8888. Null, with the reason in SDL_GetError(). */
SDL_Surface *sk_picture_decode(const void *bytes, size_t size);
SDL_Texture *sk_picture_upload(SDL_Renderer *renderer, const SDL_Surface *image);

#endif
