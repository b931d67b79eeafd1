/* Tells a script which file a type comes from, so that a game can say what to edit. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "cli/session/session.h"
#include "os/folders.h"

/* An absolute path keeps only its last folder: it has to fit on the screen, and it goes into recordings. */
static const char *shortened(const char *path) {
  if (!sk_path_is_absolute(path)) return path;
  const char *start = sk_path_name(path) - 1;
  while (start > path && start[-1] != '/') start--;
  return start;
}

void cli_session_find_file(const skulk_call *call) {
  const CliSession *session = call->user;
  const char *type = call->arg_count ? skulk_to_string(&call->args[0], NULL) : NULL;
  if (!type) {
    skulk_raise(call, "skulk.file takes the name of a type");
    return;
  }
  char *file = cli_format("%s.lua", type);
  for (size_t i = 0; type[i]; i++) {
    if (file[i] == '.') file[i] = '/';
  }
  char path[SK_MAX_PATH];
  const CliList *paths = &session->setup.paths;
  for (size_t i = 0; i <= paths->count; i++) {
    if (!sk_path_join(path, i ? paths->items[i - 1] : session->scene_folder, file) || !sk_os_exists(path)) continue;
    skulk_value result = skulk_string(shortened(path));
    skulk_return(call, &result);
    break;
  }
  free(file);
}
