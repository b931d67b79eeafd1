/* All that reaches past Lua's API. Each function first checks that what it expects is there, and otherwise does
 * nothing and gives false. The sandbox's tests fail on a Lua where one of them does. */
#include "vm/inner.h"

#if LUA_VERSION_NUM != 504
#error "Skulk needs Lua 5.4"
#endif

/* The offset in the state's first block at which these bytes lie, or 0. */
static size_t find_in_state(const SkSandboxInner *inner, const void *bytes, size_t size) {
  for (size_t at = sizeof(void *); at + size <= inner->state_size; at += sizeof(void *)) {
    if (memcmp((char *)inner->state_block + at, bytes, size) == 0) return at;
  }
  return 0;
}

typedef struct TaggedValue {
  union {
    void *pointer;
    lua_Integer integer;
    lua_Number number;
  };
  unsigned char tag;
} TaggedValue;

/* How Lua's global state begins. */
typedef struct GlobalHead {
  lua_Alloc allocator;
  void *user;
  ptrdiff_t total_bytes, debt;
  size_t estimate, last_atomic;
  void *strings;
  int string_count, string_capacity;
  TaggedValue registry, unfinished;
  unsigned seed;
  unsigned char white, phase;
} GlobalHead;

enum { FIRST_SWEEP_PHASE = 3, PAUSE_PHASE = 8 };

/* Lua mixes the time and some addresses into its string hashes, and through them into when tables rehash and what `#`
 * gives for one with holes. This runs inside lua_newstate(), after the seed is chosen and before any string is made. */
bool sk_internals_pin_seed(SkSandbox *sandbox) {
  SkSandboxInner *inner = sandbox->inner;
  GlobalHead wanted = {.allocator = sk_allocator, .user = sandbox};
  size_t at = find_in_state(inner, &wanted, offsetof(GlobalHead, total_bytes));
  if (at == 0 || at + sizeof wanted > inner->state_size) return false;
  GlobalHead *head = (void *)((char *)inner->state_block + at);
  if (head->total_bytes != (ptrdiff_t)inner->state_size || head->debt != 0 || head->last_atomic != 0 || head->strings ||
      head->string_count != 0 || head->string_capacity != 0 || head->registry.tag != LUA_TNIL ||
      head->unfinished.tag != LUA_TNUMBER || head->unfinished.integer != 0 || head->white != 1 << 3 ||
      head->phase != PAUSE_PHASE) {
    return false;
  }
  head->seed = 0x536b756cU;
  inner->collector_phase = &head->phase;
  return true;
}

bool sk_internals_is_sweeping(const SkSandbox *sandbox) {
  const unsigned char *phase = sandbox->inner->collector_phase;
  return phase && *phase >= FIRST_SWEEP_PHASE && *phase < PAUSE_PHASE;
}

/* A script can add __concat or __mode to a table that is a metatable already, where no check can see it. So the names
 * under which Lua looks for these two are changed. The new name of __concat is a string too long to be interned, which
 * can equal no key. That of __mode must stay usable by sk_sandbox_make_weak(). */
bool sk_internals_hide_metamethods(lua_State *L) {
  static const char *const events[] = {"index", "newindex", "gc",  "mode", "len",    "eq",   "add",  "sub", "mul",
                                       "mod",   "pow",      "div", "idiv", "band",   "bor",  "bxor", "shl", "shr",
                                       "unm",   "bnot",     "lt",  "le",   "concat", "call", "close"};
  enum { MODE = 3, CONCAT = 22 };
  static const char no_name[64] = "__concat", mode_name[] = "__mode\0\xff\x01reserved";
  const void *names[SK_COUNT_OF(events)];
  for (size_t i = 0; i < SK_COUNT_OF(events); i++) {
    lua_pushfstring(L, "__%s", events[i]);
    names[i] = lua_topointer(L, -1);
    lua_pop(L, 1);
  }
  const SkSandboxInner *inner = sk_sandbox_of(L)->inner;
  size_t at = find_in_state(inner, (const void *)names, sizeof names);
  lua_pushlstring(L, mode_name, at ? sizeof mode_name : strlen(mode_name));
  names[MODE] = lua_topointer(L, -1);
  sk_slot_set(L, SK_SLOT_MODE_NAME);
  lua_pushlstring(L, no_name, sizeof no_name);
  names[CONCAT] = lua_topointer(L, -1);
  sk_slot_set(L, SK_SLOT_UNUSED_NAME);
  if (at) memcpy((char *)inner->state_block + at, (const void *)names, sizeof names);
  return at != 0;
}

/* A table remembers which metamethods it lacks, and forgets whenever it gains a key. Since __gc is never allowed, the
 * bit for that one can be set at will, and tells later whether the table has gained a key. */
enum { LACKS_GC = 1 << 2, LACKS_ALL = 0x3f };

static unsigned char *lacks(lua_State *L, int index) {
  return (unsigned char *)lua_topointer(L, index) + sizeof(void *) + 2;
}

void sk_internals_watch_keys(lua_State *L, int index) { *lacks(L, index) |= LACKS_GC; }
bool sk_internals_gained_keys(lua_State *L, int index) { return !(*lacks(L, index) & LACKS_GC); }

bool sk_internals_probe_tables(lua_State *L) {
  lua_createtable(L, 1, 0);
  bool as_expected = *lacks(L, -1) == LACKS_ALL;
  lua_pushboolean(L, true);
  lua_seti(L, -2, 1);
  as_expected = as_expected && *lacks(L, -1) == 0;
  lua_pushvalue(L, -1);
  lua_setmetatable(L, -2);
  as_expected = as_expected && (*lacks(L, -1) & LACKS_GC);
  lua_pop(L, 1);
  return as_expected;
}

/* How the record of a call to a Lua function begins. */
typedef struct CallHead {
  const void *function, *top, *caller, *callee;
  const uint32_t *next_instruction;
} CallHead;

SkInstruction sk_internals_instruction(const lua_Debug *frame) {
  enum { GET_TABLE = 12, SET_TABLE = 16, CONCAT = 53, EQUAL = 57, LESS = 58, AT_MOST = 59, VARARG = 80 };
  uint32_t code = ((const CallHead *)frame->i_ci)->next_instruction[-1];
  int a = (int)(code >> 7 & 0xff), b = (int)(code >> 16 & 0xff), c = (int)(code >> 24);
  switch (code & 0x7f) {
    case GET_TABLE: return (SkInstruction){SK_DOES_INDEX, c + 1, 0};
    case SET_TABLE: return (SkInstruction){SK_DOES_INDEX, b + 1, 0};
    case CONCAT: return (SkInstruction){SK_DOES_CONCAT, a + 1, a + b};
    case EQUAL:
    case LESS:
    case AT_MOST: return (SkInstruction){SK_DOES_COMPARE, a + 1, b + 1};
    case VARARG: return (SkInstruction){c == 0 ? SK_DOES_VARARGS : SK_DOES_OTHER, 0, 0};
    default: return (SkInstruction){SK_DOES_OTHER, 0, 0};
  }
}

static void note_operation(lua_State *L, lua_Debug *frame) {
  lua_Debug caller;
  if (!lua_getstack(L, 1, &caller) || ((const CallHead *)frame->i_ci)->caller != caller.i_ci) return;
  unsigned *seen = &sk_sandbox_of(L)->inner->operations_seen;
  SkOperation operation = sk_internals_instruction(frame).operation;
  if (operation != SK_DOES_OTHER) *seen = *seen * 10 + operation;
}

bool sk_internals_probe_code(lua_State *L) {
  if (luaL_loadstring(L, "local t, k = {}, 1 t[k] = t[k] return t == k, k < k, k <= k, k .. k, ...") != LUA_OK)
    lua_error(L);
  lua_sethook(L, note_operation, LUA_MASKCOUNT, 1);
  lua_call(L, 0, 0);
  lua_sethook(L, NULL, 0, 0);
  return sk_sandbox_of(L)->inner->operations_seen == 2211143; /* a digit for each SkOperation */
}

void sk_sandbox_prefetch(lua_State *thread, int stage) {
  enum { STATE_LINES = 4, STACK_LINES = 6, TOP_WORD = 2 };
  lua_Debug frame;
  if (stage == 0) {
    for (int line = 0; line < STATE_LINES; line++) SK_PREFETCH((const char *)thread + (ptrdiff_t)line * SK_CACHE_LINE);
  } else if (lua_getstack(thread, stage - 1, &frame)) {
    SK_PREFETCH(frame.i_ci);
    SK_PREFETCH((const char *)frame.i_ci + SK_CACHE_LINE - 1);
  }
  if (stage != 1) return;
  /* If this word is not the top of the stack, nothing is lost but the hint. */
  uintptr_t top;
  memcpy(&top, (const char *)thread + TOP_WORD * sizeof top, sizeof top);
  for (uintptr_t line = 0; line < STACK_LINES; line++) {
    SK_PREFETCH((const void *)(top + (2 - line) * SK_CACHE_LINE)); // NOLINT(performance-no-int-to-ptr)
  }
}
