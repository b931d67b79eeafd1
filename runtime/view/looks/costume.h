/* The part of a look that is a picture: its sheet, its animations, and which frame is due. */
#ifndef SK_VIEW_LOOKS_COSTUME_H
#define SK_VIEW_LOOKS_COSTUME_H

#include "view/assets/aseprite.h"
#include "view/assets/picture.h"

#define SK_COSTUME_KEYS "image frame origin scale animations animation moving flips smooth tint"

/* Its pointers last for the frame. */
typedef struct SkCostume {
  const SkPicture *picture;   /* null: the look has none, or none that can be used */
  const SkAseprite *aseprite; /* null for a grid */
  const skulk_value *animations;
  const char *animation, *moving;
  const char *of_state;      /* the animation that the look gives this state */
  const char *namesake;      /* the one that is called as the state is */
  uint16_t frame_w, frame_h; /* 0: the whole picture */
  float origin_x, origin_y;  /* NaN: the middle */
  float scale;
  SkColor tint;
  bool flips, smooth;
} SkCostume;

#define SK_NO_COSTUME ((SkCostume){.origin_x = NAN, .origin_y = NAN, .scale = 1, .tint = 0xffffffffU, .flips = true})

/* Lays the fields that are given over `costume`. */
void sk_costume_apply(SkCostume *costume, SkAssets *assets, const SkDatum *data);
/* Complains of the fields of `data` that do not fit the picture, once all have been applied. */
void sk_costume_check(const SkCostume *costume, const SkDatum *data);
/* Complains, and says what it has, unless it has that animation. */
bool sk_costume_has(const SkCostume *costume, const SkDatum *name);
/* Sets `namesake`: the whole path, or the innermost state of it that has one. */
void sk_costume_meet_state(SkCostume *costume, const char *state);
/* So many seconds into an animation. With none, it is `idle`; or all the frames, if the look has no animations. */
SkFrame sk_costume_frame(const SkCostume *costume, const char *animation, double seconds);

#endif
