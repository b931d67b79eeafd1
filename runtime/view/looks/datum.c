#include "view/looks/datum.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

SkDatum sk_datum_field(const SkDatum *table, const char *key) {
  if (!key) return *table;
  return (SkDatum){skulk_field(table->value, key), table, key, 0, table->notices, table->emitted};
}

SkDatum sk_datum_entry(const SkDatum *table, size_t index) {
  const skulk_entry *entry = &table->value->as.entries[index];
  return (SkDatum){&entry->value, table, skulk_to_string(&entry->key, NULL), index, table->notices, table->emitted};
}

bool sk_datum_given(const SkDatum *datum) {
  return datum->value->type != SKULK_NIL && (datum->value->type != SKULK_BOOLEAN || datum->value->as.boolean);
}

bool sk_datum_in_family(const SkDatum *datum, const char *family) {
  size_t length = strlen(family);
  return datum->key && strncmp(datum->key, family, length) == 0 && (!datum->key[length] || datum->key[length] == '.');
}

static void write_path(const SkDatum *datum, char *path, size_t size) {
  if (datum->parent) write_path(datum->parent, path, size);
  size_t used = strlen(path);
  if (datum->key) {
    snprintf(path + used, size - used, "%s%s", used ? "." : "", datum->key);
  } else if (datum->parent) {
    snprintf(path + used, size - used, "[%zu]", datum->index + 1);
  }
}

void sk_datum_complain(const SkDatum *datum, const char *format, ...) {
  char path[120] = "", detail[480], message[640];
  write_path(datum, path, sizeof path);
  va_list args;
  va_start(args, format);
  vsnprintf(detail, sizeof detail, format, args);
  va_end(args);
  snprintf(message, sizeof message, "%s: %s %s", datum->emitted ? "emit" : "world:show", path, detail);
  /* The log takes text that is harmless in a terminal, and these quote the script's. */
  for (char *at = message; *at; at++) {
    if (*at < ' ' || *at > '~') *at = '?';
  }
  if (datum->emitted) {
    sk_notices_add(datum->notices, SKULK_LOG_WARNING, "%s", message);
    sk_notices_tell(datum->notices, message);
  } else {
    sk_notices_bad_data(datum->notices, message);
  }
}

void sk_datum_expected(const SkDatum *datum, const char *what) {
  static const char *const kinds[] = {"nil", "a boolean", "a number", "a number", "a string", "an actor", "a table"};
  const skulk_value *value = datum->value;
  if (value->type == SKULK_STRING) {
    sk_datum_complain(datum, "is \"%.40s\"; it must be %s", value->as.string, what);
  } else {
    sk_datum_complain(datum, "is %s; it must be %s", value->type <= SKULK_TABLE ? kinds[value->type] : "unknown", what);
  }
}

static int position_among(const char *words, const char *word) {
  size_t length = strlen(word);
  for (int position = 0; *words; position++) {
    size_t span = strcspn(words, " ");
    if (span == length && memcmp(words, word, length) == 0) return position;
    words += span + (words[span] == ' ');
  }
  return -1;
}

static bool is_table(const SkDatum *datum, const char *what) {
  if (datum->value->type != SKULK_TABLE && sk_datum_given(datum)) sk_datum_expected(datum, what);
  return datum->value->type == SKULK_TABLE;
}

bool sk_datum_record(const SkDatum *datum, const char *keys) {
  if (!is_table(datum, "a table")) return false;
  for (size_t i = 0; i < datum->value->length; i++) {
    SkDatum entry = sk_datum_entry(datum, i);
    if (entry.key && (!keys || position_among(keys, entry.key) >= 0)) continue;
    sk_datum_complain(&entry, "is not a key here; use %s%s", keys ? "one of: " : "names", keys ? keys : "");
  }
  return true;
}

size_t sk_datum_list(const SkDatum *datum) {
  if (!is_table(datum, "an array")) return 0;
  for (size_t i = 0; i < datum->value->length; i++) {
    if (datum->value->as.entries[i].key.type == SKULK_INTEGER) continue;
    sk_datum_complain(datum, "has named keys; it must be an array, such as { { ... }, { ... } }");
    return 0;
  }
  return datum->value->length;
}

double sk_datum_number(const SkDatum *datum, const char *key, double otherwise, double low, double high) {
  SkDatum field = sk_datum_field(datum, key);
  if (field.value->type != SKULK_NUMBER && field.value->type != SKULK_INTEGER) {
    if (sk_datum_given(&field)) sk_datum_expected(&field, "a number");
    return otherwise;
  }
  double number = skulk_to_number(field.value, otherwise);
  if (number >= low && number <= high) return number;
  sk_datum_complain(&field, "must be a number from %g to %g", low, high);
  return otherwise;
}

double sk_datum_place(const SkDatum *datum, const char *key, double otherwise) {
  return sk_datum_number(datum, key, otherwise, -SK_FAR, SK_FAR);
}

bool sk_datum_flag(const SkDatum *datum, const char *key, bool otherwise) {
  SkDatum field = sk_datum_field(datum, key);
  if (field.value->type == SKULK_BOOLEAN) return field.value->as.boolean;
  if (sk_datum_given(&field)) sk_datum_expected(&field, "true or false");
  return otherwise;
}

SkColor sk_datum_color(const SkDatum *datum, const char *key, SkColor otherwise) {
  SkDatum field = sk_datum_field(datum, key);
  if (sk_datum_given(&field) && !sk_color_parse(skulk_to_string(field.value, ""), &otherwise)) {
    char what[256];
    snprintf(what, sizeof what, "\"#rrggbb\" or one of: %s", sk_color_names());
    sk_datum_expected(&field, what);
  }
  return otherwise;
}

int sk_datum_choice(const SkDatum *datum, const char *key, const char *words, int otherwise) {
  SkDatum field = sk_datum_field(datum, key);
  if (!sk_datum_given(&field)) return otherwise;
  int position = position_among(words, skulk_to_string(field.value, ""));
  if (position >= 0) return position;
  char what[256];
  snprintf(what, sizeof what, "one of: %s", words);
  sk_datum_expected(&field, what);
  return otherwise;
}

const char *sk_datum_string(const SkDatum *datum, const char *key, const char *otherwise) {
  SkDatum field = sk_datum_field(datum, key);
  if (field.value->type != SKULK_STRING && sk_datum_given(&field)) sk_datum_expected(&field, "a string");
  return skulk_to_string(field.value, otherwise);
}

const char *sk_datum_text(const SkDatum *datum, const char *key, SkDigits *digits) {
  const skulk_value *value = sk_datum_field(datum, key).value;
  if (value->type == SKULK_INTEGER) {
    snprintf(digits->text, sizeof digits->text, "%" PRId64, value->as.integer);
  } else if (value->type == SKULK_NUMBER) {
    snprintf(digits->text, sizeof digits->text, "%g", value->as.number);
  } else {
    return sk_datum_string(datum, key, "");
  }
  return digits->text;
}

size_t sk_datum_points(const SkDatum *datum, skulk_point *points, size_t least, size_t most, double far) {
  size_t count = sk_datum_list(datum);
  if (count < least || count > most) {
    sk_datum_complain(datum, "must have %zu to %zu points, such as { { 0, 0 }, { 1, 0 }, { 0, 1 } }", least, most);
    return 0;
  }
  for (size_t i = 0; i < count; i++) {
    SkDatum point = sk_datum_entry(datum, i);
    if (point.value->type != SKULK_TABLE || point.value->length != 2) {
      sk_datum_expected(&point, "a pair of numbers");
      return 0;
    }
    SkDatum x = sk_datum_entry(&point, 0), y = sk_datum_entry(&point, 1);
    points[i] = (skulk_point){sk_datum_number(&x, NULL, 0, -far, far), sk_datum_number(&y, NULL, 0, -far, far)};
  }
  return count;
}
