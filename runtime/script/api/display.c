/* What an actor gives its host to draw. */
#include "script/run/display.h"
#include "script/api/api.h"

static int show(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  SkScript *script = sk_script_of(L);
  const char *key = sk_check_text(L, 2, "the name");
  bool is_number = lua_type(L, 3) == LUA_TNUMBER, is_text = lua_type(L, 3) == LUA_TSTRING;
  if (!is_number && !is_text && (lua_isnone(L, 3) || lua_toboolean(L, 3)))
    sk_raise(L, "show: the value must be a number, a string or nil, not %s", sk_push_description(L, 3));
  double number = is_number ? sk_check_number(L, 3, "the value", -1e300, 1e300) : 0;
  const char *text = is_text && lua_rawlen(L, 3) ? sk_check_text(L, 3, "the value") : NULL;
  if (!sk_may_command(L, agent)) return 0;
  SkName name = sk_name_passing(script->names, key);
  if (is_number && !sk_actor_show(script->sim, &agent->actor, name, number))
    sk_raise(L, "show: an actor may show %d values at most", SK_MAX_SHOWN);
  if ((text || agent->actor.displays) &&
      !sk_display_text(script, agent, name, text ? sk_name_passing(script->names, text) : 0))
    sk_raise(L, "show: an actor may show %d strings at most", SK_MAX_TEXTS);
  if (!is_number) sk_actor_hide(script->sim, &agent->actor, name);
  return 0;
}

static SkTelegraph check_telegraph(lua_State *L) {
  static const char *const keys[] = {"radius", "angle", "length", "width", "seconds",
                                     "x",      "y",     "facing", "color", NULL};
  sk_check_type(L, 2, LUA_TTABLE, "a telegraph");
  sk_check_keys(L, 2, "a telegraph", keys);
  bool is_arc = sk_has_field(L, 2, "radius");
  if (is_arc ? sk_has_field(L, 2, "length") || sk_has_field(L, 2, "width")
             : sk_has_field(L, 2, "angle") || !sk_has_field(L, 2, "length") || !sk_has_field(L, 2, "width"))
    sk_raise(L, "telegraph: give a `radius`, with or without an `angle`; or else a `length` and a `width`");
  SkTelegraph telegraph = {0};
  telegraph.radius = sk_number_field(L, 2, "radius", 0, SK_MAX_COORDINATE, 0);
  telegraph.angle = sk_number_field(L, 2, "angle", 0, 2 * SK_PI, is_arc ? 2 * SK_PI : 0);
  telegraph.length = sk_number_field(L, 2, "length", 0, SK_MAX_COORDINATE, 0);
  telegraph.width = sk_number_field(L, 2, "width", 0, SK_MAX_COORDINATE, 0);
  telegraph.seconds = sk_number_field(L, 2, "seconds", 0, SK_MAX_SECONDS, 0);
  telegraph.placed = sk_has_field(L, 2, "x") || sk_has_field(L, 2, "y");
  telegraph.at.x = sk_number_field(L, 2, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, telegraph.placed ? NAN : 0);
  telegraph.at.y = sk_number_field(L, 2, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, telegraph.placed ? NAN : 0);
  telegraph.aimed = sk_has_field(L, 2, "facing");
  telegraph.facing = sk_number_field(L, 2, "facing", -SK_MAX_ANGLE, SK_MAX_ANGLE, 0);
  return telegraph;
}

static int telegraph(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  SkScript *script = sk_script_of(L);
  if (lua_isnoneornil(L, 2)) {
    if (sk_may_command(L, agent)) sk_display_clear_telegraphs(script, agent, sk_level_seen(L, agent));
    return 0;
  }
  SkTelegraph shape = check_telegraph(L);
  const char *color = sk_push_field(L, 2, "color") == LUA_TNIL ? "red" : sk_check_text(L, lua_gettop(L), "`color`");
  if (!sk_may_command(L, agent)) return 0;
  if (!agent->depth) sk_raise(L, "telegraph: the actor has no state for it to belong to");
  sk_display_telegraph(script, agent, sk_level_seen(L, agent), &shape, sk_name_passing(script->names, color));
  return 0;
}

const luaL_Reg sk_display_methods[] = {{"show", show}, {"telegraph", telegraph}, {NULL, NULL}};
