#include "view/paint/blitter.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
  MAX_BLITS = 16384,
  WORTH_A_COPY = 4 /* the screen is copied once the sprites' pixels are this fraction of its own */
};

typedef struct Blit {
  SDL_Rect source;
  SDL_Point to;
  SkColor color;
} Blit;

typedef struct Texel {
  uint8_t light, alpha; /* the light is premultiplied */
} Texel;

struct SkBlitter {
  SDL_Renderer *renderer;
  SDL_Texture *atlas, *screen;
  int side, width, height;
  Texel *texels;
  Blit blits[MAX_BLITS];
  size_t count;
  int64_t area;
};

SkBlitter *sk_blitter_create(SDL_Renderer *renderer, SDL_Texture *atlas, int side) {
  SkBlitter *blitter = SDL_calloc(1, sizeof *blitter);
  if (!blitter) return NULL;
  blitter->renderer = renderer;
  blitter->atlas = atlas;
  blitter->side = side;
  blitter->texels = SDL_calloc((size_t)side * (size_t)side, sizeof *blitter->texels);
  if (blitter->texels) return blitter;
  SDL_free(blitter);
  return NULL;
}

void sk_blitter_destroy(SkBlitter *blitter) {
  if (!blitter) return;
  if (blitter->screen) SDL_DestroyTexture(blitter->screen);
  SDL_free(blitter->texels);
  SDL_free(blitter);
}

void sk_blitter_learn(SkBlitter *blitter, SDL_Rect place, const void *argb, int pitch) {
  for (ptrdiff_t y = 0; y < place.h; y++) {
    const uint32_t *from = (const uint32_t *)argb + y * pitch / 4;
    Texel *to = &blitter->texels[(place.y + y) * blitter->side + place.x];
    for (int x = 0; x < place.w; x++) {
      to[x] = (Texel){(uint8_t)((from[x] & 0xff) * (from[x] >> 24) / 255), (uint8_t)(from[x] >> 24)};
    }
  }
}

void sk_blitter_add(SkBlitter *blitter, SDL_Rect source, SDL_Point to, SkColor color) {
  if (blitter->count == MAX_BLITS) sk_blitter_flush(blitter);
  blitter->blits[blitter->count++] = (Blit){source, to, color};
  blitter->area += (int64_t)source.w * source.h;
}

/* A pixel's three channels, 16 bits apart, so that one multiplication scales them all. */
static uint64_t spread(uint64_t rgb) { return (rgb & 0xff00ff) | (rgb & 0xff00) << 24; }

/* Blends four pixels at a time where the processor can, and gives how many it has done. */
static int blend_fours(const Texel *from, uint32_t *to, int count, SkColor color) {
  int done = 0;
#ifdef __SSE2__
  const __m128i zero = _mm_setzero_si128(), whole = _mm_set1_epi16(256);
  const __m128i tint = _mm_unpacklo_epi8(_mm_set1_epi32((int)(color >> 8)), zero);
  for (; (color & 0xff) == 0xff && done + 4 <= count; done += 4) {
    __m128i texels = _mm_unpacklo_epi8(_mm_loadl_epi64((const void *)(from + done)), zero);
    texels = _mm_add_epi16(texels, _mm_srli_epi16(texels, 7));
    __m128i under = _mm_loadu_si128((const void *)(to + done));
    __m128i pairs[] = {_mm_unpacklo_epi32(texels, texels), _mm_unpackhi_epi32(texels, texels)};
    __m128i mixed[] = {_mm_unpacklo_epi8(under, zero), _mm_unpackhi_epi8(under, zero)};
    for (int i = 0; i < 2; i++) {
      __m128i light = _mm_shufflehi_epi16(_mm_shufflelo_epi16(pairs[i], 0), 0);
      __m128i clear = _mm_sub_epi16(whole, _mm_shufflehi_epi16(_mm_shufflelo_epi16(pairs[i], 0x55), 0x55));
      mixed[i] = _mm_srli_epi16(_mm_add_epi16(_mm_mullo_epi16(tint, light), _mm_mullo_epi16(mixed[i], clear)), 8);
    }
    _mm_storeu_si128((void *)(to + done), _mm_packus_epi16(mixed[0], mixed[1]));
  }
#else
  (void)from, (void)to, (void)count, (void)color;
#endif
  return done;
}

static void blend(const SkBlitter *blitter, const Blit *blit, uint32_t *pixels, ptrdiff_t stride) {
  int left = SDL_max(-blit->to.x, 0), right = SDL_min(blit->source.w, blitter->width - blit->to.x);
  int top = SDL_max(-blit->to.y, 0), bottom = SDL_min(blit->source.h, blitter->height - blit->to.y);
  uint64_t tint = spread(blit->color >> 8);
  uint32_t opacity = (blit->color & 0xff) * 258 + 4; /* so that 255 of 255 comes to 256 */
  for (ptrdiff_t y = top; y < bottom && left < right; y++) {
    const Texel *from = &blitter->texels[(blit->source.y + y) * blitter->side + blit->source.x + left];
    uint32_t *row = &pixels[(blit->to.y + y) * stride + blit->to.x + left];
    for (int x = blend_fours(from, row, right - left, blit->color); x < right - left; x++) {
      uint64_t light = from[x].light * opacity >> 16, alpha = from[x].alpha * opacity >> 16;
      uint64_t mixed = (tint * light + spread(row[x]) * (256 - alpha)) >> 8 & 0xff00ff00ffU;
      row[x] = (uint32_t)mixed | (uint32_t)(mixed >> 24);
    }
  }
}

static bool blend_all(SkBlitter *blitter, int width, int height) {
  if (!blitter->screen || width != blitter->width || height != blitter->height) {
    if (blitter->screen) SDL_DestroyTexture(blitter->screen);
    blitter->screen =
        SDL_CreateTexture(blitter->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, width, height);
    blitter->width = width;
    blitter->height = height;
  }
  void *pixels;
  int pitch;
  if (!blitter->screen || SDL_LockTexture(blitter->screen, NULL, &pixels, &pitch) != 0) return false;
  bool read = SDL_RenderReadPixels(blitter->renderer, NULL, SDL_PIXELFORMAT_RGB888, pixels, pitch) == 0;
  for (size_t i = 0; read && i < blitter->count; i++) blend(blitter, &blitter->blits[i], pixels, pitch / 4);
  SDL_UnlockTexture(blitter->screen);
  return read && SDL_RenderCopy(blitter->renderer, blitter->screen, NULL, NULL) == 0;
}

void sk_blitter_flush(SkBlitter *blitter) {
  if (!blitter->count) return;
  SDL_Rect viewport;
  SDL_RenderGetViewport(blitter->renderer, &viewport);
  bool many = blitter->area * WORTH_A_COPY > (int64_t)viewport.w * viewport.h;
  if (!many || !blend_all(blitter, viewport.w, viewport.h)) {
    for (const Blit *blit = blitter->blits; blit < blitter->blits + blitter->count; blit++) {
      SDL_SetTextureColorMod(blitter->atlas, (Uint8)(blit->color >> 24), (Uint8)(blit->color >> 16),
                             (Uint8)(blit->color >> 8));
      SDL_SetTextureAlphaMod(blitter->atlas, (Uint8)blit->color);
      SDL_Rect to = {blit->to.x, blit->to.y, blit->source.w, blit->source.h};
      SDL_RenderCopy(blitter->renderer, blitter->atlas, &blit->source, &to);
    }
  }
  blitter->count = 0;
  blitter->area = 0;
}
