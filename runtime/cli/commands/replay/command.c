/* skulk replay: a recording, checked by its hashes or set against other scripts. */
#include <inttypes.h>
#include <skulk/inspect.h>
#include <skulk/record.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/commands/replay/divergence.h"
#include "cli/output/progress.h"
#include "cli/session/session.h"
#include "os/clock.h"
#include "os/folders.h"
#include "os/program/signals.h"

#ifdef SKULK_HAS_VIEW
#include "cli/commands/play/play.h"
#endif

static const double SEEK_SLICE = 0.05;

typedef struct Replay {
  const char *path, *against;
  int64_t seek;
  bool play;
  bool excused; /* it has been said that an old recording's hashes do not match */
  CliSession session;
  skulk_world *recorded; /* with --against: the run as it was, beside the session's */
} Replay;

static skulk_timeline timeline_of(skulk_world *world) {
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_get_timeline(world, &timeline);
  return timeline;
}

static bool fail(Replay *replay, int status, char *message) {
  cli_session_fail(&replay->session, status, message);
  free(message);
  return false;
}

/* The library's log says why not. */
static bool open_world(Replay *replay, const char *scripts, bool quiet, skulk_world **world) {
  skulk_options callbacks = replay->session.setup.options;
  callbacks.size = sizeof callbacks;
  if (!callbacks.log) callbacks.log = cli_log;
  if (quiet) callbacks.log = NULL;
  skulk_replay_options options = {.size = sizeof options,
                                  .path = replay->path,
                                  .world = &callbacks,
                                  .scripts = scripts,
                                  .scripts_as_reload = replay->seek > 0};
  if (skulk_replay(&options, world) == SKULK_OK) return true;
  replay->session.status = CLI_BAD_INPUT;
  return quiet && cli_fail("%s: it could not be opened a second time", replay->path);
}

static bool seek(Replay *replay, skulk_world *world) {
  CliProgress progress = {.label = "Seeking", .total = (uint64_t)replay->seek};
  /* The inspector will want the history that the keyframes hold. */
  skulk_status status = replay->play ? skulk_set_tracking(world, SKULK_TRACK_HISTORY) : SKULK_OK;
  for (int64_t at = 0; at < replay->seek && !status && !sk_os_interrupted(); at = timeline_of(world).position) {
    cli_progress_show(&progress, (uint64_t)at);
    status = skulk_seek(world, replay->seek, SEEK_SLICE);
  }
  cli_progress_end(&progress);
  return !status || fail(replay, CLI_BAD_INPUT, cli_format("--seek: %s", skulk_error(world)));
}

static bool open_replay(Replay *replay) {
  CliSession *session = &replay->session;
  if (replay->against && !sk_os_is_folder(replay->against))
    return fail(replay, CLI_BAD_INPUT, cli_format("--against %s: there is no such folder", replay->against));
  if (!cli_session_check_outputs(session, replay->path)) return false;
  if (!open_world(replay, replay->against, false, &session->world) || !seek(replay, session->world)) return false;
  if (replay->against && !replay->play) {
    if (!open_world(replay, NULL, true, &replay->recorded) || !seek(replay, replay->recorded)) return false;
    skulk_advance(replay->recorded, 0);
  }
  skulk_timeline timeline = timeline_of(session->world);
  if (timeline.cut) {
    cli_print(stderr, "warning: %s was cut short, as when a game is killed; it plays for %" PRId64 " tick%s\n",
              replay->path, timeline.length, cli_plural((uint64_t)timeline.length));
  }
  session->replay = true;
  return cli_session_start(session);
}

/* Where standard output carries JSON it carries nothing else. */
static FILE *verdict_stream(const CliSession *session) {
  return session->stats || session->trace.json.out == stdout ? stderr : stdout;
}

/* The first release took its mathematics from the system, so its hashes held only on the machine that made them. */
static bool is_of_first_release(const skulk_timeline *timeline) { return timeline->format == 1; }

/* Such a recording still serves as a test of edits, since this release runs both sides. */
static bool excuse_mismatch(Replay *replay, const skulk_timeline *timeline) {
  if (!replay->against || !is_of_first_release(timeline)) return false;
  if (!replay->excused) {
    cli_print(stderr,
              "warning: %s is of an older release, and its hashes do not match from tick %" PRId64
              "; the scripts are compared with how this release plays it\n",
              replay->path, timeline->mismatch_tick);
  }
  replay->excused = true;
  return true;
}

/* Whether the recorded run has been true to its hashes. */
static bool check_hashes(Replay *replay, skulk_world *world) {
  skulk_timeline timeline = timeline_of(world);
  if (!timeline.mismatched || excuse_mismatch(replay, &timeline)) return true;
  FILE *out = verdict_stream(&replay->session);
  fprintf(out, "Mismatch at tick %" PRId64, timeline.mismatch_tick);
  if (timeline.mismatch_position != timeline.mismatch_tick)
    fprintf(out, " (%" PRId64 " ticks into the recording)", timeline.mismatch_position);
  fputs(": the replay does not match the recorded hash.\n", out);
  if (timeline.matched_tick + 1 < timeline.mismatch_tick)
    fprintf(out, "  The whole world was last hashed, and matched, at tick %" PRId64 ".\n", timeline.matched_tick);
  if (is_of_first_release(&timeline)) {
    fputs(
        "  It is in format 1, from a release whose mathematics and physics differ a little from this one's.\n"
        "  Its input still plays to the end, and --against still compares scripts. Record again to be exact.\n",
        out);
  } else {
    cli_print(out, "  It was recorded by Skulk %s, and this is %s. A run is exact on the same release.\n",
              timeline.version, skulk_version());
  }
  CliJson *json = &replay->session.trace.json;
  if (json->out) {
    cli_trace_record(json, timeline.mismatch_tick, "mismatch", 0, NULL);
    cli_json_close(json, '}');
  }
  if (!replay->session.status) replay->session.status = CLI_FAILED;
  return false;
}

static bool lacks_a_file(Replay *replay) {
  const char *missing = timeline_of(replay->session.world).missing_file;
  return missing[0] && !fail(replay, CLI_FAILED,
                             cli_format("the recording needs %s, which is missing from %s", missing, replay->against));
}

static bool diverges(Replay *replay) {
  CliSession *session = &replay->session;
  if (!replay->recorded) return false;
  if (!check_hashes(replay, replay->recorded) || lacks_a_file(replay)) return true;
  if (!cli_report_divergence(replay->recorded, session->world, verdict_stream(session), &session->trace)) return false;
  if (!session->status) session->status = CLI_FAILED;
  return true;
}

static void run_headless(Replay *replay) {
  CliSession *session = &replay->session;
  double began = sk_os_seconds();
  while (!diverges(replay)) {
    skulk_timeline timeline = timeline_of(session->world);
    if (cli_session_done(session) || timeline.position >= timeline.length) break;
    if (session->watch) sk_os_sleep(began + (double)session->steps * skulk_dt(session->world) - sk_os_seconds());
    if (replay->recorded) skulk_step(replay->recorded);
    double start = sk_os_seconds();
    skulk_status status = skulk_step(session->world);
    /* A heap that filled up then is meant to fill up now. */
    cli_session_after_tick(session, status == SKULK_LIMIT ? SKULK_OK : status, sk_os_seconds() - start);
  }
  if (session->status || !check_hashes(replay, session->world)) return;
  skulk_timeline timeline = timeline_of(session->world);
  if (replay->against && !timeline.scripts_used) {
    fail(replay, CLI_BAD_INPUT,
         cli_format("--against %s: it holds none of the files that the recording used; give the scene's folder, or a "
                    "folder of its scripts",
                    replay->against));
    return;
  }
  fprintf(verdict_stream(session), "Replayed %" PRId64 " of %" PRId64 " tick%s: %s.\n", timeline.position,
          timeline.length, cli_plural((uint64_t)timeline.length),
          replay->against ? "every actor behaves as recorded" : "every hash matches");
}

int cli_replay(int argc, char **argv) {
  CliParser parser = {
      .operands = "FILE",
      .about =
          "Runs a recording again, with no need of its scripts, and checks it against its hashes.\n"
          "With --against it gives the same input to other scripts, and reports the first actor to behave differently.",
      .least = 1,
      .most = 1,
  };
  Replay replay = {0};
  CliSession *session = &replay.session;
  cli_flag(&parser, (CliFlag){"against", "DIR", "use the scripts now in this folder", .text = &replay.against});
  cli_flag(&parser, (CliFlag){"seek", "N", "start N ticks in; --against's scripts then arrive as a reload",
                              .integer = &replay.seek, .max = INT64_MAX});
  cli_flag(&parser, (CliFlag){"play", NULL, "show it in a window, where play goes on at its end", .on = &replay.play});
  cli_session_output_flags(session, &parser);
#ifdef SKULK_HAS_VIEW
  CliPlayer player = {0};
  cli_player_flags(&player, session, &parser);
#endif
  cli_flag(&parser,
           (CliFlag){"watch", NULL, "run in real time, and flush the trace every tick", .on = &session->watch});
  if (!cli_parse(&parser, argc, argv)) return parser.status;
  replay.path = parser.args[0];
#ifdef SKULK_HAS_VIEW
  replay.play |= session->outputs.screenshot != NULL;
  if (replay.play && open_replay(&replay)) {
    cli_player_run(&player, timeline_of(session->world).scene);
    check_hashes(&replay, session->world);
  }
#else
  if (replay.play) cli_session_fail(session, CLI_BAD_INPUT, "--play: this build has no viewer");
#endif
  if (!replay.play && open_replay(&replay)) run_headless(&replay);
  skulk_destroy(replay.recorded);
  return cli_session_close(session);
}
