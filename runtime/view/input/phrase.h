/* What is typed at the prompt: `mem.a[1] = VALUE`, `params.a = VALUE`, `send EVENT [VALUE]` or `state STATE [VALUE]`.
 * A value is written as in Lua, with `#3` for an actor. No code is run. */
#ifndef SK_VIEW_INPUT_PHRASE_H
#define SK_VIEW_INPUT_PHRASE_H

#include <skulk/skulk.h>

#include "view/input/text_field.h"

typedef enum SkPhraseKind { SK_PHRASE_SET, SK_PHRASE_SEND, SK_PHRASE_STATE } SkPhraseKind;

/* Its values point into it. An entry takes two bytes of the text at least, and a string no less than it holds. */
typedef struct SkPhrase {
  SkPhraseKind kind;
  const char *name; /* of the event or the state */
  skulk_value path, value;
  char error[160];

  skulk_entry entries[SK_LINE_SIZE], unfinished[SK_LINE_SIZE];
  char strings[2 * SK_LINE_SIZE];
  size_t entry_count, unfinished_count, strings_used;
} SkPhrase;

/* `text` is shorter than SK_LINE_SIZE. False sets `error`. */
bool sk_phrase_read(SkPhrase *phrase, const char *text, const skulk_world *world);

/* These append what reads back as the same. False, with `text` as it was, if it cannot be written or has no room. */
bool sk_phrase_write_key(char text[SK_LINE_SIZE], const skulk_value *key);
bool sk_phrase_write_value(char text[SK_LINE_SIZE], const skulk_value *value);

#endif
