/* The line at the foot of the sidebar, where the chosen actor is changed, sent an event or put in a state. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "view/input/phrase.h"
#include "view/view.h"

#define CLOSED_HEIGHT 40.0
#define FIELD_HEIGHT 26.0
#define INSET 6.0
enum { NOTE_LINES = 5 };

static const SkPen text_pen = {13, SK_WHITE, .align = SK_LEFT};

void sk_prompt_open(skulk_view *view, const char *text, size_t selected_from) {
  SkPrompt *prompt = &view->prompt;
  if (!skulk_alive(view->world, view->selected)) {
    skulk_view_notify(view, SKULK_LOG_INFO, "Choose an actor first.");
    return;
  }
  if (!prompt->open) prompt->had_text_input = SDL_IsTextInputActive();
  SDL_StartTextInput();
  sk_text_field_set(&prompt->field, text, selected_from);
  prompt->open = true;
  prompt->warned = false;
  prompt->error[0] = '\0';
  prompt->shift = 0;
}

void sk_prompt_close(skulk_view *view) {
  if (view->prompt.open && !view->prompt.had_text_input) SDL_StopTextInput();
  view->prompt.open = false;
}

bool skulk_view_typing(const skulk_view *view) { return view && view->prompt.open; }

static const char *carry_out(skulk_view *view, const SkPhrase *phrase) {
  skulk_world *world = view->world;
  skulk_pose pose;
  if (view->timeline.seeking) return "Wait until it has gone there.";
  if (skulk_get_pose(world, view->selected, &pose) != SKULK_OK) return skulk_error(world);
  if (pose.faulted && phrase->kind != SK_PHRASE_SET) return "A fault has stopped it. Mend and save its script first.";
  if (sk_timeline_of(view).replaying && skulk_go_live(world) != SKULK_OK) return skulk_error(world);
  skulk_status status =
      phrase->kind == SK_PHRASE_SET    ? skulk_set_value(world, pose.actor, &phrase->path, &phrase->value)
      : phrase->kind == SK_PHRASE_SEND ? skulk_send(world, pose.actor, phrase->name, &phrase->value)
                                       : skulk_set_state(world, pose.actor, phrase->name, &phrase->value);
  if (status != SKULK_OK) return skulk_error(world);
  /* These come at the start of a tick, so a paused game goes on by one. */
  if (phrase->kind != SK_PHRASE_SET && view->paused && !view->steps_asked) view->steps_asked = 1;
  return NULL;
}

void sk_prompt_force_state(skulk_view *view, const char *state) {
  SkPhrase *phrase = SDL_calloc(1, sizeof *phrase);
  if (!phrase) return;
  phrase->kind = SK_PHRASE_STATE;
  phrase->name = state;
  const char *error = carry_out(view, phrase);
  if (error) skulk_view_notify(view, SKULK_LOG_WARNING, error);
  SDL_free(phrase);
}

static void enter(skulk_view *view) {
  SkPrompt *prompt = &view->prompt;
  SkPhrase *phrase = SDL_malloc(sizeof *phrase);
  const char *error = !phrase                                                   ? "out of memory"
                      : sk_phrase_read(phrase, prompt->field.text, view->world) ? NULL
                                                                                : phrase->error;
  /* The world may yet refuse it, and the rest of the recording would be gone all the same. */
  if (!error && sk_timeline_of(view).replaying && !prompt->warned) {
    error = "This takes over the replay, and forgets what came after. Press Enter again to go on.";
    prompt->warned = true;
  }
  if (!error) error = carry_out(view, phrase);
  SDL_utf8strlcpy(prompt->error, error ? error : "", sizeof prompt->error);
  if (!error) {
    SDL_strlcpy(prompt->last, prompt->field.text, sizeof prompt->last);
    sk_notices_add(&view->notices, SKULK_LOG_INFO, "%s", prompt->last);
    sk_prompt_close(view);
  }
  SDL_free(phrase);
}

static void note_edit(SkPrompt *prompt, bool fits) {
  SDL_strlcpy(prompt->error, fits ? "" : "That is more than the line holds.", sizeof prompt->error);
  prompt->warned = false;
}

static void press(skulk_view *view, const SDL_KeyboardEvent *event) {
  SkPrompt *prompt = &view->prompt;
  SDL_Keycode key = event->keysym.sym;
  if (key == SDLK_RETURN || key == SDLK_KP_ENTER) {
    if (!event->repeat) enter(view);
  } else if (key == SDLK_ESCAPE) {
    sk_prompt_close(view);
  } else if (key == SDLK_UP && *prompt->last) {
    sk_prompt_open(view, prompt->last, SK_LINE_SIZE);
  } else {
    size_t length = strlen(prompt->field.text);
    bool fits = sk_text_field_press(&prompt->field, &event->keysym);
    if (!fits || strlen(prompt->field.text) != length) note_edit(prompt, fits);
  }
}

bool sk_prompt_handle(skulk_view *view, const SDL_Event *event) {
  SkPrompt *prompt = &view->prompt;
  if (event->type == SDL_TEXTINPUT && prompt->open && !prompt->muted)
    note_edit(prompt, sk_text_field_type(&prompt->field, event->text.text));
  if (event->type != SDL_KEYDOWN && event->type != SDL_KEYUP)
    return prompt->open && (event->type == SDL_TEXTINPUT || event->type == SDL_TEXTEDITING);
  /* A key is the prompt's from its press to its release, so Enter is not left to the game, nor an arrow held for it. */
  bool *typed = &prompt->typed[(unsigned)event->key.keysym.scancode % SDL_NUM_SCANCODES], was_typed = *typed;
  bool is_down = event->type == SDL_KEYDOWN, repeats = is_down && event->key.repeat, was_open = prompt->open;
  if (!repeats) *typed = is_down && prompt->open;
  prompt->muted = repeats && !was_typed;
  if (is_down && prompt->open && *typed) press(view, &event->key);
  return is_down ? *typed || was_open : was_typed;
}

static double width_to(skulk_view *view, size_t at) {
  char text[SK_LINE_SIZE];
  SDL_strlcpy(text, view->prompt.field.text, at + 1);
  return sk_font_width(&view->font, text_pen, text);
}

void sk_prompt_point(skulk_view *view) {
  SkTextField *field = &view->prompt.field;
  double x = view->devices.pointer.x - (view->sidebar.x + SK_PAD + INSET - view->prompt.shift);
  size_t at = 0;
  while (field->text[at] && width_to(view, at) + width_to(view, sk_text_field_after(field, at)) < 2 * x)
    at = sk_text_field_after(field, at);
  field->caret = field->anchor = at;
}

static const char *note_of(const SkPrompt *prompt) {
  if (*prompt->error) return prompt->error;
  if (strncmp(prompt->field.text, "send", strlen("send")) == 0) return "send EVENT, or send hit {damage = 2, by = #1}";
  if (strncmp(prompt->field.text, "state", strlen("state")) == 0)
    return "state NAME, or with an argument: state chase #1";
  return *prompt->field.text ? "12, \"text\", true, nil, {1, a = 2}, or an actor: #1"
                             : "mem.a = 1, params.b = 2, send EVENT or state NAME";
}

double sk_prompt_height(skulk_view *view) {
  if (!view->prompt.open) return CLOSED_HEIGHT;
  SkPen unseen = {12, .limit = view->sidebar.w - 2 * SK_PAD};
  return FIELD_HEIGHT + 40 + sk_font_paragraph(&view->font, unseen, 0, 0, note_of(&view->prompt), NOTE_LINES);
}

static void draw_field(skulk_view *view, SkRect box) {
  SkPrompt *prompt = &view->prompt;
  double caret = width_to(view, prompt->field.caret), anchor = width_to(view, prompt->field.anchor);
  double room = box.w - 2 * INSET, whole = width_to(view, strlen(prompt->field.text));
  prompt->shift = sk_view_clamp(fmin(prompt->shift, whole - room), fmax(caret - room, 0), caret);
  double x = round(box.x + INSET - prompt->shift);
  sk_paint_rect(&view->painter, box, SK_BLACK);
  sk_paint_frame(&view->painter, box, 1, *prompt->error ? SK_RED : SK_ACCENT);
  sk_widget_hotspot(view, box, SK_DO_POINT, 0, NULL);
  SkRect inside = sk_rect_grow(box, -2);
  sk_paint_clip(&view->painter, &inside);
  sk_paint_rect(&view->painter, (SkRect){x + fmin(caret, anchor), box.y + 3, fabs(caret - anchor), box.h - 6},
                sk_color_mix(SK_BLACK, SK_ACCENT, 0.45));
  sk_font_line(&view->font, text_pen, x, box.y + 4, prompt->field.text);
  sk_paint_rect(&view->painter, (SkRect){round(x + caret), box.y + 4, 1, box.h - 8}, SK_WHITE);
  sk_paint_clip(&view->painter, NULL);
  SDL_SetTextInputRect(&(SDL_Rect){(int)(x + caret), (int)box.y, 1, (int)box.h});
}

void sk_prompt_draw(skulk_view *view, SkRect area) {
  static const char *const buttons[][2] = {
      {"set a value", "mem."}, {"send an event", "send "}, {"go to a state", "state "}};
  const SkPrompt *prompt = &view->prompt;
  sk_widget_panel(view, area);
  skulk_point at = {area.x + SK_PAD, area.y + 8};
  for (size_t i = 0; !prompt->open && i < SK_LENGTH(buttons); i++) {
    SkRect button = {at.x, at.y, sk_widget_button(view, at, buttons[i][0], false, SK_DO_NOTHING, 0), 24};
    sk_widget_hotspot(view, button, SK_DO_PROMPT, 0, buttons[i][1]);
    at.x += button.w + 6;
  }
  if (!prompt->open) return;
  double width = area.w - 2 * SK_PAD;
  draw_field(view, (SkRect){at.x, at.y, width, FIELD_HEIGHT});
  at.y += FIELD_HEIGHT + 5;
  SkPen pen = {12, *prompt->error ? SK_RED : SK_SILVER, .limit = width};
  at.y += sk_font_paragraph(&view->font, pen, at.x, at.y, note_of(prompt), NOTE_LINES);
  sk_font_line(&view->font, (SkPen){11, SK_GRAY, .limit = width}, at.x, at.y + 3,
               "The game waits. Enter confirms, and Esc cancels.");
}
