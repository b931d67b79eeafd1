#include "harness.h"

void text_add(Text *text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, args);
  va_end(args);
  if (text->length + length >= text->capacity) {
    text->capacity = (text->length + length + 1) * 2;
    char *grown = realloc(text->bytes, text->capacity);
    if (!grown) abort();
    text->bytes = grown;
  }
  va_start(args, format);
  text->length += (size_t)vsnprintf(text->bytes + text->length, length + 1, format, args);
  va_end(args);
}

const char *text_of(const Text *text) { return text->length ? text->bytes : ""; }

void text_clear(Text *text) {
  free(text->bytes);
  *text = (Text){0};
}

size_t text_count(const Text *text, const char *part) {
  size_t count = 0, length = strlen(part);
  for (size_t at = 0; at + length <= text->length; at++)
    count += text->bytes[at] == part[0] && memcmp(text->bytes + at, part, length) == 0;
  return count;
}

static void *allocate(void *user, void *block, size_t old_size, size_t new_size) {
  Host *host = user;
  if (new_size == 0) {
    host->bytes -= old_size;
    free(block);
    return NULL;
  }
  if (++host->allocations == host->refuse_at) return NULL;
  void *moved = realloc(block, new_size);
  if (moved) host->bytes += new_size - old_size;
  if (host->bytes > host->peak_bytes) host->peak_bytes = host->bytes;
  return moved;
}

static void keep_message(void *user, skulk_log_level level, const char *message) {
  (void)level;
  text_add(&((Host *)user)->log, "%s\n", message);
}

skulk_options host_options(Host *host) {
  return (skulk_options){.size = sizeof(skulk_options), .user = host, .allocate = allocate, .log = keep_message};
}

Host *host_new(const skulk_options *limits) {
  Host *host = calloc(1, sizeof *host);
  if (!host) abort();
  skulk_options options = limits ? *limits : (skulk_options){0};
  options.size = sizeof options;
  options.user = host;
  options.allocate = allocate;
  options.log = keep_message;
  options.read_file = NULL;
  assert_int_equal(skulk_create(&options, &host->world), SKULK_OK);
  return host;
}

Host *host_replaying(Host *recorded) {
  Host *host = calloc(1, sizeof *host);
  skulk_options callbacks = host_options(host);
  skulk_replay_options options = {.size = sizeof options, .world = &callbacks};
  assert_ok(recorded, skulk_recording_bytes(recorded->world, &options.data, &options.data_size));
  assert_int_equal(skulk_replay(&options, &host->world), SKULK_OK);
  return host;
}

void host_free(Host *host) {
  skulk_destroy(host->world);
  size_t leaked = host->bytes;
  text_clear(&host->log);
  text_clear(&host->events);
  free(host);
  assert_int_equal(leaked, 0);
}

skulk_status host_try_source(Host *host, const char *path, const char *text) {
  return skulk_set_source(host->world, path, text, strlen(text));
}

skulk_status host_try_scene(Host *host, const char *text) {
  (void)host_try_source(host, "scene.lua", text);
  return skulk_load_scene(host->world, "scene.lua");
}

void host_source(Host *host, const char *path, const char *text) { assert_ok(host, host_try_source(host, path, text)); }
void host_scene(Host *host, const char *text) { assert_ok(host, host_try_scene(host, text)); }

static void note_event(Text *text, const skulk_event *event) {
  const char *who = event->actor_name ? event->actor_name : event->type ? event->type : "world";
  switch (event->kind) {
    case SKULK_EVENT_SPAWN: text_add(text, "spawn %s", who); break;
    case SKULK_EVENT_DESPAWN: text_add(text, "despawn %s", who); break;
    case SKULK_EVENT_STATE: text_add(text, "state %s %s", who, event->state); break;
    case SKULK_EVENT_EMIT: text_add(text, "emit %s %s", who, event->name); break;
    case SKULK_EVENT_FAULT:
      text_add(text, "fault %s %s %s", who, event->state ? event->state : "-", event->message);
      break;
    case SKULK_EVENT_RELOAD: text_add(text, "reload %s", event->file); break;
    case SKULK_EVENT_RELOAD_FAILED: text_add(text, "refused %s", event->message); break;
    case SKULK_EVENT_RESTART: text_add(text, "restart"); break;
    case SKULK_EVENT_ACTION: text_add(text, "action %s %s", who, event->name); break;
    case SKULK_EVENT_ACTION_CANCELLED: text_add(text, "cancelled %s %s", who, event->name); break;
    default: text_add(text, "kind %d", (int)event->kind);
  }
  if (event->data.type == SKULK_STRING) text_add(text, " %.200s", event->data.as.string);
  if (!isnan(skulk_to_number(&event->data, NAN))) text_add(text, " %g", skulk_to_number(&event->data, 0));
  text_add(text, "\n");
}

void host_read_events(Host *host) {
  size_t count;
  const skulk_event *events = skulk_events(host->world, &count);
  for (size_t i = 0; i < count; i++) {
    note_event(&host->events, &events[i]);
    host->faults += events[i].kind == SKULK_EVENT_FAULT;
  }
}

void host_step(Host *host, int ticks) {
  for (int i = 0; i < ticks; i++) {
    assert_ok(host, skulk_step(host->world));
    host_read_events(host);
  }
}

skulk_pose host_pose(Host *host, const char *name) {
  skulk_pose pose;
  assert_ok(host, skulk_get_pose(host->world, skulk_find(host->world, name), &pose));
  return pose;
}

double host_mem(Host *host, const char *name, const char *key) {
  skulk_value value;
  assert_ok(host, skulk_get_mem(host->world, name ? host_pose(host, name).actor : 0, key, &value));
  return skulk_to_number(&value, 0);
}

uint64_t dice_roll(uint64_t *state, uint64_t sides) {
  *state ^= *state << 13;
  *state ^= *state >> 7;
  *state ^= *state << 17;
  return (*state * 0x2545f4914f6cdd1dU >> 11) % sides;
}

double dice_between(uint64_t *state, double low, double high) {
  return low + (high - low) * (double)dice_roll(state, 1U << 30) / (1U << 30);
}
