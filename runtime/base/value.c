#include "base/value.h"

#include <math.h>

static const skulk_value nil = {.type = SKULK_NIL};

skulk_value skulk_boolean(bool boolean) { return (skulk_value){.type = SKULK_BOOLEAN, .as.boolean = boolean}; }
skulk_value skulk_integer(int64_t integer) { return (skulk_value){.type = SKULK_INTEGER, .as.integer = integer}; }
skulk_value skulk_number(double number) { return (skulk_value){.type = SKULK_NUMBER, .as.number = number}; }

skulk_value skulk_string(const char *string) {
  return string ? (skulk_value){.type = SKULK_STRING, .length = strlen(string), .as.string = string} : nil;
}

skulk_value skulk_actor_value(skulk_actor actor) {
  return actor ? (skulk_value){.type = SKULK_ACTOR, .as.actor = actor} : nil;
}

skulk_value skulk_table(const skulk_entry *entries, size_t count) {
  return (skulk_value){.type = SKULK_TABLE, .length = count, .as.entries = entries};
}

const skulk_value *skulk_field(const skulk_value *table, const char *key) {
  if (!table || !key || table->type != SKULK_TABLE || !table->as.entries) return &nil;
  size_t length = strlen(key);
  for (size_t i = 0; i < table->length; i++) {
    const skulk_value *candidate = &table->as.entries[i].key;
    if (candidate->type == SKULK_STRING && candidate->length == length && candidate->as.string &&
        memcmp(candidate->as.string, key, length) == 0) {
      return &table->as.entries[i].value;
    }
  }
  return &nil;
}

double skulk_to_number(const skulk_value *value, double otherwise) {
  if (value && value->type == SKULK_INTEGER) return (double)value->as.integer;
  return value && value->type == SKULK_NUMBER ? value->as.number : otherwise;
}

const char *skulk_to_string(const skulk_value *value, const char *otherwise) {
  return value && value->type == SKULK_STRING ? value->as.string : otherwise;
}

static bool is_key(const skulk_value *key) {
  return key->type != SKULK_NIL && !(key->type == SKULK_NUMBER && isnan(key->as.number));
}

static bool pack(SkBuffer *buffer, const skulk_value *value, size_t start, int depth, SkError *error) {
  bool sized = value->type == SKULK_STRING || value->type == SKULK_TABLE;
  if (buffer->count - start > SK_MAX_DATA_BYTES || (sized && value->length > SK_MAX_DATA_BYTES)) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "a value is larger than %d MB", SK_MAX_DATA_BYTES >> 20);
  }
  if (buffer->memory->failed) return sk_fail_memory(error);
  switch (value->type) {
    case SKULK_NIL: sk_put_u8(buffer, SK_PACKED_NIL); return true;
    case SKULK_BOOLEAN: sk_put_u8(buffer, value->as.boolean ? SK_PACKED_TRUE : SK_PACKED_FALSE); return true;
    case SKULK_INTEGER:
      sk_put_u8(buffer, SK_PACKED_INTEGER);
      sk_put_int(buffer, value->as.integer);
      return true;
    case SKULK_NUMBER:
      sk_put_u8(buffer, SK_PACKED_NUMBER);
      sk_put_double(buffer, value->as.number);
      return true;
    case SKULK_ACTOR:
      sk_put_u8(buffer, SK_PACKED_ACTOR);
      sk_put_uint(buffer, value->as.actor);
      return true;
    case SKULK_STRING:
      if (!value->as.string && value->length) return sk_fail(error, SKULK_BAD_ARGUMENT, "a string value is null");
      sk_put_u8(buffer, SK_PACKED_STRING);
      sk_put_text(buffer, value->as.string, value->length);
      return true;
    case SKULK_TABLE:
      if (!value->as.entries && value->length) return sk_fail(error, SKULK_BAD_ARGUMENT, "a table's entries are null");
      if (depth >= SK_MAX_DATA_DEPTH) {
        return sk_fail(error, SKULK_BAD_ARGUMENT, "a table contains itself, or nests more than %d deep",
                       SK_MAX_DATA_DEPTH);
      }
      sk_put_u8(buffer, SK_PACKED_TABLE);
      sk_put_uint(buffer, value->length);
      for (size_t i = 0; i < value->length; i++) {
        const skulk_entry *entry = &value->as.entries[i];
        if (!is_key(&entry->key)) return sk_fail(error, SKULK_BAD_ARGUMENT, "a table's key is nil or NaN");
        if (!pack(buffer, &entry->key, start, depth + 1, error)) return false;
        if (!pack(buffer, &entry->value, start, depth + 1, error)) return false;
      }
      return true;
  }
  return sk_fail(error, SKULK_BAD_ARGUMENT, "a value has the unknown type %d", (int)value->type);
}

bool sk_value_pack(SkBuffer *buffer, const skulk_value *value, SkError *error) {
  size_t start = buffer->count;
  if (pack(buffer, value ? value : &nil, start, 0, error) && (!buffer->memory->failed || sk_fail_memory(error)))
    return true;
  buffer->count = start;
  return false;
}

static skulk_value unpack(SkReader *reader, SkArena *arena, int depth);

static skulk_value unpack_table(SkReader *reader, SkArena *arena, int depth) {
  size_t count = sk_get_count(reader);
  skulk_entry *entries = depth < SK_MAX_DATA_DEPTH ? sk_arena_alloc(arena, count * sizeof *entries) : NULL;
  if (!entries) {
    sk_reader_fail(reader);
    return nil;
  }
  for (size_t i = 0; i < count && !reader->bad; i++) {
    entries[i].key = unpack(reader, arena, depth + 1);
    entries[i].value = unpack(reader, arena, depth + 1);
    if (!is_key(&entries[i].key)) sk_reader_fail(reader);
  }
  return skulk_table(entries, count);
}

static skulk_value unpack(SkReader *reader, SkArena *arena, int depth) {
  switch (sk_get_u8(reader)) {
    case SK_PACKED_NIL: return nil;
    case SK_PACKED_FALSE: return skulk_boolean(false);
    case SK_PACKED_TRUE: return skulk_boolean(true);
    case SK_PACKED_INTEGER: return skulk_integer(sk_get_int(reader));
    case SK_PACKED_NUMBER: return skulk_number(sk_get_double(reader));
    case SK_PACKED_ACTOR: return skulk_actor_value(sk_get_uint(reader));
    case SK_PACKED_TABLE: return unpack_table(reader, arena, depth);
    case SK_PACKED_STRING: {
      skulk_value value = {.type = SKULK_STRING};
      const char *text = sk_get_text(reader, &value.length);
      value.as.string = sk_arena_text(arena, text, value.length);
      if (!value.as.string) sk_reader_fail(reader);
      return value;
    }
    default: sk_reader_fail(reader); return nil;
  }
}

skulk_value sk_value_unpack(SkReader *reader, SkArena *arena) {
  skulk_value value = unpack(reader, arena, 0);
  return reader->bad ? nil : value;
}

static void skip(SkReader *reader, uint64_t *tables, int depth) { // NOLINT(misc-no-recursion): bounded by `depth`
  size_t count;
  switch (sk_get_u8(reader)) {
    case SK_PACKED_NIL:
    case SK_PACKED_FALSE:
    case SK_PACKED_TRUE: break;
    case SK_PACKED_INTEGER: sk_get_int(reader); break;
    case SK_PACKED_NUMBER: sk_get_double(reader); break;
    case SK_PACKED_ACTOR: sk_get_uint(reader); break;
    case SK_PACKED_STRING: sk_get_text(reader, &count); break;
    case SK_PACKED_SEEN:
      if (sk_get_uint(reader) - 1 >= *tables) sk_reader_fail(reader);
      break;
    case SK_PACKED_TABLE:
      ++*tables;
      if (depth >= SK_MAX_DATA_DEPTH) sk_reader_fail(reader);
      for (count = 2 * sk_get_count(reader); count > 0 && !reader->bad; count--) skip(reader, tables, depth + 1);
      break;
    default: sk_reader_fail(reader);
  }
}

bool sk_value_is_packed(const uint8_t *bytes, size_t size) {
  SkReader reader = sk_reader(bytes, size);
  uint64_t tables = 0;
  skip(&reader, &tables, 0);
  return !reader.bad && !reader.left;
}

static void add_entry(SkTable *table, skulk_value key, skulk_value value) {
  if (value.type == SKULK_NIL) return;
  if (table->count == table->capacity) {
    size_t capacity = table->capacity ? table->capacity * 2 : 4;
    skulk_entry *entries = sk_arena_alloc(table->arena, capacity * sizeof *entries);
    if (!entries) return;
    if (table->count) memcpy(entries, table->entries, table->count * sizeof *entries);
    table->entries = entries;
    table->capacity = capacity;
  }
  table->entries[table->count++] = (skulk_entry){key, value};
}

void sk_table_set(SkTable *table, const char *key, skulk_value value) { add_entry(table, skulk_string(key), value); }

void sk_table_append(SkTable *table, skulk_value value) {
  add_entry(table, skulk_integer((int64_t)table->count + 1), value);
}

skulk_value sk_value_string(SkArena *arena, const char *string) { return skulk_string(sk_arena_string(arena, string)); }
