#include "view/input/text_field.h"

#include <string.h>

#include "base/text.h"

void sk_text_field_set(SkTextField *field, const char *text, size_t from) {
  field->caret = SDL_utf8strlcpy(field->text, text, sizeof field->text);
  field->anchor = SDL_min(from, field->caret);
}

size_t sk_text_field_after(const SkTextField *field, size_t at) {
  return field->text[at] ? at + sk_utf8_decode(field->text + at, SK_UTF8_LONGEST).length : at;
}

static size_t before(const SkTextField *field, size_t at) {
  while (at > 0 && (field->text[--at] & 0xc0) == 0x80) continue;
  return at;
}

bool sk_text_field_type(SkTextField *field, const char *text) {
  size_t from = SDL_min(field->caret, field->anchor), to = SDL_max(field->caret, field->anchor);
  size_t length = strlen(text), rest = strlen(field->text + to) + 1;
  if (from + length + rest > sizeof field->text) return false;
  memmove(field->text + from + length, field->text + to, rest);
  /* A table that is pasted from a script has line breaks. */
  for (size_t i = 0; i < length; i++) field->text[from + i] = (char)((uint8_t)text[i] < ' ' ? ' ' : text[i]);
  field->caret = field->anchor = from + length;
  return true;
}

static void copy(const SkTextField *field) {
  size_t from = SDL_min(field->caret, field->anchor), to = SDL_max(field->caret, field->anchor);
  char selected[SK_LINE_SIZE];
  SDL_strlcpy(selected, field->text + from, to - from + 1);
  if (to > from) SDL_SetClipboardText(selected);
}

static bool paste(SkTextField *field) {
  char *text = SDL_GetClipboardText();
  bool fits = !text || !*text || sk_text_field_type(field, text);
  SDL_free(text);
  return fits;
}

static bool press_shortcut(SkTextField *field, SDL_Keycode key) {
  if (key == SDLK_a) field->anchor = 0, field->caret = strlen(field->text);
  if (key == SDLK_c || key == SDLK_x) copy(field);
  if (key == SDLK_x) sk_text_field_type(field, "");
  return key != SDLK_v || paste(field);
}

bool sk_text_field_press(SkTextField *field, const SDL_Keysym *key) {
  /* Windows gives AltGr as Ctrl and Alt. */
  if (key->mod & (KMOD_CTRL | KMOD_GUI) && !(key->mod & KMOD_ALT) && !press_shortcut(field, key->sym)) return false;
  bool extends = key->mod & KMOD_SHIFT, selects = field->caret != field->anchor, collapses = selects && !extends;
  size_t caret = field->caret;
  switch (key->sym) {
    case SDLK_BACKSPACE:
    case SDLK_DELETE:
      if (!selects) field->anchor = key->sym == SDLK_DELETE ? sk_text_field_after(field, caret) : before(field, caret);
      return sk_text_field_type(field, "");
    case SDLK_LEFT: field->caret = collapses ? SDL_min(caret, field->anchor) : before(field, caret); break;
    case SDLK_RIGHT:
      field->caret = collapses ? SDL_max(caret, field->anchor) : sk_text_field_after(field, caret);
      break;
    case SDLK_HOME: field->caret = 0; break;
    case SDLK_END: field->caret = strlen(field->text); break;
    default: return true;
  }
  if (!extends) field->anchor = field->caret;
  return true;
}
