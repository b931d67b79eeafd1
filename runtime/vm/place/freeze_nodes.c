/* Where a table keeps the integer keys that are not in its array. When it is next rebuilt depends on that, and so
 * does the work that a turn is charged. */
#include "vm/place/freezing.h"

/* Saves hold these numbers. */
typedef enum NodeUse { FREE, LIVE, REMOVED, DEAD } NodeUse;

/* The places of other objects follow from their addresses, and cannot be kept. */
static bool has_telling_nodes(const Table *table) {
  bool has_integers = false;
  for (const Node *node = table->node, *end = node + allocsizenode(table); node < end; node++) {
    if (!isempty(gval(node)) && novariant(keytt(node)) > LUA_TSTRING) return false;
    has_integers |= keyisinteger(node);
  }
  return has_integers;
}

static NodeUse use_of(const Node *node) {
  if (!isempty(gval(node))) return LIVE;
  return keyisnil(node) ? FREE : keyisinteger(node) ? REMOVED : DEAD;
}

/* When reading, `node` is empty, and takes its value from the table. */
static void code_node(SkFreezer *freezer, Table *table, Node *node, size_t index, size_t count) {
  SkCodec *codec = freezer->codec;
  NodeUse use = (NodeUse)sk_code_uint(codec, use_of(node), DEAD, "a table's layout");
  size_t next = (size_t)sk_code_uint(codec, index + (size_t)gnext(node), count - 1, "a table's layout");
  TValue key = {.tt_ = LUA_VNIL};
  if (use == LIVE || use == REMOVED) {
    getnodekey(freezer->L, &key, node);
    key = sk_freeze(freezer, &key);
    sk_code_require(codec, use == LIVE ? !ttisnil(&key) : ttisinteger(&key), "a table's layout");
  }
  if (!codec->reading) return;
  gnext(node) = (int)next - (int)index;
  setnodekey(freezer->L, node, &key);
  if (use == DEAD) setdeadkey(node);
  if (use == LIVE && !isempty(luaH_get(table, &key))) setobj(freezer->L, gval(node), luaH_get(table, &key));
}

/* Lua needs chains that end, and that no free node is in. */
static bool has_sound_chains(const Node *nodes, size_t count, bool *is_linked) {
  for (size_t i = 0; i < count; i++) {
    const Node *next = &nodes[i] + gnext(&nodes[i]);
    if (next == &nodes[i]) continue;
    if (keyisnil(&nodes[i]) || keyisnil(next) || is_linked[next - nodes]) return false;
    is_linked[next - nodes] = true;
  }
  size_t reached = 0;
  for (size_t i = 0; i < count; i++) {
    for (const Node *node = &nodes[i]; !is_linked[i] && (reached++, gnext(node));) node += gnext(node);
  }
  return reached == count;
}

/* Gives how many it has, or SIZE_MAX if Lua would not find one of them. */
static size_t count_entries(lua_State *L, Table *table) {
  size_t count = 0;
  for (Node *node = table->node, *end = node + allocsizenode(table); node < end; node++) {
    if (isempty(gval(node))) continue;
    TValue key;
    getnodekey(L, &key, node);
    if (luaH_get(table, &key) != gval(node)) return SIZE_MAX;
    count++;
  }
  return count;
}

static void swap_nodes(Node *a, Node *b, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Node first = a[i];
    a[i] = b[i];
    b[i] = first;
  }
}

/* A layout that does not suit this Lua's hashing, or is corrupt, is passed over: the table is whole without it. */
void sk_freeze_nodes(SkFreezer *freezer, Table *table) {
  SkCodec *codec = freezer->codec;
  size_t own = (size_t)allocsizenode(table);
  size_t count =
      sk_code_count(codec, !codec->reading && has_telling_nodes(table) ? own : 0, INT32_MAX, "a table's layout");
  if (!count) return;
  size_t last_free =
      (size_t)sk_code_uint(codec, own ? (uint64_t)(table->lastfree - table->node) : 0, count, "a table's layout");
  Node *nodes = codec->reading ? sk_arena_alloc(&freezer->arena, count * (sizeof *nodes + sizeof(bool))) : table->node;
  sk_code_check_memory(codec);
  for (size_t i = 0; i < count; i++) {
    if (codec->reading) setempty(gval(&nodes[i]));
    code_node(freezer, table, &nodes[i], i, count);
  }
  if (!codec->reading || count != own || !has_sound_chains(nodes, count, (bool *)(nodes + count))) return;
  size_t entries = count_entries(freezer->L, table);
  swap_nodes(table->node, nodes, count);
  if (count_entries(freezer->L, table) == entries) {
    table->lastfree = table->node + last_free;
  } else {
    swap_nodes(table->node, nodes, count);
  }
}
