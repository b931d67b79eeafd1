#include "cli/output/progress.h"

#include <inttypes.h>
#include <stdio.h>

#include "os/clock.h"
#include "os/program/streams.h"

static const double PATIENCE = 0.2, REDRAW_INTERVAL = 0.1;

void cli_progress_show(CliProgress *progress, uint64_t done) {
  static const char full[] = "##############################";
  const int width = (int)sizeof full - 1;
  double now = sk_os_seconds();
  if (progress->began == 0) progress->began = now;
  if (now - progress->began < PATIENCE || now - progress->drawn_at < REDRAW_INTERVAL || !sk_os_is_terminal(stderr))
    return;
  progress->drawn_at = now;
  progress->drawn = true;
  double part = progress->total ? (double)done / (double)progress->total : 1;
  fprintf(stderr, "\r%s [%-*.*s] %" PRIu64 "/%" PRIu64, progress->label, width, (int)(part * width), full, done,
          progress->total);
  if (part > 0) fprintf(stderr, ", %.0f s left", (now - progress->began) * (1 - part) / part);
  fputs("\033[K", stderr);
}

void cli_progress_end(CliProgress *progress) {
  if (progress->drawn) fputs("\r\033[K", stderr);
  progress->drawn = false;
}
