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
void sk_put_u8(SkBuffer *buffer, uint8_t value);
void sk_put_u64(SkBuffer *buffer, uint64_t value);  /* 8 bytes, low first */
void sk_put_uint(SkBuffer *buffer, uint64_t value); /* LEB128 */
void sk_put_int(SkBuffer *buffer, int64_t value);   /* zigzag, then LEB128 */
void sk_put_double(SkBuffer *buffer, double value); /* IEEE 754 bits, as a u64 */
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
uint64_t sk_get_u64(SkReader *reader);
uint64_t sk_get_uint(SkReader *reader);
/* A count of things that each take at least a byte, so that a corrupt one cannot ask for much memory. */
size_t sk_get_count(SkReader *reader);
int64_t sk_get_int(SkReader *reader);
double sk_get_double(SkReader *reader);
/* Points into the input. Never null. `length` may be null. */
const char *sk_get_text(SkReader *reader, size_t *length);

#endif
