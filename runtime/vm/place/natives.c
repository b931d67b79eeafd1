/* The C functions that a save can hold. It names those that are made as a script runs by their places in these tables,
 * so a new row goes last. */
#include "vm/place/natives.h"
#include "base/hash.h"
#include "vm/freezer.h"

static int call_lost(lua_State *L) {
  /* Nothing is owed to cleanup that the author has taken out. */
  if (sk_sandbox_of(L)->inner->closings) return 0;
  return luaL_error(L, "this function came from a save, and an edit has since removed its code");
}

const SkNativeClosure sk_lost_function = {call_lost, "?"};

const SkNativeClosure *const sk_native_closures[SK_NATIVE_CLOSURES] = {&sk_lost_function,   &sk_sequence_iterator,
                                                                       &sk_sorted_iterator, &sk_wrapped_coroutine,
                                                                       &sk_gmatch_iterator, &sk_codes_iterator};

const SkContinuation *const sk_continuations[SK_CONTINUATIONS] = {
    &sk_after_pcall, &sk_after_xpcall, &sk_after_handler, &sk_after_pairs, &sk_after_passing_on, &sk_after_success};

const SkContinuation *sk_continuation_of(lua_KFunction function) {
  for (size_t i = 0; i < SK_CONTINUATIONS; i++) {
    if (sk_continuations[i]->function == function) return sk_continuations[i];
  }
  return NULL;
}

bool sk_upvalue_suits(const CClosure *closure, int index, char type) {
  const TValue *value = &closure->upvalue[index];
  switch (type) {
    case 'n': return ttisinteger(value) && ivalue(value) >= 0 && ivalue(value) <= INT32_MAX;
    case 'o': return ttisinteger(value) && (lua_Unsigned)ivalue(value) <= tsslen(tsvalue(&closure->upvalue[0])) + 1;
    case 's': return ttisstring(value);
    case 't': return ttistable(value);
    case 'c': return ttisthread(value);
    case 'f': return ttislcf(value);
    default: return true;
  }
}

void sk_sandbox_name(lua_State *L, const char *name) {
  sk_slot_push(L, SK_SLOT_NAMED);
  lua_insert(L, -2);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): a library has no libraries in it */
static void visit_members(lua_State *L, const Table *table, uint64_t prefix, SkBuiltinVisit *visit, void *user) {
  TValue key, value;
  for (size_t at = 0; sk_table_step(L, table, &at, &key, &value);) {
    if (!ttisstring(&key) || !(ttisfunction(&value) || ttistable(&value) || ttisfulluserdata(&value))) continue;
    uint64_t name = sk_hash_bytes(prefix, getstr(tsvalue(&key)), tsslen(tsvalue(&key))) | 1;
    visit(user, name, &value);
    if (prefix || !ttistable(&value) || !(sk_block_of(hvalue(&value))->bits & SK_MARK_PROXY)) continue;
    const TValue *members = luaH_getshortstr(hvalue(&value)->metatable, G(L)->tmname[TM_INDEX]);
    if (hvalue(members) != table) visit_members(L, hvalue(members), name, visit, user);
  }
}

void sk_builtins_visit(lua_State *L, SkBuiltinVisit *visit, void *user) {
  const SkSlot slots[] = {SK_SLOT_GLOBALS, SK_SLOT_NAMED};
  for (uint64_t i = 0; i < SK_COUNT_OF(slots); i++) {
    sk_slot_push(L, slots[i]);
    visit_members(L, lua_topointer(L, -1), i, visit, user);
    lua_pop(L, 1);
  }
}
