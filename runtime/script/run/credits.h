/* What a named wait has already waited, so that a `run` which starts again does not wait it all again. */
#ifndef SK_SCRIPT_RUN_CREDITS_H
#define SK_SCRIPT_RUN_CREDITS_H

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

/* Notes how long a task's named wait has lasted. */
void sk_credit_record(SkScript *script, const SkTask *task, bool unfinished);
/* The ticks of credit for a wait that is about to begin. */
int64_t sk_credit_claim(SkTask *task, SkName name);
/* A restarted `run` is spending a tick on something that it had already done. */
void sk_credit_catch_up(const SkTask *task);
/* Makes all that a scope has waited claimable, ahead of a restart. */
void sk_credits_bank(SkScript *script, SkAgent *agent, int level);

#endif
