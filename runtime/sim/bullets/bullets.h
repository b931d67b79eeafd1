/* Bullets that are not actors. Those that were fired together are a volley: they share all but a place, a heading and a
 * speed, which lie in columns, so that a tick is a few plain loops over each. */
#ifndef SK_SIM_BULLETS_BULLETS_H
#define SK_SIM_BULLETS_BULLETS_H

#include "base/codec.h"
#include "physics/shots.h"
#include "sim/actors.h"

#define SK_MAX_DAMAGE 1e15
enum { SK_MAX_BULLETS = 1 << 26, SK_MAX_ORDERS = 64, SK_ENDLESS = UINT16_MAX /* bounces or pierces */ };

/* The numbers that an order can give. A save names one by its place here. */
typedef enum SkTrait {
  SK_TRAIT_RADIUS,
  SK_TRAIT_DAMAGE,
  SK_TRAIT_VARIANT,
  SK_TRAIT_TIME_SCALE,
  SK_TRAIT_ACCELERATION,
  SK_TRAIT_TO_SPEED,
  SK_TRAIT_TURN,
  SK_TRAIT_HOMING,
  SK_TRAIT_GRAVITY, /* a multiple of the world's */
  SK_TRAIT_PULL_X,  /* and its own */
  SK_TRAIT_PULL_Y,
  SK_VOLLEY_TRAITS, /* a volley keeps those above; the rest act once */
  SK_TRAIT_SPEED = SK_VOLLEY_TRAITS,
  SK_TRAIT_ANGLE,
  SK_TRAIT_BOUNCES,
  SK_TRAIT_PIERCE,
  SK_TRAIT_LIFE,
  SK_TRAIT_AFTER,
  SK_TRAIT_COUNT, /* an order that gives this is a split */
  SK_TRAIT_GAP,   /* the angle between neighbours */
  SK_TRAIT_OFFSET,
  SK_TRAITS
} SkTrait;

typedef struct SkTraitRange {
  const char *key; /* null if scripts have none for it */
  double low, high;
  bool whole;
} SkTraitRange;

extern const SkTraitRange sk_trait_ranges[SK_TRAITS];

/* What else an order can give, in the bits after those of the traits. */
enum {
  SK_GIVES_HITS = 1 << SK_TRAITS,
  SK_GIVES_TYPE = SK_GIVES_HITS << 1,
  SK_GIVES_SOURCE = SK_GIVES_HITS << 2,
  SK_GIVES_TARGET = SK_GIVES_HITS << 3,
  SK_GIVES_AIM = SK_GIVES_HITS << 4,
  SK_GIVES_LEAD = SK_GIVES_HITS << 5,
  SK_GIVES_ALL = (SK_GIVES_HITS << 6) - 1
};

/* Whom bullets come from and go for, and what they are drawn as. */
typedef struct SkAllegiance {
  SkName hits, type; /* `hits` may be 0 */
  uint32_t source;   /* an id, or 0 */
  uint32_t target;   /* an id, SK_NONE for `point`, or 0 */
  SkVec point;
} SkAllegiance;

/* A change to all of a volley. Firing is the split of one bullet that stands where the actor does. */
typedef struct SkOrder {
  uint32_t gives; /* what it does not give is zero */
  SkAllegiance allegiance;
  double traits[SK_TRAITS];
} SkOrder;

static inline bool sk_order_gives(const SkOrder *order, SkTrait trait) { return order->gives >> trait & 1; }
static inline void sk_order_give(SkOrder *order, SkTrait trait, double value) {
  order->gives |= 1U << trait;
  order->traits[trait] = value;
}

typedef struct SkVolleyExtent {
  SkBox box;      /* of its bullets' places */
  double fastest; /* of their speeds, either way */
} SkVolleyExtent;

typedef struct SkVolley {
  uint32_t count, capacity; /* one with a count of 0 is only waiting to be dropped */
  double *block;            /* see sk_volley_columns() */
  uint64_t id;              /* which the pieces of one that was changed in an area share */
  double age, life;         /* in ticks, since it was fired or last split */
  SkOrder *orders;          /* still to come, the next one last */
  uint32_t order_count;
  uint32_t brood; /* the most that each of its bullets will be at once */
  uint32_t next_in_salvo;
  bool fresh;       /* fired in this tick, and so it sets off in the next, as an actor would */
  bool is_measured; /* it has not changed since `extent` was taken */
  SkVolleyExtent extent;
  const SkTags *tags;
  SkAllegiance allegiance;
  double traits[SK_VOLLEY_TRAITS];
} SkVolley;

typedef struct SkColumns {
  double *x, *y;
  double *dx, *dy;   /* a unit vector */
  double *speed;     /* along that, and so backward if it is negative */
  uint32_t *pierced; /* see SkShot */
  uint16_t *bounces, *pierces;
} SkColumns;

enum { SK_BULLET_BYTES = 5 * sizeof(double) + sizeof(uint32_t) + 2 * sizeof(uint16_t) };

static inline SkColumns sk_volley_columns(const SkVolley *volley) {
  size_t room = volley->capacity;
  double *block = volley->block;
  uint32_t *pierced = (uint32_t *)(void *)(block + 5 * room);
  uint16_t *bounces = (uint16_t *)(void *)(pierced + room);
  return (SkColumns){block,   block + room, block + 2 * room, block + 3 * room, block + 4 * room,
                     pierced, bounces,      bounces + room};
}

static inline SkVec sk_bullet_velocity(const SkVolley *volley, const SkColumns *columns, size_t i) {
  return sk_scale(sk_vec(columns->dx[i], columns->dy[i]), columns->speed[i] * volley->traits[SK_TRAIT_TIME_SCALE]);
}

/* The volleys of one step that can share an index. */
typedef struct SkVolleyGroup {
  SkSalvo salvo;
  uint32_t first, last;
} SkVolleyGroup;

/* What leaves it is removed. */
typedef struct SkArenaBounds {
  bool is_set;
  bool from_play; /* and not from the scene, whose edits a load would follow */
  SkBox box;
  const SkTags *tags; /* of the actors that it removes; null unless it is set */
} SkArenaBounds;

typedef struct SkBullets {
  SK_ARRAY(SkVolley) volleys; /* in order of id */
  uint64_t last_id;
  size_t count;
  size_t weight; /* against max_bullets: all that they will split into, and their orders */
  SkArenaBounds bounds;
  SkName shot; /* the event; 0 until there has been a volley */
  /* For one step. */
  SK_ARRAY(SkVolleyGroup) groups;
  SkMap groups_by_key;
  SkShotIndex index;
  size_t hits;
  uint32_t flooder; /* the source of the first whose hit went past max_events; or 0 */
} SkBullets;

void sk_bullets_free(SkSim *sim);
/* Marks the passing names and the tags that are in use. */
void sk_bullets_mark(SkSim *sim);

/* The most that one bullet will be at once, under orders of which the next is last. */
double sk_orders_brood(const SkOrder *orders, size_t count);
/* `orders` end with the split that makes the volley, from one bullet with that place and heading. The caller has seen
 * to the limit. Gives its id. */
uint64_t sk_bullets_fire(SkSim *sim, SkVec at, SkVec heading, const SkTags *tags, const SkOrder *orders, size_t count);
/* Straight after the step of the bodies. It queues the hits. */
void sk_bullets_step(SkSim *sim);

/* Some of the bullets. All zeros is all of them. */
typedef struct SkBulletFilter {
  uint64_t volley;
  uint32_t source;
  SkName tag, hits;
  const SkActor *victim; /* one that they could hit */
  bool has_area;
  SkBox box; /* they touch what is within `radius` of this */
  double radius;
} SkBulletFilter;

/* Each of these adds to `looked_at`, which a save does not alter, and gives how many bullets it chose. */
size_t sk_bullets_visit(SkSim *sim, const SkBulletFilter *filter, size_t *looked_at,
                        void (*visit)(void *user, const SkVolley *volley, size_t bullet), void *user);
size_t sk_bullets_clear(SkSim *sim, const SkBulletFilter *filter, size_t *looked_at);
/* The order is no split. SIZE_MAX, with nothing changed, if the volleys that it would part could pass the limit. */
size_t sk_bullets_change(SkSim *sim, const SkBulletFilter *filter, const SkOrder *order, size_t *looked_at);

/* Fills the physics' `found` with the ids of the actors that the bounds remove, in order. One may be there twice. */
void sk_bounds_find_leavers(SkSim *sim);

/* The bullets and the bounds. It leaves the limit to its caller. */
void sk_bullets_code(SkCodec *codec, SkSim *sim, uint32_t last_id);
/* For a recording. With no bullets it gives `hash` back. */
uint64_t sk_bullets_hash(const SkSim *sim, uint64_t hash);
#ifdef SKULK_CHECKS
void sk_bullets_validate(const SkSim *sim);
#endif

#endif
