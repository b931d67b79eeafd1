/* Why an actor does what it does, and where a tick's time goes: the facts behind the inspector, for your own tools.
 * Nothing here changes the simulation. The conventions are those of skulk.h. */
#ifndef SKULK_INSPECT_H
#define SKULK_INSPECT_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The skulk_inspect calls describe something as a table, which may gain keys in later releases. A key that does not
 * apply is absent. The table lasts until the next skulk_inspect call. A value that is not plain data appears as a
 * string such as "<function>". */

/* An actor:
 *   id, name, type, extends, file, state, arg, since (the tick at which it entered the state), tags, params, mem
 *   states    those that it is in or has suspended, outermost first: an array of {name, since, suspended}
 *   shown     what it has given to self:show(), by name
 *   paused    seconds of pause left
 *   time_scale, and time_factors: an array of {name, factor, left (seconds)}
 *   fault     {message, file, line, traceback, tick}
 *   restarted {file, line, tick}: the line of the edit that last made its `run` start again, in this state
 *   tasks     an array of {kind ("run", "task", "branch", "handler", "timer"), waiting (in words), file, line,
 *             awaiting (an event's name, if there is no timeout), state (that owns it), suspended, frames}
 *             `frames` is its innermost 8 calls, innermost first: {name, file, line, locals = {{name, value}}}. A
 *             local is shown to 64 entries, 4 tables deep, and 256 bytes a string; then "<table>" or "<long string>"
 *   command   {vx, vy, pursuing (an actor), avoiding (an array of actors, if any)}: the velocity that it asks for
 *   body      {gravity, angular_velocity, parent, parts, joints = {{id, kind, other (an actor), force}}},
 *             and for a body that the host moves, host = {vx, vy (its wish), contacts (a count), reported (lately)}
 *   timers    an array of {name, left (seconds), every (seconds), state, suspended}; a state's timer is named
 *             "after" or "every"
 *   sensors   an array of {name, actors, off, striking (which turns on one that is off)}
 *   volleys   those in flight whose source it is, oldest first: an array of {id, type, variant, count, left (seconds)}
 *   history   its last transitions, oldest first: an array of {tick, from, to, cause, by, target}. The last
 *             two are the `from` and `to` of the type's transition that it took, if any. See skulk_set_tracking(). */
SKULK_API skulk_status skulk_inspect_actor(skulk_world *world, skulk_actor actor, skulk_value *facts);

/* An actor's `mem`, or `world.mem` for 0. Unlike skulk_get_mem(), it can show any. */
SKULK_API skulk_status skulk_inspect_mem(skulk_world *world, skulk_actor actor, skulk_value *facts);

/* A behaviour, which is loaded if need be:
 *   name, file, extends, initial, tags, params
 *   states       an array of {name (its dotted path), file, line, entered (a count), parent, initial, interrupts},
 *                sorted by name, with each before those inside it
 *   transitions  an array of {from, to, cause, taken (a count)}. `from` is absent for the definition's own `on`.
 *                `from` is the state whose code or entry gives the name, and `to` the state that it names: either may
 *                be a parent. It holds the names in `on`, those that each function's text may return, and those seen
 *                while tracking; a name that is computed is known only once it has been taken. */
SKULK_API skulk_status skulk_inspect_type(skulk_world *world, const char *type, skulk_value *facts);

/* The world:
 *   scene     the path of its file
 *   types     the names of the behaviours loaded, sorted
 *   entered   how many times a state of each name has been entered
 *   inputs    the first 64 names that scripts have read with world:input() while tracking history, sorted
 *   faults    one for each line at which actors are now stopped: {message, file, line, traceback, count, actor}
 *   errors    one for each file that is now refused: {message, file, line}
 *   edit      the last one: {kept, restarted, causes}. The first two count actors, and `causes` is an array of
 *             {file, line, count} for the first lines that made any start again
 *   phases    while tracking, seconds spent in: timers, events, movement, physics, sensors, collector
 *   costs     while tracking, an array of {type, state, seconds, resumes}, dearest first
 *   ticks     how many ticks `phases` and `costs` cover
 *   bullets   how many are in flight
 *   bounds    {x, y, w, h} round the walls, routes, markers, bodies and maps */
SKULK_API skulk_status skulk_inspect_world(skulk_world *world, skulk_value *facts);

typedef enum skulk_tracking {
  SKULK_TRACK_HISTORY = 1, /* each actor's last transitions, each type's transitions taken, and the inputs read */
  SKULK_TRACK_TIME = 2     /* time by phase, type and state */
} skulk_tracking;

/* Chooses which of the facts that cost something are gathered: none by default. It zeroes the times. */
SKULK_API skulk_status skulk_set_tracking(skulk_world *world, uint32_t tracking);

/* Counts that are always kept. */
typedef struct skulk_stats {
  size_t size;
  uint64_t actors;  /* alive */
  uint64_t faulted; /* of those, stopped by a fault */
  uint64_t tasks;   /* sleeping coroutines */
  uint64_t timers;
  uint64_t contacts;     /* solved in the last tick */
  uint64_t resumes;      /* of coroutines, since the world began */
  uint64_t script_bytes; /* held by Lua, garbage included */
  uint64_t total_bytes;  /* held from the allocator */
  uint64_t path_bytes;   /* of those, held by navigation */
  uint64_t bullets;
} skulk_stats;

/* Set `stats->size` first. */
SKULK_API skulk_status skulk_get_stats(skulk_world *world, skulk_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
