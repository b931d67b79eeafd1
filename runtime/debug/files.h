/* Which of the editor's files is which of the world's scripts. One that is in no file here is served to it as text. */
#ifndef SK_DEBUG_FILES_H
#define SK_DEBUG_FILES_H

#include "debug/channel.h"
#include "script/code/sources.h"

/* The protocol's Source for a script. */
json_t *sk_describe_source(skulk_debugger *debugger, const char *path);
/* Reads a Source: the path of a file, or with `*is_served` that of a script. False if it has neither. */
bool sk_read_source(const skulk_debugger *debugger, const json_t *source, char path[SK_MAX_PATH], bool *is_served);

/* Null if the world has not read it. */
const SkSource *sk_loaded_source(const skulk_debugger *debugger, const char *path);
/* Whether a script is the editor's file at `path`, which held `text`. */
bool sk_source_is_file(const skulk_debugger *debugger, const SkSource *source, const char *path, const SkBuffer *text);

void sk_serve_source(SkEditorRequest *request);
void sk_files_free(skulk_debugger *debugger);

#endif
