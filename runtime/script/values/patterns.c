#include "script/values/patterns.h"

#include "script/api/api.h"

#define COMMON_KEYS                                                                                       \
  "speed", "angle", "target", "aim", "lead", "radius", "damage", "hits", "type", "variant", "time_scale", \
      "acceleration", "to_speed", "turn", "homing", "gravity", "bounces", "pierce"
#define SPLIT_KEYS COMMON_KEYS, "count", "ring", "spread", "offset", "life", "changes", "split"

static const char *const pattern_keys[] = {SPLIT_KEYS, "tags", "source", NULL};
static const char *const split_keys[] = {SPLIT_KEYS, "after", NULL};
static const char *const timed_change_keys[] = {COMMON_KEYS, "after", NULL};
static const char *const change_keys[] = {COMMON_KEYS, "life", "source", NULL};

#define FAN_GAP 0.2
enum { RING_COUNT = 12, MOST_SPLITS = 8 };

static void give_default(SkOrder *order, SkTrait trait, double value) {
  if (!sk_order_gives(order, trait)) sk_order_give(order, trait, value);
}

/* With the value on top of the stack. */
static double check_trait(lua_State *L, SkTrait trait) {
  const SkTraitRange *range = &sk_trait_ranges[trait];
  double value = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
  bool counts_down = trait == SK_TRAIT_BOUNCES || trait == SK_TRAIT_PIERCE;
  if (counts_down && lua_isboolean(L, -1)) return lua_toboolean(L, -1) ? SK_ENDLESS : 0;
  if ((counts_down || trait == SK_TRAIT_LIFE) && value > range->high) return range->high;
  if (!(value >= range->low && value <= range->high))
    sk_wrong_number(L, -2, lua_pushfstring(L, "'%s'", range->key), range->low, range->high);
  if (range->whole && value != floor(value)) sk_raise(L, "'%s' must be a whole number, not %g", range->key, value);
  return value;
}

static void read_gravity(lua_State *L, int table, SkOrder *order) {
  int type = sk_push_field(L, table, "gravity");
  if (type != LUA_TNIL) {
    SkVec pull = type == LUA_TTABLE ? sk_check_pair(L, lua_gettop(L), "'gravity'") : sk_vec(0, 0);
    double multiple = type == LUA_TTABLE ? 0
                      : type == LUA_TBOOLEAN
                          ? lua_toboolean(L, -1)
                          : sk_check_number(L, lua_gettop(L), "'gravity'", -SK_MAX_GRAVITY_SCALE, SK_MAX_GRAVITY_SCALE);
    sk_order_give(order, SK_TRAIT_GRAVITY, multiple);
    sk_order_give(order, SK_TRAIT_PULL_X, pull.x);
    sk_order_give(order, SK_TRAIT_PULL_Y, pull.y);
  }
  lua_pop(L, 1);
}

static void read_allegiance(lua_State *L, int table, SkOrder *order) {
  SkAllegiance *own = &order->allegiance;
  int top = lua_gettop(L);
  if (sk_push_field(L, table, "hits") != LUA_TNIL) order->gives |= SK_GIVES_HITS;
  if (lua_toboolean(L, -1)) own->hits = sk_check_passing_name(L, lua_gettop(L), "'hits'");
  if (sk_push_field(L, table, "type") != LUA_TNIL) {
    order->gives |= SK_GIVES_TYPE;
    own->type = sk_check_name(L, lua_gettop(L), "'type'");
  }
  if (sk_push_field(L, table, "source") != LUA_TNIL) order->gives |= SK_GIVES_SOURCE;
  if (lua_toboolean(L, -1)) {
    own->source = sk_check_agent(L, lua_gettop(L), "'source'")->actor.id;
    sk_agent_hold(L, lua_gettop(L));
  }
  if (sk_push_field(L, table, "target") != LUA_TNIL) order->gives |= SK_GIVES_TARGET;
  if (lua_toboolean(L, -1)) {
    SkVec at;
    const SkAgent *target = sk_check_actor_or_point(L, lua_gettop(L), "'target'", &at);
    own->target = target ? target->actor.id : SK_NONE;
    if (!target) own->point = at;
  }
  lua_settop(L, top);
  bool leads = sk_boolean_field(L, table, "lead", false);
  if (sk_boolean_field(L, table, "aim", own->target || leads)) order->gives |= SK_GIVES_AIM;
  if (leads) order->gives |= SK_GIVES_LEAD;
}

static void read_order(lua_State *L, int table, const char *what, const char *const *keys, SkOrder *order) {
  sk_check_type(L, table, LUA_TTABLE, what);
  sk_check_keys(L, table, what, keys);
  sk_sandbox_charge(L, SK_COST_SPAWN);
  *order = (SkOrder){0};
  for (SkTrait trait = 0; trait < SK_TRAITS; trait++) {
    if (!sk_trait_ranges[trait].key) continue;
    if (sk_push_field(L, table, sk_trait_ranges[trait].key) != LUA_TNIL)
      sk_order_give(order, trait, check_trait(L, trait));
    lua_pop(L, 1);
  }
  if (sk_order_gives(order, SK_TRAIT_ACCELERATION)) {
    give_default(order, SK_TRAIT_TO_SPEED, order->traits[SK_TRAIT_ACCELERATION] > 0 ? SK_MAX_SPEED : 0);
  } else if (sk_order_gives(order, SK_TRAIT_TO_SPEED)) {
    sk_raise(L, "'to_speed' needs an 'acceleration'; to change the speed at once, give 'speed'");
  }
  read_gravity(L, table, order);
  read_allegiance(L, table, order);
}

void sk_check_bullet_change(lua_State *L, int index, SkOrder *order) {
  read_order(L, index, "a change to bullets", change_keys, order);
}

static SkOrder *add_order(lua_State *L) {
  SkScript *script = sk_script_of(L);
  if (script->scratch.orders.count == SK_MAX_ORDERS)
    sk_raise(L, "a pattern may have %d changes and splits in all", SK_MAX_ORDERS - 1);
  if (!SK_PUSH(script->memory, script->scratch.orders, (SkOrder){0})) sk_raise(L, "out of memory");
  return &script->scratch.orders.items[script->scratch.orders.count - 1];
}

/* Children keep what their parents are, and start afresh in how they fly. */
static void complete_split(lua_State *L, int table, SkOrder *order) {
  bool is_ring = sk_boolean_field(L, table, "ring", false);
  give_default(order, SK_TRAIT_COUNT, is_ring ? RING_COUNT : 1);
  give_default(order, SK_TRAIT_SPEED, 200);
  give_default(order, SK_TRAIT_LIFE, sk_has_field(L, table, "split") ? 1 : 5);
  for (SkTrait trait = SK_TRAIT_ACCELERATION; trait <= SK_TRAIT_PIERCE; trait++) give_default(order, trait, 0);
  double count = order->traits[SK_TRAIT_COUNT];
  double spread = sk_number_field(L, table, "spread", -SK_MAX_ANGLE, SK_MAX_ANGLE, FAN_GAP * (count - 1));
  sk_order_give(order, SK_TRAIT_GAP, count <= 1 ? 0 : is_ring ? 2 * SK_PI / count : spread / (count - 1));
  if (!is_ring && count > 1) {
    const SkTraitRange *range = &sk_trait_ranges[SK_TRAIT_ANGLE];
    order->traits[SK_TRAIT_ANGLE] = sk_clamp(order->traits[SK_TRAIT_ANGLE] - spread / 2, range->low, range->high);
  }
}

/* A split comes at the end of its parents' life, and so its `after` is that. */
static void end_life_at_split(lua_State *L, int table, SkOrder *order) {
  if (sk_push_field(L, table, "split") == LUA_TTABLE && sk_has_field(L, lua_gettop(L), "after")) {
    double after = sk_number_field(L, lua_gettop(L), "after", 0, SK_MAX_SECONDS, 0);
    sk_order_give(order, SK_TRAIT_LIFE,
                  sk_has_field(L, table, "life") ? sk_min(after, order->traits[SK_TRAIT_LIFE]) : after);
  }
  lua_pop(L, 1);
}

/* Pops it, and gives its time. */
static double read_timed_change(lua_State *L, double earliest, double life) {
  SkOrder *order = add_order(L);
  read_order(L, lua_gettop(L), "one of 'changes'", timed_change_keys, order);
  double after = order->traits[SK_TRAIT_AFTER];
  if (!sk_order_gives(order, SK_TRAIT_AFTER))
    sk_raise(L, "each of 'changes' needs 'after', in seconds from the firing");
  if (after < earliest) sk_raise(L, "'changes' must be in order of 'after', which counts from the firing");
  if (after > life) sk_raise(L, "a change after %g seconds would never come, since the bullets last %g", after, life);
  lua_pop(L, 1);
  return after;
}

static void read_timed_changes(lua_State *L, int table, double life) {
  int list = lua_gettop(L) + 1;
  if (sk_push_field(L, table, "changes") != LUA_TNIL) {
    sk_check_type(L, list, LUA_TTABLE, "'changes'");
    double earliest = 0;
    lua_Integer i = 1;
    while (lua_rawgeti(L, list, i) != LUA_TNIL) earliest = read_timed_change(L, earliest, life), i++;
    if (i == 1 && lua_next(L, list)) {
      lua_settop(L, list);
      read_timed_change(L, 0, life); /* one alone need not be in a list */
    }
  }
  lua_settop(L, list - 1);
}

static void complete_firing(lua_State *L, SkOrder *order) {
  SkNames *names = sk_script_of(L)->names;
  give_default(order, SK_TRAIT_RADIUS, 3);
  give_default(order, SK_TRAIT_DAMAGE, 1);
  give_default(order, SK_TRAIT_TIME_SCALE, 1);
  if (!(order->gives & SK_GIVES_HITS)) order->allegiance.hits = sk_name_passing(names, "player");
  if (!(order->gives & SK_GIVES_TYPE)) order->allegiance.type = sk_name(names, "bullet");
  order->gives |= SK_GIVES_HITS | SK_GIVES_TYPE;
}

const SkTags *sk_check_pattern(lua_State *L, int index) {
  SkScript *script = sk_script_of(L);
  int table = lua_gettop(L) + 1;
  script->scratch.orders.count = 0;
  lua_pushvalue(L, index);
  for (int splits = 0; !splits || !lua_isnil(L, table); splits++) {
    if (splits > MOST_SPLITS)
      sk_raise(L, "bullets may split %d times over at most; does the pattern hold itself?", MOST_SPLITS);
    SkOrder *order = add_order(L);
    read_order(L, table, splits ? "a 'split'" : "a pattern", splits ? split_keys : pattern_keys, order);
    complete_split(L, table, order);
    end_life_at_split(L, table, order);
    if (!splits) complete_firing(L, order);
    read_timed_changes(L, table, order->traits[SK_TRAIT_LIFE]);
    sk_push_field(L, table, "split");
    lua_replace(L, table);
  }
  SkOrder *orders = script->scratch.orders.items;
  for (size_t low = 0, high = script->scratch.orders.count - 1; low < high; low++, high--) {
    SkOrder swapped = orders[low];
    orders[low] = orders[high];
    orders[high] = swapped;
  }
  SkName bullet = sk_name(script->names, "bullet");
  const SkTags *tags = bullet ? sk_tags(&script->sim->physics, &bullet, 1) : NULL;
  sk_check_memory(L);
  if (sk_push_field(L, index, "tags") != LUA_TNIL) tags = sk_check_tags(L, lua_gettop(L), "'tags'", tags);
  lua_settop(L, table - 1);
  return tags;
}
