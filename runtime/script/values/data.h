/* Plain data: copying it, packing it and handing it to the host. */
#ifndef SK_SCRIPT_VALUES_DATA_H
#define SK_SCRIPT_VALUES_DATA_H

#include "script/types.h"

typedef enum SkPacking {
  SK_PACK_SHARED,          /* for another script: sharing and cycles survive, and dead actors stay findable */
  SK_PACK_TREE,            /* for the host: a cycle is an error */
  SK_PACK_SHOWN,           /* the same, but what cannot be packed becomes a string that says what it is */
  SK_PACK_HASHED,          /* shared, and never an error */
  SK_PACK_HASHED_BUT_PATHS /* the same, with all strings that hold a slash alike */
} SkPacking;

/* Appends the value at `index`. `what` names it in errors, such as "the event's argument". */
void sk_data_pack(lua_State *L, int index, SkBuffer *buffer, SkPacking packing, const char *what);
/* Pushes one packed value. An actor that is long dead becomes nil. */
void sk_data_unpack(lua_State *L, SkReader *reader);
/* The value at `index` as a tree in `arena`. */
skulk_value sk_data_export(lua_State *L, int index, SkArena *arena, SkPacking packing, const char *what);

/* Pushes a deep copy of the plain data at `index`. */
void sk_data_copy(lua_State *L, int index, const char *what);
void sk_data_check(lua_State *L, int index, const char *what);

#endif
