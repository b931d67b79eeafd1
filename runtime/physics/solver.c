/* Chipmunk's narrow phase and impulse solver, run on the bodies that touch something in this step.
 *
 * Chipmunk's bodies, shapes, arbiters and constraints are laid out afresh each step in our own memory. With no cpSpace,
 * it allocates nothing and prints no banner. */
#include "physics/solver.h"
#include "base/hash.h"

enum { GROUND = 0 };
#define OVERLAP_LEFT_EACH_FRAME 0.85 /* at 60 frames a second */
#define GROUND_COSINE 0.5            /* of the steepest slope that gives a footing */

/* Of all numbers, only minus zero leaves every sum as it was. */
static const SkSolverCorrection no_correction = {{-0.0, -0.0}, -0.0};

SkSolver *sk_solver_new(SkMemory *memory) {
  SkSolver *solver = sk_mem_alloc(memory, sizeof *solver);
  if (!solver) return NULL;
  static const cpVect triangle[] = {{0, 0}, {1, 0}, {0, 1}};
  for (int i = 0; i < 2; i++) {
    SkSolverPiece *piece = &solver->pieces[i];
    cpCircleShapeInit(&piece->circle, NULL, 1, cpvzero);
    cpPolyShapeInitRaw(&piece->polygon, NULL, 3, triangle, 0);
    piece->polygon.planes = piece->planes;
    piece->polygon.shape.hashid = (cpHashValue)(i + 1) * 64;
  }
  return solver;
}

void sk_solver_free(SkMemory *memory, SkSolver *solver) {
  if (!solver) return;
  SK_RELEASE(memory, solver->participants);
  SK_RELEASE(memory, solver->touches);
  SK_RELEASE(memory, solver->corners);
  SK_RELEASE(memory, solver->earlier_ends);
  SK_RELEASE(memory, solver->constraints);
  SK_RELEASE(memory, solver->discs);
  SK_RELEASE(memory, solver->disc_touches);
  SK_RELEASE(memory, solver->disc_lists);
  SK_RELEASE(memory, solver->corrections);
  sk_mem_free(memory, solver, sizeof *solver);
}

static const cpShape *lay_out(SkSolverPiece *piece, const SkShape *shape, cpVect at, double margin) {
  if (!shape->count) {
    piece->circle.tc = at;
    piece->circle.r = shape->radius + margin;
    piece->circle.shape.bb = cpBBNewForCircle(at, shape->radius);
    return &piece->circle.shape;
  }
  cpBB box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (int i = 0; i < shape->count; i++) {
    piece->planes[i].v0 = cpvadd(at, sk_to_cp(shape->corners[i]));
    piece->planes[i].n = sk_to_cp(shape->normals[(i ? i : shape->count) - 1]);
    box = cpBBExpand(box, piece->planes[i].v0);
  }
  piece->polygon.count = shape->count;
  piece->polygon.r = margin;
  piece->polygon.shape.bb = box;
  return &piece->polygon.shape;
}

/* Where Chipmunk's search for the nearest edge would end, if `point` lies well in front of one. Or else 0. */
static cpCollisionID facing_edge(const SkShape *polygon, cpVect point) {
  for (int from = 0; from < polygon->count; from++) {
    int to = from + 1 < polygon->count ? from + 1 : 0;
    cpVect normal = sk_to_cp(polygon->normals[from]), along = cpvperp(normal);
    cpVect start = cpvsub(point, sk_to_cp(polygon->corners[from])), end = cpvsub(point, sk_to_cp(polygon->corners[to]));
    if (cpvdot(start, normal) > SK_SLOP && cpvdot(start, along) > SK_SLOP && cpvdot(end, along) < -SK_SLOP)
      return (cpCollisionID)from << 16 | (cpCollisionID)to;
  }
  return 0;
}

/* With the body of `a` at the origin, so that far from the world's origin nothing is lost. The normal points from `a`
 * to `b`. */
static int collide(SkSolver *solver, const SkShape *a, cpVect place, const SkShape *b, cpVect offset, uint64_t key,
                   SkSolverTouch *touch) {
  const cpShape *first = lay_out(&solver->pieces[0], a, place, SK_TOUCH_MARGIN);
  /* Chipmunk takes a point that lies exactly in line with an edge to be touching it, as round numbers often do. */
  if (a->count || b->count) offset = cpvadd(offset, cpv(0.618 * SK_NUDGE, 0.414 * SK_NUDGE));
  const cpShape *second = lay_out(&solver->pieces[1], b, offset, 0);
  if (cpvnear(cpBBCenter(first->bb), cpBBCenter(second->bb), 1e-6)) {
    /* Chipmunk parts concentric circles along x alone, and concentric polygons not at all. */
    second = lay_out(&solver->pieces[1], b, cpvadd(offset, cpvmult(cpvforangle((double)(sk_mix(key) >> 48)), 1e-3)), 0);
  }
  struct cpCollisionInfo info =
      cpCollide(first, second, a->count ? 0 : facing_edge(b, cpvsub(place, offset)), touch->points);
  bool swapped = info.a != first;
  touch->arbiter.n = swapped ? cpvneg(info.n) : info.n;
  for (int i = 0; swapped && i < info.count; i++) {
    cpVect on_b = touch->points[i].r1;
    touch->points[i].r1 = touch->points[i].r2;
    touch->points[i].r2 = on_b;
  }
  return info.count;
}

bool sk_disc_meets_wall(SkSolver *solver, const SkBody *body, const SkWall *wall, uint64_t key,
                        SkDiscMeeting *meeting) {
  SkSolverTouch touch;
  cpVect offset = sk_to_cp(sk_sub(wall->position, body->position));
  if (!collide(solver, &body->rig->shape, cpvzero, &wall->shape, offset, key, &touch)) return false;
  /* As add_touch() has it, with the ground's hub at the world's origin. */
  SkVec hub = sk_sub(sk_vec(0, 0), body->position);
  meeting->normal = sk_from_cp(touch.arbiter.n);
  meeting->arms[0] = sk_from_cp(touch.points->r1);
  meeting->arms[1] = sk_sub(sk_from_cp(touch.points->r2), hub);
  meeting->gap = sk_dot(sk_add(sk_sub(meeting->arms[1], meeting->arms[0]), hub), meeting->normal);
  return true;
}

/* Only the fields that Chipmunk's solver reads are filled. */
static void fill_body(cpBody *body, SkVec position, SkVec velocity) {
  body->m_inv = body->i_inv = body->w = body->w_bias = 0;
  body->p = sk_to_cp(position);
  body->v = sk_to_cp(velocity);
  body->v_bias = cpvzero;
}

static inline cpBody *take_part(SkPhysics *physics, uint32_t index) {
  SkSolver *solver = physics->solver;
  SkBody *body = sk_body(physics, index);
  if (body->solver_slot == SK_NONE) {
    body->solver_slot = (uint32_t)solver->participants.count++;
    SkSolverParticipant *joining = &solver->participants.items[body->solver_slot];
    joining->index = index;
    joining->last_end = SK_NONE;
    joining->changed_at = 0;
    fill_body(&joining->body, body->position, body->velocity);
    if (body->flags & SK_BODY_PUSHABLE) joining->body.m_inv = 1 / body->rig->mass;
    if (body->rig->rotates) {
      joining->body.p = cpvadd(joining->body.p, sk_to_cp(sk_body_hub(body)));
      joining->body.w = sk_body_spin(physics, index);
      if (body->flags & SK_BODY_PUSHABLE) joining->body.i_inv = 1 / body->rig->moment;
    }
  }
  return &solver->participants.items[body->solver_slot].body;
}

static void start_from_last_step(SkSolverTouch *touch, const SkContact *old) {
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

static double closing_at(const cpArbiter *arbiter, const struct cpContact *point) {
  return -normal_relative_velocity(arbiter->body_a, arbiter->body_b, point->r1, point->r2, arbiter->n);
}

/* Whether a body pushes at a touch, whose `normal` points at it. One that has been doing so needs no look at its record
 * of pushes. */
static inline bool pushes(SkPhysics *physics, const SkSolverTouch *touch, uint32_t body, uint32_t other, SkVec normal,
                          bool was_pushing) {
  const SkBody *pusher = sk_body(physics, body);
  if (pusher->flags & (SK_BODY_SIMPLE | SK_BODY_ROUND)) {
    if (-sk_dot(pusher->velocity, normal) <= SK_LEAST_PUSH) return false;
    if (was_pushing) return true;
  }
  cpVect middle = cpvlerp(touch->points[0].r1, touch->points[touch->arbiter.count - 1].r1, 0.5);
  const SkMeeting meeting = {body, other, normal, sk_from_cp(cpvadd(touch->arbiter.body_a->p, middle))};
  return was_pushing ? sk_meeting_speed(physics, &meeting, pusher->velocity) > SK_LEAST_PUSH
                     : sk_body_meets(physics, &meeting, pusher->velocity);
}

static bool is_closing(const SkSolverTouch *touch) {
  const cpArbiter *arbiter = &touch->arbiter;
  if (arbiter->body_a->w == 0 && arbiter->body_b->w == 0)
    return cpvdot(cpvsub(arbiter->body_a->v, arbiter->body_b->v), arbiter->n) > 0;
  return closing_at(arbiter, touch->points) + closing_at(arbiter, &touch->points[arbiter->count - 1]) > 0;
}

/* `b` is SK_NONE for a wall. A sweep reads a body's record of pushes, so that is kept up against whatever is `firm`. */
static void note_pushes(SkPhysics *physics, const SkSolverTouch *touch, const SkContact *old, uint32_t a, uint32_t b,
                        bool firm) {
  SkContact *contact = touch->contact;
  uint32_t before = old && !firm ? old->pushing : 0;
  if (!firm && (sk_body(physics, a)->flags | sk_body(physics, b)->flags) & SK_BODY_COMPOUND)
    before = pushing_before(&physics->old_contacts, contact->key);
  contact->pushing = pushes(physics, touch, a, b, sk_sub(sk_vec(0, 0), contact->normal), before & 1);
  if (!(contact->key & SK_WALL_BIT) && pushes(physics, touch, b, a, contact->normal, before & 2)) contact->pushing |= 2;
}

/* A bounce reverses the velocity with which they met, and not what gravity has added to that in this step. */
SK_NOINLINE static void set_bounce(const SkPhysics *physics, SkSolverTouch *touch, uint32_t a, uint32_t b,
                                   double elasticity) {
  cpArbiter *arbiter = &touch->arbiter;
  SkVec falls[] = {sk_body_fall(physics, a), b == SK_NONE ? sk_vec(0, 0) : sk_body_fall(physics, b)};
  double fallen = sk_dot(sk_sub(falls[0], falls[1]), sk_from_cp(arbiter->n));
  double least =
      2 * sk_max(sk_length(falls[0]), sk_length(falls[1])) + SK_SETTLED_SPEED; /* or a resting ball would hop */
  for (int i = 0; i < arbiter->count; i++) {
    if (closing_at(arbiter, &touch->points[i]) - fallen > least) arbiter->e = elasticity;
  }
  for (int i = 0; i < arbiter->count; i++)
    touch->points[i].bounce = arbiter->e * (fallen - closing_at(arbiter, &touch->points[i]));
}

/* Each touch has two ends. A participant's `last_end` leads through `earlier_ends` to all of its own. */
static bool list_ends(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  if (!SK_RESERVE(physics->memory, solver->earlier_ends, 2 * solver->touches.count)) return false;
  SK_EACH (SkSolverParticipant, participant, solver->participants) participant->last_end = SK_NONE;
  for (uint32_t end = 0; end < 2 * solver->touches.count; end++) {
    const cpArbiter *arbiter = &solver->touches.items[end / 2].arbiter;
    SkSolverParticipant *participant = (SkSolverParticipant *)(end % 2 ? arbiter->body_b : arbiter->body_a);
    solver->earlier_ends.items[end] = participant->last_end;
    participant->last_end = end;
  }
  return true;
}

/* Whether a body has a touch at `point` already. A corner there is then the seam between two flush things. */
SK_NOINLINE static bool touches_at(const SkSolver *solver, const SkBody *body, cpVect point, double reach) {
  if (!(body->flags & SK_BODY_PUSHABLE) || body->solver_slot == SK_NONE) return false;
  uint32_t end = solver->participants.items[body->solver_slot].last_end;
  for (; end != SK_NONE; end = solver->earlier_ends.items[end]) {
    const SkSolverTouch *touch = &solver->touches.items[end / 2];
    for (int i = 0; i < touch->arbiter.count; i++) {
      if (cpvnear(cpvadd(touch->arbiter.body_a->p, touch->points[i].r1), point, reach)) return true;
    }
  }
  return false;
}

static inline const SkShape *part_of(const SkBody *body, uint32_t part, SkShape *scratch, SkVec *at) {
  return body->flags & SK_BODY_ROUND ? &body->rig->shape : sk_body_part(body, part, scratch, at);
}

/* Whether a one-way thing holds up `body`: it is on top, and no deeper than one step can have brought it. */
SK_NOINLINE static bool rests_on_one_way(const SkPhysics *physics, uint32_t body, const SkBody *other, double gap,
                                         SkVec normal, bool did_before) {
  const SkBody *resting = sk_body(physics, body);
  double closing = sk_dot(sk_sub(other ? other->measured : sk_vec(0, 0), resting->measured), normal) * physics->dt;
  double deepest =
      sk_body_tolerance(resting) + SK_SLOP + (other && other->flags & SK_BODY_SOLID ? sk_max(0, closing) : 0);
  return sk_one_way_stops(physics, body, normal) && (did_before || gap >= -deepest);
}

/* Even in a rough island, most of a crowd's touches are of two smooth discs. This gives the numbers that add_touch()
 * would, without the terms that are zero. False for any other touch. */
static inline bool add_touch_of_discs(SkPhysics *physics, uint32_t link) {
  static const SkContact no_contact;
  SkSolver *solver = physics->solver;
  SkKeyed pair = physics->touching.items[link];
  if (pair.key & SK_WALL_BIT) return false;
  uint32_t index_a = sk_touch_first(pair), index_b = sk_touch_second(pair);
  const SkBody *a = sk_body(physics, index_a), *b = sk_body(physics, index_b);
  SkDiscMeeting meeting;
  if (!sk_are_smooth_discs(a, b)) return false;
  if (!sk_discs_meet(a, b, &meeting)) return true;

  SkSolverTouch *touch = &solver->touches.items[solver->touches.count++];
  cpArbiter *arbiter = &touch->arbiter;
  struct cpContact *point = arbiter->contacts = touch->points;
  bool firm = !(a->flags & b->flags & SK_BODY_PUSHABLE);
  arbiter->body_a = take_part(physics, index_a);
  arbiter->body_b = take_part(physics, index_b);
  arbiter->count = 1;
  arbiter->n = sk_to_cp(meeting.normal);
  arbiter->e = arbiter->u = point->bounce = point->jBias = 0;
  point->r1 = sk_to_cp(meeting.arms[0]);
  point->r2 = sk_to_cp(meeting.arms[1]);
  point->hash = 0;
  arbiter->surface_vr = cpvzero;
  point->nMass = point->tMass = 1 / (arbiter->body_a->m_inv + arbiter->body_b->m_inv);
  point->bias = sk_parting_speed(physics, meeting.gap, firm);
  touch->slides = true;
  touch->contact = &physics->contacts.items[link];
  *touch->contact = no_contact;
  touch->contact->key = pair.key;
  touch->contact->point = sk_add(a->position, meeting.arms[0]);
  touch->contact->normal = meeting.normal;
  uint32_t earlier = physics->links.items[link].earlier;
  const SkContact *old = earlier == SK_NONE ? NULL : &physics->old_contacts.items[earlier];
  start_from_last_step(touch, old);
  if (sk_dot(sk_sub(a->velocity, b->velocity), meeting.normal) > 0)
    note_pushes(physics, touch, old, index_a, index_b, firm);
  return true;
}

/* A touch of corner to corner is put off, and added with `put_off` once the others are known. */
SK_NOINLINE static void add_touch(SkPhysics *physics, uint32_t link, bool put_off) {
  SkSolver *solver = physics->solver;
  SkKeyed pair = physics->touching.items[link];
  uint32_t index_a = sk_touch_first(pair), index_b = sk_touch_second(pair),
           earlier = physics->links.items[link].earlier;
  uint16_t parts = sk_touch_parts(pair);
  const SkWall *wall = pair.key & SK_WALL_BIT ? &physics->walls.pieces.items[index_b] : NULL;
  if (wall) index_b = wall->body;
  const SkBody *a = sk_body(physics, index_a), *b = wall && index_b == SK_NONE ? NULL : sk_body(physics, index_b);
  SkShape turned[2];
  SkVec place = {0, 0}, offset = sk_sub(wall ? wall->position : b->position, a->position);
  const SkShape *shape_a = part_of(a, parts >> 8, &turned[0], &place);
  const SkShape *shape_b = wall ? &wall->shape : part_of(b, parts & 0xff, &turned[1], &offset);
  bool firm = wall || !(a->flags & b->flags & SK_BODY_PUSHABLE), cornered = shape_a->count && shape_b->count;
  if (firm && (wall ? wall->one_way : a->rig->one_way || b->rig->one_way)) {
    SkVec normal;
    double gap = sk_shape_gap(shape_a, sk_sub(place, offset), shape_b, &normal);
    bool a_rests = wall || b->rig->one_way;
    if (!rests_on_one_way(physics, a_rests ? index_a : index_b, a_rests ? b : a, gap,
                          sk_scale(normal, a_rests ? 1 : -1), earlier != SK_NONE))
      return;
  }
  double slop = firm ? sk_body_slop(wall || a->flags & SK_BODY_PUSHABLE ? a : b) : SK_SLOP;
  if (cornered && slop == 0 && sk_shape_meets_at_corner(shape_b, sk_sub(offset, place), shape_a, SK_WALL_TOLERANCE))
    return;

  SkSolverTouch *touch = &solver->touches.items[solver->touches.count];
  cpArbiter *arbiter = &touch->arbiter;
  arbiter->count = collide(solver, shape_a, sk_to_cp(place), shape_b, sk_to_cp(offset), pair.key, touch);
  if (!arbiter->count) return;
  cpVect point = cpvadd(sk_to_cp(a->position), touch->points[0].r1);
  if (cornered && slop > 0) {
    double seam = firm ? sk_body_tolerance(wall || a->flags & SK_BODY_PUSHABLE ? a : b)
                       : sk_min(SK_TURNING_TOLERANCE, sk_min(shape_a->thickness, shape_b->thickness) / 4);
    if (put_off && (touches_at(solver, a, point, 2 * seam) || (b && touches_at(solver, b, point, 2 * seam)))) return;
    if (!put_off && cpvnear(touch->points[0].r1, touch->points[arbiter->count - 1].r1, 2 * seam) &&
        sk_shape_meets_at_corner(shape_b, sk_sub(offset, place), shape_a, seam)) {
      SK_PUSH(physics->memory, solver->corners, link);
      return;
    }
  }
  solver->touches.count++;
  touch->contact = &physics->contacts.items[link];
  *touch->contact =
      (SkContact){.key = pair.key, .point = sk_from_cp(point), .normal = sk_from_cp(arbiter->n), .parts = parts};

  arbiter->contacts = touch->points;
  arbiter->body_a = take_part(physics, index_a);
  arbiter->body_b = wall ? &solver->participants.items[GROUND].body : take_part(physics, index_b);
  cpVect hub_a = cpvsub(arbiter->body_a->p, sk_to_cp(a->position));
  cpVect hub_b = cpvsub(arbiter->body_b->p, sk_to_cp(a->position));
  for (struct cpContact *at = touch->points, *end = at + arbiter->count; at < end; at++) {
    at->r1 = cpvsub(at->r1, hub_a);
    at->r2 = cpvsub(at->r2, hub_b);
  }
  arbiter->e = 0;
  arbiter->u = a->rig->friction * (b ? b->rig->friction : 1);
  arbiter->surface_vr = cpvzero;
  touch->slides = arbiter->count == 1 && arbiter->u == 0 && !a->rig->rotates && (wall || !b->rig->rotates);
  const SkContact *old = earlier == SK_NONE ? NULL : &physics->old_contacts.items[earlier];
  start_from_last_step(touch, old);
  cpArbiterPreStep(arbiter, physics->dt, sk_max(slop, SK_TOUCH_MARGIN + SK_NUDGE), solver->bias);
  double elasticity = a->rig->elasticity * (b ? b->rig->elasticity : 1);
  if (elasticity > 0) set_bounce(physics, touch, index_a, index_b, elasticity);
  if (is_closing(touch)) note_pushes(physics, touch, old, index_a, index_b, firm);
}

/* Those that lasted go first, so that a body that rides on one corner is not caught by the next tile's. */
SK_NOINLINE static void add_corners(SkPhysics *physics) {
  for (int fresh = 0; fresh < 2 && list_ends(physics); fresh++) {
    SK_EACH (const uint32_t, link, physics->solver->corners) {
      if ((physics->links.items[*link].earlier == SK_NONE) == fresh) add_touch(physics, *link, true);
    }
  }
}

static void ease_off(cpBody *solved, const SkBody *body, cpVect toward, double depth) {
  solved->v = sk_to_cp(sk_eased(sk_from_cp(solved->v), body, sk_from_cp(toward), depth));
}

static void ease_crowd(SkPhysics *physics) {
  SK_EACH (SkSolverTouch, touch, physics->solver->touches) {
    const cpArbiter *arbiter = &touch->arbiter;
    const SkSolverParticipant *a = (SkSolverParticipant *)arbiter->body_a, *b = (SkSolverParticipant *)arbiter->body_b;
    if (touch->contact->key & SK_WALL_BIT) continue;
    cpVect apart = cpvadd(cpvsub(touch->points[0].r1, touch->points[0].r2), cpvsub(a->body.p, b->body.p));
    double depth = cpvdot(apart, arbiter->n);
    ease_off(arbiter->body_a, sk_body(physics, a->index), arbiter->n, depth);
    ease_off(arbiter->body_b, sk_body(physics, b->index), cpvneg(arbiter->n), depth);
  }
}

static void add_constraint(SkPhysics *physics, SkJoint *joint) {
  SkSolver *solver = physics->solver;
  cpBody *a = take_part(physics, joint->a.body);
  cpBody *b = joint->b.id ? take_part(physics, joint->b.body) : &solver->participants.items[GROUND].body;
  if (sk_constraint_prepare(&solver->constraints.items[solver->constraints.count], physics, joint, a, b))
    solver->constraints.count++;
}

/* `way` leads from the body to the `ground`, on which they touch at `arm`. */
static void find_footing(SkPhysics *physics, const cpBody *solved, const cpBody *ground, cpVect arm, cpVect way,
                         bool grips) {
  if (solved->m_inv == 0) return;
  uint32_t index = ((const SkSolverParticipant *)solved)->index;
  SkBodyExtra *extra = sk_body_extra(physics, index);
  SkVec pull = sk_body_pull(physics, index);
  if (sk_body(physics, index)->flags & SK_BODY_SIMPLE ||
      sk_dot(pull, sk_from_cp(way)) <= GROUND_COSINE * sk_length(pull))
    return;
  if (!grips && extra->footing == SK_FOOTING_FIRM) return;
  extra->footing = grips ? SK_FOOTING_FIRM : SK_FOOTING_SLIPPERY;
  extra->ground = sk_sane_vector(grips ? cpvadd(ground->v, cpvmult(cpvperp(arm), ground->w)) : cpvzero, SK_MAX_SPEED);
}

static void find_footings(SkPhysics *physics) {
  SK_EACH (const SkSolverTouch, touch, physics->solver->touches) {
    const cpArbiter *arbiter = &touch->arbiter;
    if (touch->points[0].jnAcc + touch->points[arbiter->count - 1].jnAcc <= 0) continue;
    find_footing(physics, arbiter->body_a, arbiter->body_b, touch->points[0].r2, arbiter->n, arbiter->u > 0);
    find_footing(physics, arbiter->body_b, arbiter->body_a, touch->points[0].r1, cpvneg(arbiter->n), arbiter->u > 0);
  }
}

static void keep_results(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  SK_EACH (const SkSolverTouch, touch, solver->touches) {
    SkContact *contact = touch->contact;
    contact->count = (uint16_t)touch->arbiter.count;
    for (uint32_t i = 0; i < contact->count; i++) {
      contact->features[i] = (uint32_t)touch->points[i].hash;
      /* Last step's bounce must not be applied again. */
      if (touch->arbiter.e == 0)
        contact->impulses[i] = sk_sane_vector(cpv(touch->points[i].jnAcc, touch->points[i].jtAcc), SK_LARGEST_IMPULSE);
    }
  }
  SK_EACH (SkConstraint, constraint, solver->constraints) sk_constraint_finish(constraint, physics->dt);
  if (physics->gravity.x != 0 || physics->gravity.y != 0) find_footings(physics);
  for (size_t i = GROUND + 1; i < solver->participants.count; i++) {
    const SkSolverParticipant *solved = &solver->participants.items[i];
    SkBody *body = sk_body(physics, solved->index);
    body->velocity = sk_sane_vector(solved->body.v, SK_MAX_SPEED);
    if (solved->body.i_inv != 0) sk_body_extra(physics, solved->index)->spin = sk_sane(solved->body.w, SK_MAX_SPIN);
    body->solver_slot = (uint32_t)solver->corrections.count++;
    solver->corrections.items[body->solver_slot] = (SkSolverCorrection){
        sk_sane_vector(solved->body.v_bias, SK_MAX_SPEED), sk_sane(solved->body.w_bias, SK_MAX_SPIN)};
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
  solver->touches.count = solver->corners.count = solver->constraints.count = 0;
  solver->participants.count = GROUND + 1;
  solver->participants.items[GROUND].changed_at = 0;
  fill_body(&solver->participants.items[GROUND].body, sk_vec(0, 0), sk_vec(0, 0));
  uint32_t link = first;
  for (; link < touches; link = links[link].next) {
    if (!add_touch_of_discs(physics, link)) add_touch(physics, link, false);
  }
  if (solver->corners.count) add_corners(physics);
  for (; link != SK_NONE; link = links[link].next) add_constraint(physics, &physics->joints.items[link - touches]);
  if (solver->touches.count >= SK_CROWD_TOUCHES) ease_crowd(physics);
  sk_solver_iterate(physics);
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
      !SK_RESERVE(physics->memory, solver->corrections, links * 2 + 1)) {
    return;
  }
  solver->bias = 1 - pow(OVERLAP_LEFT_EACH_FRAME, 60 * physics->dt);
  SkContact *contacts = physics->contacts.items;
  if (!sk_discs_solve(physics)) return;
  for (uint32_t link = 0; link < links; link++) {
    if (physics->links.items[link].is_rough) solve_island(physics, link);
    if (link < touches && contacts[link].count && physics->contacts.count++ != link)
      contacts[physics->contacts.count - 1] = contacts[link];
  }
  solver->corrections.items[solver->corrections.count] = no_correction;
}

SkVec sk_solver_correction(const SkPhysics *physics, const SkBody *body, double *spin) {
  SK_ASSERT(body->solver_slot < physics->solver->corrections.count);
  const SkSolverCorrection *correction = &physics->solver->corrections.items[body->solver_slot];
  *spin = correction->spin;
  return correction->velocity;
}

SkCorrections sk_solver_corrections(const SkPhysics *physics) {
  uint32_t count = (uint32_t)physics->solver->corrections.count;
  return (SkCorrections){count ? physics->solver->corrections.items : &no_correction, count};
}
