/* Characters and words. Some are inline, so that the viewer has them whichever core it is linked with. */
#ifndef SK_BASE_TEXT_H
#define SK_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { SK_UTF8_LONGEST = 4, SK_LONGEST_COMPARED = 48 };

typedef struct SkCharacter {
  uint32_t code; /* if it is not valid, the bits that were there */
  size_t length; /* at least 1: the first byte, and as many of those that it calls for as follow it */
  bool valid;    /* whole, in its shortest form, in range and not a surrogate */
} SkCharacter;

/* The character that starts `text`, where `left` is at least 1. A zero byte also ends the text, so a string may be
 * read with SK_UTF8_LONGEST. */
static inline SkCharacter sk_utf8_decode(const char *text, size_t left) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t *bytes = (const uint8_t *)text;
  if (bytes[0] < 0xc0) return (SkCharacter){bytes[0], 1, bytes[0] < 0x80};
  size_t wanted = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0), length = 1;
  uint32_t code = bytes[0] & (0x7fU >> wanted);
  while (length < wanted && length < left && (bytes[length] & 0xc0) == 0x80)
    code = code << 6 | (bytes[length++] & 0x3fU);
  bool in_range = bytes[0] <= 0xf4 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return (SkCharacter){code, length, length == wanted && code >= least[wanted] && in_range};
}

/* The length of the byte-order mark that starts `text`, or 0. */
static inline size_t sk_utf8_mark(const char *text, size_t size) {
  return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static inline bool sk_is_control(uint32_t code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

/* Whether a terminal can be given it: valid, and no control code but newline or tab. */
static inline bool sk_is_harmless(SkCharacter character) {
  return character.valid && (!sk_is_control(character.code) || character.code == '\n' || character.code == '\t');
}

/* Where `part` last ends in a dotted `path`, which may be null, as one or more whole names in a row; or 0. */
static inline size_t sk_path_part_end(const char *path, const char *part) {
  size_t length = strlen(part), end = 0;
  for (const char *at = path, *dot; at; at = dot ? dot + 1 : NULL) {
    dot = strchr(at, '.');
    if (strncmp(at, part, length) == 0 && (at[length] == '.' || !at[length])) end = (size_t)(at - path) + length;
  }
  return end;
}

static inline bool sk_path_has_part(const char *path, const char *part) { return sk_path_part_end(path, part) > 0; }

/* Whether a dotted `path` is `outer`, or lies inside it. */
static inline bool sk_path_is_within(const char *path, const char *outer) {
  size_t length = strlen(outer);
  return strncmp(path, outer, length) == 0 && (path[length] == '.' || !path[length]);
}

typedef enum SkLetterCase { SK_CASE_MATTERS, SK_CASE_IGNORED } SkLetterCase;

/* How many insertions, deletions, changes and swaps of neighbours turn one word into the other. Only the first
 * `longest` bytes of each count, and never more than SK_LONGEST_COMPARED. */
size_t sk_edit_distance(const char *a, const char *b, size_t longest, SkLetterCase letter_case);

#endif
