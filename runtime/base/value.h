/* Plain data, packed as bytes: the form in which it waits in queues and lies in saves and recordings.
 *
 * A value is one of the codes below and what follows it. Tables are numbered from 1 as they open, and one that is met
 * again is written as SK_PACKED_SEEN, so that sharing and cycles survive. */
#ifndef SK_BASE_VALUE_H
#define SK_BASE_VALUE_H

#include "base/error.h"

enum {
  SK_PACKED_NIL = 0,
  SK_PACKED_FALSE = 1,
  SK_PACKED_TRUE = 2,
  SK_PACKED_INTEGER = 3, /* int */
  SK_PACKED_NUMBER = 4,  /* double */
  SK_PACKED_STRING = 5,  /* text */
  SK_PACKED_ACTOR = 6,   /* uint: its id */
  SK_PACKED_TABLE = 7,   /* uint: the count; then each key and value */
  SK_PACKED_SEEN = 8     /* uint: the table's number */
};

enum { SK_MAX_DATA_DEPTH = 100, SK_MAX_DATA_BYTES = 16 << 20 };

/* Checks a host's value, or null for nil, and appends it. On failure the buffer is as it was. */
bool sk_value_pack(SkBuffer *buffer, const skulk_value *value, SkError *error);

/* Reads one value that has no SK_PACKED_SEEN into a tree in `arena`. Bad input sets the reader's `bad` and gives nil.
 */
skulk_value sk_value_unpack(SkReader *reader, SkArena *arena);

/* Whether the bytes are exactly one value, in which a table may be met again. */
bool sk_value_is_packed(const uint8_t *bytes, size_t size);

/* Builds a table in an arena an entry at a time. Set `arena` and zero the rest. */
typedef struct SkTable {
  SkArena *arena;
  skulk_entry *entries;
  size_t count, capacity;
} SkTable;

/* `key` must outlive the table. A nil value adds nothing. */
void sk_table_set(SkTable *table, const char *key, skulk_value value);
void sk_table_append(SkTable *table, skulk_value value);
static inline skulk_value sk_table_value(const SkTable *table) { return skulk_table(table->entries, table->count); }
/* A string value that owns a copy of its text; nil for null. */
skulk_value sk_value_string(SkArena *arena, const char *string);

#endif
