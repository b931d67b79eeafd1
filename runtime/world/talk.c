/* The host's side of talking to scripts: inputs, events, functions and actions. */
#include "script/api/api.h"
#include "world/world.h"

skulk_status skulk_set_input(skulk_world *world, const char *name, double value) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SET_INPUT, .name = name, .x = value});
  if (status) return status;
  bool valid = sk_require_name(world, name, "the input's name") &&
               sk_require_argument(world, isfinite(value), "an input must be a finite number");
  SkName known = valid ? sk_name(&world->host.names, name) : 0;
  SkKeyed *entry = known ? sk_map_put(&world->memory, &world->host.inputs, known) : NULL;
  if (entry) memcpy(&entry->number, &value, sizeof value);
  return sk_leave(world, valid);
}

typedef struct Message {
  skulk_world *world;
  SkAgent *target;
  const char *event;
  skulk_action action;
  bool heard;
} Message;

static void send_message(lua_State *L, void *context) {
  const Message *message = context;
  sk_push_argument(L, message->world);
  sk_send(L, message->target, message->event, lua_gettop(L));
  sk_turn_end(L);
}

static bool post(skulk_world *world, SkAgent *target, const char *event, const skulk_value *arg) {
  Message message = {.world = world, .target = target, .event = event};
  return sk_require_name(world, event, "the event") && sk_pack_argument(world, arg) &&
         sk_with_lua(world, send_message, &message);
}

skulk_status skulk_send(skulk_world *world, skulk_actor actor, const char *event, const skulk_value *arg) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SEND, .id = actor, .name = event, .value = arg});
  if (status) return status;
  SkAgent *target = sk_require_actor(world, actor);
  return sk_leave(world, target && post(world, target, event, arg));
}

skulk_status skulk_broadcast(skulk_world *world, const char *event, const skulk_value *arg) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_BROADCAST, .name = event, .value = arg});
  return status ? status : sk_leave(world, post(world, NULL, event, arg));
}

static void put_in_state(lua_State *L, void *context) {
  const Message *message = context;
  sk_push_string(L, message->event);
  sk_push_argument(L, message->world);
  sk_agent_set_state(L, message->target, lua_gettop(L) - 1);
}

skulk_status skulk_set_state(skulk_world *world, skulk_actor actor, const char *state, const skulk_value *arg) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SET_STATE, .id = actor, .name = state, .value = arg});
  if (status) return status;
  Message message = {.world = world, .target = sk_require_actor(world, actor), .event = state};
  return sk_leave(world, message.target && sk_require_name(world, state, "the state") && sk_pack_argument(world, arg) &&
                             sk_with_lua(world, put_in_state, &message));
}

static SkFunction *function_named(const skulk_world *world, SkName name) {
  SK_EACH (SkFunction, function, world->functions) {
    if (function->name == name) return function;
  }
  return NULL;
}

skulk_status sk_register_function(skulk_world *world, const char *name, skulk_function *function, void *user) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_REGISTER_FUNCTION, .name = name});
  if (status) return status;
  if (!sk_require_name(world, name, "the function's name")) return sk_leave(world, false);
  SkFunction made = {sk_name(&world->host.names, name), function, user}, *old = function_named(world, made.name);
  if (old) {
    *old = made;
  } else {
    SK_PUSH(sk_region_memory(world->setup), world->functions, made);
  }
  return sk_leave(world, true);
}

skulk_status skulk_register_function(skulk_world *world, const char *name, skulk_function *function, void *user) {
  if (function) return sk_register_function(world, name, function, user);
  skulk_status status = sk_enter(world, SK_READS);
  return status ? status : sk_leave(world, sk_require_argument(world, false, "the function is null"));
}

bool sk_call_host(void *user, const char *name, uint32_t actor, SkReader args, size_t count, SkBuffer *result,
                  SkError *error) {
  skulk_world *world = user;
  const SkFunction *function = function_named(world, sk_name_find(&world->host.names, name));
  if (!function) {
    SkSuggestion suggestion = {.wrong = name};
    SK_EACH (SkFunction, known, world->functions)
      sk_suggestion_offer(&suggestion, sk_name_text(&world->host.names, known->name));
    return sk_fail(error, SKULK_SCRIPT_ERROR, "call: the host has registered no function '%s'%s%s%s", name,
                   suggestion.best ? "; did you mean '" : "", suggestion.best ? suggestion.best : "",
                   suggestion.best ? "'?" : "");
  }
  sk_arena_reset(&world->call_arena);
  skulk_value *values = sk_arena_alloc(&world->call_arena, (count + 1) * sizeof *values);
  for (size_t i = 0; values && i < count; i++) values[i] = sk_value_unpack(&args, &world->call_arena);
  if (world->memory.failed) return sk_fail_memory(error);
  SkCall call = {{world, function->user, name, actor, values, count}, result, error, false};
  world->call = &call;
  if (!sk_tape_recall_result(world, function, &call) && function->function) function->function(&call.call);
  world->call = NULL;
  if (result->count == 0) sk_put_u8(result, SK_PACKED_NIL);
  sk_tape_note_result(world, &call);
  return !call.raised;
}

/* Null unless `call` is the one in progress. */
static SkCall *running_call(const skulk_call *call) {
  return call && call->world && call->world->call && &call->world->call->call == call ? call->world->call : NULL;
}

skulk_status skulk_return(const skulk_call *call, const skulk_value *result) {
  SkCall *running = running_call(call);
  if (!running) return SKULK_BAD_ARGUMENT;
  running->result->count = 0;
  running->raised = !sk_value_pack(running->result, result, &call->world->error);
  if (!running->raised) return SKULK_OK;
  sk_fail(running->error, SKULK_SCRIPT_ERROR, "%s: the host's result is not valid: %s", call->name,
          call->world->error.message);
  return call->world->error.status;
}

skulk_status skulk_raise(const skulk_call *call, const char *message) {
  SkCall *running = running_call(call);
  if (!running) return SKULK_BAD_ARGUMENT;
  running->raised = true;
  sk_fail(running->error, SKULK_SCRIPT_ERROR, "%s: %s", call->name, message ? message : "it failed");
  return SKULK_OK;
}

skulk_status skulk_register_action(skulk_world *world, const char *name) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_REGISTER_ACTION, .name = name});
  if (status) return status;
  bool valid = sk_require_name(world, name, "the action's name");
  SkName known = valid ? sk_name(&world->host.names, name) : 0;
  if (known) sk_map_put(sk_region_memory(world->setup), &world->host.actions, known);
  return sk_leave(world, valid);
}

static void finish_action(lua_State *L, void *context) {
  Message *message = context;
  sk_push_argument(L, message->world);
  message->heard = sk_action_finish(L, message->action);
}

skulk_status skulk_finish_action(skulk_world *world, skulk_action action, const skulk_value *result) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_FINISH_ACTION, .id = action, .value = result});
  if (status) return status;
  Message message = {.world = world, .action = action};
  return sk_leave(world, sk_pack_argument(world, result) && sk_with_lua(world, finish_action, &message) &&
                             (message.heard || sk_fail(&world->error, SKULK_NOT_FOUND,
                                                       "no script waits for action %llu", (unsigned long long)action)));
}
