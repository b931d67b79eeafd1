#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "os/posix/refusal.h"
#include "os/posix/write.h"

/* The coarsest timestamps in common use, FAT's, step by two seconds. */
enum { STAMP_RESOLUTION_SECONDS = 2, READ_STEP = 4096 };

static bool fail_errno(SkError *error, const char *path, const char *doing, int code) {
  SkOsReason reason;
  sk_posix_refuse(&reason, code);
  bool missing = code == ENOENT || code == ENOTDIR || code == ENAMETOOLONG;
  return sk_fail_at(error, missing && strcmp(doing, "read") == 0 ? SKULK_NOT_FOUND : SKULK_IO_ERROR, path, 0,
                    "cannot %s it: %s", doing, reason.text);
}

static bool read_open_file(int file, const char *path, size_t limit, SkBuffer *contents, SkError *error) {
  struct stat facts;
  if (fstat(file, &facts) != 0) return fail_errno(error, path, "read", errno);
  if (!S_ISREG(facts.st_mode)) {
    return sk_fail_at(error, SKULK_IO_ERROR, path, 0, "it is %s",
                      S_ISDIR(facts.st_mode) ? "a folder, not a file" : "not a regular file");
  }
  for (size_t size = (size_t)facts.st_size; size <= limit; size = contents->count) {
    if (!SK_RESERVE(contents->memory, *contents, size + READ_STEP)) return sk_fail_memory(error);
    ssize_t got = read(file, contents->items + contents->count, contents->capacity - contents->count);
    if (got == 0) return true;
    if (got < 0 && errno != EINTR) return fail_errno(error, path, "read", errno);
    if (got > 0) contents->count += (size_t)got;
  }
  return sk_fail_at(error, SKULK_BAD_FILE, path, 0, "it is larger than %zu MB", limit >> 20);
}

bool sk_os_read(const char *path, size_t limit, SkBuffer *contents, SkError *error) {
  contents->count = 0;
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a pipe must not hang */
  if (file < 0) return fail_errno(error, path, "read", errno);
  bool whole = read_open_file(file, path, limit, contents, error);
  close(file);
  return whole;
}

uint64_t sk_os_stamp(const char *path) {
  struct stat facts;
  if (stat(path, &facts) != 0 || time(NULL) - facts.st_ctime <= STAMP_RESOLUTION_SECONDS) return 0;
  uint64_t stamp = sk_hash_u64((uint64_t)facts.st_ino, (uint64_t)facts.st_size);
  return sk_hash_u64(sk_hash_u64(stamp, (uint64_t)facts.st_mtime), (uint64_t)facts.st_ctime) | 1;
}

bool sk_os_create(const char *path, const void *bytes, size_t count, SkOsReason *reason) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return sk_posix_refuse(reason, errno);
  int code = sk_posix_write_all(file, bytes, count) ? 0 : errno;
  if (close(file) != 0 && !code) code = errno;
  if (!code) return true;
  unlink(path);
  return sk_posix_refuse(reason, code);
}

bool sk_os_open_to_append(const char *path, int *file, SkError *error) {
  *file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  return *file >= 0 || fail_errno(error, path, "write", errno);
}

bool sk_os_append(int file, const char *path, const void *bytes, size_t count, SkError *error) {
  return sk_posix_write_all(file, bytes, count) || fail_errno(error, path, "write", errno);
}

void sk_os_close(int file) { close(file); }
