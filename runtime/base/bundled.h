/* The scripts that are compiled into the library: scripts/enemies and scripts/lib. The build generates the array. */
#ifndef SK_BASE_BUNDLED_H
#define SK_BASE_BUNDLED_H

#include <stddef.h>

typedef struct SkBundledFile {
  const char *name; /* such as "zombie.lua"; null ends the array */
  const char *text;
  size_t size;
} SkBundledFile;

extern const SkBundledFile sk_bundled_files[];

#endif
