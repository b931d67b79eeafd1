#include "cli/common/flags.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

static bool is_made_of(const char *text, const char *letters) { return *text && !text[strspn(text, letters)]; }

bool cli_to_unsigned(const char *text, uint64_t *integer) {
  if (!is_made_of(text, "0123456789")) return false;
  errno = 0;
  *integer = strtoull(text, NULL, 10);
  return errno == 0;
}

bool cli_to_integer(const char *text, int64_t *integer) {
  if (!is_made_of(text + (*text == '-'), "0123456789")) return false;
  errno = 0;
  *integer = strtoll(text, NULL, 10);
  return errno == 0;
}

bool cli_to_number(const char *text, double *number) {
  if (!is_made_of(text, "0123456789+-.eE")) return false;
  char *end;
  *number = strtod(text, &end);
  return !*end && isfinite(*number);
}

static CliFlag *find_flag(CliParser *parser, const char *name) {
  for (size_t i = 0; i < parser->flag_count; i++) {
    if (strcmp(parser->flags[i].name, name) == 0) return &parser->flags[i];
  }
  return NULL;
}

void cli_flag(CliParser *parser, CliFlag flag) {
  CliFlag *slot = find_flag(parser, flag.name);
  if (!slot && parser->flag_count == CLI_MAX_FLAGS) abort();
  *(slot ? slot : &parser->flags[parser->flag_count++]) = flag;
}

static void print_help(const CliParser *parser, const char *command) {
  enum { COLUMN = 28 };
  printf("Usage: skulk %s [FLAGS] %s\n\n%s\n\nFlags:\n", command, parser->operands, parser->about);
  for (size_t i = 0; i < parser->flag_count; i++) {
    const CliFlag *flag = &parser->flags[i];
    int width = printf("  --%s %s ", flag->name, flag->value ? flag->value : "");
    printf("%*s%s\n", width < COLUMN ? COLUMN - width : 0, "", flag->help);
  }
  printf("%-*s%s\n", COLUMN, "  --help", "show this text");
}

static bool take_choice(const CliFlag *flag, const char *text) {
  const char *word = flag->value;
  for (int index = 0; *word; index++) {
    size_t length = strcspn(word, "|");
    if (length == strlen(text) && strncmp(word, text, length) == 0) {
      *flag->choice = index;
      return true;
    }
    word += length + (word[length] == '|');
  }
  return cli_fail("--%s takes %s, not '%s'", flag->name, flag->value, text);
}

static bool fail_range(const CliFlag *flag, const char *kind, const char *text) {
  if (flag->max == INT64_MAX)
    return cli_fail("--%s takes %s, %" PRId64 " or more, not '%s'", flag->name, kind, flag->min, text);
  return cli_fail("--%s takes %s from %" PRId64 " to %" PRId64 ", not '%s'", flag->name, kind, flag->min, flag->max,
                  text);
}

static bool take_value(const CliFlag *flag, const char *text) {
  if (flag->choice) return take_choice(flag, text);
  if (flag->integer) {
    bool fits = cli_to_integer(text, flag->integer) && *flag->integer >= flag->min && *flag->integer <= flag->max;
    return fits || fail_range(flag, "a whole number", text);
  }
  if (flag->number) {
    bool fits =
        cli_to_number(text, flag->number) && *flag->number >= (double)flag->min && *flag->number <= (double)flag->max;
    return fits || fail_range(flag, "a number", text);
  }
  if (flag->seed) {
    return cli_to_unsigned(text, flag->seed) ||
           cli_fail("--%s takes a whole number from 0 to %" PRIu64 ", not '%s'", flag->name, UINT64_MAX, text);
  }
  if (flag->list) cli_list_add(flag->list, text);
  if (flag->text) *flag->text = text;
  return true;
}

static bool fail_unknown(const CliParser *parser, const char *word) {
  CliHint hint = {.wrong = word + strspn(word, "-")};
  for (size_t i = 0; i < parser->flag_count; i++) cli_hint_offer(&hint, parser->flags[i].name);
  cli_hint_offer(&hint, "help");
  if (hint.best) return cli_fail("unknown flag '%s'; did you mean '--%s'?", word, hint.best);
  return cli_fail("unknown flag '%s'", word);
}

/* Takes the flag at `*at`, and moves on to its value if that is the next word. */
static bool take_flag(CliParser *parser, int argc, char **argv, int *at) {
  const char *equals = strchr(argv[*at], '=');
  char *word = cli_format("%.*s", (int)strcspn(argv[*at], "="), argv[*at]);
  const CliFlag *flag = word[1] == '-' ? find_flag(parser, word + 2) : NULL;
  if (!flag) fail_unknown(parser, word);
  free(word);
  if (!flag) return false;

  if (flag->on) {
    *flag->on = true;
    return !equals || cli_fail("--%s takes no value", flag->name);
  }
  const char *value = equals ? equals + 1 : "";
  if (!equals && *at + 1 < argc && strncmp(argv[*at + 1], "--", 2) != 0) value = argv[++*at];
  if (!*value) return cli_fail("--%s needs a value: --%s %s", flag->name, flag->name, flag->value);
  return take_value(flag, value);
}

static bool take_all(CliParser *parser, int argc, char **argv) {
  bool flags_ended = false;
  for (int at = 1; at < argc; at++) {
    char *word = argv[at];
    if (flags_ended || word[0] != '-' || !word[1]) {
      parser->args[parser->arg_count++] = word;
    } else if (strcmp(word, "--") == 0) {
      flags_ended = true;
    } else if (!take_flag(parser, argc, argv, &at)) {
      return false;
    }
  }
  if (parser->arg_count < parser->least) return cli_fail("'%s' needs %s", argv[0], parser->operands);
  if (parser->arg_count > parser->most) {
    return cli_fail("'%s' is one argument too many: '%s' takes %s", parser->args[parser->most], argv[0],
                    parser->operands);
  }
  return true;
}

bool cli_parse(CliParser *parser, int argc, char **argv) {
  parser->args = argv + 1;
  parser->arg_count = 0;
  parser->status = CLI_OK;
  for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++) {
    if (strcmp(argv[at], "--help") != 0 && strcmp(argv[at], "-h") != 0) continue;
    print_help(parser, argv[0]);
    return false;
  }
  if (take_all(parser, argc, argv)) return true;
  fprintf(stderr, "See 'skulk %s --help'.\n", argv[0]);
  parser->status = CLI_BAD_INPUT;
  return false;
}
