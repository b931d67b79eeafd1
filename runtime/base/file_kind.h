/* The kinds of file that Skulk writes, told apart by how they begin. An output replaces only its own kind, which keeps
 * safe every script, map and picture, whether or not it has been read yet. Inline, since the viewer needs it too. */
#ifndef SK_BASE_FILE_KIND_H
#define SK_BASE_FILE_KIND_H

#include <stdbool.h>
#include <string.h>

typedef enum SkFileKind {
  SK_FILE_OTHER,
  SK_FILE_SAVE,
  SK_FILE_RECORDING,
  SK_FILE_TRACE,
  SK_FILE_SCREENSHOT
} SkFileKind;

/* A whole PNG chunk, with its length and checksum. It follows the header of each screenshot. */
#define SK_SCREENSHOT_MARK "\0\0\0\x0etEXtSoftware\0Skulk\x7a\xd4\xe9\x5b"
enum { SK_PNG_HEADER_BYTES = 33, SK_SCREENSHOT_MARK_BYTES = sizeof SK_SCREENSHOT_MARK - 1 };

/* The first bytes of a file, and zeros after its end. The last is always zero. */
typedef struct SkFileStart {
  char bytes[64];
} SkFileStart;

static inline SkFileKind sk_file_kind(const SkFileStart *start) {
  static const char tick[] = "{\"tick\":", kind[] = ",\"kind\":\"";
  const char *bytes = start->bytes, *digits = bytes + sizeof tick - 1;
  if (strncmp(bytes, "SKULKSAV", 8) == 0) return SK_FILE_SAVE;
  if (strncmp(bytes, "SKULKREC", 8) == 0) return SK_FILE_RECORDING;
  if (memcmp(bytes + SK_PNG_HEADER_BYTES, SK_SCREENSHOT_MARK, SK_SCREENSHOT_MARK_BYTES) == 0) return SK_FILE_SCREENSHOT;
  bool is_trace = strncmp(bytes, tick, sizeof tick - 1) == 0 &&
                  strncmp(digits + strspn(digits, "0123456789"), kind, sizeof kind - 1) == 0;
  return is_trace ? SK_FILE_TRACE : SK_FILE_OTHER;
}

static inline const char *sk_file_kind_name(SkFileKind kind) {
  static const char *const names[] = {"file", "save", "recording", "trace", "screenshot"};
  return names[kind];
}

/* Takes the kind's name, the path, and the kind's name again. */
#define SK_WOULD_OVERWRITE "the %s would overwrite %s, which is not a %s of Skulk's; choose another name"

#endif
