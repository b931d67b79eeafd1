#include "os/program/location.h"

#include <unistd.h>

#include "os/folders.h"

bool sk_os_enter_folder(const char *path) { return chdir(path) == 0; }

#ifdef __APPLE__
#include <mach-o/dyld.h>

bool sk_os_program_path(char out[SK_MAX_PATH]) {
  char path[SK_MAX_PATH];
  uint32_t size = sizeof path;
  return _NSGetExecutablePath(path, &size) == 0 && sk_os_real_path(path, out);
}
#else
bool sk_os_program_path(char out[SK_MAX_PATH]) { return sk_os_real_path("/proc/self/exe", out); }
#endif
