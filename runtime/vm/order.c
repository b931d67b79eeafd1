/* The fixed order of a table's keys. */
#include "vm/inner.h"

enum { INDEX, OTHER_INTEGER, FRACTION, STRING, BOOLEAN, USERDATA, OBJECT, ADDRESS };
enum { FEW_KEYS = 32, SHORT_RUN = 8, WORK_PER_COUNTED = 3, WORK_PER_SORTED = 8, BYTES_PER_WORK = 64 };

static SkKey aged(uint32_t rank, uint64_t age) { return (SkKey){.rank = rank, .age = age}; }

static SkKey key_of_function(lua_State *L, int index) {
  if (!lua_iscfunction(L, index)) return aged(OBJECT, sk_block_serial(sk_block_at(L, index)));
  if (lua_getupvalue(L, index, 1)) {
    lua_pop(L, 1);
    return aged(OBJECT, sk_block_serial(sk_block_at(L, index)));
  }
  index = lua_absindex(L, index);
  sk_slot_push(L, SK_SLOT_RANKS);
  lua_pushvalue(L, index);
  lua_rawget(L, -2);
  lua_Integer rank = lua_tointeger(L, -1);
  lua_pop(L, 2);
  /* The owner's functions are all in one binary, so their addresses keep one order. */
  return rank ? aged(OBJECT, (uint64_t)rank) : aged(ADDRESS, (uintptr_t)lua_topointer(L, index));
}

static SkKey key_of_number(lua_State *L, int index) {
  int is_integer;
  lua_Integer integer = lua_tointegerx(L, index, &is_integer);
  if (is_integer && integer > 0) return aged(INDEX, (uint64_t)integer);
  return (SkKey){.rank = is_integer ? OTHER_INTEGER : FRACTION, .integer = integer, .number = lua_tonumber(L, index)};
}

SkKey sk_key_at(lua_State *L, int index) {
  switch (lua_type(L, index)) {
    case LUA_TSTRING: {
      SkKey key = {.rank = STRING};
      key.text = lua_tolstring(L, index, &key.length);
      if (key.length > BYTES_PER_WORK) sk_sandbox_charge(L, (int64_t)(key.length / BYTES_PER_WORK));
      return key;
    }
    case LUA_TNUMBER: return key_of_number(L, index);
    case LUA_TBOOLEAN: return aged(BOOLEAN, (uint64_t)lua_toboolean(L, index));
    case LUA_TTABLE: return aged(OBJECT, sk_block_serial(sk_block_at(L, index)));
    case LUA_TTHREAD: return aged(OBJECT, sk_block_serial(sk_block_of_thread(lua_tothread(L, index))));
    case LUA_TFUNCTION: return key_of_function(L, index);
    default: break;
  }
  if (lua_rawlen(L, index) < sizeof(SkUserdata)) return aged(ADDRESS, (uintptr_t)lua_topointer(L, index));
  const SkUserdata *userdata = lua_touserdata(L, index);
  return aged(USERDATA, (uint64_t)userdata->kind << 32 | userdata->order);
}

static bool is_other_number(const SkKey *key) { return key->rank == OTHER_INTEGER || key->rank == FRACTION; }

bool sk_key_before(const SkKey *a, const SkKey *b) {
  if (a->rank == STRING && b->rank == STRING) {
    if (a->text[0] != b->text[0]) return (unsigned char)a->text[0] < (unsigned char)b->text[0];
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order < 0 : a->length < b->length;
  }
  if (is_other_number(a) && is_other_number(b))
    return a->number != b->number ? a->number < b->number : a->integer < b->integer;
  return a->rank != b->rank ? a->rank < b->rank : a->age < b->age;
}

/* `spare` has room for half of the keys. */
static void sort_keys(SkKey *keys, SkKey *spare, size_t count) { // NOLINT(misc-no-recursion): as deep as log2(count)
  if (count <= SHORT_RUN) {
    for (size_t i = 1; i < count; i++) {
      SkKey key = keys[i];
      size_t at = i;
      for (; at > 0 && sk_key_before(&key, &keys[at - 1]); at--) keys[at] = keys[at - 1];
      keys[at] = key;
    }
    return;
  }
  size_t half = count / 2;
  sort_keys(keys, spare, half);
  sort_keys(keys + half, spare, count - half);
  if (!sk_key_before(&keys[half], &keys[half - 1])) return;
  memcpy(spare, keys, half * sizeof *keys);
  for (size_t left = 0, right = half, out = 0; left < half; out++) {
    keys[out] = right < count && sk_key_before(&keys[right], &spare[left]) ? keys[right++] : spare[left++];
  }
}

lua_Integer sk_keys_count(lua_State *L, int index, bool *is_sequence) {
  lua_Integer count = 0, largest = 0;
  bool all_indices = true;
  for (lua_pushnil(L); lua_next(L, index); count++) {
    lua_pop(L, 1);
    if (!all_indices) continue;
    lua_Integer key = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : 0;
    all_indices = key > 0;
    if (key > largest) largest = key;
  }
  *is_sequence = all_indices && largest == count;
  sk_sandbox_charge(L, WORK_PER_COUNTED * (count + 1));
  return count;
}

/* Moves each item of the array on top of the stack to where its key now is, one cycle at a time. */
static void permute(lua_State *L, SkKey *keys, uint32_t count) {
  for (uint32_t first = 0; first < count; first++) {
    if (keys[first].place == first) continue;
    lua_rawgeti(L, -1, first + 1);
    for (uint32_t at = first, from;; at = from) {
      from = keys[at].place;
      keys[at].place = at;
      if (from == first) {
        lua_rawseti(L, -2, at + 1);
        break;
      }
      lua_rawgeti(L, -2, from + 1);
      lua_rawseti(L, -3, at + 1);
    }
  }
}

void sk_keys_push_sorted(lua_State *L, int index, lua_Integer count) {
  int64_t work = WORK_PER_SORTED;
  for (lua_Integer left = count; left > 1; left /= 2) work++;
  sk_sandbox_charge(L, work * count);
  SkKey few[FEW_KEYS + FEW_KEYS / 2], *keys = few;
  if (count > FEW_KEYS) keys = lua_newuserdatauv(L, (size_t)(count + count / 2) * sizeof *keys, 0);
  lua_createtable(L, (int)count, 0);
  uint32_t found = 0;
  for (lua_pushnil(L); lua_next(L, index); found++) {
    lua_copy(L, -2, -1);
    keys[found] = sk_key_at(L, -1);
    keys[found].place = found;
    lua_rawseti(L, -3, found + 1);
  }
  sort_keys(keys, keys + count, found);
  permute(L, keys, found);
  if (keys != few) lua_remove(L, -2);
}

lua_Integer sk_sandbox_push_keys(lua_State *L, int index) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 8, NULL);
  bool is_sequence;
  lua_Integer count = sk_keys_count(L, index, &is_sequence);
  if (!is_sequence) {
    sk_keys_push_sorted(L, index, count);
    return count;
  }
  lua_createtable(L, (int)count, 0);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_pushinteger(L, i);
    lua_rawseti(L, -2, i);
  }
  return count;
}
