#include "level/text.h"

#include <math.h>
#include <stdlib.h>

const char *const sk_wall_words[] = {"wall", "collision", "collider", "solid", "obstacle", "blocked", NULL};
const char *const sk_one_way_words[] = {"one_way",          "oneway",         "one-way", "one way",
                                        "one_way_platform", "onewayplatform", NULL};

/* The length of a space at the start of `text`, counting the no-break space that pasted text brings. */
static size_t space_at(const char *text, size_t length) {
  if (length >= 1 && sk_is_blank(text[0])) return 1;
  return length >= 2 && memcmp(text, "\xc2\xa0", 2) == 0 ? 2 : 0;
}

size_t sk_trim(const char **text, size_t length) {
  for (size_t space; (space = space_at(*text, length)) != 0; length -= space) *text += space;
  while (length > 0) {
    if (sk_is_blank((*text)[length - 1])) {
      length--;
    } else if (length >= 2 && space_at(*text + length - 2, 2) == 2) {
      length -= 2;
    } else {
      break;
    }
  }
  return length;
}

static bool same_letters(const char *a, const char *b, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (sk_lower(a[i]) != sk_lower(b[i])) return false;
  }
  return true;
}

bool sk_same_name(const char *a, const char *b) {
  size_t length = sk_trim(&a, strlen(a));
  return length == sk_trim(&b, strlen(b)) && same_letters(a, b, length);
}

static size_t without_numbering(const char *name, size_t length) {
  while (length > 0 && (sk_is_digit(name[length - 1]) || strchr(" _-", name[length - 1]))) length--;
  return length;
}

static size_t without_ending(const char *name, size_t length, const char *ending) {
  size_t tail = strlen(ending);
  return length > tail && same_letters(name + length - tail, ending, tail) ? length - tail : length;
}

bool sk_name_among(const char *name, const char *const *words) {
  size_t whole = sk_trim(&name, strlen(name));
  whole = without_numbering(name, whole);
  size_t stem = without_ending(name, without_numbering(name, without_ending(name, whole, "layer")), "s");
  for (; *words; words++) {
    size_t length = strlen(*words);
    if ((length == whole || length == stem) && same_letters(name, *words, length)) return true;
  }
  return false;
}

skulk_value sk_parse_number(const char *text, size_t length) {
  enum { EXACT_DIGITS = 18 };
  char copy[64], *end;
  length = sk_trim(&text, length);
  if (length == 0 || length >= sizeof copy) return (skulk_value){0};
  memcpy(copy, text, length);
  copy[length] = 0;
  if (strspn(copy, "0123456789+-.eE") != length) return (skulk_value){0};
  double number = strtod(copy, &end);
  if (*end || !isfinite(number)) return (skulk_value){0};
  if (strpbrk(copy, ".eE") || length > EXACT_DIGITS) return skulk_number(number);
  return skulk_integer(strtoll(copy, NULL, 10));
}

skulk_value sk_parse_boolean(const char *text) {
  if (sk_same_name(text, "true")) return skulk_boolean(true);
  return sk_same_name(text, "false") ? skulk_boolean(false) : (skulk_value){0};
}
