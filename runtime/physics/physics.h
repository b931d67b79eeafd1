/* Bodies, walls, sensors and joints, and the step that moves them.
 *
 * Chipmunk finds the contacts and solves them and the joints (solver.c). The rest of a step is here and not in a
 * cpSpace, so that a body which touches nothing costs one addition, a velocity acts in the tick that sets it, nothing
 * tunnels, and every order is by id and not by address. */
#ifndef SK_PHYSICS_PHYSICS_H
#define SK_PHYSICS_PHYSICS_H

#include "base/bits.h"
#include "base/duo.h"
#include "base/sort.h"
#include "physics/outline.h"
#include "physics/rig.h"
#include "physics/walls.h"

enum { SK_MAX_BODIES = 1 << 24, SK_MAX_ID = INT32_MAX, SK_PUSHES = 4 };

enum {
  SK_BODY_SOLID = 1 << 0,    /* touches other moving bodies */
  SK_BODY_WALLED = 1 << 1,   /* touches walls or static bodies */
  SK_BODY_ROUND = 1 << 2,    /* a circle of radius `half_x` */
  SK_BODY_PUSHABLE = 1 << 3, /* dynamic, and neither pinned nor hosted */
  SK_BODY_SIMPLE = 1 << 4,   /* between steps its velocity is its command */
  SK_BODY_FROZEN = 1 << 5,   /* paused: its command counts as zero */
  SK_BODY_PINNED = 1 << 6,   /* faulted: nothing moves it, and its sensors stand still */
  SK_BODY_UNPAIRED = 1 << 7, /* its neighbours are to be looked up before the next step */
  SK_BODY_CROWDED = 1 << 8,  /* too many of them to keep a list */
  SK_BODY_REFILTER = 1 << 9, /* what it touches has changed */
  SK_BODY_ANGLE_KNOWN = 1 << 10,
  SK_BODY_LOOKING = 1 << 11,   /* its head is turned */
  SK_BODY_WAYPOINTS = 1 << 12, /* this tick's travel has corners */
  SK_BODY_DEFERRED = 1 << 13,  /* fast or bending: it moves after the others */
  SK_BODY_LISTED = 1 << 14,    /* in a grid */
  SK_BODY_SHAPED = 1 << 15,
  SK_BODY_HIDES = 1 << 23,       /* it is in `screens` */
  SK_BODY_SELECTIVE = 1 << 24,   /* it has a sensor that is off, or that mirrors */
  SK_BODY_WAS_LEFT = 1 << 25,    /* see sk_body_faces_left() */
  SK_BODY_HELD = 1 << 16,        /* commanded on both axes */
  SK_BODY_COMPOUND = 1 << 30,    /* its rig has parts */
  SK_BODY_TURN_FROZEN = 1 << 26, /* its `turn_command` counts as zero */
  SK_BODY_FIRM = 1 << 27, /* not pushable: a flag of its own, so that one test finds a pair that has such a body */
  SK_BODY_OWN_GRAVITY = 1 << 28, /* in place of its rig's */
  SK_BODY_GUARDED = 1 << 29,     /* for one step: it may run into a kinematic body, and so is swept against those */
  SK_BODY_WALKING = 1 << 19,     /* see walkers.h */
  SK_BODY_HOSTED = 1 << 21,      /* see hosted.h */
  SK_BODY_ALOOF = 1 << 20,       /* a walker that needs no pairs with walls */
  SK_BODY_CLEAR = 1 << 17,       /* for one step: its command is known to lead into no wall */
  SK_BODY_WALL_BLIND = 1 << 18   /* it was clear, and so has no pairs with walls */
};

/* What every step reads, in two cache lines. */
typedef struct SkBody {
  SkVec position;
  SkVec velocity;
  SkBounds fat; /* holds the last step's travel, and has room for some more */
  float half_x, half_y;
  uint32_t id; /* 0 while the slot is unused */
  uint32_t flags;
  SkVec measured; /* the last step's travel, per second */
  SkVec command;
  SkVec facing;   /* a unit vector */
  float wall_gap; /* at least how far it may go in this step before it need look for walls */
  uint32_t solver_slot;
  SkRig *rig;
} SkBody;

typedef enum SkAxis {
  SK_AXIS_IDLE,    /* never commanded */
  SK_AXIS_FREE,    /* left to physics */
  SK_AXIS_HELD,    /* commanded */
  SK_AXIS_RESTING, /* once commanded: held still on its ground, unless gravity pulls along it */
  SK_AXIS_KNOCKED, /* idle, but with an impulse that slippery ground must bring to an end */
} SkAxis;

/* What a body's `turn_command` is. */
typedef enum SkTurning {
  SK_TURNING_IDLE, /* nothing: on a body that stands its ground, a spin dies away */
  SK_TURNING_FREE, /* nothing: its spin is left to physics */
  SK_TURNING_HELD, /* a spin */
  SK_TURNING_TORQUE
} SkTurning;

/* What bore a body up against gravity in the last step. */
typedef enum SkFooting { SK_FOOTING_NONE, SK_FOOTING_SLIPPERY, SK_FOOTING_FIRM } SkFooting;

/* Something that a body is pushing into, remembered so that only the start is a bump. */
typedef struct SkPush {
  uint32_t other; /* an id, or 0 for a wall */
  uint32_t step;
  float nx, ny;
} SkPush;

/* The rest of a body. */
typedef struct SkBodyExtra {
  SkPush pushes[SK_PUSHES];
  void *owner;
  const SkTags *tags;
  uint8_t axes[2]; /* SkAxis */
  uint8_t turning; /* SkTurning */
  uint8_t footing; /* SkFooting */
  uint32_t wall;   /* its newest piece, if it is static and solid */
  SkVec kick;      /* what is left of impulses along held axes */
  SkVec look;
  double angle, spin;
  uint32_t first_waypoint, waypoint_count;
  SkVec ground;                      /* the velocity of its last firm footing, which a resting axis keeps pace with */
  double gravity;                    /* with SK_BODY_OWN_GRAVITY */
  struct SkAlterations *alterations; /* or null */
  struct SkAttachment *attachment;   /* null unless it is or has a part */
  uint16_t sensors_off;              /* a bit for each of its rig's */
  uint16_t sensors_lit;              /* on regardless. The caller of sk_physics_sense() sets and clears these */
  /* The rest is zero unless it rotates. */
  double turn_command;
  double measured_spin; /* the last step's turn, per second */
  double swing;         /* within a step: how much of that a kinematic body owes to a new facing */
  SkVec stepped_facing; /* as the last step left it */
} SkBodyExtra;

/* A body's id and slot. It is stale once the slot has another id. */
typedef struct SkMember {
  uint32_t id, body;
} SkMember;

/* Bodies in order of id: those with a tag, or those with a kind of sensor. */
typedef struct SkRoster {
  SK_ARRAY(SkMember) members;
  size_t stale;
  SkName tag;
  int reach_class; /* 0 for the roster of a tag */
  double reach;
} SkRoster;

/* How many live. Unlike the count of its members, this does not depend on when it was last tidied. */
static inline size_t sk_roster_size(const SkRoster *roster) { return roster->members.count - roster->stale; }

/* A target that a sensor holds. */
typedef struct SkOverlap {
  uint64_t key; /* the owner's id, then the target's */
  uint32_t owner, target;
  SkName exit;     /* stands for the sensor, whose place in the rig a reload may change */
  uint32_t unseen; /* ticks */
  SkVec last_known;
} SkOverlap;

typedef SK_ARRAY(SkOverlap) SkOverlaps;

typedef struct SkBlow {
  SkVec normal, point;
  double impulse;
} SkBlow;

/* The start of a push. */
typedef struct SkBump {
  uint32_t body;
  uint32_t other; /* an id, or 0 for a wall */
  SkBlow blow;
} SkBump;

/* Something for a body to be told by its sensors. */
typedef struct SkNotice {
  uint32_t body, id;
  uint32_t other; /* an id */
  SkName name;    /* of the event */
  SkVec vector;   /* where a lost target was last known to be */
} SkNotice;

typedef SK_ARRAY(SkNotice) SkNotices;

/* A touch that was solved in the last step. Its impulses start the next step's solution. */
typedef struct SkContact {
  uint64_t key;
  SkVec point, normal;
  uint16_t parts; /* which of each side's; see sk_touch_parts() */
  uint16_t count;
  uint32_t pushing; /* of two moving bodies: 1 if the first pushes into the second, 2 if the reverse, or both */
  uint32_t features[2];
  SkVec impulses[2]; /* along the normal, and across it */
} SkContact;

typedef SK_ARRAY(SkContact) SkContacts;

/* A touch or a joint, as one of an island's. */
typedef struct SkLink {
  uint32_t root, next;
  uint32_t size;    /* of the island that it is the first of; else 0 */
  bool is_rough;    /* that island is not for discs.c */
  uint32_t misses;  /* if it is a crowd that is: how many of its discs are only near their walls */
  uint32_t earlier; /* a touch's contact in the last step, or SK_NONE */
} SkLink;

#define SK_MAX_ANCHOR 1e4 /* a longer lever on a small body is more than Chipmunk can solve */
#define SK_MAX_STIFFNESS 1e12

#define SK_MAX_FORCE 1e18
#define SK_LARGEST_IMPULSE (SK_MAX_SPEED * SK_MAX_MASS)
#define SK_MAX_SPIN 1e3
#define SK_MAX_TURNS 1e4 /* radians, of a rotary limit */

/* A save names a kind by its place here. */
typedef enum SkJointKind {
  SK_JOINT_PIN,
  SK_JOINT_PIVOT,
  SK_JOINT_SPRING,
  SK_JOINT_ROPE,
  SK_JOINT_GROOVE,
  SK_JOINT_ROTARY_LIMIT,
  SK_JOINT_MOTOR,
  SK_JOINT_KINDS
} SkJointKind;

typedef struct SkJoint {
  uint32_t serial;
  SkJointKind kind;
  SkMember a, b;            /* with no `b.id`, `anchor_b` is a point of the world */
  SkVec anchor_a, anchor_b; /* from each body's position; they turn with one that rotates */
  double length, stiffness, damping;
  double least, most;            /* a rope's shortest length; a rotary limit's angles */
  double angle;                  /* for a rotary limit, of `a` from `b`, with whole turns counted */
  double rate;                   /* a motor's */
  SkVec groove;                  /* from `anchor_b` to its other end */
  double max_force, break_force; /* 0 for none */
  SkVec impulse;
  bool broken; /* only within a step */
} SkJoint;

static inline bool sk_joint_is_rotary(SkJointKind kind) {
  return kind == SK_JOINT_ROTARY_LIMIT || kind == SK_JOINT_MOTOR;
}

/* For one end of a joint that has broken. */
typedef struct SkBreak {
  uint32_t body;
  uint32_t other; /* an id, or 0 for the world */
  uint32_t joint;
} SkBreak;

typedef struct SkPhysics {
  SkMemory *memory;
  SkNames *names;
  double dt;
  SkVec gravity;
  uint32_t step;
  size_t max_overlaps;

  SK_ARRAY(SkBody) bodies;
  SK_ARRAY(SkBodyExtra) extras;
  SK_ARRAY(uint32_t) unused;
  SkBits awake;  /* those that may move */
  SkBits driven; /* those that are not SK_BODY_SIMPLE */
  SkGrid solids, ghosts;
  SkGrid screens; /* those that hide. Nothing depends on its order */
  /* These two have room only for their members. */
  SkBits mirroring; /* those with a sensor that mirrors */
  SkBits carriers;  /* those that have parts, and are none */
  SkMap kinematic;  /* the slots of the solid ones, by id */
  SkWalls walls;

  SK_ARRAY(SkTags *) tag_sets;
  SkMap tags_by_key;
  size_t tag_sets_after_sweep;
  SkMap rosters_by_key;
  SK_ARRAY(SkRoster *) rosters;
  SkRoster everyone;
  bool rosters_outdated;

  /* Pairs whose fat boxes overlap, in order. A key is two ids, the lower first, or an id and SK_WALL_BIT | serial. The
   * number is the two slots likewise. */
  SkKeyedList pairs, next_pairs, found_pairs, touching;
  SK_ARRAY(uint32_t) unpaired;
  SkContacts contacts, old_contacts;
  SK_ARRAY(SkJoint) joints;
  uint32_t last_joint;
  SK_ARRAY(SkLink) links;        /* one for each of `touching`, then one for each joint */
  SK_ARRAY(uint32_t) last_links; /* by body; all 0 between steps */
  struct SkSolver *solver;
  struct SkWalkers *walkers;     /* or null */
  struct SkHostedBodies *hosted; /* or null */
  SkRig *draft;                  /* see sk_rig_draft() */

  SK_ARRAY(SkVec) waypoints;
  SkKeyedList deferred;
  SK_ARRAY(uint64_t) guards; /* for one step, the slots of neighbours: one that is pushable, and one that is not */
  SkKeyedList sightings;
  SkOverlaps overlaps, next_overlaps;
  SkKeyedList found;             /* the answer to the last query */
  SK_ARRAY(uint32_t) candidates; /* see search.h */
  SkMap tag_trees;
  /* In instructions of Lua, by queries and by new walls. Only what one call adds means anything; that is the same after
   * a load, whatever the caches hold. */
  uint64_t work;

  /* Filled by each step. */
  SK_ARRAY(SkBump) bumps;
  SK_ARRAY(SkBreak) breaks;
  SkNotices exits, entries, stays;
  SK_ARRAY(uint32_t) overloaded; /* bodies whose sensors went past `max_overlaps` */
} SkPhysics;

#define SK_WALL_BIT 0x80000000U

/* False with no memory; it can be freed either way. */
bool sk_physics_init(SkPhysics *physics, SkMemory *memory, SkNames *names, double dt, size_t max_overlaps);
void sk_physics_free(SkPhysics *physics);
void sk_physics_set_gravity(SkPhysics *physics, SkVec gravity);
/* Moves everything by one tick, and fills `bumps` and `breaks`. */
void sk_physics_step(SkPhysics *physics);
/* Brings the sensors up to date after a step, and fills `exits`, `entries`, `stays` and `overloaded`. */
void sk_physics_sense(SkPhysics *physics);

/* ---- Bodies. Each is named by its slot. Callers check numbers against the ranges in base/vec.h. ---- */

static inline SkBody *sk_body(const SkPhysics *physics, uint32_t body) { return &physics->bodies.items[body]; }
static inline SkBodyExtra *sk_body_extra(const SkPhysics *physics, uint32_t body) {
  return &physics->extras.items[body];
}
static inline void sk_body_prefetch(const SkBody *body) {
  SK_PREFETCH(body);
  SK_PREFETCH(&body->rig);
}
static inline bool sk_member_lives(const SkPhysics *physics, SkMember member) {
  return sk_body(physics, member.body)->id == member.id;
}

static inline SkBox sk_body_box(const SkBody *body) {
  SkVec half = {body->half_x, body->half_y};
  return (SkBox){sk_sub(body->position, half), sk_add(body->position, half)};
}

/* Room for any rig, which is the caller's until the next call. All but its sensors is zeroed. Null with no memory. */
SkRig *sk_rig_draft(SkPhysics *physics);

/* Ids must ascend. Gives SK_NONE with no memory. */
uint32_t sk_body_add(SkPhysics *physics, uint32_t id, void *owner, SkRig *rig, const SkTags *tags, SkVec position);
void sk_body_remove(SkPhysics *physics, uint32_t index);
/* Keeps its pose, its velocity, its alterations and what its sensors hold. */
void sk_body_change(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags);
static inline SkForm sk_body_form(const SkBody *body) { return sk_rig_form(body->rig, body->facing); }
/* Its shape, or the envelope of its parts, as it is turned now; `scratch` is used if need be. */
const SkShape *sk_body_shape(const SkBody *body, SkShape *scratch);

/* One convex shape of a body as it is turned now. Adds to `at` how far that lies from the body's position. */
static inline const SkShape *sk_body_part(const SkBody *body, uint32_t part, SkShape *scratch, SkVec *at) {
  if (body->flags & SK_BODY_ROUND) return &body->rig->shape;
  SkForm form = sk_body_form(body);
  if (form.part_count) *at = sk_add(*at, sk_form_place(&form, part));
  return sk_form_shape(&form, part, scratch);
}

static inline uint32_t sk_body_part_count(const SkBody *body) {
  return body->flags & SK_BODY_COMPOUND ? body->rig->part_count : 1;
}

/* Its parts go with it. It does nothing to a part. */
void sk_body_teleport(SkPhysics *physics, uint32_t index, SkVec position);
/* Holds each axis at a velocity, or leaves it to physics if it is given as NAN. */
void sk_body_command(SkPhysics *physics, uint32_t index, SkVec velocity);
/* NaN on an axis that has no command. */
SkVec sk_body_commanded(const SkPhysics *physics, uint32_t index);
/* Whether it would fly on if it were thrown, and not stand its ground. */
bool sk_body_coasts(const SkPhysics *physics, uint32_t index);
/* Ends the command: the held axes come to rest. */
void sk_body_rest(SkPhysics *physics, uint32_t index);
/* Makes the next step's travel, if it goes as commanded, pass through these points on its way. */
void sk_body_pass_through(SkPhysics *physics, uint32_t index, const SkVec *points, size_t count);
void sk_body_impulse(SkPhysics *physics, uint32_t index, SkVec impulse);
/* At a point of the world, so that it spins a body that rotates. */
void sk_body_impulse_at(SkPhysics *physics, uint32_t index, SkVec impulse, SkVec point);
/* For a body that rotates. A spin that is freed goes on as it was last commanded. */
void sk_body_command_turn(SkPhysics *physics, uint32_t index, SkTurning turning, double amount);
/* Ends that command: a held spin stops. */
void sk_body_rest_turn(SkPhysics *physics, uint32_t index);
/* A multiple of the world's, or NAN for its rig's. */
void sk_body_set_gravity(SkPhysics *physics, uint32_t index, double gravity);

static inline double sk_body_gravity(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  return body->flags & SK_BODY_OWN_GRAVITY && body->rig->type == SK_DYNAMIC ? sk_body_extra(physics, index)->gravity
                                                                            : body->rig->gravity;
}

/* For SK_BODY_FROZEN, SK_BODY_TURN_FROZEN, SK_BODY_PINNED and SK_BODY_LOOKING. */
void sk_body_set_flag(SkPhysics *physics, uint32_t index, uint32_t flag, bool on);
/* Call after writing a body's axes, command, kick or velocity directly. */
void sk_body_wake(SkPhysics *physics, uint32_t index);

/* The same as sk_body_command(), for a body that is held on both axes already. */
static inline void sk_body_steer(SkPhysics *physics, uint32_t index, SkVec velocity) {
  SK_ASSERT(sk_body(physics, index)->flags & SK_BODY_HELD);
  SkBody *body = sk_body(physics, index);
  body->command = velocity;
  if (body->flags & SK_BODY_SIMPLE) body->velocity = velocity;
  sk_bits_add(&physics->awake, index);
}

/* Moves a simple body in the next step alone. */
static inline void sk_body_nudge(SkPhysics *physics, uint32_t index, SkVec velocity) {
  SK_ASSERT(sk_body(physics, index)->flags & SK_BODY_SIMPLE);
  sk_body(physics, index)->velocity = velocity;
  sk_body(physics, index)->wall_gap = 0; /* so the step moves it with care, and then puts its command back */
  sk_bits_add(&physics->awake, index);
}

/* `heading` is a unit vector. The angle is worked out only if someone asks. */
static inline void sk_body_turn(SkBody *body, SkVec heading) {
  body->facing = heading;
  body->flags &= ~(uint32_t)SK_BODY_ANGLE_KNOWN;
}

void sk_body_face(SkPhysics *physics, uint32_t index, double angle);
double sk_body_angle(const SkPhysics *physics, uint32_t index);

static inline SkVec sk_body_look(const SkPhysics *physics, uint32_t body) {
  return sk_body(physics, body)->flags & SK_BODY_LOOKING ? sk_body_extra(physics, body)->look
                                                         : sk_body(physics, body)->facing;
}

/* Straight up or down, a body that has a sensor that mirrors keeps the side that it last faced. */
static inline bool sk_body_faces_left(const SkBody *body) {
  return fabs(body->facing.x) > 1e-6 ? body->facing.x < 0 : (body->flags & SK_BODY_WAS_LEFT) != 0;
}

/* Whether `collides` and `ignores` let the two touch. */
bool sk_bodies_accept(const SkPhysics *physics, uint32_t a, uint32_t b);
/* Whether the two are of kinds that touch. */
bool sk_bodies_collide(const SkPhysics *physics, uint32_t a, uint32_t b);
/* Whether `other` is in the way of `body`, which it is not if `body` pushes and is never pushed. */
bool sk_body_stops(const SkPhysics *physics, uint32_t other, uint32_t body);
bool sk_wall_stops(const SkPhysics *physics, const SkWall *wall, uint32_t body);
/* Whether something one-way stops a body that meets it, from outside, where `normal` points at the body. */
static inline bool sk_one_way_stops(const SkPhysics *physics, uint32_t body, SkVec normal) {
  return sk_faces_up(normal, physics->gravity.y * sk_body_gravity(physics, body));
}
/* The gap between two bodies' outlines; one with no shape counts as a point. */
double sk_bodies_gap(const SkPhysics *physics, uint32_t a, uint32_t b);
/* From one to the other, or between their nearest parts, since a body's position may lie in a hollow. */
SkVec sk_way_to_touch(const SkBody *body, const SkBody *other);

/* ---- Tags ---- */

/* The set of these names, which may repeat and are reordered. Null with no memory, or too many tags. */
const SkTags *sk_tags(SkPhysics *physics, SkName *names, size_t count);
/* A sweep frees the sets that have not been marked since the last. Null may be marked. */
bool sk_tags_want_sweep(const SkPhysics *physics);
void sk_tags_mark(const SkTags *tags);
void sk_rig_mark_tags(SkNames *names, const SkRig *rig);
void sk_tags_sweep(SkPhysics *physics);
void sk_tags_mark_names(const SkPhysics *physics, SkNames *names);
/* The bodies with a tag, or all for 0. Some members may be stale. Null if there have been none. */
const SkRoster *sk_tagged(SkPhysics *physics, SkName tag);

/* ---- Walls. Those that share a `group` are removed together, by sk_walls_remove_group(). ---- */

typedef struct SkWallStyle {
  uint32_t group;
  SkName blocks;
  bool hides, mapped, one_way;
} SkWallStyle;

static inline uint32_t sk_wall_group(SkPhysics *physics) { return ++physics->walls.last_group; }
void sk_wall_add_shape(SkPhysics *physics, SkWallStyle style, SkVec position, const SkShape *shape);
void sk_wall_add_box(SkPhysics *physics, SkWallStyle style, SkBox box);
/* Any simple polygon. If it has no area or crosses itself, it adds nothing and gives false. */
bool sk_wall_add_polygon(SkPhysics *physics, SkWallStyle style, const SkVec *points, size_t count);

/* Cuts a box out of a piece. What is left stays in its group. It does nothing to a piece that only touches the box. */
void sk_wall_carve(SkPhysics *physics, uint32_t piece, SkBox hole);

/* ---- Joints. One ends with either of its bodies. ---- */

/* Fills in the serial, and gives it; 0 with no memory. */
uint32_t sk_joint_add(SkPhysics *physics, SkJoint joint);
bool sk_joint_remove(SkPhysics *physics, uint32_t serial);
/* Where its ends are. False if a body has gone. */
bool sk_joint_ends(const SkPhysics *physics, const SkJoint *joint, SkVec ends[2]);
/* Where a groove's far end is. Its near one is the joint's second. */
SkVec sk_groove_end(const SkPhysics *physics, const SkJoint *joint);

/* ---- Queries ---- */

typedef struct SkRayHit {
  uint32_t body; /* SK_NONE for a wall */
  SkImpact impact;
} SkRayHit;

/* Whether a wall or a body that hides lies between two points. A body that holds `from` is passed, and so are `viewer`
 * and `target`, which may be SK_NONE. */
bool sk_sight_blocked_for(SkPhysics *physics, SkVec from, SkVec to, uint32_t viewer, uint32_t target);
static inline bool sk_sight_blocked(SkPhysics *physics, SkVec from, SkVec to) {
  return sk_sight_blocked_for(physics, from, to, SK_NONE, SK_NONE);
}
/* The first thing along a ray that would stop `mover`; or for SK_NONE the first wall or body that hides, or body with
 * `tag` if that is not 0. A body that holds `from` is passed. */
bool sk_raycast(SkPhysics *physics, SkVec from, SkVec to, SkName tag, uint32_t mover, SkRayHit *hit);
/* The first wall or static body that would stop `body` if it went from `from` by `travel`. */
bool sk_body_cast(SkPhysics *physics, uint32_t body, SkVec from, SkVec travel, SkRayHit *hit);
/* The same from where it is, with the walls that would stop it if any did. */
bool sk_body_cast_as_if_stopped(SkPhysics *physics, uint32_t body, SkVec travel, SkRayHit *hit);
/* Fills `found` with the slots of bodies that reach within `radius` of a point, nearest first and then by id. `tag`
 * may be 0. */
void sk_find_near(SkPhysics *physics, SkVec point, double radius, SkName tag);
/* Visits the bodies that may overlap a box, in no useful order. */
void sk_visit_bodies(const SkPhysics *physics, SkBox box, bool (*visit)(void *user, uint32_t body), void *user);
/* What a body's sensors hold, in order of the target's id. Targets that have gone since the last step are included. */
const SkOverlap *sk_body_overlaps(const SkPhysics *physics, uint32_t body, size_t *count);
/* Fills `found` with the slots of those that were in a sensor or crossed it, in order of id. Only straight after
 * sk_physics_sense(). */
void sk_find_sensed(SkPhysics *physics, uint32_t body, const SkSensor *sensor);
/* How far through the last step two bodies first overlapped, from 0 to 1, taking each to have gone straight. */
bool sk_bodies_met(const SkPhysics *physics, uint32_t a, uint32_t b, double *when);
static inline bool sk_sensor_is_on(const SkPhysics *physics, uint32_t body, const SkSensor *sensor) {
  const SkBodyExtra *extra = sk_body_extra(physics, body);
  return !(extra->sensors_off & ~extra->sensors_lit & sk_sensor_bit(sk_body(physics, body)->rig, sensor));
}
/* About its centre. */
SkForm sk_sensor_form(const SkPhysics *physics, uint32_t body, const SkSensor *sensor);
/* Of one part of such a form, about that part's place. It has no corners if the part is convex. */
SkSensorOutline sk_sensor_outline(const SkRig *rig, const SkForm *form, uint32_t part);
SkVec sk_sensor_centre(const SkPhysics *physics, uint32_t body, const SkSensor *sensor);

#ifdef SKULK_CHECKS
/* Asserts that all of it is consistent, once a step has been sensed. It does nothing after a refusal of memory. */
void sk_physics_validate(const SkPhysics *physics);
#endif

#endif
