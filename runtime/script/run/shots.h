/* What bullets and the world's bounds do to actors. */
#ifndef SK_SCRIPT_RUN_SHOTS_H
#define SK_SCRIPT_RUN_SHOTS_H

#include "script/script.h"

/* An integer if it is whole, so that whole hit points stay so. */
void sk_push_damage(lua_State *L, double damage);
/* The argument of "shot". */
void sk_push_shot(lua_State *L, const SkEvent *event);
/* Whether it lives, may run code, and has a table `health` in its mem. */
bool sk_agent_can_be_wounded(lua_State *L, const SkAgent *agent);
/* In the target's turn: leaves it to skulk.health to say what the shot does to that. */
void sk_shot_wound(lua_State *L, const SkEvent *event);
/* At a fault: if the turn has run away, or into a limit, clears what it fired, so that others have room. */
void sk_take_back_bullets(SkScript *script, const SkAgent *agent, const SkError *error);
/* After a step: faults whoever's bullets hit more often than max_events allows. */
void sk_shots_review(lua_State *L);
/* Despawns those that have left the bounds. */
void sk_bounds_enforce(lua_State *L);

#endif
