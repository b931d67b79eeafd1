/* The format of a recording: entries, and the checksummed chunks that carry them. docs/formats.md describes it. */
#ifndef SK_WORLD_RECORD_ENTRY_H
#define SK_WORLD_RECORD_ENTRY_H

#include "base/value.h"

enum { SK_RECORDING_FORMAT = 2 };

/* These numbers are in files: add to the ends of the two runs, and never change one. */
typedef enum SkEntryKind {
  SK_ENTRY_BEGIN = 1,
  SK_ENTRY_END = 2,
  SK_ENTRY_HASH = 3,
  /* What the next call was told from outside. */
  SK_ENTRY_FILE = 4,
  SK_ENTRY_ANSWER = 5,
  SK_ENTRY_SUGGESTION = 6,
  SK_ENTRY_CHANGE = 7, /* since format 2 */
  SK_ENTRY_NOTES_END,

  SK_CALL_STEP = 16,
  SK_CALL_ADD_PATH = 17,
  SK_CALL_SET_SOURCE = 18,
  SK_CALL_REGISTER_FUNCTION = 19,
  SK_CALL_REGISTER_ACTION = 20,
  SK_CALL_LOAD_SCENE = 21,
  SK_CALL_CHECK = 22,
  SK_CALL_RELOAD = 23,
  SK_CALL_INSPECT_TYPE = 24,
  SK_CALL_SET_INPUT = 25,
  SK_CALL_SEND = 26,
  SK_CALL_BROADCAST = 27,
  SK_CALL_FINISH_ACTION = 28,
  SK_CALL_SPAWN = 29,
  SK_CALL_DESPAWN = 30,
  SK_CALL_MOVE = 31,
  SK_CALL_TELEPORT = 32,
  SK_CALL_SET_VELOCITY = 33,
  SK_CALL_IMPULSE = 34,
  SK_CALL_FACE = 35,
  SK_CALL_SET_MEM = 36,
  SK_CALL_ADD_WALL = 37,
  SK_CALL_REMOVE_WALL = 38,
  SK_CALL_SET_GRID = 39,
  SK_CALL_ADD_MARKER = 40,
  SK_CALL_ADD_ROUTE = 41,
  SK_CALL_SET_GRAVITY = 42,
  SK_CALL_LOAD_MAP = 43,
  SK_CALL_DESCRIBE_MAP = 44,
  SK_CALL_LOAD_SAVE = 45,
  SK_CALL_TAKE_SNAPSHOT = 46, /* since format 2 */
  SK_CALL_RESTORE = 47,
  SK_CALL_SET_STATE = 48,
  SK_CALL_IMPULSE_AT = 49,
  SK_CALL_SET_ANGULAR_VELOCITY = 50,
  SK_CALL_SYNC_BODIES = 51,
  SK_CALL_SET_VALUE = 52,
  SK_CALLS_END
} SkEntryKind;

/* Each kind uses a few of the fields, and leaves the rest at zero. */
typedef struct SkEntry {
  SkEntryKind kind;
  uint64_t id;
  const char *name, *label;
  double x, y, w, h;
  const skulk_value *value;
  /* At most one of these three, with its `count`. */
  const void *bytes;
  const skulk_point *points;
  const char *const *strings;
  size_t count;

  /* How a call ended. */
  skulk_status status;
  bool restarted;
} SkEntry;

static inline bool sk_entry_is_call(const SkEntry *entry) { return entry->kind >= SK_CALL_STEP; }

static inline bool sk_entry_is_note(const SkEntry *entry) {
  return entry->kind >= SK_ENTRY_FILE && entry->kind < SK_ENTRY_NOTES_END;
}

/* A call whose effect outlives a restart. */
static inline bool sk_entry_is_setup(const SkEntry *entry) {
  return (entry->kind >= SK_CALL_ADD_PATH && entry->kind <= SK_CALL_REGISTER_ACTION) ||
         entry->kind == SK_CALL_SET_INPUT;
}

/* An entry is written in two parts, since a call may outlive its arguments. False, with nothing written, if they are
 * not fit to be read: such a call fails before it changes anything. */
bool sk_entry_put_fields(SkBuffer *buffer, const SkEntry *entry);
void sk_entry_put_outcome(SkBuffer *buffer, skulk_status status, bool restarted);
void sk_entry_put(SkBuffer *buffer, const SkEntry *entry);
/* Its pointers lead into the input and `arena`. False if it is malformed, or there is no memory. */
bool sk_entry_get(SkReader *reader, SkArena *arena, SkEntry *entry);

/* The first entry, and its reverse, which leaves the callbacks alone. */
void sk_entry_put_begin(SkBuffer *buffer, const skulk_options *options);
bool sk_entry_read_begin(const SkEntry *entry, skulk_options *options);

/* `checksum` runs on from the header through each chunk, so that none can be lost or moved unnoticed. */
void sk_chunks_put_header(SkBuffer *file, uint32_t *checksum);
void sk_chunks_put(SkBuffer *file, uint32_t *checksum, const uint8_t *entries, size_t size);
/* Appends the entries of every whole chunk, and says whether part of another follows. `name` is for messages. */
bool sk_chunks_read(SkReader file, const char *name, SkBuffer *entries, bool *ragged, SkError *error);
/* Of a file that sk_chunks_read() has accepted. */
uint32_t sk_chunks_format(SkReader file);

#endif
