/* The commands of `skulk`. To add one: write it in commands/, declare it below, and list it in main.c. */
#ifndef SK_CLI_CLI_H
#define SK_CLI_CLI_H

/* Exit statuses. */
enum {
  CLI_OK = 0,
  CLI_FAILED = 1,   /* an actor is left faulted, or a check failed */
  CLI_BAD_INPUT = 2 /* bad usage, input that cannot be loaded, or output that cannot be written */
};

#define CLI_COUNT(array) (sizeof(array) / sizeof *(array))

/* Each takes its own name as argv[0] and gives an exit status. */
int cli_run(int argc, char **argv);
int cli_play(int argc, char **argv);
int cli_replay(int argc, char **argv);
int cli_debug(int argc, char **argv);
int cli_soak(int argc, char **argv);
int cli_test(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_new(int argc, char **argv);
int cli_copy(int argc, char **argv);
int cli_graph(int argc, char **argv);
int cli_map(int argc, char **argv);

#endif
