/* What the host asks about shapes and places. */
#include "physics/probes.h"

#include "world/world.h"

static bool is_size(double size) { return size >= SK_MIN_SIZE && size <= SK_MAX_SIZE; }

static bool take_points(skulk_world *world, const skulk_probe *asked, SkRig *draft) {
  if (!sk_require_argument(world, asked->points && asked->point_count >= 3 && asked->point_count <= SK_MAX_BODY_POINTS,
                           "a probe's polygon must have from 3 to 64 points"))
    return false;
  for (size_t i = 0; i < asked->point_count; i++) {
    if (!sk_require_point(world, asked->points[i].x, asked->points[i].y)) return false;
  }
  size_t pieces = sk_parts_of_outline(asked->points, asked->point_count, sk_draft_parts(draft), SK_MAX_BODY_PARTS);
  SK_ASSERT(pieces <= SK_MAX_BODY_PARTS);
  if (pieces > 1) draft->all_parts = draft->part_count = (uint32_t)pieces;
  return pieces > 1 || sk_require_argument(world, sk_shape_hull(&draft->shape, asked->points, asked->point_count),
                                           "a probe's points must enclose an area");
}

static bool take_shape(skulk_world *world, const skulk_probe *asked, SkProbe *probe) {
  bool round = asked->radius != 0, boxed = asked->w != 0 || asked->h != 0, drawn = asked->points || asked->point_count;
  if (!sk_require_argument(world, round + boxed + drawn + (asked->body != 0) <= 1,
                           "a probe has one shape at most: radius, or w and h, or points, or body") ||
      !sk_require_argument(world,
                           (!round || is_size(asked->radius)) && (!boxed || (is_size(asked->w) && is_size(asked->h))),
                           "a probe's radius, w and h must be from 0.01 to 1e8") ||
      !sk_require_argument(world, sk_within(asked->angle, SK_MAX_ANGLE), "a probe's angle must be from -1e9 to 1e9")) {
    return false;
  }
  if (asked->body) {
    const SkAgent *agent = sk_require_actor(world, asked->body);
    if (agent) sk_probe_as_body(probe, agent->actor.body);
    return agent;
  }
  SkRig *draft = sk_rig_draft(probe->physics);
  if (!draft || (drawn && !take_points(world, asked, draft))) return false;
  if (round) sk_shape_circle(&draft->shape, asked->radius);
  if (boxed) sk_shape_box(&draft->shape, asked->w, asked->h);
  sk_probe_as_draft(probe, draft, asked->angle);
  return true;
}

typedef struct Question {
  SkProbe probe;
  bool filtered, tag_is_unknown;
} Question;

static bool take_question(skulk_world *world, const skulk_probe *given, double x, double y, Question *question) {
  skulk_probe asked;
  SkProbe *probe = &question->probe;
  *probe = sk_probe_new(&world->stage->sim.physics);
  if (!sk_require_argument(world, given, "the probe is null") ||
      !sk_read_options(&world->error, &asked, sizeof asked, given, "skulk_probe") || !sk_require_point(world, x, y) ||
      !take_shape(world, &asked, probe) ||
      !sk_require_argument(world, !asked.tag || !asked.stops, "a probe has `tag` or `stops`, and not both")) {
    return false;
  }
  const SkAgent *mover = asked.stops ? sk_require_actor(world, asked.stops) : NULL;
  question->filtered = asked.tag || asked.stops;
  if (question->filtered) probe->mover = mover ? mover->actor.body : SK_NONE;
  if (asked.tag) probe->tag = sk_name_find(&world->stage->names, asked.tag);
  question->tag_is_unknown = asked.tag && !probe->tag;
  return mover || !asked.stops;
}

static bool report_hit(const SkPhysics *physics, const SkRayHit *found, SkVec from, SkVec to, skulk_hit *hit) {
  SkVec at = sk_lerp(from, to, found->impact.at), normal = found->impact.normal;
  skulk_actor actor = found->body == SK_NONE ? 0 : sk_body(physics, found->body)->id;
  if (hit) *hit = (skulk_hit){actor, at.x, at.y, normal.x, normal.y, sk_distance(from, at)};
  return true;
}

static const skulk_actor *report_found(skulk_world *world, bool valid, bool any, size_t *count) {
  const SkPhysics *physics = &world->stage->sim.physics;
  world->near.count = 0;
  for (size_t i = 0; any && i < physics->found.count; i++)
    SK_PUSH(&world->memory, world->near, sk_body(physics, (uint32_t)physics->found.items[i].number)->id);
  *count = world->near.count;
  sk_leave(world, valid);
  return world->near.items;
}

const skulk_actor *skulk_near(skulk_world *world, double x, double y, double radius, const char *text, size_t *count) {
  if (count) *count = 0;
  if (!count || sk_enter(world, SK_READS)) return NULL;
  SkName tag = text ? sk_name_find(&world->stage->names, text) : 0;
  bool valid = sk_require_point(world, x, y) &&
               sk_require_argument(world, radius >= 0 && radius <= SK_MAX_SIZE, "the radius must be from 0 to 1e8");
  bool any = valid && (tag || !text);
  if (any) sk_find_near(&world->stage->sim.physics, sk_vec(x, y), radius, tag);
  return report_found(world, valid, any, count);
}

bool skulk_raycast(skulk_world *world, double x1, double y1, double x2, double y2, const char *text, skulk_hit *hit) {
  if (sk_enter(world, SK_READS)) return false;
  SkPhysics *physics = &world->stage->sim.physics;
  SkVec from = {x1, y1}, to = {x2, y2};
  SkName tag = text ? sk_name_find(&world->stage->names, text) : 0;
  SkRayHit found;
  bool valid = sk_require_point(world, x1, y1) && sk_require_point(world, x2, y2);
  bool met = valid && sk_raycast(physics, from, to, tag, SK_NONE, &found) && report_hit(physics, &found, from, to, hit);
  sk_leave(world, valid);
  return met;
}

bool skulk_shapecast(skulk_world *world, const skulk_probe *probe, double x1, double y1, double x2, double y2,
                     skulk_hit *hit) {
  if (sk_enter(world, SK_READS)) return false;
  SkVec from = {x1, y1}, to = {x2, y2};
  Question question;
  SkRayHit found;
  bool valid = take_question(world, probe, x1, y1, &question) && sk_require_point(world, x2, y2);
  bool met = valid && sk_probe_cast(&question.probe, from, sk_sub(to, from), &found) &&
             report_hit(question.probe.physics, &found, from, to, hit);
  sk_leave(world, valid);
  return met;
}

const skulk_actor *skulk_overlapping(skulk_world *world, const skulk_probe *probe, double x, double y, size_t *count) {
  if (count) *count = 0;
  if (!count || sk_enter(world, SK_READS)) return NULL;
  Question question;
  bool valid = take_question(world, probe, x, y, &question), any = valid && !question.tag_is_unknown;
  if (any && !question.filtered) question.probe.mover = SK_NONE;
  if (any) sk_probe_overlaps(&question.probe, sk_vec(x, y));
  return report_found(world, valid, any, count);
}

bool skulk_nearest_free(skulk_world *world, const skulk_probe *probe, double x, double y, double within,
                        skulk_point *place) {
  if (sk_enter(world, SK_READS)) return false;
  Question question;
  SkVec best;
  bool valid = take_question(world, probe, x, y, &question) &&
               sk_require_argument(world, within >= 0 && within <= SK_MAX_SIZE, "the distance must be from 0 to 1e8");
  bool found = valid && sk_probe_nearest_free(&question.probe, sk_vec(x, y), within, &best);
  if (found && place) *place = best;
  sk_leave(world, valid);
  return found;
}
