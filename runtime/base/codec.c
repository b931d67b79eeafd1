#include "base/codec.h"

#include "base/hash.h"

void sk_codec_free(SkCodec *codec) {
  SK_RELEASE(codec->memory, codec->strings);
  sk_map_free(codec->memory, &codec->strings_by_hash);
  sk_arena_free(&codec->texts);
}

uint64_t sk_code_uint(SkCodec *codec, uint64_t value, uint64_t most, const char *what) {
  if (codec->reading) {
    value = sk_get_uint(&codec->in);
  } else if (codec->out) {
    sk_put_uint(codec->out, value);
  } else {
    codec->hash = sk_hash_u64(codec->hash, value);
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

double sk_code_number(SkCodec *codec, double value, double limit, const char *what) {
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

SkVec sk_code_vec(SkCodec *codec, SkVec value, double limit, const char *what) {
  value.x = sk_code_number(codec, value.x, limit, what);
  value.y = sk_code_number(codec, value.y, limit, what);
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
  SK_PUSH(codec->memory, codec->strings, (SkCodedString){offset, length, NULL});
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
    const uint8_t *bytes = sk_code_bytes(codec, NULL, length);
    add_string(codec, (size_t)(bytes - codec->input), *length);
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

const char *sk_code_text(SkCodec *codec, const char *text, size_t longest, const char *what) {
  size_t length = text && !codec->reading ? strlen(text) : 0, number = sk_code_string(codec, &text, &length);
  if (!codec->reading || !number) return text;
  SkCodedString *string = &codec->strings.items[number - 1];
  sk_code_require(codec, length <= longest && (string->text || !memchr(text, 0, length)), what);
  codec->texts.memory = codec->memory;
  if (!string->text) string->text = sk_arena_text(&codec->texts, text, length);
  sk_code_check_memory(codec);
  return string->text;
}

SkName sk_code_name(SkCodec *codec, SkName name, int traits, const char *what) {
  SkNames *names = codec->names;
  if (sk_codec_hashes(codec)) {
    codec->hash = sk_hash_u64(codec->hash, sk_name_hash(names, name));
    return name;
  }
  /* A timer's event is a name with a prefix. */
  const char *text = sk_code_text(codec, sk_name_text(names, name), 2 * (size_t)SK_MAX_NAME_LENGTH, what);
  sk_code_require(codec, text ? text[0] : traits & SK_NAME_OPTIONAL, what);
  if (!codec->reading) return name;
  name = !text ? 0 : traits & SK_NAME_PASSING ? sk_name_passing(names, text) : sk_name(names, text);
  sk_code_check_memory(codec);
  return name;
}
