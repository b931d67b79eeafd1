/* From a recorded call back to the public one. */
#include <skulk/map.h>
#include <skulk/save.h>

#include "world/record/disguise.h"
#include "world/record/reports.h"
#include "world/record/tape.h"

/* The host's own function, if this is the world that it was registered with. */
static skulk_status register_function(skulk_world *world, const char *name) {
  SkFunction function = {0};
  SkName known = name ? sk_name_find(&world->host.names, name) : 0;
  SK_EACH (SkFunction, own, world->tape->functions) {
    if (own->name == known) function = *own;
  }
  return sk_register_function(world, name, function.function, function.user);
}

static skulk_status set_source(skulk_world *world, const SkEntry *call) {
  SkBuffer edited = {.memory = &world->memory};
  const SkBuffer *read = &world->sources.scratch;
  SkError error;
  bool replaced = false;
  if (world->tape->playing == SK_PLAYING_FUTURE && call->name && call->bytes && !sk_enter(world, SK_CHANGES)) {
    replaced = sk_tape_read_script(world, call->name, &error);
    if (replaced) sk_put_bytes(&edited, read->items, read->count);
    sk_leave(world, true);
  }
  skulk_status status = replaced ? skulk_set_source(world, call->name, sk_buffer_string(&edited), edited.count)
                                 : skulk_set_source(world, call->name, call->bytes, call->count);
  sk_buffer_free(&edited);
  return status;
}

static skulk_status spawn(skulk_world *world, const SkEntry *call) {
  skulk_spawn_options options = {sizeof options, call->x,       call->y,     call->label,
                                 call->value,    call->strings, call->count, call->id != 0};
  return skulk_spawn(world, call->name, &options, NULL);
}

static skulk_status add_wall(skulk_world *world, const SkEntry *call) {
  skulk_wall_options options = {sizeof options, call->x,     call->y,    call->w,      call->h,
                                call->points,   call->count, call->name, call->id & 1, call->id & 2};
  return skulk_add_wall(world, &options, NULL);
}

static skulk_status sync_bodies(skulk_world *world, const SkEntry *call) {
  SkReports all;
  if (!sk_reports_get(sk_reader(call->bytes, call->bytes ? call->count : 0), &world->tape->arena, &all))
    return SKULK_BAD_FILE;
  return skulk_sync_bodies(world, all.bodies, all.body_count, all.contacts, all.contact_count);
}

static skulk_status set_value(skulk_world *world, const SkEntry *call) {
  const skulk_value *pair = call->value;
  if (!pair || pair->type != SKULK_TABLE || pair->length != 2) return SKULK_BAD_FILE;
  return skulk_set_value(world, call->id, &pair->as.entries[0].value, &pair->as.entries[1].value);
}

static skulk_status perform(skulk_world *world, const SkEntry *call) {
  const char *name = call->name;
  skulk_value facts;
  switch (call->kind) {
    case SK_CALL_STEP: return sk_run_tick(world);
    case SK_CALL_ADD_PATH: return skulk_add_path(world, name);
    case SK_CALL_SET_SOURCE: return set_source(world, call);
    case SK_CALL_REGISTER_FUNCTION: return register_function(world, name);
    case SK_CALL_REGISTER_ACTION: return skulk_register_action(world, name);
    case SK_CALL_LOAD_SCENE: return skulk_load_scene(world, name);
    case SK_CALL_CHECK: return skulk_check(world, name);
    case SK_CALL_RELOAD: return sk_reload(world, true);
    case SK_CALL_INSPECT_TYPE: return skulk_inspect_type(world, name, &facts);
    case SK_CALL_SET_INPUT: return skulk_set_input(world, name, call->x);
    case SK_CALL_SET_STATE: return skulk_set_state(world, call->id, name, call->value);
    case SK_CALL_SEND: return skulk_send(world, call->id, name, call->value);
    case SK_CALL_BROADCAST: return skulk_broadcast(world, name, call->value);
    case SK_CALL_FINISH_ACTION: return skulk_finish_action(world, call->id, call->value);
    case SK_CALL_SPAWN: return spawn(world, call);
    case SK_CALL_DESPAWN: return skulk_despawn(world, call->id);
    case SK_CALL_MOVE: return skulk_move(world, call->id, call->x, call->y);
    case SK_CALL_TELEPORT: return skulk_teleport(world, call->id, call->x, call->y);
    case SK_CALL_SET_VELOCITY: return skulk_set_velocity(world, call->id, call->x, call->y);
    case SK_CALL_IMPULSE: return skulk_impulse(world, call->id, call->x, call->y);
    case SK_CALL_IMPULSE_AT: return skulk_impulse_at(world, call->id, call->x, call->y, call->w, call->h);
    case SK_CALL_SET_ANGULAR_VELOCITY: return skulk_set_angular_velocity(world, call->id, call->x);
    case SK_CALL_SYNC_BODIES: return sync_bodies(world, call);
    case SK_CALL_FACE: return skulk_face(world, call->id, call->x);
    case SK_CALL_SET_MEM: return skulk_set_mem(world, call->id, name, call->value);
    case SK_CALL_SET_VALUE: return set_value(world, call);
    case SK_CALL_ADD_WALL: return add_wall(world, call);
    case SK_CALL_REMOVE_WALL: return skulk_remove_wall(world, call->id);
    case SK_CALL_SET_GRID: return skulk_set_grid(world, call->x, call->strings, call->count);
    case SK_CALL_ADD_MARKER: return skulk_add_marker(world, name, call->x, call->y, call->value);
    case SK_CALL_ADD_ROUTE: return skulk_add_route(world, name, call->points, call->count);
    case SK_CALL_SET_GRAVITY: return skulk_set_gravity(world, call->x, call->y);
    case SK_CALL_LOAD_MAP: return skulk_load_map(world, name, call->value, NULL);
    case SK_CALL_DESCRIBE_MAP: return skulk_describe_map(world, name, call->value, &facts);
    case SK_CALL_LOAD_SAVE: return sk_load_save(world, call->bytes, call->count);
    case SK_CALL_TAKE_SNAPSHOT:
    case SK_CALL_RESTORE: return sk_snapshots_replay(world, call);
    default: return SKULK_BAD_FILE;
  }
}

/* On its maker's machine a recording gets its true paths back, for messages and for a map's pictures. */
skulk_status sk_tape_perform(skulk_world *world, const SkEntry *call) {
  char path[SK_MAX_PATH];
  if (!world->tape->foreign || !sk_entry_has_path(call) || !sk_path_is_absolute(call->name) ||
      !sk_undisguise(&world->sources, path, "", call->name))
    return perform(world, call);
  SkEntry revealed = *call;
  revealed.name = path;
  return perform(world, &revealed);
}
