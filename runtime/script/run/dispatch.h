/* The phases of a tick that run scripts. */
#ifndef SK_SCRIPT_RUN_DISPATCH_H
#define SK_SCRIPT_RUN_DISPATCH_H

#include "script/types.h"

void sk_script_ring_alarms(lua_State *L);
void sk_script_deliver_events(lua_State *L);
/* After the step: arranges to wake those whose moves ended, lands strikes, and stops those whose sensors overflowed. */
void sk_script_review_step(lua_State *L);
void sk_script_tidy(lua_State *L);

#endif
