#include "base/bytes.h"

#include <stdio.h>

void sk_put_bytes(SkBuffer *buffer, const void *bytes, size_t count) {
  if (count == 0 || !SK_RESERVE(buffer->memory, *buffer, buffer->count + count)) return;
  memcpy(buffer->items + buffer->count, bytes, count);
  buffer->count += count;
}

void sk_put_int(SkBuffer *buffer, int64_t value) {
  sk_put_uint(buffer, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
}

void sk_put_text(SkBuffer *buffer, const char *text, size_t length) {
  sk_put_uint(buffer, length);
  sk_put_bytes(buffer, text, length);
  sk_put_u8(buffer, 0);
}

void sk_put_string(SkBuffer *buffer, const char *string) { sk_put_text(buffer, string, strlen(string)); }

void sk_vprint(SkBuffer *buffer, const char *format, va_list args) {
  /* Most texts fit in the room that there is, and are then formatted only once. */
  size_t room = buffer->capacity - buffer->count;
  va_list first;
  va_copy(first, args);
  int length = vsnprintf(room ? (char *)buffer->items + buffer->count : NULL, room, format, first);
  va_end(first);
  if (length <= 0) return;
  if ((size_t)length >= room) {
    if (!SK_RESERVE(buffer->memory, *buffer, buffer->count + (size_t)length + 1)) return;
    (void)vsnprintf((char *)buffer->items + buffer->count, (size_t)length + 1, format, args);
  }
  buffer->count += (size_t)length;
}

void sk_print(SkBuffer *buffer, const char *format, ...) {
  va_list args;
  va_start(args, format);
  sk_vprint(buffer, format, args);
  va_end(args);
}

const char *sk_buffer_string(SkBuffer *buffer) {
  if (!SK_RESERVE(buffer->memory, *buffer, buffer->count + 1)) return "";
  buffer->items[buffer->count] = 0;
  return (const char *)buffer->items;
}

void sk_buffer_free(SkBuffer *buffer) {
  sk_mem_free(buffer->memory, buffer->items, buffer->capacity);
  *buffer = (SkBuffer){.memory = buffer->memory};
}

void sk_reader_fail(SkReader *reader) {
  reader->bad = true;
  reader->left = 0;
}

const uint8_t *sk_get_bytes(SkReader *reader, size_t count) {
  if (reader->bad || count > reader->left) {
    sk_reader_fail(reader);
    return NULL;
  }
  const uint8_t *bytes = reader->at;
  if (count) reader->at += count;
  reader->left -= count;
  return bytes;
}

uint8_t sk_get_u8(SkReader *reader) {
  const uint8_t *byte = sk_get_bytes(reader, 1);
  return byte ? *byte : 0;
}

uint64_t sk_get_long_uint(SkReader *reader) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && reader->left; shift += 7) {
    uint8_t byte = *reader->at++;
    reader->left--;
    if (shift == 63 && byte > 1) break;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  sk_reader_fail(reader);
  return 0;
}

size_t sk_get_count(SkReader *reader) {
  uint64_t count = sk_get_uint(reader);
  if (count <= reader->left) return (size_t)count;
  sk_reader_fail(reader);
  return 0;
}

int64_t sk_get_int(SkReader *reader) {
  uint64_t zigzag = sk_get_uint(reader);
  return (int64_t)((zigzag >> 1) ^ (zigzag & 1 ? UINT64_MAX : 0));
}

const char *sk_get_text(SkReader *reader, size_t *length) {
  size_t count = sk_get_count(reader);
  const uint8_t *bytes = sk_get_bytes(reader, count + 1);
  bool whole = bytes && bytes[count] == 0;
  if (!whole) sk_reader_fail(reader);
  if (length) *length = whole ? count : 0;
  return whole ? (const char *)bytes : "";
}
