/* Names of events, tags, states and the like, as small numbers that compare in one step. The numbers depend on
 * history: nothing that scripts, hashes or files can see may depend on them or on their order. */
#ifndef SK_BASE_NAMES_H
#define SK_BASE_NAMES_H

#include "base/map.h"

typedef uint32_t SkName; /* 0 is no name */

enum { SK_MAX_NAME_LENGTH = 255 };

typedef struct SkNameEntry {
  char *text; /* null while the entry is free */
  uint64_t hash;
  SkName next; /* with the same hash, or free */
  bool pinned, marked;
} SkNameEntry;

/* Set `memory`, and `keeper` if it is wanted, and zero the rest. */
typedef struct SkNames {
  SkMemory *memory;
  struct SkNames *keeper;      /* a table that outlasts this one, for sk_name_lasting_text() */
  SK_ARRAY(const char *) kept; /* by name: its text in the keeper, or null */
  SK_ARRAY(SkNameEntry) entries;
  SkMap by_hash;
  SkName first_free;
  size_t live, live_after_sweep, pinned_bytes;
} SkNames;

/* A name that lasts as long as the table. 0 if there is no memory. The text has no zero inside. */
SkName sk_name(SkNames *names, const char *text);
/* A name that lasts while it is marked before each sweep: scripts can make up new ones for ever. */
SkName sk_name_passing(SkNames *names, const char *text);
/* 0 if there is no such name yet. */
SkName sk_name_find(const SkNames *names, const char *text);

/* Null for 0. */
static inline const char *sk_name_text(const SkNames *names, SkName name) {
  return name ? names->entries.items[name - 1].text : NULL;
}

const char *sk_name_keep(SkNames *names, SkName name);
/* The text of a name from sk_name(), in a copy that lasts as long as the keeper; with no keeper or no memory, the
 * table's own. Only the first call for a name looks anything up. Null for 0. */
static inline const char *sk_name_lasting_text(SkNames *names, SkName name) {
  if (!name) return NULL;
  return name < names->kept.count && names->kept.items[name] ? names->kept.items[name] : sk_name_keep(names, name);
}

/* A hash of the text, which is the same in every process. */
static inline uint64_t sk_name_hash(const SkNames *names, SkName name) {
  return name ? names->entries.items[name - 1].hash : 0;
}

static inline void sk_name_mark(SkNames *names, SkName name) {
  if (name) names->entries.items[name - 1].marked = true;
}

bool sk_names_want_sweep(const SkNames *names);
void sk_names_sweep(SkNames *names);
void sk_names_free(SkNames *names);

#endif
