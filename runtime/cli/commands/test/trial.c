#include "cli/commands/test/trial.h"
#include "base/path.h"

#include <inttypes.h>
#include <math.h>
#include <skulk/inspect.h>
#include <stdlib.h>
#include <string.h>

#include "os/folders.h"

/* The type of the actor whose `exit` wakes the case. runner.lua defines it, and says why. */
static const char ALARM[] = "skulk_test_alarm";

enum { DEFAULT_MAX_TICKS = 100000 };

bool cli_trial_fail(CliTrial *trial, skulk_actor culprit, char *message) {
  if (trial->failure) {
    free(message);
    return false;
  }
  trial->failure = message;
  trial->culprit = culprit;
  return false;
}

/* Whether a call on the world worked. */
static bool check(CliTrial *trial, skulk_status status) {
  return status == SKULK_OK || cli_trial_fail(trial, 0, cli_format("%s", skulk_error(trial->world)));
}

static const skulk_value *option(const CliTrial *trial, const char *name) {
  static const skulk_value nil = {0};
  return trial->chosen ? skulk_field(&trial->chosen->options, name) : &nil;
}

/* Faults and reloads are judged from their events, so their lines in the log are not wanted. */
static void take_log(void *user, skulk_log_level level, const char *message) {
  CliTrial *trial = user;
  if (!trial->chosen || !trial->world || (level != SKULK_LOG_PRINT && level != SKULK_LOG_WARNING)) return;
  cli_log(NULL, level, message);
  skulk_event event = {.tick = skulk_tick(trial->world), .message = message};
  cli_journal_add_own(&trial->journal, level == SKULK_LOG_PRINT ? "print" : "warning", &event);
}

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
  CliTrial *trial = user;
  return cli_files_read(&trial->files, path, data, size);
}

static bool add_own_path(CliTrial *trial, CliList *paths, const char *name) {
  const char *folder =
      cli_list_keep(paths, cli_format("%s%s", sk_path_is_absolute(name) ? "" : trial->files.folder, name));
  return sk_os_is_folder(folder) ||
         cli_trial_fail(trial, 0, cli_format("the option 'path': there is no folder %s", folder));
}

/* The command's flags, with the case's options over them. */
static bool combine(CliTrial *trial, const CliSetup *flags, CliSetup *setup) {
  const skulk_value *path = option(trial, "path");
  bool ok = path->type != SKULK_STRING || add_own_path(trial, &setup->paths, path->as.string);
  for (size_t i = 0; ok && path->type == SKULK_TABLE && i < path->length; i++) {
    ok = add_own_path(trial, &setup->paths, path->as.entries[i].value.as.string);
  }
  for (size_t i = 0; i < flags->paths.count; i++) cli_list_add(&setup->paths, flags->paths.items[i]);
  for (size_t i = 0; i < flags->limits.count; i++) cli_list_add(&setup->limits, flags->limits.items[i]);
  const skulk_value *limits = option(trial, "limits");
  for (size_t i = 0; i < limits->length; i++) {
    const skulk_entry *limit = &limits->as.entries[i];
    cli_list_keep(&setup->limits, cli_format("%s=%.0f", limit->key.as.string, skulk_to_number(&limit->value, 0)));
  }
  setup->tick_rate = (int64_t)skulk_to_number(option(trial, "tick_rate"), (double)flags->tick_rate);
  return ok;
}

bool cli_trial_open(CliTrial *trial, const CliSetup *setup, uint64_t seed) {
  const char *path = trial->suite->path, *slash = strrchr(path, '/');
  trial->files.folder = cli_list_keep(&trial->owned, cli_format("%.*s", slash ? (int)(slash - path) + 1 : 0, path));
  CliSetup combined = {.options = {.seed = seed, .user = trial, .log = take_log, .read_file = read_file}};
  if (combine(trial, setup, &combined)) trial->world = cli_setup_world(&combined);
  cli_setup_free(&combined);
  if (!trial->world)
    return cli_trial_fail(trial, 0, cli_format("its world could not be made; standard error says why"));
  if (trial->suite->coverage) skulk_set_tracking(trial->world, SKULK_TRACK_HISTORY);
  return cli_trial_register(trial) || check(trial, SKULK_BAD_ARGUMENT);
}

static void judge_trouble(CliTrial *trial, const skulk_event *event) {
  bool expected = false;
  for (CliExpectation *expectation = trial->expectations; expectation; expectation = expectation->next) {
    if (expectation->kind != event->kind || !strstr(event->message, expectation->part)) continue;
    expectation->met = expected = true;
  }
  if (expected) return;
  const char *what = event->kind == SKULK_EVENT_FAULT ? "an actor faulted" : "a reload was refused";
  cli_trial_fail(trial, event->actor,
                 cli_format("%s: %s\n%s", what, event->message, event->traceback ? event->traceback : ""));
}

static void begin_action(CliTrial *trial, const skulk_event *event) {
  double seconds = skulk_to_number(skulk_field(option(trial, "actions"), event->name), 0);
  int64_t ticks = (int64_t)fmin(round(seconds / skulk_dt(trial->world)), 0x1p53);
  trial->actions = cli_resize(trial->actions, trial->action_count + 1, sizeof *trial->actions);
  trial->actions[trial->action_count++] = (CliAction){event->action, event->tick + ticks};
}

/* Ends the actions whose scripts should wake in the next tick. One that was cancelled is simply not found. */
static void finish_actions(CliTrial *trial) {
  size_t kept = 0;
  for (size_t i = 0; i < trial->action_count; i++) {
    if (trial->actions[i].due > skulk_tick(trial->world) + 1) {
      trial->actions[kept++] = trial->actions[i];
    } else {
      skulk_finish_action(trial->world, trial->actions[i].action, NULL);
    }
  }
  trial->action_count = kept;
}

static void take_event(CliTrial *trial, const skulk_event *event) {
  if (event->kind == SKULK_EVENT_RESTART) {
    if (skulk_tick(trial->world) > 0 || trial->declared > trial->suite->count) {
      cli_trial_fail(trial, 0,
                     cli_format("the world restarted, because a map or a file that the test requires changed"));
    }
  } else if (event->type && strcmp(event->type, ALARM) == 0 && event->kind != SKULK_EVENT_EMIT) {
    if (event->kind == SKULK_EVENT_FAULT) cli_trial_fail(trial, 0, cli_format("%s", event->message));
  } else {
    cli_journal_add_event(&trial->journal, event);
    if (event->kind == SKULK_EVENT_ACTION) begin_action(trial, event);
    if (event->kind == SKULK_EVENT_FAULT || event->kind == SKULK_EVENT_RELOAD_FAILED) judge_trouble(trial, event);
  }
}

/* Takes the status of a skulk_step() or skulk_advance(), and what happened in it. */
static bool take_events(CliTrial *trial, skulk_status status) {
  size_t count;
  const skulk_event *events = skulk_events(trial->world, &count);
  for (size_t i = 0; i < count; i++) take_event(trial, &events[i]);
  return check(trial, status) && !trial->failure;
}

static bool grant_requests(CliTrial *trial) {
  for (size_t i = 0; i < trial->input_count; i++) {
    check(trial, skulk_set_input(trial->world, trial->inputs[i].key.as.string, trial->inputs[i].value.as.number));
  }
  trial->input_count = 0;
  if (trial->wrote && !trial->failure) {
    skulk_status status = skulk_reload(trial->world);
    if (status == SKULK_OUT_OF_MEMORY) check(trial, status); /* a refusal is judged from its event */
  }
  trial->wrote = false;
  return take_events(trial, skulk_advance(trial->world, 0));
}

/* Runs the ticks that the case asked for, and then the case up to its next sleep. */
static bool sleep_and_wake(CliTrial *trial) {
  if (!trial->sleep)
    return cli_trial_fail(trial, 0, cli_format("the case stopped before its end; only t.ticks and its like may yield"));
  skulk_actor alarm;
  if (!check(trial, skulk_spawn(trial->world, ALARM, NULL, &alarm))) return false;
  int64_t most = (int64_t)fmin(skulk_to_number(option(trial, "max_ticks"), DEFAULT_MAX_TICKS), 0x1p53);
  for (; trial->sleep > 0; trial->sleep--) {
    if (skulk_tick(trial->world) >= most) {
      return cli_trial_fail(
          trial, 0,
          cli_format("the case has not ended after %" PRId64 " ticks; the option max_ticks allows more", most));
    }
    finish_actions(trial);
    if (!take_events(trial, skulk_step(trial->world))) return false;
  }
  return check(trial, skulk_despawn(trial->world, alarm));
}

void cli_trial_run(CliTrial *trial) {
  if (!check(trial, skulk_load_scene(trial->world, trial->suite->path)) || !trial->chosen) return;
  if (trial->declared != trial->suite->count) {
    cli_trial_fail(trial, 0, cli_format("the file must declare the same cases each time that it is loaded"));
  }
  while (grant_requests(trial) && !trial->finished) {
    if (!sleep_and_wake(trial)) return;
  }
  for (const CliExpectation *expectation = trial->expectations; expectation; expectation = expectation->next) {
    if (expectation->met) continue;
    const char *what = expectation->kind == SKULK_EVENT_FAULT ? "a fault" : "a refused reload";
    cli_trial_fail(trial, 0, cli_format("expected %s that says \"%s\", but none came", what, expectation->part));
  }
}

void cli_trial_close(CliTrial *trial) {
  skulk_destroy(trial->world);
  cli_files_free(&trial->files);
  cli_journal_free(&trial->journal);
  cli_list_free(&trial->owned);
  free(trial->inputs);
  free(trial->actions);
  free(trial->failure);
}
