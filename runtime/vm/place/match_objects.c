/* Finding the twin of each table, closure and variable that a file declared: by the name of a top-level local, or else
 * by the keys that lead to it. */
#include <stdlib.h>

#include "base/hash.h"
#include "vm/place/editing.h"

static uint64_t local_key(const SkRevision *revision, bool fresh, const TString *name) {
  return sk_hash_bytes(sk_address(revision) + fresh, getstr(name), tsslen(name)) | 1;
}

SkVariable *sk_file_local(const SkEdit *edit, const SkRevision *revision, bool fresh, const TString *name) {
  return sk_map_pointer(&edit->file_locals, local_key(revision, fresh, name));
}

static void index_variables(SkEdit *edit, const SkDeclaration *declaration) {
  const LClosure *closure = clLvalue(&declaration->object);
  const SkEditedFunction *function = sk_edited_function(edit, closure->p);
  for (int i = 0; i < closure->nupvalues; i++) {
    bool file_level = function && sk_is_file_level(function->outline, function->number, i);
    if (file_level && function->revision != declaration->revision) continue;
    SkKeyed *entry = sk_map_need(edit->L, &edit->variables, closure->upvals[i]);
    if (entry->pointer) continue;
    SkVariable *variable = entry->pointer = sk_edit_alloc(edit, sizeof *variable);
    *variable = (SkVariable){closure->upvals[i],
                             *luaH_getint(declaration->copy, i + 1),
                             declaration->revision,
                             declaration->fresh,
                             false,
                             NULL};
    SK_EDIT_PUSH(edit, all_variables, variable);
    if (!file_level) continue;
    uint64_t key = local_key(declaration->revision, declaration->fresh, closure->p->upvalues[i].name);
    bool unique = !sk_map_find(&edit->file_locals, key);
    entry = sk_map_put(edit->memory, &edit->file_locals, key);
    sk_require_memory(edit->L);
    entry->pointer = unique ? variable : NULL;
  }
}

static Table *catalog_of(SkEdit *edit, const SkUnit *unit) {
  if (!unit->catalog) return NULL;
  lua_rawgeti(edit->L, LUA_REGISTRYINDEX, unit->catalog);
  TValue catalog = sk_value_at(edit->L, -1);
  lua_pop(edit->L, 1);
  return ttistable(&catalog) ? hvalue(&catalog) : NULL;
}

static Table *table_in(Table *catalog, lua_Integer index) {
  const TValue *value = catalog ? luaH_getint(catalog, index) : NULL;
  return value && ttistable(value) ? hvalue(value) : NULL;
}

/* The catalog's next object, or nil after its last. */
static const TValue *object_in(Table *catalog, lua_Integer at) {
  static const TValue nil = {.tt_ = LUA_VNIL};
  return catalog ? luaH_getint(catalog, at + SK_CATALOG_OBJECT) : &nil;
}

static void index_catalog(SkEdit *edit, const SkRevision *revision, bool fresh) {
  Table *catalog = catalog_of(edit, fresh ? &revision->fresh : &revision->old);
  const TValue *object;
  for (lua_Integer at = SK_CATALOG_FIRST; !ttisnil(object = object_in(catalog, at)); at += SK_CATALOG_STRIDE) {
    Table *copy = table_in(catalog, at + SK_CATALOG_COPY);
    if (!copy || !sk_is_declared(object) || sk_declaration(edit, object) || sk_successor(edit, gcvalue(object)))
      continue;
    SkDeclaration *declaration = sk_edit_alloc(edit, sizeof *declaration);
    *declaration =
        (SkDeclaration){*object, copy, table_in(catalog, at + SK_CATALOG_METATABLE), revision, fresh, false, NULL};
    sk_map_need(edit->L, &edit->declarations, gcvalue(object))->pointer = declaration;
    if (ttisLclosure(object)) index_variables(edit, declaration);
  }
}

static void succeed(SkEdit *edit, const SkRevision *revision, void *old, void *fresh) {
  sk_map_need(edit->L, &edit->successors, revision->keeps_old ? fresh : old)->pointer =
      revision->keeps_old ? old : fresh;
}

static void pair_values(SkEdit *edit, const TValue *old_value, const TValue *fresh_value) {
  SkDeclaration *old = sk_declaration(edit, old_value), *fresh = sk_declaration(edit, fresh_value);
  if (!old || !fresh || old->fresh || !fresh->fresh || old->twin || fresh->twin || old->revision != fresh->revision ||
      rawtt(old_value) != rawtt(fresh_value)) {
    return;
  }
  old->twin = fresh;
  fresh->twin = old;
  SK_EDIT_PUSH(edit, pairs, old);
  succeed(edit, old->revision, gcvalue(old_value), gcvalue(fresh_value));
  if (ttisLclosure(old_value)) sk_functions_pair(edit, clLvalue(old_value)->p, clLvalue(fresh_value)->p);
}

static void pair_variables(SkEdit *edit, SkVariable *old, SkVariable *fresh) {
  if (!old || !fresh || old->fresh || !fresh->fresh || old->twin || fresh->twin || old->revision != fresh->revision)
    return;
  old->twin = fresh;
  fresh->twin = old;
  succeed(edit, old->revision, old->cell, fresh->cell);
  pair_values(edit, &old->declared, &fresh->declared);
}

static SkVariable *variable_of(const SkEdit *edit, const UpVal *cell) {
  return sk_map_pointer(&edit->variables, sk_address(cell));
}

static void pair_file_locals(SkEdit *edit, const SkRevision *revision) {
  Table *catalog = catalog_of(edit, &revision->old);
  const TValue *object;
  for (lua_Integer at = SK_CATALOG_FIRST; !ttisnil(object = object_in(catalog, at)); at += SK_CATALOG_STRIDE) {
    for (int i = 0; ttisLclosure(object) && i < clLvalue(object)->nupvalues; i++) {
      const TString *name = clLvalue(object)->p->upvalues[i].name;
      pair_variables(edit, sk_file_local(edit, revision, false, name), sk_file_local(edit, revision, true, name));
    }
  }
}

TValue sk_fresh_key(const SkEdit *edit, const TValue *old) {
  const SkDeclaration *declaration = sk_declaration(edit, old);
  return declaration && declaration->twin && !declaration->fresh ? declaration->twin->object : *old;
}

static int compare_keys(const void *first, const void *second) {
  const TValue *a = first, *b = second;
  if (rawtt(a) != rawtt(b)) return rawtt(a) < rawtt(b) ? -1 : 1;
  if (ttisstring(a)) return strcmp(getstr(tsvalue(a)), getstr(tsvalue(b)));
  uint64_t left = (uint64_t)a->value_.i, right = (uint64_t)b->value_.i;
  if (ttistable(a) || ttisLclosure(a)) {
    left = sk_block_serial(sk_block_of(gcvalue(a)));
    right = sk_block_serial(sk_block_of(gcvalue(b)));
  }
  return ttisboolean(a) ? 0 : (left > right) - (left < right);
}

/* In a fixed order, since where two ways lead to one object the first decides its twin. */
static void pair_entries(SkEdit *edit, Table *old, Table *fresh) {
  TValue key, value;
  edit->keys.count = 0;
  for (size_t at = 0; sk_table_step(edit->L, old, &at, &key, &value);) {
    if (sk_declaration(edit, &value)) SK_EDIT_PUSH(edit, keys, key);
  }
  if (edit->keys.count) qsort(edit->keys.items, edit->keys.count, sizeof key, compare_keys);
  SK_EACH (const TValue, old_key, edit->keys) {
    key = sk_fresh_key(edit, old_key);
    pair_values(edit, luaH_get(old, old_key), luaH_get(fresh, &key));
  }
}

static void pair_contents(SkEdit *edit, const SkDeclaration *old) {
  const SkDeclaration *fresh = old->twin;
  if (ttistable(&old->object)) {
    pair_entries(edit, old->copy, fresh->copy);
    if (!old->metatable || !fresh->metatable) return;
    TValue before = sk_object_value(obj2gco(old->metatable)), after = sk_object_value(obj2gco(fresh->metatable));
    pair_values(edit, &before, &after);
    return;
  }
  const LClosure *before = clLvalue(&old->object), *after = clLvalue(&fresh->object);
  for (int i = 0; i < before->nupvalues; i++) {
    for (int j = 0; j < after->nupvalues; j++) {
      if (sk_same_text(before->p->upvalues[i].name, after->p->upvalues[j].name))
        pair_variables(edit, variable_of(edit, before->upvals[i]), variable_of(edit, after->upvals[j]));
    }
  }
}

bool sk_declared_alike(const SkEdit *edit, const TValue *old, const TValue *fresh) {
  if (ttype(old) != ttype(fresh)) return false;
  if (ttisnil(old) || ttisfunction(old) || ttisthread(old) || sk_is_identical(old, fresh)) return true;
  const SkDeclaration *declaration = sk_declaration(edit, old);
  if (declaration && declaration->twin)
    return gcvalue(&declaration->twin->object) == gcvalue(fresh) && !declaration->differs;
  return iscollectable(fresh) && sk_successor(edit, gcvalue(fresh)) == gcvalue(old);
}

/* A function that comes or goes, such as a new method, is no change of data. */
static bool data_differs(SkEdit *edit, const SkDeclaration *old) {
  TValue key, value;
  ptrdiff_t unmatched = 0;
  for (size_t at = 0; sk_table_step(edit->L, old->copy, &at, &key, &value);) {
    if (ttisfunction(&value)) continue;
    key = sk_fresh_key(edit, &key);
    if (!sk_declared_alike(edit, &value, luaH_get(old->twin->copy, &key))) return true;
    unmatched--;
  }
  for (size_t at = 0; sk_table_step(edit->L, old->twin->copy, &at, &key, &value);) unmatched += !ttisfunction(&value);
  return unmatched != 0;
}

static void find_differences(SkEdit *edit) {
  /* From the inside out, so that only a cycle takes more than two passes. */
  for (bool spread = true; spread;) {
    spread = false;
    for (size_t i = edit->pairs.count; i-- > 0;) {
      SkDeclaration *old = edit->pairs.items[i];
      if (!old->differs && !old->revision->keeps_old && ttistable(&old->object) && data_differs(edit, old))
        old->differs = spread = true;
    }
  }
  SK_EACH (SkVariable *, entry, edit->all_variables) {
    SkVariable *old = *entry;
    old->differs = !old->fresh && old->twin && !old->revision->keeps_old &&
                   !sk_declared_alike(edit, &old->declared, &old->twin->declared);
    edit->variables_differ |= old->differs;
  }
}

void sk_objects_match(SkEdit *edit, const SkRevision *revisions, size_t count) {
  for (size_t i = 0; i < 2 * count; i++) index_catalog(edit, &revisions[i / 2], i % 2);
  for (size_t i = 0; i < count; i++) pair_file_locals(edit, &revisions[i]);
  for (size_t i = 0; i < count; i++) {
    Table *old = table_in(catalog_of(edit, &revisions[i].old), SK_CATALOG_ROOTS);
    Table *fresh = table_in(catalog_of(edit, &revisions[i].fresh), SK_CATALOG_ROOTS);
    if (old && fresh) pair_entries(edit, old, fresh);
  }
  for (size_t i = 0; i < edit->pairs.count; i++) pair_contents(edit, edit->pairs.items[i]);
  find_differences(edit);
}
