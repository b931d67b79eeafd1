#include <limits.h>
#include <stdio.h>

#include "debug/debugger.h"

enum { READ_BYTES = 16 << 10 };

static bool read_more(skulk_debugger *debugger, double seconds) {
  SkChannel *channel = &debugger->channel;
  SkBuffer *input = &channel->input;
  ptrdiff_t count = -1;
  if (SK_RESERVE(input->memory, *input, input->count + READ_BYTES))
    count = debugger->options.read(debugger->options.user, input->items + input->count, READ_BYTES, seconds);
  if (count < 0 || count > READ_BYTES) channel->closed = true;
  if (!channel->closed) input->count += (size_t)count;
  return count > 0;
}

json_t *sk_channel_next(skulk_debugger *debugger, double seconds) {
  SkChannel *channel = &debugger->channel;
  while (!channel->closed) {
    json_t *message;
    SkError error;
    SkArrival arrival = sk_wire_take(&channel->input, &message, &error);
    if (arrival == SK_ARRIVED_MESSAGE) return message;
    if (arrival == SK_ARRIVED_NOTHING) {
      if (!read_more(debugger, seconds)) break;
      seconds = 0;
      continue;
    }
    sk_say(debugger, "important", "skulk: %s", error.message);
    if (arrival == SK_ARRIVED_BAD_JSON) continue;
    sk_tell(debugger, "terminated", NULL);
    channel->closed = true;
  }
  return NULL;
}

void sk_channel_free(SkChannel *channel) {
  sk_buffer_free(&channel->input);
  sk_buffer_free(&channel->output);
  sk_buffer_free(&channel->text);
}

static void send(skulk_debugger *debugger, json_t *message) {
  SkChannel *channel = &debugger->channel;
  json_object_set_new(message, "seq", json_integer(++channel->sent));
  channel->output.count = 0;
  if (message) sk_wire_put(&channel->output, message);
  json_decref(message);
  channel->is_writing = true;
  channel->closed = channel->closed || !message || debugger->memory.failed ||
                    !debugger->options.write(debugger->options.user, channel->output.items, channel->output.count);
  channel->is_writing = false;
}

static json_t *response_to(const SkEditorRequest *request, bool success, json_t *body) {
  const char *command = sk_text_field(request->message, "command");
  return json_pack("{ss sI ss sb so*}", "type", "response", "request_seq",
                   json_integer_value(json_object_get(request->message, "seq")), "command", command ? command : "",
                   "success", success, "body", body);
}

void sk_respond(const SkEditorRequest *request, json_t *body) {
  send(request->debugger, response_to(request, true, body));
}

void sk_tell(skulk_debugger *debugger, const char *event, json_t *body) {
  send(debugger, json_pack("{ss ss so*}", "type", "event", "event", event, "body", body));
}

bool sk_refuse(const SkEditorRequest *request, const char *format, ...) {
  char text[SK_MAX_MESSAGE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(text, sizeof text, format, args);
  va_end(args);
  json_t *response = response_to(request, false, json_object());
  json_object_set_new(response, "message", sk_json_text(request->debugger, text));
  send(request->debugger, response);
  return false;
}

void sk_say(skulk_debugger *debugger, const char *category, const char *format, ...) {
  SkBuffer line = {.memory = &debugger->memory};
  va_list args;
  va_start(args, format);
  sk_vprint(&line, format, args);
  va_end(args);
  sk_put_u8(&line, '\n');
  sk_tell(debugger, "output",
          json_pack("{ss so}", "category", category, "output", sk_json_text(debugger, sk_buffer_string(&line))));
  sk_buffer_free(&line);
}

void sk_say_log(skulk_debugger *debugger, skulk_log_level level, const char *text) {
  const char *category = level == SKULK_LOG_PRINT ? "stdout" : level == SKULK_LOG_INFO ? "console" : "stderr";
  sk_say(debugger, category, "%s%s", level == SKULK_LOG_WARNING ? "warning: " : "", text);
}

json_t *sk_json_text(skulk_debugger *debugger, const char *text) {
  SkBuffer *harmless = &debugger->channel.text;
  harmless->count = 0;
  sk_print_harmless(harmless, text, strlen(text));
  return json_string(sk_buffer_string(harmless));
}

const char *sk_text_field(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text && text[0] ? text : NULL;
}

int sk_count_field(const json_t *object, const char *key) {
  json_int_t count = json_integer_value(json_object_get(object, key));
  return count < 0 ? 0 : count > INT_MAX - 1 ? INT_MAX - 1 : (int)count;
}
