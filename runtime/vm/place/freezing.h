/* What the freezer's files share. */
#ifndef SK_VM_PLACE_FREEZING_H
#define SK_VM_PLACE_FREEZING_H

#include "base/sort.h"
#include "vm/freezer.h"
#include "vm/place/natives.h"

typedef struct SkFrozenEntry {
  uint64_t rank, order;
  TValue key, value;
} SkFrozenEntry;

struct SkFreezer {
  lua_State *L;
  SkCodec *codec;
  SkUserdataCoder userdata;
  SkCollectorHold hold;

  /* Objects and upvalue cells are numbered as they are met, and their contents are coded in that order. */
  SK_ARRAY(GCObject *) objects;
  size_t filled;
  SkMap numbers;  /* by address, from 1 */
  SkMap builtins; /* to their names; when reading, from them to places in `named` */
  SK_ARRAY(TValue) named;
  SkMap string_numbers; /* by address; when hashing, their hashes */
  SK_ARRAY(TString *) strings;

  SK_ARRAY(const SkOutlined *) functions;
  SkMap function_numbers; /* by address, from 1 */
  SK_ARRAY(SkOutline *) ghosts;

  SK_ARRAY(lua_State *) suspended;
  SkMap spot_numbers; /* by the instruction's address, from 1 */
  SK_ARRAY(const SkSpot *) spots;
  SkArena arena;

  SK_ARRAY(SkFrozenEntry) entries;
  SkKeyedList list;
};

/* Appends, or refuses with no memory. */
#define SK_FREEZER_PUSH(freezer, array, ...) \
  (SK_PUSH((freezer)->codec->memory, (freezer)->array, __VA_ARGS__) ? (void)0 : sk_code_check_memory((freezer)->codec))

static inline bool sk_is_reading(const SkFreezer *freezer) { return freezer->codec->reading; }
static inline size_t sk_number_of(const SkFreezer *freezer, const void *object) {
  const SkKeyed *entry = sk_map_find(&freezer->numbers, sk_address(object));
  return entry ? (size_t)entry->number : 0;
}

/* freezer.c. Writing takes a value and gives it back. What only a dead register can hold is written as nil. */
TValue sk_freeze(SkFreezer *freezer, const TValue *value);
bool sk_can_freeze(const SkFreezer *freezer, const TValue *value);
/* An object that has been coded already. */
GCObject *sk_freeze_number(SkFreezer *freezer, size_t number);

/* freeze_tables.c and freeze_nodes.c */
void sk_freeze_table(SkFreezer *freezer, Table *table);
void sk_freeze_nodes(SkFreezer *freezer, Table *table);

/* freeze_threads.c */
void sk_freeze_coroutine(SkFreezer *freezer, lua_State *thread);
/* Opens the cells that are on threads' stacks, and verifies the threads. */
void sk_freeze_open_cells(SkFreezer *freezer);

#endif
