/* The files that a test case sees: the disk, under those that it has written in memory. */
#ifndef SK_CLI_COMMANDS_TEST_FILES_H
#define SK_CLI_COMMANDS_TEST_FILES_H

#include <skulk/skulk.h>

#include "cli/common/text.h"

/* Set `folder` and zero the rest. */
typedef struct CliFiles {
  const char *folder;            /* the test file's, ending in a slash; or empty */
  struct CliWrittenFile *newest; /* a chain of every write */
  CliList scenes;                /* the names given to t.scene */
  CliList owned;
  char *last_read;
} CliFiles;

void cli_files_write(CliFiles *files, const char *name, const skulk_value *text);
/* Whether a case has written it, and the disk has no such file. */
bool cli_files_made_up(const CliFiles *files, const char *path);
/* As skulk_options' read_file. */
bool cli_files_read(CliFiles *files, const char *path, const void **data, size_t *size);
void cli_files_free(CliFiles *files);

#endif
