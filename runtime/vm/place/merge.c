/* What play has done to a file's variables and tables outlasts an edit, unless their declarations were edited. */
#include "vm/place/editing.h"

/* A coroutine or an iterator changes with no assignment. */
static bool has_progress(SkEdit *edit, const TValue *value) {
  bool wrapped = ttisCclosure(value) && clCvalue(value)->f == sk_wrapped_coroutine.function;
  if (wrapped) value = &clCvalue(value)->upvalue[0];
  if (!ttisthread(value)) return ttisCclosure(value) && clCvalue(value)->f == sk_gmatch_iterator.function;
  const lua_State *thread = thvalue(value);
  if (thread->status == LUA_YIELD) return sk_frames_carry_over(edit, thread);
  return thread->status == LUA_OK && thread->top.p == thread->stack.p + 1;
}

static bool outlasts(SkEdit *edit, const TValue *live, const TValue *old, const TValue *fresh) {
  return (!sk_is_identical(live, old) || has_progress(edit, live)) && sk_declared_alike(edit, old, fresh);
}

static lua_Integer length_of(Table *table) {
  lua_Integer length = 0;
  while (!isempty(luaH_getint(table, length + 1))) length++;
  return length;
}

/* If a list has only been appended to, and its fresh twin is another length or has been edited, those items go after
 * the twin's. Gives whether they did. */
static bool merge_appended(SkEdit *edit, const SkDeclaration *old) {
  Table *live = hvalue(&old->object), *fresh = hvalue(&old->twin->object);
  lua_Integer declared = length_of(old->copy), end = length_of(fresh), length = length_of(live);
  if (length <= declared || (end == declared && !(old->differs && declared))) return false;
  for (lua_Integer at = 1; at <= declared; at++) {
    if (!sk_is_identical(luaH_getint(live, at), luaH_getint(old->copy, at))) return false;
  }
  for (lua_Integer at = declared + 1; at <= length; at++) {
    TValue key = {.value_ = {.i = ++end}, .tt_ = LUA_VNUMINT};
    sk_table_put(edit->L, fresh, &key, luaH_getint(live, at));
  }
  return true;
}

static void merge_entry(SkEdit *edit, const SkDeclaration *old, const TValue *key) {
  const TValue *live = luaH_get(hvalue(&old->object), key), *declared = luaH_get(old->copy, key);
  TValue fresh_key = sk_fresh_key(edit, key);
  if (outlasts(edit, live, declared, luaH_get(old->twin->copy, &fresh_key)))
    sk_table_put(edit->L, hvalue(&old->twin->object), &fresh_key, live);
}

static void merge_table(SkEdit *edit, const SkDeclaration *old) {
  Table *live = hvalue(&old->object), *fresh = hvalue(&old->twin->object);
  lua_Integer appended = merge_appended(edit, old) ? length_of(live) : 0;
  /* Play may have shifted a list's items, so they cannot be told apart by their keys. */
  if (old->differs && !isempty(luaH_getint(old->copy, 1))) return;
  TValue key, value;
  for (size_t at = 0; sk_table_step(edit->L, live, &at, &key, &value);) {
    if (!ttisinteger(&key) || ivalue(&key) < 1 || ivalue(&key) > appended) merge_entry(edit, old, &key);
  }
  for (size_t at = 0; sk_table_step(edit->L, old->copy, &at, &key, &value);) {
    if (isempty(luaH_get(live, &key))) merge_entry(edit, old, &key);
  }
  if (live->metatable == old->metatable) return;
  fresh->metatable = live->metatable;
  if (fresh->metatable) luaC_objbarrier(edit->L, fresh, fresh->metatable);
}

void sk_objects_merge(SkEdit *edit) {
  SK_EACH (SkDeclaration *, entry, edit->pairs) {
    const SkDeclaration *old = *entry;
    if (old->revision->keeps_old) continue;
    sk_block_set_serial(sk_block_of(gcvalue(&old->twin->object)), sk_block_serial(sk_block_of(gcvalue(&old->object))));
    if (ttistable(&old->object)) merge_table(edit, old);
  }
  SK_EACH (SkVariable *, entry, edit->all_variables) {
    const SkVariable *old = *entry;
    if (old->fresh || !old->twin || old->revision->keeps_old) continue;
    if (!outlasts(edit, old->cell->v.p, &old->declared, &old->twin->declared)) continue;
    setobj(edit->L, old->twin->cell->v.p, old->cell->v.p);
    luaC_barrier(edit->L, old->twin->cell, old->cell->v.p);
  }
  SK_EACH_ENTRY (entry, edit->declarations) {
    const SkDeclaration *old = entry->pointer;
    if (!old->fresh && !old->revision->keeps_old)
      sk_block_of(gcvalue(&old->object))->bits &= ~(uint64_t)SK_MARK_DECLARED;
  }
}
