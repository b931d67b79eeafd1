/* Opening and closing the state, entering it, and compiling for it. */
#include <stdio.h>

#include "base/text.h"
#include "vm/inner.h"

static void open_state(lua_State *L, void *context) {
  (void)context;
  sk_internals_hide_mode(L);
  sk_globals_open(L);
  sk_collector_open(L);
}

bool sk_sandbox_open(SkSandbox *sandbox) {
  sandbox->main = NULL;
  sandbox->stop = SK_STOP_NONE;
  sandbox->heap_bytes = 0;
  SkSandboxInner *inner = sandbox->inner = sk_mem_alloc(sandbox->memory, sizeof *inner);
  if (!inner) return false;
  inner->heap.memory = inner->overrun.traceback.memory = sandbox->memory;
  sandbox->main = lua_newstate(sk_allocator, sandbox);
  if (!sandbox->main) return false;
  *(SkSandbox **)lua_getextraspace(sandbox->main) = sandbox;
  SkError error;
  return sk_sandbox_protect(sandbox, open_state, NULL, &error) && !sandbox->memory->failed;
}

void sk_sandbox_close(SkSandbox *sandbox) {
  SkSandboxInner *inner = sandbox->inner;
  if (!inner) return;
  if (sandbox->main) lua_close(sandbox->main);
  sk_heap_free(&inner->heap);
  SK_EACH (char *, path, inner->paths) sk_text_free(sandbox->memory, *path);
  SK_RELEASE(sandbox->memory, inner->paths);
  sk_buffer_free(&inner->overrun.traceback);
  sk_mem_free(sandbox->memory, inner, sizeof *inner);
  sandbox->inner = NULL;
  sandbox->main = NULL;
}

typedef struct Entry {
  void (*body)(lua_State *L, void *context);
  void *context;
} Entry;

static int enter(lua_State *L) {
  const Entry *entry = lua_touserdata(L, 1);
  lua_pop(L, 1);
  entry->body(L, entry->context);
  return 0;
}

/* Pops the message. */
static bool fail_with_message(lua_State *L, const char *path, SkError *error) {
  size_t length = 0;
  const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : "the error is not a string";
  sk_describe_text(sk_sandbox_of(L), text, length ? length : strlen(text), path, 0, error);
  lua_pop(L, 1);
  return false;
}

bool sk_sandbox_protect(SkSandbox *sandbox, void (*body)(lua_State *L, void *context), void *context, SkError *error) {
  lua_State *L = sandbox->main;
  SkSandboxInner *inner = sandbox->inner;
  SkRun *run = inner->run;
  inner->run = NULL;
  bool ok = lua_checkstack(L, 2) || sk_fail_memory(error);
  if (ok) {
    Entry entry = {body, context};
    lua_pushcfunction(L, enter);
    lua_pushlightuserdata(L, &entry);
    ok = lua_pcall(L, 1, 0, 0) == LUA_OK || fail_with_message(L, NULL, error);
  }
  inner->run = run;
  return ok;
}

lua_State *sk_sandbox_new_thread(lua_State *L) { return lua_newthread(L); }

void sk_sandbox_make_weak(lua_State *L, int index, const char *mode) {
  index = lua_absindex(L, index);
  lua_createtable(L, 0, 1);
  sk_slot_push(L, SK_SLOT_MODE_NAME);
  sk_push_string(L, mode);
  lua_rawset(L, -3);
  lua_setmetatable(L, index);
}

/* Lua's messages hold only the end of a long path. This list gives the rest back. */
static bool remember_path(SkSandbox *sandbox, const char *path) {
  SkSandboxInner *inner = sandbox->inner;
  SK_EACH (char *, known, inner->paths) {
    if (strcmp(*known, path) == 0) return true;
  }
  if (!SK_RESERVE(sandbox->memory, inner->paths, inner->paths.count + 1)) return false;
  char *copy = sk_text_copy(sandbox->memory, path, strlen(path));
  return copy && SK_PUSH(sandbox->memory, inner->paths, copy);
}

static bool starts_with(const char *text, size_t size, const char *start) {
  return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

static bool is_utf16(const char *text, size_t size) {
  if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff")) return true;
  return size >= 4 && (!text[0] != !text[1]) && !text[0] == !text[2] && !text[1] == !text[3];
}

bool sk_sandbox_compile(lua_State *L, const char *path, const char *text, size_t size, SkError *error) {
  if (is_utf16(text, size)) {
    return sk_fail_at(error, SKULK_SCRIPT_ERROR, path, 1, "the file is saved as UTF-16; save it as UTF-8");
  }
  size_t start = sk_utf8_mark(text, size);
  if (start < size && text[start] == '#') {
    while (start < size && text[start] != '\n' && text[start] != '\r') start++;
  }
  if (start < size && text[start] == LUA_SIGNATURE[0]) {
    return sk_fail_at(error, SKULK_SCRIPT_ERROR, path, 1, "the file is compiled Lua bytecode; give its source text");
  }
  char name[SK_MAX_PATH + 1];
  (void)snprintf(name, sizeof name, "@%s", path);
  if (!remember_path(sk_sandbox_of(L), name + 1) || !lua_checkstack(L, LUA_MINSTACK)) return sk_fail_memory(error);
  return luaL_loadbufferx(L, size ? text + start : "", size - start, name, "t") == LUA_OK ||
         fail_with_message(L, name + 1, error);
}
