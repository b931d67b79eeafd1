/* Strikes. A strike's sensor is lit only while one step is sensed, so however its task ends, nothing is left on. */
#ifndef SK_SCRIPT_RUN_STRIKES_H
#define SK_SCRIPT_RUN_STRIKES_H

#include "script/run/agent.h"

/* What a striking task has on its stack: the argument of "struck", the array of those hit, and the set of their ids. */
enum { SK_STRIKE_ARGUMENT = 2, SK_STRIKE_HITS, SK_STRIKE_IDS };

/* Whether the task is in a strike that no pause, time scale or interruption is holding. */
bool sk_strike_is_live(const SkScript *script, const SkTask *task);
/* Whether any of the actor's is, with that sensor. */
bool sk_agent_strikes_with(const SkScript *script, const SkAgent *agent, SkName sensor);
/* Call these just before sk_physics_sense(), and after it. */
void sk_strikes_light(SkScript *script);
void sk_strikes_land(lua_State *L);
/* Pushes the array of those that it has hit. */
void sk_strike_push_hits(lua_State *L, const SkTask *task);

#endif
