/* One line of text that is being typed: its caret, its selection and the keys that edit it. */
#ifndef SK_VIEW_INPUT_TEXT_FIELD_H
#define SK_VIEW_INPUT_TEXT_FIELD_H

#include <SDL.h>
#include <stdbool.h>

enum { SK_LINE_SIZE = 512 };

typedef struct SkTextField {
  char text[SK_LINE_SIZE];
  size_t caret, anchor; /* in bytes; the selection lies between them */
} SkTextField;

/* Selects all from the byte `from`. */
void sk_text_field_set(SkTextField *field, const char *text, size_t from);
/* In place of the selection. False, with nothing changed, if there is no room. */
bool sk_text_field_type(SkTextField *field, const char *text);
/* False likewise, of a paste. */
bool sk_text_field_press(SkTextField *field, const SDL_Keysym *key);
/* Where the character after the one at `at` begins; or the end. */
size_t sk_text_field_after(const SkTextField *field, size_t at);

#endif
