/* A world, run as the flags say: what `run` and `play` have in common.
 *
 *   CliSession session = {0};
 *   cli_session_flags(&session, &parser);
 *   if (cli_parse(&parser, argc, argv) && cli_session_open(&session, parser.args[0])) {
 *     while (!cli_session_done(&session)) cli_session_step(&session);
 *   }
 *   int status = cli_session_close(&session);
 *   return parser.status ? parser.status : status;
 *
 * A call that fails prints why, returns false, and makes the session done. */
#ifndef SK_CLI_SESSION_SESSION_H
#define SK_CLI_SESSION_SESSION_H

#include "base/error.h"
#include "cli/output/stats.h"
#include "cli/output/trace.h"
#include "cli/session/inputs.h"
#include "cli/session/outputs.h"
#include "cli/session/setup.h"

enum { CLI_ENDLESS = -1 };

typedef struct CliSession {
  /* From the flags. A command may change them before it opens the session. */
  CliSetup setup;
  CliInputs inputs;
  int64_t ticks; /* how many steps to take, or CLI_ENDLESS if the flag was not given */
  int64_t poses;
  CliOutputs outputs;
  bool seekable; /* keep a recording in memory */
  const char *load_path;
  bool watch; /* the session flushes every tick; the command calls skulk_watch() and keeps time */
  bool stats, account;
  bool replay; /* the command gives its own verdict, in which a faulted actor is no failure */

  skulk_world *world;
  char scene_folder[SK_MAX_PATH];
  int64_t steps; /* taken so far, which a restart does not reset */
  int status;    /* an exit status, once something has failed */
  bool started;
  bool unfit_to_save; /* the world failed, or the run never began: an older save is worth more */
  CliTrace trace;
  CliTimings timings;
} CliSession;

/* --ticks, --trace, --poses, --stats, --account and --watch: all that it takes to watch a world made elsewhere. */
void cli_session_output_flags(CliSession *session, CliParser *parser);
/* Those, with --input, --record, --load, --save and the flags of setup.h. */
void cli_session_flags(CliSession *session, CliParser *parser);

/* Makes the world, loads the scene and any save, and starts. */
bool cli_session_open(CliSession *session, const char *scene);
/* The parts of cli_session_open(), for a command that fills the world in another way. Starting opens the
 * trace, reports the events so far, and catches the signals that end a run. */
bool cli_session_check_outputs(CliSession *session, const char *input);
bool cli_session_create(CliSession *session);
bool cli_session_load(CliSession *session, const char *scene);
bool cli_session_start(CliSession *session);
/* Whether the screenshot would spare the pictures of the maps that are loaded now. Starting asks this too. */
bool cli_session_check_pictures(CliSession *session);

/* One tick: cli_session_before_tick(), a timed skulk_step(), and cli_session_after_tick(). */
bool cli_session_step(CliSession *session);
/* For a loop that calls skulk_step() itself: one call of each round every step. `seconds` is how long it took. */
bool cli_session_before_tick(CliSession *session);
bool cli_session_after_tick(CliSession *session, skulk_status status, double seconds);
/* Reports skulk_events(). Call it yourself only after skulk_advance(world, 0), as for a reload while paused. */
bool cli_session_report(CliSession *session);

/* Whether --ticks is reached, a signal has come, or something has failed. */
bool cli_session_done(const CliSession *session);
/* Prints a message, and ends the session with an exit status. */
bool cli_session_fail(CliSession *session, int status, const char *message);

/* Ends the trace, prints the stats or a summary, frees everything, and gives the exit status. Call it whatever failed.
 */
int cli_session_close(CliSession *session);

/* skulk_load_scene(), which also notes the scene's folder. A failure is left in skulk_error(). */
bool cli_session_load_scene(CliSession *session, const char *scene);
/* The host function "skulk.file", whose user is the session: the file that a type comes from, unless it is bundled. */
void cli_session_find_file(const skulk_call *call);

#endif
