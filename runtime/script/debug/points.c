#include "script/debug/points.h"

#include "script/script.h"

SkStrand sk_point_strand(const SkPoint *point) {
  return (SkStrand){point->agent ? point->agent->actor.id : 0, point->task ? point->task->head.serial : 0};
}

static void pass_line(void *owner, lua_State *thread, int line) {
  SkScript *script = owner;
  const SkHost *host = script->host;
  SkCallFrame frame = {sk_running_calls(&script->sandbox), NULL};
  SkPoint point = {SK_POINT_LINE, script->turn.agent, script->turn.task, frame.calls, .line = line};
  SK_ASSERT(frame.calls.thread == thread);
  (void)thread;
  if (!host->pass || !sk_frame_next(&frame)) return;
  if (point.task) point.agent = point.task->head.agent;
  point.path = sk_frame_path(&frame);
  host->pass(host->user, &point);
}

void sk_points_follow_host(SkScript *script) {
  sk_sandbox_watch_lines(&script->sandbox, script->host->pass ? pass_line : NULL);
}

void sk_pass_fault(SkScript *script, SkAgent *agent, lua_State *thread, const SkError *error) {
  SkPoint point = {SK_POINT_FAULT, agent, NULL, {thread, NULL}, error->file, error->line, .message = error->message};
  if (!error->file[0]) point.path = NULL;
  for (const SkTask *task = agent ? agent->tasks.first : NULL; task; task = task->next) {
    if (task->thread.L == thread) point.task = task;
  }
  SK_EACH (SkFault *, known, script->faults.lines)
    point.is_repeat |= (*known)->count && (*known)->line == error->line && strcmp((*known)->file, error->file) == 0;
  script->host->pass(script->host->user, &point);
}

void sk_pass_state(lua_State *L, SkAgent *agent, int parent) {
  SkScript *script = sk_script_of(L);
  const SkState *state = sk_top_scope(agent)->state;
  SkPoint point = {SK_POINT_STATE, .agent = agent};
  if (parent != SK_NO_LEVEL) point.known_length = strlen(sk_text_of(script, sk_scope_at(agent, parent)->state->name));
  sk_function_place(L, state->enter != LUA_NOREF ? state->enter : state->run, &point.path, &point.line);
  script->host->pass(script->host->user, &point);
}

SkAgent *sk_living_agent(const SkScript *script, uint32_t id) {
  SkActor *actor = id ? sk_actor_by_id(script->sim, id) : NULL;
  return actor && sk_actor_lives(actor) ? sk_agent_of(actor) : NULL;
}

const SkTask *sk_strand_task(const SkScript *script, SkStrand strand) {
  const SkAgent *agent = sk_living_agent(script, strand.actor);
  const SkTask *task = agent ? agent->tasks.first : NULL;
  while (task && task->head.serial != strand.task) task = task->next;
  return task;
}

SkAgent *sk_strand_agent(const SkScript *script, const SkPoint *point, SkStrand strand) {
  return point->agent && point->agent->actor.id == strand.actor ? point->agent : sk_living_agent(script, strand.actor);
}

SkCalls sk_strand_calls(const SkScript *script, const SkPoint *point, SkStrand strand) {
  if (sk_same_strand(sk_point_strand(point), strand)) return point->calls;
  const SkTask *task = sk_strand_task(script, strand);
  return (SkCalls){task ? task->thread.L : NULL, NULL};
}
