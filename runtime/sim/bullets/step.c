/* One tick of all the bullets. */
#include "sim/bullets/internal.h"

enum { CHUNK = 128, FETCH_AHEAD = 2 * CHUNK, MOST_LEGS = 16 /* of one bullet in one tick, between its bounces */ };
/* Volleys are grouped by reach, so that a few large or fast ones do not coarsen the index of the rest. */
#define SHORT_REACH 12.0
#define LONGEST_INDEXED_REACH 64.0

/* ---- Before they move ---- */

static const SkOrder *next_order(const SkVolley *volley) {
  return volley->order_count ? &volley->orders[volley->order_count - 1] : NULL;
}

/* A split comes at the end of its life, and a change that has not come by then never does. */
static void follow_orders(SkSim *sim, SkVolley *volley) {
  for (const SkOrder *order; volley->count && (order = next_order(volley)); sk_volley_pop_order(sim, volley)) {
    bool ended = volley->age >= volley->life;
    bool due = sk_order_gives(order, SK_TRAIT_COUNT)
                   ? ended
                   : volley->age >= (double)sk_clock_ticks(&sim->clock, order->traits[SK_TRAIT_AFTER]);
    if (!due && !ended) return;
    if (due) sk_volley_obey(sim, volley, order, -1);
  }
  if (volley->age >= volley->life) volley->count = 0;
}

/* So that whoever it hits is told who fired it, living or not. */
static void hold_source(SkSim *sim, const SkVolley *volley) {
  SkActor *source = volley->allegiance.source ? sk_actor_by_id(sim, volley->allegiance.source) : NULL;
  if (source && !sk_actor_lives(source)) sk_actor_hold(sim, source);
}

static SkSalvo salvo_of(const SkSim *sim, const SkVolley *volley) {
  SkVolleyExtent extent = volley->is_measured ? volley->extent : sk_volley_extent(volley);
  double travel = extent.fastest * sim->clock.dt * volley->traits[SK_TRAIT_TIME_SCALE] * (1 + 1e-5);
  double radius = volley->traits[SK_TRAIT_RADIUS];
  return (SkSalvo){volley->allegiance.hits, 0, volley->count, sk_box_grow(extent.box, travel + radius),
                   travel / 2 + radius};
}

static void join_group(SkSim *sim, uint32_t index) {
  SkBullets *bullets = &sim->bullets;
  SkSalvo salvo = salvo_of(sim, &bullets->volleys.items[index]);
  uint64_t reach_class = salvo.reach <= SHORT_REACH ? 1 : salvo.reach <= LONGEST_INDEXED_REACH ? 2 : 3;
  SkKeyed *entry = sk_map_put(sim->memory, &bullets->groups_by_key, reach_class << 32 | salvo.hits);
  bullets->volleys.items[index].next_in_salvo = SK_NONE;
  if (entry && entry->number) {
    SkVolleyGroup *group = &bullets->groups.items[entry->number - 1];
    group->salvo.count += salvo.count;
    group->salvo.box = sk_box_union(group->salvo.box, salvo.box);
    group->salvo.reach = sk_max(group->salvo.reach, salvo.reach);
    group->last = bullets->volleys.items[group->last].next_in_salvo = index;
  } else if (entry && SK_PUSH(sim->memory, bullets->groups, (SkVolleyGroup){salvo, index, index})) {
    entry->number = bullets->groups.count;
  }
}

static void prepare(SkSim *sim, uint32_t index) {
  SkVolley *volley = &sim->bullets.volleys.items[index];
  bool waits = volley->fresh;
  volley->fresh = false;
  if (!waits && (volley->order_count || volley->age >= volley->life)) {
    sk_volley_open(sim, volley);
    follow_orders(sim, volley);
    sk_volley_close(sim, volley);
  }
  if (volley->count) hold_source(sim, volley);
  if (waits || !volley->count) return;
  volley->age += volley->traits[SK_TRAIT_TIME_SCALE];
  sk_volley_steer(sim, volley);
  join_group(sim, index);
}

/* ---- One bullet that may meet something ---- */

typedef struct Flight {
  SkSim *sim;
  const SkShotIndex *index; /* or null */
  SkVolley *volley;
  SkColumns columns;
  double dt; /* of the volley's own time */
  bool has_bounced;
  SkShot shot;
} Flight;

/* False if it ends there. */
static bool hit(Flight *flight, size_t i, SkKeyed target) {
  SkSim *sim = flight->sim;
  const SkColumns *columns = &flight->columns;
  const SkVolley *volley = flight->volley;
  if (columns->pierced[i] == target.key) return true;
  if (sim->bullets.hits++ >= sim->options->max_events) {
    if (!sim->bullets.flooder) sim->bullets.flooder = volley->allegiance.source;
    return false;
  }
  sk_events_queue(sim, (SkEvent){.target = sk_actor_of_body(sim, (uint32_t)target.number),
                                 .name = sim->bullets.shot,
                                 .kind = SK_EVENT_SHOT,
                                 .other = volley->allegiance.source,
                                 .shot = {volley->traits[SK_TRAIT_DAMAGE], atan2(columns->dy[i], columns->dx[i])}});
  if (!columns->pierces[i]) return false;
  if (columns->pierces[i] != SK_ENDLESS) columns->pierces[i]--;
  columns->pierced[i] = (uint32_t)target.key;
  return true;
}

static void bounce(Flight *flight, size_t i) {
  const SkColumns *columns = &flight->columns;
  const SkRayHit *stop = &flight->shot.stop;
  SkVec heading = {columns->dx[i], columns->dy[i]}, normal = stop->impact.normal;
  double scale = flight->volley->traits[SK_TRAIT_TIME_SCALE];
  double surface = stop->body == SK_NONE ? 0 : sk_dot(sk_body(&flight->sim->physics, stop->body)->measured, normal);
  if (surface == 0) {
    heading = sk_sub(heading, sk_scale(normal, 2 * sk_dot(heading, normal)));
  } else if (scale > 1e-9) {
    SkVec velocity = sk_scale(heading, columns->speed[i]);
    velocity = sk_sub(velocity, sk_scale(normal, 2 * (sk_dot(velocity, normal) - surface / scale)));
    columns->speed[i] = sk_min(sk_length(velocity), SK_MAX_SPEED);
    if (columns->speed[i] > 1e-9) heading = velocity;
  }
  heading = sk_unit(heading);
  columns->dx[i] = heading.x;
  columns->dy[i] = heading.y;
  if (columns->bounces[i] != SK_ENDLESS) columns->bounces[i]--;
  if (columns->pierced[i]) columns->pierced[i] = SK_NONE; /* it may hit the same one on its way back */
  flight->has_bounced = true;
}

static SkVec travel_of(const SkColumns *columns, size_t i, double dt) {
  return sk_scale(sk_vec(columns->dx[i], columns->dy[i]), columns->speed[i] * dt);
}

/* It has been moved already, as if nothing were in its way. False if it ends. */
static bool fly_with_care(Flight *flight, size_t i, SkVec from, int32_t cell) {
  const SkColumns *columns = &flight->columns;
  SkShot *shot = &flight->shot;
  double left = 1;
  for (int leg = 0; leg < MOST_LEGS; leg++) {
    shot->from = from;
    shot->travel = travel_of(columns, i, flight->dt * left);
    shot->seconds = flight->sim->clock.dt * left;
    shot->pierced = columns->pierced[i];
    shot->pierces = columns->pierces[i] > 0;
    if (flight->index && !leg) {
      sk_shot_trace_in(shot, flight->index, cell);
    } else {
      sk_shot_trace(shot);
    }
    SK_EACH (const SkKeyed, target, flight->sim->physics.found) {
      if (!hit(flight, i, *target)) return false;
    }
    from = sk_add(from, sk_scale(shot->travel, shot->stop.impact.at));
    if (!shot->stopped) break;
    if (!columns->bounces[i]) return false;
    bounce(flight, i);
    left *= 1 - shot->stop.impact.at;
  }
  columns->x[i] = from.x;
  columns->y[i] = from.y;
  return true;
}

/* ---- All of a volley ---- */

/* Where some bullets set off from, and the cells of their travels. */
typedef struct Takeoff {
  double x[CHUNK], y[CHUNK];
  int32_t cells[CHUNK];
} Takeoff;

static void advance(size_t count, double *restrict x, double *restrict y, const double *restrict dx,
                    const double *restrict dy, const double *restrict speed, double dt, Takeoff *restrict takeoff) {
  for (size_t i = 0; i < count; i++) {
    takeoff->x[i] = x[i];
    takeoff->y[i] = y[i];
    x[i] += dx[i] * (speed[i] * dt);
    y[i] += dy[i] * (speed[i] * dt);
  }
}

static void find_cells(size_t count, const double *restrict x, const double *restrict y, SkShotIndex index,
                       Takeoff *restrict takeoff) {
  for (size_t i = 0; i < count; i++)
    takeoff->cells[i] = sk_shot_cell(&index, (takeoff->x[i] + x[i]) * 0.5, (takeoff->y[i] + y[i]) * 0.5);
}

/* The processor does not foresee chunks that come backward. One column is asked for between each two stages of an
 * earlier chunk, so that the waits overlap the work. */
static void fetch_ahead(const double *column, size_t first) {
  if (first < FETCH_AHEAD) return;
  for (size_t i = 0; i < CHUNK; i += SK_CACHE_LINE / sizeof *column) SK_PREFETCH(column + first - FETCH_AHEAD + i);
}

/* Backward, so that the one which takes the place of another has had its turn. */
static void fly_chunk(Flight *flight, size_t first, size_t count) {
  const SkColumns *columns = &flight->columns;
  const SkShotIndex *index = flight->index;
  Takeoff takeoff;
  uint32_t near[CHUNK];
  size_t near_count = 0;
  fetch_ahead(columns->x, first);
  advance(count, columns->x + first, columns->y + first, columns->dx + first, columns->dy + first,
          columns->speed + first, flight->dt, &takeoff);
  fetch_ahead(columns->y, first);
  if (index) {
    find_cells(count, columns->x + first, columns->y + first, *index, &takeoff);
    fetch_ahead(columns->dx, first);
    for (uint32_t i = 0; i < count; i++) {
      near[near_count] = i;
      near_count += index->cells.items[takeoff.cells[i]] != 0;
    }
  } else {
    for (uint32_t i = 0; i < count; i++) near[near_count++] = i;
  }
  fetch_ahead(columns->dy, first);
  while (near_count--) {
    size_t i = near[near_count];
    SkVec from = {takeoff.x[i], takeoff.y[i]};
    int32_t cell = index ? takeoff.cells[i] : 0;
    SkBox box = sk_shot_box(from, travel_of(columns, first + i, flight->dt), flight->shot.circle.radius);
    if ((!index || sk_shot_cell_meets(index, cell, box)) && !fly_with_care(flight, first + i, from, cell))
      sk_bullet_remove(flight->volley, columns, first + i);
  }
  fetch_ahead(columns->speed, first);
}

static bool is_leaving(double at, double velocity, double low, double high) {
  return (at < low && velocity <= 0) || (at > high && velocity >= 0);
}

/* One that is on its way in from outside the bounds has not left them. */
static void remove_leavers(const Flight *flight) {
  const SkArenaBounds *bounds = &flight->sim->bullets.bounds;
  const SkColumns *columns = &flight->columns;
  SkBox box =
      bounds->is_set ? sk_box_grow(bounds->box, flight->shot.circle.radius) : sk_box_around(sk_vec(0, 0), INFINITY);
  for (size_t i = flight->volley->count; i--;) {
    if (is_leaving(columns->x[i], columns->dx[i] * columns->speed[i], box.min.x, box.max.x) ||
        is_leaving(columns->y[i], columns->dy[i] * columns->speed[i], box.min.y, box.max.y) ||
        !sk_in_world(sk_vec(columns->x[i], columns->y[i])))
      sk_bullet_remove(flight->volley, columns, i);
  }
}

static void fly_group(SkSim *sim, SkVolleyGroup *group, SkName cover) {
  SkBullets *bullets = &sim->bullets;
  SkSalvo *salvo = &group->salvo;
  salvo->cover = cover;
  bool indexed = salvo->reach <= LONGEST_INDEXED_REACH && sk_shot_index_build(&bullets->index, &sim->physics, salvo);
  bool may_leave = bullets->bounds.is_set || !sk_in_world(salvo->box.min) || !sk_in_world(salvo->box.max);
  Flight flight = {.sim = sim, .index = indexed ? &bullets->index : NULL};
  for (uint32_t at = group->first; at != SK_NONE; at = flight.volley->next_in_salvo) {
    SkVolley *volley = flight.volley = &bullets->volleys.items[at];
    flight.columns = sk_volley_columns(volley);
    flight.dt = sim->clock.dt * volley->traits[SK_TRAIT_TIME_SCALE];
    flight.has_bounced = false;
    sk_shot_prepare(&flight.shot, sim, volley, cover);
    sk_volley_open(sim, volley);
    for (size_t end = volley->count, first; end; end = first) {
      first = (end - 1) / CHUNK * CHUNK;
      fly_chunk(&flight, first, end - first);
    }
    if (may_leave || flight.has_bounced) remove_leavers(&flight);
    sk_volley_close(sim, volley);
    /* For the next tick, while it is in the cache. */
    volley->is_measured = volley->count > 0;
    if (volley->is_measured) volley->extent = sk_volley_extent(volley);
  }
}

void sk_bullets_step(SkSim *sim) {
  SkBullets *bullets = &sim->bullets;
  if (!bullets->volleys.count) return;
  bullets->groups.count = bullets->hits = 0;
  sk_map_clear(&bullets->groups_by_key);
  for (uint32_t i = 0; i < bullets->volleys.count; i++) prepare(sim, i);
  SkName cover = sk_cover_tag(sim);
  SK_EACH (SkVolleyGroup, group, bullets->groups) fly_group(sim, group, cover);
  sk_volleys_drop_empty(sim);
}
