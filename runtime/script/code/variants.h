/* Types that extend others. A variant's definition is its own merged with its base's, and keeps links to both. */
#ifndef SK_SCRIPT_CODE_VARIANTS_H
#define SK_SCRIPT_CODE_VARIANTS_H

#include "script/code/behaviour.h"

/* If the definition on top of the stack extends a type, puts the merged one in its place and sets `facts->base`. */
void sk_variant_merge(lua_State *L, SkBehaviour *facts);
/* Gives the copy on top of the stack the links of the merged definition at `index`. */
void sk_variant_copy_links(lua_State *L, int index);
/* Pushes what its own file gave, with nothing inherited. */
void sk_push_own_definition(lua_State *L, const SkBehaviour *behaviour);
/* In a reload or a load, stages afresh each variant whose base has changed under it. */
void sk_variants_refresh(lua_State *L);

/* The module whose changes its code sees (sharing.h). */
SkModule *sk_behaviour_viewer(const SkScript *script, const SkBehaviour *behaviour);
/* Sensors that a function gives can be merged only when it is called. If a merged definition has such, this pushes an
 * array of its `sensors` and its bases', the nearest first. */
bool sk_push_sensor_layers(lua_State *L, int definition);
/* Pops two tables or nils, and pushes one with the upper's keys over the lower's. */
void sk_overlay(lua_State *L);

/* One function of a definition: a state's `enter`, `run` or `exit`, or its entry for an event. */
typedef struct SkRole {
  const SkState *state; /* null for the definition's own `on` */
  const char *key;
  bool is_event;
} SkRole;

/* Pushes all the different values that the behaviour and its bases have in that role, its own first. Gives how many. */
int sk_push_role_values(lua_State *L, const SkBehaviour *behaviour, SkRole role);

#endif
