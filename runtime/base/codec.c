#include "base/codec.h"

void sk_codec_free(SkCodec *codec) {
  SK_RELEASE(codec->memory, codec->strings);
  sk_map_free(codec->memory, &codec->strings_by_hash);
  SK_RELEASE(codec->memory, codec->strings_by_name);
  sk_arena_free(&codec->texts);
  SK_EACH (const SkCodedShare, share, codec->shares) {
    if (codec->reading && share->kind->release) share->kind->release(share->memory, share->object);
  }
  SK_RELEASE(codec->memory, codec->shares);
  sk_map_free(codec->memory, &codec->shares_by_digest);
}

uint64_t sk_code_stored_uint(SkCodec *codec, uint64_t value, uint64_t most, const char *what) {
  if (codec->reading) {
    value = sk_get_uint(&codec->in);
  } else {
    sk_put_uint(codec->out, value);
  }
  sk_code_require(codec, value <= most && !codec->in.bad, what);
  return value;
}

int64_t sk_code_int(SkCodec *codec, int64_t value) {
  uint64_t zigzag = ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0);
  zigzag = sk_code_uint(codec, zigzag, UINT64_MAX, "an integer");
  return (int64_t)((zigzag >> 1) ^ (zigzag & 1 ? UINT64_MAX : 0));
}

uint64_t sk_code_bits(SkCodec *codec, uint64_t bits) {
  if (codec->reading) {
    bits = sk_get_u64(&codec->in);
  } else if (codec->out) {
    sk_put_u64(codec->out, bits);
  } else {
    codec->hash = sk_hash_u64(codec->hash, bits);
  }
  sk_code_require(codec, !codec->in.bad, "its length");
  return bits;
}

size_t sk_code_count(SkCodec *codec, size_t count, size_t most, const char *what) {
  return (size_t)sk_code_uint(codec, count, codec->reading && codec->in.left < most ? codec->in.left : most, what);
}

int64_t sk_code_due(SkCodec *codec, int64_t due, int64_t earliest, const char *what) {
  return earliest + (int64_t)sk_code_uint(codec, due > earliest ? (uint64_t)(due - earliest) : 0, SK_SAVED_TICKS, what);
}

static inline double code_number(SkCodec *codec, double value, double limit, const char *what) {
  if (codec->reading) {
    value = sk_get_double(&codec->in);
  } else if (codec->out) {
    sk_put_double(codec->out, value);
  } else {
    codec->hash = sk_hash_double(codec->hash, value);
  }
  sk_code_require(codec, sk_within(value, limit) && !codec->in.bad, what);
  return value;
}

double sk_code_number(SkCodec *codec, double value, double limit, const char *what) {
  return code_number(codec, value, limit, what);
}

SkVec sk_code_vec(SkCodec *codec, SkVec value, double limit, const char *what) {
  value.x = code_number(codec, value.x, limit, what);
  value.y = code_number(codec, value.y, limit, what);
  return value;
}

double sk_code_between(SkCodec *codec, double value, double least, double most, const char *what) {
  value = sk_code_number(codec, value, INFINITY, what);
  sk_code_require(codec, value >= least && value <= most, what);
  return value;
}

float sk_code_float(SkCodec *codec, float value, double limit, const char *what) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  bits = sk_code_u32(codec, bits, UINT32_MAX, what);
  memcpy(&value, &bits, sizeof bits);
  sk_code_require(codec, sk_within(value, limit), what);
  return value;
}

const uint8_t *sk_code_bytes(SkCodec *codec, const uint8_t *bytes, size_t *size) {
  *size = sk_code_count(codec, *size, SIZE_MAX, "a length");
  if (codec->reading) {
    bytes = sk_get_bytes(&codec->in, *size);
  } else if (codec->out) {
    sk_put_bytes(codec->out, bytes, *size);
  } else {
    codec->hash = sk_hash_bytes(codec->hash, bytes, *size);
  }
  sk_code_require(codec, !codec->in.bad, "a length");
  return bytes;
}

static size_t add_string(SkCodec *codec, size_t offset, size_t length) {
  SK_PUSH(codec->memory, codec->strings, (SkCodedString){.offset = offset, .length = length});
  sk_code_check_memory(codec);
  return codec->strings.count;
}

static size_t write_string(SkCodec *codec, const char *text, size_t length) {
  SkKeyed *entry;
  for (uint64_t key = sk_hash_bytes(0, text, length) | 1;; key += 2) {
    entry = sk_map_put(codec->memory, &codec->strings_by_hash, key);
    sk_code_check_memory(codec);
    if (!entry->number) break;
    const SkCodedString *known = &codec->strings.items[entry->number - 1];
    if (known->length == length && memcmp(codec->out->items + known->offset, text, length) == 0)
      return (size_t)sk_code_uint(codec, entry->number, UINT64_MAX, "a string");
  }
  sk_put_uint(codec->out, codec->strings.count + 1);
  sk_code_bytes(codec, (const uint8_t *)text, &length);
  entry->number = add_string(codec, codec->out->count - length, length);
  return (size_t)entry->number;
}

static size_t read_string(SkCodec *codec, const char **text, size_t *length) {
  if (!codec->input) codec->input = codec->in.at;
  size_t number = (size_t)sk_code_uint(codec, 0, codec->strings.count + 1, "a string");
  if (number > codec->strings.count) {
    size_t size = sk_code_count(codec, 0, SIZE_MAX, "a length");
    const uint8_t *bytes = sk_get_bytes(&codec->in, size);
    sk_code_require(codec, !codec->in.bad, "a length");
    add_string(codec, (size_t)(bytes - codec->input), size);
  }
  *text = number ? (const char *)codec->input + codec->strings.items[number - 1].offset : NULL;
  *length = number ? codec->strings.items[number - 1].length : 0;
  return number;
}

size_t sk_code_string(SkCodec *codec, const char **text, size_t *length) {
  if (codec->reading) return read_string(codec, text, length);
  if (!*text) return sk_code_flag(codec, false);
  if (codec->out) return write_string(codec, *text, *length);
  codec->hash = sk_hash_bytes(codec->hash + 1, *text, *length);
  return 0;
}

/* Of the string with this number, which has been read. */
static const char *text_of(SkCodec *codec, size_t number, size_t longest, const char *what) {
  SkCodedString *string = &codec->strings.items[number - 1];
  const char *bytes = (const char *)codec->input + string->offset;
  sk_code_require(codec, string->length <= longest && (string->text || !memchr(bytes, 0, string->length)), what);
  codec->texts.memory = codec->memory;
  if (!string->text) string->text = sk_arena_text(&codec->texts, bytes, string->length);
  sk_code_check_memory(codec);
  return string->text;
}

const char *sk_code_text(SkCodec *codec, const char *text, size_t longest, const char *what) {
  size_t length = text && !codec->reading ? strlen(text) : 0, number = sk_code_string(codec, &text, &length);
  return codec->reading && number ? text_of(codec, number, longest, what) : text;
}

static SkName read_name(SkCodec *codec, int traits, const char *what) {
  const char *text;
  size_t length = 0, number = read_string(codec, &text, &length);
  sk_code_require(codec, number ? length > 0 : traits & SK_NAME_OPTIONAL, what);
  sk_code_check_memory(codec);
  if (!number) return 0;
  SkCodedString *string = &codec->strings.items[number - 1];
  if (string->name && (string->pinned || traits & SK_NAME_PASSING)) return string->name;
  /* A timer's event is a name with a prefix. */
  text = text_of(codec, number, 2 * (size_t)SK_MAX_NAME_LENGTH, what);
  string->pinned = !(traits & SK_NAME_PASSING);
  string->name = string->pinned ? sk_name(codec->names, text) : sk_name_passing(codec->names, text);
  sk_code_check_memory(codec);
  return string->name;
}

static void write_name(SkCodec *codec, SkName name, int traits, const char *what) {
  if (name < codec->strings_by_name.count && codec->strings_by_name.items[name]) {
    sk_put_uint(codec->out, codec->strings_by_name.items[name]);
    return;
  }
  const char *text = sk_name_text(codec->names, name);
  sk_code_require(codec, text ? text[0] : traits & SK_NAME_OPTIONAL, what);
  size_t length = text ? strlen(text) : 0, number = sk_code_string(codec, &text, &length);
  while (codec->strings_by_name.count <= name) {
    if (!SK_PUSH(codec->memory, codec->strings_by_name, 0)) sk_code_out_of_memory(codec);
  }
  codec->strings_by_name.items[name] = (uint32_t)number;
}

SkName sk_code_name(SkCodec *codec, SkName name, int traits, const char *what) {
  if (codec->reading) return read_name(codec, traits, what);
  if (codec->out) {
    write_name(codec, name, traits, what);
  } else {
    codec->hash = sk_hash_u64(codec->hash, sk_name_hash(codec->names, name));
  }
  return name;
}

/* ---- Shared objects. One is numbered when it begins, before any that it holds. ---- */

static void *read_shared(SkCodec *codec, const SkSharedKind *kind, SkMemory *memory, void *context) {
  static const SkSharedKind unfinished;
  size_t number = (size_t)sk_code_uint(codec, 0, codec->shares.count + 1, kind->what);
  if (!number) return NULL;
  if (number > codec->shares.count) {
    if (!SK_PUSH(codec->memory, codec->shares, (SkCodedShare){.kind = &unfinished})) sk_code_out_of_memory(codec);
    void *object = kind->code(codec, context, NULL);
    if (!object) sk_code_out_of_memory(codec);
    codec->shares.items[number - 1] = (SkCodedShare){kind, memory, object};
  }
  sk_code_require(codec, codec->shares.items[number - 1].kind == kind, kind->what);
  return codec->shares.items[number - 1].object;
}

static void write_shared(SkCodec *codec, const SkSharedKind *kind, void *context, void *object) {
  SkKeyed *entry;
  for (uint64_t key = kind->digest ? kind->digest(context, object) | 1 : (uintptr_t)object;; key += 2) {
    entry = sk_map_put(codec->memory, &codec->shares_by_digest, key);
    if (!entry) sk_code_out_of_memory(codec);
    if (!entry->number) break;
    const SkCodedShare *known = &codec->shares.items[entry->number - 1];
    if (known->kind == kind && (known->object == object || (kind->equal && kind->equal(known->object, object)))) {
      sk_put_uint(codec->out, entry->number);
      return;
    }
  }
  if (!SK_PUSH(codec->memory, codec->shares, (SkCodedShare){.kind = kind, .object = object}))
    sk_code_out_of_memory(codec);
  entry->number = codec->shares.count;
  sk_put_uint(codec->out, entry->number);
  kind->code(codec, context, object);
}

void *sk_code_shared(SkCodec *codec, const SkSharedKind *kind, SkMemory *memory, void *context, void *object) {
  if (codec->reading) return read_shared(codec, kind, memory, context);
  if (object && codec->out) {
    write_shared(codec, kind, context, object);
  } else if (sk_code_flag(codec, object)) {
    kind->code(codec, context, object);
  }
  return object;
}

/* ---- Parts. When writing, one is known by where it starts; when reading, by how much is left after it. ---- */

size_t sk_code_begin_part(SkCodec *codec) {
  uint64_t length = sk_code_bits(codec, 0);
  if (!codec->reading) return codec->out ? codec->out->count : 0;
  sk_code_require(codec, length <= codec->in.left, "a length");
  return codec->in.left - (size_t)length;
}

void sk_code_end_part(SkCodec *codec, size_t part) {
  sk_code_require(codec, !codec->reading || codec->in.left == part, "a length");
  if (!codec->out) return;
  sk_code_check_memory(codec);
  sk_store_u64(codec->out->items + part - sizeof(uint64_t), codec->out->count - part);
}

void sk_code_skip_part(SkCodec *codec, size_t part) {
  SK_ASSERT(codec->reading && part <= codec->in.left);
  sk_get_bytes(&codec->in, codec->in.left - part);
}
