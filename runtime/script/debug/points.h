/* The points of a run at which a debugger may stop it. A replay passes the same ones in the same order. */
#ifndef SK_SCRIPT_DEBUG_POINTS_H
#define SK_SCRIPT_DEBUG_POINTS_H

#include "script/types.h"
#include "vm/debug/frames.h"

typedef enum SkPointKind {
  SK_POINT_LINE,  /* before it runs */
  SK_POINT_STATE, /* an actor has entered it, and none of its code has run */
  SK_POINT_FAULT, /* before the actor is stopped */
  SK_POINT_TICK   /* at its end */
} SkPointKind;

/* Whose code: a task's, an actor's outside its tasks, or with both 0 the scene's or the host's. */
typedef struct SkStrand {
  uint32_t actor;
  uint64_t task; /* its serial */
} SkStrand;

static inline bool sk_same_strand(SkStrand a, SkStrand b) { return a.actor == b.actor && a.task == b.task; }

typedef struct SkPoint {
  SkPointKind kind;
  SkAgent *agent;     /* or null */
  const SkTask *task; /* or null */
  SkCalls calls;
  const char *path; /* or null */
  int line;
  const char *message; /* a fault's */
  bool is_repeat;      /* another actor is stopped at the fault's line */
  size_t known_length; /* of the state's dotted path, that which names parents that the actor was in already */
} SkPoint;

SkStrand sk_point_strand(const SkPoint *point);

/* Makes a stage report its points if the host has a `pass`, and cost nothing if it has not. */
void sk_points_follow_host(SkScript *script);

/* Call these only if the host has a `pass`. `thread` may be null, and so may `agent` for a scene's error. */
void sk_pass_fault(SkScript *script, SkAgent *agent, lua_State *thread, const SkError *error);
/* `parent` is the level of the innermost state that stays. */
void sk_pass_state(lua_State *L, SkAgent *agent, int parent);

/* The living actor that has this id; or null. */
SkAgent *sk_living_agent(const SkScript *script, uint32_t id);
/* Null if it has ended. */
const SkTask *sk_strand_task(const SkScript *script, SkStrand strand);

/* A strand's actor and calls, as they are at `point`. Either may be missing. */
SkAgent *sk_strand_agent(const SkScript *script, const SkPoint *point, SkStrand strand);
SkCalls sk_strand_calls(const SkScript *script, const SkPoint *point, SkStrand strand);

#endif
