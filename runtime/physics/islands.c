/* Grouping touches and joints into islands: sets that share no body, and so can be solved one at a time. */
#include "physics/internal.h"

static uint32_t root_of(SkLink *links, uint32_t link) {
  while (links[link].root != link) link = links[link].root = links[links[link].root].root;
  return link;
}

/* An island's root is always its first link. */
static void attach(SkPhysics *physics, uint32_t link, uint32_t body) {
  uint32_t *last = &physics->last_links.items[body];
  if (*last) {
    uint32_t ours = root_of(physics->links.items, link), theirs = root_of(physics->links.items, *last - 1);
    physics->links.items[ours > theirs ? ours : theirs].root = ours > theirs ? theirs : ours;
  }
  *last = link + 1;
}

static void detach(SkPhysics *physics, uint32_t link, uint32_t body) {
  (void)link;
  physics->last_links.items[body] = 0;
}

static inline void for_each_end(SkPhysics *physics, void (*act)(SkPhysics *physics, uint32_t link, uint32_t body)) {
  uint32_t link = 0;
  SK_EACH (const SkKeyed, pair, physics->touching) {
    act(physics, link, sk_touch_first(*pair));
    if (!(pair->key & SK_WALL_BIT)) act(physics, link, sk_touch_second(*pair));
    link++;
  }
  SK_EACH (const SkJoint, joint, physics->joints) {
    act(physics, link, joint->a.body);
    if (joint->b.id) act(physics, link, joint->b.body);
    link++;
  }
}

/* Both lists are in order, so `next` only goes forward. */
static uint32_t earlier_contact(const SkContacts *old, uint32_t *next, SkKeyed touch) {
  while (*next < old->count && old->items[*next].key < touch.key) ++*next;
  for (; *next < old->count && old->items[*next].key == touch.key; ++*next) {
    if (old->items[*next].parts == sk_touch_parts(touch)) return (*next)++;
    if (old->items[*next].parts > sk_touch_parts(touch)) break;
  }
  return SK_NONE;
}

bool sk_islands_find(SkPhysics *physics) {
  uint32_t count = (uint32_t)(physics->touching.count + physics->joints.count);
  if (!SK_RESERVE(physics->memory, physics->links, count)) return false;
  while (physics->last_links.count < physics->bodies.count) {
    if (!SK_PUSH(physics->memory, physics->last_links, 0)) return false;
  }
  SkLink *links = physics->links.items;
  physics->links.count = count;
  const SkContacts *old = &physics->old_contacts;
  for (uint32_t link = 0, next = 0; link < count; link++) {
    uint32_t earlier =
        link < physics->touching.count ? earlier_contact(old, &next, physics->touching.items[link]) : SK_NONE;
    links[link] = (SkLink){.root = link, .next = SK_NONE, .earlier = earlier};
  }
  for_each_end(physics, attach);
  for_each_end(physics, detach);
  for (uint32_t link = count; link-- > 0;) {
    SkLink *root = &links[links[link].root = root_of(links, link)];
    root->size++;
    if (root == &links[link]) continue;
    links[link].next = root->next;
    root->next = link;
  }
  return true;
}
