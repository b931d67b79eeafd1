/* The sidebar: why the chosen actor does what it does, or a list of actors to choose from. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "view/view.h"

enum { MAX_ROWS = 64, MAX_HISTORY = 8, MAX_TYPES = 64, LISTED_OF_A_TYPE = 6, MAX_DEPTH = 3 };
#define ROW 19.0
#define MOST_KEPT_ROOM 340.0
#define NOTE_SHARE 0.42
#define DOT "  \xc2\xb7  "

/* The sidebar's column, with `y` where the next row goes. */
typedef struct Page {
  skulk_view *view;
  double x, y, w;
} Page;

typedef struct Line {
  char text[320];
} Line;

static const char *text_of(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), "");
}
static double number_of(const skulk_value *table, const char *key) {
  return skulk_to_number(skulk_field(table, key), 0);
}
static const skulk_value *item_of(const skulk_value *array, size_t index) { return &array->as.entries[index].value; }

static void put(Line *line, const char *format, ...) SK_PRINTF(2, 3);
static void put(Line *line, const char *format, ...) {
  size_t used = strlen(line->text);
  va_list args;
  va_start(args, format);
  vsnprintf(line->text + used, sizeof line->text - used, format, args);
  va_end(args);
}

static void put_actor(Line *line, skulk_world *world, skulk_actor actor) {
  skulk_pose pose;
  bool alive = skulk_alive(world, actor) && skulk_get_pose(world, actor, &pose) == SKULK_OK;
  put(line, "%s #%" PRIu64, !alive ? "gone" : pose.name ? pose.name : pose.type, actor);
}

/* As Lua would write it. */
static void put_value(Line *line, skulk_world *world, const skulk_value *value, int depth) {
  switch (value->type) {
    case SKULK_BOOLEAN: put(line, value->as.boolean ? "true" : "false"); return;
    case SKULK_INTEGER: put(line, "%" PRId64, value->as.integer); return;
    case SKULK_NUMBER: put(line, "%.6g", value->as.number); return;
    case SKULK_STRING: put(line, "\"%.200s\"", value->as.string); return;
    case SKULK_ACTOR: put_actor(line, world, value->as.actor); return;
    case SKULK_TABLE: break;
    default: put(line, "nil"); return;
  }
  put(line, depth == MAX_DEPTH && value->length ? "{\xe2\x80\xa6" : "{");
  for (size_t i = 0; depth < MAX_DEPTH && i < value->length && strlen(line->text) + 1 < sizeof line->text; i++) {
    const skulk_value *key = &value->as.entries[i].key;
    if (i) put(line, ", ");
    if (key->type == SKULK_STRING) {
      put(line, "%.64s = ", key->as.string);
    } else if (key->type != SKULK_INTEGER || key->as.integer != (int64_t)i + 1) {
      put(line, "[");
      put_value(line, world, key, MAX_DEPTH);
      put(line, "] = ");
    }
    put_value(line, world, item_of(value, i), depth + 1);
  }
  put(line, "}");
}

static Line place_of(const skulk_value *table) {
  Line line = {""};
  put(&line, "%s", sk_view_file_name(text_of(table, "file")));
  if (number_of(table, "line") > 0) put(&line, ":%.0f", number_of(table, "line"));
  return line;
}

static Line list_of(const Page *page, const skulk_value *actors) {
  Line line = {""};
  if (actors->length > 3) put(&line, "%zu: ", actors->length);
  for (size_t at = 0; at < actors->length && at < MAX_ROWS; at++) {
    if (at) put(&line, ", ");
    put_value(&line, page->view->world, item_of(actors, at), 0);
  }
  return line;
}

static void heading(Page *page, const char *text, const char *note) {
  SkFont *font = &page->view->font;
  page->y += 10;
  sk_paint_rect(font->painter, (SkRect){page->x, page->y, page->w, 1}, sk_color_mix(SK_PANEL_COLOR, SK_SLATE, 0.6));
  double used = sk_font_line(font, (SkPen){11, SK_ACCENT, .bold = true}, page->x, page->y + 8, text);
  SkPen pen = {11, SK_GRAY, .align = SK_RIGHT, .limit = fmax(page->w - used - 12, 1)};
  sk_font_line(font, pen, page->x + page->w, page->y + 8, note);
  page->y += 28;
}

static void paragraph(Page *page, double size, SkColor color, const char *text, int max_lines) {
  SkPen pen = {size, color, .limit = page->w};
  page->y += sk_font_paragraph(&page->view->font, pen, page->x, page->y, text, max_lines);
}

/* A name, a value that may wrap, and a note at the right. */
static void row(Page *page, double indent, const char *name, const char *value, const char *note, SkColor note_color) {
  SkFont *font = &page->view->font;
  SkPen aside = {12, note_color, .align = SK_RIGHT, .limit = page->w * NOTE_SHARE};
  double taken = *note ? sk_font_line(font, aside, page->x + page->w, page->y + 1, note) + 8 : 0;
  sk_font_line(font, (SkPen){13, SK_GRAY, .limit = indent - 6}, page->x, page->y, name);
  SkPen pen = {13, SK_WHITE, .limit = fmax(page->w - indent - taken, 20)};
  page->y += fmax(sk_font_paragraph(font, pen, page->x + indent, page->y, value, 3) + 1, ROW);
}

static void leave_out(Page *page, size_t count, size_t most) {
  Line line = {""};
  if (count > most) put(&line, "and %zu more", count - most);
  paragraph(page, 12, SK_GRAY, line.text, 1);
}

static void draw_table(Page *page, const char *title, const skulk_value *table) {
  if (table->type != SKULK_TABLE || !table->length) return;
  heading(page, title, "");
  for (size_t i = 0; i < table->length && i < MAX_ROWS; i++) {
    const skulk_value *key = &table->as.entries[i].key;
    Line name = {""}, value = {""};
    if (key->type != SKULK_STRING) put_value(&name, page->view->world, key, MAX_DEPTH);
    put_value(&value, page->view->world, item_of(table, i), 0);
    row(page, page->w * 0.36, skulk_to_string(key, name.text), value.text, "", 0);
  }
  leave_out(page, table->length, MAX_ROWS);
}

static void draw_title(Page *page, const char *title) {
  skulk_view *view = page->view;
  skulk_point at = {page->x + page->w - 24, page->y};
  sk_widget_button(view, at, "\xc3\x97", false, SK_DO_PANEL, SKULK_PANEL_INSPECTOR);
  if (view->selected) {
    at.x -= 38;
    sk_widget_button(view, at, "all", false, SK_DO_SELECT, 0);
  }
  if (view->selected && !view->camera.hosted) {
    at.x -= 58;
    sk_widget_button(view, at, "follow", view->camera.chased, SK_DO_CHASE, 0);
  }
  sk_font_line(&view->font, (SkPen){18, SK_WHITE, true, .limit = fmax(at.x - page->x - 6, 1)}, page->x, page->y, title);
  page->y += 28;
}

static bool is_set(const skulk_value *table, const char *key) { return skulk_field(table, key)->type != SKULK_NIL; }

static void draw_tasks(Page *page, const skulk_value *tasks, const char *state) {
  size_t count = 0;
  for (size_t i = 0; i < tasks->length; i++) {
    const skulk_value *task = item_of(tasks, i);
    if (strcmp(text_of(task, "state"), state) != 0 || count++ >= MAX_ROWS) continue;
    row(page, 56, text_of(task, "kind"), text_of(task, "waiting"), place_of(task).text,
        is_set(task, "suspended") ? SK_GRAY : SK_YELLOW);
  }
  leave_out(page, count, MAX_ROWS);
}

/* Its parents and what it has suspended, from the inside out, each with its tasks. */
static void draw_outer_states(Page *page, const skulk_value *states, const skulk_value *tasks) {
  skulk_view *view = page->view;
  for (size_t out = 2; out <= states->length && out < MAX_ROWS; out++) {
    const skulk_value *state = item_of(states, states->length - out);
    bool suspended = is_set(state, "suspended");
    Line note = {""};
    put(&note, suspended ? "suspended" : "for %.2f s",
        ((double)skulk_tick(view->world) - number_of(state, "since")) * skulk_dt(view->world));
    SkPen pen = {12, suspended ? SK_YELLOW : SK_ACCENT, true, .limit = page->w - 90};
    char room[SK_NAME_SIZE];
    sk_font_line(&view->font, pen, page->x, page->y + 2, sk_widget_path(view, pen, text_of(state, "name"), room));
    sk_font_line(&view->font, (SkPen){11, SK_GRAY, .align = SK_RIGHT}, page->x + page->w, page->y + 3, note.text);
    page->y += ROW + 1;
    draw_tasks(page, tasks, text_of(state, "name"));
  }
}

static void draw_time_scale(Page *page, const skulk_value *facts) {
  const skulk_value *factors = skulk_field(facts, "time_factors");
  Line product = {""};
  put(&product, "\xc3\x97 %.4g", number_of(facts, "time_scale"));
  if (factors->length) heading(page, "TIME SCALE", product.text);
  for (size_t i = 0; i < factors->length && i < MAX_ROWS; i++) {
    const skulk_value *factor = item_of(factors, i);
    Line value = {""}, left = {""};
    put(&value, "\xc3\x97 %.4g", number_of(factor, "factor"));
    if (is_set(factor, "left")) put(&left, "for %.2f s more", number_of(factor, "left"));
    row(page, page->w * 0.36, text_of(factor, "name"), value.text, left.text, SK_SILVER);
  }
  leave_out(page, factors->length, MAX_ROWS);
}

static void draw_summary(Page *page, const skulk_value *facts, const skulk_pose *pose) {
  skulk_world *world = page->view->world;
  Line line = {""};
  put(&line, "%s #%" PRIu64, pose->type, pose->actor);
  if (is_set(facts, "extends")) put(&line, DOT "extends %s", text_of(facts, "extends"));
  put(&line, DOT "%.0f, %.0f", pose->x, pose->y);
  double spin = number_of(skulk_field(facts, "body"), "angular_velocity");
  if (spin != 0) put(&line, DOT "%.2f rad/s", spin);
  const skulk_value *tags = skulk_field(facts, "tags"), *fault = skulk_field(facts, "fault");
  for (size_t i = 0; i < tags->length; i++) put(&line, "%s%s", i ? ", " : DOT, skulk_to_string(item_of(tags, i), ""));
  paragraph(page, 12, SK_GRAY, line.text, 2);
  const skulk_value *host = skulk_field(skulk_field(facts, "body"), "host");
  if (host->type == SKULK_TABLE) {
    line = (Line){""};
    put(&line, "moved by the host" DOT "wishes %.0f, %.0f" DOT, number_of(host, "vx"), number_of(host, "vy"));
    if (skulk_field(host, "reported")->as.boolean) {
      put(&line, "goes %.0f, %.0f", pose->vx, pose->vy);
    } else {
      put(&line, "not reported");
    }
    paragraph(page, 12, SK_GRAY, line.text, 2);
  }
  if (fault->type == SKULK_TABLE) {
    heading(page, "STOPPED BY A FAULT", place_of(fault).text);
    paragraph(page, 13, SK_RED, text_of(fault, "message"), 8);
    paragraph(page, 11, SK_GRAY, text_of(fault, "traceback"), 8);
  }
  const skulk_value *restarted = skulk_field(facts, "restarted");
  if (restarted->type == SKULK_TABLE) heading(page, "STARTED AGAIN BY AN EDIT", place_of(restarted).text);
  if (!pose->state) return;
  line = (Line){""};
  put(&line, "for %.2f s", ((double)skulk_tick(world) - number_of(facts, "since")) * skulk_dt(world));
  if (number_of(facts, "paused") > 0) put(&line, DOT "stunned for %.2f s more", number_of(facts, "paused"));
  heading(page, "STATE", line.text);
  char room[SK_NAME_SIZE];
  SkPen large = {18, SK_WHITE, true, .limit = page->w};
  double used = sk_font_line(&page->view->font, large, page->x, page->y - 3,
                             sk_widget_path(page->view, large, pose->state, room));
  line = (Line){""};
  if (skulk_field(facts, "arg")->type != SKULK_NIL) put_value(&line, world, skulk_field(facts, "arg"), 0);
  SkPen pen = {13, SK_SILVER, .limit = fmax(page->w - used - 10, 1)};
  sk_font_line(&page->view->font, pen, page->x + used + 10, page->y + 2, line.text);
  page->y += 26;
  const skulk_value *tasks = skulk_field(facts, "tasks");
  draw_tasks(page, tasks, pose->state);
  const skulk_value *avoided = skulk_field(skulk_field(facts, "command"), "avoiding");
  if (avoided->length) {
    line = list_of(page, avoided);
    row(page, 72, "avoiding", line.text, "", 0);
  }
  if (!tasks->length && !pose->faulted) paragraph(page, 13, SK_SILVER, "Idle until an event comes.", 1);
  draw_outer_states(page, skulk_field(facts, "states"), tasks);
}

/* What is left of `to` after the parents that it shares with `from`. */
static const char *past_shared_parents(const char *from, const char *to) {
  const char *rest = to;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
    if (to[i] == '.') rest = to + i + 1;
  }
  return rest;
}

static void draw_history(Page *page, const skulk_value *history) {
  if (history->length) heading(page, "LAST TRANSITIONS", "cause");
  for (size_t i = 0; i < history->length && i < MAX_HISTORY; i++) {
    const skulk_value *change = item_of(history, history->length - 1 - i);
    Line tick = {""}, line = {""};
    put(&tick, "%.0f", number_of(change, "tick"));
    put(&line, "%s%s\xe2\x86\x92 %s", text_of(change, "from"), *text_of(change, "from") ? " " : "",
        past_shared_parents(text_of(change, "from"), text_of(change, "to")));
    row(page, 56, tick.text, line.text, text_of(change, "cause"), SK_SILVER);
  }
}

static void draw_senses(Page *page, const skulk_value *timers, const skulk_value *sensors) {
  if (timers->length) heading(page, "TIMERS", "");
  for (size_t i = 0; i < timers->length && i < MAX_ROWS; i++) {
    const skulk_value *timer = item_of(timers, i);
    Line line = {""};
    put(&line, "in %.2f s", number_of(timer, "left"));
    if (number_of(timer, "every") > 0) put(&line, ", then every %.4g s", number_of(timer, "every"));
    row(page, page->w * 0.36, text_of(timer, "name"), line.text, is_set(timer, "suspended") ? "suspended" : "",
        SK_YELLOW);
  }
  leave_out(page, timers->length, MAX_ROWS);
  if (sensors->length) heading(page, "SENSORS", "");
  for (size_t i = 0; i < sensors->length; i++) {
    const skulk_value *actors = skulk_field(item_of(sensors, i), "actors");
    Line line = list_of(page, actors);
    bool striking = skulk_field(item_of(sensors, i), "striking")->type != SKULK_NIL;
    bool off = !striking && skulk_field(item_of(sensors, i), "off")->type != SKULK_NIL;
    if (!actors->length) put(&line, off ? "off" : "no one");
    row(page, page->w * 0.36, text_of(item_of(sensors, i), "name"), line.text, striking ? "striking" : "", SK_RED);
  }
}

static void draw_attachments(Page *page, const skulk_value *body) {
  const skulk_value *parent = skulk_field(body, "parent"), *parts = skulk_field(body, "parts");
  if (parent->type != SKULK_NIL || parts->length) heading(page, "ATTACHED", "");
  for (size_t i = parent->type == SKULK_NIL; i <= parts->length && i <= MAX_ROWS; i++) {
    Line line = {""};
    put_value(&line, page->view->world, i ? item_of(parts, i - 1) : parent, 0);
    row(page, page->w * 0.36, i ? "part" : "parent", line.text, "", 0);
  }
  leave_out(page, parts->length, MAX_ROWS);
}

static void draw_joints(Page *page, const skulk_value *joints) {
  if (joints->length) heading(page, "JOINTS", "force");
  for (size_t i = 0; i < joints->length && i < MAX_ROWS; i++) {
    const skulk_value *joint = item_of(joints, i), *other = skulk_field(joint, "other");
    Line line = {""}, force = {""};
    if (other->type != SKULK_NIL) put_value(&line, page->view->world, other, 0);
    put(&force, "%.0f", number_of(joint, "force"));
    row(page, page->w * 0.36, text_of(joint, "kind"), *line.text ? line.text : "the world", force.text, SK_SILVER);
  }
  leave_out(page, joints->length, MAX_ROWS);
}

static void draw_volleys(Page *page, const skulk_value *volleys) {
  if (!volleys->length) return;
  double total = 0;
  for (size_t i = 0; i < volleys->length; i++) total += number_of(item_of(volleys, i), "count");
  Line note = {""};
  put(&note, "%.0f bullets", total);
  heading(page, "VOLLEYS", note.text);
  for (size_t i = 0; i < SDL_min(volleys->length, LISTED_OF_A_TYPE); i++) {
    const skulk_value *volley = item_of(volleys, volleys->length - 1 - i);
    Line id = {""}, what = {""}, left = {""};
    put(&id, "%.0f", number_of(volley, "id"));
    put(&what, "%.0f of %s", number_of(volley, "count"), text_of(volley, "type"));
    if (number_of(volley, "variant") > 0) put(&what, ", variant %.0f", number_of(volley, "variant"));
    put(&left, "%.2f s", number_of(volley, "left"));
    row(page, 64, id.text, what.text, left.text, SK_SILVER);
  }
  leave_out(page, volleys->length, LISTED_OF_A_TYPE);
}

static void note_whereabouts(const skulk_value *facts, SkWhereabouts *actor) {
  const skulk_value *history = skulk_field(facts, "history"), *states = skulk_field(facts, "states");
  if (history->length) {
    SDL_strlcpy(actor->by, text_of(item_of(history, history->length - 1), "by"), SK_NAME_SIZE);
    SDL_strlcpy(actor->target, text_of(item_of(history, history->length - 1), "target"), SK_NAME_SIZE);
  }
  for (size_t i = 0; i < states->length && actor->suspended_count < SK_MAX_SUSPENDED; i++) {
    if (is_set(item_of(states, i), "suspended"))
      SDL_strlcpy(actor->suspended[actor->suspended_count++], text_of(item_of(states, i), "name"), SK_NAME_SIZE);
  }
}

static void draw_actor(Page *page, const skulk_pose *pose) {
  skulk_view *view = page->view;
  skulk_value facts;
  draw_title(page, pose->name ? pose->name : pose->type);
  if (skulk_inspect_actor(view->world, pose->actor, &facts) != SKULK_OK) {
    paragraph(page, 13, SK_RED, skulk_error(view->world), 8);
    return;
  }
  draw_summary(page, &facts, pose);
  draw_time_scale(page, &facts);
  /* The rows above come and go, and the graph has to stay still to be clicked. */
  view->graph_top = fmax(view->graph_top, fmin(page->y + view->scroll, MOST_KEPT_ROOM));
  page->y = fmax(page->y, view->graph_top - view->scroll);
  SkWhereabouts whereabouts = {.state = pose->state};
  note_whereabouts(&facts, &whereabouts);
  /* One inspection ends the one before, so the actor's facts are fetched again after the type's. */
  if (pose->state && skulk_inspect_type(view->world, pose->type, &facts) == SKULK_OK) {
    Line note = {""};
    put(&note, *view->pause_on ? "pauses on entering %s" : "click: pause on it" DOT "right click: go there%s",
        view->pause_on);
    heading(page, "GRAPH", note.text);
    page->y += sk_graph_draw(view, &facts, (SkRect){page->x, page->y - 6, page->w, 0}, &whereabouts) - 14;
  }
  if (skulk_inspect_actor(view->world, pose->actor, &facts) != SKULK_OK) return;
  draw_history(page, skulk_field(&facts, "history"));
  draw_senses(page, skulk_field(&facts, "timers"), skulk_field(&facts, "sensors"));
  draw_attachments(page, skulk_field(&facts, "body"));
  draw_joints(page, skulk_field(skulk_field(&facts, "body"), "joints"));
  draw_volleys(page, skulk_field(&facts, "volleys"));
  draw_table(page, "MEM", skulk_field(&facts, "mem"));
  draw_table(page, "PARAMS", skulk_field(&facts, "params"));
  draw_table(page, "SHOWN", skulk_field(&facts, "shown"));
}

typedef struct ActorsOfType {
  const char *type;
  size_t count;
  skulk_pose listed[LISTED_OF_A_TYPE];
} ActorsOfType;

static void draw_group(Page *page, const ActorsOfType *group) {
  Line count = {""};
  put(&count, "%zu", group->count);
  heading(page, group->type, count.text);
  for (size_t i = 0; i < SDL_min(group->count, LISTED_OF_A_TYPE); i++) {
    const skulk_pose *pose = &group->listed[i];
    SkRect rect = {page->x - 6, page->y - 1, page->w + 12, ROW};
    if (sk_widget_hovered(page->view, rect)) sk_paint_rect(&page->view->painter, rect, sk_color_fade(SK_SLATE, 0.6));
    sk_widget_hotspot(page->view, rect, SK_DO_SELECT, (int64_t)pose->actor, NULL);
    Line id = {""};
    put(&id, "#%" PRIu64, pose->actor);
    char room[SK_NAME_SIZE];
    const char *state = pose->faulted ? "stopped" : pose->state ? pose->state : "";
    state = sk_widget_path(page->view, (SkPen){12, .limit = page->w * NOTE_SHARE}, state, room);
    row(page, 64, id.text, pose->name ? pose->name : pose->type, state, pose->faulted ? SK_RED : SK_SILVER);
  }
  leave_out(page, group->count, LISTED_OF_A_TYPE);
}

static void draw_list(Page *page) {
  skulk_view *view = page->view;
  draw_title(page, "Actors");
  Line line = {""};
  if (view->selected) put(&line, "#%" PRIu64 " has gone. ", view->selected);
  put(&line, "Click one here or in the world.");
  paragraph(page, 12, SK_GRAY, line.text, 2);
  ActorsOfType *groups = SDL_calloc(MAX_TYPES, sizeof *groups);
  size_t count = 0, group_count = 0;
  const skulk_pose *poses = groups ? skulk_poses(view->world, NULL, &count) : NULL;
  for (size_t i = 0, at = 0; i < count; i++) {
    if (at == group_count || strcmp(groups[at].type, poses[i].type) != 0) {
      for (at = 0; at < group_count && strcmp(groups[at].type, poses[i].type) != 0;) at++;
    }
    if (at == MAX_TYPES) {
      at = 0;
      continue;
    }
    if (at == group_count) groups[group_count++].type = poses[i].type;
    /* The stopped ones are what people look for. */
    size_t slot = groups[at].count++;
    if (slot < LISTED_OF_A_TYPE || poses[i].faulted) groups[at].listed[SDL_min(slot, LISTED_OF_A_TYPE - 1)] = poses[i];
  }
  for (size_t i = 0; i < group_count; i++) draw_group(page, &groups[i]);
  SDL_free(groups);
  Line bullets = {""};
  put(&bullets, "%zu in %zu volleys", view->bullets.count, view->bullets.volley_count);
  if (view->bullets.count) heading(page, "bullets", bullets.text);
}

void sk_inspector_draw(skulk_view *view) {
  SkRect area = view->sidebar;
  sk_widget_panel(view, area);
  sk_paint_clip(&view->painter, &area);
  Page page = {view, area.x + SK_PAD, area.y + SK_PAD - view->scroll, area.w - 2 * SK_PAD};
  skulk_pose pose;
  if (skulk_alive(view->world, view->selected) && skulk_get_pose(view->world, view->selected, &pose) == SKULK_OK) {
    draw_actor(&page, &pose);
  } else {
    draw_list(&page);
  }
  double height = page.y + view->scroll + SK_PAD - area.y;
  view->scroll = sk_view_clamp(view->scroll, 0, fmax(height - area.h, 0));
  if (height > area.h) {
    SkRect thumb = {area.x + area.w - 5, area.y + view->scroll / height * area.h, 3, area.h / height * area.h};
    sk_paint_rect(&view->painter, thumb, SK_GRAY);
  }
  sk_paint_clip(&view->painter, NULL);
}
