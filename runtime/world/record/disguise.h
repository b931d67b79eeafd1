/* A recording goes with bug reports, so in its file each folder of an absolute path is replaced by a short hash of its
 * name. The path keeps its shape, so whatever a replay derives from it has the same disguise as the original had. */
#ifndef SK_WORLD_RECORD_DISGUISE_H
#define SK_WORLD_RECORD_DISGUISE_H

#include "script/code/sources.h"
#include "world/record/entry.h"

/* A file's path, in disguise. Doing it twice changes nothing. */
void sk_disguise(char out[SK_MAX_PATH], const char *path);
/* `path` as seen from `folder`, with the true name of each disguised folder that this machine has. */
bool sk_undisguise(const SkSources *sources, char out[SK_MAX_PATH], const char *folder, const char *path);

/* Whether the entry's `name` is a path. */
bool sk_entry_has_path(const SkEntry *entry);
/* Appends whole entries as a file should hold them. */
void sk_disguise_entries(const SkSources *sources, SkBuffer *out, SkReader entries);

#endif
