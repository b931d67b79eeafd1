#include "script/script.h"

/* Branches count as the task that they belong to. */
static uint32_t waiter_of(const SkTask *task) {
  while (task->parent) task = task->parent;
  return task->kind == SK_TASK_RUN ? 0 : (uint32_t)task->head.alarm.order + 1;
}

static void forget(SkAgent *agent, SkCredit *credit) {
  memmove(credit, credit + 1,
          (size_t)(agent->scope.credits.items + --agent->scope.credits.count - credit) * sizeof *credit);
}

static SkCredit *credit_named(const SkAgent *agent, SkName name) {
  SK_EACH (SkCredit, credit, agent->scope.credits) {
    if (credit->name == name) return credit;
  }
  return NULL;
}

void sk_credit_record(SkScript *script, const SkTask *task, bool unfinished) {
  SkAgent *agent = task->head.agent;
  SkCredit *older = credit_named(agent, task->wait.name);
  if (older || agent->scope.credits.count == SK_MAX_CREDITS) forget(agent, older ? older : agent->scope.credits.items);
  int64_t left = task->head.alarm.due ? task->head.alarm.due - sk_state_now(script, agent) : 0;
  SK_PUSH(script->memory, agent->scope.credits,
          (SkCredit){task->wait.name, waiter_of(task), false, unfinished,
                     task->wait.time.ticks > left ? task->wait.time.ticks - left : 0});
}

int64_t sk_credit_claim(SkTask *task, SkName name) {
  SkAgent *agent = task->head.agent;
  SkCredit *found = credit_named(agent, name);
  if (!found) return 0;
  SkCredit claimed = *found;
  forget(agent, found);
  if (claimed.claimable) return claimed.ticks;
  /* A loop has come round, so the waits that followed this one last time are still to come. */
  while (found < agent->scope.credits.items + agent->scope.credits.count) {
    if (!found->claimable && found->task == claimed.task) {
      forget(agent, found);
    } else {
      found++;
    }
  }
  return 0;
}

void sk_credit_catch_up(const SkTask *task) {
  SK_EACH (SkCredit, credit, task->head.agent->scope.credits) {
    if (credit->claimable && credit->unfinished && credit->task == 0 && waiter_of(task) == 0) credit->ticks++;
  }
}

void sk_credits_bank(SkScript *script, SkAgent *agent) {
  for (SkTask *task = agent->scope.tasks.first; task; task = task->next) {
    if (task->wait.kind != SK_WAIT_TIME || !task->wait.name) continue;
    sk_credit_record(script, task, true);
    task->wait.name = 0;
  }
  SK_EACH (SkCredit, credit, agent->scope.credits) credit->claimable = true;
}
