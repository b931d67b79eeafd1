/* Joints, which belong to an actor and end with either of their actors. */
#include "script/api/api.h"

#define USUAL_STIFFNESS 50
#define USUAL_DAMPING 2
enum { MAX_JOINTS = 1 << 14, MAX_JOINTS_EACH = 64 };

static void charge_for_search(lua_State *L, const SkPhysics *physics) {
  sk_sandbox_charge(L, SK_COST_TASK + (int64_t)physics->joints.count / 16);
}

static void check_room(lua_State *L, const SkPhysics *physics, uint32_t owner) {
  charge_for_search(L, physics);
  size_t owned = 0;
  SK_EACH (const SkJoint, joint, physics->joints)
    owned += joint->a.id == owner && (!joint->b.id || sk_member_lives(physics, joint->b));
  if (owned >= MAX_JOINTS_EACH)
    sk_raise(L, "too many joints: an actor may own %d; keep a joint's id in mem, and make it only once",
             MAX_JOINTS_EACH);
  if (physics->joints.count >= MAX_JOINTS || physics->last_joint == UINT32_MAX)
    sk_raise(L, "too many joints: a world may have %d", MAX_JOINTS);
}

static void check_anchor(lua_State *L, SkVec anchor, const char *what) {
  if (sk_length(anchor) > SK_MAX_ANCHOR) sk_raise(L, "%s must be within %g pixels of its actor", what, SK_MAX_ANCHOR);
}

/* Leaves `anchor` alone, and gives false, if the option is absent. */
static bool read_anchor(lua_State *L, const char *key, SkVec *anchor) {
  bool given = sk_push_field(L, 3, key) != LUA_TNIL;
  if (given) *anchor = sk_check_pair(L, lua_gettop(L), key);
  if (given) check_anchor(L, *anchor, key);
  lua_pop(L, 1);
  return given;
}

static int join(lua_State *L, SkJointKind kind, const char *const *keys) {
  SkPhysics *physics = &sk_script_of(L)->sim->physics;
  const SkAgent *owner = sk_check_receiver(L);
  SkJoint joint = {.kind = kind, .a = {owner->actor.id, owner->actor.body}};
  const SkAgent *other = sk_check_actor_or_point(L, 2, "the other end", &joint.anchor_b);
  if (other == owner) sk_raise(L, "a joint's other end must be another actor or a point, not the same actor");
  if (other) {
    joint.b = (SkMember){other->actor.id, other->actor.body};
    joint.anchor_b = sk_vec(0, 0);
  }
  lua_settop(L, 3);
  if (lua_isnil(L, 3)) {
    lua_newtable(L);
    lua_replace(L, 3);
  }
  sk_check_type(L, 3, LUA_TTABLE, "the options");
  sk_check_keys(L, 3, "a joint's options", keys);
  bool anchored = read_anchor(L, "anchor", &joint.anchor_a);
  if (read_anchor(L, "other_anchor", &joint.anchor_b) && !other)
    sk_raise(L, "other_anchor is for a joint to an actor; move the point instead");
  joint.length = sk_number_field(L, 3, "length", 0, SK_MAX_SIZE, -1);
  joint.stiffness = sk_number_field(L, 3, "stiffness", 0, SK_MAX_STIFFNESS, USUAL_STIFFNESS);
  joint.damping = sk_number_field(L, 3, "damping", 0, SK_MAX_STIFFNESS, USUAL_DAMPING);

  SkVec ends[2];
  if (!sk_may_command(L, owner) || (other && !sk_actor_lives(&other->actor)) || !sk_joint_ends(physics, &joint, ends))
    return 0;
  check_room(L, physics, owner->actor.id);
  if (joint.length < 0) joint.length = kind == SK_JOINT_PIVOT ? 0 : sk_min(sk_distance(ends[0], ends[1]), SK_MAX_SIZE);
  if (kind == SK_JOINT_PIVOT && !anchored) {
    const SkBody *body = sk_body(physics, joint.a.body);
    joint.anchor_a = sk_sub(ends[1], body->position);
    if (body->rig->rotates) joint.anchor_a = sk_rotate(joint.anchor_a, sk_vec(body->facing.x, -body->facing.y));
    check_anchor(L, joint.anchor_a, "a pivot");
  }
  uint32_t serial = sk_joint_add(physics, joint);
  if (!serial) sk_raise(L, "out of memory");
  lua_pushinteger(L, serial);
  return 1;
}

static int pin(lua_State *L) {
  return join(L, SK_JOINT_PIN, (const char *const[]){"anchor", "other_anchor", "length", NULL});
}

static int pivot(lua_State *L) {
  return join(L, SK_JOINT_PIVOT, (const char *const[]){"anchor", "other_anchor", NULL});
}

static int spring(lua_State *L) {
  return join(L, SK_JOINT_SPRING,
              (const char *const[]){"anchor", "other_anchor", "length", "stiffness", "damping", NULL});
}

static int remove_joint(lua_State *L) {
  SkPhysics *physics = &sk_script_of(L)->sim->physics;
  const SkAgent *agent = sk_check_receiver(L);
  lua_Integer serial = sk_check_integer(L, 2, "the joint's id");
  bool removed = false;
  if (sk_may_command(L, agent)) {
    charge_for_search(L, physics);
    SK_EACH (const SkJoint, joint, physics->joints) {
      if (joint->serial != serial || (joint->a.id != agent->actor.id && joint->b.id != agent->actor.id)) continue;
      SkVec ends[2];
      removed = sk_joint_ends(physics, joint, ends) && sk_joint_remove(physics, joint->serial);
      break;
    }
  }
  lua_pushboolean(L, removed);
  return 1;
}

const luaL_Reg sk_joint_methods[] = {
    {"pin", pin}, {"pivot", pivot}, {"spring", spring}, {"remove_joint", remove_joint}, {NULL, NULL}};
