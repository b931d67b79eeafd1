#include "sim/field.h"

#define IN_LINE 1e-3
/* A cell gets another lead only if that saves this fraction of the distance, and these pixels. */
#define WORTH_FRACTION 0.002
#define WORTH_PIXELS 0.05
enum { MAX_LEADS_PER_CELL = 24, LOOK_AHEAD = 64 };

/* 1 if `point` is clearly left of the ray from `from` through `through`, -1 if clearly right, and otherwise 0. */
static int side_of(SkVec from, SkVec through, SkVec point) {
  SkVec ray = sk_sub(through, from), way = sk_sub(point, from);
  double cross = sk_cross(ray, way), doubt = IN_LINE * (fabs(ray.x) + fabs(ray.y) + fabs(way.x) + fabs(way.y));
  return (cross > doubt) - (cross < -doubt);
}

static void bend_at(SkLead *lead, SkVec corner) {
  lead->distance += sk_distance(lead->corner, corner);
  lead->corner = corner;
}

/* Pulls the string on to the opening between `left` and `right`, or to a point if they are the same. */
static void pull(SkLead *lead, SkVec left, SkVec right) {
  for (int bends = 0; bends < 2 && lead->onward != SK_NONE; bends++) {
    if (side_of(lead->corner, lead->left_limit, right) > 0) {
      bend_at(lead, lead->left_limit);
    } else if (side_of(lead->corner, lead->right_limit, left) < 0) {
      bend_at(lead, lead->right_limit);
    } else {
      if (side_of(lead->corner, lead->left_limit, left) <= 0) lead->left_limit = left;
      if (side_of(lead->corner, lead->right_limit, right) >= 0) lead->right_limit = right;
      return;
    }
    if (sk_same(lead->corner, lead->left) || sk_same(lead->corner, lead->right)) break;
    lead->left_limit = lead->left;
    lead->right_limit = lead->right;
  }
  lead->left_limit = left;
  lead->right_limit = right;
}

static double distance_by(SkLead lead, SkVec from) {
  pull(&lead, from, from);
  return lead.distance + sk_distance(lead.corner, from);
}

double sk_field_distance(const SkField *field, uint32_t lead, SkVec from) {
  return distance_by(field->leads.items[lead], from);
}

static uint32_t first_lead(const SkField *field, uint32_t cell) {
  const SkKeyed *entry = sk_map_find(&field->leads_by_cell, (uint64_t)cell + 1);
  return entry ? (uint32_t)entry->number - 1 : SK_NONE;
}

static double best_among(const SkField *field, uint32_t first, SkVec from, uint32_t *best) {
  double least = INFINITY;
  *best = SK_NONE;
  for (uint32_t lead = first; lead != SK_NONE; lead = field->leads.items[lead].sibling) {
    double distance = sk_field_distance(field, lead, from);
    if (distance > least) continue;
    least = distance;
    *best = lead;
  }
  return least;
}

uint32_t sk_field_lead(const SkField *field, SkPlace from) {
  uint32_t best;
  best_among(field, first_lead(field, from.cell), from.at, &best);
  return best;
}

/* ---- Spreading ---- */

static void push_frontier(SkField *field, SkFrontier entry) {
  if (!SK_PUSH(field->mesh->memory, field->frontier, entry)) return;
  SkFrontier *heap = field->frontier.items;
  size_t at = field->frontier.count - 1;
  for (; at > 0 && heap[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = entry;
}

static SkFrontier pop_frontier(SkField *field) {
  SkFrontier *heap = field->frontier.items, top = heap[0], last = heap[--field->frontier.count];
  size_t at = 0, count = field->frontier.count;
  for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && heap[child + 1].distance < heap[child].distance;
    if (heap[child].distance >= last.distance) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return top;
}

static SkLead lead_through(const SkField *field, uint32_t onward, SkPortal portal) {
  SkLead lead = field->leads.items[onward];
  pull(&lead, portal.left, portal.right);
  lead.left = portal.left;
  lead.right = portal.right;
  lead.cell = portal.cell;
  lead.onward = onward;
  return lead;
}

static SkVec entrance_of(const SkLead *lead) { return sk_nearest_on_segment(lead->corner, lead->left, lead->right); }

static void add_lead(SkField *field, SkLead lead) {
  SkMesh *mesh = field->mesh;
  if (!SK_RESERVE(mesh->memory, field->leads, field->leads.count + 1)) return;
  SkKeyed *first = sk_map_put(mesh->memory, &field->leads_by_cell, (uint64_t)lead.cell + 1);
  if (!first) return;
  uint32_t index = (uint32_t)field->leads.count++;
  lead.sibling = (uint32_t)first->number - 1;
  first->number = (uint64_t)index + 1;
  field->leads.items[index] = lead;
  uint32_t came_from = lead.onward == SK_NONE ? SK_NONE : field->leads.items[lead.onward].cell;
  SkSpan portals = sk_mesh_portals(mesh, lead.cell);
  mesh->work += 2 + portals.count;
  for (uint32_t portal = portals.first; portal < portals.first + portals.count; portal++) {
    uint32_t cell = mesh->portals.items[portal].cell;
    if (cell == came_from || cell == lead.cell) continue;
    SkLead next = lead_through(field, index, mesh->portals.items[portal]);
    push_frontier(field, (SkFrontier){next.distance + sk_distance(next.corner, entrance_of(&next)), index, portal});
  }
}

void sk_field_add_goal(SkField *field, SkPlace goal) {
  add_lead(field, (SkLead){.cell = goal.cell, .onward = SK_NONE, .corner = goal.at});
}

/* A lead that is no shorter anywhere on its portal is no shorter anywhere in its cell. */
static bool is_worth_adding(SkField *field, const SkLead *lead) {
  uint32_t first = first_lead(field, lead->cell), count = 0, unused;
  for (uint32_t other = first; other != SK_NONE; other = field->leads.items[other].sibling) count++;
  field->mesh->work += 1 + 2 * (int64_t)count;
  if (count == 0 || count >= MAX_LEADS_PER_CELL) return count == 0;
  const SkVec probes[] = {entrance_of(lead), lead->left, lead->right};
  double worth = WORTH_PIXELS + WORTH_FRACTION * distance_by(*lead, probes[0]);
  for (size_t i = 0; i < SK_COUNT_OF(probes); i++) {
    if (distance_by(*lead, probes[i]) + worth < best_among(field, first, probes[i], &unused)) return true;
  }
  return false;
}

bool sk_field_spread(SkField *field, SkPlace to, int64_t most_work) {
  uint32_t unused;
  double best = best_among(field, first_lead(field, to.cell), to.at, &unused);
  while (sk_field_reach(field) < best) {
    if (field->mesh->work >= most_work) return false;
    SkFrontier next = pop_frontier(field);
    SkLead lead = lead_through(field, next.lead, field->mesh->portals.items[next.portal]);
    if (!is_worth_adding(field, &lead)) continue;
    add_lead(field, lead);
    if (lead.cell == to.cell) best = sk_min(best, distance_by(lead, to.at));
  }
  return true;
}

/* ---- Following ---- */

uint32_t sk_field_advance(const SkField *field, uint32_t lead, uint32_t cell) {
  for (int ahead = 0; ahead < LOOK_AHEAD / 4 && lead != SK_NONE; ahead++, lead = field->leads.items[lead].onward) {
    if (field->leads.items[lead].cell == cell) return lead;
  }
  return SK_NONE;
}

/* Where the line from a point to the lead's corner goes through its portal, or comes nearest to that. */
static SkVec crossing_of(const SkLead *lead, SkVec from) {
  SkVec way = sk_sub(lead->corner, from);
  double left = sk_cross(way, sk_sub(lead->left, from)), right = sk_cross(way, sk_sub(lead->right, from));
  return sk_lerp(lead->left, lead->right, left == right ? 0.5 : sk_clamp(left / (left - right), 0, 1));
}

/* A side of what can be seen ahead, and the lead beyond the portal that it is the end of. */
typedef struct Limit {
  SkVec at;
  uint32_t beyond;
} Limit;

SkVec sk_field_waypoint(const SkField *field, uint32_t *lead, SkVec from) {
  Limit left = {from, SK_NONE}, right = left;
  uint32_t index = *lead;
  for (int ahead = 0;; ahead++) {
    const SkLead *here = &field->leads.items[index];
    bool last = here->onward == SK_NONE || ahead >= LOOK_AHEAD;
    /* It is walked against the way that the field spread, so left and right change places. */
    SkVec width = sk_sub(here->left, here->right);
    double length = last ? 0 : sk_length(width);
    SkVec inset = last ? sk_vec(0, 0) : sk_scale(width, sk_min(0.5, SK_PATH_MARGIN / length));
    SkVec new_left = sk_add(here->right, inset), new_right = sk_sub(here->left, inset);
    if (last) new_left = new_right = here->onward == SK_NONE ? here->corner : crossing_of(here, from);
    if (left.beyond == SK_NONE && !last &&
        sk_distance(from, sk_nearest_on_segment(from, here->left, here->right)) < 4 * IN_LINE) {
      index = here->onward; /* it stands in this doorway already */
      continue;
    }
    const Limit *bend = side_of(from, left.at, new_right) > 0   ? &left
                        : side_of(from, right.at, new_left) < 0 ? &right
                                                                : NULL;
    if (bend) {
      *lead = bend->beyond;
      return bend->at;
    }
    if (last) {
      *lead = here->onward;
      return new_left;
    }
    if (side_of(from, left.at, new_left) <= 0) left = (Limit){new_left, here->onward};
    if (side_of(from, right.at, new_right) >= 0) right = (Limit){new_right, here->onward};
    index = here->onward;
  }
}

void sk_field_free(SkField *field) {
  SkMemory *memory = field->mesh->memory;
  SK_RELEASE(memory, field->leads);
  SK_RELEASE(memory, field->frontier);
  sk_map_free(memory, &field->leads_by_cell);
}

bool sk_field_trim(SkField *field, uint32_t lead) {
  SkField way = {.mesh = field->mesh};
  for (; lead != SK_NONE; lead = field->leads.items[lead].onward) {
    SkLead kept = field->leads.items[lead];
    kept.sibling = SK_NONE;
    if (kept.onward != SK_NONE) kept.onward = (uint32_t)way.leads.count + 1;
    SkKeyed *entry = sk_map_put(way.mesh->memory, &way.leads_by_cell, (uint64_t)kept.cell + 1);
    if (!entry || !SK_PUSH(way.mesh->memory, way.leads, kept)) {
      sk_field_free(&way);
      return false;
    }
    entry->number = way.leads.count;
  }
  sk_field_free(field);
  *field = way;
  return true;
}
