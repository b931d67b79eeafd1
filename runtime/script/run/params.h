/* An actor's params. Most actors only ever read numbers from theirs. So until a script takes hold of the table, which
 * it may then change, the actor has only its behaviour's defaults and its spawn's overrides. */
#ifndef SK_SCRIPT_RUN_PARAMS_H
#define SK_SCRIPT_RUN_PARAMS_H

#include "script/run/agent.h"

/* `self` and `spawn` are the places on the stack of an actor, and of its SK_VALUE_SPAWN. */

/* Raises unless each key of the table at `overrides` has a default that it suits. */
void sk_check_overrides(lua_State *L, const SkBehaviour *behaviour, int overrides);
/* The __index and __newindex of params. */
int sk_refuse_param(lua_State *L);

/* Pushes the params that a spawn would have. With no overrides, that is the behaviour's own table. */
void sk_push_params(lua_State *L, const SkBehaviour *behaviour, int spawn);
/* For a new actor. Gives the rig that follows from them. */
SkRig *sk_give_params(lua_State *L, SkBehaviour *behaviour, int self, int spawn);
/* Pushes an actor's, not to be changed. */
void sk_push_params_of(lua_State *L, int self);
/* For the actor's __index: pushes a table that will do for what the script does next. */
void sk_push_params_for_script(lua_State *L, int self);
/* Takes the overrides out of an actor's spawn. Its params stay as they are. */
void sk_drop_overrides(lua_State *L, int self);
/* Pushes an actor's, to be changed. */
void sk_push_own_params(lua_State *L, int self);

/* A param that the host sets is an override like a spawn's, so that the rig follows it, but only until its default is
 * edited. These two leave the actor as it is. */

/* Pushes what an actor's spawn would be with the table at `changes` among its overrides. */
void sk_push_tuned_spawn(lua_State *L, int self, int changes);
/* Pushes what it would be after an edit of the defaults whose keys are in the set at `edited`, if that is a table. */
void sk_push_edited_spawn(lua_State *L, int self, int edited);

#endif
