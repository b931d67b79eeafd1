#include "debug/wire.h"

#define LENGTH_HEADER "content-length:"

static bool names_length(const char *line, const char *end) {
  const char *wanted = LENGTH_HEADER;
  while (*wanted && line < end && (*line >= 'A' && *line <= 'Z' ? *line - 'A' + 'a' : *line) == *wanted)
    line++, wanted++;
  return !*wanted;
}

static const char *skip_blanks(const char *at, const char *end) {
  while (at < end && (*at == ' ' || *at == '\t' || *at == '\r')) at++;
  return at;
}

static bool read_length(const char *at, const char *end, size_t *length, SkError *error) {
  const char *digits = at = skip_blanks(at, end);
  for (*length = 0; at < end && *at >= '0' && *at <= '9'; at++) {
    *length = *length * 10 + (size_t)(*at - '0');
    if (*length > SK_LONGEST_MESSAGE)
      return sk_fail(error, SKULK_LIMIT, "a message may be %d MB at most", SK_LONGEST_MESSAGE >> 20);
  }
  return (at > digits && skip_blanks(at, end) == end) ||
         sk_fail(error, SKULK_BAD_ARGUMENT, "a message's Content-Length is not a count of bytes");
}

/* `*size` stays 0 until they have all come. */
static bool read_headers(const SkBuffer *input, size_t *size, size_t *length, SkError *error) {
  const char *start = (const char *)input->items, *line = start;
  const char *limit = start + (input->count < SK_LONGEST_HEADERS ? input->count : SK_LONGEST_HEADERS);
  bool has_length = false;
  for (const char *end; (end = memchr(line, '\n', (size_t)(limit - line))); line = end + 1) {
    if (skip_blanks(line, end) == end) {
      *size = (size_t)(end + 1 - start);
      return has_length || sk_fail(error, SKULK_BAD_ARGUMENT, "a message has no Content-Length");
    }
    if (!memchr(line, ':', (size_t)(end - line)) || *line == '{')
      return sk_fail(error, SKULK_BAD_ARGUMENT, "a message must begin with a header, such as Content-Length: 2");
    if (!names_length(line, end)) continue;
    if (!read_length(line + strlen(LENGTH_HEADER), end, length, error)) return false;
    has_length = true;
  }
  return input->count < SK_LONGEST_HEADERS ||
         sk_fail(error, SKULK_LIMIT, "a message's headers may be %d bytes at most", SK_LONGEST_HEADERS);
}

SkArrival sk_wire_take(SkBuffer *input, json_t **message, SkError *error) {
  size_t headers = 0, length = 0;
  *message = NULL;
  if (input->count && !read_headers(input, &headers, &length, error)) return SK_ARRIVED_BAD_FRAME;
  if (!headers || input->count - headers < length) return SK_ARRIVED_NOTHING;
  json_error_t problem;
  *message = json_loadb((const char *)input->items + headers, length, 0, &problem);
  input->count -= headers + length;
  memmove(input->items, input->items + headers + length, input->count);
  if (*message) return SK_ARRIVED_MESSAGE;
  sk_fail(error, SKULK_BAD_ARGUMENT, "a message is not valid JSON: %s", problem.text);
  return SK_ARRIVED_BAD_JSON;
}

static int put_part(const char *bytes, size_t size, void *output) {
  sk_put_bytes(output, bytes, size);
  return 0;
}

void sk_wire_put(SkBuffer *output, const json_t *message) {
  sk_print(output, "Content-Length: %zu\r\n\r\n", json_dumpb(message, NULL, 0, JSON_COMPACT));
  json_dump_callback(message, put_part, output, JSON_COMPACT);
}
