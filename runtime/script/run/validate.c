#include "script/run/validate.h"

#include "script/run/alarms.h"
#include "script/script.h"

void sk_validate_turn(SkScript *script) {
  const SkTurn *turn = &script->turn;
  SK_ASSERT(!turn->agent && !turn->task && !turn->module && !turn->rigging && !turn->closing);
  SK_ASSERT(turn->may_build && turn->random == &script->scene_random);
}

void sk_validate_modules(SkScript *script) {
  const SkSharing *sharing = &script->code.sharing;
  SK_ASSERT(!script->code.staging && !sharing->viewer && !sharing->watched && !sharing->worn.count && !sharing->trying);
  SK_EACH (SkModule *, module, script->code.modules)
    SK_ASSERT((*module)->status != SK_MODULE_LOADING && !(*module)->old_changes &&
              (sharing->has_own || !(*module)->has_own));
  SK_EACH_ENTRY (entry, script->code.behaviours) {
    const SkBehaviour *behaviour = entry->pointer;
    SK_ASSERT(behaviour->type == entry->key && behaviour->references > 0 && behaviour->initial);
  }
}

typedef struct Census {
  size_t tasks, timers, named_timers, actions, strikes, faulted, excess[SK_HOARD_KINDS];
} Census;

static size_t excess_of(uint32_t count) { return count > SK_FEW_HELD ? count - SK_FEW_HELD : 0; }

static void count_agent(void *user, SkAgent *agent) {
  Census *census = user;
  census->tasks += agent->tasks.count;
  census->excess[SK_HOARD_TASKS] += excess_of(agent->tasks.count);
  census->excess[SK_HOARD_TIMERS] += excess_of(agent->timers.count) + excess_of(agent->state_timers.count);
  census->timers += agent->state_timers.count + agent->timers.count;
  census->faulted += agent->fault != NULL;
  for (const SkTimer *timer = agent->timers.first; timer; timer = timer->next)
    census->named_timers += timer->kind == SK_TIMER_NAMED;
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    census->actions += task->wait.kind == SK_WAIT_ACTION;
    census->strikes += task->wait.kind == SK_WAIT_STRIKE;
  }
}

static Census take_census(SkScript *script) {
  Census census = {0};
  sk_each_agent(script, count_agent, &census);
  return census;
}

void sk_validate_scheduler(SkScript *script) {
  const SkScheduler *scheduler = &script->scheduler;
  Census census = take_census(script);
  SK_ASSERT(census.tasks == scheduler->task_count && census.timers == scheduler->timer_count);
  for (int kind = 0; kind < SK_HOARD_SPAWNS; kind++) SK_ASSERT(census.excess[kind] == scheduler->hoards[kind].excess);
  SK_ASSERT(census.named_timers == scheduler->named_timers.count && census.actions == scheduler->actions.count);
  SK_ASSERT(census.strikes == scheduler->strikes.count && !scheduler->unsettled.count);
  for (size_t i = scheduler->next_ready; i < scheduler->ready.count; i++)
    SK_ASSERT(scheduler->ready.items[i].task->head.serial != scheduler->ready.items[i].serial);
  SK_EACH (SkThread, thread, scheduler->spare_threads)
    SK_ASSERT(lua_status(thread->L) == LUA_OK && lua_gettop(thread->L) == 0);
}

void sk_validate_faults(SkScript *script) {
  size_t listed = 0;
  SK_EACH (SkFault *, fault, script->faults.lines) listed += (*fault)->count;
  SK_ASSERT(listed == script->faults.actors && listed == take_census(script).faulted);
}

static void validate_activity(const SkScript *script, const SkAgent *agent, const SkActivity *activity) {
  SK_ASSERT(activity->agent == agent && activity->serial && activity->serial <= script->scheduler.last_serial);
  SK_ASSERT(activity->alarm.order >> 32 == agent->actor.id);
  SK_ASSERT(!activity->alarm.due || (activity->alarm.due > sk_now(script) && !activity->held && !activity->suspended));
  SK_ASSERT(fabs(activity->left) <= SK_MOST_HELD_TICKS &&
            (!activity->held || activity->suspended || agent->actor.time_scale == 0));
  if (activity->is_timer && ((const SkTimer *)activity)->kind != SK_TIMER_STATE) return;
  SK_ASSERT(activity->level < agent->depth && activity->suspended == (sk_scope_of(activity)->suspended_by != 0));
}

static void validate_timers(const SkScript *script, const SkAgent *agent, const SkTimerList *timers, bool scoped) {
  uint32_t count = 0;
  const SkTimer *previous = NULL;
  for (const SkTimer *timer = timers->first; timer; previous = timer, timer = timer->next, count++) {
    validate_activity(script, agent, &timer->head);
    SK_ASSERT(timer->head.is_timer && timer->previous == previous);
    SK_ASSERT(sk_activity_has_alarm(&timer->head) || timer->kind == SK_TIMER_FACTOR);
    SK_ASSERT((timer->kind == SK_TIMER_STATE) == scoped &&
              ((timer->value != LUA_NOREF) == scoped || timer->kind == SK_TIMER_ENTRY));
    SK_ASSERT(!scoped || sk_is_remainder(timer->period.rest));
    SK_ASSERT(timer->kind != SK_TIMER_NAMED || sk_named_timer(script, agent, timer->name) == timer);
  }
  SK_ASSERT(timers->last == previous && timers->count == count);
}

static void validate_task(const SkScript *script, const SkAgent *agent, const SkTask *task) {
  validate_activity(script, agent, &task->head);
  SkWaitKind wait = (SkWaitKind)task->wait.kind;
  SK_ASSERT(!task->head.is_timer && !task->doomed && task->kind < SK_TASK_ENTER && wait != SK_WAIT_NONE);
  SK_ASSERT(lua_status(task->thread.L) <= LUA_YIELD && lua_gettop(task->thread.L) >= task->values);
  SK_ASSERT(sk_wait_suits_alarm(&task->wait, sk_activity_has_alarm(&task->head)));
  SK_ASSERT(!task->parent || task->parent->head.level == task->head.level);
  SK_ASSERT(wait != SK_WAIT_ACTION || sk_map_pointer(&script->scheduler.actions, task->wait.action.id) == task);
  SK_ASSERT((task->kind == SK_TASK_BRANCH) == (task->parent != NULL));
  SK_ASSERT(!task->parent || task->parent->wait.kind == SK_WAIT_RACE || task->parent->wait.kind == SK_WAIT_ALL);
}

static void validate_agent(void *user, SkAgent *agent) {
  const SkScript *script = user;
  SK_ASSERT(!agent->buried && !agent->unsettled && !agent->leaving && !agent->doomed && !agent->next_state);
  SK_ASSERT(agent->behaviour && agent->anchor != LUA_NOREF && agent->header.order == agent->actor.id);
  SK_ASSERT(sk_display_is_sound(agent));
  SK_ASSERT(sk_scopes_are_sound(agent) && (!agent->depth || sk_top_scope(agent)->state->name == agent->actor.state));
  SK_ASSERT(agent->actor.time_scale == sk_product_of_factors(agent));
  SK_ASSERT(!agent->actor.faulted || (!agent->tasks.count && !agent->state_timers.count));
  uint32_t count = 0, awaiting = 0, moving = 0;
  const SkTask *previous = NULL;
  for (const SkTask *task = agent->tasks.first; task; previous = task, task = task->next, count++) {
    validate_task(script, agent, task);
    SK_ASSERT(task->previous == previous);
    awaiting += task->wait.kind == SK_WAIT_EVENT;
    moving += task->wait.kind == SK_WAIT_MOVE && !task->head.suspended;
  }
  SK_ASSERT(agent->tasks.last == previous && agent->tasks.count == count && agent->awaiting == awaiting && moving <= 1);
  validate_timers(script, agent, &agent->state_timers, true);
  validate_timers(script, agent, &agent->timers, false);
}

void sk_validate_agents(SkScript *script) { sk_each_agent(script, validate_agent, script); }
