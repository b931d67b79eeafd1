/* Firing bullets, finding, changing and clearing them, and the world's bounds. */
#include "script/api/api.h"
#include "script/run/shots.h"
#include "script/values/patterns.h"

enum { BULLET_COST = 8, LOOKS_PER_WORK = 2 };

SK_NORETURN static void too_many(lua_State *L, double more) {
  const SkSim *sim = sk_script_of(L)->sim;
  SkError *error = &sk_script_of(L)->code.raised;
  sk_fail(error, SKULK_LIMIT,
          "too many bullets: with all that they split into there would be %s%.0f (the limit is max_bullets, %llu); "
          "fire fewer, shorten their life or set world:bounds",
          more > 0 ? "" : "more than ",
          more > 0 ? (double)sim->bullets.weight + more : (double)sim->options->max_bullets,
          (unsigned long long)sim->options->max_bullets);
  sk_raise_error(L, error);
}

/* Splits are paid for in advance, since no script is running when they come. */
static int64_t cost_of(const SkOrder *orders, size_t count) {
  double bullets = 1, cost = 0;
  while (count--) {
    if (sk_order_gives(&orders[count], SK_TRAIT_COUNT)) bullets *= orders[count].traits[SK_TRAIT_COUNT];
    cost += bullets * (orders[count].traits[SK_TRAIT_OFFSET] != 0 ? SK_COST_TASK : BULLET_COST);
  }
  return (int64_t)cost;
}

static int fire(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  const SkActor *actor = &sk_check_receiver(L)->actor;
  sk_check_may_build(L);
  lua_settop(L, 2);
  if (lua_isnil(L, 2)) lua_newtable(L), lua_replace(L, 2);
  const SkTags *tags = sk_check_pattern(L, 2);
  size_t count = script->scratch.orders.count;
  SkOrder *orders = script->scratch.orders.items, *first = &orders[count - 1];
  double brood = sk_orders_brood(orders, count),
         weight = first->traits[SK_TRAIT_COUNT] > 0 ? brood + (double)count - 1 : 0;
  if ((double)sim->bullets.weight + weight > (double)sim->options->max_bullets)
    too_many(L, brood > SK_MAX_BULLETS ? 0 : weight);
  sk_sandbox_charge(L, cost_of(orders, count));
  if (!(first->gives & SK_GIVES_SOURCE)) {
    first->gives |= SK_GIVES_SOURCE;
    first->allegiance.source = actor->id;
    sk_agent_hold(L, 1);
  }
  if (script->turn.last_to_fire != script->turn.number) script->turn.volley_before = sim->bullets.last_id;
  script->turn.last_to_fire = script->turn.number;
  /* An `angle` is added to this, or to the aim. */
  bool faces = first->gives & SK_GIVES_AIM || (!sk_has_field(L, 2, "angle") && !sk_boolean_field(L, 2, "ring", false));
  SkVec heading = faces ? sk_heading(sk_actor_facing(sim, actor)) : sk_vec(1, 0);
  lua_pushinteger(L, (lua_Integer)sk_bullets_fire(sim, sk_actor_position(sim, actor), heading, tags, orders, count));
  sk_check_memory(L);
  return 1;
}

static SkBox check_rectangle(lua_State *L, int table) {
  SkVec corner = {0, 0}, size = {0, 0};
  corner.x = sk_number_field(L, table, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, NAN);
  corner.y = sk_number_field(L, table, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, NAN);
  size.x = sk_number_field(L, table, "w", 0, 2 * SK_MAX_COORDINATE, NAN);
  size.y = sk_number_field(L, table, "h", 0, 2 * SK_MAX_COORDINATE, NAN);
  return (SkBox){corner, sk_add(corner, size)};
}

static void read_area(lua_State *L, int table, SkBulletFilter *filter) {
  bool is_box = sk_has_field(L, table, "w") || sk_has_field(L, table, "h"), is_round = sk_has_field(L, table, "radius");
  filter->has_area = is_box || is_round || sk_has_field(L, table, "x") || sk_has_field(L, table, "y");
  if (filter->has_area && is_box == is_round)
    sk_raise(L, "an area has 'x' and 'y', and either 'radius' or 'w' and 'h'");
  if (is_box) filter->box = check_rectangle(L, table);
  if (!is_round) return;
  filter->box.min.x = sk_number_field(L, table, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, NAN);
  filter->box.min.y = sk_number_field(L, table, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, NAN);
  filter->box.max = filter->box.min;
  filter->radius = sk_number_field(L, table, "radius", 0, SK_MAX_SIZE, NAN);
}

/* A number that no volley has had chooses none. */
static uint64_t check_volley(lua_State *L, int index) {
  lua_Integer id = sk_check_integer(L, index, "a volley");
  return id > 0 ? (uint64_t)id : INT64_MAX;
}

static SkBulletFilter check_filter(lua_State *L, int index) {
  SkBulletFilter filter = {0};
  int top = lua_gettop(L), field = top + 1;
  if (index > top) return filter;
  if (lua_type(L, index) == LUA_TNUMBER) return (SkBulletFilter){.volley = check_volley(L, index)};
  if (!lua_istable(L, index))
    sk_raise(L, "choose bullets by a volley, or by a table such as { x = 0, y = 0, radius = 99 } or {} for all, not %s",
             sk_push_description(L, index));
  sk_check_keys(L, index, "a choice of bullets",
                (const char *const[]){"volley", "source", "hits", "tag", "x", "y", "radius", "w", "h", NULL});
  read_area(L, index, &filter);
  if (sk_push_field(L, index, "volley") != LUA_TNIL) filter.volley = check_volley(L, field);
  if (sk_push_field(L, index, "source") != LUA_TNIL) filter.source = sk_check_agent(L, field + 1, "'source'")->actor.id;
  if (sk_push_field(L, index, "tag") != LUA_TNIL) filter.tag = sk_check_passing_name(L, field + 2, "'tag'");
  if (sk_push_field(L, index, "hits") != LUA_TNIL) {
    const SkAgent *victim = sk_to_agent(L, -1);
    if (victim) filter.victim = &victim->actor;
    if (!victim) filter.hits = sk_check_passing_name(L, field + 3, "'hits'");
  }
  lua_settop(L, top);
  return filter;
}

static int give_count(lua_State *L, size_t count, size_t looked_at) {
  sk_check_memory(L);
  sk_sandbox_charge(L, SK_COST_TASK + (int64_t)(looked_at / LOOKS_PER_WORK));
  lua_pushinteger(L, (lua_Integer)count);
  return 1;
}

static int bullet_count(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  if (lua_gettop(L) == 1) {
    lua_pushinteger(L, (lua_Integer)sim->bullets.count);
    return 1;
  }
  SkBulletFilter filter = check_filter(L, 2);
  size_t looked_at = 0, count = sk_bullets_visit(sim, &filter, &looked_at, NULL, NULL);
  return give_count(L, count, looked_at);
}

static int clear_bullets(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  sk_check_may_build(L);
  SkBulletFilter filter = check_filter(L, 2);
  size_t looked_at = 0, count = sk_bullets_clear(sim, &filter, &looked_at);
  return give_count(L, count, looked_at);
}

static int change_bullets(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  sk_check_may_build(L);
  lua_settop(L, 3);
  SkOrder order;
  SkBulletFilter filter = check_filter(L, 2);
  sk_check_bullet_change(L, 3, &order);
  size_t looked_at = 0, count = sk_bullets_change(sim, &filter, &order, &looked_at);
  if (count != SIZE_MAX) return give_count(L, count, looked_at + count * BULLET_COST);
  give_count(L, 0, looked_at);
  too_many(L, 0);
}

static void set_number(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value + 0.0);
  lua_setfield(L, -2, key);
}

static void list_bullet(void *user, const SkVolley *volley, size_t i) {
  lua_State *L = user;
  SkColumns columns = sk_volley_columns(volley);
  SkVec velocity = sk_bullet_velocity(volley, &columns, i);
  sk_sandbox_charge(L, SK_COST_TASK);
  lua_createtable(L, 0, 8);
  set_number(L, "x", columns.x[i]);
  set_number(L, "y", columns.y[i]);
  set_number(L, "vx", velocity.x);
  set_number(L, "vy", velocity.y);
  set_number(L, "radius", volley->traits[SK_TRAIT_RADIUS]);
  sk_push_damage(L, volley->traits[SK_TRAIT_DAMAGE]);
  lua_setfield(L, -2, "damage");
  lua_pushinteger(L, (lua_Integer)volley->id);
  lua_setfield(L, -2, "volley");
  sk_agent_push(L, sk_agent_of(sk_actor_by_id(sk_script_of(L)->sim, volley->allegiance.source)));
  lua_setfield(L, -2, "source");
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int list_bullets(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  SkBulletFilter filter = check_filter(L, 2);
  size_t looked_at = 0;
  lua_newtable(L);
  sk_bullets_visit(sim, &filter, &looked_at, list_bullet, L);
  sk_sandbox_charge(L, SK_COST_TASK + (int64_t)(looked_at / LOOKS_PER_WORK));
  return 1;
}

static int bounds(lua_State *L) {
  SkScript *script = sk_check_world(L);
  SkArenaBounds *own = &script->sim->bullets.bounds, given = {.from_play = script->turn.agent != NULL};
  if (lua_gettop(L) == 1) {
    if (!own->is_set) return 0;
    sk_push_vec(L, own->box.min);
    sk_push_vec(L, sk_sub(own->box.max, own->box.min));
    return 4;
  }
  sk_check_may_build(L);
  if (lua_toboolean(L, 2)) {
    if (!lua_istable(L, 2))
      sk_raise(L, "give the bounds as { x = 0, y = 0, w = 640, h = 480 }, or false, not %s", sk_push_description(L, 2));
    sk_check_keys(L, 2, "the bounds", (const char *const[]){"x", "y", "w", "h", "tags", NULL});
    given.box = check_rectangle(L, 2);
    sk_push_field(L, 2, "tags");
    given.tags = sk_check_tags(L, lua_gettop(L), "'tags'", NULL);
    given.is_set = true;
  }
  *own = given;
  return 0;
}

const luaL_Reg sk_bullet_methods[] = {{"fire", fire}, {NULL, NULL}};
const luaL_Reg sk_world_bullet_methods[] = {
    {"bullet_count", bullet_count},     {"bullets", list_bullets}, {"clear_bullets", clear_bullets},
    {"change_bullets", change_bullets}, {"bounds", bounds},        {NULL, NULL}};
