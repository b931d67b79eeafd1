/* Bringing the edited defaults of a definition to the data that was made from the old ones. Each argument is a stack
 * index. */
#ifndef SK_SCRIPT_VALUES_DEFAULTS_H
#define SK_SCRIPT_VALUES_DEFAULTS_H

#include "script/types.h"

/* Pushes the set of keys whose values differ between two tables, either of which may be nil; or nil for none. */
void sk_push_edited_keys(lua_State *L, int old, int fresh);

typedef enum SkReach {
  SK_REACH_UNCHANGED, /* values that still equal the old default; a key that has only lost its default stays */
  SK_REACH_ALL
} SkReach;

/* For each of `keys`, at any depth, gives `live` what `fresh` has where that differs from `old`. */
void sk_apply_defaults(lua_State *L, int live, int keys, int old, int fresh, SkReach reach);

#endif
