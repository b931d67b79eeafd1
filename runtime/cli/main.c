#include <skulk/skulk.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/common/text.h"
#include "os/program/start.h"

#ifndef SKULK_HAS_VIEW
int cli_play(int argc, char **argv) {
  (void)argc;
  (void)argv;
#ifdef __EMSCRIPTEN__
  cli_fail("there is no window under Node. Open index.html, or use 'skulk run SCENE --watch --account'.");
#else
  cli_fail("this build has no viewer. Install SDL2 and build again, or use 'skulk run SCENE --watch --account'.");
#endif
  return CLI_BAD_INPUT;
}
#endif

typedef struct Command {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
} Command;

static const Command COMMANDS[] = {
    {"new", cli_new, "write a small game to start from, seen from above or from the side"},
    {"copy", cli_copy, "copy a demo or a bundled enemy into a folder of your own"},
    {"play", cli_play, "play a scene or the demos in a window, reloading scripts as they are saved"},
    {"run", cli_run, "run a scene with no window, and trace or time it"},
    {"check", cli_check, "validate scripts without running the game"},
    {"test", cli_test, "run behaviour tests"},
    {"replay", cli_replay, "run a recording again, or against edited scripts"},
    {"debug", cli_debug, "let an editor stop, step and rewind a game, by the Debug Adapter Protocol"},
    {"soak", cli_soak, "run many seeds, and report faults and stuck or flickering actors"},
    {"graph", cli_graph, "print a behaviour's states as Graphviz or Mermaid"},
    {"map", cli_map, "say what a Tiled or LDtk map holds and what becomes of it"},
};

static void print_help(FILE *out) {
  fputs("Skulk runs a 2D game's enemies, written in Lua.\n\nUsage: skulk COMMAND [FLAGS] ...\n\nCommands:\n", out);
  for (size_t i = 0; i < CLI_COUNT(COMMANDS); i++) fprintf(out, "  %-8s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
  fputs(
      "\nTo begin: 'skulk play' opens a menu of demos, and 'skulk copy showcase' gives you one to edit.\n"
      "'skulk COMMAND --help' lists a command's flags, and 'skulk --version' prints the version.\n"
      "Exit status: 0 fine, 1 an actor is left faulted or a check failed, 2 bad usage or unloadable input.\n",
      out);
}

static int run_command(int argc, char **argv) {
  CliHint hint = {.wrong = argv[0]};
  for (size_t i = 0; i < CLI_COUNT(COMMANDS); i++) {
    if (strcmp(argv[0], COMMANDS[i].name) == 0) return COMMANDS[i].run(argc, argv);
    cli_hint_offer(&hint, COMMANDS[i].name);
  }
  cli_hint_offer(&hint, "help");
  cli_hint_offer(&hint, "--help");
  cli_hint_offer(&hint, "--version");
  if (hint.best) {
    cli_fail("unknown command '%s'; did you mean '%s'?", argv[0], hint.best);
  } else if (cli_ends_with(argv[0], ".lua")) {
    cli_fail("unknown command '%s'; did you mean 'skulk run %s'?", argv[0], argv[0]);
  } else {
    cli_fail("unknown command '%s'; 'skulk --help' lists the commands", argv[0]);
  }
  return CLI_BAD_INPUT;
}

static bool asks_for_help(const char *word) {
  return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return CLI_BAD_INPUT;
  }
  if (strcmp(argv[1], "--version") == 0) {
    printf("skulk %s\n", skulk_version());
    return CLI_OK;
  }
  if (!asks_for_help(argv[1])) return run_command(argc - 1, argv + 1);
  if (argc > 2 && !asks_for_help(argv[2])) return run_command(2, (char *[]){argv[2], "--help", NULL});
  print_help(stdout);
  return CLI_OK;
}

static int run_and_flush(int argc, char **argv) {
  int status = dispatch(argc, argv);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  cli_fail("standard output could not be written");
  return CLI_BAD_INPUT;
}

int main(int argc, char **argv) { return sk_os_run_program(run_and_flush, argc, argv); }
