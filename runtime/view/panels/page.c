#include "view/panels/page.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 3 };

void sk_line_put(SkLine *line, const char *format, ...) {
  size_t used = strlen(line->text);
  va_list args;
  va_start(args, format);
  vsnprintf(line->text + used, sizeof line->text - used, format, args);
  va_end(args);
}

static void put_actor(SkLine *line, skulk_world *world, skulk_actor actor) {
  skulk_pose pose;
  bool alive = skulk_alive(world, actor) && skulk_get_pose(world, actor, &pose) == SKULK_OK;
  sk_line_put(line, "%s #%" PRIu64, !alive ? "gone" : pose.name ? pose.name : pose.type, actor);
}

void sk_line_put_value(SkLine *line, skulk_world *world, const skulk_value *value, int depth) {
  switch (value->type) {
    case SKULK_BOOLEAN: sk_line_put(line, value->as.boolean ? "true" : "false"); return;
    case SKULK_INTEGER: sk_line_put(line, "%" PRId64, value->as.integer); return;
    case SKULK_NUMBER: sk_line_put(line, "%.6g", value->as.number); return;
    case SKULK_STRING: sk_line_put(line, "\"%.200s\"", value->as.string); return;
    case SKULK_ACTOR: put_actor(line, world, value->as.actor); return;
    case SKULK_TABLE: break;
    default: sk_line_put(line, "nil"); return;
  }
  sk_line_put(line, depth == MAX_DEPTH && value->length ? "{\xe2\x80\xa6" : "{");
  for (size_t i = 0; depth < MAX_DEPTH && i < value->length && strlen(line->text) + 1 < sizeof line->text; i++) {
    const skulk_value *key = &value->as.entries[i].key;
    if (i) sk_line_put(line, ", ");
    if (key->type == SKULK_STRING) {
      sk_line_put(line, "%.64s = ", key->as.string);
    } else if (key->type != SKULK_INTEGER || key->as.integer != (int64_t)i + 1) {
      sk_line_put(line, "[");
      sk_line_put_value(line, world, key, MAX_DEPTH);
      sk_line_put(line, "] = ");
    }
    sk_line_put_value(line, world, sk_fact_item(value, i), depth + 1);
  }
  sk_line_put(line, "}");
}

SkLine sk_line_of_place(const skulk_value *table) {
  SkLine line = {""};
  sk_line_put(&line, "%s", sk_view_file_name(sk_fact_text(table, "file")));
  if (sk_fact_number(table, "line") > 0) sk_line_put(&line, ":%.0f", sk_fact_number(table, "line"));
  return line;
}

void sk_page_heading(SkPage *page, const char *text, const char *note) {
  SkFont *font = &page->view->font;
  page->y += 10;
  sk_paint_rect(font->painter, (SkRect){page->x, page->y, page->w, 1}, sk_color_mix(SK_PANEL_COLOR, SK_SLATE, 0.6));
  double used = sk_font_line(font, (SkPen){11, SK_ACCENT, .bold = true}, page->x, page->y + 8, text);
  SkPen pen = {11, SK_GRAY, .align = SK_RIGHT, .limit = fmax(page->w - used - 12, 1)};
  sk_font_line(font, pen, page->x + page->w, page->y + 8, note);
  page->y += 28;
}

void sk_page_paragraph(SkPage *page, double size, SkColor color, const char *text, int max_lines) {
  SkPen pen = {size, color, .limit = page->w};
  page->y += sk_font_paragraph(&page->view->font, pen, page->x, page->y, text, max_lines);
}

void sk_page_row(SkPage *page, double indent, const char *name, const char *value, const char *note,
                 SkColor note_color) {
  SkFont *font = &page->view->font;
  SkPen aside = {12, note_color, .align = SK_RIGHT, .limit = page->w * SK_NOTE_SHARE};
  double taken = *note ? sk_font_line(font, aside, page->x + page->w, page->y + 1, note) + 8 : 0;
  sk_font_line(font, (SkPen){13, SK_GRAY, .limit = indent - 6}, page->x, page->y, name);
  SkPen pen = {13, SK_WHITE, .limit = fmax(page->w - indent - taken, 20)};
  page->y += fmax(sk_font_paragraph(font, pen, page->x + indent, page->y, value, 3) + 1, SK_ROW);
}

void sk_page_leave_out(SkPage *page, size_t count, size_t most) {
  SkLine line = {""};
  if (count > most) sk_line_put(&line, "and %zu more", count - most);
  sk_page_paragraph(page, 12, SK_GRAY, line.text, 1);
}
