/* How scripts talk to each other and to the host. */
#include <skulk/inspect.h>

#include "script/api/api.h"
#include "script/save/format1/bookmarks.h"
#include "script/values/data.h"

enum { MAX_CALL_ARGS = 64 };

static SkActor *running_actor(const SkScript *script) { return script->turn.agent ? &script->turn.agent->actor : NULL; }

void sk_send(lua_State *L, SkAgent *target, const char *event, int index) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  sk_sandbox_charge(L, SK_COST_SMALL + (target ? 0 : (int64_t)sim->living));
  size_t offset = sim->queued.bytes.count;
  sk_data_pack(L, index, &sim->queued.bytes, SK_PACK_SHARED, "an event's argument");
  SkName name = sk_name_passing(script->names, event);
  SkActor *sender = running_actor(script), *culprit = NULL;
  while (!sk_events_send(sim, sender, target ? &target->actor : NULL, name, offset, &culprit)) {
#define FLOOD "too many events: more than %u are queued for one tick (the limit is max_events)"
    if (culprit == sender) {
      sim->queued.bytes.count = offset;
      if (sender) sk_runaways_note_refusal(script, 0);
      sk_fail(&script->code.raised, SKULK_LIMIT, FLOOD, sim->options->max_events);
      sk_raise_error(L, &script->code.raised);
    }
    if (!sk_actor_lives(culprit)) continue;
    sk_fault_at(L, sk_agent_of(culprit), LUA_NOREF, NULL, FLOOD ", and this actor sent the most",
                sim->options->max_events);
    sk_agent_unsettle(script, sk_agent_of(culprit));
  }
}

static int send_event(lua_State *L) {
  SkAgent *target = sk_check_receiver(L);
  const char *event = sk_check_text(L, 2, "the event");
  lua_settop(L, 3);
  if (sk_may_command(L, target)) sk_send(L, target, event, 3);
  return 0;
}

static int broadcast(lua_State *L) {
  sk_check_world(L);
  sk_check_may_build(L);
  lua_settop(L, 3);
  sk_send(L, NULL, sk_check_text(L, 2, "the event"), 3);
  return 0;
}

/* With the name and the data as arguments 2 and 3. */
static skulk_event *tell_host(lua_State *L, skulk_event_kind kind, const SkActor *actor) {
  SkSim *sim = sk_script_of(L)->sim;
  const char *name = sk_check_text(L, 2, "the name");
  lua_settop(L, 3);
  sk_sandbox_charge(L, SK_COST_TASK);
  skulk_value data = sk_data_export(L, 3, &sim->outbox->arena, SK_PACK_TREE, "what goes to the host");
  skulk_event *event = sk_outbox_add(sim, kind, actor);
  if (!event) sk_raise(L, "out of memory");
  event->name = sk_arena_string(&sim->outbox->arena, name);
  event->data = data;
  return event;
}

static int emit(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  /* A dead actor can still speak in its own cleanup. */
  if (sk_may_command(L, agent) || agent == sk_script_of(L)->turn.agent) tell_host(L, SKULK_EVENT_EMIT, &agent->actor);
  return 0;
}

static int world_emit(lua_State *L) {
  sk_check_world(L);
  sk_check_may_build(L);
  tell_host(L, SKULK_EVENT_EMIT, NULL);
  return 0;
}

static int world_show(lua_State *L) {
  SkScript *script = sk_check_world(L);
  sk_check_may_build(L);
  sk_check_text(L, 2, "the name");
  lua_settop(L, 3);
  script->scratch.text.count = 0;
  sk_data_pack(L, 3, &script->scratch.text, SK_PACK_TREE, "what is shown");
  sk_push_ref(L, script->refs.world_shown);
  lua_pushvalue(L, 2);
  sk_data_copy(L, 3, "what is shown");
  lua_rawset(L, 4);
  script->shown_revision++;
  return 0;
}

static int stand_in(lua_State *L) {
  const SkScript *script = sk_check_world(L);
  sk_check_may_build(L);
  sk_check_text(L, 2, "the action");
  lua_settop(L, 3);
  if (!lua_isfunction(L, 3)) sk_check_number(L, 3, "a stand-in that is not a function", 0, SK_MAX_SECONDS);
  if (script->turn.module) { /* so that an edit finds it again */
    sk_push_ref(L, script->turn.module->roots);
    lua_pushfstring(L, "stand-in %s", lua_tostring(L, 2));
    lua_pushvalue(L, 3);
    lua_rawset(L, 4);
    lua_pop(L, 1);
  }
  sk_push_ref(L, script->refs.stand_ins);
  lua_insert(L, 2);
  lua_rawset(L, 2);
  return 0;
}

SK_NORETURN static void unknown_action(lua_State *L, const char *action) {
  const SkScript *script = sk_script_of(L);
  SkSuggestion suggestion = {.wrong = action};
  SK_EACH_ENTRY (entry, script->host->actions)
    sk_suggestion_offer(&suggestion, sk_name_text(&script->host->names, (SkName)entry->key));
  sk_push_ref(L, script->refs.stand_ins);
  sk_suggest_keys(L, lua_gettop(L), &suggestion);
  sk_raise(L, "perform: the host has registered no action '%s'%s", action,
           sk_suggestion_is_close(&suggestion)
               ? sk_push_hint(L, &suggestion)
               : "; to play without it, call world:stand_in(action, seconds) in the scene");
}

/* Calls the scene's function, or `wait`, in the task that performs. */
static int perform_stand_in(lua_State *L, const char *action) {
  enum { SELF = 1, ACTION, DATA, STAND_INS, STAND_IN };
  SkScript *script = sk_script_of(L);
  lua_settop(L, DATA);
  sk_push_ref(L, script->refs.stand_ins);
  int type = sk_push_field(L, STAND_INS, action);
  if (type == LUA_TNIL) unknown_action(L, action);
  /* What a host would refuse is refused here too. */
  script->scratch.text.count = 0;
  sk_data_pack(L, DATA, &script->scratch.text, SK_PACK_TREE, "what goes to the host");
  if (type != LUA_TFUNCTION) {
    lua_copy(L, STAND_IN, DATA);
    sk_push_ref(L, script->refs.actor_members);
    sk_push_field(L, -1, "wait");
  }
  lua_copy(L, SELF, ACTION);
  lua_replace(L, SELF);
  lua_settop(L, DATA);
  return sk_sandbox_pass_on_as_success(L);
}

static int perform(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_check_task(L, true);
  const char *action = sk_check_text(L, 2, "the action");
  if (!sk_map_find(&script->host->actions, sk_name_find(&script->host->names, action)))
    return perform_stand_in(L, action);
  SkName name = sk_check_name(L, 2, "the action");
  int claimed = task->head.agent->bookmarks ? sk_bookmark_claim(L, task, false) : -1;
  if (claimed >= 0) return claimed ? claimed : lua_yield(L, 0);
  tell_host(L, SKULK_EVENT_ACTION, &task->head.agent->actor)->action = script->host->last_action + 1;
  sk_task_wait(script, task,
               (SkWait){.kind = SK_WAIT_ACTION, .name = name, .action = {++script->host->last_action, false}});
  sk_check_memory(L);
  return lua_yield(L, 0);
}

bool sk_action_finish(lua_State *L, uint64_t action) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_map_pointer(&script->scheduler.actions, action);
  lua_pushboolean(L, true);
  lua_insert(L, -2);
  if (!task) {
    lua_pop(L, 2);
    return false;
  }
  sk_task_stop_waiting(script, task);
  sk_task_wake_later(L, task, 2, 1);
  return true;
}

static int call(lua_State *L) {
  SkScript *script = sk_check_world(L);
  const char *name = sk_check_text(L, 2, "the function's name");
  int count = lua_gettop(L) - 2;
  if (count > MAX_CALL_ARGS) sk_raise(L, "call: a host function takes %d arguments at most", MAX_CALL_ARGS);
  sk_sandbox_charge(L, SK_COST_TASK);
  sk_stack_need(L, SK_STACK_HOST);
  SkBuffer *args = &script->scratch.call_args, *result = &script->scratch.call_result;
  args->count = result->count = 0;
  for (int i = 0; i < count; i++) sk_data_pack(L, i + 3, args, SK_PACK_TREE, "a host function's argument");
  const SkActor *actor = running_actor(script);
  SkError error;
  if (!script->host->call(script->host->user, name, actor ? actor->id : 0, sk_reader(args->items, args->count),
                          (size_t)count, result, &error)) {
    sk_raise_error(L, &error);
  }
  SkReader reader = sk_reader(result->items, result->count);
  sk_data_unpack(L, &reader);
  return 1;
}

static void tally_input(SkScript *script, const char *name) {
  enum { MOST_TALLIED = 64 };
  size_t length = strlen(name);
  if (script->tallies.inputs.count == MOST_TALLIED || !length || length > SK_MAX_NAME_LENGTH) return;
  SkKeyed *entry = sk_map_put(script->memory, &script->tallies.inputs, sk_hash_bytes(0, name, length) | 1);
  if (entry && !entry->pointer) entry->pointer = (char *)sk_arena_string(&script->tallies.arena, name);
}

static int input(lua_State *L) {
  SkScript *script = sk_check_world(L);
  const char *name = sk_check_text(L, 2, "the input's name");
  const SkKeyed *entry = sk_map_find(&script->host->inputs, sk_name_find(&script->host->names, name));
  if (script->host->tracking & SKULK_TRACK_HISTORY) tally_input(script, name);
  double value = 0;
  if (entry) memcpy(&value, &entry->number, sizeof value);
  lua_pushnumber(L, value);
  return 1;
}

const luaL_Reg sk_talk_methods[] = {{"send", send_event}, {"emit", emit}, {"perform", perform}, {NULL, NULL}};
const luaL_Reg sk_world_talk_methods[] = {
    {"broadcast", broadcast}, {"emit", world_emit},   {"show", world_show}, {"call", call},
    {"input", input},         {"stand_in", stand_in}, {NULL, NULL}};
