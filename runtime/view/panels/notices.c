#include "view/panels/notices.h"

#include <math.h>
#include <skulk/inspect.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CARD_WIDTH 620.0
#define PAD 10.0

uint32_t sk_view_hash(const void *bytes, size_t size) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619U;
  return hash ^ hash >> 15;
}

const char *sk_view_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static double lifetime(const SkViewNotice *notice) { return notice->level >= SKULK_LOG_WARNING ? 8 : 3; }

static SkViewNotice *append(SkViewNoticeList *list, skulk_log_level level, const char *text) {
  if (list->count == SK_MAX_NOTICES) {
    list->left_out++;
    return NULL;
  }
  SkViewNotice *notice = &list->items[list->count++];
  *notice = (SkViewNotice){.level = level, .count = 1};
  SDL_utf8strlcpy(notice->text, text, sizeof notice->text);
  return notice;
}

static void drop(SkViewNoticeList *list, int index) {
  list->count--;
  memmove(&list->items[index], &list->items[index + 1], (size_t)(list->count - index) * sizeof *list->items);
}

void sk_notices_add(SkViewNotices *notices, skulk_log_level level, const char *format, ...) {
  SkViewNoticeList *list = &notices->passing;
  char text[sizeof list->items->text];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  for (int i = 0; i < list->count; i++) {
    if (strcmp(list->items[i].text, text) != 0) continue;
    list->items[i].age = 0;
    list->items[i].count++;
    return;
  }
  if (list->count == SK_MAX_NOTICES) drop(list, 0);
  append(list, level, text);
}

void sk_notices_tell(SkViewNotices *notices, const char *message) {
  uint32_t hash = sk_view_hash(message, strlen(message));
  for (size_t i = 0; i < SDL_min(notices->told_count, SK_MAX_TOLD); i++) {
    if (notices->told[i] == hash) return;
  }
  notices->told[notices->told_count++ % SK_MAX_TOLD] = hash;
  if (notices->log) notices->log(notices->user, SKULK_LOG_WARNING, message);
}

void sk_notices_bad_data(SkViewNotices *notices, const char *message) {
  for (int i = 0; i < notices->data.count; i++) {
    if (strcmp(notices->data.items[i].text, message) == 0) return;
  }
  if (append(&notices->data, SKULK_LOG_WARNING, message) || notices->data.left_out < SK_MAX_TOLD / 2)
    sk_notices_tell(notices, message);
}

/* The heading gives the place, so the message need not. */
static const char *without_place(const char *message, const char *file, int line) {
  char place[256];
  snprintf(place, sizeof place, "%s:%d: ", sk_view_file_name(file), line);
  const char *found = strstr(message, place);
  return found && !memchr(message, ':', (size_t)(found - message)) ? found + strlen(place) : message;
}

static void add_fault(SkViewNoticeList *list, const skulk_value *fault, const char *outcome) {
  const char *file = skulk_to_string(skulk_field(fault, "file"), "?");
  int line = (int)skulk_to_number(skulk_field(fault, "line"), 0);
  const char *message = without_place(skulk_to_string(skulk_field(fault, "message"), ""), file, line);
  SkViewNotice *notice = append(list, SKULK_LOG_ERROR, message);
  if (!notice) return;
  char at[16] = "";
  if (line > 0) snprintf(at, sizeof at, ":%d", line);
  snprintf(notice->heading, sizeof notice->heading, "%.100s%s  \xc2\xb7  %s", sk_view_file_name(file), at, outcome);
}

void sk_notices_read_faults(SkViewNotices *notices, skulk_world *world) {
  skulk_value facts;
  if (skulk_inspect_world(world, &facts) != SKULK_OK) return;
  notices->faults.count = notices->faults.left_out = 0;
  const skulk_value *errors = skulk_field(&facts, "errors"), *faults = skulk_field(&facts, "faults");
  for (size_t i = 0; i < errors->length; i++) {
    add_fault(&notices->faults, &errors->as.entries[i].value, "not loaded; the old code plays on");
  }
  for (size_t i = 0; i < faults->length; i++) {
    const skulk_value *fault = &faults->as.entries[i].value;
    double count = skulk_to_number(skulk_field(fault, "count"), 1);
    char outcome[48];
    snprintf(outcome, sizeof outcome, "%.0f actor%s stopped", count, count == 1 ? "" : "s");
    add_fault(&notices->faults, fault, outcome);
  }
}

void sk_notices_age(SkViewNotices *notices, double seconds) {
  for (int i = notices->passing.count - 1; i >= 0; i--) {
    SkViewNotice *notice = &notices->passing.items[i];
    notice->age += seconds;
    if (notice->age > lifetime(notice)) drop(&notices->passing, i);
  }
}

/* Draws a card at the bottom of `area`, and takes its room away. */
static void draw_card(const SkViewNotice *notice, SkFont *font, SkRect *area) {
  static const SkColor accents[] = {SK_GRAY, SK_GREEN, SK_YELLOW, SK_RED};
  double opacity = sk_view_clamp((lifetime(notice) - notice->age) * 3, 0, 1);
  char text[sizeof notice->text + 24];
  snprintf(text, sizeof text, notice->count > 1 ? "%s  \xc3\x97%d" : "%s", notice->text, notice->count);
  SkPen body = {.size = 13, .limit = fmax(fmin(CARD_WIDTH, area->w) - 3 * PAD, 40)};
  SkColor accent = sk_color_fade(accents[notice->level], opacity);
  SkPen heading = {.size = 13, .color = accent, .bold = true, .limit = body.limit};
  double heading_height = *notice->heading ? sk_pen_height(heading) : 0;
  double text_height = sk_font_paragraph(font, body, 0, 0, text, 5);
  double width = text_height > sk_pen_height(body)
                     ? body.limit
                     : fmax(sk_font_width(font, body, text), sk_font_width(font, heading, notice->heading));
  SkRect card = {area->x, 0, width + 2.5 * PAD, heading_height + text_height + PAD};
  if (card.h > area->h) return;
  card.y = area->y + area->h - card.h;
  area->h -= card.h + 6;
  sk_paint_rect(font->painter, card, sk_color_fade(sk_color_mix(SK_BLACK, accent | 0xff, 0.1), 0.94 * opacity));
  sk_paint_rect(font->painter, (SkRect){card.x, card.y, 4, card.h}, accent);
  body.color = sk_color_fade(SK_WHITE, opacity);
  sk_font_line(font, heading, card.x + 1.5 * PAD, card.y + PAD / 2, notice->heading);
  sk_font_paragraph(font, body, card.x + 1.5 * PAD, card.y + PAD / 2 + heading_height, text, 5);
}

void sk_notices_draw(const SkViewNotices *notices, SkFont *font, SkRect area) {
  const SkViewNoticeList *lists[] = {&notices->faults, &notices->data, &notices->passing};
  for (size_t i = 0; i < SK_LENGTH(lists); i++) {
    if (lists[i]->left_out) {
      SkViewNotice more = {.level = lists[i]->items[0].level};
      snprintf(more.text, sizeof more.text, "and %d more", lists[i]->left_out);
      draw_card(&more, font, &area);
    }
    for (int at = lists[i]->count - 1; at >= 0; at--) draw_card(&lists[i]->items[at], font, &area);
  }
}
