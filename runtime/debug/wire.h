/* The protocol's framing: headers, a blank line, and as many bytes of JSON as Content-Length says. */
#ifndef SK_DEBUG_WIRE_H
#define SK_DEBUG_WIRE_H

#include <jansson.h>

#include "base/error.h"

enum { SK_LONGEST_HEADERS = 4096, SK_LONGEST_MESSAGE = 4 << 20 };

typedef enum SkArrival {
  SK_ARRIVED_NOTHING, /* more bytes are needed */
  SK_ARRIVED_MESSAGE,
  SK_ARRIVED_BAD_JSON, /* the next message may be good */
  SK_ARRIVED_BAD_FRAME /* there is no knowing where the next begins */
} SkArrival;

/* Takes the first message out of `input`. The caller releases it. */
SkArrival sk_wire_take(SkBuffer *input, json_t **message, SkError *error);
void sk_wire_put(SkBuffer *output, const json_t *message);

#endif
