/* What a file declared: a copy of each table and each closure's variables, as its run left them. An edit compares two
 * of these to tell what the author changed from what play did. */
#include "base/sort.h"
#include "vm/place/internals.h"

uint64_t sk_unit_begin(lua_State *L) { return sk_sandbox_of(L)->inner->serial; }

typedef struct Inventory {
  lua_State *L;
  SkUnit *unit;
  uint64_t begun;
  SkKeyedList found; /* by serial */
} Inventory;

/* What a file that this one required has declared is marked already. */
static void find_object(Inventory *inventory, const TValue *value) {
  if ((!ttistable(value) && !ttisLclosure(value)) || sk_is_declared(value)) return;
  SkBlock *block = sk_block_of(gcvalue(value));
  if (sk_block_serial(block) <= inventory->begun) return;
  block->bits |= SK_MARK_DECLARED;
  SK_PUSH(sk_sandbox_of(inventory->L)->memory, inventory->found,
          (SkKeyed){sk_block_serial(block), {.pointer = gcvalue(value)}});
  sk_require_memory(inventory->L);
}

/* A coroutine is not copied, but its function may have captured the file's locals. */
static void find(Inventory *inventory, const TValue *value) {
  if (ttisCclosure(value) && clCvalue(value)->f == sk_wrapped_coroutine.function) value = &clCvalue(value)->upvalue[0];
  if (ttisthread(value) && thvalue(value)->top.p > thvalue(value)->stack.p + 1)
    value = s2v(thvalue(value)->stack.p + 1);
  find_object(inventory, value);
}

static void find_inside(Inventory *inventory, GCObject *object) {
  if (object->tt == LUA_VLCL) {
    for (int i = 0; i < gco2lcl(object)->nupvalues; i++) find(inventory, gco2lcl(object)->upvals[i]->v.p);
    return;
  }
  TValue key, value;
  for (size_t at = 0; sk_table_step(inventory->L, gco2t(object), &at, &key, &value);) {
    find(inventory, &key);
    find(inventory, &value);
  }
  if (!gco2t(object)->metatable) return;
  value = sk_object_value(obj2gco(gco2t(object)->metatable));
  find(inventory, &value);
}

static TValue copy_of(lua_State *L, GCObject *object) {
  Table *copy = luaH_new(L);
  if (object->tt == LUA_VLCL) {
    const LClosure *closure = gco2lcl(object);
    luaH_resize(L, copy, closure->nupvalues, 0);
    for (int i = 0; i < closure->nupvalues; i++) setobj(L, &copy->array[i], closure->upvals[i]->v.p);
  } else {
    const Table *table = gco2t(object);
    luaH_resize(L, copy, luaH_realasize(table), (unsigned)allocsizenode(table));
    TValue key, value;
    for (size_t at = 0; sk_table_step(L, table, &at, &key, &value);) sk_table_put(L, copy, &key, &value);
  }
  return sk_object_value(obj2gco(copy));
}

static int take_census(lua_State *L) {
  Inventory *inventory = lua_touserdata(L, 1);
  SkSandbox *sandbox = sk_sandbox_of(L);
  size_t before = sandbox->heap_bytes;
  TValue roots = sk_value_at(L, 2);
  find_inside(inventory, gcvalue(&roots));
  for (size_t i = 0; i < inventory->found.count; i++) find_inside(inventory, inventory->found.items[i].pointer);
  sk_sort_keyed(sandbox->memory, &inventory->found);
  Table *catalog = luaH_new(L);
  luaH_resize(L, catalog, (unsigned)(SK_CATALOG_FIRST - 1 + inventory->found.count * SK_CATALOG_STRIDE), 0);
  catalog->array[SK_CATALOG_ROOTS - 1] = roots;
  TValue *entry = &catalog->array[SK_CATALOG_FIRST - 1];
  for (size_t i = 0; i < inventory->found.count; i++, entry += SK_CATALOG_STRIDE) {
    GCObject *object = inventory->found.items[i].pointer;
    Table *metatable = object->tt == LUA_VTABLE ? gco2t(object)->metatable : NULL;
    entry[SK_CATALOG_OBJECT] = sk_object_value(object);
    entry[SK_CATALOG_COPY] = copy_of(L, object);
    setbfvalue(&entry[SK_CATALOG_METATABLE]);
    if (metatable) entry[SK_CATALOG_METATABLE] = sk_object_value(obj2gco(metatable));
  }
  inventory->unit->catalog_bytes = sandbox->heap_bytes - before;
  TValue made = sk_object_value(obj2gco(catalog));
  sk_push_value(L, &made);
  inventory->unit->catalog = luaL_ref(L, LUA_REGISTRYINDEX);
  return 0;
}

void sk_unit_make(lua_State *L, SkUnit *unit, int chunk, int roots, uint64_t begun) {
  SK_ASSERT(!unit->outline);
  SkSandbox *sandbox = sk_sandbox_of(L);
  roots = lua_absindex(L, roots);
  sk_outline_make(L, unit, chunk);
  Inventory inventory = {L, unit, begun, {0}};
  lua_pushcfunction(L, take_census);
  lua_pushlightuserdata(L, &inventory);
  lua_pushvalue(L, roots);
  SkCollectorHold hold = sk_collector_hold(L);
  int status = lua_pcall(L, 2, 0, 0);
  sk_collector_release(L, hold);
  SK_RELEASE(sandbox->memory, inventory.found);
  if (status != LUA_OK) lua_error(L);
}

void sk_unit_list(lua_State *L, const SkUnit *unit, SkMap *owners, void *owner) {
  int catalog = lua_gettop(L) + 1;
  if (unit->catalog > 0 && lua_rawgeti(L, LUA_REGISTRYINDEX, unit->catalog) == LUA_TTABLE) {
    lua_Integer at = SK_CATALOG_FIRST + SK_CATALOG_OBJECT;
    for (; lua_rawgeti(L, catalog, at) > LUA_TSTRING; at += SK_CATALOG_STRIDE, lua_pop(L, 1))
      sk_map_need(L, owners, lua_topointer(L, -1))->pointer = owner;
  }
  lua_settop(L, catalog - 1);
}

void sk_unit_free(SkMemory *memory, lua_State *L, SkUnit *unit) {
  if (L && unit->outline) luaL_unref(L, LUA_REGISTRYINDEX, unit->outline->chunk);
  if (L && unit->catalog) luaL_unref(L, LUA_REGISTRYINDEX, unit->catalog);
  sk_outline_free(memory, unit->outline);
  *unit = (SkUnit){0};
}
