#include "view/paint/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define PALETTE(X) \
  X(black, SK_BLACK) X(night, SK_NIGHT) X(slate, SK_SLATE) X(gray, SK_GRAY) X(silver, SK_SILVER) X(white, SK_WHITE) \
  X(red, SK_RED) X(orange, SK_ORANGE) X(yellow, SK_YELLOW) X(green, SK_GREEN) X(teal, SK_TEAL) X(blue, SK_BLUE) \
  X(purple, SK_PURPLE) X(pink, SK_PINK) X(brown, 0xa8794fffU) X(moss, 0x1b2a24ffU) X(earth, 0x33291fffU) \
  X(navy, 0x111a33ffU) X(stone, 0x2a2c36ffU) X(wine, 0x33192affU)
// clang-format on
#define AS_ENTRY(name, color) {#name, color},
#define AS_WORD(name, color) " " #name

const char *sk_color_names(void) { return &PALETTE(AS_WORD)[1]; }

bool sk_color_parse(const char *text, SkColor *color) {
  static const struct {
    const char *name;
    SkColor color;
  } named[] = {PALETTE(AS_ENTRY){"grey", SK_GRAY}};
  if (text[0] == '#') {
    size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
    if (text[digits + 1] || (digits != 6 && digits != 8)) return false;
    SkColor value = (SkColor)strtoul(text + 1, NULL, 16);
    *color = digits == 6 ? value << 8 | 0xff : value;
    return true;
  }
  for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
    if (strcmp(text, named[i].name) != 0) continue;
    *color = named[i].color;
    return true;
  }
  return false;
}

SkColor sk_color_pick(uint32_t hash) {
  static const SkColor bright[] = {SK_ORANGE, SK_GREEN, SK_PURPLE, SK_YELLOW, SK_PINK, SK_TEAL, SK_BLUE};
  return bright[hash % (sizeof bright / sizeof *bright)];
}

SkColor sk_color_mix(SkColor from, SkColor to, double amount) {
  amount = fmin(fmax(amount, 0), 1);
  SkColor mixed = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    double a = from >> shift & 0xff, b = to >> shift & 0xff;
    mixed |= (SkColor)lround(a + (b - a) * amount) << shift;
  }
  return mixed;
}

SkColor sk_color_fade(SkColor color, double opacity) {
  if (opacity >= 1) return color;
  return (color & ~0xffU) | (SkColor)lround((color & 0xff) * fmax(opacity, 0));
}
