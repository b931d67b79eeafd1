/* Reading a pattern of bullets, or a change to them. */
#ifndef SK_SCRIPT_VALUES_PATTERNS_H
#define SK_SCRIPT_VALUES_PATTERNS_H

#include "script/values/arguments.h"

/* Fills the script's `orders`, the next one last, and gives the pattern's tags. */
const SkTags *sk_check_pattern(lua_State *L, int index);
void sk_check_bullet_change(lua_State *L, int index, SkOrder *order);

#endif
