/* What one run of a file made, so that a save can name its code, and an edit can find the same things again. */
#ifndef SK_VM_UNIT_H
#define SK_VM_UNIT_H

#include "base/map.h"
#include "vm/sandbox.h"

/* The functions of a compiled file. */
typedef struct SkOutline SkOutline;

/* All zeros is none. */
typedef struct SkUnit {
  SkOutline *outline;
  int catalog;          /* a registry reference to the tables and functions that it declared, as it left them */
  size_t catalog_bytes; /* of Lua's heap, which the script did not ask for */
} SkUnit;

/* Call it before a file runs: what is younger than this is the file's. */
uint64_t sk_unit_begin(lua_State *L);
/* Fills an empty unit from the compiled file at `chunk`, and all that the run made and the table at `roots` leads to.
 * The keys of `roots` are strings that mean the same in every version of the file. */
void sk_unit_make(lua_State *L, SkUnit *unit, int chunk, int roots, uint64_t begun);
/* Puts `owner` in the map, by the address of each table and function that it declared. */
void sk_unit_list(lua_State *L, const SkUnit *unit, SkMap *owners, void *owner);
/* `L` is null once the Lua state is closed. */
void sk_unit_free(SkMemory *memory, lua_State *L, SkUnit *unit);

/* Equal for files that compile to the same code, whatever their comments and lines. */
uint64_t sk_outline_hash(const SkOutline *outline);

#endif
