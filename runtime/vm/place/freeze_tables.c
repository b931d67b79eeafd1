/* A table's contents, in an order that depends on neither addresses nor its history. */
#include <stdlib.h>

#include "vm/place/freezing.h"

enum { FEW_ENTRIES = 12, SPARE_PLACES = 64, PLACES_PER_ENTRY = 4 };

static uint64_t order_of(const SkFreezer *freezer, const TValue *key) {
  switch (ttypetag(key)) {
    case LUA_VSHRSTR: return tsvalue(key)->hash;
    case LUA_VLNGSTR: return tsslen(tsvalue(key));
    case LUA_VNUMINT:
    case LUA_VNUMFLT: return (uint64_t)key->value_.i;
    case LUA_VFALSE:
    case LUA_VTRUE: return 0;
    case LUA_VLCF: return sk_map_find(&freezer->builtins, sk_address(key->value_.p))->number;
    case LUA_VUSERDATA: {
      const SkUserdata *userdata = (const SkUserdata *)(void *)getudatamem(uvalue(key));
      return (uint64_t)userdata->kind << 32 | userdata->order;
    }
    default: return sk_block_serial(sk_block_of_object(gcvalue(key)));
  }
}

static int compare_entries(const void *first, const void *second) {
  const SkFrozenEntry *a = first, *b = second;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  if (a->order != b->order) return a->order < b->order ? -1 : 1;
  if (!ttisstring(&a->key)) return 0;
  const TString *left = tsvalue(&a->key), *right = tsvalue(&b->key);
  if (tsslen(left) != tsslen(right)) return tsslen(left) < tsslen(right) ? -1 : 1;
  return memcmp(getstr(left), getstr(right), tsslen(left));
}

static void sort_entries(SkFrozenEntry *entries, size_t count) {
  if (count > FEW_ENTRIES) {
    qsort(entries, count, sizeof *entries, compare_entries);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    SkFrozenEntry moved = entries[i];
    size_t at = i;
    for (; at > 0 && compare_entries(&moved, &entries[at - 1]) < 0; at--) entries[at] = entries[at - 1];
    entries[at] = moved;
  }
}

/* Unlike luaH_getint(), this leaves the table's hint for `#` alone. */
static const TValue *item_of(Table *table, size_t array_size, size_t index) {
  return index <= array_size ? &table->array[index - 1] : luaH_getint(table, (lua_Integer)index);
}

/* Lists the entries that follow the first `run` items. */
static void gather_entries(SkFreezer *freezer, const Table *table, size_t run) {
  size_t array_size = luaH_realasize(table);
  TValue key, value;
  for (size_t at = run < array_size ? run : array_size; sk_table_step(freezer->L, table, &at, &key, &value);) {
    bool in_run = ttisinteger(&key) && (lua_Unsigned)ivalue(&key) - 1 < run;
    if (in_run || !sk_can_freeze(freezer, &key)) continue;
    /* A function whose code is gone is another kind of object after a load, and must keep its place. */
    uint64_t rank = ttisclosure(&key) ? LUA_VLCL : (uint64_t)ttypetag(&key);
    SK_FREEZER_PUSH(freezer, entries, (SkFrozenEntry){rank, order_of(freezer, &key), key, value});
  }
  sort_entries(freezer->entries.items, freezer->entries.count);
}

static unsigned code_size(SkCodec *codec, size_t size, size_t entries) {
  size_t most = entries * PLACES_PER_ENTRY + SPARE_PLACES;
  return (unsigned)sk_code_uint(codec, size <= most ? size : entries, most, "a table's size");
}

/* What `#` gives for a list with holes depends on the sizes of its parts. */
static void code_layout(SkFreezer *freezer, Table *table, size_t run, size_t others) {
  SkCodec *codec = freezer->codec;
  unsigned array_size = code_size(codec, luaH_realasize(table), run + others);
  unsigned hash_size = code_size(codec, (size_t)allocsizenode(table), run + others);
  unsigned limit = sk_code_u32(codec, table->alimit < array_size ? table->alimit : array_size, array_size, "a table");
  if (!codec->reading || (!array_size && !hash_size)) return;
  luaH_resize(freezer->L, table, array_size, hash_size);
  if (limit == array_size || (array_size & (array_size - 1)) || limit <= array_size / 2) return;
  table->alimit = limit;
  setnorealasize(table);
}

static void read_entries(SkFreezer *freezer, Table *table, size_t run, size_t others) {
  SkCodec *codec = freezer->codec;
  const TValue nil = {.tt_ = LUA_VNIL};
  for (size_t i = 0; i < run + others; i++) {
    TValue key = {.value_ = {.i = (lua_Integer)i + 1}, .tt_ = LUA_VNUMINT};
    if (i >= run) key = sk_freeze(freezer, &nil);
    sk_code_require(codec, !ttisnil(&key) && !(ttisfloat(&key) && isnan(fltvalue(&key))), "a table's key");
    TValue value = sk_freeze(freezer, &nil);
    if (ttisinteger(&key) && (lua_Unsigned)ivalue(&key) - 1 < luaH_realasize(table)) {
      if (!ttisnil(&value)) table->array[ivalue(&key) - 1] = value;
    } else {
      sk_table_put(freezer->L, table, &key, &value);
    }
  }
}

void sk_freeze_table(SkFreezer *freezer, Table *table) {
  SkCodec *codec = freezer->codec;
  TValue nil = {.tt_ = LUA_VNIL}, metatable = table->metatable ? sk_object_value(obj2gco(table->metatable)) : nil;
  metatable = sk_freeze(freezer, &metatable);
  sk_code_require(codec, ttisnil(&metatable) || ttistable(&metatable), "a metatable");
  if (ttistable(&metatable)) table->metatable = hvalue(&metatable);

  size_t array_size = luaH_realasize(table), run = 0;
  while (!isempty(item_of(table, array_size, run + 1))) run++;
  freezer->entries.count = 0;
  if (!codec->reading) gather_entries(freezer, table, run);
  run = sk_code_count(codec, run, INT32_MAX / PLACES_PER_ENTRY / 4, "a table's size");
  size_t others = sk_code_count(codec, freezer->entries.count, INT32_MAX / PLACES_PER_ENTRY / 4, "a table's size");
  if (!sk_codec_hashes(codec)) code_layout(freezer, table, run, others);
  if (codec->reading) {
    read_entries(freezer, table, run, others);
  } else {
    for (size_t i = 1; i <= run; i++) sk_freeze(freezer, item_of(table, array_size, i));
    SK_EACH (SkFrozenEntry, entry, freezer->entries) {
      sk_freeze(freezer, &entry->key);
      sk_freeze(freezer, &entry->value);
    }
  }
  if (!sk_codec_hashes(codec)) sk_freeze_nodes(freezer, table);
}
