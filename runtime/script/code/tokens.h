/* The words of a Lua file that compiles, with each bracket and block joined to its end. */
#ifndef SK_SCRIPT_TOKENS_H
#define SK_SCRIPT_TOKENS_H

#include "script/code/sources.h"

typedef enum SkTokenKind { SK_TOKEN_END, SK_TOKEN_NAME, SK_TOKEN_KEYWORD, SK_TOKEN_STRING, SK_TOKEN_OTHER } SkTokenKind;

typedef struct SkToken {
  const char *text; /* a string's is what lies between its quotes, as written */
  size_t length;
  int line;
  SkTokenKind kind;
  struct SkToken *last; /* of the bracket or block that it opens; otherwise itself */
  uint32_t visit;       /* for the reader's use */
} SkToken;

/* An SK_TOKEN_END lies before the first and after the last. */
typedef struct SkTokens {
  SkToken *items;
  size_t count;
} SkTokens;

/* There are none with no memory. */
SkTokens sk_tokens_of(const SkSource *source, SkArena *arena);
/* Whether it is one of `words`, which are separated by spaces. A string is none. */
bool sk_token_is(const SkToken *token, const char *words);

#endif
