/* The functions that the test module calls, as world:call("skulk.test.NAME", ...). */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "cli/cli.h"
#include "cli/commands/test/trial.h"

enum { SHORTEST_CUT_PATH = 40 };

static const skulk_value *argument(const skulk_call *call, size_t index) {
  static const skulk_value nil = {0};
  return index < call->arg_count ? &call->args[index] : &nil;
}

static const char *text_argument(const skulk_call *call, size_t index) {
  return skulk_to_string(argument(call, index), "");
}

/* Lua cuts a long path in a message down to "..." and its end. This gives `text` with the test's own made whole. */
static char *with_whole_path(const char *text, const char *path) {
  SkOsMemoryStream whole;
  FILE *out = cli_open_text(&whole);
  for (const char *dots; (dots = strstr(text, "...")) != NULL;) {
    size_t kept = strcspn(dots + 3, ":"), length = strlen(path);
    bool is_cut = kept > SHORTEST_CUT_PATH && kept < length && strncmp(dots + 3, path + length - kept, kept) == 0;
    fprintf(out, "%.*s%s", (int)(dots - text), text, is_cut ? path : ".");
    text = dots + (is_cut ? 3 + kept : 1);
  }
  fputs(text, out);
  return cli_close_text(&whole);
}

static void hello(const skulk_call *call) { (void)call; }

static void list_case(CliSuite *suite, const skulk_call *call) {
  const skulk_value *options = argument(call, 1);
  char *problem =
      options->type == SKULK_TABLE ? cli_check_case_options(options) : cli_format("options must be a table");
  if (problem) {
    skulk_raise(call, problem);
    free(problem);
    return;
  }
  suite->cases = cli_resize(suite->cases, suite->count + 1, sizeof *suite->cases);
  suite->cases[suite->count++] = (CliCase){
      .name = cli_list_keep(&suite->owned, cli_format("%s", text_argument(call, 0))),
      .place =
          cli_list_keep(&suite->owned, with_whole_path(skulk_to_string(argument(call, 2), suite->path), suite->path)),
      .options = cli_copy_value(&suite->owned, options),
  };
}

/* (name, options, place). The chosen case starts at the last declaration, when the file's top level has run. */
static void declare(const skulk_call *call) {
  CliTrial *trial = call->user;
  if (!trial->chosen) {
    list_case(trial->suite, call);
  } else if (++trial->declared == trial->suite->count) {
    skulk_value index = skulk_integer(trial->chosen - trial->suite->cases + 1);
    skulk_return(call, &index);
  }
}

static void sleep_ticks(const skulk_call *call) {
  CliTrial *trial = call->user;
  trial->sleep = (int64_t)fmin(fmax(skulk_to_number(argument(call, 0), 0), 0), 0x1p53);
}

/* (failure, culprit), or nothing if the case passed. */
static void finish(const skulk_call *call) {
  CliTrial *trial = call->user;
  trial->finished = true;
  if (argument(call, 0)->type == SKULK_NIL) return;
  skulk_actor culprit = argument(call, 1)->type == SKULK_ACTOR ? argument(call, 1)->as.actor : 0;
  cli_trial_fail(trial, culprit, with_whole_path(text_argument(call, 0), trial->suite->path));
}

static void events(const skulk_call *call) {
  const CliTrial *trial = call->user;
  const skulk_value args[] = {*argument(call, 0), *argument(call, 1), *argument(call, 2), *argument(call, 3)};
  cli_journal_answer(&trial->journal, call, args);
}

static void clear(const skulk_call *call) {
  CliTrial *trial = call->user;
  trial->journal.cleared = trial->journal.count;
}

static void input(const skulk_call *call) {
  CliTrial *trial = call->user;
  trial->inputs = cli_resize(trial->inputs, trial->input_count + 1, sizeof *trial->inputs);
  trial->inputs[trial->input_count++] = (skulk_entry){
      skulk_string(cli_list_keep(&trial->owned, cli_format("%s", text_argument(call, 0)))),
      skulk_number(skulk_to_number(argument(call, 1), 0)),
  };
}

static void write_file(const skulk_call *call) {
  CliTrial *trial = call->user;
  const char *name = text_argument(call, 0);
  if (!strchr(name, '.') || sk_path_is_absolute(name) || strstr(name, "./")) {
    skulk_raise(call, "t.write needs a file's name in or under the test's folder, such as \"zombie.lua\"");
    return;
  }
  cli_files_write(&trial->files, name, argument(call, 1));
  trial->wrote = true;
}

static void scene(const skulk_call *call) {
  CliTrial *trial = call->user;
  cli_list_add(&trial->files.scenes, text_argument(call, 0));
}

/* ("fault" or "reload", part) */
static void expect(const skulk_call *call) {
  CliTrial *trial = call->user;
  CliExpectation *expectation = cli_list_keep(&trial->owned, cli_resize(NULL, 1, sizeof *expectation));
  *expectation = (CliExpectation){
      .kind = strcmp(text_argument(call, 0), "fault") == 0 ? SKULK_EVENT_FAULT : SKULK_EVENT_RELOAD_FAILED,
      .part = cli_list_keep(&trial->owned, cli_format("%s", text_argument(call, 1))),
      .next = trial->expectations,
  };
  trial->expectations = expectation;
}

/* Any function of the `calls` option. */
static void stand_in(const skulk_call *call) {
  CliTrial *trial = call->user;
  skulk_entry *args = cli_resize(NULL, call->arg_count, sizeof *args);
  size_t count = 0;
  for (size_t i = 0; i < call->arg_count; i++) {
    if (call->args[i].type != SKULK_NIL) args[count++] = (skulk_entry){skulk_integer((int64_t)i + 1), call->args[i]};
  }
  skulk_event event = {.tick = skulk_tick(call->world), .name = call->name, .data = skulk_table(args, count)};
  skulk_pose pose;
  if (skulk_alive(call->world, call->actor) && skulk_get_pose(call->world, call->actor, &pose) == SKULK_OK) {
    event.actor = call->actor;
    event.type = pose.type;
  }
  cli_journal_add_own(&trial->journal, "call", &event);
  free(args);
  skulk_return(call, skulk_field(skulk_field(&trial->chosen->options, "calls"), call->name));
}

bool cli_trial_register(CliTrial *trial) {
  static const struct {
    const char *name;
    skulk_function *function;
  } requests[] = {
      {"skulk.test.hello", hello},   {"skulk.test.declare", declare},  {"skulk.test.sleep", sleep_ticks},
      {"skulk.test.finish", finish}, {"skulk.test.events", events},    {"skulk.test.clear", clear},
      {"skulk.test.input", input},   {"skulk.test.write", write_file}, {"skulk.test.scene", scene},
      {"skulk.test.expect", expect},
  };
  for (size_t i = 0; i < CLI_COUNT(requests); i++) {
    if (skulk_register_function(trial->world, requests[i].name, requests[i].function, trial) != SKULK_OK) return false;
  }
  if (!trial->chosen) return true;
  const skulk_value *calls = skulk_field(&trial->chosen->options, "calls");
  for (size_t i = 0; i < calls->length; i++) {
    if (skulk_register_function(trial->world, calls->as.entries[i].key.as.string, stand_in, trial) != SKULK_OK)
      return false;
  }
  const skulk_value *actions = skulk_field(&trial->chosen->options, "actions");
  for (size_t i = 0; i < actions->length; i++) {
    if (skulk_register_action(trial->world, actions->as.entries[i].key.as.string) != SKULK_OK) return false;
  }
  return true;
}
