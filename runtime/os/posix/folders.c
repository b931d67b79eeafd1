#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for realpath()

#include "os/folders.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "os/posix/refusal.h"

bool sk_os_exists(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0;
}

bool sk_os_is_link(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

bool sk_os_can_reach(const char *path, SkOsReason *reason) {
  struct stat facts;
  return stat(path, &facts) == 0 || sk_posix_refuse(reason, errno);
}

bool sk_os_is_folder(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool sk_os_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool sk_os_make_folder(const char *path, SkOsReason *reason) {
  return mkdir(path, 0777) == 0 || sk_posix_refuse(reason, errno);
}

bool sk_os_try_list(const char *folder, void (*visit)(void *user, const char *name), void *user, SkOsReason *reason) {
  DIR *entries = opendir(folder[0] ? folder : ".");
  if (!entries) return sk_posix_refuse(reason, errno);
  for (const struct dirent *entry; (entry = readdir(entries));) visit(user, entry->d_name);
  closedir(entries);
  return true;
}

bool sk_os_real_path(const char *path, char out[SK_MAX_PATH]) {
  char real[PATH_MAX];
  return realpath(path, real) && snprintf(out, SK_MAX_PATH, "%s", real) < SK_MAX_PATH;
}
