#include "cli/session/session.h"

#include <inttypes.h>
#include <skulk/inspect.h>
#include <skulk/record.h>
#include <skulk/save.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output/account.h"
#include "os/clock.h"
#include "os/folders.h"
#include "os/program/signals.h"
#include "os/program/streams.h"

void cli_session_output_flags(CliSession *session, CliParser *parser) {
  session->ticks = CLI_ENDLESS;
  const CliFlag flags[] = {
      {"ticks", "N", "stop after N ticks", .integer = &session->ticks, .max = INT64_MAX},
      {"trace", "FILE", "write what happens as JSON Lines; - is standard output", .text = &session->trace_path},
      {"poses", "N", "add each body's pose and the world's hash to the trace every N ticks", .integer = &session->poses,
       .min = 1, .max = INT64_MAX},
      {"stats", NULL, "end with one stats record on standard output", .on = &session->stats},
      {"account", NULL, "tell in words what each actor does", .on = &session->account},
      {"watch", NULL, "run in real time, reload changed files, flush the trace every tick", .on = &session->watch},
  };
  for (size_t i = 0; i < CLI_COUNT(flags); i++) cli_flag(parser, flags[i]);
}

void cli_session_flags(CliSession *session, CliParser *parser) {
  cli_session_output_flags(session, parser);
  cli_flag(parser,
           (CliFlag){"input", "NAME=VALUE[@TICK]", "set world:input(NAME), from the start or from a tick (repeatable)",
                     .list = &session->inputs.texts});
  cli_flag(parser, (CliFlag){"record", "FILE", "write a recording for 'skulk replay'", .text = &session->record_path});
  cli_flag(parser, (CliFlag){"load", "FILE", "start from a save of this scene; --ticks counts on from its tick",
                             .text = &session->load_path});
  cli_flag(parser, (CliFlag){"save", "FILE", "write a save when the run ends", .text = &session->save_path});
  cli_setup_flags(&session->setup, parser);
}

/* Ends the session for a reason that has been printed. */
static bool stop(CliSession *session, int status) {
  if (status > session->status) session->status = status;
  return false;
}

bool cli_session_fail(CliSession *session, int status, const char *message) {
  cli_fail("%s", message);
  return stop(session, status);
}

bool cli_session_create(CliSession *session) {
  if (cli_inputs_parse(&session->inputs)) session->world = cli_setup_world(&session->setup);
  /* In memory at first, so that a scene which does not load leaves an older recording alone. */
  if (session->world && (session->record_path || session->seekable) && skulk_record(session->world, NULL) != SKULK_OK)
    return cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  return (session->world && cli_inputs_apply(&session->inputs, session->world, 0)) || stop(session, CLI_BAD_INPUT);
}

static bool check_save_path(const CliSession *session, const char *scene) {
  const char *save = session->save_path, *load = session->load_path, *trace = session->trace_path;
  if (save && (sk_os_same_file(save, scene) || (cli_ends_with(save, ".lua") && sk_os_exists(save))))
    return cli_fail("the save would overwrite %s; give --save another name", save);
  if (trace &&
      ((load && sk_os_same_file(trace, load)) || (save && (strcmp(trace, save) == 0 || sk_os_same_file(trace, save)))))
    return cli_fail("the trace would overwrite the save %s; give --trace another name", trace);
  return true;
}

/* The scene's own events are passed over, since its actors never come to life. */
static bool load_save(CliSession *session) {
  return skulk_advance(session->world, 0) == SKULK_OK && skulk_load(session->world, session->load_path) == SKULK_OK;
}

bool cli_session_open(CliSession *session, const char *scene) {
  const char *trace = session->trace_path;
  if (trace && (sk_os_same_file(trace, scene) || (cli_ends_with(trace, ".lua") && sk_os_exists(trace)))) {
    cli_fail("the trace would overwrite %s; give --trace another name", trace);
    return stop(session, CLI_BAD_INPUT);
  }
  if (!check_save_path(session, scene)) return stop(session, CLI_BAD_INPUT);
  if (!cli_session_create(session)) return false;
  if (skulk_load_scene(session->world, scene) != SKULK_OK || (session->load_path && !load_save(session))) {
    return cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  }
  return cli_session_start(session);
}

static bool may_hold_a_recording(const char *path) {
  static const char magic[] = "SKULKREC";
  char start[sizeof magic - 1];
  FILE *file = sk_os_is_folder(path) ? NULL : sk_os_open_stream(path, "r+b");
  size_t size = file && fseek(file, 0, SEEK_SET) == 0 ? fread(start, 1, sizeof start, file) : 0;
  if (file) fclose(file);
  return memcmp(start, magic, size) == 0;
}

static bool open_recording(CliSession *session) {
  const char *path = session->record_path, *trace = session->trace_path;
  if (strcmp(path, "-") == 0) return cli_fail("--record needs a file, and cannot write to standard output");
  if (trace && (strcmp(path, trace) == 0 || sk_os_same_file(path, trace)))
    return cli_fail("--record and --trace name the same file");
  if (session->save_path && (strcmp(path, session->save_path) == 0 || sk_os_same_file(path, session->save_path)))
    return cli_fail("--record and --save name the same file");
  if (!may_hold_a_recording(path)) return cli_fail("%s is not a recording, and --record would overwrite it", path);
  skulk_record_options options = {.size = sizeof options, .path = path, .seekable = session->seekable};
  return skulk_record(session->world, &options) == SKULK_OK || cli_fail("%s", skulk_error(session->world));
}

bool cli_session_start(CliSession *session) {
  if (session->record_path && !open_recording(session)) return stop(session, CLI_BAD_INPUT);
  if (session->poses && !session->trace_path) cli_log(NULL, SKULK_LOG_WARNING, "--poses does nothing without --trace");
  if (skulk_advance(session->world, 0) != SKULK_OK) {
    return cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  }
  sk_os_catch_interrupts();
  if (!cli_trace_open(&session->trace, session->trace_path)) return stop(session, CLI_BAD_INPUT);
  bool ok = cli_session_report(session);
  session->started = true;
  return ok;
}

/* Where standard output carries JSON it carries nothing else. */
static FILE *account_stream(const CliSession *session) {
  return session->stats || session->trace.json.out == stdout ? stderr : stdout;
}

static void write_events(CliSession *session) {
  size_t count;
  const skulk_event *events = skulk_events(session->world, &count);
  for (size_t i = 0; i < count; i++) {
    cli_trace_event(&session->trace, &events[i]);
    if (session->account) cli_account_event(account_stream(session), session->world, &events[i]);
  }
}

static bool check_output(CliSession *session) {
  if (session->account && session->watch) fflush(stdout);
  return (cli_trace_check(&session->trace, session->watch) && !ferror(stdout)) || stop(session, CLI_BAD_INPUT);
}

bool cli_session_report(CliSession *session) {
  write_events(session);
  return check_output(session);
}

bool cli_session_before_tick(CliSession *session) {
  skulk_timeline timeline = {.size = sizeof timeline};
  if (skulk_get_timeline(session->world, &timeline) == SKULK_OK && timeline.replaying) return true;
  return cli_inputs_apply(&session->inputs, session->world, skulk_tick(session->world) + 1) ||
         stop(session, CLI_BAD_INPUT);
}

bool cli_session_after_tick(CliSession *session, skulk_status status, double seconds) {
  session->steps++;
  cli_timings_add(&session->timings, seconds);
  write_events(session);
  if (status != SKULK_OK) return cli_session_fail(session, CLI_FAILED, skulk_error(session->world));
  if (session->poses && skulk_tick(session->world) % session->poses == 0)
    cli_trace_poses(&session->trace, session->world);
  return check_output(session);
}

bool cli_session_step(CliSession *session) {
  if (!cli_session_before_tick(session)) return false;
  double start = sk_os_seconds();
  skulk_status status = skulk_step(session->world);
  return cli_session_after_tick(session, status, sk_os_seconds() - start);
}

bool cli_session_done(const CliSession *session) {
  return session->status || sk_os_interrupted() || (session->ticks != CLI_ENDLESS && session->steps >= session->ticks);
}

/* The log counts the actors stopped at a line only now and then, so its last figure may be short. */
static void count_faults(skulk_world *world) {
  skulk_value facts;
  if (skulk_inspect_world(world, &facts) != SKULK_OK) return;
  const skulk_value *faults = skulk_field(&facts, "faults");
  for (size_t i = 0; i < faults->length; i++) {
    const skulk_value *fault = &faults->as.entries[i].value;
    double count = skulk_to_number(skulk_field(fault, "count"), 0);
    if (count < 2) continue;
    cli_print(stderr, "%s:%.0f: %.0f actors are left stopped here\n", skulk_to_string(skulk_field(fault, "file"), "?"),
              skulk_to_number(skulk_field(fault, "line"), 0), count);
  }
}

static void summarise(CliSession *session) {
  count_faults(session->world);
  skulk_stats stats = {.size = sizeof stats};
  skulk_get_stats(session->world, &stats);
  if (session->stats) cli_write_stats(stdout, session->world, &session->timings);
  if (session->replay) return;
  if (!session->stats && !session->trace_path && !session->account) {
    uint64_t steps = (uint64_t)session->steps;
    fprintf(stderr, "Ran %" PRIu64 " tick%s (%g s of game time): %" PRIu64 " actor%s alive, %" PRIu64 " faulted.\n",
            steps, cli_plural(steps), (double)steps * skulk_dt(session->world), stats.actors, cli_plural(stats.actors),
            stats.faulted);
  }
  if (stats.faulted) stop(session, CLI_FAILED);
}

int cli_session_close(CliSession *session) {
  if (session->started && session->save_path && !session->status &&
      skulk_save(session->world, session->save_path) != SKULK_OK)
    cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  if (session->started) summarise(session);
  if (!cli_trace_close(&session->trace)) stop(session, CLI_BAD_INPUT);
  /* The log has said why. */
  if (session->record_path && skulk_stop_recording(session->world) == SKULK_IO_ERROR) stop(session, CLI_BAD_INPUT);
  skulk_destroy(session->world);
  session->world = NULL;
  cli_inputs_free(&session->inputs);
  cli_setup_free(&session->setup);
  return session->status;
}
