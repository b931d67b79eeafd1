/* The files that are compiled into the command, and the writing of them into a user's folder. */
#ifndef SK_CLI_COMMON_KIT_H
#define SK_CLI_COMMON_KIT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct CliKitFile {
  const char *name, *bytes; /* a zero follows the bytes */
  size_t size;
} CliKitFile;

/* cmake/Embed.cmake makes these. Each is sorted, and ends in a null name. */
extern const CliKitFile cli_starter_files[];    /* scripts/starter/ */
extern const CliKitFile cli_annotation_files[]; /* scripts/annotations/ */
extern const CliKitFile cli_library_files[];    /* scripts/lib/, so that an editor knows what `require` gives */
extern const CliKitFile cli_enemy_files[];      /* scripts/enemies/ */
extern const CliKitFile cli_demo_files[];       /* the games in demos/ */

/* What is to be written. All zeros is empty. */
typedef struct CliKit {
  CliKitFile *files; /* with names of their own, from the user's folder */
  size_t count;
} CliKit;

/* Adds the files whose names start with `from`, with `to` in its place. */
void cli_kit_add(CliKit *kit, const CliKitFile *files, const char *from, const char *to);
/* Adds the settings and annotations for the Lua language server, and a launch configuration if `folder` has none. */
void cli_kit_add_editor_files(CliKit *kit, const char *folder);

/* Writes nothing if any of the files is there already. It frees the kit. False means that it has printed why. */
bool cli_kit_write(CliKit *kit, const char *folder);

/* Quotes for a path that a shell would split, or else nothing. */
const char *cli_quote_for(const char *path);

#endif
