/* When a scope's tasks and timers fall due. They count the actor's own time, which a pause stops, a time scale
 * stretches, and an interruption holds. */
#ifndef SK_SCRIPT_RUN_ALARMS_H
#define SK_SCRIPT_RUN_ALARMS_H

#include "script/run/agent.h"

#define SK_LEAST_TIME_SCALE 1e-3 /* but for 0 */
#define SK_MOST_TIME_SCALE 1e3

/* Sets its alarm for `duration` of the actor's time, going on from what it has `left`. Gives the ticks that this would
 * be with no time scale, of which `credit` have been waited already. */
int64_t sk_activity_wait(SkScript *script, SkActivity *activity, SkDuration duration, int64_t credit);
/* Sets its alarm for a tick, or for as soon as it is resumed. */
void sk_activity_wake_at(SkScript *script, SkActivity *activity, int64_t due);
static inline bool sk_activity_has_alarm(const SkActivity *activity) { return activity->alarm.due || activity->held; }
static inline void sk_activity_clear(SkActivity *activity) {
  sk_alarm_clear(&activity->alarm);
  activity->held = false;
}
/* In ticks of the actor's time. */
double sk_activity_left(const SkScript *script, const SkActivity *activity);
void sk_activity_suspend(SkScript *script, SkActivity *activity, bool suspended);

/* Stops the actor's time, and its body, for so many ticks, of which `first` is the first. */
void sk_agent_pause(lua_State *L, SkAgent *agent, int64_t first, int64_t ticks);
void sk_agent_unpause(lua_State *L, SkAgent *agent);
/* The actor's time scale is the product of its factors. `ticks` is how long this one lasts, or less than 0 for ever. */
void sk_agent_set_factor(lua_State *L, SkAgent *agent, SkName name, double factor, int64_t ticks);
/* Call it when one has come or gone. */
void sk_agent_rescale(SkScript *script, SkAgent *agent);
double sk_product_of_factors(const SkAgent *agent);

#endif
