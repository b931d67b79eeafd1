/* The inspector's values: tables that unfold and rows that a click changes, and the tasks' locals. */
#include <math.h>
#include <string.h>

#include "view/input/phrase.h"
#include "view/panels/page.h"

#define NAME_SHARE 0.36
#define STEP 12.0
enum { DEEPEST = 8 };

static size_t place_among_unfolded(const skulk_view *view, const char *path) {
  size_t at = 0;
  while (at < view->unfolded_count && strcmp(view->unfolded[at], path) != 0) at++;
  return at;
}

void sk_values_fold(skulk_view *view, const char *path) {
  size_t at = place_among_unfolded(view, path);
  bool opens = at == view->unfolded_count;
  if (opens && at == SK_MAX_UNFOLDED) at = 0;
  if (at < view->unfolded_count)
    memmove(view->unfolded + at, view->unfolded + at + 1, (--view->unfolded_count - at) * sizeof *view->unfolded);
  if (opens) SDL_strlcpy(view->unfolded[view->unfolded_count++], path, sizeof *view->unfolded);
}

static const skulk_value *entry_of(const skulk_value *table, const skulk_value *key) {
  static const skulk_value nil = {0};
  char wanted[SK_LINE_SIZE] = "";
  sk_phrase_write_key(wanted, key);
  for (size_t i = 0; table->type == SKULK_TABLE && i < table->length; i++) {
    char text[SK_LINE_SIZE] = "";
    if (sk_phrase_write_key(text, &table->as.entries[i].key) && strcmp(text, wanted) == 0)
      return sk_fact_item(table, i);
  }
  return &nil;
}

void sk_values_change(skulk_view *view, const char *path) {
  char text[SK_LINE_SIZE];
  SDL_snprintf(text, sizeof text, "%s = nil", path);
  size_t selected_from = strlen(text) - strlen("nil");
  SkPhrase *phrase = SDL_malloc(sizeof *phrase);
  skulk_value facts;
  bool found = phrase && sk_phrase_read(phrase, text, view->world) &&
               skulk_inspect_actor(view->world, view->selected, &facts) == SKULK_OK;
  const skulk_value *value = &facts;
  for (size_t i = 0; found && i < phrase->path.length; i++) value = entry_of(value, sk_fact_item(&phrase->path, i));
  text[selected_from] = '\0';
  if (found) sk_phrase_write_value(text, value);
  SDL_free(phrase);
  sk_prompt_open(view, text, selected_from);
}

static void offer_row(skulk_view *view, SkRect rect, SkCommand command, const char *path) {
  if (rect.y > view->sidebar.h) return;
  if (sk_widget_hovered(view, rect)) sk_paint_rect(&view->painter, rect, sk_color_fade(SK_WHITE, 0.1));
  sk_widget_hotspot(view, rect, command, 0, path);
}

/* `outer` is the table's path, or null if its rows take no clicks. */
// NOLINTNEXTLINE(misc-no-recursion): see DEEPEST
static void draw_entries(SkPage *page, const char *outer, const skulk_value *table, int depth) {
  skulk_view *view = page->view;
  SkPage inner = {view, page->x + depth * STEP, page->y, page->w - depth * STEP};
  for (size_t i = 0; i < table->length && i < SK_MAX_ROWS; i++) {
    const skulk_value *key = &table->as.entries[i].key, *value = sk_fact_item(table, i);
    char path[SK_LINE_SIZE];
    SDL_strlcpy(path, outer ? outer : "", sizeof path);
    bool has_path = outer && sk_phrase_write_key(path, key) && strlen(path) < SK_NAME_SIZE;
    bool folds = has_path && value->type == SKULK_TABLE && value->length && depth < DEEPEST;
    bool unfolded = folds && place_among_unfolded(view, path) < view->unfolded_count;
    SkLine name = {""}, text = {""};
    if (folds) sk_line_put(&name, unfolded ? "\xe2\x96\xbe " : "\xe2\x96\xb8 ");
    if (key->type == SKULK_STRING) sk_line_put(&name, "%s", key->as.string);
    if (key->type != SKULK_STRING) sk_line_put_value(&name, view->world, key, 0);
    if (!unfolded) sk_line_put_value(&text, view->world, value, 0);
    double top = inner.y;
    sk_page_row(&inner, fmax(page->w * NAME_SHARE - depth * STEP, 60), name.text, text.text, "", 0);
    SkRect rect = {page->x - 6, top - 1, page->w + 12, inner.y - top};
    if (has_path) offer_row(view, rect, folds ? SK_DO_FOLD : SK_DO_CHANGE, path);
    page->y = inner.y;
    if (unfolded) draw_entries(page, path, value, depth + 1);
    inner.y = page->y;
  }
  sk_page_leave_out(&inner, table->length, SK_MAX_ROWS);
  page->y = inner.y;
}

void sk_page_table(SkPage *page, const char *title, const char *root, const skulk_value *table) {
  if (table->type != SKULK_TABLE || !table->length) return;
  sk_page_heading(page, title, root ? "click: change it" : "");
  draw_entries(page, root, table, 0);
}

static bool goes_without_saying(const SkPage *page, const skulk_value *local) {
  const skulk_value *value = skulk_field(local, "value");
  const char *name = sk_fact_text(local, "name");
  return strcmp(name, "_") == 0 ||
         (value->type == SKULK_ACTOR && value->as.actor == page->view->selected && strcmp(name, "self") == 0);
}

void sk_page_glimpse_locals(SkPage *page, double indent, const skulk_value *task) {
  const skulk_value *frames = skulk_field(task, "frames");
  SkLine line = {""};
  /* From the state's own function inwards, since the rest are often a library's. */
  for (size_t frame = frames->length; frame-- > 0;) {
    const skulk_value *locals = skulk_field(sk_fact_item(frames, frame), "locals");
    for (size_t i = 0; i < locals->length; i++) {
      const skulk_value *local = sk_fact_item(locals, i), *value = skulk_field(local, "value");
      if (goes_without_saying(page, local)) continue;
      sk_line_put(&line, "%s%s = ", *line.text ? ", " : "", sk_fact_text(local, "name"));
      if (value->type == SKULK_TABLE && value->length) {
        sk_line_put(&line, "{\xe2\x80\xa6}");
      } else {
        sk_line_put_value(&line, page->view->world, value, 0);
      }
    }
  }
  SkPen pen = {12, SK_SILVER, .limit = fmax(page->w - indent, 20)};
  if (*line.text) page->y += sk_font_paragraph(&page->view->font, pen, page->x + indent, page->y - 1, line.text, 2) + 1;
}

static void draw_frame(SkPage *page, const skulk_value *task, const skulk_value *frame) {
  const skulk_value *locals = skulk_field(frame, "locals");
  size_t count = 0;
  for (size_t i = 0; i < locals->length; i++) {
    const skulk_value *local = sk_fact_item(locals, i);
    if (goes_without_saying(page, local) || count++ >= SK_MAX_ROWS) continue;
    SkLine note = {""}, value = {""};
    const char *name = sk_fact_text(frame, "name");
    sk_line_put(&note, "%s, at %s", *name ? name : sk_fact_text(task, "kind"), sk_line_of_place(frame).text);
    if (count == 1) sk_page_heading(page, "LOCALS", note.text);
    sk_line_put_value(&value, page->view->world, skulk_field(local, "value"), 0);
    sk_page_row(page, page->w * NAME_SHARE, sk_fact_text(local, "name"), value.text, "", 0);
  }
  sk_page_leave_out(page, count, SK_MAX_ROWS);
}

void sk_page_locals(SkPage *page, const skulk_value *tasks) {
  enum { MOST_TASKS = 16 };
  for (size_t i = 0; i < tasks->length && i < MOST_TASKS; i++) {
    const skulk_value *task = sk_fact_item(tasks, i), *frames = skulk_field(task, "frames");
    for (size_t frame = frames->length; frame-- > 0;) draw_frame(page, task, sk_fact_item(frames, frame));
  }
}
