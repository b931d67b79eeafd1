/* The JSON that Aseprite exports beside a sprite sheet, as a hash or as an array. */
#ifndef SK_VIEW_ASSETS_ASEPRITE_H
#define SK_VIEW_ASSETS_ASEPRITE_H

#include "view/assets/assets.h"

typedef struct SkFrame {
  SDL_Rect source;    /* in the picture */
  SDL_Rect untrimmed; /* the whole frame, from the source's corner */
  double seconds;
} SkFrame;

/* A run of frames, counted from 0. It goes backward if `from` is the greater. */
typedef struct SkTag {
  char *name;
  int from, to;
  bool bounces;
  int passes; /* before it stops on its last frame; 0 for ever. There and back is two */
} SkTag;

typedef struct SkAseprite {
  char image[SK_PATH_SIZE];
  SkFrame *frames;
  SkTag *tags;
  int frame_count, tag_count;
  SDL_Point extent; /* the least that the picture must measure */
} SkAseprite;

extern const SkAssetKind sk_aseprite_kind;

#endif
