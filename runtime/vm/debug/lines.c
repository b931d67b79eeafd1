#include "vm/debug/lines.h"

#include <ldebug.h>
#include <lstate.h>

typedef struct LineListing {
  const char *text;
  size_t size;
  SkBits *lines;
  bool compiled;
} LineListing;

static const Proto *proto_at(lua_State *L, int index) { return ((const LClosure *)lua_topointer(L, index))->p; }

/* The instruction that sets up varargs calls no hook. */
static void add_lines(SkMemory *memory, const Proto *proto, SkBits *lines) {
  for (int pc = proto->is_vararg ? 1 : 0; pc < proto->sizecode; pc++) {
    uint32_t line = (uint32_t)luaG_getfuncline(proto, pc);
    if (sk_bits_reserve(memory, lines, line)) sk_bits_add(lines, line);
  }
  for (int i = 0; i < proto->sizep; i++) add_lines(memory, proto->p[i], lines);
}

static void list(lua_State *L, void *context) {
  LineListing *listing = context;
  SkError error;
  listing->compiled = sk_sandbox_compile(L, "", listing->text, listing->size, &error);
  if (listing->compiled) add_lines(sk_sandbox_of(L)->memory, proto_at(L, -1), listing->lines);
}

bool sk_list_code_lines(SkMemory *memory, const char *text, size_t size, SkBits *lines) {
  SkSandbox sandbox = {.memory = memory};
  LineListing listing = {text, size, lines, false};
  SkError error;
  bool listed = sk_sandbox_open(&sandbox) && sk_sandbox_protect(&sandbox, list, &listing, &error);
  sk_sandbox_close(&sandbox);
  return listed && listing.compiled;
}

bool sk_holds_functions(lua_State *L, int index) { return proto_at(L, index)->sizep > 0; }
