/* What the host reads of a world. */
#include "script/values/data.h"
#include "world/world.h"

skulk_status skulk_get_pose(skulk_world *world, skulk_actor actor, skulk_pose *pose) {
  if (pose) *pose = (skulk_pose){0};
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  const SkAgent *agent = sk_require_argument(world, pose, "`pose` is null") ? sk_require_actor(world, actor) : NULL;
  if (agent) sk_actor_pose(&world->stage->sim, &agent->actor, pose);
  return sk_leave(world, agent);
}

skulk_status skulk_get_display(skulk_world *world, skulk_actor actor, skulk_display *display) {
  bool sized = display && display->size >= sizeof *display;
  if (sized) *display = (skulk_display){.size = display->size};
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  const SkAgent *agent = sk_require_argument(world, sized, "`display` is null, or its `size` is not set")
                             ? sk_require_actor(world, actor)
                             : NULL;
  if (agent) *display = sk_display_read(&world->stage->script, agent, &world->display);
  return sk_leave(world, agent);
}

/* False for a tag that no one has ever had. */
static bool find_tag(const skulk_world *world, const char *text, SkName *tag) {
  *tag = text ? sk_name_find(&world->stage->names, text) : 0;
  return *tag || !text;
}

const skulk_pose *skulk_poses(skulk_world *world, const char *text, size_t *count) {
  if (count) *count = 0;
  if (!count || sk_enter(world, SK_READS)) return NULL;
  SkSim *sim = &world->stage->sim;
  SkName tag;
  const SkRoster *roster = find_tag(world, text, &tag) ? sk_tagged(&sim->physics, tag) : NULL;
  if (roster && SK_RESERVE(&world->memory, world->poses, roster->members.count)) {
    SK_EACH (const SkMember, member, roster->members) {
      if (sk_member_lives(&sim->physics, *member))
        sk_actor_pose(sim, sk_actor_of_body(sim, member->body), &world->poses.items[(*count)++]);
    }
  }
  sk_leave(world, true);
  return world->poses.items;
}

static void export_shown(lua_State *L, void *context) {
  skulk_world *world = context;
  world->shown = skulk_table(NULL, 0);
  sk_arena_reset(&world->shown_arena);
  lua_rawgeti(L, LUA_REGISTRYINDEX, world->stage->script.refs.world_shown);
  world->shown = sk_data_export(L, -1, &world->shown_arena, SK_PACK_SHOWN, "what is shown");
  world->shown_revision = world->stage->script.shown_revision;
}

const skulk_value *skulk_world_shown(skulk_world *world) {
  static const skulk_value empty = {.type = SKULK_TABLE};
  if (sk_enter(world, SK_READS)) return &empty;
  bool current =
      world->shown_revision == world->stage->script.shown_revision || sk_with_lua(world, export_shown, world);
  return sk_leave(world, current) == SKULK_OK ? &world->shown : &empty;
}
