#include "nav/field.h"

#define IN_LINE 1e-3
/* A cell gets another lead only if that saves this fraction of the distance, and these pixels. */
#define WORTH_FRACTION 0.005
#define WORTH_PIXELS 1.0
enum { MAX_LEADS_PER_CELL = 24, LOOK_AHEAD = 16 };

/* 1 if `point` is clearly left of the ray from `from` through `through`, -1 if clearly right, and otherwise 0. */
static int side_of(SkVec from, SkVec through, SkVec point) {
  SkVec ray = sk_sub(through, from), way = sk_sub(point, from);
  double cross = sk_cross(ray, way), doubt = IN_LINE * (fabs(ray.x) + fabs(ray.y) + fabs(way.x) + fabs(way.y));
  return (cross > doubt) - (cross < -doubt);
}

static const SkPost *post_at(const SkField *field, uint32_t post) {
  SK_ASSERT(post / 2 < field->leads.count);
  return &field->leads.items[post / 2].ends[post % 2];
}

/* The last post that the string touches on its way to a point of the lead's cell. The strings to the portal's two ends
 * make a funnel, and each is followed back until the point is round its corner, or they join. */
static uint32_t last_bend(const SkField *field, uint32_t lead, SkVec point) {
  uint32_t posts[2] = {2 * lead, 2 * lead + 1};
  while (posts[0] != posts[1]) {
    int end = posts[1] > posts[0];
    const SkPost *post = post_at(field, posts[end]);
    if (side_of(post_at(field, post->via)->at, post->at, point) == (end ? -1 : 1)) return posts[end];
    posts[end] = post->via;
  }
  return posts[0];
}

static SkPost post_for(const SkField *field, uint32_t lead, SkVec point) {
  uint32_t via = last_bend(field, lead, point);
  const SkPost *bend = post_at(field, via);
  return (SkPost){point, bend->distance + sk_distance(bend->at, point), via};
}

double sk_field_distance(const SkField *field, uint32_t lead, SkVec from) {
  return post_for(field, lead, from).distance;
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

static SkLead lead_through(const SkField *field, uint32_t onward, uint32_t number) {
  SkPortal portal = field->mesh->portals.items[number];
  double inset = sk_min(0.5, SK_PATH_MARGIN / sk_distance(portal.left, portal.right));
  return (SkLead){{post_for(field, onward, sk_lerp(portal.left, portal.right, inset)),
                   post_for(field, onward, sk_lerp(portal.right, portal.left, inset))},
                  portal.cell,
                  onward,
                  SK_NONE,
                  number};
}

/* Where the strings to a portal's two ends part, and the first point that each goes on to. */
typedef struct Funnel {
  const SkPost *apex;
  SkVec sides[2];
} Funnel;

static Funnel funnel_of(const SkField *field, const SkLead *lead) {
  Funnel funnel = {NULL, {lead->ends[0].at, lead->ends[1].at}};
  uint32_t posts[2] = {lead->ends[0].via, lead->ends[1].via};
  while (posts[0] != posts[1]) {
    int end = posts[1] > posts[0];
    funnel.sides[end] = post_at(field, posts[end])->at;
    posts[end] = post_at(field, posts[end])->via;
  }
  funnel.apex = post_at(field, posts[0]);
  return funnel;
}

static SkVec nearest_on_portal(const SkLead *lead, SkVec point) {
  return sk_nearest_on_segment(point, lead->ends[0].at, lead->ends[1].at);
}

/* No point of its portal is nearer to the goal than this. */
static double least_distance(const SkField *field, const SkLead *lead) {
  const SkPost *apex = funnel_of(field, lead).apex;
  return apex->distance + sk_distance(apex->at, nearest_on_portal(lead, apex->at));
}

/* Where the line through two points meets its portal, or the nearer end. */
static SkVec crossing_of(const SkLead *lead, SkVec from, SkVec through) {
  SkVec way = sk_sub(through, from);
  double left = sk_cross(way, sk_sub(lead->ends[0].at, from)), right = sk_cross(way, sk_sub(lead->ends[1].at, from));
  return sk_lerp(lead->ends[0].at, lead->ends[1].at, left == right ? 0 : sk_clamp(left / (left - right), 0, 1));
}

static SkLead lead_at_goal(const SkField *field, SkPlace goal) {
  SK_ASSERT(goal.cell != SK_NONE);
  uint32_t first_post = 2 * (uint32_t)field->leads.count;
  return (SkLead){{{goal.at, 0, SK_NONE}, {goal.at, 0, first_post}}, goal.cell, SK_NONE, SK_NONE, SK_NONE};
}

static SkFrontier frontier_at(const SkField *field, uint32_t onward, uint32_t portal) {
  SkLead next = lead_through(field, onward, portal);
  return (SkFrontier){least_distance(field, &next), onward, portal};
}

static uint32_t count_leads(const SkField *field, uint32_t first) {
  uint32_t count = 0;
  for (uint32_t lead = first; lead != SK_NONE; lead = field->leads.items[lead].sibling) count++;
  return count;
}

static bool list_lead(SkField *field, SkLead lead) {
  SkMesh *mesh = field->mesh;
  if (!SK_RESERVE(mesh->memory, field->leads, field->leads.count + 1)) return false;
  SkKeyed *first = sk_map_put(mesh->memory, &field->leads_by_cell, (uint64_t)lead.cell + 1);
  if (!first) return false;
  uint32_t index = (uint32_t)field->leads.count++;
  lead.sibling = (uint32_t)first->number - 1;
  first->number = (uint64_t)index + 1;
  field->leads.items[index] = lead;
  return true;
}

static void add_lead(SkField *field, SkLead lead) {
  SkMesh *mesh = field->mesh;
  uint32_t index = (uint32_t)field->leads.count;
  if (!list_lead(field, lead)) return;
  uint32_t came_from = lead.onward == SK_NONE ? SK_NONE : field->leads.items[lead.onward].cell;
  SkSpan portals = sk_mesh_portals(mesh, lead.cell);
  mesh->work += 2 + portals.count;
  for (uint32_t portal = portals.first; portal < portals.first + portals.count; portal++) {
    uint32_t cell = mesh->portals.items[portal].cell;
    if (cell == came_from || cell == lead.cell) continue;
    push_frontier(field, frontier_at(field, index, portal));
  }
}

void sk_field_add_goal(SkField *field, SkPlace goal) { add_lead(field, lead_at_goal(field, goal)); }

/* A lead that is no shorter anywhere on its portal is no shorter anywhere in its cell. */
static bool is_worth_adding(SkField *field, const SkLead *lead) {
  uint32_t first = first_lead(field, lead->cell), count = count_leads(field, first), unused;
  field->mesh->work += 1 + 2 * (int64_t)count;
  if (count == 0 || count >= MAX_LEADS_PER_CELL) return count == 0;
  Funnel funnel = funnel_of(field, lead);
  SkVec apex = funnel.apex->at;
  SkVec left = crossing_of(lead, apex, funnel.sides[0]), right = crossing_of(lead, apex, funnel.sides[1]);
  SkVec between = sk_add(sk_unit(sk_sub(left, apex)), sk_unit(sk_sub(right, apex)));
  const SkPost probes[] = {post_for(field, lead->onward, nearest_on_portal(lead, apex)),
                           lead->ends[0],
                           lead->ends[1],
                           post_for(field, lead->onward, left),
                           post_for(field, lead->onward, right),
                           post_for(field, lead->onward, crossing_of(lead, apex, sk_add(apex, between)))};
  double worth = WORTH_PIXELS + WORTH_FRACTION * probes[0].distance;
  for (size_t i = 0; i < SK_COUNT_OF(probes); i++) {
    if (probes[i].distance + worth < best_among(field, first, probes[i].at, &unused)) return true;
  }
  return false;
}

bool sk_field_spread(SkField *field, SkPlace to, int64_t most_work) {
  uint32_t unused;
  double best = best_among(field, first_lead(field, to.cell), to.at, &unused);
  while (sk_field_reach(field) < best) {
    if (field->mesh->work >= most_work) return false;
    SkFrontier next = pop_frontier(field);
    SkLead lead = lead_through(field, next.lead, next.portal);
    if (!is_worth_adding(field, &lead)) continue;
    add_lead(field, lead);
    if (lead.cell == to.cell) best = best_among(field, first_lead(field, to.cell), to.at, &unused);
  }
  return true;
}

/* ---- Following ---- */

uint32_t sk_field_advance(const SkField *field, uint32_t lead, uint32_t cell) {
  for (int ahead = 0; ahead < LOOK_AHEAD && lead != SK_NONE; ahead++, lead = field->leads.items[lead].onward) {
    if (field->leads.items[lead].cell == cell) return lead;
  }
  return SK_NONE;
}

SkPost sk_field_post(const SkField *field, uint32_t *lead, uint32_t post) {
  *lead = field->leads.items[post / 2].onward;
  return *post_at(field, post);
}

SkPost sk_field_waypoint(const SkField *field, uint32_t *lead, SkVec from) {
  return sk_field_post(field, lead, last_bend(field, *lead, from));
}

void sk_field_free(SkField *field) {
  SkMemory *memory = field->mesh->memory;
  SK_RELEASE(memory, field->leads);
  SK_RELEASE(memory, field->frontier);
  sk_map_free(memory, &field->leads_by_cell);
}

/* The new number of a post, by a map from old leads to new. */
static uint32_t renumbered(const SkMap *numbers, uint32_t post) {
  return post == SK_NONE ? post : 2 * (uint32_t)sk_map_find(numbers, post / 2 + 1)->number + post % 2;
}

bool sk_field_trim(SkField *field, uint32_t *lead) {
  SkMemory *memory = field->mesh->memory;
  SkField way = {.mesh = field->mesh};
  SkMap numbers = {0};
  size_t count = 0;
  for (uint32_t old = *lead; old != SK_NONE; old = field->leads.items[old].onward) count++;
  bool whole = SK_RESERVE(memory, way.leads, count);
  way.leads.count = count;
  for (uint32_t old = *lead; whole && old != SK_NONE; old = field->leads.items[old].onward) {
    SkKeyed *number = sk_map_put(memory, &numbers, (uint64_t)old + 1);
    SkKeyed *first = sk_map_put(memory, &way.leads_by_cell, (uint64_t)field->leads.items[old].cell + 1);
    whole = number && first;
    if (!whole) break;
    way.leads.items[number->number = --count] = field->leads.items[old];
    first->number = count + 1;
  }
  for (uint32_t i = 0; whole && i < way.leads.count; i++) {
    SkLead *kept = &way.leads.items[i];
    for (int end = 0; end < 2; end++) kept->ends[end].via = renumbered(&numbers, kept->ends[end].via);
    kept->onward = i ? i - 1 : SK_NONE;
    kept->sibling = SK_NONE;
  }
  sk_map_free(memory, &numbers);
  sk_field_free(whole ? field : &way);
  if (!whole) return false;
  *field = way;
  *lead = (uint32_t)way.leads.count - 1;
  return true;
}

/* ---- Rebuilding ---- */

static bool restore(SkField *field, SkLead lead) {
  SK_ASSERT(field->mesh->cells.items[lead.cell].kind == SK_CELL_LINKED);
  return count_leads(field, first_lead(field, lead.cell)) < MAX_LEADS_PER_CELL && list_lead(field, lead);
}

bool sk_field_restore_goal(SkField *field, SkPlace goal) { return restore(field, lead_at_goal(field, goal)); }

bool sk_field_restore_lead(SkField *field, uint32_t onward, uint32_t portal) {
  return restore(field, lead_through(field, onward, portal));
}

void sk_field_restore_frontier(SkField *field, uint32_t onward, uint32_t portal) {
  SK_PUSH(field->mesh->memory, field->frontier, frontier_at(field, onward, portal));
}

void sk_field_restore_trimmed(SkField *field) {
  for (size_t lead = field->leads.count; lead-- > 0;) {
    field->leads.items[lead].sibling = SK_NONE;
    sk_map_find(&field->leads_by_cell, (uint64_t)field->leads.items[lead].cell + 1)->number = lead + 1;
  }
}
