/* Finding, reading and making the user's files. A function that returns false has printed why. */
#ifndef SK_CLI_COMMON_DISK_H
#define SK_CLI_COMMON_DISK_H

#include "cli/common/text.h"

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
