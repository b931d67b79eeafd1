#include "cli/session/session.h"

#include <inttypes.h>
#include <skulk/inspect.h>
#include <skulk/record.h>
#include <skulk/save.h>
#include <string.h>

#include "base/path.h"
#include "cli/cli.h"
#include "cli/output/account.h"
#include "os/clock.h"
#include "os/program/signals.h"

void cli_session_output_flags(CliSession *session, CliParser *parser) {
  session->ticks = CLI_ENDLESS;
  const CliFlag flags[] = {
      {"ticks", "N", "stop after N ticks", .integer = &session->ticks, .max = INT64_MAX},
      {"trace", "FILE", "write what happens as JSON Lines; - is standard output", .text = &session->outputs.trace},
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
  cli_flag(parser,
           (CliFlag){"record", "FILE", "write a recording for 'skulk replay'", .text = &session->outputs.record});
  cli_flag(parser, (CliFlag){"load", "FILE", "start from a save of this scene; --ticks counts on from its tick",
                             .text = &session->load_path});
  cli_flag(parser, (CliFlag){"save", "FILE", "write a save when the run ends", .text = &session->outputs.save});
  cli_setup_flags(&session->setup, parser);
}

/* Ends the session for a reason that has been printed. */
static bool stop(CliSession *session, int status) {
  if (status > session->status) session->status = status;
  session->unfit_to_save |= status == CLI_FAILED || !session->steps;
  return false;
}

bool cli_session_fail(CliSession *session, int status, const char *message) {
  cli_fail("%s", message);
  return stop(session, status);
}

bool cli_session_create(CliSession *session) {
  if (cli_inputs_parse(&session->inputs)) session->world = cli_setup_world(&session->setup);
  /* In memory at first, so that a scene which does not load leaves an older recording alone. */
  if (session->world && (session->outputs.record || session->seekable) &&
      skulk_record(session->world, NULL) != SKULK_OK)
    return cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  return (session->world && cli_inputs_apply(&session->inputs, session->world, 0)) || stop(session, CLI_BAD_INPUT);
}

bool cli_session_check_outputs(CliSession *session, const char *input) {
  return cli_outputs_check(&session->outputs, input) || stop(session, CLI_BAD_INPUT);
}

bool cli_session_check_pictures(CliSession *session) {
  return cli_outputs_spare_pictures(&session->outputs, session->world) || stop(session, CLI_BAD_INPUT);
}

/* The scene's own events are passed over, since its actors never come to life. */
static bool load_save(CliSession *session) {
  return skulk_advance(session->world, 0) == SKULK_OK && skulk_load(session->world, session->load_path) == SKULK_OK;
}

bool cli_session_load_scene(CliSession *session, const char *scene) {
  char before[SK_MAX_PATH];
  memcpy(before, session->scene_folder, sizeof before);
  sk_path_folder(session->scene_folder, scene);
  if (skulk_load_scene(session->world, scene) == SKULK_OK) return true;
  memcpy(session->scene_folder, before, sizeof before);
  return false;
}

bool cli_session_load(CliSession *session, const char *scene) {
  if (skulk_register_function(session->world, "skulk.file", cli_session_find_file, session) != SKULK_OK ||
      !cli_session_load_scene(session, scene) || (session->load_path && !load_save(session))) {
    return cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  }
  return true;
}

bool cli_session_open(CliSession *session, const char *scene) {
  return cli_session_check_outputs(session, scene) && cli_session_create(session) && cli_session_load(session, scene) &&
         cli_session_start(session);
}

static bool open_recording(CliSession *session) {
  skulk_record_options options = {
      .size = sizeof options, .path = session->outputs.record, .seekable = session->seekable};
  return skulk_record(session->world, &options) == SKULK_OK || cli_fail("%s", skulk_error(session->world));
}

bool cli_session_start(CliSession *session) {
  if (!cli_session_check_pictures(session)) return false;
  if (session->outputs.record && !open_recording(session)) return stop(session, CLI_BAD_INPUT);
  if (session->poses && !session->outputs.trace)
    cli_log(NULL, SKULK_LOG_WARNING, "--poses does nothing without --trace");
  if (skulk_advance(session->world, 0) != SKULK_OK) {
    return cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  }
  sk_os_catch_interrupts();
  if (!cli_trace_open(&session->trace, session->outputs.trace)) return stop(session, CLI_BAD_INPUT);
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
  if (cli_trace_check(&session->trace, session->watch) && !ferror(stdout)) return true;
  session->status = CLI_BAD_INPUT; /* the reader has gone, but the world is sound */
  return false;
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
  if (!session->stats && !session->outputs.trace && !session->account) {
    uint64_t steps = (uint64_t)session->steps;
    fprintf(stderr, "Ran %" PRIu64 " tick%s (%g s of game time): %" PRIu64 " actor%s alive, %" PRIu64 " faulted.\n",
            steps, cli_plural(steps), (double)steps * skulk_dt(session->world), stats.actors, cli_plural(stats.actors),
            stats.faulted);
  }
  if (stats.faulted) stop(session, CLI_FAILED);
}

int cli_session_close(CliSession *session) {
  if (session->started && session->outputs.save && !session->unfit_to_save &&
      skulk_save(session->world, session->outputs.save) != SKULK_OK)
    cli_session_fail(session, CLI_BAD_INPUT, skulk_error(session->world));
  if (session->started) summarise(session);
  if (!cli_trace_close(&session->trace)) stop(session, CLI_BAD_INPUT);
  /* The log has said why. */
  if (session->outputs.record && skulk_stop_recording(session->world) == SKULK_IO_ERROR) stop(session, CLI_BAD_INPUT);
  skulk_destroy(session->world);
  session->world = NULL;
  cli_inputs_free(&session->inputs);
  cli_setup_free(&session->setup);
  return session->status;
}
