/* Taking changed files into a running world. */
#ifndef SK_SCRIPT_CODE_RELOAD_H
#define SK_SCRIPT_CODE_RELOAD_H

#include "script/code/modules.h"

/* Whether the scene, or anything that it read, differs from what was last tried. If so, gives one such file. */
const char *sk_script_scene_change(SkScript *script);
/* The same, passing over the files that are `excused`. */
const char *sk_script_scene_change_besides(SkScript *script, bool (*excused)(const SkModule *module));
/* Reloads all else that changed, with an event for each attempt. False if any was refused. */
bool sk_script_reload(lua_State *L, SkError *error);
/* The event and the line in the log; `error` is null if it worked. */
void sk_report_reload(SkScript *script, const char *file, const SkError *error);

#endif
