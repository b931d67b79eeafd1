/* Chipmunk's narrow phase and impulse solver, run on the bodies that touch something in this step.
 *
 * This is the only file that uses Chipmunk's private headers. Its bodies, shapes, arbiters and constraints are laid
 * out afresh each step in our own memory. With no cpSpace, Chipmunk allocates nothing and prints no banner. */
#include <chipmunk/chipmunk_private.h>

#include "base/hash.h"
#include "physics/internal.h"

#if CP_VERSION_MAJOR != 7 || CP_VERSION_MINOR != 0 || !CP_USE_DOUBLES
#error "Skulk needs Chipmunk2D 7.0 with doubles: check this file against the new version's private structs."
#endif

enum { ITERATIONS = 10, GROUND = 0, LOOK_AHEAD = 6 };
#define OVERLAP_LEFT_EACH_FRAME 0.85 /* at 60 frames a second */
#define SETTLED_SPEED 1e-3
#define MAX_SPIN 1e3
/* A correction smaller than this, in pixels a second, is not worth passing on to the neighbours. */
#define NEGLIGIBLE_SPEED 0.05
#define NUDGE 1e-7

typedef struct Piece {
  cpCircleShape circle;
  cpPolyShape polygon;
  struct cpSplittingPlane planes[SK_MAX_CORNERS];
} Piece;

typedef struct Touch {
  cpArbiter arbiter;
  struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
  size_t applied_at;
  SkContact *contact;
} Touch;

typedef union Constraint {
  cpConstraint base;
  cpPinJoint pin;
  cpPivotJoint pivot;
  cpDampedSpring spring;
} Constraint;

typedef struct Participant {
  cpBody body;
  uint32_t index;
  size_t changed_at; /* by a count of the impulses applied in this step */
} Participant;

typedef struct Correction {
  SkVec velocity;
  double spin;
} Correction;

/* The arrays of Chipmunk's structs hold one island at a time, so that they stay in the cache. */
typedef struct SkSolver {
  Piece pieces[2];
  Constraint blank_joints[3];
  SK_ARRAY(Participant) participants;
  SK_ARRAY(Touch) touches;

  SK_ARRAY(Constraint) constraints;
  SK_ARRAY(Correction) corrections; /* for the whole step */
  double bias, least_bounce;
} SkSolver;

static cpVect to_cp(SkVec v) { return cpv(v.x, v.y); }
static SkVec from_cp(cpVect v) { return sk_vec(v.x, v.y); }

SkSolver *sk_solver_new(SkMemory *memory) {
  SkSolver *solver = sk_mem_alloc(memory, sizeof *solver);
  if (!solver) return NULL;
  static const cpVect triangle[] = {{0, 0}, {1, 0}, {0, 1}};
  for (int i = 0; i < 2; i++) {
    Piece *piece = &solver->pieces[i];
    cpCircleShapeInit(&piece->circle, NULL, 1, cpvzero);
    cpPolyShapeInitRaw(&piece->polygon, NULL, 3, triangle, 0);
    piece->polygon.planes = piece->planes;
    piece->polygon.shape.hashid = (cpHashValue)(i + 1) * 64;
  }
  cpPinJointInit(&solver->blank_joints[SK_JOINT_PIN].pin, NULL, NULL, cpvzero, cpv(1, 0));
  cpPivotJointInit(&solver->blank_joints[SK_JOINT_PIVOT].pivot, NULL, NULL, cpvzero, cpvzero);
  cpDampedSpringInit(&solver->blank_joints[SK_JOINT_SPRING].spring, NULL, NULL, cpvzero, cpvzero, 1, 1, 1);
  return solver;
}

void sk_solver_free(SkMemory *memory, SkSolver *solver) {
  if (!solver) return;
  SK_RELEASE(memory, solver->participants);
  SK_RELEASE(memory, solver->touches);

  SK_RELEASE(memory, solver->constraints);
  SK_RELEASE(memory, solver->corrections);
  sk_mem_free(memory, solver, sizeof *solver);
}

static const cpShape *lay_out(Piece *piece, const SkShape *shape, cpVect at, double margin) {
  if (!shape->count) {
    piece->circle.tc = at;
    piece->circle.r = shape->radius + margin;
    piece->circle.shape.bb = cpBBNewForCircle(at, shape->radius);
    return &piece->circle.shape;
  }
  cpBB box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (int i = 0; i < shape->count; i++) {
    piece->planes[i].v0 = cpvadd(at, to_cp(shape->corners[i]));
    piece->planes[i].n = to_cp(shape->normals[(i ? i : shape->count) - 1]);
    box = cpBBExpand(box, piece->planes[i].v0);
  }
  piece->polygon.count = shape->count;
  piece->polygon.r = margin;
  piece->polygon.shape.bb = box;
  return &piece->polygon.shape;
}

/* With the body of `a` at the origin, so that far from the world's origin nothing is lost. The normal points from `a`
 * to `b`. */
static int collide(SkSolver *solver, const SkShape *a, cpVect place, const SkShape *b, cpVect offset, uint64_t key,
                   Touch *touch) {
  const cpShape *first = lay_out(&solver->pieces[0], a, place, SK_TOUCH_MARGIN);
  /* Chipmunk takes a point that lies exactly in line with an edge to be touching it, as round numbers often do. */
  if (a->count || b->count) offset = cpvadd(offset, cpv(0.618 * NUDGE, 0.414 * NUDGE));
  const cpShape *second = lay_out(&solver->pieces[1], b, offset, 0);
  if (cpvnear(cpBBCenter(first->bb), cpBBCenter(second->bb), 1e-6)) {
    /* Chipmunk parts concentric circles along x alone, and concentric polygons not at all. */
    second = lay_out(&solver->pieces[1], b, cpvadd(offset, cpvmult(cpvforangle((double)(sk_mix(key) >> 48)), 1e-3)), 0);
  }
  struct cpCollisionInfo info = cpCollide(first, second, 0, touch->points);
  bool swapped = info.a != first;
  touch->arbiter.n = swapped ? cpvneg(info.n) : info.n;
  for (int i = 0; swapped && i < info.count; i++) {
    cpVect on_b = touch->points[i].r1;
    touch->points[i].r1 = touch->points[i].r2;
    touch->points[i].r2 = on_b;
  }
  return info.count;
}

static double moment_of(const SkRig *rig) {
  if (rig->part_count) return rig->moment + rig->mass * sk_dot(rig->centre, rig->centre);
  if (!rig->shape.count) return cpMomentForCircle(rig->mass, 0, rig->shape.radius, cpvzero);
  cpVect corners[SK_MAX_CORNERS];
  for (int i = 0; i < rig->shape.count; i++) corners[i] = to_cp(rig->shape.corners[i]);
  return cpMomentForPoly(rig->mass, rig->shape.count, corners, cpvzero, 0);
}

/* Only the fields that Chipmunk's solver reads are filled. */
static void fill_body(cpBody *body, SkVec position, SkVec velocity) {
  body->m_inv = body->i_inv = body->w = body->w_bias = 0;
  body->p = to_cp(position);
  body->v = to_cp(velocity);
  body->v_bias = cpvzero;
}

static cpBody *take_part(SkPhysics *physics, uint32_t index) {
  SkSolver *solver = physics->solver;
  SkBody *body = sk_body(physics, index);
  if (body->solver_slot == SK_NONE) {
    body->solver_slot = (uint32_t)solver->participants.count++;
    Participant *joining = &solver->participants.items[body->solver_slot];
    joining->index = index;

    joining->changed_at = 0;
    fill_body(&joining->body, body->position, body->velocity);
    if (body->flags & SK_BODY_PUSHABLE) joining->body.m_inv = 1 / body->rig->mass;
    if (body->flags & SK_BODY_PUSHABLE && body->rig->rotates) {
      joining->body.i_inv = 1 / moment_of(body->rig);
      joining->body.w = sk_body_extra(physics, index)->spin;
    }
  }
  return &solver->participants.items[body->solver_slot].body;
}

static void start_from_last_step(Touch *touch, const SkContact *old) {
  touch->arbiter.state = old ? CP_ARBITER_STATE_NORMAL : CP_ARBITER_STATE_FIRST_COLLISION;
  for (int i = 0; i < touch->arbiter.count; i++) {
    struct cpContact *point = &touch->points[i];
    point->jnAcc = point->jtAcc = 0;
    for (uint32_t j = 0; old && j < old->count; j++) {
      if (old->features[j] != (uint32_t)point->hash) continue;
      point->jnAcc = old->impulses[j].x;
      point->jtAcc = old->impulses[j].y;
    }
  }
}

/* Whether a body pushes into another. One that has been doing so needs no look at its record of pushes. */
static bool pushes(SkPhysics *physics, uint32_t body, uint32_t other, SkVec normal, bool was_pushing) {
  SkVec velocity = sk_body(physics, body)->velocity;
  return was_pushing ? -sk_dot(velocity, normal) > SK_LEAST_PUSH
                     : sk_body_meets(physics, body, other, normal, velocity);
}

/* Of all the contacts that two bodies had, so that a push which passes from one part to the next is no new bump. */
static uint32_t pushing_before(const SkContacts *old, uint64_t key) {
  size_t first = 0;
  for (size_t end = old->count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (old->items[middle].key < key) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  uint32_t pushing = 0;
  for (; first < old->count && old->items[first].key == key; first++) pushing |= old->items[first].pushing;
  return pushing;
}

static void add_touch(SkPhysics *physics, SkKeyed pair, const SkContact *old, SkContact *contact) {
  SkSolver *solver = physics->solver;
  uint32_t index_a = sk_touch_first(pair), index_b = sk_touch_second(pair);
  uint16_t parts = sk_touch_parts(pair);
  const SkWall *wall = pair.key & SK_WALL_BIT ? &physics->walls.pieces.items[index_b] : NULL;
  if (wall) index_b = wall->body;
  const SkBody *a = sk_body(physics, index_a), *b = wall && index_b == SK_NONE ? NULL : sk_body(physics, index_b);
  SkShape turned[2];
  SkVec place = {0, 0}, offset = sk_sub(wall ? wall->position : b->position, a->position);
  const SkShape *shape_a = sk_body_part(a, parts >> 8, &turned[0], &place);
  const SkShape *shape_b = wall ? &wall->shape : sk_body_part(b, parts & 0xff, &turned[1], &offset);
  if (wall && !a->rig->rotates && sk_shape_meets_at_corner(shape_b, sk_sub(offset, place), shape_a, SK_WALL_TOLERANCE))
    return;

  Touch *touch = &solver->touches.items[solver->touches.count];
  cpArbiter *arbiter = &touch->arbiter;
  arbiter->count = collide(solver, shape_a, to_cp(place), shape_b, to_cp(offset), pair.key, touch);
  if (!arbiter->count) return;
  solver->touches.count++;
  SkVec normal = from_cp(arbiter->n);
  touch->contact = contact;
  *contact = (SkContact){
      .key = pair.key, .point = sk_add(a->position, from_cp(touch->points[0].r1)), .normal = normal, .parts = parts};

  arbiter->contacts = touch->points;
  arbiter->body_a = take_part(physics, index_a);
  arbiter->body_b = wall ? &solver->participants.items[GROUND].body : take_part(physics, index_b);
  for (int i = 0; i < arbiter->count; i++) {
    touch->points[i].r2 = cpvsub(touch->points[i].r2, cpvsub(arbiter->body_b->p, arbiter->body_a->p));
  }
  double closing = cpvdot(cpvsub(arbiter->body_a->v, arbiter->body_b->v), arbiter->n);
  arbiter->e = closing > solver->least_bounce ? a->rig->elasticity * (wall ? 1 : b->rig->elasticity) : 0;
  arbiter->u = a->rig->friction * (wall ? 1 : b->rig->friction);
  arbiter->surface_vr = cpvzero;
  start_from_last_step(touch, old);
  cpArbiterPreStep(arbiter, physics->dt, wall ? SK_TOUCH_MARGIN + NUDGE : SK_SLOP, solver->bias);

  if (closing <= 0) return;
  uint32_t before = old && !wall ? old->pushing : 0;
  if (!wall && (a->flags | b->flags) & SK_BODY_COMPOUND) before = pushing_before(&physics->old_contacts, pair.key);
  contact->pushing = pushes(physics, index_a, b ? b->id : 0, sk_sub(sk_vec(0, 0), normal), before & 1);
  if (!wall && pushes(physics, index_b, a->id, normal, before & 2)) contact->pushing |= 2;
}

static cpBody *joint_end(SkPhysics *physics, SkMember member) {
  cpBody *end = member.id ? take_part(physics, member.body) : &physics->solver->participants.items[GROUND].body;
  end->cog = cpvzero;
  end->transform = cpTransformIdentity;
  return end;
}

static void add_constraint(SkPhysics *physics, SkJoint *joint) {
  Constraint *constraint = &physics->solver->constraints.items[physics->solver->constraints.count];
  *constraint = physics->solver->blank_joints[joint->kind];
  cpBody *a = constraint->base.a = joint_end(physics, joint->a), *b = constraint->base.b = joint_end(physics, joint->b);
  SkVec ends[2];
  if (a->m_inv + b->m_inv == 0 || !sk_joint_ends(physics, joint, ends)) return;
  physics->solver->constraints.count++;
  constraint->base.userData = joint;
  cpVect anchor_a = cpvsub(to_cp(ends[0]), a->p), anchor_b = cpvsub(to_cp(ends[1]), b->p);
  constraint->base.maxBias = SK_MAX_SPEED;
  if (joint->kind == SK_JOINT_PIN) {
    constraint->pin.anchorA = anchor_a;
    constraint->pin.anchorB = anchor_b;
    constraint->pin.dist = joint->length;
    constraint->pin.jnAcc = joint->impulse.x;
  } else if (joint->kind == SK_JOINT_PIVOT) {
    constraint->pivot.anchorA = anchor_a;
    constraint->pivot.anchorB = anchor_b;
    constraint->pivot.jAcc = to_cp(joint->impulse);
  } else {
    constraint->spring.anchorA = anchor_a;
    constraint->spring.anchorB = anchor_b;
    constraint->spring.restLength = joint->length;
    /* A stiffer spring would overshoot more with every tick. */
    constraint->spring.stiffness = sk_min(joint->stiffness, 1 / ((a->m_inv + b->m_inv) * physics->dt * physics->dt));
    constraint->spring.damping = joint->damping;
  }
  constraint->base.klass->preStep(&constraint->base, physics->dt);
}

/* Most of a crowd settles in two or three passes. A touch is solved again only if one of its bodies has changed. */
static bool apply_if_disturbed(Touch *touch, size_t count, bool always) {
  Participant *a = (Participant *)touch->arbiter.body_a, *b = (Participant *)touch->arbiter.body_b;
  if (!always && touch->applied_at > a->changed_at && touch->applied_at > b->changed_at) return false;
  const struct cpContact *point = touch->points;
  double normal = point->jnAcc, tangent = point->jtAcc, bias = point->jBias;
  cpArbiterApplyImpulse(&touch->arbiter);
  bool exact = touch->arbiter.count == 1 && touch->arbiter.u == 0;
  touch->applied_at = exact ? count + 1 : 0;
  double change = fabs(point->jnAcc - normal) + fabs(point->jtAcc - tangent) + fabs(point->jBias - bias);
  if (exact && change <= NEGLIGIBLE_SPEED * point->nMass) return true;
  if (a->body.m_inv != 0) a->changed_at = count;
  if (b->body.m_inv != 0) b->changed_at = count;
  return true;
}

static void fetch_ahead(const SkPhysics *physics, size_t link) {
  SkKeyed pair = physics->touching.items[link];
  bool is_new = physics->links.items[link].earlier == SK_NONE || pair.key & SK_WALL_BIT;
  const uint32_t bodies[] = {sk_touch_first(pair),
                             pair.key & SK_WALL_BIT ? sk_touch_first(pair) : sk_touch_second(pair)};
  for (int i = 0; i < 2; i++) {
    SK_PREFETCH(sk_body(physics, bodies[i]));
    SK_PREFETCH(&sk_body(physics, bodies[i])->rig);
    if (is_new) SK_PREFETCH(sk_body_extra(physics, bodies[i]));
  }
}

static void iterate(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  bool jointed = solver->constraints.count > 0, disturbed = true;
  SK_EACH (Touch, touch, solver->touches) {
    touch->applied_at = 0;
    cpArbiterApplyCachedImpulse(&touch->arbiter, 1);
  }
  SK_EACH (Constraint, joint, solver->constraints) joint->base.klass->applyCachedImpulse(&joint->base, 1);
  size_t count = 0;
  for (int pass = 0; pass < ITERATIONS && disturbed; pass++) {
    disturbed = jointed;
    SK_EACH (Touch, touch, solver->touches) disturbed |= apply_if_disturbed(touch, count += 2, jointed);
    SK_EACH (Constraint, joint, solver->constraints) joint->base.klass->applyImpulse(&joint->base, physics->dt);
  }
}

/* Extreme masses and joints can overflow; nothing that is not a sane number leaves the solver. */
static double sane(double value, double limit) { return isnan(value) ? 0 : sk_clamp(value, -limit, limit); }
static SkVec sane_vector(cpVect v, double limit) { return sk_vec(sane(v.x, limit), sane(v.y, limit)); }

static void keep_results(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  const double largest_impulse = SK_MAX_SPEED * SK_MAX_MASS;
  SK_EACH (const Touch, touch, solver->touches) {
    SkContact *contact = touch->contact;
    contact->count = (uint16_t)touch->arbiter.count;
    for (uint32_t i = 0; i < contact->count; i++) {
      contact->features[i] = (uint32_t)touch->points[i].hash;
      /* Last step's bounce must not be applied again. */
      if (touch->arbiter.e == 0)
        contact->impulses[i] = sane_vector(cpv(touch->points[i].jnAcc, touch->points[i].jtAcc), largest_impulse);
    }
  }
  SK_EACH (const Constraint, constraint, solver->constraints) {
    SkJoint *joint = constraint->base.userData;
    if (joint->kind == SK_JOINT_PIN) joint->impulse.x = sane(constraint->pin.jnAcc, largest_impulse);
    if (joint->kind == SK_JOINT_PIVOT) joint->impulse = sane_vector(constraint->pivot.jAcc, largest_impulse);
  }
  for (size_t i = GROUND + 1; i < solver->participants.count; i++) {
    const Participant *solved = &solver->participants.items[i];
    SkBody *body = sk_body(physics, solved->index);
    body->velocity = sane_vector(solved->body.v, SK_MAX_SPEED);
    if (solved->body.i_inv != 0) sk_body_extra(physics, solved->index)->spin = sane(solved->body.w, MAX_SPIN);
    body->solver_slot = (uint32_t)solver->corrections.count++;
    solver->corrections.items[body->solver_slot] =
        (Correction){sane_vector(solved->body.v_bias, SK_MAX_SPEED), sane(solved->body.w_bias, MAX_SPIN)};
    sk_bits_add(&physics->awake, solved->index);
  }
}

static void solve_island(SkPhysics *physics, uint32_t first) {
  SkSolver *solver = physics->solver;
  const SkLink *links = physics->links.items;
  size_t size = links[first].size, touches = physics->touching.count;
  /* Chipmunk's structs point at each other, so no array may move once it is being filled. */
  if (!SK_RESERVE(physics->memory, solver->participants, size + 2) ||
      !SK_RESERVE(physics->memory, solver->touches, size) ||
      !SK_RESERVE(physics->memory, solver->constraints, physics->joints.count)) {
    return;
  }
  solver->touches.count = solver->constraints.count = 0;
  solver->participants.count = GROUND + 1;
  solver->participants.items[GROUND].changed_at = 0;
  fill_body(&solver->participants.items[GROUND].body, sk_vec(0, 0), sk_vec(0, 0));
  for (uint32_t link = first; link != SK_NONE; link = links[link].next) {
    if (link >= touches) {
      add_constraint(physics, &physics->joints.items[link - touches]);
      continue;
    }
    const SkContact *old = links[link].earlier == SK_NONE ? NULL : &physics->old_contacts.items[links[link].earlier];
    add_touch(physics, physics->touching.items[link], old, &physics->contacts.items[link]);
  }
  iterate(physics);
  keep_results(physics);
}

void sk_solver_run(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  const SkContacts old = physics->contacts;
  physics->contacts = physics->old_contacts;
  physics->old_contacts = old;
  physics->contacts.count = solver->corrections.count = 0;
  size_t touches = physics->touching.count, links = touches + physics->joints.count;
  if (links == 0 || !sk_islands_find(physics) || !SK_RESERVE(physics->memory, physics->contacts, touches) ||
      !SK_RESERVE(physics->memory, solver->corrections, links * 2)) {
    return;
  }
  solver->bias = 1 - pow(OVERLAP_LEFT_EACH_FRAME, 60 * physics->dt);
  solver->least_bounce =
      2 * sk_length(physics->gravity) * physics->dt + SETTLED_SPEED; /* or a resting ball would hop */
  SkContact *contacts = physics->contacts.items;
  for (size_t link = 0; link < touches; link++) contacts[link].count = 0;
  for (uint32_t link = 0; link < links; link++) {
    if (link + LOOK_AHEAD < touches) fetch_ahead(physics, link + LOOK_AHEAD);
    if (physics->links.items[link].size) solve_island(physics, link);
    if (link < touches && contacts[link].count) contacts[physics->contacts.count++] = contacts[link];
  }
}

SkVec sk_solver_correction(const SkPhysics *physics, const SkBody *body, double *spin) {
  SK_ASSERT(body->solver_slot < physics->solver->corrections.count);
  const Correction *correction = &physics->solver->corrections.items[body->solver_slot];
  *spin = correction->spin;
  return correction->velocity;
}
