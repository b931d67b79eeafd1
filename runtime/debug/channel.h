/* Requests, responses and events on the host's stream. */
#ifndef SK_DEBUG_CHANNEL_H
#define SK_DEBUG_CHANNEL_H

#include <skulk/debug.h>

#include "debug/wire.h"

typedef struct SkChannel {
  SkBuffer input, output, text;
  json_int_t sent;
  bool closed, is_writing;
} SkChannel;

typedef struct SkEditorRequest {
  skulk_debugger *debugger;
  json_t *message, *arguments;
} SkEditorRequest;

/* The next message, to be released; or null if none comes in `seconds`. */
json_t *sk_channel_next(skulk_debugger *debugger, double seconds);
void sk_channel_free(SkChannel *channel);

/* These take over `body`, which may be null. */
void sk_respond(const SkEditorRequest *request, json_t *body);
void sk_tell(skulk_debugger *debugger, const char *event, json_t *body);
/* Returns false. */
bool sk_refuse(const SkEditorRequest *request, const char *format, ...) SK_PRINTF(2, 3);
/* A line for the console, in one of the protocol's categories. */
void sk_say(skulk_debugger *debugger, const char *category, const char *format, ...) SK_PRINTF(3, 4);
void sk_say_log(skulk_debugger *debugger, skulk_log_level level, const char *text);

/* A JSON string of any bytes. */
json_t *sk_json_text(skulk_debugger *debugger, const char *text);
/* Null if it is missing, empty or not a string. */
const char *sk_text_field(const json_t *object, const char *key);
/* 0 if it is missing, negative or not a whole number. */
int sk_count_field(const json_t *object, const char *key);

#endif
