/* The methods of <skulk/record.h>. skulk.replay() makes a world, so it is in module.c. */
#include <skulk/record.h>

#include "host.h"

static int record(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"path", "seekable", "max_bytes", NULL};
  sk_host_options(L, 2, keys);
  skulk_record_options options = {.size = sizeof options};
  options.path = sk_host_string_field(L, 2, "path");
  options.seekable = sk_host_boolean_field(L, 2, "seekable");
  options.max_bytes = sk_host_count_field(L, 2, "max_bytes", INT64_MAX);
  return sk_host_result(L, host, skulk_record(host->world, &options));
}

static int stop_recording(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_stop_recording(host->world));
}

static int recording_bytes(lua_State *L, SkLuaHost *host) {
  return sk_host_bytes_result(L, host, skulk_recording_bytes);
}

static int seek(lua_State *L, SkLuaHost *host) {
  lua_Integer position = sk_host_integer(L, 2, "position");
  double seconds = lua_isnil(L, 3) ? 0 : sk_host_number(L, 3, "seconds");
  return sk_host_result(L, host, skulk_seek(host->world, position, seconds));
}

static int go_live(lua_State *L, SkLuaHost *host) { return sk_host_result(L, host, skulk_go_live(host->world)); }

static int get_timeline(lua_State *L, SkLuaHost *host) {
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_status status = skulk_get_timeline(host->world, &timeline);
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  lua_newtable(L);
  sk_host_set_integer(L, "position", timeline.position);
  sk_host_set_integer(L, "length", timeline.length);
  sk_host_set_boolean(L, "recording", timeline.recording);
  sk_host_set_boolean(L, "seekable", timeline.seekable);
  sk_host_set_boolean(L, "replaying", timeline.replaying);
  sk_host_set_boolean(L, "edited", timeline.edited);
  sk_host_set_boolean(L, "cut", timeline.cut);
  sk_host_set_boolean(L, "mismatched", timeline.mismatched);
  sk_host_set_integer(L, "mismatch_position", timeline.mismatch_position);
  sk_host_set_integer(L, "mismatch_tick", timeline.mismatch_tick);
  sk_host_set_integer(L, "format", timeline.format);
  sk_host_set_integer(L, "matched_tick", timeline.matched_tick);
  sk_host_set_string(L, "missing_file", timeline.missing_file);
  sk_host_set_integer(L, "scripts_used", (int64_t)timeline.scripts_used);
  sk_host_set_string(L, "version", timeline.version);
  return 1;
}

const SkHostMethod sk_host_record_methods[] = {{"record", record},
                                               {"stop_recording", stop_recording},
                                               {"recording_bytes", recording_bytes},
                                               {"seek", seek},
                                               {"go_live", go_live},
                                               {"get_timeline", get_timeline},
                                               {NULL, NULL}};
