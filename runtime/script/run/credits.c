#include "script/run/alarms.h"
#include "script/script.h"

/* Branches count as the task that they belong to. */
static uint32_t waiter_of(const SkTask *task) {
  while (task->parent) task = task->parent;
  return task->kind == SK_TASK_RUN ? 0 : (uint32_t)task->head.alarm.order + 1;
}

static void forget(SkScope *scope, SkCredit *credit) {
  memmove(credit, credit + 1, (size_t)(scope->credits.items + --scope->credits.count - credit) * sizeof *credit);
}

static SkCredit *credit_named(const SkScope *scope, SkName name) {
  SK_EACH (SkCredit, credit, scope->credits) {
    if (credit->name == name) return credit;
  }
  return NULL;
}

void sk_credit_record(SkScript *script, const SkTask *task, bool unfinished) {
  SkScope *scope = sk_scope_of(&task->head);
  SkCredit *older = credit_named(scope, task->wait.name);
  if (older || scope->credits.count == SK_MAX_CREDITS) forget(scope, older ? older : scope->credits.items);
  int64_t left = sk_activity_has_alarm(&task->head) ? (int64_t)(sk_activity_left(script, &task->head) + 0.5) : 0;
  SK_PUSH(script->memory, scope->credits,
          (SkCredit){task->wait.name, waiter_of(task), false, unfinished,
                     task->wait.time.ticks > left ? task->wait.time.ticks - left : 0});
}

int64_t sk_credit_claim(SkTask *task, SkName name) {
  SkScope *scope = sk_scope_of(&task->head);
  SkCredit *found = credit_named(scope, name);
  if (!found) return 0;
  SkCredit claimed = *found;
  forget(scope, found);
  if (claimed.claimable) return claimed.ticks;
  /* A loop has come round, so the waits that followed this one last time are still to come. */
  while (found < scope->credits.items + scope->credits.count) {
    if (!found->claimable && found->task == claimed.task) {
      forget(scope, found);
    } else {
      found++;
    }
  }
  return 0;
}

void sk_credit_catch_up(const SkTask *task) {
  SK_EACH (SkCredit, credit, sk_scope_of(&task->head)->credits) {
    if (credit->claimable && credit->unfinished && credit->task == 0 && waiter_of(task) == 0) credit->ticks++;
  }
}

void sk_credits_bank(SkScript *script, SkAgent *agent, int level) {
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->wait.kind != SK_WAIT_TIME || !task->wait.name || task->head.level != level) continue;
    sk_credit_record(script, task, true);
    task->wait.name = 0;
  }
  SK_EACH (SkCredit, credit, sk_scope_at(agent, level)->credits) credit->claimable = true;
}
