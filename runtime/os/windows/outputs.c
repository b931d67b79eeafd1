#include "os/outputs.h"

#include <stdio.h>

#include "base/assert.h"
#include "base/path.h"
#include "os/drafts.h"
#include "os/folders.h"
#include "os/windows/system.h"

enum { RENAME_TRIES = 50, LONGEST_NAME = 255 };

/* Where a path leads once its last part is no link. */
typedef struct Place {
  char path[SK_MAX_PATH], folder[SK_MAX_PATH];
} Place;

static bool fail_to_write(SkError *error, const char *path, SkFileKind kind, DWORD code) {
  SkOsReason reason;
  sk_windows_refuse(&reason, code);
  return sk_fail(error, SKULK_IO_ERROR, "cannot write the %s %s: %s", sk_file_kind_name(kind), path, reason.text);
}

/* Here and below, a DWORD is Windows' error or 0. */
static DWORD find_destination(const char *path, Place *found) {
  SkWidePath wide;
  if (!sk_os_real_path(path, found->path) &&
      !(sk_windows_widen(path, &wide) && sk_windows_narrow(wide.text, found->path, sizeof found->path))) {
    return GetLastError();
  }
  sk_path_folder(found->folder, found->path);
  int length = MultiByteToWideChar(CP_UTF8, 0, sk_path_name(found->path), -1, NULL, 0) - 1;
  return length > LONGEST_NAME ? ERROR_FILENAME_EXCED_RANGE : length > 0 ? 0 : ERROR_FILE_NOT_FOUND;
}

static bool are_one_name(const char *a, const char *b) {
  SkWidePath first, second;
  return sk_windows_widen(a, &first) && sk_windows_widen(b, &second) &&
         CompareStringOrdinal(first.text, -1, second.text, -1, TRUE) == CSTR_EQUAL;
}

bool sk_os_same_output(const char *a, const char *b) {
  Place first, second;
  return sk_os_same_file(a, b) || (!find_destination(a, &first) && !find_destination(b, &second) &&
                                   are_one_name(sk_path_name(first.path), sk_path_name(second.path)) &&
                                   sk_os_same_file(first.folder, second.folder));
}

/* ---- Drafts. Each is held open while its writer lives. ---- */

typedef struct HeldDraft {
  HANDLE file;
  SkWidePath path;
} HeldDraft;

static bool name_in(const char *folder, const char *name, SkWidePath *wide) {
  char path[SK_MAX_PATH];
  SetLastError(ERROR_FILENAME_EXCED_RANGE);
  return snprintf(path, sizeof path, "%s/%s", folder, name) < SK_MAX_PATH && sk_windows_widen(path, wide);
}

static void remove_if_abandoned(void *folder, const char *name) {
  SkWidePath wide;
  if (!sk_is_draft(name) || !name_in(folder, name, &wide)) return;
  HANDLE file = CreateFileW(wide.text, GENERIC_WRITE | DELETE, 0, NULL, OPEN_EXISTING,
                            FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
  if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
}

static DWORD begin_draft(const char *folder, HeldDraft *draft) {
  draft->file = NULL;
  for (int attempt = 0; attempt < SK_MAX_DRAFTS; attempt++) {
    if (!name_in(folder, sk_draft_name((long)GetCurrentProcessId(), attempt).text, &draft->path)) return GetLastError();
    draft->file =
        CreateFileW(draft->path.text, GENERIC_WRITE, FILE_SHARE_DELETE, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (draft->file != INVALID_HANDLE_VALUE) return 0;
    if (GetLastError() != ERROR_FILE_EXISTS) return GetLastError();
  }
  return ERROR_FILE_EXISTS;
}

static void drop_draft(const HeldDraft *draft) {
  CloseHandle(draft->file);
  DeleteFileW(draft->path.text);
}

/* ---- Checking ---- */

/* Only an attempt tells what a folder's access list allows. */
static DWORD try_folder(const char *folder) {
  HeldDraft draft;
  DWORD code = begin_draft(folder, &draft);
  if (!code) drop_draft(&draft);
  return code;
}

typedef struct OldFile {
  bool exists, is_regular;
  BY_HANDLE_FILE_INFORMATION facts;
  SkFileStart start;
} OldFile;

static DWORD look_at(const char *path, OldFile *old) {
  /* Opening a pipe would use up its reader's one connection. */
  *old = (OldFile){.exists = _strnicmp(path, "//./pipe/", 9) == 0 || _strnicmp(path, "\\\\.\\pipe\\", 9) == 0};
  if (old->exists) return 0;
  if (sk_os_is_folder(path)) return ERROR_DIRECTORY_NOT_SUPPORTED;
  HANDLE file; /* for writing too, so that a file which was made read-only is refused */
  for (int tries = 0;
       (file = sk_windows_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING)) == INVALID_HANDLE_VALUE;) {
    DWORD code = GetLastError();
    if (code != ERROR_SHARING_VIOLATION || !sk_windows_may_retry(&tries, RENAME_TRIES))
      return code == ERROR_FILE_NOT_FOUND && !sk_os_exists(path) ? 0 : code; /* a link to nowhere is kept */
  }
  old->exists = true;
  old->is_regular = GetFileType(file) == FILE_TYPE_DISK;
  DWORD got, code = 0;
  if (old->is_regular && !(GetFileInformationByHandle(file, &old->facts) &&
                           ReadFile(file, old->start.bytes, sizeof old->start.bytes - 1, &got, NULL))) {
    code = GetLastError();
  }
  CloseHandle(file);
  return code;
}

static bool check(const char *path, SkFileKind kind, Place *destination, SkError *error) {
  const char *what = sk_file_kind_name(kind);
  bool is_replaced = kind == SK_FILE_SAVE || kind == SK_FILE_RECORDING;
  OldFile old;
  DWORD code = look_at(path, &old);
  if (!code && old.exists && !old.is_regular)
    return !is_replaced ||
           sk_fail(error, SKULK_IO_ERROR, "cannot write the %s %s: it is not a regular file", what, path);
  if (!code) code = find_destination(path, destination);
  if (!code && (!old.exists || is_replaced)) code = try_folder(destination->folder);
  if (code) return fail_to_write(error, path, kind, code);
  bool is_blank = !old.facts.nFileSizeHigh && !old.facts.nFileSizeLow && old.facts.nNumberOfLinks <= 1;
  return !old.exists || sk_file_kind(&old.start) == kind || (is_blank && !sk_names_a_script(path, destination->path)) ||
         sk_fail(error, SKULK_IO_ERROR, SK_WOULD_OVERWRITE, what, path, what);
}

bool sk_os_check_output(const char *path, SkFileKind kind, SkError *error) {
  Place destination;
  return check(path, kind, &destination, error);
}

/* ---- Replacing ---- */

static bool move(const SkWidePath *from, const SkWidePath *to) {
  return MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

/* A file that is open cannot be replaced, but it can be renamed. A world holds its recording open. */
static bool move_past_open_file(const HeldDraft *draft, const char *folder, const SkWidePath *target) {
  HeldDraft aside;
  if (begin_draft(folder, &aside)) return false;
  CloseHandle(aside.file);
  bool is_aside = move(target, &aside.path), moved = is_aside && move(&draft->path, target);
  DWORD code = GetLastError();
  if (is_aside && !moved) {
    move(&aside.path, target);
  } else {
    DeleteFileW(aside.path.text);
  }
  SetLastError(code);
  return moved;
}

static DWORD put_in_place(const HeldDraft *draft, const Place *destination, SkFileKind kind) {
  SkWidePath target;
  if (!sk_windows_widen(destination->path, &target)) return GetLastError();
  for (int tries = 0; !move(&draft->path, &target);) {
    if (kind == SK_FILE_RECORDING && move_past_open_file(draft, destination->folder, &target)) break;
    if (!sk_windows_may_retry(&tries, RENAME_TRIES))
      return GetLastError() == ERROR_ACCESS_DENIED ? ERROR_SHARING_VIOLATION : GetLastError();
  }
  return 0;
}

bool sk_os_replace(const char *path, SkFileKind kind, const void *bytes, size_t count, SkError *error) {
  SK_ASSERT(kind == SK_FILE_SAVE || kind == SK_FILE_RECORDING);
  Place destination;
  if (!check(path, kind, &destination, error)) return false;
  sk_os_list(destination.folder, remove_if_abandoned, destination.folder);
  HeldDraft draft;
  DWORD code = begin_draft(destination.folder, &draft);
  if (code) return fail_to_write(error, path, kind, code);
  bool written = sk_windows_write_all(draft.file, bytes, count) && FlushFileBuffers(draft.file);
  code = written ? put_in_place(&draft, &destination, kind) : GetLastError();
  if (code) {
    drop_draft(&draft);
    return fail_to_write(error, path, kind, code);
  }
  CloseHandle(draft.file);
  return true;
}
