/* The options that t.case takes. */
#include <string.h>

#include "cli/cli.h"
#include "cli/commands/test/trial.h"

static bool is_text(const skulk_value *value) { return value->type == SKULK_STRING; }
static bool is_whole(const skulk_value *value) { return value->type == SKULK_INTEGER && value->as.integer >= 0; }
static bool is_count(const skulk_value *value) { return is_whole(value) && value->as.integer > 0; }
static bool is_rate(const skulk_value *value) { return is_count(value) && value->as.integer <= 1000; }
static bool is_duration(const skulk_value *value) { return skulk_to_number(value, -1) >= 0; }
static bool is_anything(const skulk_value *value) { return value->type != SKULK_NIL; }

static bool is_limit(const skulk_value *value) {
  double number = skulk_to_number(value, 0);
  return number >= 1 && number < 0x1p63;
}

static bool is_table_of(const skulk_value *table, skulk_type key, bool (*fits)(const skulk_value *)) {
  if (table->type != SKULK_TABLE) return false;
  for (size_t i = 0; i < table->length; i++) {
    if (table->as.entries[i].key.type != key || !fits(&table->as.entries[i].value)) return false;
  }
  return true;
}

static bool is_paths(const skulk_value *value) { return is_text(value) || is_table_of(value, SKULK_INTEGER, is_text); }
static bool is_limits(const skulk_value *value) { return is_table_of(value, SKULK_STRING, is_limit); }
static bool is_calls(const skulk_value *value) { return is_table_of(value, SKULK_STRING, is_anything); }
static bool is_actions(const skulk_value *value) { return is_table_of(value, SKULK_STRING, is_duration); }

static const struct {
  const char *name;
  bool (*fits)(const skulk_value *);
  const char *wanted;
} OPTIONS[] = {
    {"seed", is_whole, "an integer, 0 or more"},
    {"seeds", is_count, "how many seeds to run: an integer, 1 or more"},
    {"tick_rate", is_rate, "an integer from 1 to 1000"},
    {"max_ticks", is_count, "an integer, 1 or more"},
    {"limits", is_limits, "a table such as { max_actors = 10 }"},
    {"path", is_paths, "a folder or an array of folders"},
    {"calls", is_calls, "a table from each function's name to its result"},
    {"actions", is_actions, "a table from each action's name to its seconds"},
    {"skip", is_text, "a string that says why"},
};

static char *check_option(const skulk_entry *option) {
  CliHint hint = {.wrong = skulk_to_string(&option->key, "?")};
  for (size_t i = 0; i < CLI_COUNT(OPTIONS); i++) {
    cli_hint_offer(&hint, OPTIONS[i].name);
    if (strcmp(hint.wrong, OPTIONS[i].name) != 0) continue;
    return OPTIONS[i].fits(&option->value) ? NULL
                                           : cli_format("the option '%s' must be %s", hint.wrong, OPTIONS[i].wanted);
  }
  if (hint.best) return cli_format("a case has no option '%s'; did you mean '%s'?", hint.wrong, hint.best);
  return cli_format("a case has no option '%s'; docs/testing.md lists them", hint.wrong);
}

char *cli_check_case_options(const skulk_value *options) {
  char *problem = NULL;
  for (size_t i = 0; !problem && i < options->length; i++) problem = check_option(&options->as.entries[i]);
  return problem;
}
