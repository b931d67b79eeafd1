#include "os/outputs.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/assert.h"
#include "os/drafts.h"
#include "os/folders.h"
#include "os/posix/refusal.h"
#include "os/posix/write.h"

enum { MAX_LINKS = 40, LONGEST_PATH = 4096 };

/* Where a path leads once its last part is no link. */
typedef struct Destination {
  char folder[LONGEST_PATH]; /* ends in a slash */
  char name[256];
} Destination;

static bool fail_to_write(SkError *error, const char *path, SkFileKind kind, int code) {
  SkOsReason reason;
  sk_posix_refuse(&reason, code);
  return sk_fail(error, SKULK_IO_ERROR, "cannot write the %s %s: %s", sk_file_kind_name(kind), path, reason.text);
}

/* Here and below, an int is an errno or 0. */
static int find_destination(const char *path, Destination *found) {
  char *whole = found->folder, target[LONGEST_PATH];
  if (snprintf(whole, LONGEST_PATH, "%s%s", path[0] == '/' ? "" : "./", path) >= LONGEST_PATH) return ENAMETOOLONG;
  for (int links = 0; links < MAX_LINKS; links++) {
    char *name = strrchr(whole, '/') + 1;
    ssize_t length = readlink(whole, target, sizeof target);
    if (length <= 0) {
      if (strlen(name) >= sizeof found->name) return ENAMETOOLONG;
      memcpy(found->name, name, strlen(name) + 1);
      *name = '\0';
      return found->name[0] ? 0 : ENOENT;
    }
    if (target[0] == '/') name = whole;
    if (name - whole + length >= LONGEST_PATH) return ENAMETOOLONG;
    memcpy(name, target, (size_t)length);
    name[length] = '\0';
  }
  return ELOOP;
}

bool sk_os_same_output(const char *a, const char *b) {
  Destination first, second;
  return sk_os_same_file(a, b) ||
         (!find_destination(a, &first) && !find_destination(b, &second) && strcmp(first.name, second.name) == 0 &&
          sk_os_same_file(first.folder, second.folder));
}

static int read_start(const char *path, SkFileStart *start) {
  int file = open(path, O_RDWR | O_CLOEXEC); /* so that a file which was made read-only is refused */
  if (file < 0) return errno;
  int code = read(file, start->bytes, sizeof start->bytes - 1) < 0 ? errno : 0;
  close(file);
  return code;
}

static bool is_placeholder(const char *path, const Destination *destination, const struct stat *facts) {
  return facts->st_size == 0 && facts->st_nlink <= 1 && !sk_names_a_script(path, destination->name);
}

/* `old->st_mode` is 0 if there is no file yet. */
static bool check(const char *path, SkFileKind kind, Destination *destination, struct stat *old, SkError *error) {
  const char *what = sk_file_kind_name(kind);
  if (stat(path, old) != 0) {
    if (errno != ENOENT) return fail_to_write(error, path, kind, errno);
    old->st_mode = 0;
  } else if (S_ISDIR(old->st_mode)) {
    return fail_to_write(error, path, kind, EISDIR);
  } else if (!S_ISREG(old->st_mode)) {
    return kind == SK_FILE_TRACE || kind == SK_FILE_SCREENSHOT ||
           sk_fail(error, SKULK_IO_ERROR, "cannot write the %s %s: it is not a regular file", what, path);
  }
  SkFileStart start = {0};
  int code = find_destination(path, destination);
  if (!code && old->st_mode) code = read_start(path, &start);
  bool needs_folder = !old->st_mode || kind == SK_FILE_SAVE || kind == SK_FILE_RECORDING;
  if (!code && needs_folder && faccessat(AT_FDCWD, destination->folder, W_OK, AT_EACCESS) != 0) code = errno;
  if (code) return fail_to_write(error, path, kind, code);
  return !old->st_mode || sk_file_kind(&start) == kind || is_placeholder(path, destination, old) ||
         sk_fail(error, SKULK_IO_ERROR, SK_WOULD_OVERWRITE, what, path, what);
}

bool sk_os_check_output(const char *path, SkFileKind kind, SkError *error) {
  Destination destination;
  struct stat old;
  return check(path, kind, &destination, &old, error);
}

/* ---- Drafts. Each is locked while its writer lives. ---- */

static bool is_still_called(int file, int folder, const char *name) {
  struct stat opened, named;
  return fstat(file, &opened) == 0 && fstatat(folder, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

static void remove_if_abandoned(void *user, const char *name) {
  int folder = *(const int *)user;
  if (!sk_is_draft(name)) return;
  int file = openat(folder, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  if (flock(file, LOCK_EX | LOCK_NB) == 0 && is_still_called(file, folder, name)) unlinkat(folder, name, 0);
  close(file);
}

typedef struct Draft {
  int file;
  SkDraftName name;
} Draft;

static int begin_draft(int folder, mode_t mode, Draft *draft) {
  for (int attempt = 0; attempt < SK_MAX_DRAFTS; attempt++) {
    draft->name = sk_draft_name((long)getpid(), attempt);
    draft->file = openat(folder, draft->name.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (draft->file < 0 && errno != EEXIST) return errno;
    if (draft->file < 0) continue;
    /* Until it is locked, another writer may take it for abandoned. */
    bool taken = flock(draft->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && is_still_called(draft->file, folder, draft->name.text)) return 0;
    close(draft->file);
  }
  return EEXIST;
}

/* As far as it is allowed: only root gives a file away, and some file systems have no modes. */
static void copy_rights(int file, const struct stat *old) {
  (void)!fchown(file, (uid_t)-1, old->st_gid);
  (void)!fchown(file, old->st_uid, (gid_t)-1);
  (void)fchmod(file, old->st_mode & 0777);
}

static int replace_in(int folder, const char *name, const struct stat *old, const void *bytes, size_t count) {
  Draft draft;
  int code = begin_draft(folder, old->st_mode ? 0600 : 0666, &draft);
  if (code) return code;
  if (old->st_mode) copy_rights(draft.file, old);
  if (!sk_posix_write_all(draft.file, bytes, count) || fsync(draft.file) != 0 ||
      renameat(folder, draft.name.text, folder, name) != 0) {
    code = errno;
    unlinkat(folder, draft.name.text, 0);
  }
  close(draft.file);
  /* The rename outlasts a power cut only once the folder is synced. EINVAL is a file system with no such thing. */
  return !code && fsync(folder) != 0 && errno != EINVAL ? errno : code;
}

bool sk_os_replace(const char *path, SkFileKind kind, const void *bytes, size_t count, SkError *error) {
  SK_ASSERT(kind == SK_FILE_SAVE || kind == SK_FILE_RECORDING);
  Destination destination;
  struct stat old;
  if (!check(path, kind, &destination, &old, error)) return false;
  int folder = open(destination.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return fail_to_write(error, path, kind, errno);
  sk_os_list(destination.folder, remove_if_abandoned, &folder);
  int code = replace_in(folder, destination.name, &old, bytes, count);
  close(folder);
  return !code || fail_to_write(error, path, kind, code);
}
