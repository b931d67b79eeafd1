#include "os/program/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool interrupted; /* any thread may ask */

static void note_interrupt(int number) {
  (void)number;
  interrupted = true;
}

void sk_os_catch_interrupts(void) {
  struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  /* Under nohup a hang-up is ignored, and the run goes on. */
  struct sigaction hang_up;
  if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

bool sk_os_interrupted(void) { return interrupted; }
void sk_os_forget_interrupt(void) { interrupted = false; }
