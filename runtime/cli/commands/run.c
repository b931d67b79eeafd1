/* skulk run: a scene with no window. */
#include <math.h>

#include "cli/cli.h"
#include "cli/session/session.h"
#include "os/clock.h"

enum { DEFAULT_TICKS = 600 };
static const double LONGEST_NAP = 0.025; /* so that a low tick rate does not slow the watching of files */
static const double LONGEST_CATCH_UP = 0.25;

static void run_in_real_time(CliSession *session) {
  double due = sk_os_seconds() + skulk_dt(session->world);
  while (!cli_session_done(session)) {
    sk_os_sleep(fmin(due - sk_os_seconds(), LONGEST_NAP));
    if (skulk_watch(session->world) != SKULK_OK) {
      cli_session_fail(session, CLI_FAILED, skulk_error(session->world));
    } else if (sk_os_seconds() >= due) {
      cli_session_step(session);
      due = fmax(due + skulk_dt(session->world), sk_os_seconds() - LONGEST_CATCH_UP);
    }
  }
}

int cli_run(int argc, char **argv) {
  CliParser parser = {
      .operands = "SCENE",
      .about =
          "Runs a scene with no window, as fast as it can, for 600 ticks unless --ticks says otherwise.\n"
          "With --watch it runs in real time, until --ticks or Ctrl-C.",
      .least = 1,
      .most = 1,
  };
  CliSession session = {0};
  cli_session_flags(&session, &parser);
  if (cli_parse(&parser, argc, argv) && cli_session_open(&session, parser.args[0])) {
    if (session.watch) run_in_real_time(&session);
    if (session.ticks == CLI_ENDLESS) session.ticks = DEFAULT_TICKS;
    while (!cli_session_done(&session)) cli_session_step(&session);
  }
  int status = cli_session_close(&session);
  return parser.status ? parser.status : status;
}
