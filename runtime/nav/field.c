#include "nav/field.h"

#define IN_LINE 1e-3
/* A cell gets another lead only if that saves this fraction of the distance, and these pixels. */
#define WORTH_FRACTION 0.005
#define WORTH_PIXELS 1.0
/* A directed field comes first by the ways that suit its one start, and so needs fewer of the others. */
#define DIRECTED_WORTH_FRACTION 0.01
#define WIDE_PORTAL 0.5 /* of the distance; on a narrower one it compares only the ends */
/* In clutter every way is longer than a straight line, so a search that takes the line at its word floods. Each time
 * that one doubles in size, it counts the line for more. */
#define HASTE_STEP 0.02
#define MOST_HASTE 0.08
enum { FIRST_HASTE_AT = 512, MAX_LEADS_PER_CELL = 24, LOOK_AHEAD = 12 };
enum { STEP_WORK = 3, CELLS_PER_WORK = 32, TILE_WORK = 20 };

/* ---- Strings ---- */

/* Whether `point` is clearly round the corner at one end of a portal, for a string that comes `from` somewhere. */
static inline bool is_round(SkVec from, SkVec corner, SkVec point, bool right) {
  SkVec ray = sk_sub(corner, from), way = sk_sub(point, from);
  double cross = sk_cross(ray, way), doubt = IN_LINE * (fabs(ray.x) + fabs(ray.y) + fabs(way.x) + fabs(way.y));
  return (right ? -cross : cross) > doubt;
}

/* The last post that the string touches on its way to a point. The strings to a portal's two ends make a funnel, and
 * each is followed back until the point is round its corner, or they join. */
static inline uint32_t last_bend(const SkPost *posts, uint32_t left, uint32_t right, SkVec point) {
  while (left != right) {
    if (right > left) {
      if (is_round(posts[posts[right].via].at, posts[right].at, point, true)) return right;
      right = posts[right].via;
    } else {
      if (is_round(posts[posts[left].via].at, posts[left].at, point, false)) return left;
      left = posts[left].via;
    }
  }
  return left;
}

uint32_t sk_field_bend(const SkField *field, uint32_t lead, SkVec from) {
  SK_ASSERT(lead < field->leads.count);
  return last_bend(field->posts.items, 2 * lead, 2 * lead + 1, from);
}

static inline double distance_by(const SkPost *post, SkVec point) {
  return post->distance + sk_distance(post->at, point);
}

static inline SkPost post_for(const SkField *field, uint32_t lead, SkVec point) {
  uint32_t via = sk_field_bend(field, lead, point);
  return (SkPost){point, distance_by(&field->posts.items[via], point), via, 0};
}

double sk_field_distance(const SkField *field, uint32_t lead, SkVec from) {
  return post_for(field, lead, from).distance;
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

static inline uint32_t *first_lead(const SkField *field, uint32_t stay, uint32_t cell) {
  return &field->firsts.items[field->stays.items[stay].firsts + cell];
}

static uint32_t first_lead_at(const SkField *field, SkPlace place) {
  const SkKeyed *stay = place.cell == SK_NONE ? NULL : sk_map_find(&field->stays_by_plot, (uint64_t)place.plot + 1);
  return stay ? *first_lead(field, (uint32_t)stay->number, place.cell) : SK_NONE;
}

uint32_t sk_field_lead(const SkField *field, SkPlace from) {
  uint32_t best = first_lead_at(field, from);
  if (best != SK_NONE && field->leads.items[best].sibling != SK_NONE) best_among(field, best, from.at, &best);
  return best;
}

uint32_t sk_field_advance(const SkField *field, uint32_t lead, SkVec point) {
  for (int ahead = 0; ahead < LOOK_AHEAD && lead != SK_NONE; ahead++, lead = field->leads.items[lead].onward) {
    SkLead at = field->leads.items[lead];
    if (sk_cell_holds(&field->stays.items[at.stay].tile->cells[at.cell], point)) return lead;
  }
  return SK_NONE;
}

/* ---- Heaps ---- */

static inline void rise(SkPending *heap, size_t at, SkPending entry) {
  for (; at > 0 && heap[(at - 1) / 2].key > entry.key; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = entry;
}

static inline void push(SkField *field, SkPendings *heap, SkPending entry) {
  if (SK_RESERVE(field->memory, *heap, heap->count + 1)) rise(heap->items, heap->count++, entry);
}

static inline SkPending pop(SkPendings *heap) {
  SkPending *items = heap->items, top = items[0];
  size_t at = 0, count = --heap->count;
  for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += items[child + 1].key < items[child].key && child + 1 < count;
    items[at] = items[child];
  }
  rise(items, at, items[count]);
  return top;
}

/* ---- Spreading ---- */

/* SK_NONE with no memory. */
static uint32_t stay_in(SkField *field, uint32_t plot) {
  const SkKeyed *known = sk_map_find(&field->stays_by_plot, (uint64_t)plot + 1);
  if (known) return (uint32_t)known->number;
  SkTile *tile = sk_mesh_tile(field->mesh, plot);
  uint32_t index = (uint32_t)field->stays.count, firsts = (uint32_t)field->firsts.count;
  if (!tile || !SK_RESERVE(field->memory, field->stays, index + 1U) ||
      !SK_RESERVE(field->memory, field->firsts, (size_t)firsts + tile->cell_count + 1)) {
    return SK_NONE;
  }
  SkKeyed *entry = sk_map_put(field->memory, &field->stays_by_plot, (uint64_t)plot + 1);
  if (!entry) return SK_NONE;
  entry->number = index;
  tile->users++;
  memset(field->firsts.items + firsts, 0xff, tile->cell_count * sizeof(uint32_t));
  field->firsts.count += tile->cell_count;
  field->stays.items[field->stays.count++] = (SkStay){tile, plot, firsts, {index, index, index, index}};
  /* The first to come in a tick pays as if for cutting it, cut or not, so that no search takes longer after a load. */
  bool paid = tile->paid_for == field->mesh->tiles->tick + 1;
  tile->paid_for = field->mesh->tiles->tick + 1;
  field->work += TILE_WORK + tile->cell_count / (paid ? CELLS_PER_WORK : 1);
  return index;
}

/* A portal is level or upright. */
static inline SkVec nearest_on_portal(const SkPost *ends, SkVec point) {
  SkVec a = ends[0].at, b = ends[1].at;
  return sk_vec(sk_clamp(point.x, sk_min(a.x, b.x), sk_max(a.x, b.x)),
                sk_clamp(point.y, sk_min(a.y, b.y), sk_max(a.y, b.y)));
}

/* By how much a post's string is worth having beside those of a cell's leads. It is not if this is 0 or less. */
static inline double lead_over(const SkField *field, uint32_t first, const SkPost *post) {
  double good_enough =
             post->distance * (1 + (field->errand.directed ? DIRECTED_WORTH_FRACTION : WORTH_FRACTION)) + WORTH_PIXELS,
         least = INFINITY;
  for (uint32_t lead = first; lead != SK_NONE && least > good_enough; lead = field->leads.items[lead].sibling)
    least = sk_min(least, sk_field_distance(field, lead, post->at));
  return least - good_enough;
}

/* Where the line through two points meets a portal, or the nearer end. */
static SkVec crossing_of(const SkPost *ends, SkVec from, SkVec through) {
  SkVec way = sk_sub(through, from);
  double left = sk_cross(way, sk_sub(ends[0].at, from)), right = sk_cross(way, sk_sub(ends[1].at, from));
  return sk_lerp(ends[0].at, ends[1].at, left == right ? 0 : sk_clamp(left / (left - right), 0, 1));
}

/* A lead may be the best for only a part of its portal. That is where the strings to the portal's ends have parted, and
 * one between them goes straight. */
static bool is_best_between(const SkField *field, const SkCandidate *candidate, uint32_t first) {
  const SkPost *ends = candidate->ends, *posts = field->posts.items;
  SkVec sides[] = {ends[0].at, ends[1].at};
  uint32_t along[] = {ends[0].via, ends[1].via};
  while (along[0] != along[1]) {
    int end = along[1] > along[0];
    sides[end] = posts[along[end]].at;
    along[end] = posts[along[end]].via;
  }
  SkVec apex = posts[along[0]].at, left = crossing_of(ends, apex, sides[0]), right = crossing_of(ends, apex, sides[1]);
  SkVec between = sk_add(sk_unit(sk_sub(left, apex)), sk_unit(sk_sub(right, apex)));
  SkVec abreast = nearest_on_portal(ends, apex);
  /* On a portal that is far longer than the way to it, what is saved at its end is lost in the length. */
  double scale = distance_by(&posts[along[0]], abreast);
  SkVec stride = ends[0].at.y == ends[1].at.y ? sk_vec(scale, 0) : sk_vec(0, scale);
  const SkVec probes[] = {crossing_of(ends, apex, sk_add(apex, between)),
                          left,
                          right,
                          abreast,
                          nearest_on_portal(ends, sk_add(abreast, stride)),
                          nearest_on_portal(ends, sk_sub(abreast, stride)),
                          nearest_on_portal(ends, sk_add(abreast, sk_scale(stride, 3))),
                          nearest_on_portal(ends, sk_sub(abreast, sk_scale(stride, 3)))};
  for (const SkVec *probe = probes; probe < probes + SK_COUNT_OF(probes); probe++) {
    SkVec to_left = sk_sub(*probe, ends[0].at), to_right = sk_sub(*probe, ends[1].at);
    if (sk_min(sk_dot(to_left, to_left), sk_dot(to_right, to_right)) < WORTH_PIXELS) continue;
    SkPost post = post_for(field, candidate->lead.onward, *probe);
    if (lead_over(field, first, &post) > 0) return true;
  }
  return false;
}

/* A lead that is no shorter anywhere on its portal is no shorter anywhere in its cell. */
static bool is_worth_adding(SkField *field, const SkCandidate *candidate, uint32_t first) {
  const SkPost *ends = candidate->ends;
  field->work += 2;
  double left = lead_over(field, first, &ends[0]);
  if (left > 0) return true;
  double right = lead_over(field, first, &ends[1]);
  if (right > 0) return true;
  /* Each pixel along the portal can gain it two at most. */
  double width = fabs(ends[0].at.x - ends[1].at.x) + fabs(ends[0].at.y - ends[1].at.y);
  if (field->errand.directed && width < WIDE_PORTAL * sk_min(ends[0].distance, ends[1].distance)) return false;
  return left + right + 2 * width > 0 && is_best_between(field, candidate, first);
}

static void estimate_to_start(const SkField *field, SkCandidate *candidate, SkSide toward) {
  const SkPost *ends = candidate->ends, *posts = field->posts.items;
  SkVec start = field->errand.start, on = ends[0].at;
  /* A start behind the portal is as far by way of it as its mirror image is. */
  if (toward < SK_TOP && (start.x > on.x) != (toward == SK_RIGHT)) start.x = 2 * on.x - start.x;
  if (toward >= SK_TOP && (start.y > on.y) != (toward == SK_BOTTOM)) start.y = 2 * on.y - start.y;
  const SkPost *bend = &ends[1];
  if (!is_round(posts[ends[1].via].at, ends[1].at, start, true)) {
    bend = is_round(posts[ends[0].via].at, ends[0].at, start, false)
               ? &ends[0]
               : &posts[last_bend(posts, ends[0].via, ends[1].via, start)];
  }
  candidate->estimate = distance_by(bend, start);
}

/* No point of the portal is nearer than it is from where the strings to its ends part. */
static void estimate_nearest(const SkField *field, SkCandidate *candidate) {
  const SkPost *posts = field->posts.items;
  uint32_t left = candidate->ends[0].via, right = candidate->ends[1].via;
  while (left != right) {
    if (right > left) {
      right = posts[right].via;
    } else {
      left = posts[left].via;
    }
  }
  candidate->estimate = distance_by(&posts[left], nearest_on_portal(candidate->ends, posts[left].at));
}

static inline double key_of(const SkField *field, const SkCandidate *candidate) {
  if (field->haste == 0) return candidate->estimate;
  SkVec start = field->errand.start;
  return candidate->estimate + field->haste * sk_distance(nearest_on_portal(candidate->ends, start), start);
}

/* Offers `lead` its cell, through a portal that it enters going `toward` a side. */
static void offer(SkField *field, SkLead lead, SkSide toward, double across, SkStretch along) {
  double inset = sk_min(SK_PATH_MARGIN, (along.to - along.from) / 2);
  SkVec low = {along.from + inset, across}, high = {along.to - inset, across};
  if (toward < SK_TOP) {
    low = sk_vec(across, low.x);
    high = sk_vec(across, high.x);
  }
  if (field->spare_candidate == SK_NONE) {
    if (!SK_RESERVE(field->memory, field->candidates, field->candidates.count + 1)) return;
    field->spare_candidate = (uint32_t)field->candidates.count++;
    field->candidates.items[field->spare_candidate].lead.sibling = SK_NONE;
  }
  uint32_t index = field->spare_candidate;
  SkCandidate *candidate = &field->candidates.items[index];
  uint32_t next_spare = candidate->lead.sibling;
  bool low_is_left = toward == SK_LEFT || toward == SK_BOTTOM;
  candidate->ends[!low_is_left] = post_for(field, lead.onward, low);
  candidate->ends[low_is_left] = post_for(field, lead.onward, high);
  candidate->lead = lead;
  field->work++;
  /* Until it is judged, this notes the leads that it has been compared with. */
  uint32_t first = candidate->lead.sibling = *first_lead(field, lead.stay, lead.cell);
  if (first != SK_NONE && !is_worth_adding(field, candidate, first)) {
    candidate->lead.sibling = next_spare;
    return;
  }
  field->spare_candidate = next_spare;
  if (field->errand.directed) {
    estimate_to_start(field, candidate, toward);
  } else {
    estimate_nearest(field, candidate);
  }
  push(field, &field->frontier, (SkPending){key_of(field, candidate), index, 0});
}

static inline SkStretch box_along(SkBox box, SkSide side) {
  return side < SK_TOP ? (SkStretch){box.min.y, box.max.y} : (SkStretch){box.min.x, box.max.x};
}

static uint32_t stay_beyond(SkField *field, uint32_t stay, SkSide side, double along) {
  uint32_t beside = field->stays.items[stay].beside[side];
  SkStretch known = box_along(field->stays.items[beside].tile->box, side);
  if (beside != stay && along >= known.from && along < known.to) return beside;
  uint32_t plot = sk_mesh_beyond(field->mesh, field->stays.items[stay].plot, side, along);
  beside = plot == SK_NONE ? SK_NONE : stay_in(field, plot);
  if (beside != SK_NONE) field->stays.items[stay].beside[side] = beside;
  return beside;
}

/* Offers a lead to the cells across one side of its tile. */
static void cross_side(SkField *field, uint32_t index, SkLead back, SkSide side) {
  SkLead lead = field->leads.items[index];
  const SkTile *own = field->stays.items[lead.stay].tile;
  const double acrosses[] = {own->box.min.x, own->box.max.x, own->box.min.y, own->box.max.y};
  SkStretch along = sk_cell_along(&own->cells[lead.cell], side);
  SkSide facing = (SkSide)(side ^ 1);
  while (along.to - along.from >= SK_LEAST_PORTAL) {
    uint32_t stay = stay_beyond(field, lead.stay, side, along.from);
    if (stay == SK_NONE) return;
    const SkTile *tile = field->stays.items[stay].tile;
    const uint32_t *cells = tile->listed + tile->sides[facing].first, *end = cells + tile->sides[facing].count;
    for (size_t count = tile->sides[facing].count; count > 1; count -= count / 2) {
      if (sk_cell_along(&tile->cells[cells[count / 2]], facing).from <= along.from) cells += count / 2;
    }
    for (; cells < end; cells++) {
      SkStretch theirs = sk_cell_along(&tile->cells[*cells], facing);
      SkStretch shared = {sk_max(along.from, theirs.from), sk_min(along.to, theirs.to)};
      if (shared.to - shared.from >= SK_LEAST_PORTAL && (stay != back.stay || *cells != back.cell))
        offer(field, (SkLead){stay, *cells, index, SK_NONE}, side, acrosses[side], shared);
      if (theirs.to >= along.to) break;
    }
    along.from = box_along(tile->box, side).to;
  }
}

static void add_lead(SkField *field, SkLead lead, const SkPost *ends) {
  uint32_t index = (uint32_t)field->leads.count, *first = first_lead(field, lead.stay, lead.cell);
  if (!SK_RESERVE(field->memory, field->leads, index + 1U) ||
      !SK_RESERVE(field->memory, field->posts, 2 * (size_t)index + 2))
    return;
  lead.sibling = *first;
  *first = index;
  field->leads.items[field->leads.count++] = lead;
  field->posts.items[field->posts.count++] = ends[0];
  field->posts.items[field->posts.count++] = ends[1];
  SkLead back = lead.onward == SK_NONE ? lead : field->leads.items[lead.onward];
  const SkTile *tile = field->stays.items[lead.stay].tile;
  const SkMeshCell *cell = &tile->cells[lead.cell];
  for (int down = 0; down < 2; down++) {
    const SkPortal *portal = tile->portals + cell->first_portal[down];
    for (const SkPortal *end = portal + cell->portal_count[down]; portal < end; portal++) {
      if (portal->cells[down] == back.cell && lead.stay == back.stay) continue;
      offer(field, (SkLead){lead.stay, portal->cells[down], index, SK_NONE}, down ? SK_BOTTOM : SK_TOP, cell->y[down],
            portal->x);
    }
  }
  for (uint32_t side = 0; cell->sides >> side; side++) {
    if (cell->sides >> side & 1) cross_side(field, index, back, (SkSide)side);
  }
}

static void add_seed(SkField *field, uint32_t stay, uint32_t cell, SkVec at) {
  const SkPost ends[] = {{at, 0, SK_NONE, 0}, {at, 0, (uint32_t)field->posts.count, 0}};
  add_lead(field, (SkLead){stay, cell, SK_NONE, SK_NONE}, ends);
}

void sk_field_begin(SkField *field) {
  field->first_short = field->errand.falls_short ? 0 : SK_NONE;
  field->spare_candidate = SK_NONE;
  field->seeding_to = -1;
  SK_EACH (const SkVec, seed, field->seeds) {
    SkPlace place = sk_mesh_place(field->mesh, *seed, 0);
    uint32_t stay = place.cell == SK_NONE ? SK_NONE : stay_in(field, place.plot);
    if (stay != SK_NONE) add_seed(field, stay, place.cell, *seed);
  }
  if (field->errand.nearest) push(field, &field->surroundings, (SkPending){0, 0, SK_NONE});
}

static void unfold_plot(SkField *field, uint32_t index) {
  SkVec goal = field->errand.goal;
  const SkPlot *plot = sk_mesh_look_into(field->mesh, index);
  if (!plot) return;
  for (uint32_t half = plot->halves; half && half < plot->halves + 2; half++)
    push(field, &field->surroundings,
         (SkPending){sk_box_distance(field->mesh->plots.items[half].box, goal), half, SK_NONE});
  uint32_t stay = plot->halves ? SK_NONE : stay_in(field, index);
  const SkTile *tile = stay == SK_NONE ? NULL : field->stays.items[stay].tile;
  for (uint32_t cell = 0; tile && cell < tile->cell_count; cell++, field->work++) {
    if (*first_lead(field, stay, cell) != SK_NONE) continue;
    push(field, &field->surroundings,
         (SkPending){sk_distance(sk_cell_nearest(&tile->cells[cell], goal), goal), stay, cell});
  }
}

/* Works outward from the goal, for the nearest place that no way leads from yet. Those about as near are seeds too, so
 * that no one walks round a cage for a pixel. */
static void look_around(SkField *field) {
  SkPending next = pop(&field->surroundings);
  if (next.cell == SK_NONE) {
    unfold_plot(field, next.item);
  } else if (*first_lead(field, next.item, next.cell) == SK_NONE) {
    if (field->first_short == SK_NONE) field->first_short = (uint32_t)field->posts.count;
    if (next.key > field->seeding_to) field->seeding_to = next.key + field->mesh->survey.build.shape.radius / 4;
    const SkMeshCell *cell = &field->stays.items[next.item].tile->cells[next.cell];
    add_seed(field, next.item, next.cell, sk_cell_nearest(cell, field->errand.goal));
  }
}

static void hasten(SkField *field) {
  field->haste += HASTE_STEP;
  SkPending *heap = field->frontier.items;
  for (size_t i = 0; i < field->frontier.count; i++)
    rise(heap, i, (SkPending){key_of(field, &field->candidates.items[heap[i].item]), heap[i].item, 0});
}

static bool is_full(const SkField *field, uint32_t lead) {
  int count = 0;
  for (; lead != SK_NONE; lead = field->leads.items[lead].sibling) count++;
  return count >= MAX_LEADS_PER_CELL;
}

static void judge_candidate(SkField *field) {
  uint32_t index = pop(&field->frontier).item;
  SkCandidate candidate = field->candidates.items[index];
  field->candidates.items[index].lead.sibling = field->spare_candidate;
  field->spare_candidate = index;
  uint32_t first = *first_lead(field, candidate.lead.stay, candidate.lead.cell);
  if (first != SK_NONE &&
      (is_full(field, first) || (first != candidate.lead.sibling && !is_worth_adding(field, &candidate, first))))
    return;
  add_lead(field, candidate.lead, candidate.ends);
  size_t leads = field->leads.count;
  if (field->errand.directed && leads >= FIRST_HASTE_AT && !(leads & (leads - 1)) &&
      field->haste < MOST_HASTE - HASTE_STEP / 2)
    hasten(field);
}

bool sk_field_step(SkField *field) {
  const SkPendings *around = &field->surroundings;
  if (!field->frontier.count && !around->count) return false;
  if (!field->frontier.count || (around->count && around->items[0].key <= field->seeding_to)) {
    look_around(field);
  } else {
    judge_candidate(field);
  }
  field->steps++;
  field->work += STEP_WORK;
  return true;
}

bool sk_field_spread(SkField *field, SkPlace to, int64_t most_work, uint64_t most_steps) {
  uint32_t unused, known = first_lead_at(field, to);
  double best = best_among(field, known, to.at, &unused);
  while (known == SK_NONE || sk_field_reach(field) < best) {
    if (field->work >= most_work || field->steps >= most_steps)
      return !field->frontier.count && !field->surroundings.count;
    if (!sk_field_step(field)) break;
    const SkLead *newest = field->leads.count ? &field->leads.items[field->leads.count - 1] : NULL;
    if (!newest || newest->cell != to.cell || field->stays.items[newest->stay].plot != to.plot) continue;
    known = first_lead_at(field, to);
    best = best_among(field, known, to.at, &unused);
  }
  return true;
}

/* ---- Memory ---- */

void sk_field_free(SkField *field) {
  SkMemory *memory = field->memory;
  SK_EACH (SkStay, stay, field->stays) {
    stay->tile->users--;
    stay->tile->last_used = field->mesh->tiles->tick;
  }
  SK_RELEASE(memory, field->posts);
  SK_RELEASE(memory, field->leads);
  SK_RELEASE(memory, field->seeds);
  SK_RELEASE(memory, field->stays);
  SK_RELEASE(memory, field->firsts);
  SK_RELEASE(memory, field->candidates);
  SK_RELEASE(memory, field->frontier);
  SK_RELEASE(memory, field->surroundings);
  sk_map_free(memory, &field->stays_by_plot);
}

/* It is hashed, so these are the bytes on 64 bits, whatever the host. */
size_t sk_field_bulk(const SkField *field) {
  enum { PER_LEAD = 80, PER_CELL = 92, PER_STAY = 184, PER_CANDIDATE = 88 };
  return field->leads.count * PER_LEAD + field->firsts.count * PER_CELL + field->stays.count * PER_STAY +
         field->candidates.count * PER_CANDIDATE;
}

size_t sk_field_bytes(const SkField *field) {
  return field->posts.capacity * sizeof(SkPost) + field->leads.capacity * sizeof(SkLead) +
         field->seeds.capacity * sizeof(SkVec) + field->stays.capacity * sizeof(SkStay) +
         field->stays_by_plot.capacity * sizeof(SkKeyed) + field->firsts.capacity * sizeof(uint32_t) +
         field->candidates.capacity * sizeof(SkCandidate) +
         (field->frontier.capacity + field->surroundings.capacity) * sizeof(SkPending);
}

void sk_way_measure(SkField *way) {
  SkPost *posts = way->posts.items;
  for (uint32_t i = 0; i < way->posts.count; i++)
    posts[i] = (SkPost){posts[i].at, i ? distance_by(&posts[i - 1], posts[i].at) : 0, i - 1, 0};
}

void sk_field_keep_way(SkField *field, uint32_t lead, SkVec from) {
  SkField way = {.memory = field->memory, .first_short = SK_NONE};
  if (lead != SK_NONE) {
    SkPost post = post_for(field, lead, from);
    size_t count = 1;
    for (uint32_t at = post.via; at != SK_NONE; at = field->posts.items[at].via) count++;
    if (post.via >= field->first_short) way.first_short = 0;
    if (SK_RESERVE(way.memory, way.posts, count)) way.posts.count = count;
    for (uint32_t at = (uint32_t)way.posts.count; at-- > 0;) {
      way.posts.items[at].at = post.at;
      if (at) post = field->posts.items[post.via];
    }
  }
  sk_field_free(field);
  *field = way;
  sk_way_measure(field);
}
