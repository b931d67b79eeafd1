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

const skulk_actor *skulk_near(skulk_world *world, double x, double y, double radius, const char *text, size_t *count) {
  if (count) *count = 0;
  if (!count || sk_enter(world, SK_READS)) return NULL;
  SkPhysics *physics = &world->stage->sim.physics;
  SkName tag;
  bool valid = sk_require_point(world, x, y) &&
               sk_require_argument(world, radius >= 0 && radius <= SK_MAX_SIZE, "the radius must be from 0 to 1e8");
  world->near.count = 0;
  if (valid && find_tag(world, text, &tag)) {
    sk_find_near(physics, sk_vec(x, y), radius, tag);
    SK_EACH (SkKeyed, found, physics->found)
      SK_PUSH(&world->memory, world->near, sk_body(physics, (uint32_t)found->number)->id);
  }
  *count = world->near.count;
  sk_leave(world, valid);
  return world->near.items;
}

bool skulk_raycast(skulk_world *world, double x1, double y1, double x2, double y2, const char *text, skulk_hit *hit) {
  if (sk_enter(world, SK_READS)) return false;
  SkPhysics *physics = &world->stage->sim.physics;
  SkVec from = {x1, y1}, to = {x2, y2};
  SkName tag;
  SkRayHit found;
  find_tag(world, text, &tag);
  bool valid = sk_require_point(world, x1, y1) && sk_require_point(world, x2, y2),
       met = valid && sk_raycast(physics, from, to, tag, &found);
  if (met && hit) {
    SkVec at = sk_lerp(from, to, found.impact.at);
    *hit = (skulk_hit){found.body == SK_NONE ? 0 : sk_body(physics, found.body)->id,
                       at.x,
                       at.y,
                       found.impact.normal.x,
                       found.impact.normal.y,
                       sk_distance(from, at)};
  }
  sk_leave(world, valid);
  return met;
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
