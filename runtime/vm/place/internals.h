/* What the files that work inside Lua's objects share. */
#ifndef SK_VM_PLACE_INTERNALS_H
#define SK_VM_PLACE_INTERNALS_H

#include <ldebug.h>
#include <ldo.h>
#include <lfunc.h>
#include <lgc.h>
#include <llex.h>
#include <lopcodes.h>
#include <lstate.h>
#include <lstring.h>
#include <ltable.h>

#include "base/assert.h"
#include "base/map.h"
#include "vm/inner.h"
#include "vm/unit.h"

#define SK_NO_FUNCTION UINT32_MAX

static inline uint64_t sk_address(const void *object) { return (uintptr_t)object; }

/* Not for userdata, whose blocks have no use for marks. */
static inline SkBlock *sk_block_of_object(GCObject *object) {
  return object->tt == LUA_VTHREAD ? sk_block_of_thread(gco2th(object)) : sk_block_of(object);
}

static inline bool sk_is_declared(const TValue *value) {
  return (ttistable(value) || ttisLclosure(value)) && sk_block_of(gcvalue(value))->bits & SK_MARK_DECLARED;
}

static inline TValue sk_object_value(GCObject *object) {
  return (TValue){.value_ = {.gc = object}, .tt_ = (lu_byte)ctb(object->tt)};
}

static inline TValue sk_value_at(lua_State *L, int index) { return *s2v(L->ci->func.p + lua_absindex(L, index)); }

static inline void sk_push_value(lua_State *L, const TValue *value) {
  lua_pushnil(L);
  setobj2s(L, L->top.p - 1, value);
}

static inline bool sk_same_text(const TString *a, const TString *b) {
  return a == b || (tsslen(a) == tsslen(b) && memcmp(getstr(a), getstr(b), tsslen(a)) == 0);
}

/* Unlike ==, this tells 1 from 1.0, and takes a NaN for itself. */
static inline bool sk_is_identical(const TValue *a, const TValue *b) {
  if (ttisnil(a) || ttisnil(b)) return ttisnil(a) && ttisnil(b);
  if (rawtt(a) != rawtt(b)) return false;
  if (ttisstring(a)) return sk_same_text(tsvalue(a), tsvalue(b));
  return ttisboolean(a) || (ttisnumber(a) ? a->value_.i == b->value_.i : a->value_.p == b->value_.p);
}

static inline void sk_require_memory(lua_State *L) {
  if (sk_sandbox_of(L)->memory->failed) luaD_throw(L, LUA_ERRMEM);
}

/* The entry, which is new if its value is 0. */
static inline SkKeyed *sk_map_need(lua_State *L, SkMap *map, const void *object) {
  SkKeyed *entry = sk_map_put(sk_sandbox_of(L)->memory, map, sk_address(object));
  if (!entry) luaD_throw(L, LUA_ERRMEM);
  return entry;
}

/* Steps through a table's entries, in an order that may differ between runs. `at` starts as 0. */
static inline bool sk_table_step(lua_State *L, const Table *table, size_t *at, TValue *key, TValue *value) {
  size_t array = luaH_realasize(table);
  for (; *at < array; ++*at) {
    if (isempty(&table->array[*at])) continue;
    *value = table->array[(*at)++];
    setivalue(key, (lua_Integer)*at);
    return true;
  }
  for (; *at - array < (size_t)sizenode(table); ++*at) {
    const Node *node = gnode(table, *at - array);
    if (isempty(gval(node))) continue;
    getnodekey(L, key, node);
    setobj(L, value, gval(node));
    ++*at;
    return true;
  }
  return false;
}

/* A raw set. */
static inline void sk_table_put(lua_State *L, Table *table, const TValue *key, const TValue *value) {
  TValue stored = *value;
  if (ttisnil(&stored)) setnilvalue(&stored);
  luaH_set(L, table, key, &stored);
  table->flags &= (lu_byte)~maskflags;
  luaC_barrierback(L, obj2gco(table), key);
  luaC_barrierback(L, obj2gco(table), &stored);
}

/* While the collector is held, objects need no anchor. */
typedef struct SkCollectorHold {
  lu_byte stopped, no_emergency;
} SkCollectorHold;

static inline SkCollectorHold sk_collector_hold(lua_State *L) {
  SkCollectorHold before = {G(L)->gcstp, G(L)->gcstopem};
  G(L)->gcstp |= GCSTPUSR;
  G(L)->gcstopem = 1;
  return before;
}

static inline void sk_collector_release(lua_State *L, SkCollectorHold before) {
  G(L)->gcstp = before.stopped;
  G(L)->gcstopem = before.no_emergency;
}

/* ---- outline.c ---- */

typedef struct SkOutlined {
  Proto *proto;
  uint32_t parent;  /* SK_NO_FUNCTION for the file itself, which is first */
  uint32_t after;   /* the first that is not inside it; its first child, if it has one, is the next */
  int birth_pc;     /* where its parent makes it */
  uint64_t birth;   /* a hash of its parent up to there */
  uint64_t body;    /* of its own instructions, without the functions inside it */
  uint64_t opening; /* of the first few */
} SkOutlined;

struct SkOutline {
  uint64_t hash;
  int chunk; /* a registry reference to the compiled file; LUA_NOREF for a ghost */
  uint32_t count;
  SkOutlined functions[];
};

/* A ghost is what a save says of a function: its upvalues' names and its line. Its code only returns. */
static inline bool sk_is_ghost(const Proto *proto) { return !proto->source; }

SkOutline *sk_outline_new(lua_State *L, uint32_t count);
void sk_outline_free(SkMemory *memory, SkOutline *outline);
void sk_outline_make(lua_State *L, SkUnit *unit, int chunk);
/* Whether a function's upvalue is one of its file's top-level locals, or the globals. */
bool sk_is_file_level(const SkOutline *outline, uint32_t function, int upvalue);

/* Where a call is suspended. Equal hashes mean equal registers, so a frame can move between them as it is. */
typedef struct SkSpot {
  int pc;
  uint64_t hash;
  const uint8_t *trail; /* a byte for each instruction through `pc`, to find where two differ */
} SkSpot;

/* `trail` may be null. */
uint64_t sk_spot_hash(const Proto *proto, int pc, uint8_t *trail);

/* A ghost's frame keeps its spot where a real one keeps its next instruction. */
static inline const SkSpot *sk_ghost_spot(const CallInfo *frame) {
  return (const SkSpot *)(const void *)frame->u.l.savedpc;
}

/* ---- catalog.c ---- */

/* A catalog is an array: the roots, and then these for each object, from the oldest. A closure's copy holds its
 * upvalues' values. It may come from a save, so its readers check it. */
enum { SK_CATALOG_ROOTS = 1, SK_CATALOG_FIRST };
enum { SK_CATALOG_OBJECT, SK_CATALOG_COPY, SK_CATALOG_METATABLE, SK_CATALOG_STRIDE };

/* ---- frames.c ---- */

/* For a frame that is not the base. */
static inline StkId sk_frame_start(const CallInfo *frame) {
  const Proto *proto = isLua(frame) ? ci_func(frame)->p : NULL;
  return proto && proto->is_vararg ? frame->func.p - (frame->u.l.nextraargs + proto->numparams + 1) : frame->func.p;
}

/* Gives a suspended thread's frames the room that their code needs, and closes the open upvalues that the code would
 * not. False with no room. */
bool sk_frames_fit(lua_State *thread);
/* For a suspended thread that was read, and has no ghosts: checks it, and fills in what follows from its code. */
bool sk_frames_verify(lua_State *thread);
/* Leaves only its stack, so that it can be closed and not resumed. */
void sk_frames_drop(lua_State *L, lua_State *thread);
bool sk_has_ghosts(const lua_State *thread);
/* For a frame that has made a call. A metamethod is called above registers that may hold anything: gives the first of
 * those, or null. */
StkId sk_end_of_known_slots(const CallInfo *frame);
/* Marks a slot above all the others as to be closed. */
void sk_thread_add_closer(lua_State *thread, StkId slot);

/* The to-be-closed slot at or below `slot`, which is on the thread's list; null if there is none. */
static inline StkId sk_thread_closer(const lua_State *thread, StkId slot) {
  while (slot > thread->stack.p && slot->tbclist.delta == 0) slot -= USHRT_MAX;
  return slot > thread->stack.p ? slot : NULL;
}

#define SK_EACH_CLOSER(slot, thread)                                                                              \
  for (StkId slot = sk_thread_closer(thread, (thread)->tbclist.p); slot; /* NOLINT(bugprone-macro-parentheses) */ \
       (slot) = sk_thread_closer(thread, (slot) - (slot)->tbclist.delta))

/* What stands for a function whose code is gone. */
extern const SkNativeClosure sk_lost_function;

#endif
