/* The one palette: scenes name these colours, and the panels use the same ones. */
#ifndef SK_VIEW_PAINT_PALETTE_H
#define SK_VIEW_PAINT_PALETTE_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t SkColor; /* 0xRRGGBBAA */

#define SK_BLACK 0x0d0f16ffu
#define SK_NIGHT 0x1a1e2bffu
#define SK_SLATE 0x394159ffu
#define SK_GRAY 0x7f89a3ffu
#define SK_SILVER 0xb9c1d4ffu
#define SK_WHITE 0xf2f4f8ffu
#define SK_RED 0xf2555affu
#define SK_ORANGE 0xf59a4affu
#define SK_YELLOW 0xf7d560ffu
#define SK_GREEN 0x86cf6affu
#define SK_TEAL 0x4fd1bcffu
#define SK_BLUE 0x5aa9f7ffu
#define SK_PURPLE 0xa98af5ffu
#define SK_PINK 0xf58ac0ffu

/* A palette name, "#rrggbb" or "#rrggbbaa". */
bool sk_color_parse(const char *text, SkColor *color);
const char *sk_color_names(void);
/* A bright colour that is always the same for the same hash. */
SkColor sk_color_pick(uint32_t hash);
SkColor sk_color_mix(SkColor from, SkColor to, double amount);
/* Multiplies the opacity. */
SkColor sk_color_fade(SkColor color, double opacity);

#endif
