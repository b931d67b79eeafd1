/* UTF-8 text, drawn glyph by glyph from the painter's atlas. With no font it measures as usual and draws nothing. */
#ifndef SK_VIEW_PAINT_FONT_H
#define SK_VIEW_PAINT_FONT_H

#include <SDL_ttf.h>

#include "view/paint/paint.h"

enum { SK_MAX_FACES = 8 };

typedef struct SkFont {
  SkPainter *painter;
  bool started;
  TTF_Font *faces[SK_MAX_FACES]; /* the first is the font; the others have glyphs that it lacks */
  int face_count;
  TTF_Font *bold;
  bool has_fallbacks;
} SkFont;

typedef enum SkAlign { SK_LEFT, SK_CENTRE, SK_RIGHT } SkAlign;

typedef struct SkPen {
  double size;
  SkColor color;
  bool bold;
  SkAlign align;
  double limit; /* the width at which a line is cut or wrapped; 0 for none */
  bool shadow;
} SkPen;

/* Opens the font at `path`, or the first that the system has if it is null. */
bool sk_font_open(SkFont *font, const char *path);
void sk_font_close(SkFont *font);

static inline double sk_pen_height(SkPen pen) { return SDL_floor(pen.size * 1.4 + 0.5); }
double sk_font_width(SkFont *font, SkPen pen, const char *text);
/* Draws one line with its top at `y`, and returns its width. */
double sk_font_line(SkFont *font, SkPen pen, double x, double y, const char *text);
/* Draws wrapped lines, unless the pen has no colour, and returns their height. */
double sk_font_paragraph(SkFont *font, SkPen pen, double x, double y, const char *text, int max_lines);

#endif
