/* A lineage is a script's table, which lists by id a spawn and all that descend from it, for as long as each lives. */
#ifndef SK_SCRIPT_RUN_LINEAGE_H
#define SK_SCRIPT_RUN_LINEAGE_H

#include "script/types.h"

/* Pushes the array of the lineages of the actor at `self`, or nil. Actors share these arrays, so none is changed. */
int sk_push_lineages(lua_State *L, int self);
/* Pops such an array, or nil, and makes it that actor's. */
void sk_set_lineages(lua_State *L, int self);
/* Gives the new actor at `self` the lineages of whoever is spawning it, and that of the options at `options`. */
void sk_inherit_lineages(lua_State *L, int self, int options);
/* Writes the actor in each of its lineages, or strikes it out if it is dead. */
void sk_update_lineages(lua_State *L, const SkAgent *agent);

#endif
