/* Telling the start of a push from its going on, and working out how hard it struck. */
#include "physics/internal.h"

/* A push starts when this much of the velocity goes into the surface, and lasts while any does. */
#define PUSH_STARTS 0.02
#define SAME_WALL_COSINE 0.9

/* The speed that a unit of impulse gives a body at the point where it meets another. */
static double give_of(const SkBody *body, const SkMeeting *meeting) {
  double give = 1 / body->rig->mass;
  if (!body->rig->rotates) return give;
  double lever = sk_cross(sk_sub(sk_sub(meeting->point, body->position), sk_body_hub(body)), meeting->normal);
  return give + lever * lever / body->rig->moment;
}

/* What the two would exchange if they were alone. The solver cannot say: it sees a swept body only in the next step,
 * and one that is not solid never. */
static double impulse_of(const SkPhysics *physics, const SkMeeting *meeting) {
  const SkBody *body = sk_body(physics, meeting->body);
  double closing = sk_meeting_speed(physics, meeting, body->velocity), elasticity = body->rig->elasticity;
  double give = body->flags & SK_BODY_PUSHABLE ? give_of(body, meeting) : 0;
  if (meeting->other != SK_NONE) {
    const SkBody *other = sk_body(physics, meeting->other);
    const SkMeeting reverse = {meeting->other, meeting->body, sk_scale(meeting->normal, -1), meeting->point};
    closing += sk_meeting_speed(physics, &reverse, other->velocity);
    elasticity *= other->rig->elasticity;
    if (other->flags & SK_BODY_PUSHABLE) give += give_of(other, meeting);
  }
  return sk_clamp((1 + elasticity) * closing / (give > 0 ? give : 1 / body->rig->mass), 0, SK_LARGEST_IMPULSE);
}

bool sk_body_meets(SkPhysics *physics, const SkMeeting *meeting, SkVec velocity) {
  double into = sk_meeting_speed(physics, meeting, velocity);
  if (into <= SK_LEAST_PUSH) return false;
  uint32_t other = meeting->other == SK_NONE ? 0 : sk_body(physics, meeting->other)->id;
  SkVec normal = meeting->normal;
  SkPush *pushes = sk_body_extra(physics, meeting->body)->pushes, *vacant = NULL;
  SkPush now = {other, physics->step, (float)normal.x, (float)normal.y};
  for (SkPush *push = pushes; push < pushes + SK_PUSHES; push++) {
    if (push->step == 0 || physics->step - push->step > 1) {
      vacant = push;
    } else if (push->other == other && (other || sk_dot(normal, sk_vec(push->nx, push->ny)) > SAME_WALL_COSINE)) {
      *push = now;
      return true;
    }
  }
  if (!vacant || into * into <= PUSH_STARTS * PUSH_STARTS * sk_dot(velocity, velocity)) return false;
  *vacant = now;
  SK_PUSH(physics->memory, physics->bumps,
          (SkBump){meeting->body, other, {normal, meeting->point, impulse_of(physics, meeting)}});
  return true;
}

/* The corners of a polygon that lie farthest along `way`: how far that is, and their span across it. */
typedef struct Face {
  double reach, from, to;
} Face;

static Face face_toward(const SkShape *shape, SkVec at, SkVec way, SkVec across) {
  Face face = {-INFINITY, INFINITY, -INFINITY};
  for (int i = 0; i < shape->count; i++) face.reach = sk_max(face.reach, sk_dot(shape->corners[i], way));
  for (int i = 0; i < shape->count; i++) {
    if (sk_dot(shape->corners[i], way) < face.reach - SK_SLOP) continue;
    double place = sk_dot(sk_add(at, shape->corners[i]), across);
    face.from = sk_min(face.from, place);
    face.to = sk_max(face.to, place);
  }
  return face;
}

SkVec sk_meeting_point(const SkShape *a, SkVec offset, const SkShape *b, SkVec normal) {
  SkVec way = sk_scale(normal, -1), across = {-normal.y, normal.x};
  if (!a->count) return sk_scale(way, a->radius);
  if (!b->count) return sk_sub(sk_scale(normal, b->radius), offset);
  Face ours = face_toward(a, sk_vec(0, 0), way, across), theirs = face_toward(b, sk_scale(offset, -1), normal, across);
  double middle = (sk_max(ours.from, theirs.from) + sk_min(ours.to, theirs.to)) / 2;
  return sk_add(sk_scale(way, ours.reach), sk_scale(across, sk_clamp(middle, ours.from, ours.to)));
}
