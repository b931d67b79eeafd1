#include "view/paint/font.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define REPLACEMENT 0xfffdU
#define ELLIPSIS "\xe2\x80\xa6"

/* Where systems keep fonts, and the plain faces that they tend to have, best first. */
static const char *const folders[] = {"/usr/share/fonts/truetype/dejavu/",
                                      "/usr/share/fonts/truetype/noto/",
                                      "/usr/share/fonts/opentype/noto/",
                                      "/usr/share/fonts/truetype/liberation/",
                                      "/usr/share/fonts/truetype/droid/",
                                      "/usr/share/fonts/truetype/freefont/",
                                      "/usr/share/fonts/opentype/unifont/",
                                      "/usr/share/fonts/dejavu-sans-fonts/",
                                      "/usr/share/fonts/dejavu/",
                                      "/usr/share/fonts/google-noto/",
                                      "/usr/share/fonts/liberation-sans/",
                                      "/usr/share/fonts/liberation/",
                                      "/usr/share/fonts/noto/",
                                      "/usr/share/fonts/noto-cjk/",
                                      "/usr/share/fonts/TTF/",
                                      "/usr/share/fonts/truetype/",
                                      "/usr/local/share/fonts/dejavu/",
                                      "/System/Library/Fonts/Supplemental/",
                                      "C:/Windows/Fonts/"};
static const char *const families[][2] = {{"DejaVuSans.ttf", "DejaVuSans-Bold.ttf"},
                                          {"NotoSans-Regular.ttf", "NotoSans-Bold.ttf"},
                                          {"LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"},
                                          {"FreeSans.ttf", "FreeSansBold.ttf"},
                                          {"Arial.ttf", "Arial Bold.ttf"},
                                          {"segoeui.ttf", "segoeuib.ttf"}};
static const char *const fallbacks[] = {
    "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "DroidSansFallbackFull.ttf", "Arial Unicode.ttf", "msgothic.ttc",
    "unifont.otf"};

/* A package carries a font, for systems that have none of these. */
static TTF_Font *open_packaged_face(const char *name) {
  char *program_folder = SDL_GetBasePath(), *path = NULL;
  bool named = program_folder && SDL_asprintf(&path, "%s../share/skulk/fonts/%s", program_folder, name) > 0;
  TTF_Font *face = named ? TTF_OpenFont(path, 14) : NULL;
  SDL_free(path);
  SDL_free(program_folder);
  return face;
}

static TTF_Font *open_system_face(const char *name) {
  TTF_Font *face = open_packaged_face(name);
  for (size_t i = 0; !face && i < SK_LENGTH(folders); i++) {
    char path[256];
    (void)snprintf(path, sizeof path, "%s%s", folders[i], name);
    face = TTF_OpenFont(path, 14);
  }
  return face;
}

bool sk_font_open(SkFont *font, const char *path) {
  font->started = TTF_Init() == 0;
  if (!font->started) return false;
  if (path) font->faces[0] = TTF_OpenFont(path, 14);
  for (size_t i = 0; !path && !font->faces[0] && i < SK_LENGTH(families); i++) {
    font->faces[0] = open_system_face(families[i][0]);
    if (font->faces[0]) font->bold = open_system_face(families[i][1]);
  }
  font->face_count = font->faces[0] != NULL;
  return font->face_count;
}

void sk_font_close(SkFont *font) {
  for (int i = 0; i < font->face_count; i++) TTF_CloseFont(font->faces[i]);
  if (font->bold) TTF_CloseFont(font->bold);
  if (font->started) TTF_Quit();
}

static TTF_Font *face_for(SkFont *font, uint32_t code, bool bold) {
  if (bold && font->bold && TTF_GlyphIsProvided32(font->bold, code)) return font->bold;
  if (TTF_GlyphIsProvided32(font->faces[0], code)) return font->faces[0];
  for (size_t i = 0; !font->has_fallbacks && i < SK_LENGTH(fallbacks); i++) {
    TTF_Font *face = open_system_face(fallbacks[i]);
    if (face) font->faces[font->face_count++] = face;
  }
  font->has_fallbacks = true;
  for (int i = 1; i < font->face_count; i++) {
    if (TTF_GlyphIsProvided32(font->faces[i], code)) return font->faces[i];
  }
  return font->faces[0];
}

static const SkSprite *glyph_of(SkFont *font, SkPen pen, uint32_t code) {
  int size = (int)sk_view_clamp(round(pen.size * font->painter->density), 4, 256);
  uint64_t key = (uint64_t)code << 16 | (uint64_t)size << 2 | (uint64_t)pen.bold << 1 | 1;
  const SkSprite *known = sk_sprite_find(font->painter, key);
  if (known) return known;

  SDL_Surface *picture = NULL;
  int left = 0, advance = size / 2;
  if (font->face_count) {
    TTF_Font *face = face_for(font, code, pen.bold);
    TTF_SetFontSize(face, size);
    TTF_GlyphMetrics32(face, code, &left, NULL, NULL, NULL, &advance);
    if (code != ' ') picture = TTF_RenderGlyph32_Blended(face, code, (SDL_Color){255, 255, 255, 255});
  }
  SkSprite *glyph = picture ? sk_sprite_add(font->painter, key, picture->pixels, picture->w, picture->h, picture->pitch)
                            : sk_sprite_add(font->painter, key, NULL, 0, 0, 0);
  glyph->left = (int16_t)SDL_min(left, 0);
  glyph->advance = (int16_t)advance;
  SDL_FreeSurface(picture);
  return glyph;
}

/* Reads one character. Script text may be any bytes: what is not UTF-8, or is a control, is shown as a mark. */
static uint32_t next_code(const char **text) {
  SkCharacter character = sk_utf8_decode(*text, SK_UTF8_LONGEST);
  uint8_t first = (uint8_t)(*text)[0];
  *text += first >= 0xc2 && first <= 0xf4 ? character.length : 1; /* any other byte is a mark by itself */
  if (first == '\t' || first == '\n' || first == '\r') return ' ';
  return character.valid && !sk_is_control(character.code) ? character.code : REPLACEMENT;
}

/* Moves `*text` past as much as fits in `limit`, up to `end`, and returns that much's width. */
static double take(SkFont *font, SkPen pen, const char **text, const char *end, double limit) {
  double width = 0;
  while (*text < end) {
    const char *next = *text;
    double advance = glyph_of(font, pen, next_code(&next))->advance / font->painter->density;
    if (width > 0 && width + advance > limit + 0.01) break;
    width += advance;
    *text = next;
  }
  return width;
}

static void draw_run(SkFont *font, SkPen pen, double x, double y, const char *text, const char *end) {
  SkPainter *painter = font->painter;
  y += round(pen.size * 0.1);
  if (y > painter->height || y + 2 * pen.size < 0 || !(pen.color & 0xff)) return;
  x = round(x * painter->density) / painter->density;
  while (text < end && x < painter->width) {
    const SkSprite *glyph = glyph_of(font, pen, next_code(&text));
    double left = x + glyph->left / painter->density;
    if (pen.shadow) sk_paint_sprite(painter, glyph, left + 1, y + 1, (SK_BLACK & ~0xffU) | (pen.color & 0xff));
    sk_paint_sprite(painter, glyph, left, y, pen.color);
    x += glyph->advance / painter->density;
  }
}

double sk_font_width(SkFont *font, SkPen pen, const char *text) {
  return take(font, pen, &text, text + strlen(text), pen.limit > 0 ? pen.limit : 2 * font->painter->width);
}

double sk_font_line(SkFont *font, SkPen pen, double x, double y, const char *text) {
  const char *end = text + strlen(text), *cut = text;
  double limit = pen.limit > 0 ? pen.limit : 2 * font->painter->width;
  double width = take(font, pen, &cut, end, limit), mark = 0;
  if (cut < end) {
    mark = sk_font_width(font, pen, ELLIPSIS);
    cut = text;
    width = take(font, pen, &cut, end, limit - mark);
  }
  x -= (width + mark) * (int)pen.align / 2;
  draw_run(font, pen, x, y, text, cut);
  if (cut < end) draw_run(font, pen, x + width, y, ELLIPSIS, &ELLIPSIS[3]);
  return width + mark;
}

double sk_font_paragraph(SkFont *font, SkPen pen, double x, double y, const char *text, int max_lines) {
  int lines = 0;
  for (; *text && lines < max_lines; lines++) {
    double top = y + lines * sk_pen_height(pen);
    if (lines == max_lines - 1) {
      sk_font_line(font, pen, x, top, text);
      continue;
    }
    const char *end = text + strcspn(text, "\n"), *cut = text;
    take(font, pen, &cut, end, pen.limit);
    if (cut < end) {
      const char *gap = cut;
      while (gap > text && *gap != ' ') gap--;
      if (gap > text) cut = gap;
    }
    const char *start = text;
    double width = take(font, pen, &start, cut, INFINITY);
    draw_run(font, pen, x - width * (int)pen.align / 2, top, text, cut);
    text = cut + (*cut == ' ' || *cut == '\n');
  }
  return lines * sk_pen_height(pen);
}
