#include "os/program/user.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/folders.h"
#include "os/windows/system.h"

bool sk_os_may_write_in(const char *folder) {
  SkWidePath wide;
  if (!sk_windows_widen(folder, &wide)) return false;
  HANDLE opened = CreateFileW(wide.text, FILE_ADD_FILE, SK_WINDOWS_SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return opened != INVALID_HANDLE_VALUE && CloseHandle(opened);
}

char *sk_os_user_folder_for(const char *name, const char *folder) {
  char root[SK_MAX_PATH], whole[SK_MAX_PATH];
  const wchar_t *wide_root = _wgetenv(L"LOCALAPPDATA");
  if (!wide_root || !sk_windows_narrow(wide_root, root, sizeof root) || !sk_os_real_path(folder, whole)) return NULL;
  /* A drive becomes a folder: "C:/games" is "/C/games". */
  if (whole[1] == ':') {
    whole[1] = whole[0];
    whole[0] = '/';
  }
  size_t size = strlen(root) + strlen(name) + strlen(whole) + 2;
  char *path = malloc(size);
  if (path) (void)snprintf(path, size, "%s/%s%s", root, name, whole);
  return path;
}
