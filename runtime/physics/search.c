#include "physics/search.h"

#include "physics/internal.h"

enum {
  FEW = 48,            /* things to look at, which no index would improve on */
  MANY = 1024,         /* bodies, below which a long way is searched at one go */
  LOOKS_TO_BUILD = 16, /* for each body: about what building a tree costs */
  CANDIDATE_WORK = 4,
  BRANCHES = 8,
  TREE_LEVELS = 8
};
_Static_assert(SK_MAX_BODIES <= 1 << 3 * TREE_LEVELS, "the top of a tree has at most BRANCHES boxes");
#define FIRST_STRETCH 256.0

/* A tag's bodies along a Z curve, under boxes that each hold BRANCHES of the level below. */
typedef struct TagTree {
  size_t wasted;      /* looks that a fresh tree would have saved */
  SkKeyedList leaves; /* the number is an id and a slot */
  SK_ARRAY(SkBounds) boxes;
  size_t starts[TREE_LEVELS + 2]; /* of each level in `boxes`, and the end of the last */
  int levels;                     /* 0 until it is built */
  SkMap placed;                   /* the slots, by id, of those whose leaves are missing or out of date */
} TagTree;

typedef struct BodySearch {
  SkPhysics *physics;
  SkLane lane;
  SkName tag;
} BodySearch;

static bool consider(void *user, uint32_t body) {
  const BodySearch *search = user;
  SkPhysics *physics = search->physics;
  if (sk_body(physics, body)->flags & SK_BODY_SHAPED &&
      (!search->tag || sk_tags_have(sk_body_extra(physics, body)->tags, search->tag)))
    SK_PUSH(physics->memory, physics->candidates, body);
  return true;
}

static void consider_member(BodySearch *search, SkMember member) {
  const SkBody *body = sk_body(search->physics, member.body);
  if (body->id == member.id && sk_lane_meets(&search->lane, body->fat)) consider(search, member.body);
}

/* Gives how much it looked at. Past `most` it gives up. */
static size_t search_grids(BodySearch *search, size_t most) {
  size_t looks = sk_grid_visit_lane(&search->physics->solids, &search->lane, most, consider, search);
  if (looks > most) return looks;
  return looks + sk_grid_visit_lane(&search->physics->ghosts, &search->lane, most - looks, consider, search);
}

size_t sk_search_cost(const SkPhysics *physics, SkLane lane) {
  return sk_grid_cost(&physics->solids, &lane) + sk_grid_cost(&physics->ghosts, &lane);
}

/* ---- Trees ---- */

static uint64_t spread_bits(double position) {
  uint64_t bits = (uint32_t)(position + 2 * SK_MAX_COORDINATE) / 8;
  bits = (bits | bits << 16) & 0x0000ffff0000ffffU;
  bits = (bits | bits << 8) & 0x00ff00ff00ff00ffU;
  bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fU;
  bits = (bits | bits << 2) & 0x3333333333333333U;
  return (bits | bits << 1) & 0x5555555555555555U;
}

static SkBounds union_of(const SkBounds *boxes, size_t count) {
  SkBox all = sk_bounds_box(boxes[0]);
  for (size_t i = 1; i < count; i++) all = sk_box_union(all, sk_bounds_box(boxes[i]));
  return (SkBounds){(float)all.min.x, (float)all.min.y, (float)all.max.x, (float)all.max.y};
}

static void build(SkPhysics *physics, TagTree *tree, const SkRoster *roster) {
  tree->wasted = tree->leaves.count = tree->boxes.count = 0;
  tree->levels = 0;
  sk_map_free(physics->memory, &tree->placed);
  SK_EACH (const SkMember, member, roster->members) {
    if (!sk_member_lives(physics, *member)) continue;
    SkVec at = sk_body(physics, member->body)->position;
    SK_PUSH(physics->memory, tree->leaves,
            (SkKeyed){spread_bits(at.x) << 1 | spread_bits(at.y), {sk_join(member->id, member->body)}});
  }
  sk_sort_keyed(physics->memory, &tree->leaves);
  if (!SK_RESERVE(physics->memory, tree->boxes, 2 * tree->leaves.count)) return;
  SkBounds *boxes = tree->boxes.items;
  SK_EACH (const SkKeyed, leaf, tree->leaves) boxes[tree->boxes.count++] = sk_body(physics, sk_low(leaf->number))->fat;
  for (;;) {
    size_t first = tree->starts[tree->levels], end = tree->starts[++tree->levels] = tree->boxes.count;
    if (end - first <= BRANCHES) return;
    for (; first < end; first += BRANCHES)
      boxes[tree->boxes.count++] = union_of(boxes + first, end - first < BRANCHES ? end - first : BRANCHES);
  }
}

static void search_branches(BodySearch *search, const TagTree *tree, int level,
                            size_t first) { // NOLINT(misc-no-recursion)
  size_t count = tree->starts[level + 1] - tree->starts[level];
  for (size_t at = first; at < count && at < first + BRANCHES; at++) {
    if (!sk_lane_meets(&search->lane, tree->boxes.items[tree->starts[level] + at])) continue;
    if (level) {
      search_branches(search, tree, level - 1, at * BRANCHES);
      continue;
    }
    SkMember member = {sk_high(tree->leaves.items[at].number), sk_low(tree->leaves.items[at].number)};
    if (sk_member_lives(search->physics, member) && !(tree->placed.count && sk_map_find(&tree->placed, member.id)))
      consider(search, member.body);
  }
}

static void note_waste(SkPhysics *physics, const SkRoster *roster, size_t looks) {
  SkKeyed *entry = sk_map_put(physics->memory, &physics->tag_trees, roster->tag);
  if (entry && !entry->pointer) entry->pointer = sk_mem_alloc(physics->memory, sizeof(TagTree));
  TagTree *tree = entry ? entry->pointer : NULL;
  if (tree && (tree->wasted += looks) > sk_roster_size(roster) * LOOKS_TO_BUILD) build(physics, tree, roster);
}

void sk_search_note_placed(SkPhysics *physics, uint32_t body) {
  const SkTags *tags = sk_body_extra(physics, body)->tags;
  for (uint32_t i = 0; i < tags->count; i++) {
    TagTree *tree = sk_map_pointer(&physics->tag_trees, tags->names[i]);
    SkKeyed *entry =
        tree && tree->levels ? sk_map_put(physics->memory, &tree->placed, sk_body(physics, body)->id) : NULL;
    if (entry) entry->number = body;
  }
}

void sk_search_drop_trees(SkPhysics *physics) {
  SK_EACH_ENTRY (entry, physics->tag_trees) {
    TagTree *tree = entry->pointer;
    if (!tree) continue;
    SK_RELEASE(physics->memory, tree->leaves);
    SK_RELEASE(physics->memory, tree->boxes);
    sk_map_free(physics->memory, &tree->placed);
    sk_mem_free(physics->memory, tree, sizeof *tree);
  }
  sk_map_free(physics->memory, &physics->tag_trees);
}

/* ---- Choosing ---- */

/* Gives how much it looked at that a fresh tree would have spared it. */
static size_t search_tagged(BodySearch *search, const SkRoster *roster) {
  SkPhysics *physics = search->physics;
  size_t size = sk_roster_size(roster), looks = 0;
  const TagTree *tree = sk_map_pointer(&physics->tag_trees, search->tag);
  if (tree && tree->levels) {
    search_branches(search, tree, tree->levels - 1, 0);
    SK_EACH_ENTRY (entry, tree->placed)
      consider_member(search, (SkMember){(uint32_t)entry->key, (uint32_t)entry->number});
    return tree->placed.capacity + (tree->leaves.count > 2 * size ? tree->leaves.count : 0);
  }
  if (size > FEW && sk_search_cost(physics, search->lane) < size) {
    looks = search_grids(search, size);
    if (looks <= size) return looks - physics->candidates.count;
    physics->candidates.count = 0;
  }
  SK_EACH (const SkMember, member, roster->members) consider_member(search, *member);
  return looks + size - physics->candidates.count;
}

void sk_search(SkPhysics *physics, SkLane lane, SkName tag) {
  BodySearch search = {physics, lane, tag};
  physics->candidates.count = 0;
  const SkRoster *roster = tag ? sk_tagged(physics, tag) : NULL;
  if (!tag) physics->work += search_grids(&search, SIZE_MAX);
  size_t wasted = roster ? search_tagged(&search, roster) : 0;
  if (wasted > FEW) note_waste(physics, roster, wasted);
  physics->work += physics->candidates.count * CANDIDATE_WORK;
}

double sk_search_stretch(SkPhysics *physics, SkVec travel, SkName tag, double done) {
  if (done > 0) return sk_min(4 * done, 1);
  const SkRoster *roster = sk_tagged(physics, tag);
  double length = sk_length(travel);
  return roster && sk_roster_size(roster) > MANY && length > FIRST_STRETCH ? FIRST_STRETCH / length : 1;
}
