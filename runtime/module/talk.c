/* Methods for inputs, events, host functions and actions. */
#include "host.h"

static int set_input(lua_State *L, SkLuaHost *host) {
  const char *name = sk_host_string(L, 2, "name");
  return sk_host_result(L, host, skulk_set_input(host->world, name, sk_host_number(L, 3, "value")));
}

static int send(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  const char *event = sk_host_string(L, 3, "event");
  skulk_value arg = sk_host_value(L, 4, "arg");
  return sk_host_result(L, host, skulk_send(host->world, actor, event, &arg));
}

static int set_state(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  const char *state = sk_host_string(L, 3, "state");
  skulk_value arg = sk_host_value(L, 4, "arg");
  return sk_host_result(L, host, skulk_set_state(host->world, actor, state, &arg));
}

static int broadcast(lua_State *L, SkLuaHost *host) {
  const char *event = sk_host_string(L, 2, "event");
  skulk_value arg = sk_host_value(L, 3, "arg");
  return sk_host_result(L, host, skulk_broadcast(host->world, event, &arg));
}

static void push_event(lua_State *L, const skulk_event *event) {
  static const char *const kinds[] = {"spawn",  "despawn",          "state",         "emit",
                                      "fault",  "reload",           "reload_failed", "restart",
                                      "action", "action_cancelled", "load"};
  lua_createtable(L, 0, 8);
  sk_host_set_string(L, "kind", (size_t)event->kind < SK_COUNT_OF(kinds) ? kinds[event->kind] : "unknown");
  sk_host_set_integer(L, "tick", event->tick);
  sk_host_set_id(L, "actor", event->actor);
  sk_host_set_string(L, "actor_name", event->actor_name);
  sk_host_set_string(L, "type", event->type);
  sk_host_set_string(L, "state", event->state);
  sk_host_set_string(L, "name", event->name);
  sk_host_set_string(L, "from", event->from);
  sk_host_set_string(L, "cause", event->cause);
  sk_host_set_string(L, "file", event->file);
  if (event->line > 0) sk_host_set_integer(L, "line", event->line);
  sk_host_set_string(L, "message", event->message);
  sk_host_set_string(L, "traceback", event->traceback);
  sk_host_set_id(L, "action", event->action);
  sk_host_push_value(L, &event->data);
  lua_setfield(L, -2, "data");
}

static int events(lua_State *L, SkLuaHost *host) {
  size_t count = 0;
  const skulk_event *all = skulk_events(host->world, &count);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_event(L, &all[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int register_function(lua_State *L, SkLuaHost *host) {
  const char *name = sk_host_string(L, 2, "name");
  if (!lua_isfunction(L, 3)) return sk_host_wrong(L, 3, "fn", "a function");
  skulk_status status = skulk_register_function(host->world, name, sk_host_function, host);
  if (status == SKULK_OK) {
    lua_getiuservalue(L, 1, SK_HOST_FUNCTIONS);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, name);
  }
  return sk_host_result(L, host, status);
}

static int register_action(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_register_action(host->world, sk_host_string(L, 2, "name")));
}

static int finish_action(lua_State *L, SkLuaHost *host) {
  skulk_action action = (skulk_action)sk_host_integer(L, 2, "action");
  skulk_value result = sk_host_value(L, 3, "result");
  return sk_host_result(L, host, skulk_finish_action(host->world, action, &result));
}

const SkHostMethod sk_host_talk_methods[] = {{"set_input", set_input},
                                             {"send", send},
                                             {"set_state", set_state},
                                             {"broadcast", broadcast},
                                             {"events", events},
                                             {"register_function", register_function},
                                             {"register_action", register_action},
                                             {"finish_action", finish_action},
                                             {NULL, NULL}};
