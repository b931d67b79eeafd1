/* What the files of the physics layer share with each other alone. */
#ifndef SK_PHYSICS_INTERNAL_H
#define SK_PHYSICS_INTERNAL_H

#include "physics/physics.h"

/* Outlines this close count as touching, so that a body stopped exactly at a wall has a contact with it. */
#define SK_TOUCH_MARGIN 1e-4
/* How far a body may sink into a wall unhindered. It lets one slide over the seam between two walls. */
#define SK_WALL_TOLERANCE 0.02
/* The overlap that the solver leaves between two bodies, so that their contact lasts. */
#define SK_SLOP 0.1
/* The speed into a surface below which a push has ended. */
#define SK_LEAST_PUSH 1e-9
/* How far a polygon that turns may sink into a wall. It rests a little way in, as it does in Chipmunk, so that a corner
 * does not lose its contact with every slight tilt. */
#define SK_TURNING_TOLERANCE 0.5
#define SK_SNAP_TOLERANCE 1e-5
/* A facing that changes by more in one tick has jumped, as a position does in a teleport. */
#define SK_GREATEST_SWING 0.5

static inline uint64_t sk_join(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
static inline uint32_t sk_high(uint64_t joined) { return (uint32_t)(joined >> 32); }
static inline uint32_t sk_low(uint64_t joined) { return (uint32_t)joined; }

/* An entry of `touching` is a pair, with the number of a part in the top byte of each body's slot. */
static inline uint32_t sk_touch_first(SkKeyed touch) { return sk_high(touch.number) % SK_MAX_BODIES; }
static inline uint32_t sk_touch_second(SkKeyed touch) {
  return touch.key & SK_WALL_BIT ? sk_low(touch.number) : sk_low(touch.number) % SK_MAX_BODIES;
}
/* The first's part in the high byte, and the second's in the low. */
static inline uint16_t sk_touch_parts(SkKeyed touch) {
  return (uint16_t)(touch.number >> 56 << 8 | (touch.key & SK_WALL_BIT ? 0 : sk_low(touch.number) >> 24));
}

/* How far a body can move in one step without passing over anything. */
static inline double sk_body_safe_stride(const SkBody *body) {
  return body->flags & SK_BODY_COMPOUND ? body->rig->shape.thickness : sk_min(body->half_x, body->half_y);
}

static inline SkGrid *sk_body_grid(SkPhysics *physics, const SkBody *body) {
  return body->flags & SK_BODY_SOLID ? &physics->solids : &physics->ghosts;
}

/* Nearly, since a move that arrives puts its body on the target with no refit. */
static inline bool sk_body_is_in_fat_box(const SkBody *body) {
  SkBox box = sk_body_box(body), fat = sk_box_grow(sk_bounds_box(body->fat), SK_SNAP_TOLERANCE);
  return box.min.x >= fat.min.x && box.min.y >= fat.min.y && box.max.x <= fat.max.x && box.max.y <= fat.max.y;
}

/* Gives a body a new fat box that holds it and `swept`. */
void sk_body_refit(SkPhysics *physics, uint32_t index, SkBox swept);
/* As sk_body_change(), but with no regard to alterations, and keeping the rosters up to date. */
void sk_body_refashion(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags);
/* These two leave its parts where they are. */
void sk_body_put(SkPhysics *physics, uint32_t index, SkVec position);
void sk_body_set_angle(SkPhysics *physics, uint32_t index, double angle);
/* Call when its rig or its alterations have changed. */
void sk_body_switch_sensors(SkPhysics *physics, uint32_t index);

static inline void sk_body_note_side(SkBody *body) {
  body->flags = sk_body_faces_left(body) ? body->flags | SK_BODY_WAS_LEFT : body->flags & ~(uint32_t)SK_BODY_WAS_LEFT;
}

/* For a set that has room only for its members. */
static inline void sk_bits_set(SkMemory *memory, SkBits *bits, uint32_t index, bool member) {
  if (member && sk_bits_reserve(memory, bits, index)) sk_bits_add(bits, index);
  if (!member && index / 64 < bits->count) sk_bits_remove(bits, index);
}

void sk_body_list_as_screen(SkPhysics *physics, uint32_t index);
void sk_body_unpair(SkPhysics *physics, uint32_t index);
void sk_wall_add_piece(SkPhysics *physics, const SkWall *wall, uint32_t *index);

/* `found` holds ids and slots. Puts the nearest to a point first. */
void sk_sort_found(SkPhysics *physics, SkVec point);

/* Gives each body that is not simple its velocity for this step, before contacts and joints. */
void sk_bodies_drive(SkPhysics *physics);

/* Whether the solver, and not the command, has the last word on an axis. */
bool sk_axis_is_free(const SkPhysics *physics, uint32_t index, int axis);

/* What gravity adds to a free velocity in one step. */
static inline SkVec sk_body_pull(const SkPhysics *physics, uint32_t index) {
  return sk_scale(physics->gravity, sk_body_gravity(physics, index) * physics->dt);
}

/* The part of an impulse that outlasts a step, where it dies away. */
static inline double sk_kick_kept(const SkPhysics *physics) { return exp(-8 * physics->dt); }

/* What it has added in this one. */
SkVec sk_body_fall(const SkPhysics *physics, uint32_t index);

/* What a body spins about, from its position: a dynamic one's centre of mass. */
static inline SkVec sk_body_hub(const SkBody *body) {
  return body->rig->rotates && body->rig->type == SK_DYNAMIC ? sk_rotate(body->rig->centre, body->facing)
                                                             : sk_vec(0, 0);
}

/* In this step, with what a kinematic body has been turned by since the last. */
static inline double sk_body_spin(const SkPhysics *physics, uint32_t index) {
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  return sk_body(physics, index)->rig->rotates ? extra->spin + extra->swing : 0;
}

void sk_rosters_join(SkPhysics *physics, uint32_t body);
void sk_rosters_leave(SkPhysics *physics, uint32_t body);
/* Call after changing the rig or tags of one of many bodies. */
void sk_rosters_change(SkPhysics *physics, uint32_t body);
/* Call these before and after changing those of one. */
void sk_rosters_withdraw(SkPhysics *physics, uint32_t body);
void sk_rosters_return(SkPhysics *physics, uint32_t body);
/* The roster of the sensors that notice `tag` from about `reach` away. Null with no memory. */
SkRoster *sk_roster_of_sensors(SkPhysics *physics, SkName tag, double reach);
/* For a world with no bodies. */
void sk_rosters_forget(SkPhysics *physics);
void sk_rosters_update(SkPhysics *physics);
void sk_roster_tidy(const SkPhysics *physics, SkRoster *roster);
void sk_rosters_drop_empty(SkPhysics *physics);
void sk_rosters_free(SkPhysics *physics);

/* alterations.c */
/* Makes them if it has none. Null with no memory. */
struct SkAlterations *sk_body_alterations(SkPhysics *physics, uint32_t index);
/* Gives it the rig that follows from them. A size that its shape cannot take is passed over. */
void sk_alterations_apply(SkPhysics *physics, uint32_t index);
void sk_alterations_rebase(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags);
void sk_alterations_free(SkPhysics *physics, SkBodyExtra *extra);

/* attachments.c */
/* Before contacts are found: gives each part the velocity that its parent is about to carry it at. */
void sk_parts_drive(SkPhysics *physics);
/* After the step: puts each part in its place. */
void sk_parts_follow(SkPhysics *physics);
/* The same for those of one body, after it has been put somewhere or faced anew. */
void sk_parts_place(SkPhysics *physics, uint32_t index);
/* Joins two bodies' trees, and changes nothing else. Null with no memory. */
struct SkAttachment *sk_parts_link(SkPhysics *physics, uint32_t part, uint32_t parent);
/* For a body that is being removed. */
void sk_parts_unlink_all(SkPhysics *physics, uint32_t index);

/* tags.c */
void sk_tags_free(SkPhysics *physics);

/* Fills `touching` with the pairs of shapes that may be in contact, in order, and lowers each body's `wall_gap`. */
void sk_pairs_update(SkPhysics *physics);

/* Forgets the joints that have lost a body, and those that have broken, which it lists in `breaks`. */
void sk_joints_drop_ended(SkPhysics *physics);
/* Brings a rotary limit's `angle` up to date. */
void sk_joint_follow_angle(const SkPhysics *physics, SkJoint *joint);

/* Fills `links`. False with no memory. */
bool sk_islands_find(SkPhysics *physics);

struct SkSolver *sk_solver_new(SkMemory *memory);
void sk_solver_free(SkMemory *memory, struct SkSolver *solver);
/* Corrects velocities for the contacts in `touching` and for the joints. */
void sk_solver_run(SkPhysics *physics);
/* For a body with a `solver_slot`: its velocity for undoing overlaps in this step alone, and the same for its spin. */
SkVec sk_solver_correction(const SkPhysics *physics, const SkBody *body, double *spin);

typedef struct SkSolverCorrection {
  SkVec velocity;
  double spin;
} SkSolverCorrection;

/* All of them, by `solver_slot`, and then one more that changes nothing. */
typedef struct SkCorrections {
  const SkSolverCorrection *items;
  uint32_t count;
} SkCorrections;

SkCorrections sk_solver_corrections(const SkPhysics *physics);

/* How far a body may sink unhindered into a wall, or a body that it cannot push. */
static inline double sk_body_tolerance(const SkBody *body) {
  if (body->flags & SK_BODY_ROUND || !body->rig->rotates) return SK_WALL_TOLERANCE;
  return sk_min(SK_TURNING_TOLERANCE, body->rig->shape.thickness / 4);
}

/* How far the solver leaves it there. */
static inline double sk_body_slop(const SkBody *body) {
  if (body->flags & SK_BODY_ROUND || !body->rig->rotates) return 0;
  return sk_body_tolerance(body) * (SK_SLOP / SK_TURNING_TOLERANCE);
}

/* Where `body` and `other` (a slot, or SK_NONE for a wall) meet. The normal points at `body`. */
typedef struct SkMeeting {
  uint32_t body, other;
  SkVec normal, point;
} SkMeeting;

/* How fast the body, at `velocity` and with its own spin, goes into the other. */
static inline double sk_meeting_speed(const SkPhysics *physics, const SkMeeting *meeting, SkVec velocity) {
  const SkBody *body = sk_body(physics, meeting->body);
  double into = -sk_dot(velocity, meeting->normal);
  if (body->flags & (SK_BODY_SIMPLE | SK_BODY_ROUND) || !body->rig->rotates) return into;
  SkVec arm = sk_sub(sk_sub(meeting->point, body->position), sk_body_hub(body));
  return into - sk_body_spin(physics, meeting->body) * sk_cross(arm, meeting->normal);
}

/* Notes a meeting at `velocity`, and lists a bump if that starts a push. True if it is pushing. */
bool sk_body_meets(SkPhysics *physics, const SkMeeting *meeting, SkVec velocity);
/* The middle of where `a`, at `offset` from `b`, touches it; from the origin of `a`, at which `normal` points. */
SkVec sk_meeting_point(const SkShape *a, SkVec offset, const SkShape *b, SkVec normal);

/* Turns a body about its hub. */
void sk_body_spin_by(SkPhysics *physics, uint32_t index, double turn);
/* Moves a body's hub by `travel`, and turns it, as far as walls allow; and kinematic bodies if it is guarded, and any
 * if it is fast. False if it was cut short. */
bool sk_body_slide(SkPhysics *physics, uint32_t index, SkVec travel, double turn, bool fast);

#endif
