/* The sidebar's column, and the rows that the inspector's facts are written in. */
#ifndef SK_VIEW_PANELS_PAGE_H
#define SK_VIEW_PANELS_PAGE_H

#include "view/view.h"

enum { SK_MAX_ROWS = 64 };
#define SK_ROW 19.0
#define SK_NOTE_SHARE 0.42

/* `y` is where the next row goes. */
typedef struct SkPage {
  skulk_view *view;
  double x, y, w;
} SkPage;

typedef struct SkLine {
  char text[320];
} SkLine;

static inline const char *sk_fact_text(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), "");
}
static inline double sk_fact_number(const skulk_value *table, const char *key) {
  return skulk_to_number(skulk_field(table, key), 0);
}
static inline const skulk_value *sk_fact_item(const skulk_value *array, size_t index) {
  return &array->as.entries[index].value;
}

void sk_line_put(SkLine *line, const char *format, ...) SK_PRINTF(2, 3);
/* As Lua would write it. `depth` is 0 for a whole value. */
void sk_line_put_value(SkLine *line, skulk_world *world, const skulk_value *value, int depth);
/* Of a table's `file` and `line`. */
SkLine sk_line_of_place(const skulk_value *table);

void sk_page_heading(SkPage *page, const char *text, const char *note);
void sk_page_paragraph(SkPage *page, double size, SkColor color, const char *text, int max_lines);
/* A name, a value that may wrap, and a note at the right. */
void sk_page_row(SkPage *page, double indent, const char *name, const char *value, const char *note,
                 SkColor note_color);
void sk_page_leave_out(SkPage *page, size_t count, size_t most);

/* values.c. `root` is "mem" or "params"; or null for a table that cannot be changed. */
void sk_page_table(SkPage *page, const char *title, const char *root, const skulk_value *table);
/* A task's locals in a line or two; and those of every task in full. */
void sk_page_glimpse_locals(SkPage *page, double indent, const skulk_value *task);
void sk_page_locals(SkPage *page, const skulk_value *tasks);

#endif
