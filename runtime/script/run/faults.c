/* Stopping one actor, and telling the host: an event for each actor, and a message for each line at fault. */
#include <stdio.h>

#include "script/debug/points.h"
#include "script/run/blame.h"
#include "script/run/shots.h"
#include "script/script.h"

static char *copy_of(SkScript *script, const char *text) { return sk_text_copy(script->memory, text, strlen(text)); }

static void free_fault(SkMemory *memory, SkFault *fault) {
  char *texts[] = {fault->file, fault->message, fault->traceback, fault->culprit};
  for (size_t i = 0; i < SK_COUNT_OF(texts); i++) sk_text_free(memory, texts[i]);
  sk_mem_free(memory, fault, sizeof *fault);
}

static char *describe_culprit(SkScript *script, const SkActor *actor) {
  SkBuffer *text = &script->scratch.text;
  text->count = 0;
  sk_print(text, "%s#%u", sk_text_of(script, actor->type), actor->id);
  if (actor->name) sk_print(text, " '%s'", actor->name);
  if (actor->state) sk_print(text, " in state '%s'", sk_text_of(script, actor->state));
  sk_print(text, " at tick %lld", (long long)sk_now(script));
  return copy_of(script, sk_buffer_string(text));
}

static SkFault *fault_at_line(SkScript *script, const SkActor *actor, const SkError *error, const char *traceback) {
  SK_EACH (SkFault *, known, script->faults.lines) {
    if ((*known)->line == error->line && strcmp((*known)->file, error->file) == 0) return *known;
  }
  SkFault *fault = sk_mem_alloc(script->memory, sizeof *fault);
  if (!fault) return NULL;
  *fault = (SkFault){copy_of(script, error->file),
                     copy_of(script, error->message),
                     copy_of(script, traceback),
                     describe_culprit(script, actor),
                     error->line,
                     actor->id,
                     0,
                     0,
                     0};
  if (!script->memory->failed && SK_PUSH(script->memory, script->faults.lines, fault)) return fault;
  free_fault(script->memory, fault);
  return NULL;
}

void sk_agent_stop(SkScript *script, SkAgent *agent) {
  SkActor *actor = &agent->actor;
  actor->faulted = true;
  if (sk_actor_lives(actor)) sk_body_set_flag(&script->sim->physics, actor->body, SK_BODY_PINNED, true);
}

void sk_fault_list(SkScript *script, SkAgent *agent, const SkError *error, const char *traceback) {
  agent->fault = fault_at_line(script, &agent->actor, error, traceback);
  if (agent->fault) {
    agent->fault->count++;
    agent->fault->total++;
    script->faults.actors++;
    script->faults.to_log = true;
  }
}

/* The script's `traceback` holds the frames, if any were left to see. */
static void fault(lua_State *L, SkAgent *agent, lua_State *thread, const SkError *error) {
  SkScript *script = sk_script_of(L);
  if (script->host->pass && !agent->actor.faulted) sk_pass_fault(script, agent, thread, error);
  if (!script->scratch.traceback.count) sk_print(&script->scratch.traceback, "  %s:%d", error->file, error->line);
  const char *traceback = sk_buffer_string(&script->scratch.traceback);
  SkActor *actor = &agent->actor;
  for (int level = 0; level < agent->depth; level++) {
    sk_credits_bank(script, agent, level);
    sk_scope_at(agent, level)->run_owed |= sk_run_is_unfinished(agent, level);
  }
  sk_scopes_cancel(L, agent, 0, SK_ANY_LEVEL);
  if (actor->faulted) return; /* its cleanup has failed too */
  agent->faulted_at = sk_now(script);
  sk_agent_stop(script, agent);
  sk_fault_list(script, agent, error, traceback);
  skulk_event *event = sk_outbox_add(script->sim, SKULK_EVENT_FAULT, actor);
  if (!event) return;
  SkArena *arena = &script->sim->outbox->arena;
  event->message = sk_arena_string(arena, error->message);
  event->file = sk_arena_string(arena, error->file);
  event->line = error->line;
  event->traceback = sk_arena_string(arena, traceback);
}

/* A path has no place of its own when, say, a tail call has left no script on the stack. */
static void place_in_state(lua_State *L, const SkAgent *agent, int reference, const char *word, SkError *error) {
  const char *file = agent->behaviour->file;
  int line = agent->behaviour->line ? agent->behaviour->line : 1;
  if (reference == LUA_NOREF && agent->depth) reference = sk_top_scope(agent)->state->run;
  if (sk_function_place(L, reference, &file, &line) && word)
    line = sk_line_of_word(sk_source(sk_script_of(L)->sources, file), line, word, strlen(word));
  sk_fail_at(error, SKULK_SCRIPT_ERROR, file, line, "%s", error->message);
}

void sk_fault_thread(lua_State *L, SkAgent *agent, lua_State *thread) {
  SkScript *script = sk_script_of(L);
  sk_runaways_judge(L, agent);
  SkError error;
  script->scratch.traceback.count = 0;
  sk_describe_error(thread, &error, &script->scratch.traceback);
  sk_take_back_bullets(script, agent, &error);
  if (!error.file[0]) place_in_state(L, agent, LUA_NOREF, NULL, &error);
  sk_blame_tail_call(L, agent, thread, &error);
  fault(L, agent, thread, &error);
}

void sk_fault_at(lua_State *L, SkAgent *agent, int reference, const char *word, const char *format, ...) {
  SkScript *script = sk_script_of(L);
  SkError error;
  va_list args;
  va_start(args, format);
  (void)vsnprintf(error.message, sizeof error.message, format, args);
  va_end(args);
  place_in_state(L, agent, reference, word, &error);
  script->scratch.traceback.count = 0;
  fault(L, agent, NULL, &error);
}

bool sk_function_place(lua_State *L, int reference, const char **file, int *line) {
  if (reference == LUA_NOREF) return false;
  lua_Debug facts;
  sk_push_ref(L, reference);
  if (!lua_getinfo(L, ">S", &facts) || facts.source[0] != '@') return false;
  *file = facts.source + 1;
  *line = facts.linedefined;
  return true;
}

void sk_fault_clear(SkScript *script, SkAgent *agent) {
  if (!agent->fault) return;
  agent->fault->count--;
  agent->fault = NULL;
  script->faults.actors--;
}

void sk_agent_revive(SkScript *script, SkAgent *agent) {
  sk_fault_clear(script, agent);
  agent->actor.faulted = agent->overran = false;
  for (int level = 0; level < agent->depth; level++) {
    SkScope *scope = sk_scope_at(agent, level);
    scope->exit_owed &= !scope->enter_owed;
    scope->run_owed |= scope->enter_owed;
  }
  sk_body_set_flag(&script->sim->physics, agent->actor.body, SK_BODY_PINNED, false);
}

static void log_fault(SkScript *script, const SkFault *fault) {
  SkBuffer *text = &script->scratch.text;
  text->count = 0;
  if (fault->logged) {
    sk_print(text, "%s:%d: %zu actors have now stopped here", fault->file, fault->line, fault->total);
  } else if (fault->total > 1) {
    sk_print(text, "%s\n  stopped %zu actors, the first %s", fault->message, fault->total, fault->culprit);
  } else {
    sk_print(text, "%s\n  stopped %s", fault->message, fault->culprit);
  }
  for (const char *line = fault->logged ? "" : fault->traceback; *line; line += *line == '\n') {
    int length = (int)strcspn(line, "\n");
    sk_print(text, "\n    %.*s", length, line);
    line += length;
  }
  const char *message = sk_buffer_string(text);
  script->host->log(script->host->user, SKULK_LOG_ERROR, message, strlen(message));
}

void sk_faults_log(SkScript *script) {
  if (!script->faults.to_log) return;
  script->faults.to_log = false;
  SK_EACH (SkFault *, entry, script->faults.lines) {
    /* Those who fail there in later ticks get a line each time that they number ten times as many. */
    if ((*entry)->total < (*entry)->logged * 10 || !(*entry)->total) continue;
    log_fault(script, *entry);
    (*entry)->logged = (*entry)->total;
  }
}

void sk_faults_free(SkScript *script) {
  SK_EACH (SkFault *, entry, script->faults.lines) free_fault(script->memory, *entry);
  SK_RELEASE(script->memory, script->faults.lines);
}
