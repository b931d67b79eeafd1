/* Turning a failure into a message, a place and a traceback. Nothing here makes a Lua object or runs a script. */
#include <stdio.h>
#include <stdlib.h>

#include "vm/inner.h"

enum { INNER_FRAMES = 10, OUTER_FRAMES = 6, DEEP = 1000 };

int sk_call_depth(lua_State *thread) {
  lua_Debug frame;
  int present = 0, absent = 1; /* counts of frames */
  for (; lua_getstack(thread, absent - 1, &frame); absent *= 2) present = absent;
  while (absent - present > 1) {
    int middle = present + (absent - present) / 2;
    *(lua_getstack(thread, middle - 1, &frame) ? &present : &absent) = middle;
  }
  return present;
}

static bool is_script(lua_State *thread, lua_Debug *frame) {
  return lua_getinfo(thread, "Sl", frame) && frame->source[0] == '@';
}

bool sk_sandbox_where(lua_State *thread, const char **path, int *line) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(thread, level, &frame); level++) {
    if (!is_script(thread, &frame)) continue;
    *path = frame.source + 1;
    *line = frame.currentline;
    return true;
  }
  return false;
}

static void print_string(SkBuffer *buffer, const char *string) { sk_print_harmless(buffer, string, strlen(string)); }

static void print_frame(SkBuffer *out, lua_State *thread, lua_Debug *frame) {
  lua_getinfo(thread, "nt", frame);
  print_string(out, frame->source + 1);
  sk_print(out, ":%d: in ", frame->currentline);
  if (frame->name && strcmp(frame->namewhat, "hook") != 0) {
    print_string(out, "function '");
    print_string(out, frame->name);
    sk_put_bytes(out, "'\n", 2);
  } else if (frame->linedefined == 0) {
    sk_print(out, "the file's top level\n");
  } else {
    sk_print(out, "the function at line %d\n", frame->linedefined);
  }
  if (frame->istailcall) sk_print(out, "(tail calls)\n");
}

static void print_traceback(SkBuffer *out, lua_State *thread) {
  int depth = sk_call_depth(thread);
  lua_Debug frame;
  for (int level = 0; lua_getstack(thread, level, &frame); level++) {
    if (level == INNER_FRAMES && depth > INNER_FRAMES + OUTER_FRAMES + 1) {
      sk_print(out, "(%d more calls)\n", depth - INNER_FRAMES - OUTER_FRAMES);
      level = depth - OUTER_FRAMES - 1;
    } else if (is_script(thread, &frame)) {
      print_frame(out, thread, &frame);
    }
  }
}

/* The length of the "PATH:LINE: " that `text` starts with, as Lua writes it for `path`, or 0. */
static size_t prefix_length(const char *text, const char *path, int *line) {
  const char *at = text;
  size_t length = strlen(path), kept = LUA_IDSIZE - sizeof "...";
  if (length >= LUA_IDSIZE && strncmp(at, "...", 3) == 0) {
    at += 3;
    path += length - kept;
    length = kept;
  }
  if (strncmp(at, path, length) != 0 || at[length] != ':') return 0;
  at += length + 1;
  size_t digits = strspn(at, "0123456789");
  if (digits == 0 || digits > 9 || strncmp(at + digits, ": ", 2) != 0) return 0;
  *line = (int)strtol(at, NULL, 10);
  return (size_t)(at - text) + digits + 2;
}

/* Tries `*path` first, since two long paths may end alike. */
static size_t read_prefix(const SkSandbox *sandbox, const char *text, const char **path, int *line) {
  size_t length = *path ? prefix_length(text, *path, line) : 0;
  for (size_t i = sandbox->inner->paths.count; i > 0 && length == 0; i--) {
    length = prefix_length(text, sandbox->inner->paths.items[i - 1], line);
    if (length) *path = sandbox->inner->paths.items[i - 1];
  }
  return length;
}

static void print_place(SkBuffer *out, const char *path, int line) {
  print_string(out, path);
  if (line > 0) sk_print(out, ":%d", line);
  print_string(out, ": ");
}

static const char *advice_for(const char *text) {
  if (strncmp(text, "stack overflow", 14) == 0 || strncmp(text, "C stack overflow", 16) == 0) {
    return ": runaway recursion? Give the function that calls itself a case in which it returns";
  }
  if (strncmp(text, "attempt to concatenate a table", 30) == 0) return "; turn it into a string with tostring()";
  return "";
}

void sk_describe_text(SkSandbox *sandbox, const char *text, size_t length, const char *path, int line, SkError *error) {
  SkBuffer out = {.memory = sandbox->memory};
  (void)SK_RESERVE(out.memory, out, SK_MAX_MESSAGE);
  size_t skipped = read_prefix(sandbox, text, &path, &line);
  if (path) print_place(&out, path, line);
  size_t path_length = path ? strlen(path) : 0;
  if (path_length >= sizeof error->file) path_length = sizeof error->file - 1;
  if (path) memmove(error->file, path, path_length);
  error->file[path_length] = '\0';
  error->status = SKULK_SCRIPT_ERROR;
  error->line = line;
  /* An error that was caught and raised again has a place for each time. */
  while (skipped) {
    text += skipped;
    length -= skipped;
    skipped = out.count < SK_MAX_MESSAGE ? read_prefix(sandbox, text, &path, &line) : 0;
    if (skipped) print_place(&out, path, line);
  }
  sk_print_harmless(&out, text, length < SK_MAX_MESSAGE ? length : SK_MAX_MESSAGE);
  print_string(&out, advice_for(text));
  const char *message = sk_buffer_string(&out);
  if (sandbox->memory->failed) {
    sk_fail_memory(error);
  } else if (out.count < sizeof error->message) {
    memcpy(error->message, message, out.count + 1);
  } else {
    size_t kept = sizeof error->message - sizeof "...";
    while ((message[kept] & 0xc0) == 0x80) kept--;
    memcpy(error->message, message, kept);
    memcpy(error->message + kept, "...", sizeof "...");
  }
  sk_buffer_free(&out);
}

static const char *overrun_text(SkCause cause) {
  switch (cause) {
    case SK_CAUSE_LOOP:
      return "the script ran past its work budget without waiting: an endless loop? Give the loop a way out, or add "
             "self:wait_tick() inside it";
    case SK_CAUSE_CALL:
      return "this call would run past the script's work budget. Give it less to do, or spread the work over several "
             "ticks with self:wait_tick()";
    case SK_CAUSE_PATTERN:
      return "matching this pattern ran past the script's work budget. Anchor it with '^', or replace '.-' and '.*' "
             "with narrower classes such as '[^,]*'";
    case SK_CAUSE_BYTES:
      return "the script allocated more than its memory budget without waiting: a table or string that grows in an "
             "endless loop? Give the loop a way out, or add self:wait_tick() inside it";
    case SK_CAUSE_CALL_CHAIN: return "this value's __call leads back to itself; make __call a function";
    case SK_CAUSE_RECURSION: break;
  }
  return "stack overflow";
}

static void describe_overrun(SkSandbox *sandbox, const SkRun *run, SkCause cause, SkError *error, SkBuffer *traceback) {
  const char *path = NULL;
  int line = 0;
  lua_Debug frame;
  if (cause == SK_CAUSE_BYTES && lua_getstack(run->thread, DEEP, &frame)) cause = SK_CAUSE_RECURSION;
  for (; run; run = run->outer) {
    if (!path) sk_sandbox_where(run->thread, &path, &line);
    if (traceback) print_traceback(traceback, run->thread);
  }
  sk_describe_text(sandbox, overrun_text(cause), strlen(overrun_text(cause)), path, line, error);
}

void sk_overrun_record(SkSandbox *sandbox) {
  SkOverrun *overrun = &sandbox->inner->overrun;
  if (overrun->recorded || !sandbox->inner->run) return;
  overrun->loop = sk_sandbox_loop(sandbox);
  overrun->recorded = true;
  overrun->traceback.count = 0;
  describe_overrun(sandbox, sandbox->inner->run, overrun->cause, &overrun->error, &overrun->traceback);
}

/* The string under "message" in the table on top of the stack, or null. A lookup by name could allocate. */
static const char *message_field(lua_State *thread, size_t *length) {
  if (!lua_checkstack(thread, 2)) return NULL;
  const char *message = NULL;
  for (lua_pushnil(thread); lua_next(thread, -2); lua_pop(thread, 1)) {
    if (lua_type(thread, -2) == LUA_TSTRING && lua_type(thread, -1) == LUA_TSTRING &&
        lua_rawlen(thread, -2) == strlen("message") && strcmp(lua_tostring(thread, -2), "message") == 0) {
      message = lua_tolstring(thread, -1, length);
    }
  }
  return message;
}

static void describe_value(lua_State *thread, SkError *error) {
  int type = lua_gettop(thread) > 0 ? lua_type(thread, -1) : LUA_TNIL;
  size_t length = 0;
  const char *text = NULL;
  if (type == LUA_TSTRING) text = lua_tolstring(thread, -1, &length);
  if (type == LUA_TTABLE) text = message_field(thread, &length);
  char made[128];
  if (!text) {
    if (type != LUA_TNUMBER) {
      (void)snprintf(made, sizeof made, "error raised with a %s value; give error() a string that says what is wrong",
                     lua_typename(thread, type));
    } else if (lua_isinteger(thread, -1)) {
      (void)snprintf(made, sizeof made, "%lld", (long long)lua_tointeger(thread, -1));
    } else {
      (void)snprintf(made, sizeof made, "%.14g", sk_plain_nan(lua_tonumber(thread, -1)));
    }
    text = made;
    length = strlen(made);
  }
  const char *path = NULL;
  int line = 0;
  sk_sandbox_where(thread, &path, &line);
  sk_describe_text(sk_sandbox_of(thread), text, length, path, line, error);
}

void sk_sandbox_describe(lua_State *thread, SkError *error, SkBuffer *traceback) {
  SkSandbox *sandbox = sk_sandbox_of(thread);
  const SkOverrun *overrun = &sandbox->inner->overrun;
  size_t start = traceback ? traceback->count : 0;
  if (sandbox->memory->failed) {
    sk_fail_memory(error);
  } else if (!sk_over_budget(sandbox)) {
    describe_value(thread, error);
    if (traceback) print_traceback(traceback, thread);
  } else if (overrun->recorded) {
    *error = overrun->error;
    if (traceback) sk_put_bytes(traceback, overrun->traceback.items, overrun->traceback.count);
  } else {
    SkRun run = {.thread = thread};
    describe_overrun(sandbox, &run, sandbox->stop == SK_STOP_WORK ? SK_CAUSE_LOOP : SK_CAUSE_BYTES, error, traceback);
  }
  if (!traceback) return;
  /* A thread that failed while closing has no frames left. */
  if (traceback->count == start && error->line > 0) {
    print_string(traceback, error->file);
    sk_print(traceback, ":%d\n", error->line);
  }
  if (traceback->count > start) traceback->count--; /* the last newline */
  if (sandbox->memory->failed) sk_fail_memory(error);
}
