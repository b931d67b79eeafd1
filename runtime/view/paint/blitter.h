/* Sprites for the software renderer. SDL's tinted blit is slow, so a long run of them, such as a horde, is blended
 * here into a copy of the screen. */
#ifndef SK_VIEW_PAINT_BLITTER_H
#define SK_VIEW_PAINT_BLITTER_H

#include <SDL.h>

#include "view/paint/palette.h"

typedef struct SkBlitter SkBlitter;

/* `atlas` is `side` pixels square. Null if memory is short. */
SkBlitter *sk_blitter_create(SDL_Renderer *renderer, SDL_Texture *atlas, int side);
void sk_blitter_destroy(SkBlitter *blitter);
/* Notes what has been put in the atlas. */
void sk_blitter_learn(SkBlitter *blitter, SDL_Rect place, const void *argb, int pitch);
void sk_blitter_add(SkBlitter *blitter, SDL_Rect source, SDL_Point to, SkColor color);
void sk_blitter_flush(SkBlitter *blitter);

#endif
