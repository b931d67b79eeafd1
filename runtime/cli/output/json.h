/* Writes JSON that is valid whatever it is given, and harmless in a terminal.
 *
 *   CliJson json = {.out = stdout};
 *   cli_json_open(&json, NULL, '{');
 *   cli_json_integer(&json, "tick", 7);
 *   cli_json_close(&json, '}');
 *
 * `key` is null inside an array and at the top. Closing the outermost bracket ends the line. */
#ifndef SK_CLI_OUTPUT_JSON_H
#define SK_CLI_OUTPUT_JSON_H

#include <skulk/skulk.h>
#include <stdio.h>

typedef struct CliJson {
  FILE *out;
  int depth;
  bool needs_comma;
} CliJson;

void cli_json_open(CliJson *json, const char *key, char bracket);
void cli_json_close(CliJson *json, char bracket);

void cli_json_boolean(CliJson *json, const char *key, bool boolean);
void cli_json_integer(CliJson *json, const char *key, int64_t integer);
/* It reads back as the same double. JSON lacks three, which become the strings "NaN", "Infinity" and "-Infinity". */
void cli_json_number(CliJson *json, const char *key, double number);
/* A null string is left out. A byte that is not UTF-8 becomes U+FFFD. */
void cli_json_string(CliJson *json, const char *key, const char *string);
/* A nil under a key is left out. A table with the keys 1 to n is an array, and an actor is {"id":N}. */
void cli_json_value(CliJson *json, const char *key, const skulk_value *value);

#endif
