#include "os/program/location.h"

#include "os/folders.h"
#include "os/windows/system.h"

bool sk_os_program_path(char out[SK_MAX_PATH]) {
  wchar_t wide[SK_MAX_PATH];
  char path[SK_MAX_PATH];
  DWORD length = GetModuleFileNameW(NULL, wide, SK_MAX_PATH);
  return length > 0 && length < SK_MAX_PATH && sk_windows_narrow(wide, path, sizeof path) && sk_os_real_path(path, out);
}

bool sk_os_enter_folder(const char *path) {
  SkWidePath wide;
  return sk_windows_widen(path, &wide) && SetCurrentDirectoryW(wide.text);
}
