/* The bytes are what an editor sends to a game that has stopped. If they begin with a brace, each line is framed as one
 * message, so that a mutation need not mend a length. Whatever they are, only whole messages may come back. */
#include "debug/wire.h"
#include "fuzz/writer.h"

#include <skulk/debug.h>
#include <skulk/record.h>

static const char scene[] =
    "local shared = { 1, 2, deep = { 'x' } }\n"
    "local function add(self, n, ...) self.mem.sum = (self.mem.sum or 0) + n + #shared end\n"
    "world:define('doer', { params = { n = 1 }, initial = 'a', states = {\n"
    "  a = function(self) for i = 1, 2 do\n"
    "    add(self, i) self:wait_tick()\n"
    "  end return 'b' end,\n"
    "  b = function(self) self:wait_tick()\n"
    "    error('late') end } })\n"
    "world:spawn('doer', { name = 'one' }) world:spawn('doer')\n";

static const char opening[] =
    "{\"type\":\"request\",\"command\":\"attach\",\"arguments\":{\"stopOnEntry\":true}}\n"
    "{\"type\":\"request\",\"command\":\"configurationDone\"}\n";

typedef struct Stream {
  SkBuffer input, output;
  size_t given, opening_size;
} Stream;

static void frame_lines(SkBuffer *input, const char *text, size_t size) {
  for (size_t at = 0, length; at < size; at += length + 1) {
    const char *end = memchr(text + at, '\n', size - at);
    length = end ? (size_t)(end - text) - at : size - at;
    sk_print(input, "Content-Length: %zu\r\n\r\n", length);
    sk_put_bytes(input, text + at, length);
  }
}

/* A little at a time, and only while it waits, so that messages are split and find the game stopped. */
static ptrdiff_t read_some(void *user, void *bytes, size_t size, double seconds) {
  enum { PIECE = 23 };
  Stream *stream = user;
  size_t left = (seconds > 0 ? stream->input.count : stream->opening_size), count = size < PIECE ? size : PIECE;
  if (stream->given >= left) return seconds > 0 ? -1 : 0;
  if (count > left - stream->given) count = left - stream->given;
  memcpy(bytes, stream->input.items + stream->given, count);
  stream->given += count;
  return (ptrdiff_t)count;
}

static bool check_written(void *user, const void *bytes, size_t size) {
  Stream *stream = user;
  sk_put_bytes(&stream->output, bytes, size);
  json_t *message;
  SkError error;
  SkArrival arrival = sk_wire_take(&stream->output, &message, &error);
  require(size > SK_LONGEST_MESSAGE ||
              (arrival == SK_ARRIVED_MESSAGE && !stream->output.count && json_object_get(message, "type")),
          NULL, "what was written is not one message");
  stream->output.count = 0;
  json_decref(message);
  return true;
}

static void check_replay(skulk_world *world) {
  skulk_options callbacks = {.size = sizeof callbacks, .read_file = read_nothing};
  skulk_replay_options options = {.size = sizeof options, .world = &callbacks};
  skulk_world *replay;
  require(skulk_recording_bytes(world, &options.data, &options.data_size) == SKULK_OK &&
              skulk_replay(&options, &replay) == SKULK_OK,
          world, "the recording does not open");
  require(skulk_seek(replay, skulk_tick(world), 0) == SKULK_OK && skulk_hash(replay) == skulk_hash(world), replay,
          "the replay is another run");
  skulk_destroy(replay);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  SkMemory memory = {0};
  Stream stream = {.input = {.memory = &memory}, .output = {.memory = &memory}};
  frame_lines(&stream.input, opening, strlen(opening));
  stream.opening_size = stream.input.count;
  if (size && data[0] == '{') {
    frame_lines(&stream.input, (const char *)data, size);
  } else {
    sk_put_bytes(&stream.input, data, size);
  }
  skulk_world *world = new_small_world();
  skulk_debugger *debugger;
  skulk_debugger_options options = {sizeof options, &stream, read_some, check_written, NULL, NULL, NULL};
  require(skulk_debugger_create(&options, &debugger) == SKULK_OK && !skulk_debugger_attach(debugger, world) &&
              !skulk_set_source(world, "scene.lua", scene, strlen(scene)) && !skulk_load_scene(world, "scene.lua") &&
              skulk_debugger_poll(debugger, 0) == SKULK_DEBUG_START,
          world, "it did not start");
  for (int tick = 0; tick < 6; tick++) step_and_check(world);
  skulk_debugger_destroy(debugger);
  check_replay(world);
  skulk_destroy(world);
  sk_buffer_free(&stream.input);
  sk_buffer_free(&stream.output);
  return 0;
}
