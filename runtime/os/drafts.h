/* What every port's outputs have in common: the names of drafts, and which empty files are spared. */
#ifndef SK_OS_DRAFTS_H
#define SK_OS_DRAFTS_H

#include <stdio.h>

#include "base/path.h"

#define SK_DRAFT_BEGINNING ".skulk-"
#define SK_DRAFT_ENDING ".tmp"
enum { SK_MAX_DRAFTS = 1000 };

typedef struct SkDraftName {
  char text[64];
} SkDraftName;

static inline SkDraftName sk_draft_name(long process, int attempt) {
  SkDraftName name;
  (void)snprintf(name.text, sizeof name.text, SK_DRAFT_BEGINNING "%ld-%d" SK_DRAFT_ENDING, process, attempt);
  return name;
}

static inline bool sk_is_draft(const char *name) {
  if (strncmp(name, SK_DRAFT_BEGINNING, strlen(SK_DRAFT_BEGINNING)) != 0) return false;
  const char *numbers = name + strlen(SK_DRAFT_BEGINNING);
  return strcmp(numbers + strspn(numbers, "0123456789-"), SK_DRAFT_ENDING) == 0;
}

/* An empty file has no kind, and mktemp makes them. But it is a valid script, perhaps under another name. */
static inline bool sk_names_a_script(const char *path, const char *destination) {
  return sk_path_ends_with(path, ".lua") || sk_path_ends_with(destination, ".lua");
}

#endif
