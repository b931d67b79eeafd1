/* Making many runaways cost little more than one. Each that is stopped lessens the budget of the next that is found in
 * the same loop: in any state for the rest of the tick, and in its own state until the next reload. */
#ifndef SK_SCRIPT_RUN_RUNAWAYS_H
#define SK_SCRIPT_RUN_RUNAWAYS_H

#include "script/code/behaviour.h"

typedef struct SkRunaways {
  bool any; /* since the last reload */
  /* Of this tick alone, so a save holds none of them. */
  SkMap by_loop;
  uint32_t causes, gluts; /* mistakes that were new; those of them that spent their bytes */
  /* The last limit that a turn ran into, which counts only if it ends in a fault. */
  uint64_t refused_turn, refused_loop;
  SkName refused_type; /* of a spawn; or 0 */
} SkRunaways;

/* At the start of a turn and of a state, if there have been `any`. */
void sk_runaways_restrain(SkScript *script, const SkState *state);
/* The sandbox's `review`. */
int64_t sk_runaways_review(void *owner);
/* Call before raising for a limit that a flood reaches. `type` is what could not be spawned, or 0. */
void sk_runaways_note_refusal(SkScript *script, SkName type);
/* For an actor whose thread has just failed. If it ran away, that is counted, and what it piled up is taken back. */
void sk_runaways_judge(lua_State *L, SkAgent *agent);
/* Raises if this spawn would start a fork bomb again, or add to a family that is filling the heap. */
void sk_runaways_check_spawn(lua_State *L, const SkAgent *parent, SkName type);
/* How many changes of state an actor may make without blocking, and that one has made too many. */
int sk_runaways_most_changes(const SkScript *script, const SkAgent *agent);
void sk_runaways_note_changes(SkScript *script, const SkAgent *agent);
void sk_runaways_end_tick(SkScript *script);
/* For a reload. */
void sk_runaways_pardon(SkScript *script);

#endif
