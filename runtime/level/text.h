/* Reading what a designer typed. */
#ifndef SK_LEVEL_TEXT_H
#define SK_LEVEL_TEXT_H

#include "base/hash.h"
#include "base/value.h"

static inline bool sk_is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool sk_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char sk_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }
static inline bool sk_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

/* A key for an SkMap. */
static inline uint64_t sk_text_key(uint64_t kind, const char *text) {
  return sk_hash_bytes(kind, text, strlen(text)) | 1;
}

/* Moves `*text` past leading spaces, and gives the length without trailing ones. */
size_t sk_trim(const char **text, size_t length);
/* Whether two names differ only in ASCII letter case and in spaces round them. */
bool sk_same_name(const char *a, const char *b);
/* Whether a name is one of the `words` (null ends them), allowing "Walls", "wall_02" and "Wall Layer" for "wall". */
bool sk_name_among(const char *name, const char *const *words);

extern const char *const sk_wall_words[], *const sk_one_way_words[];

/* An integer or a finite number if the text is one in decimal, and otherwise nil. */
skulk_value sk_parse_number(const char *text, size_t length);
/* A boolean for "true" or "false" in any case, and otherwise nil. */
skulk_value sk_parse_boolean(const char *text);

#endif
