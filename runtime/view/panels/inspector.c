/* The sidebar: why the chosen actor does what it does, or a list of actors to choose from. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "view/panels/page.h"

enum { MAX_HISTORY = 8, MAX_TYPES = 64, LISTED_OF_A_TYPE = 6 };
#define MOST_KEPT_ROOM 340.0
#define DOT "  \xc2\xb7  "

static SkLine list_of(const SkPage *page, const skulk_value *actors) {
  SkLine line = {""};
  if (actors->length > 3) sk_line_put(&line, "%zu: ", actors->length);
  for (size_t at = 0; at < actors->length && at < SK_MAX_ROWS; at++) {
    if (at) sk_line_put(&line, ", ");
    sk_line_put_value(&line, page->view->world, sk_fact_item(actors, at), 0);
  }
  return line;
}

static void draw_title(SkPage *page, const char *title) {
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

static void draw_tasks(SkPage *page, const skulk_value *tasks, const char *state) {
  size_t count = 0;
  for (size_t i = 0; i < tasks->length; i++) {
    const skulk_value *task = sk_fact_item(tasks, i);
    if (strcmp(sk_fact_text(task, "state"), state) != 0 || count++ >= SK_MAX_ROWS) continue;
    sk_page_row(page, 56, sk_fact_text(task, "kind"), sk_fact_text(task, "waiting"), sk_line_of_place(task).text,
                is_set(task, "suspended") ? SK_GRAY : SK_YELLOW);
    sk_page_glimpse_locals(page, 56, task);
  }
  sk_page_leave_out(page, count, SK_MAX_ROWS);
}

/* Its parents and what it has suspended, from the inside out, each with its tasks. */
static void draw_outer_states(SkPage *page, const skulk_value *states, const skulk_value *tasks) {
  skulk_view *view = page->view;
  for (size_t out = 2; out <= states->length && out < SK_MAX_ROWS; out++) {
    const skulk_value *state = sk_fact_item(states, states->length - out);
    bool suspended = is_set(state, "suspended");
    SkLine note = {""};
    sk_line_put(&note, suspended ? "suspended" : "for %.2f s",
                ((double)skulk_tick(view->world) - sk_fact_number(state, "since")) * skulk_dt(view->world));
    SkPen pen = {12, suspended ? SK_YELLOW : SK_ACCENT, true, .limit = page->w - 90};
    char room[SK_NAME_SIZE];
    sk_font_line(&view->font, pen, page->x, page->y + 2, sk_widget_path(view, pen, sk_fact_text(state, "name"), room));
    sk_font_line(&view->font, (SkPen){11, SK_GRAY, .align = SK_RIGHT}, page->x + page->w, page->y + 3, note.text);
    page->y += SK_ROW + 1;
    draw_tasks(page, tasks, sk_fact_text(state, "name"));
  }
}

static void draw_time_scale(SkPage *page, const skulk_value *facts) {
  const skulk_value *factors = skulk_field(facts, "time_factors");
  SkLine product = {""};
  sk_line_put(&product, "\xc3\x97 %.4g", sk_fact_number(facts, "time_scale"));
  if (factors->length) sk_page_heading(page, "TIME SCALE", product.text);
  for (size_t i = 0; i < factors->length && i < SK_MAX_ROWS; i++) {
    const skulk_value *factor = sk_fact_item(factors, i);
    SkLine value = {""}, left = {""};
    sk_line_put(&value, "\xc3\x97 %.4g", sk_fact_number(factor, "factor"));
    if (is_set(factor, "left")) sk_line_put(&left, "for %.2f s more", sk_fact_number(factor, "left"));
    sk_page_row(page, page->w * 0.36, sk_fact_text(factor, "name"), value.text, left.text, SK_SILVER);
  }
  sk_page_leave_out(page, factors->length, SK_MAX_ROWS);
}

static void draw_summary(SkPage *page, const skulk_value *facts, const skulk_pose *pose) {
  skulk_world *world = page->view->world;
  SkLine line = {""};
  sk_line_put(&line, "%s #%" PRIu64, pose->type, pose->actor);
  if (is_set(facts, "extends")) sk_line_put(&line, DOT "extends %s", sk_fact_text(facts, "extends"));
  sk_line_put(&line, DOT "%.0f, %.0f", pose->x, pose->y);
  double spin = sk_fact_number(skulk_field(facts, "body"), "angular_velocity");
  if (spin != 0) sk_line_put(&line, DOT "%.2f rad/s", spin);
  const skulk_value *tags = skulk_field(facts, "tags"), *fault = skulk_field(facts, "fault");
  for (size_t i = 0; i < tags->length; i++)
    sk_line_put(&line, "%s%s", i ? ", " : DOT, skulk_to_string(sk_fact_item(tags, i), ""));
  sk_page_paragraph(page, 12, SK_GRAY, line.text, 2);
  const skulk_value *host = skulk_field(skulk_field(facts, "body"), "host");
  if (host->type == SKULK_TABLE) {
    line = (SkLine){""};
    sk_line_put(&line, "moved by the host" DOT "wishes %.0f, %.0f" DOT, sk_fact_number(host, "vx"),
                sk_fact_number(host, "vy"));
    if (skulk_field(host, "reported")->as.boolean) {
      sk_line_put(&line, "goes %.0f, %.0f", pose->vx, pose->vy);
    } else {
      sk_line_put(&line, "not reported");
    }
    sk_page_paragraph(page, 12, SK_GRAY, line.text, 2);
  }
  if (fault->type == SKULK_TABLE) {
    sk_page_heading(page, "STOPPED BY A FAULT", sk_line_of_place(fault).text);
    sk_page_paragraph(page, 13, SK_RED, sk_fact_text(fault, "message"), 8);
    sk_page_paragraph(page, 11, SK_GRAY, sk_fact_text(fault, "traceback"), 8);
  }
  const skulk_value *restarted = skulk_field(facts, "restarted");
  if (restarted->type == SKULK_TABLE)
    sk_page_heading(page, "STARTED AGAIN BY AN EDIT", sk_line_of_place(restarted).text);
  if (!pose->state) return;
  line = (SkLine){""};
  sk_line_put(&line, "for %.2f s", ((double)skulk_tick(world) - sk_fact_number(facts, "since")) * skulk_dt(world));
  if (sk_fact_number(facts, "paused") > 0)
    sk_line_put(&line, DOT "stunned for %.2f s more", sk_fact_number(facts, "paused"));
  sk_page_heading(page, "STATE", line.text);
  char room[SK_NAME_SIZE];
  SkPen large = {18, SK_WHITE, true, .limit = page->w};
  double used = sk_font_line(&page->view->font, large, page->x, page->y - 3,
                             sk_widget_path(page->view, large, pose->state, room));
  line = (SkLine){""};
  if (skulk_field(facts, "arg")->type != SKULK_NIL) sk_line_put_value(&line, world, skulk_field(facts, "arg"), 0);
  SkPen pen = {13, SK_SILVER, .limit = fmax(page->w - used - 10, 1)};
  sk_font_line(&page->view->font, pen, page->x + used + 10, page->y + 2, line.text);
  page->y += 26;
  const skulk_value *tasks = skulk_field(facts, "tasks");
  draw_tasks(page, tasks, pose->state);
  const skulk_value *avoided = skulk_field(skulk_field(facts, "command"), "avoiding");
  if (avoided->length) {
    line = list_of(page, avoided);
    sk_page_row(page, 72, "avoiding", line.text, "", 0);
  }
  if (!tasks->length && !pose->faulted) sk_page_paragraph(page, 13, SK_SILVER, "Idle until an event comes.", 1);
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

static void draw_history(SkPage *page, const skulk_value *history) {
  if (history->length) sk_page_heading(page, "LAST TRANSITIONS", "cause");
  for (size_t i = 0; i < history->length && i < MAX_HISTORY; i++) {
    const skulk_value *change = sk_fact_item(history, history->length - 1 - i);
    SkLine tick = {""}, line = {""};
    sk_line_put(&tick, "%.0f", sk_fact_number(change, "tick"));
    sk_line_put(&line, "%s%s\xe2\x86\x92 %s", sk_fact_text(change, "from"), *sk_fact_text(change, "from") ? " " : "",
                past_shared_parents(sk_fact_text(change, "from"), sk_fact_text(change, "to")));
    sk_page_row(page, 56, tick.text, line.text, sk_fact_text(change, "cause"), SK_SILVER);
  }
}

static void draw_senses(SkPage *page, const skulk_value *timers, const skulk_value *sensors) {
  if (timers->length) sk_page_heading(page, "TIMERS", "");
  for (size_t i = 0; i < timers->length && i < SK_MAX_ROWS; i++) {
    const skulk_value *timer = sk_fact_item(timers, i);
    SkLine line = {""};
    sk_line_put(&line, "in %.2f s", sk_fact_number(timer, "left"));
    if (sk_fact_number(timer, "every") > 0) sk_line_put(&line, ", then every %.4g s", sk_fact_number(timer, "every"));
    sk_page_row(page, page->w * 0.36, sk_fact_text(timer, "name"), line.text,
                is_set(timer, "suspended") ? "suspended" : "", SK_YELLOW);
  }
  sk_page_leave_out(page, timers->length, SK_MAX_ROWS);
  if (sensors->length) sk_page_heading(page, "SENSORS", "");
  for (size_t i = 0; i < sensors->length; i++) {
    const skulk_value *actors = skulk_field(sk_fact_item(sensors, i), "actors");
    SkLine line = list_of(page, actors);
    bool striking = skulk_field(sk_fact_item(sensors, i), "striking")->type != SKULK_NIL;
    bool off = !striking && skulk_field(sk_fact_item(sensors, i), "off")->type != SKULK_NIL;
    if (!actors->length) sk_line_put(&line, off ? "off" : "no one");
    sk_page_row(page, page->w * 0.36, sk_fact_text(sk_fact_item(sensors, i), "name"), line.text,
                striking ? "striking" : "", SK_RED);
  }
}

static void draw_attachments(SkPage *page, const skulk_value *body) {
  const skulk_value *parent = skulk_field(body, "parent"), *parts = skulk_field(body, "parts");
  if (parent->type != SKULK_NIL || parts->length) sk_page_heading(page, "ATTACHED", "");
  for (size_t i = parent->type == SKULK_NIL; i <= parts->length && i <= SK_MAX_ROWS; i++) {
    SkLine line = {""};
    sk_line_put_value(&line, page->view->world, i ? sk_fact_item(parts, i - 1) : parent, 0);
    sk_page_row(page, page->w * 0.36, i ? "part" : "parent", line.text, "", 0);
  }
  sk_page_leave_out(page, parts->length, SK_MAX_ROWS);
}

static void draw_joints(SkPage *page, const skulk_value *joints) {
  if (joints->length) sk_page_heading(page, "JOINTS", "force");
  for (size_t i = 0; i < joints->length && i < SK_MAX_ROWS; i++) {
    const skulk_value *joint = sk_fact_item(joints, i), *other = skulk_field(joint, "other");
    SkLine line = {""}, force = {""};
    if (other->type != SKULK_NIL) sk_line_put_value(&line, page->view->world, other, 0);
    sk_line_put(&force, "%.0f", sk_fact_number(joint, "force"));
    sk_page_row(page, page->w * 0.36, sk_fact_text(joint, "kind"), *line.text ? line.text : "the world", force.text,
                SK_SILVER);
  }
  sk_page_leave_out(page, joints->length, SK_MAX_ROWS);
}

static void draw_volleys(SkPage *page, const skulk_value *volleys) {
  if (!volleys->length) return;
  double total = 0;
  for (size_t i = 0; i < volleys->length; i++) total += sk_fact_number(sk_fact_item(volleys, i), "count");
  SkLine note = {""};
  sk_line_put(&note, "%.0f bullets", total);
  sk_page_heading(page, "VOLLEYS", note.text);
  for (size_t i = 0; i < SDL_min(volleys->length, LISTED_OF_A_TYPE); i++) {
    const skulk_value *volley = sk_fact_item(volleys, volleys->length - 1 - i);
    SkLine id = {""}, what = {""}, left = {""};
    sk_line_put(&id, "%.0f", sk_fact_number(volley, "id"));
    sk_line_put(&what, "%.0f of %s", sk_fact_number(volley, "count"), sk_fact_text(volley, "type"));
    if (sk_fact_number(volley, "variant") > 0) sk_line_put(&what, ", variant %.0f", sk_fact_number(volley, "variant"));
    sk_line_put(&left, "%.2f s", sk_fact_number(volley, "left"));
    sk_page_row(page, 64, id.text, what.text, left.text, SK_SILVER);
  }
  sk_page_leave_out(page, volleys->length, LISTED_OF_A_TYPE);
}

static void note_whereabouts(const skulk_value *facts, SkWhereabouts *actor) {
  const skulk_value *history = skulk_field(facts, "history"), *states = skulk_field(facts, "states");
  if (history->length) {
    SDL_strlcpy(actor->by, sk_fact_text(sk_fact_item(history, history->length - 1), "by"), SK_NAME_SIZE);
    SDL_strlcpy(actor->target, sk_fact_text(sk_fact_item(history, history->length - 1), "target"), SK_NAME_SIZE);
  }
  for (size_t i = 0; i < states->length && actor->suspended_count < SK_MAX_SUSPENDED; i++) {
    if (is_set(sk_fact_item(states, i), "suspended"))
      SDL_strlcpy(actor->suspended[actor->suspended_count++], sk_fact_text(sk_fact_item(states, i), "name"),
                  SK_NAME_SIZE);
  }
}

static void draw_actor(SkPage *page, const skulk_pose *pose) {
  skulk_view *view = page->view;
  skulk_value facts;
  draw_title(page, pose->name ? pose->name : pose->type);
  if (skulk_inspect_actor(view->world, pose->actor, &facts) != SKULK_OK) {
    sk_page_paragraph(page, 13, SK_RED, skulk_error(view->world), 8);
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
    SkLine note = {""};
    sk_line_put(&note, *view->pause_on ? "pauses on entering %s" : "click: pause on it" DOT "right click: go there%s",
                view->pause_on);
    sk_page_heading(page, "GRAPH", note.text);
    page->y += sk_graph_draw(view, &facts, (SkRect){page->x, page->y - 6, page->w, 0}, &whereabouts) - 14;
  }
  if (skulk_inspect_actor(view->world, pose->actor, &facts) != SKULK_OK) return;
  /* These are clicked too, so they come before the rows that come and go. */
  sk_page_table(page, "PARAMS", "params", skulk_field(&facts, "params"));
  sk_page_table(page, "MEM", "mem", skulk_field(&facts, "mem"));
  sk_page_locals(page, skulk_field(&facts, "tasks"));
  draw_history(page, skulk_field(&facts, "history"));
  draw_senses(page, skulk_field(&facts, "timers"), skulk_field(&facts, "sensors"));
  draw_attachments(page, skulk_field(&facts, "body"));
  draw_joints(page, skulk_field(skulk_field(&facts, "body"), "joints"));
  draw_volleys(page, skulk_field(&facts, "volleys"));
  sk_page_table(page, "SHOWN", NULL, skulk_field(&facts, "shown"));
}

typedef struct ActorsOfType {
  const char *type;
  size_t count;
  skulk_pose listed[LISTED_OF_A_TYPE];
} ActorsOfType;

static void draw_group(SkPage *page, const ActorsOfType *group) {
  SkLine count = {""};
  sk_line_put(&count, "%zu", group->count);
  sk_page_heading(page, group->type, count.text);
  for (size_t i = 0; i < SDL_min(group->count, LISTED_OF_A_TYPE); i++) {
    const skulk_pose *pose = &group->listed[i];
    SkRect rect = {page->x - 6, page->y - 1, page->w + 12, SK_ROW};
    if (sk_widget_hovered(page->view, rect)) sk_paint_rect(&page->view->painter, rect, sk_color_fade(SK_SLATE, 0.6));
    sk_widget_hotspot(page->view, rect, SK_DO_SELECT, (int64_t)pose->actor, NULL);
    SkLine id = {""};
    sk_line_put(&id, "#%" PRIu64, pose->actor);
    char room[SK_NAME_SIZE];
    const char *state = pose->faulted ? "stopped" : pose->state ? pose->state : "";
    state = sk_widget_path(page->view, (SkPen){12, .limit = page->w * SK_NOTE_SHARE}, state, room);
    sk_page_row(page, 64, id.text, pose->name ? pose->name : pose->type, state, pose->faulted ? SK_RED : SK_SILVER);
  }
  sk_page_leave_out(page, group->count, LISTED_OF_A_TYPE);
}

static void draw_list(SkPage *page) {
  skulk_view *view = page->view;
  draw_title(page, "Actors");
  SkLine line = {""};
  if (view->selected) sk_line_put(&line, "#%" PRIu64 " has gone. ", view->selected);
  sk_line_put(&line, "Click one here or in the world.");
  sk_page_paragraph(page, 12, SK_GRAY, line.text, 2);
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
  SkLine bullets = {""};
  sk_line_put(&bullets, "%zu in %zu volleys", view->bullets.count, view->bullets.volley_count);
  if (view->bullets.count) sk_page_heading(page, "bullets", bullets.text);
}

void sk_inspector_draw(skulk_view *view) {
  SkRect area = view->sidebar;
  skulk_pose pose;
  bool chosen =
      skulk_alive(view->world, view->selected) && skulk_get_pose(view->world, view->selected, &pose) == SKULK_OK;
  sk_widget_panel(view, area);
  if (chosen) area.h = fmax(area.h - sk_prompt_height(view), 1);
  sk_paint_clip(&view->painter, &area);
  SkPage page = {view, area.x + SK_PAD, area.y + SK_PAD - view->scroll, area.w - 2 * SK_PAD};
  if (chosen) {
    draw_actor(&page, &pose);
  } else {
    sk_prompt_close(view);
    draw_list(&page);
  }
  double height = page.y + view->scroll + SK_PAD - area.y;
  view->scroll = sk_view_clamp(view->scroll, 0, fmax(height - area.h, 0));
  if (height > area.h) {
    SkRect thumb = {area.x + area.w - 5, area.y + view->scroll / height * area.h, 3, area.h / height * area.h};
    sk_paint_rect(&view->painter, thumb, SK_GRAY);
  }
  sk_paint_clip(&view->painter, NULL);
  if (chosen) sk_prompt_draw(view, (SkRect){area.x, area.y + area.h, area.w, view->sidebar.h - area.h});
}
