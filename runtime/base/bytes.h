/* Writing and reading bytes, in a form that does not depend on the machine. */
#ifndef SK_BASE_BYTES_H
#define SK_BASE_BYTES_H

#include <stdarg.h>

#include "base/memory.h"

/* Set `memory` and zero the rest. A write that finds no memory is dropped. */
typedef struct SkBuffer {
  SkMemory *memory;
  uint8_t *items;
  size_t count, capacity;
} SkBuffer;

void sk_put_bytes(SkBuffer *buffer, const void *bytes, size_t count);
static inline void sk_put_u8(SkBuffer *buffer, uint8_t value) { SK_PUSH(buffer->memory, *buffer, value); }

/* Low byte first. Compilers make one store of it. */
static inline void sk_store_u64(uint8_t *at, uint64_t value) {
  const uint8_t bytes[] = {(uint8_t)value,         (uint8_t)(value >> 8),  (uint8_t)(value >> 16),
                           (uint8_t)(value >> 24), (uint8_t)(value >> 32), (uint8_t)(value >> 40),
                           (uint8_t)(value >> 48), (uint8_t)(value >> 56)};
  memcpy(at, bytes, sizeof bytes);
}

static inline void sk_put_u64(SkBuffer *buffer, uint64_t value) {
  if (!SK_RESERVE(buffer->memory, *buffer, buffer->count + sizeof value)) return;
  sk_store_u64(buffer->items + buffer->count, value);
  buffer->count += sizeof value;
}

/* LEB128 */
static inline void sk_put_uint(SkBuffer *buffer, uint64_t value) {
  enum { LONGEST = 10 };
  if (!SK_RESERVE(buffer->memory, *buffer, buffer->count + LONGEST)) return;
  uint8_t *first = buffer->items, *at = first + buffer->count;
  for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
  *at++ = (uint8_t)value;
  buffer->count = (size_t)(at - first);
}

/* IEEE 754 bits, as a u64 */
static inline void sk_put_double(SkBuffer *buffer, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  sk_put_u64(buffer, bits);
}

void sk_put_int(SkBuffer *buffer, int64_t value); /* zigzag, then LEB128 */
/* The length, the bytes and a zero, so that a reader can point into its input. */
void sk_put_text(SkBuffer *buffer, const char *text, size_t length);
void sk_put_string(SkBuffer *buffer, const char *string);

/* Append text with no length and no zero. */
void sk_print(SkBuffer *buffer, const char *format, ...) SK_PRINTF(2, 3);
void sk_vprint(SkBuffer *buffer, const char *format, va_list args) SK_PRINTF(2, 0);
/* The contents as a C string. Never null. */
const char *sk_buffer_string(SkBuffer *buffer);
void sk_buffer_free(SkBuffer *buffer);

/* A read past the end, or of something malformed, sets `bad` and gives zeros from then on: check once, at the end. */
typedef struct SkReader {
  const uint8_t *at;
  size_t left;
  bool bad;
} SkReader;

static inline SkReader sk_reader(const void *bytes, size_t count) { return (SkReader){bytes, count, false}; }
void sk_reader_fail(SkReader *reader);
/* Points into the input, or gives null. */
const uint8_t *sk_get_bytes(SkReader *reader, size_t count);
uint8_t sk_get_u8(SkReader *reader);

static inline uint64_t sk_get_u64(SkReader *reader) {
  if (reader->left < sizeof(uint64_t)) {
    sk_reader_fail(reader);
    return 0;
  }
  const uint8_t *at = reader->at;
  reader->at += sizeof(uint64_t);
  reader->left -= sizeof(uint64_t);
  return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 |
         (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

static inline double sk_get_double(SkReader *reader) {
  uint64_t bits = sk_get_u64(reader);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* The part of sk_get_uint() that is not inlined. */
uint64_t sk_get_long_uint(SkReader *reader);

static inline uint64_t sk_get_uint(SkReader *reader) {
  if (!reader->left || *reader->at >= 0x80) return sk_get_long_uint(reader);
  reader->left--;
  return *reader->at++;
}

/* A count of things that each take at least a byte, so that a corrupt one cannot ask for much memory. */
size_t sk_get_count(SkReader *reader);
int64_t sk_get_int(SkReader *reader);
/* Points into the input. Never null. `length` may be null. */
const char *sk_get_text(SkReader *reader, size_t *length);

#endif
