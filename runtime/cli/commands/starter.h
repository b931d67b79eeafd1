/* The files that `skulk new` writes. cmake/Embed.cmake makes the arrays; each ends in a null name. */
#ifndef SK_CLI_COMMANDS_STARTER_H
#define SK_CLI_COMMANDS_STARTER_H

#include <stddef.h>

typedef struct CliStarterFile {
  const char *name, *text;
  size_t size;
} CliStarterFile;

extern const CliStarterFile cli_starter_files[];    /* scripts/starter/ */
extern const CliStarterFile cli_annotation_files[]; /* scripts/annotations/ */
extern const CliStarterFile cli_library_files[];    /* scripts/lib/, so that an editor knows what `require` gives */

#endif
