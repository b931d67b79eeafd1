#include "physics/probes.h"

#include "physics/internal.h"
#include "physics/search.h"

enum { SEARCH_WORK = 60, CANDIDATE_WORK = 4, GAP_WORK = 20, SWEEP_WORK = 60, FEW_KINEMATIC = 64, PUSHES = 4 };
#define PLACE_TOLERANCE 0.25

static const SkShape point_shape = {0};

SkProbe sk_probe_new(SkPhysics *physics) {
  return (SkProbe){physics, sk_form_of(&point_shape), SK_NONE, SK_NONE, .most_work = INT64_MAX};
}

void sk_probe_as_body(SkProbe *probe, uint32_t body) {
  probe->form = sk_body_form(sk_body(probe->physics, body));
  probe->self = probe->mover = body;
}

void sk_probe_as_draft(SkProbe *probe, SkRig *draft, double angle) {
  draft->rotates = angle != 0;
  sk_rig_finish(draft);
  probe->form = sk_rig_form(draft, sk_heading(angle));
}

static bool has_given_up(const SkProbe *probe) { return probe->work > probe->most_work; }

/* ---- Going through what lies in a box, shape against shape ---- */

/* One of the probe's shapes, and one of a wall's or a body's. */
typedef struct Meeting {
  const SkShape *own, *other;
  SkVec offset;   /* of the probe's */
  uint32_t body;  /* SK_NONE for a wall */
  uint64_t order; /* to settle ties */
  bool one_way;
} Meeting;

typedef struct Scan {
  SkProbe *probe;
  SkVec from, travel;
  bool (*wants_wall)(const SkProbe *probe, const SkWall *wall); /* or null for none */
  bool (*wants_body)(const SkProbe *probe, uint32_t body);
  void (*meet)(struct Scan *scan, const Meeting *meeting);
  SkBox swept;
  /* The best so far. */
  double score;
  uint64_t order;
  SkRayHit hit;
} Scan;

static double distance_from_way(SkVec point, SkVec travel) {
  double along = sk_dot(point, travel), squared = sk_dot(travel, travel);
  return sk_distance(point, sk_scale(travel, squared > 0 ? sk_clamp(along / squared, 0, 1) : 0));
}

static void scan_form(Scan *scan, const SkForm *form, SkVec position, uint32_t body, uint64_t order, bool one_way) {
  const SkForm *own = &scan->probe->form;
  SkShape turned[2];
  for (uint32_t i = 0; i < sk_form_size(own); i++) {
    SkVec place = sk_add(sk_sub(scan->from, position), sk_form_place(own, i));
    for (uint32_t j = 0; j < sk_form_size(form); j++) {
      SkVec offset = sk_sub(place, sk_form_place(form, j));
      scan->probe->work += CANDIDATE_WORK;
      if (distance_from_way(sk_scale(offset, -1), scan->travel) >
          sk_form_unturned(own, i)->radius + sk_form_unturned(form, j)->radius)
        continue;
      scan->probe->work += GAP_WORK;
      scan->meet(scan, &(Meeting){sk_form_shape(own, i, &turned[0]), sk_form_shape(form, j, &turned[1]), offset, body,
                                  order, one_way});
    }
  }
}

/* A static body's pieces are left to scan_body(). */
static double scan_wall(void *user, const SkWall *wall) {
  Scan *scan = user;
  SkForm form = sk_form_of(&wall->shape);
  scan->probe->work += CANDIDATE_WORK;
  if (wall->body == SK_NONE && scan->wants_wall(scan->probe, wall))
    scan_form(scan, &form, wall->position, SK_NONE, wall->serial, wall->one_way);
  return has_given_up(scan->probe) ? -1 : 1;
}

static bool scan_body(void *user, uint32_t index) {
  Scan *scan = user;
  const SkBody *body = sk_body(scan->probe->physics, index);
  if (has_given_up(scan->probe)) return false;
  if (!(body->flags & SK_BODY_SHAPED) || !sk_box_overlaps(scan->swept, sk_body_box(body))) return true;
  if (index == scan->probe->self || !scan->wants_body(scan->probe, index)) return true;
  SkForm form = sk_body_form(body);
  scan_form(scan, &form, body->position, index, sk_join(1, body->id), body->rig->one_way);
  return true;
}

static void begin_scan(Scan *scan) {
  const SkForm *form = &scan->probe->form;
  scan->swept = sk_box_union(sk_form_box(form, scan->from), sk_form_box(form, sk_add(scan->from, scan->travel)));
  scan->order = UINT64_MAX;
}

static void scan_stretch(Scan *scan, double fraction) {
  SkProbe *probe = scan->probe;
  SkPhysics *physics = probe->physics;
  uint64_t before = physics->work;
  sk_search(physics, sk_lane_of(sk_form_box(&probe->form, scan->from), sk_scale(scan->travel, fraction)), probe->tag);
  probe->work += (int64_t)(physics->work - before);
  SK_EACH (const uint32_t, body, physics->candidates) scan_body(scan, *body);
}

static void scan_bodies(Scan *scan) {
  double done = 0;
  do {
    done = sk_search_stretch(scan->probe->physics, scan->travel, scan->probe->tag, done);
    scan_stretch(scan, done);
  } while (done < 1 && done < scan->score && !has_given_up(scan->probe));
}

static void run_scan(Scan *scan) {
  SkProbe *probe = scan->probe;
  begin_scan(scan);
  probe->work += SEARCH_WORK;
  if (scan->wants_wall)
    sk_walls_visit(&probe->physics->walls, sk_form_box(&probe->form, scan->from), scan->travel, scan_wall, scan);
  if (scan->wants_body) scan_bodies(scan);
}

static void offer(Scan *scan, const Meeting *meeting, double score, SkImpact impact) {
  if (score > scan->score || (score == scan->score && meeting->order >= scan->order)) return;
  scan->score = score;
  scan->order = meeting->order;
  scan->hit = (SkRayHit){meeting->body, impact};
}

/* ---- Casts and overlaps ---- */

static bool wall_stops(const SkProbe *probe, const SkWall *wall) {
  return probe->mover == SK_NONE ? !wall->blocks : sk_wall_stops(probe->physics, wall, probe->mover);
}

static bool passes_filter(const SkProbe *probe, uint32_t body) {
  if (probe->mover != SK_NONE) return sk_body_stops(probe->physics, body, probe->mover);
  return !probe->tag || sk_tags_have(sk_body_extra(probe->physics, body)->tags, probe->tag);
}

/* It may graze, as a body may, and so goes along a row of flush walls. */
static void sweep_at(Scan *scan, const Meeting *meeting) {
  SkImpact deep, touch;
  double gap = sk_shape_gap(meeting->own, meeting->offset, meeting->other, &deep.normal);
  double grazing = sk_min(SK_WALL_TOLERANCE, meeting->own->thickness / 2);
  scan->probe->work += SWEEP_WORK;
  if (!sk_shape_sweep(meeting->own, meeting->offset, scan->travel, meeting->other, sk_min(gap, -grazing), &deep))
    return;
  if (gap <= 0 || !sk_shape_sweep(meeting->own, meeting->offset, scan->travel, meeting->other, 0, &touch))
    touch = (SkImpact){gap <= 0 ? 0 : deep.at, deep.normal};
  const SkProbe *probe = scan->probe;
  if (meeting->one_way && probe->mover != SK_NONE &&
      (gap < -grazing || !sk_one_way_stops(probe->physics, probe->mover, touch.normal)))
    return;
  offer(scan, meeting, touch.at, touch);
}

bool sk_probe_cast(SkProbe *probe, SkVec from, SkVec travel, SkRayHit *hit) {
  Scan scan = {probe,    from,      travel, wall_stops, probe->tag || probe->mover != SK_NONE ? passes_filter : NULL,
               sweep_at, .score = 1};
  run_scan(&scan);
  *hit = scan.hit;
  return scan.order != UINT64_MAX;
}

static bool is_kinematic_stop(const SkProbe *probe, uint32_t body) {
  return sk_body(probe->physics, body)->rig->type == SK_KINEMATIC && passes_filter(probe, body);
}

bool sk_probe_cast_at_kinematic(SkProbe *probe, SkVec from, SkVec travel, SkRayHit *hit) {
  const SkMap *kinematic = &probe->physics->kinematic;
  Scan scan = {probe, from, travel, NULL, is_kinematic_stop, sweep_at, .score = 1};
  begin_scan(&scan);
  if (kinematic->count > FEW_KINEMATIC) {
    scan_bodies(&scan);
  } else if (kinematic->capacity > (size_t)16 * FEW_KINEMATIC) {
    sk_grid_visit(&probe->physics->solids, sk_bounds_of(scan.swept), scan_body, &scan);
  } else {
    SK_EACH_ENTRY (entry, *kinematic) scan_body(&scan, (uint32_t)entry->number);
  }
  *hit = scan.hit;
  return scan.order != UINT64_MAX;
}

static void note_overlap(Scan *scan, const Meeting *meeting) {
  SkPhysics *physics = scan->probe->physics;
  SkVec normal;
  if (meeting->order == scan->order || sk_shape_gap(meeting->own, meeting->offset, meeting->other, &normal) >= 0)
    return;
  scan->order = meeting->order;
  SK_PUSH(physics->memory, physics->found, (SkKeyed){sk_body(physics, meeting->body)->id, {meeting->body}});
}

void sk_probe_overlaps(SkProbe *probe, SkVec at) {
  probe->physics->found.count = 0;
  run_scan(&(Scan){probe, at, .wants_body = passes_filter, .meet = note_overlap});
  sk_sort_found(probe->physics, at);
}

/* ---- Free places ---- */

static bool wall_takes_room(const SkProbe *probe, const SkWall *wall) {
  if (probe->self == SK_NONE) return true;
  const SkPhysics *physics = probe->physics;
  const SkRig *rig = sk_body(physics, probe->self)->rig;
  if (wall->blocks && !sk_tags_have(sk_body_extra(physics, probe->self)->tags, wall->blocks)) return false;
  if (rig->collides) return rig->hits_walls;
  return !rig->ignores || !sk_tags_have(rig->ignores, sk_name_find(physics->names, "wall"));
}

static bool body_takes_room(const SkProbe *probe, uint32_t body) {
  return sk_body(probe->physics, body)->rig->solid &&
         (probe->self == SK_NONE || sk_bodies_accept(probe->physics, probe->self, body));
}

/* Scores how much deeper it is than a body at rest may be, and keeps the whole depth in the impact. */
static void measure_depth(Scan *scan, const Meeting *meeting) {
  SkVec normal;
  double gap = sk_shape_gap(meeting->own, meeting->offset, meeting->other, &normal);
  double allowed = sk_min(SK_WALL_TOLERANCE + (meeting->body == SK_NONE ? 0 : SK_SLOP), meeting->own->thickness / 2);
  if (gap + allowed < 0 || (gap == 0 && allowed == 0)) offer(scan, meeting, gap + allowed, (SkImpact){-gap, normal});
}

/* How far from `at` every place is sure to be taken, and the move that undoes the worst overlap. False if it is free.
 */
static bool is_taken(SkProbe *probe, SkVec at, double *radius, SkVec *way_out) {
  Scan scan = {probe, at, .wants_wall = wall_takes_room, .wants_body = body_takes_room, .meet = measure_depth};
  run_scan(&scan);
  *radius = -scan.score;
  *way_out = sk_scale(scan.hit.impact.normal, scan.hit.impact.at);
  return scan.order != UINT64_MAX;
}

typedef struct PlaceSearch {
  SkProbe *probe;
  SkVec origin, best;
  double reach; /* to the best place, or as far as it may look */
  bool found;
} PlaceSearch;

/* Pushing a place out of what it overlaps finds a gap that only just fits. Gives the radius of is_taken(). */
static double try_place(PlaceSearch *search, SkVec at) {
  double taken = 0, radius;
  SkVec way_out;
  for (int push = 0; push < PUSHES && sk_in_world(at); push++) {
    double distance = sk_distance(at, search->origin);
    bool better = distance <= search->reach - (search->found ? PLACE_TOLERANCE : 0);
    if (push && !better) break;
    if (!is_taken(search->probe, at, &radius, &way_out)) {
      if (better) *search = (PlaceSearch){search->probe, search->origin, at, distance, true};
      break;
    }
    if (!push) taken = radius;
    at = sk_add(at, way_out);
  }
  return taken;
}

/* Quarters a square, the nearest quarter first, until each is wholly taken, too far, or very small. */
static void search_square(PlaceSearch *search, SkVec centre, double half) { // NOLINT(misc-no-recursion)
  SkVec away = sk_sub(search->origin, centre);
  double nearest = sk_length(sk_vec(sk_max(fabs(away.x) - half, 0), sk_max(fabs(away.y) - half, 0)));
  if (nearest > search->reach - (search->found ? PLACE_TOLERANCE : 0) || has_given_up(search->probe)) return;
  if (sk_max(fabs(centre.x), fabs(centre.y)) - half > SK_MAX_COORDINATE) return;
  if (try_place(search, centre) > half * sqrt(2) || half < PLACE_TOLERANCE / 2) return;
  SkVec step = {copysign(half / 2, away.x), copysign(half / 2, away.y)};
  for (int quarter = 0; quarter < 4; quarter++)
    search_square(search, sk_add(centre, sk_vec(quarter & 1 ? -step.x : step.x, quarter & 2 ? -step.y : step.y)),
                  half / 2);
}

bool sk_probe_nearest_free(SkProbe *probe, SkVec at, double within, SkVec *place) {
  PlaceSearch search = {probe, at, at, within, false};
  double reach = try_place(&search, at);
  for (bool done = search.reach == 0; !done && !has_given_up(probe); done = search.found || reach == within) {
    reach = search.found ? search.reach : sk_min(sk_max(2 * reach, 16), within);
    search.reach = reach;
    search_square(&search, at, reach);
  }
  *place = search.best;
  return search.found;
}
