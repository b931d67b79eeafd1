#include "cli/commands/debug/launch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file_kind.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/common/disk.h"
#include "os/folders.h"
#include "os/program/location.h"

static void add_flags(CliLaunch *launch, CliParser *parser) {
  *launch = (CliLaunch){.session = {.seekable = true}};
  *parser = (CliParser){.operands = "\"program\"", .about = "", .least = 1, .most = 1};
  cli_session_flags(&launch->session, parser);
#ifdef SKULK_HAS_VIEW
  cli_player_flags(&launch->player, &launch->session, parser);
#else
  launch->headless = true;
#endif
  cli_flag(parser, (CliFlag){"headless", NULL, "open no window", .on = &launch->headless});
}

static bool add_value(CliList *words, const CliFlag *flag, const skulk_value *value) {
  if (value->type == SKULK_NIL || (value->type == SKULK_BOOLEAN && !value->as.boolean)) return true;
  if (flag->on && value->type == SKULK_BOOLEAN) return cli_list_keep(words, cli_format("--%s", flag->name));
  if (flag->on) return cli_fail("\"%s\" must be true or false", flag->name);
  switch (value->type) {
    case SKULK_STRING: return cli_list_keep(words, cli_format("--%s=%s", flag->name, value->as.string));
    case SKULK_INTEGER: return cli_list_keep(words, cli_format("--%s=%" PRId64, flag->name, value->as.integer));
    case SKULK_NUMBER: return cli_list_keep(words, cli_format("--%s=%.17g", flag->name, value->as.number));
    default: break;
  }
  bool added = flag->list && value->type == SKULK_TABLE;
  if (!added) return cli_fail("\"%s\" must be a string or a number: %s", flag->name, flag->value);
  for (size_t i = 0; added && i < value->length; i++) {
    const skulk_entry *entry = &value->as.entries[i];
    added = entry->key.type == SKULK_INTEGER ? add_value(words, flag, &entry->value)
                                             : cli_fail("\"%s\" must be a list, each %s", flag->name, flag->value);
  }
  return added;
}

static bool add_args(CliList *words, const skulk_value *args) {
  bool is_list = args->type == SKULK_NIL || args->type == SKULK_TABLE;
  for (size_t i = 0; is_list && i < args->length; i++) {
    const skulk_entry *entry = &args->as.entries[i];
    is_list = entry->key.type == SKULK_INTEGER && entry->value.type == SKULK_STRING;
    if (is_list) cli_list_add(words, entry->value.as.string);
  }
  return is_list || cli_fail("\"args\" must be a list of strings, such as [\"--seed\", \"7\"]");
}

static bool is_flag(const CliParser *parser, const char *key) {
  for (size_t i = 0; i < parser->flag_count; i++) {
    if (strcmp(key, parser->flags[i].name) == 0) return true;
  }
  return false;
}

/* Editors add keys of their own, so only one that is a slip away from ours is refused. */
static bool check_spelling(const CliParser *parser, const skulk_value *arguments, const char *name) {
  for (size_t i = 0; i < arguments->length; i++) {
    const char *key = skulk_to_string(&arguments->as.entries[i].key, name);
    bool is_slip = strcmp(key, name) != 0 && sk_edit_distance(key, name, SK_LONGEST_COMPARED, SK_CASE_IGNORED) <= 1;
    if (is_slip && !is_flag(parser, key)) return cli_fail("there is no key \"%s\"; did you mean \"%s\"?", key, name);
  }
  return true;
}

bool cli_launch_words(const skulk_value *arguments, CliList *words) {
  const char *program = skulk_to_string(skulk_field(arguments, "program"), "");
  const char *folder = skulk_to_string(skulk_field(arguments, "cwd"), "");
  if (!*program) return cli_fail("the configuration needs a \"program\": a scene, a map or a recording");
  if (*folder && !sk_os_enter_folder(folder)) return cli_fail("\"cwd\": there is no folder %s", folder);
  CliLaunch unused;
  CliParser parser;
  add_flags(&unused, &parser);
  cli_list_add(words, "run");
  for (size_t i = 0; i < parser.flag_count; i++) {
    const CliFlag *flag = &parser.flags[i];
    if (!check_spelling(&parser, arguments, flag->name) || !add_value(words, flag, skulk_field(arguments, flag->name)))
      return false;
  }
  if (!check_spelling(&parser, arguments, "stopOnEntry") || !check_spelling(&parser, arguments, "args") ||
      !add_args(words, skulk_field(arguments, "args")))
    return false;
  cli_list_add(words, "--");
  char *path = cli_list_keep(words, cli_format(sk_os_is_folder(program) ? "%s/scene.lua" : "%s", program));
  SkOsReason reason;
  return sk_os_can_reach(path, &reason) || cli_fail("%s: %s", path, reason.text);
}

static bool is_recording(const char *path) {
  SkFileStart start = {0};
  size_t size = 0;
  char *bytes = cli_read_file(path, &size);
  if (bytes) memcpy(start.bytes, bytes, size < sizeof start.bytes ? size : sizeof start.bytes - 1);
  free(bytes);
  return sk_file_kind(&start) == SK_FILE_RECORDING;
}

static bool suits_recording(const CliSession *session) {
  const CliSetup *setup = &session->setup;
  return !(session->inputs.texts.count || session->load_path || setup->paths.count || setup->limits.count ||
           setup->tick_rate || setup->options.seed) ||
         cli_fail("a recording brings its own input, load, path, limit, tick-rate and seed; leave those out");
}

bool cli_launch_read(CliLaunch *launch, const CliList *words) {
  CliParser parser;
  add_flags(launch, &parser);
  for (size_t i = 0; i < words->count; i++) cli_list_add(&launch->words, words->items[i]);
  /* Parsing reorders them. */
  char **argv = memcpy(cli_resize(NULL, words->count, sizeof *argv), launch->words.items, words->count * sizeof *argv);
  if (cli_parse(&parser, (int)words->count, argv)) launch->program = parser.args[0];
  free(argv);
  if (!launch->program) return false;
  launch->is_recording = is_recording(launch->program);
  if (launch->headless && launch->session.outputs.screenshot) return cli_fail("a screenshot needs a window");
  return !launch->is_recording || suits_recording(&launch->session);
}
