/* What the command asks of the operating system. A function that returns false has printed why. */
#ifndef SK_CLI_SYSTEM_H
#define SK_CLI_SYSTEM_H

#include "text.h"

/* Seconds on a clock that never goes back. */
double cli_seconds(void);
/* A signal ends the sleep early. */
void cli_sleep(double seconds);

/* Makes a closed pipe, or a file past its size limit, a failed write and not the end of the process. */
void cli_survive_failed_writes(void);
/* From now on SIGINT and SIGTERM only make cli_interrupted() true. */
void cli_catch_interrupts(void);
bool cli_interrupted(void);
void cli_forget_interrupt(void);

/* These four print nothing. */
bool cli_exists(const char *path);
bool cli_is_folder(const char *path);
bool cli_same_file(const char *a, const char *b);
/* The bytes of a regular file and a zero after them, to be freed; or null. */
char *cli_read_file(const char *path, size_t *size);

/* Adds `path` if it is a file. If it is a folder, adds the files under it whose names end in `ending`, sorted, leaving
 * out hidden ones; finding none is an error. */
bool cli_find_files(const char *path, const char *ending, CliList *found);

/* The name of the first visible file that matches a folder, a star and an ending, to be freed; or null. */
char *cli_first_match(const char *pattern);

bool cli_make_folders_above(const char *path);
/* Writes a new file, making the folders above it. It never replaces one. */
bool cli_create_file(const char *path, const char *bytes, size_t size);

#endif
