#include "view/input/phrase.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define WORD_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
enum { DEEPEST = 32 };

static const char ESCAPES[] = "abfnrtv\\\"'", ESCAPED[] = "\a\b\f\n\r\t\v\\\"'";

typedef struct PhraseReader {
  SkPhrase *phrase;
  const char *at;
  const skulk_world *world;
} PhraseReader;

static bool fail(PhraseReader *reader, const char *format, ...) SK_PRINTF(2, 3);
static bool fail(PhraseReader *reader, const char *format, ...) {
  va_list args;
  va_start(args, format);
  vsnprintf(reader->phrase->error, sizeof reader->phrase->error, format, args);
  va_end(args);
  return false;
}

static char peek(PhraseReader *reader) {
  reader->at += strspn(reader->at, " ");
  return *reader->at;
}

static bool take(PhraseReader *reader, char wanted) {
  bool found = peek(reader) == wanted;
  reader->at += found;
  return found;
}

static bool expected(PhraseReader *reader, const char *what) {
  char rest[24];
  if (!peek(reader)) return fail(reader, "expected %s at the end", what);
  SDL_utf8strlcpy(rest, reader->at, sizeof rest);
  return fail(reader, "expected %s at '%s'", what, rest);
}

static size_t name_length(const char *text) { return strspn(text, DIGITS) ? 0 : strspn(text, WORD_BYTES); }

static skulk_value take_text(PhraseReader *reader, size_t length) {
  char *text = reader->phrase->strings + reader->phrase->strings_used;
  reader->phrase->strings_used += length + 1;
  SDL_strlcpy(text, reader->at, length + 1);
  reader->at += length;
  return skulk_string(text);
}

/* strtod() and printf() follow the host's locale. */
static char decimal_point(void) {
  char half[8];
  snprintf(half, sizeof half, "%.1f", 0.5);
  return half[1];
}

static void replace_byte(char *text, char old, char with) {
  char *found = strchr(text, old);
  if (found) *found = with;
}

static bool read_number(PhraseReader *reader, skulk_value *value) {
  size_t length = strspn(reader->at, WORD_BYTES ".+-");
  char text[SK_LINE_SIZE], *end;
  SDL_strlcpy(text, reader->at, length + 1);
  errno = 0;
  *value = skulk_integer(strtoll(text, &end, strpbrk(text, "xX") ? 16 : 10));
  if (*end || errno) {
    replace_byte(text, '.', decimal_point());
    *value = skulk_number(strtod(text, &end));
  }
  if (*end || !isfinite(skulk_to_number(value, 0)))
    return fail(reader, "'%.*s' is not a number", (int)SDL_min(length, 40), reader->at);
  reader->at += length;
  return true;
}

static bool read_escape(PhraseReader *reader, char *byte) {
  const char *known = *reader->at ? strchr(ESCAPES, *reader->at) : NULL;
  int code = 0, digits = 0;
  for (; digits < 3 && SDL_isdigit(*reader->at); digits++) code = code * 10 + *reader->at++ - '0';
  if (digits ? code > UINT8_MAX : !known) return fail(reader, "a string has a bad escape; write \\\\ for a backslash");
  *byte = (char)(digits ? code : ESCAPED[known - ESCAPES]);
  reader->at += !digits;
  return true;
}

static bool read_string(PhraseReader *reader, skulk_value *value) {
  char quote = *reader->at++, *text = reader->phrase->strings + reader->phrase->strings_used;
  size_t length = 0;
  for (; *reader->at != quote; length++) {
    if (!*reader->at) return fail(reader, "a string has no closing %c", quote);
    text[length] = *reader->at++;
    if (text[length] == '\\' && !read_escape(reader, &text[length])) return false;
  }
  reader->at++;
  text[length] = '\0';
  reader->phrase->strings_used += length + 1;
  *value = (skulk_value){.type = SKULK_STRING, .length = length, .as.string = text};
  return true;
}

static bool read_actor(PhraseReader *reader, skulk_value *value) {
  size_t length = strspn(++reader->at, DIGITS);
  if (!length) return expected(reader, "an actor's id");
  const char *id = take_text(reader, length).as.string;
  *value = skulk_actor_value(strtoull(id, NULL, 10));
  return skulk_alive(reader->world, value->as.actor) || fail(reader, "there is no actor #%.24s", id);
}

static bool read_word(PhraseReader *reader, skulk_value *value) {
  const char *word = take_text(reader, name_length(reader->at)).as.string;
  bool is_true = strcmp(word, "true") == 0;
  *value = is_true || strcmp(word, "false") == 0 ? skulk_boolean(is_true) : (skulk_value){0};
  return value->type != SKULK_NIL || strcmp(word, "nil") == 0 ||
         fail(reader, "'%.40s' is not a value; a string goes in quotes", word);
}

static bool read_scalar(PhraseReader *reader, skulk_value *value) {
  char first = peek(reader);
  if (first == '"' || first == '\'') return read_string(reader, value);
  if (first == '#') return read_actor(reader, value);
  if (first && strchr(DIGITS "-.", first)) return read_number(reader, value);
  return name_length(reader->at) ? read_word(reader, value) : expected(reader, "a value");
}

/* After its opening bracket. */
static bool read_key(PhraseReader *reader, skulk_value *key) {
  return read_scalar(reader, key) && (key->type != SKULK_NIL || fail(reader, "a key cannot be nil")) &&
         (take(reader, ']') || expected(reader, "']'"));
}

/* A table's entries must lie together, so they wait while those of the tables inside it are read. */
static void add_entry(SkPhrase *phrase, skulk_value key, skulk_value value) {
  phrase->unfinished[phrase->unfinished_count++] = (skulk_entry){key, value};
}

static skulk_value finish_table(SkPhrase *phrase, size_t first) {
  size_t count = phrase->unfinished_count - first;
  skulk_entry *entries =
      memcpy(phrase->entries + phrase->entry_count, phrase->unfinished + first, count * sizeof *entries);
  phrase->entry_count += count;
  phrase->unfinished_count = first;
  return skulk_table(entries, count);
}

static bool read_entry_key(PhraseReader *reader, skulk_value *key, int64_t *items) {
  if (take(reader, '[')) return read_key(reader, key) && (take(reader, '=') || expected(reader, "'='"));
  size_t length = name_length(reader->at);
  bool is_named = length && reader->at[length + strspn(reader->at + length, " ")] == '=';
  *key = is_named ? take_text(reader, length) : skulk_integer(++*items);
  return !is_named || take(reader, '=');
}

static bool read_value(PhraseReader *reader, skulk_value *value, int depth) { // NOLINT(misc-no-recursion): see DEEPEST
  if (!take(reader, '{')) return read_scalar(reader, value);
  if (depth == DEEPEST) return fail(reader, "tables nest more than %d deep", DEEPEST);
  size_t first = reader->phrase->unfinished_count;
  for (int64_t items = 0; !take(reader, '}');) {
    skulk_value key = {0}, item = {0};
    if (!read_entry_key(reader, &key, &items) || !read_value(reader, &item, depth + 1)) return false;
    add_entry(reader->phrase, key, item);
    if (!take(reader, ',') && !take(reader, ';') && peek(reader) != '}') return expected(reader, "',' or '}'");
  }
  *value = finish_table(reader->phrase, first);
  return true;
}

static bool read_assignment(PhraseReader *reader, skulk_value key) {
  SkPhrase *phrase = reader->phrase;
  for (int64_t count = 1;; count++) {
    add_entry(phrase, skulk_integer(count), key);
    if (take(reader, '[')) {
      if (!read_key(reader, &key)) return false;
    } else if (take(reader, '.')) {
      if (!name_length(reader->at)) return expected(reader, "a name");
      key = take_text(reader, name_length(reader->at));
    } else {
      phrase->path = finish_table(phrase, 0);
      if (count == 1) return expected(reader, "'.' and a name");
      return take(reader, '=') ? read_value(reader, &phrase->value, 0) : expected(reader, "'='");
    }
  }
}

static bool read_message(PhraseReader *reader) {
  SkPhrase *phrase = reader->phrase;
  skulk_value name = {0};
  if (peek(reader) == '"' || *reader->at == '\'') {
    if (!read_string(reader, &name)) return false;
  } else {
    name = take_text(reader, strcspn(reader->at, " {\"'"));
  }
  if (!name.length) return expected(reader, phrase->kind == SK_PHRASE_SEND ? "an event's name" : "a state's name");
  phrase->name = name.as.string;
  return !peek(reader) || read_value(reader, &phrase->value, 0);
}

bool sk_phrase_read(SkPhrase *phrase, const char *text, const skulk_world *world) {
  memset(phrase, 0, sizeof *phrase);
  PhraseReader reader = {phrase, text + strspn(text, " "), world};
  skulk_value first = take_text(&reader, name_length(reader.at));
  const char *word = first.as.string;
  phrase->kind = strcmp(word, "send") == 0    ? SK_PHRASE_SEND
                 : strcmp(word, "state") == 0 ? SK_PHRASE_STATE
                                              : SK_PHRASE_SET;
  if (phrase->kind == SK_PHRASE_SET && strcmp(word, "mem") != 0 && strcmp(word, "params") != 0)
    return fail(&reader, "begin with mem, params, send or state");
  return (phrase->kind == SK_PHRASE_SET ? read_assignment(&reader, first) : read_message(&reader)) &&
         (!peek(&reader) || expected(&reader, "nothing more"));
}

/* ---- Writing ---- */

static bool append(char text[SK_LINE_SIZE], const char *more) {
  return SDL_strlcat(text, more, SK_LINE_SIZE) < SK_LINE_SIZE;
}

static bool write_string(char text[SK_LINE_SIZE], const skulk_value *value) {
  bool fits = append(text, "\"");
  for (size_t at = 0; fits && at < value->length;) {
    const char *from = value->as.string + at;
    SkCharacter character = sk_utf8_decode(from, value->length - at);
    char piece[8] = "";
    if (!character.valid || sk_is_control(character.code)) {
      snprintf(piece, sizeof piece, *from == '\n' ? "\\n" : "\\%03d", (uint8_t)*from);
      character.length = 1;
    } else {
      snprintf(piece, sizeof piece, "%s%.*s", strchr("\"\\", *from) ? "\\" : "", (int)character.length, from);
    }
    fits = append(text, piece);
    at += character.length;
  }
  return fits && append(text, "\"");
}

static bool write_number(char text[SK_LINE_SIZE], double number) {
  char digits[40];
  for (int precision = 15; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, number);
    if (strtod(digits, NULL) == number) break;
  }
  replace_byte(digits, decimal_point(), '.');
  return isfinite(number) && append(text, digits) && (strpbrk(digits, ".e") || append(text, ".0"));
}

static bool write_scalar(char text[SK_LINE_SIZE], const skulk_value *value) {
  char digits[32];
  switch (value->type) {
    case SKULK_BOOLEAN: return append(text, value->as.boolean ? "true" : "false");
    case SKULK_NUMBER: return write_number(text, value->as.number);
    case SKULK_STRING: return write_string(text, value);
    case SKULK_INTEGER: snprintf(digits, sizeof digits, "%" PRId64, value->as.integer); break;
    case SKULK_ACTOR: snprintf(digits, sizeof digits, "#%" PRIu64, value->as.actor); break;
    default: return false;
  }
  return append(text, digits);
}

/* How an inspection shows what is not plain data. */
static bool is_stand_in(const skulk_value *value) {
  return value->type == SKULK_STRING && value->length > 2 && value->as.string[0] == '<' &&
         value->as.string[value->length - 1] == '>';
}

bool sk_phrase_write_value(char text[SK_LINE_SIZE], const skulk_value *value) {
  size_t length = strlen(text);
  bool written = !is_stand_in(value) && write_scalar(text, value);
  if (!written) text[length] = '\0';
  return written;
}

bool sk_phrase_write_key(char text[SK_LINE_SIZE], const skulk_value *key) {
  size_t length = strlen(text);
  bool written = key->type == SKULK_STRING && key->length && name_length(key->as.string) == key->length
                     ? append(text, ".") && append(text, key->as.string)
                     : append(text, "[") && sk_phrase_write_value(text, key) && append(text, "]");
  if (!written) text[length] = '\0';
  return written;
}
