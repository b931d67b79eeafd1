/* Joints, which belong to an actor and end with either of their actors. */
#include "script/api/api.h"

#define USUAL_STIFFNESS 50
#define USUAL_DAMPING 2
#define LEAST_FORCE 1e-9
#define FORCE_KEYS "max_force", "break_force", NULL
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

/* A length that is not given is left negative. */
static void read_lengths(lua_State *L, SkJoint *joint) {
  joint->length = sk_number_field(L, 3, "length", 0, SK_MAX_SIZE, -1);
  joint->least = sk_number_field(L, 3, "min_length", 0, joint->length < 0 ? SK_MAX_SIZE : joint->length, 0);
  joint->stiffness = sk_number_field(L, 3, "stiffness", 0, SK_MAX_STIFFNESS, USUAL_STIFFNESS);
  joint->damping = sk_number_field(L, 3, "damping", 0, SK_MAX_STIFFNESS, USUAL_DAMPING);
}

static void read_groove(lua_State *L, SkJoint *joint) {
  SkVec from = {0, 0}, to;
  read_anchor(L, "from", &from);
  if (!read_anchor(L, "to", &to)) sk_raise(L, "a groove needs 'to', the point where it ends");
  joint->groove = sk_sub(to, from);
  if (sk_length(joint->groove) < SK_MIN_SIZE) sk_raise(L, "a groove's 'from' and 'to' must differ; or use a pivot");
  joint->anchor_b = sk_add(joint->anchor_b, from);
  if (!sk_in_world(joint->anchor_b)) sk_raise(L, "a groove must start within %g of the origin", SK_MAX_COORDINATE);
}

static void read_options(lua_State *L, SkJoint *joint) {
  joint->max_force = sk_number_field(L, 3, "max_force", LEAST_FORCE, SK_MAX_FORCE, 0);
  joint->break_force = sk_number_field(L, 3, "break_force", LEAST_FORCE, SK_MAX_FORCE, 0);
  if (joint->max_force > 0 && joint->break_force > joint->max_force)
    sk_raise(L, "'break_force' is more than 'max_force', so the joint would give way and never break");
  if (read_anchor(L, "other_anchor", &joint->anchor_b) && !joint->b.id)
    sk_raise(L, "other_anchor is for a joint to an actor; move the point instead");
  if (joint->kind == SK_JOINT_GROOVE) {
    read_groove(L, joint);
  } else if (joint->kind == SK_JOINT_ROTARY_LIMIT) {
    joint->least = sk_number_field(L, 3, "min", -SK_MAX_TURNS, SK_MAX_TURNS, NAN);
    joint->most = sk_number_field(L, 3, "max", joint->least, SK_MAX_TURNS, NAN);
  } else if (joint->kind == SK_JOINT_MOTOR) {
    joint->rate = sk_number_field(L, 3, "rate", -SK_MAX_SPIN, SK_MAX_SPIN, NAN);
  } else {
    read_lengths(L, joint);
  }
}

static bool can_be_turned(const SkPhysics *physics, SkMember member) {
  const SkRig *rig = member.id ? sk_body(physics, member.body)->rig : NULL;
  return rig && rig->rotates && rig->type == SK_DYNAMIC;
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
  read_options(L, &joint);

  SkVec ends[2];
  if (!sk_may_command(L, owner) || (other && !sk_actor_lives(&other->actor)) || !sk_joint_ends(physics, &joint, ends))
    return 0;
  if (sk_joint_is_rotary(kind) && !can_be_turned(physics, joint.a) && !can_be_turned(physics, joint.b))
    sk_raise(L, "this joint turns its bodies, so one of them must be dynamic and have rotation = true");
  check_room(L, physics, owner->actor.id);
  if (joint.length < 0)
    joint.length = kind == SK_JOINT_PIVOT ? 0 : sk_clamp(sk_distance(ends[0], ends[1]), joint.least, SK_MAX_SIZE);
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
  return join(L, SK_JOINT_PIN, (const char *const[]){"anchor", "other_anchor", "length", FORCE_KEYS});
}

static int pivot(lua_State *L) {
  return join(L, SK_JOINT_PIVOT, (const char *const[]){"anchor", "other_anchor", FORCE_KEYS});
}

static int spring(lua_State *L) {
  return join(L, SK_JOINT_SPRING,
              (const char *const[]){"anchor", "other_anchor", "length", "stiffness", "damping", FORCE_KEYS});
}

static int rope(lua_State *L) {
  return join(L, SK_JOINT_ROPE, (const char *const[]){"anchor", "other_anchor", "length", "min_length", FORCE_KEYS});
}

static int groove(lua_State *L) {
  return join(L, SK_JOINT_GROOVE, (const char *const[]){"anchor", "from", "to", FORCE_KEYS});
}

static int rotary_limit(lua_State *L) {
  return join(L, SK_JOINT_ROTARY_LIMIT, (const char *const[]){"min", "max", FORCE_KEYS});
}

static int motor(lua_State *L) { return join(L, SK_JOINT_MOTOR, (const char *const[]){"rate", FORCE_KEYS}); }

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

const luaL_Reg sk_joint_methods[] = {{"pin", pin},       {"pivot", pivot},
                                     {"spring", spring}, {"rope", rope},
                                     {"groove", groove}, {"rotary_limit", rotary_limit},
                                     {"motor", motor},   {"remove_joint", remove_joint},
                                     {NULL, NULL}};
