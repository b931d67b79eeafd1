/* What a named wait has already waited, so that a reload or a load does not make it start over. */
#include "script/internal.h"

/* Branches count as the task that they belong to. */
static uint32_t waiter_of(const SkTask *task) {
  while (task->parent) task = task->parent;
  return task->kind == SK_TASK_RUN ? 0 : (uint32_t)task->alarm.order + 1;
}

static void forget(SkAgent *agent, SkCredit *credit) {
  memmove(credit, credit + 1, (size_t)(agent->credits.items + --agent->credits.count - credit) * sizeof *credit);
}

static SkCredit *credit_named(const SkAgent *agent, SkName name) {
  SK_EACH (SkCredit, credit, agent->credits) {
    if (credit->name == name) return credit;
  }
  return NULL;
}

void sk_credit_record(SkScript *script, const SkTask *task, bool unfinished) {
  SkAgent *agent = task->agent;
  SkCredit *older = credit_named(agent, task->name);
  if (older || agent->credits.count == SK_MAX_CREDITS) forget(agent, older ? older : agent->credits.items);
  int64_t left = task->alarm.due ? task->alarm.due - sk_state_now(script, agent) : 0;
  SK_PUSH(script->memory, agent->credits,
          (SkCredit){task->name, waiter_of(task), false, unfinished, task->length > left ? task->length - left : 0});
}

int64_t sk_credit_claim(SkTask *task, SkName name) {
  SkAgent *agent = task->agent;
  SkCredit *found = credit_named(agent, name);
  if (!found) return 0;
  SkCredit claimed = *found;
  forget(agent, found);
  if (claimed.claimable) return claimed.ticks;
  /* A loop has come round, so the waits that followed this one last time are still to come. */
  while (found < agent->credits.items + agent->credits.count) {
    if (!found->claimable && found->task == claimed.task) {
      forget(agent, found);
    } else {
      found++;
    }
  }
  return 0;
}

void sk_credit_catch_up(const SkTask *task) {
  SK_EACH (SkCredit, credit, task->agent->credits) {
    if (credit->claimable && credit->unfinished && credit->task == 0 && waiter_of(task) == 0) credit->ticks++;
  }
}

size_t sk_credits_preview(SkScript *script, SkAgent *agent, SkCredit credits[SK_MAX_CREDITS]) {
  /* The actor is lent the caller's array, which has all the room that recording can need. */
  SkCredit *own = agent->credits.items;
  size_t own_count = agent->credits.count, own_capacity = agent->credits.capacity;
  if (own_count) memcpy(credits, own, own_count * sizeof *own);
  agent->credits.items = credits;
  agent->credits.capacity = SK_MAX_CREDITS;
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->wait == SK_WAIT_TIME && task->name) sk_credit_record(script, task, true);
  }
  size_t count = agent->credits.count;
  agent->credits.items = own;
  agent->credits.count = own_count;
  agent->credits.capacity = own_capacity;
  return count;
}

void sk_credits_bank(SkScript *script, SkAgent *agent) {
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->wait != SK_WAIT_TIME || !task->name) continue;
    sk_credit_record(script, task, true);
    task->name = 0;
  }
  SK_EACH (SkCredit, credit, agent->credits) credit->claimable = true;
}
