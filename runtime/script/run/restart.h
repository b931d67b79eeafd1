/* What a `run` that starts again takes over from the one that was cut off. */
#ifndef SK_SCRIPT_RUN_RESTART_H
#define SK_SCRIPT_RUN_RESTART_H

#include "script/types.h"

/* How long the latest wait of a name lasted, in this visit to the state. */
typedef struct SkCredit {
  SkName name;
  uint32_t task;   /* which of the actor's tasks waited; 0 for `run` */
  bool claimable;  /* it is from before a reload */
  bool unfinished; /* the reload cut it short */
  int64_t ticks;
} SkCredit;

enum { SK_MAX_CREDITS = 64 };

/* Saves hold these numbers. */
typedef enum SkBookmarkKind {
  /* What `run` itself was doing. */
  SK_BOOKMARK_RUN,
  SK_BOOKMARK_TICK,  /* asleep in wait_tick */
  SK_BOOKMARK_AWAIT, /* awaiting an event */
  /* For the same call, when it is made again. */
  SK_BOOKMARK_MOVE,    /* a move under way */
  SK_BOOKMARK_OUTCOME, /* a move that had ended */
  SK_BOOKMARK_RESULT   /* an event or an action's result that had come */
} SkBookmarkKind;

/* Something that a `run` which starts again takes over from the one that was cut off. */
typedef struct SkBookmark {
  struct SkBookmark *next;
  SkBookmarkKind kind;
  uint32_t order; /* of `run` among the actor's alarms */
  uint64_t call;
  int64_t due; /* when the call was to return; a move's bookmark is no good after it */
  double progress;
  SkMoveMemo move;
  bool succeeded;
  int value; /* a registry reference to the second result */
} SkBookmark;

/* Notes how long a task's named wait has lasted. */
void sk_credit_record(SkScript *script, const SkTask *task, bool unfinished);
/* The ticks of credit for a wait that is about to begin. */
int64_t sk_credit_claim(SkTask *task, SkName name);
/* A restarted `run` is spending a tick on something that it had already done. */
void sk_credit_catch_up(const SkTask *task);
/* Makes all that the actor has waited claimable, ahead of a restart. */
void sk_credits_bank(SkScript *script, SkAgent *agent);
/* What banking would leave, and how many; the actor does not change. */
size_t sk_credits_preview(SkScript *script, SkAgent *agent, SkCredit credits[SK_MAX_CREDITS]);

/* Visits the bookmarks that its tasks would leave if they were cut off now. `visit` pops the bookmark's value. */
void sk_bookmarks_survey(lua_State *L, SkAgent *agent, void (*visit)(lua_State *L, void *user, SkBookmark mark),
                         void *user);
void sk_bookmark_add(lua_State *L, void *agent, SkBookmark mark);
bool sk_bookmark_is_stale(const SkScript *script, const SkBookmark *mark);
/* `L` is null when the whole script is being freed. */
void sk_bookmarks_free(SkScript *script, lua_State *L, SkAgent *agent);
/* For a blocking call of an actor that has bookmarks, once any move has begun. Less than 0: go on as usual. 0: yield.
 * More: return that many results. */
int sk_bookmark_claim(lua_State *L, SkTask *task, bool is_move);
/* Sets going the new `run` of an actor that has bookmarks. */
void sk_run_restart(lua_State *L, SkTask *run);
/* For a task that is `restarting`, when its alarm rings. */
void sk_run_resume_restarted(lua_State *L, SkTask *run);
/* For the script's `restarted`. */
bool sk_run_has_done_nothing(lua_State *L, const SkTask *run);

#endif
