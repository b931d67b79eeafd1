#include "world/record/entry.h"

#include <math.h>
#include <zlib.h>

#include "script/code/sources.h"
#include "sim/sim.h"

enum {
  HAS_ID = 1 << 0,
  HAS_NAME = 1 << 1,
  HAS_X = 1 << 2, /* and y, w and h in the next three bits */
  HAS_LABEL = 1 << 6,
  HAS_VALUE = 1 << 7,
  HAS_BYTES = 1 << 8,
  HAS_POINTS = 1 << 9,
  HAS_STRINGS = 1 << 10,
  ALL_FIELDS = (1 << 11) - 1,
  RESTARTED = 0x80
};

/* A count that its call would refuse may be larger than the array. */
static bool is_readable(const SkEntry *entry) {
  if (entry->bytes) return entry->count <= (entry->kind == SK_CALL_SET_SOURCE ? SK_MAX_FILE_BYTES : INT32_MAX);
  if (entry->points) return entry->count <= (entry->kind == SK_CALL_ADD_WALL ? SK_MAX_OUTLINE : SK_MAX_ROUTE_POINTS);
  if (!entry->strings) return !entry->count || entry->kind == SK_CALL_SET_SOURCE;
  if (entry->kind == SK_CALL_SPAWN && entry->count > SK_MAX_TAGS) return false;
  for (size_t i = 0; i < entry->count; i++) {
    if (!entry->strings[i]) return false;
  }
  return true;
}

static unsigned fields_of(const SkEntry *entry, const double numbers[4]) {
  unsigned fields = (entry->id ? HAS_ID : 0) | (entry->name ? HAS_NAME : 0) | (entry->label ? HAS_LABEL : 0) |
                    (entry->value ? HAS_VALUE : 0) | (entry->bytes ? HAS_BYTES : 0) | (entry->points ? HAS_POINTS : 0) |
                    (entry->strings ? HAS_STRINGS : 0);
  for (int i = 0; i < 4; i++) {
    if (numbers[i] != 0 || signbit(numbers[i])) fields |= (unsigned)HAS_X << i;
  }
  return fields;
}

bool sk_entry_put_fields(SkBuffer *buffer, const SkEntry *entry) {
  if (!is_readable(entry)) return false;
  const double numbers[] = {entry->x, entry->y, entry->w, entry->h};
  unsigned fields = fields_of(entry, numbers);
  size_t start = buffer->count;
  sk_put_u8(buffer, (uint8_t)entry->kind);
  sk_put_uint(buffer, fields);
  if (entry->id) sk_put_uint(buffer, entry->id);
  if (entry->name) sk_put_string(buffer, entry->name);
  for (int i = 0; i < 4; i++) {
    if (fields & (unsigned)HAS_X << i) sk_put_double(buffer, numbers[i]);
  }
  if (entry->label) sk_put_string(buffer, entry->label);
  SkError error;
  if (entry->value && !sk_value_pack(buffer, entry->value, &error)) {
    buffer->count = start;
    return false;
  }
  if (entry->bytes) sk_put_text(buffer, entry->bytes, entry->count);
  if (entry->points || entry->strings) sk_put_uint(buffer, entry->count);
  for (size_t i = 0; entry->points && i < entry->count; i++) {
    sk_put_double(buffer, entry->points[i].x);
    sk_put_double(buffer, entry->points[i].y);
  }
  for (size_t i = 0; entry->strings && i < entry->count; i++) sk_put_string(buffer, entry->strings[i]);
  return true;
}

void sk_entry_put_outcome(SkBuffer *buffer, skulk_status status, bool restarted) {
  sk_put_u8(buffer, (uint8_t)((unsigned)status | (restarted ? RESTARTED : 0U)));
}

void sk_entry_put(SkBuffer *buffer, const SkEntry *entry) {
  if (sk_entry_put_fields(buffer, entry)) sk_entry_put_outcome(buffer, entry->status, entry->restarted);
}

static void *take_room(SkReader *reader, SkArena *arena, size_t size) {
  void *room = sk_arena_alloc(arena, size + 1);
  if (!room) sk_reader_fail(reader);
  return room;
}

static void get_array(SkReader *reader, SkArena *arena, uint64_t field, SkEntry *entry) {
  if (field == HAS_BYTES) {
    entry->bytes = sk_get_text(reader, &entry->count);
  } else if (field == HAS_POINTS) {
    entry->count = sk_get_count(reader);
    skulk_point *points = take_room(reader, arena, entry->count * sizeof *points);
    for (size_t i = 0; i < entry->count && !reader->bad; i++) {
      points[i].x = sk_get_double(reader);
      points[i].y = sk_get_double(reader);
    }
    entry->points = points;
  } else if (field == HAS_STRINGS) {
    entry->count = sk_get_count(reader);
    const char **strings = take_room(reader, arena, entry->count * sizeof *strings);
    for (size_t i = 0; i < entry->count && !reader->bad; i++) strings[i] = sk_get_text(reader, NULL);
    entry->strings = strings;
  } else if (field) {
    sk_reader_fail(reader);
  }
}

bool sk_entry_get(SkReader *reader, SkArena *arena, SkEntry *entry) {
  uint8_t kind = sk_get_u8(reader);
  uint64_t fields = sk_get_uint(reader);
  bool known = (kind >= SK_ENTRY_BEGIN && kind < SK_ENTRY_NOTES_END) || (kind >= SK_CALL_STEP && kind < SK_CALLS_END);
  if (!known || fields > ALL_FIELDS) return false;
  *entry = (SkEntry){.kind = (SkEntryKind)kind};
  if (fields & HAS_ID) entry->id = sk_get_uint(reader);
  if (fields & HAS_NAME) entry->name = sk_get_text(reader, NULL);
  double *numbers[] = {&entry->x, &entry->y, &entry->w, &entry->h};
  for (int i = 0; i < 4; i++) {
    if (fields & (unsigned)HAS_X << i) *numbers[i] = sk_get_double(reader);
  }
  if (fields & HAS_LABEL) entry->label = sk_get_text(reader, NULL);
  skulk_value *value = fields & HAS_VALUE ? take_room(reader, arena, sizeof *value) : NULL;
  if (value) *value = sk_value_unpack(reader, arena);
  entry->value = value;
  get_array(reader, arena, fields & (HAS_BYTES | HAS_POINTS | HAS_STRINGS), entry);
  uint8_t outcome = sk_get_u8(reader);
  entry->status = (skulk_status)(outcome & ~RESTARTED);
  entry->restarted = outcome & RESTARTED;
  bool needs_name = kind >= SK_ENTRY_FILE && kind < SK_ENTRY_NOTES_END;
  return !reader->bad && (entry->name || !needs_name);
}

/* ---- The first entry ---- */

typedef struct Setting {
  const char *name;
  size_t offset, size;
} Setting;

#define SETTING(field) \
  { #field, offsetof(skulk_options, field), sizeof(((skulk_options *)0)->field) }
static const Setting settings[] = {SETTING(seed),       SETTING(tick_rate),  SETTING(turn_work),  SETTING(turn_bytes),
                                   SETTING(scene_work), SETTING(heap_bytes), SETTING(max_actors), SETTING(max_children),
                                   SETTING(max_tasks),  SETTING(max_timers), SETTING(max_events), SETTING(max_bullets)};

void sk_entry_put_begin(SkBuffer *buffer, const skulk_options *options) {
  skulk_entry entries[SK_COUNT_OF(settings)];
  for (size_t i = 0; i < SK_COUNT_OF(settings); i++) {
    const void *field = (const char *)options + settings[i].offset;
    uint64_t number = settings[i].size == sizeof(uint64_t) ? *(const uint64_t *)field : *(const uint32_t *)field;
    entries[i] = (skulk_entry){skulk_string(settings[i].name), skulk_integer((int64_t)number)};
  }
  skulk_value table = skulk_table(entries, SK_COUNT_OF(entries));
  sk_entry_put(buffer, &(SkEntry){SK_ENTRY_BEGIN, .name = SKULK_VERSION, .label = options->host_tag, .value = &table});
}

bool sk_entry_read_begin(const SkEntry *entry, skulk_options *options) {
  for (size_t i = 0; i < SK_COUNT_OF(settings); i++) {
    const skulk_value *value = skulk_field(entry->value, settings[i].name);
    uint64_t number = value->type == SKULK_INTEGER ? (uint64_t)value->as.integer : 0;
    void *field = (char *)options + settings[i].offset;
    if (settings[i].size == sizeof(uint64_t)) {
      *(uint64_t *)field = number;
    } else {
      *(uint32_t *)field = (uint32_t)number;
    }
  }
  options->host_tag = entry->label;
  return entry->kind == SK_ENTRY_BEGIN && entry->name && entry->value;
}

/* ---- Chunks ---- */

#define MAGIC "SKULKREC"
enum { MAGIC_SIZE = sizeof MAGIC - 1, HEADER_SIZE = MAGIC_SIZE + 4 };

static void put_u32(SkBuffer *buffer, uint32_t value) {
  const uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
  sk_put_bytes(buffer, bytes, sizeof bytes);
}

static uint32_t get_u32(SkReader *reader) {
  const uint8_t *bytes = sk_get_bytes(reader, 4);
  return bytes ? bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24 : 0;
}

static uint32_t add_to_checksum(uint32_t checksum, const uint8_t *bytes, size_t size) {
  return size ? (uint32_t)crc32_z(checksum, bytes, size) : checksum;
}

static void check_since(SkBuffer *file, size_t start, uint32_t *checksum) {
  if (file->count > start) *checksum = add_to_checksum(*checksum, file->items + start, file->count - start);
}

void sk_chunks_put_header(SkBuffer *file, uint32_t *checksum) {
  size_t start = file->count;
  sk_put_bytes(file, MAGIC, MAGIC_SIZE);
  put_u32(file, SK_RECORDING_FORMAT);
  *checksum = 0;
  check_since(file, start, checksum);
}

/* The length has a checksum of its own, or a damaged one would look like a file that was cut. */
void sk_chunks_put(SkBuffer *file, uint32_t *checksum, const uint8_t *entries, size_t size) {
  size_t start = file->count;
  put_u32(file, (uint32_t)size);
  check_since(file, start, checksum);
  put_u32(file, *checksum);
  sk_put_bytes(file, entries, size);
  *checksum = add_to_checksum(*checksum, entries, size);
  put_u32(file, *checksum);
}

static bool read_header(SkReader *file, const char *name, SkError *error) {
  size_t compared = file->left < MAGIC_SIZE ? file->left : MAGIC_SIZE;
  if (!file->left) return sk_fail_at(error, SKULK_BAD_FILE, name, 0, "it is empty, and not a recording");
  if (memcmp(file->at, MAGIC, compared) != 0)
    return sk_fail_at(error, SKULK_BAD_FILE, name, 0, "it is not a Skulk recording");
  sk_get_bytes(file, MAGIC_SIZE);
  uint32_t format = get_u32(file);
  if (file->bad || (format >= 1 && format <= SK_RECORDING_FORMAT)) return true;
  if (!format) return sk_fail_at(error, SKULK_BAD_FILE, name, 0, "the recording is corrupt: it names no format");
  return sk_fail_at(error, SKULK_BAD_FILE, name, 0,
                    "the recording is in format %lu, and Skulk %s reads up to format %d: it needs a newer release",
                    (unsigned long)format, SKULK_VERSION, SK_RECORDING_FORMAT);
}

uint32_t sk_chunks_format(SkReader file) {
  sk_get_bytes(&file, MAGIC_SIZE);
  return get_u32(&file);
}

/* A power cut can leave a file longer than what reached the disk, and the rest reads as zeros. */
static const uint8_t *end_before_zeros(SkReader file) {
  while (file.left && !file.at[file.left - 1]) file.left--;
  return file.at + file.left;
}

/* Whether the checksum that ends at `after` is right as far as the zeros let it go. */
static bool is_lost_in_zeros(const uint8_t *after, const uint8_t *zeros, uint32_t difference) {
  ptrdiff_t whole = 4 - (after - zeros);
  return whole <= 0 || (whole < 4 && !(difference & ((1U << 8 * whole) - 1)));
}

bool sk_chunks_read(SkReader file, const char *name, SkBuffer *entries, bool *ragged, SkError *error) {
  const uint8_t *start = file.at;
  if (!read_header(&file, name, error)) return false;
  uint32_t checksum = file.bad ? 0 : add_to_checksum(0, start, HEADER_SIZE);
  const uint8_t *zeros = end_before_zeros(file), *chunk = file.at;
  for (; chunk < zeros; chunk = file.at) {
    size_t count = entries->count;
    uint32_t size = get_u32(&file), expected = get_u32(&file);
    if (file.bad) break;
    checksum = add_to_checksum(checksum, chunk, 4);
    if (checksum == expected) {
      const uint8_t *bytes = sk_get_bytes(&file, size);
      expected = get_u32(&file);
      if (file.bad) break;
      checksum = add_to_checksum(checksum, bytes, size);
      sk_put_bytes(entries, bytes, size);
    }
    if (checksum != expected && is_lost_in_zeros(file.at, zeros, checksum ^ expected)) {
      entries->count = count;
      break;
    }
    if (checksum != expected) {
      return sk_fail_at(error, SKULK_BAD_FILE, name, 0,
                        "the recording is corrupt: the chunk at byte %zu does not match its checksum",
                        (size_t)(chunk - start));
    }
  }
  *ragged = chunk < zeros;
  if (entries->memory->failed) return sk_fail_memory(error);
  return entries->count ||
         sk_fail_at(error, SKULK_BAD_FILE, name, 0, "the recording was cut before anything in it could be played");
}
