#include "os/program/start.h"

#include <signal.h>

int sk_os_run_program(int (*program)(int argc, char **argv), int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  return program(argc, argv);
}
