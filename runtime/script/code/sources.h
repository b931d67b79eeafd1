/* Every file that a world has looked for, as it was when last taken. Scripts see files only through here, so what
 * they see changes only between ticks. It outlives a restart. */
#ifndef SK_SCRIPT_SOURCES_H
#define SK_SCRIPT_SOURCES_H

#include "base/map.h"
#include "base/path.h"

#define SK_BUNDLED_FOLDER "<bundled>"
/* A file called "*" and this holds the name of its folder's Tiled project, so that the search is recorded like a read.
 */
#define SK_PROJECT_ENDING ".tiled-project"
/* Likewise, a folder has an empty file of this name if it is a symbolic link. */
#define SK_LINK_SIGN "*link"
enum { SK_MAX_FILE_BYTES = 256 << 20, SK_MAX_SOURCES = 1 << 16 };

typedef struct SkSource {
  char *path;
  SkBuffer text;
  bool exists;
  bool supplied;    /* by the host, in place of any file */
  char *trouble;    /* why it cannot be read, if it is there; or null */
  uint64_t version; /* changes with the text, and is never that of another file */

  /* For the watcher. */
  uint64_t stamp;
  uint64_t sighted; /* a hash of different contents that have not been taken yet, or 0 */
  double sighted_at;
  bool missed;
} SkSource;

/* Comes between the sources and the files, for a recording. */
typedef struct SkSourceTap {
  void *user;                                                 /* null for no tap */
  bool (*read)(void *user, const char *path, SkError *error); /* in place of sk_sources_fetch() */
  void (*taken)(void *user, SkSource *source);                /* each time that it may have changed */
  /* In place of sk_sources_list(). */
  void (*list)(void *user, const char *first_folder, SkSuggestion *suggestion, char room[SK_MAX_PATH]);
  /* A path as recorded, by which a supplied source is known under any spelling. Null unless `elsewhere`. */
  void (*respell)(char out[SK_MAX_PATH], const char *path);
  bool elsewhere; /* `read` does not go to the paths that it is given */
} SkSourceTap;

/* Set `memory` and `options`, and zero the rest. */
typedef struct SkSources {
  SkMemory *memory;
  const skulk_options *options;
  SK_ARRAY(SkSource *) files;
  SkMap by_path;
  SK_ARRAY(char *) folders;
  uint64_t last_version;
  bool has_absolute_paths;
  SkBuffer scratch;
  SkSourceTap tap;
} SkSources;

/* Its `trouble`, less the path. */
static inline const char *sk_source_trouble(const SkSource *source) {
  size_t length = strlen(source->path);
  bool placed = strncmp(source->trouble, source->path, length) == 0 && strncmp(source->trouble + length, ": ", 2) == 0;
  return placed ? source->trouble + length + 2 : source->trouble;
}

/* Reads a real or bundled file into `scratch`. */
bool sk_sources_fetch(SkSources *sources, const char *path, SkError *error);

/* For sk_path_resolve(). A host's file reader has no links. */
SkLinks sk_sources_links(SkSources *sources);

/* Whether the real folders have no such file. False if files come from elsewhere. Nothing is read or recorded. */
bool sk_sources_lack(SkSources *sources, const char *path);

/* The file at `path`, which is read the first time that it is asked for. Null with no memory, or too many files. */
SkSource *sk_source(SkSources *sources, const char *path);
/* The same, failing with the reason if it is not there. */
SkSource *sk_source_needed(SkSources *sources, const char *path, SkError *error);
/* Null `text` goes back to the file. False with no memory. */
bool sk_source_supply(SkSources *sources, const char *path, const char *text, size_t size);

/* Looks for `name`: among what the host supplied, in `first_folder` if that is not null, in the script folders, and
 * among the bundled scripts. `except` is passed over. With `afresh`, each place is read again. */
SkSource *sk_source_search(SkSources *sources, const char *first_folder, const char *name, const SkSource *except,
                           bool afresh);
/* Offers the name of each script that such a search could find. `best` then points into `room`. */
void sk_sources_suggest(SkSources *sources, const char *first_folder, SkSuggestion *suggestion, char room[SK_MAX_PATH]);
/* The same, from the real folders. */
void sk_sources_list(SkSources *sources, const char *first_folder, SkSuggestion *suggestion, char room[SK_MAX_PATH]);

/* Takes every change now, and says whether there was one. A file that has gone keeps its text. */
bool sk_sources_refresh(SkSources *sources);
/* Takes the changes that have stood still for a moment, since editors save in steps. `missing` is told once of each
 * file that has been gone for a while. */
bool sk_sources_poll(SkSources *sources, double now, void (*missing)(void *user, const char *path), void *user);

void sk_sources_free(SkSources *sources);

#endif
