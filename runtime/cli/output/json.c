#include "cli/output/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/common/text.h"
#include "os/program/streams.h"

enum { NUMBER_SIZE = 40 };

static void write_string(FILE *out, const char *text, size_t length) {
  sk_os_put_byte('"', out);
  for (size_t at = 0; at < length;) {
    SkCharacter character = sk_utf8_decode(text + at, length - at);
    uint32_t code = character.code;
    if (!character.valid) {
      fputs("\\ufffd", out);
    } else if (code == '"' || code == '\\') {
      fprintf(out, "\\%c", (int)code);
    } else if (code == '\n') {
      fputs("\\n", out);
    } else if (code == '\t') {
      fputs("\\t", out);
    } else if (sk_is_control(code) || code == 0x2028 || code == 0x2029) { /* some readers end a line at those two */
      fprintf(out, "\\u%04" PRIx32, code);
    } else {
      for (size_t i = 0; i < character.length; i++) sk_os_put_byte(text[at + i], out);
    }
    at += character.valid ? character.length : 1;
  }
  sk_os_put_byte('"', out);
}

static void begin_item(CliJson *json, const char *key, size_t key_length) {
  if (json->needs_comma) sk_os_put_byte(',', json->out);
  json->needs_comma = true;
  if (!key) return;
  write_string(json->out, key, key_length);
  sk_os_put_byte(':', json->out);
}

static void begin(CliJson *json, const char *key) { begin_item(json, key, key ? strlen(key) : 0); }

void cli_json_open(CliJson *json, const char *key, char bracket) {
  begin(json, key);
  sk_os_put_byte(bracket, json->out);
  json->depth++;
  json->needs_comma = false;
}

void cli_json_close(CliJson *json, char bracket) {
  sk_os_put_byte(bracket, json->out);
  json->needs_comma = --json->depth > 0;
  if (!json->depth) sk_os_put_byte('\n', json->out);
}

void cli_json_boolean(CliJson *json, const char *key, bool boolean) {
  begin(json, key);
  fputs(boolean ? "true" : "false", json->out);
}

void cli_json_integer(CliJson *json, const char *key, int64_t integer) {
  begin(json, key);
  fprintf(json->out, "%" PRId64, integer);
}

/* Few digits that read back exactly, with a point so that a float does not turn into an integer. */
static const char *number_text(char text[NUMBER_SIZE], double number) {
  if (isnan(number)) return "NaN";
  if (isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  int length = 0;
  for (int digits = 15; digits <= 17; digits++) {
    length = snprintf(text, NUMBER_SIZE, "%.*g", digits, number);
    if (strtod(text, NULL) == number) break;
  }
  if (!strpbrk(text, ".e")) memcpy(text + length, ".0", sizeof ".0");
  return text;
}

void cli_json_number(CliJson *json, const char *key, double number) {
  char text[NUMBER_SIZE];
  if (!isfinite(number)) {
    cli_json_string(json, key, number_text(text, number));
    return;
  }
  begin(json, key);
  fputs(number_text(text, number), json->out);
}

void cli_json_string(CliJson *json, const char *key, const char *string) {
  if (!string) return;
  begin(json, key);
  write_string(json->out, string, strlen(string));
}

static bool is_array(const skulk_value *table) {
  for (size_t i = 0; i < table->length; i++) {
    const skulk_value *key = &table->as.entries[i].key;
    if (key->type != SKULK_INTEGER || key->as.integer != (int64_t)i + 1) return false;
  }
  return table->length > 0;
}

/* JSON's keys are all strings, so any other key is spelt out. */
static void write_key(CliJson *json, const skulk_value *key) {
  char room[NUMBER_SIZE];
  const char *text = room;
  switch (key->type) {
    case SKULK_STRING: text = key->as.string; break;
    case SKULK_BOOLEAN: text = key->as.boolean ? "true" : "false"; break;
    case SKULK_NUMBER: text = number_text(room, key->as.number); break;
    case SKULK_INTEGER: snprintf(room, sizeof room, "%" PRId64, key->as.integer); break;
    case SKULK_ACTOR: snprintf(room, sizeof room, "#%" PRIu64, key->as.actor); break;
    default: text = "<table>"; break;
  }
  begin_item(json, text, key->type == SKULK_STRING ? key->length : strlen(text));
  json->needs_comma = false;
}

static void write_table(CliJson *json, const char *key, const skulk_value *table) {
  bool array = is_array(table);
  cli_json_open(json, key, array ? '[' : '{');
  for (size_t i = 0; i < table->length; i++) {
    if (!array) write_key(json, &table->as.entries[i].key);
    cli_json_value(json, NULL, &table->as.entries[i].value);
  }
  cli_json_close(json, array ? ']' : '}');
}

void cli_json_value(CliJson *json, const char *key, const skulk_value *value) {
  switch (value->type) {
    case SKULK_BOOLEAN: cli_json_boolean(json, key, value->as.boolean); break;
    case SKULK_INTEGER: cli_json_integer(json, key, value->as.integer); break;
    case SKULK_NUMBER: cli_json_number(json, key, value->as.number); break;
    case SKULK_TABLE: write_table(json, key, value); break;
    case SKULK_STRING:
      begin(json, key);
      write_string(json->out, value->as.string, value->length);
      break;
    case SKULK_ACTOR:
      cli_json_open(json, key, '{');
      cli_json_integer(json, "id", (int64_t)value->as.actor);
      cli_json_close(json, '}');
      break;
    default:
      if (key) break;
      begin(json, NULL);
      fputs("null", json->out);
      break;
  }
}
