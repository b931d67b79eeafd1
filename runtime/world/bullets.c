/* The bullets, as flat arrays for the host. */
#include "world/world.h"

enum { NUMBERS = 9 }; /* the arrays of doubles */

/* Fills one volley's part of each array; `at` is its first place in the first, and `stride` leads to the next. */
static void export_volley(const SkVolley *volley, double dt, double *at, size_t stride, uint32_t *variants) {
  SkColumns columns = sk_volley_columns(volley);
  double flown = volley->age > 0 ? dt : 0;
  for (size_t i = 0; i < volley->count; i++) {
    SkVec now = {columns.x[i], columns.y[i]}, velocity = sk_bullet_velocity(volley, &columns, i);
    SkVec previous = sk_sub(now, sk_scale(velocity, flown));
    const double numbers[NUMBERS] = {now.x,         now.y,         previous.x,
                                     previous.y,    velocity.x,    velocity.y,
                                     columns.dx[i], columns.dy[i], volley->traits[SK_TRAIT_RADIUS]};
    for (size_t array = 0; array < NUMBERS; array++) at[array * stride + i] = numbers[array];
    variants[i] = (uint32_t)volley->traits[SK_TRAIT_VARIANT];
  }
}

static skulk_bullet_arrays export_bullets(skulk_world *world) {
  SkSim *sim = &world->stage->sim;
  SkHandedBullets *own = &world->bullets;
  size_t count = sim->bullets.count, first = 0;
  own->volleys.count = 0;
  if (!count || !SK_RESERVE(&world->memory, own->numbers, NUMBERS * count) ||
      !SK_RESERVE(&world->memory, own->variants, count) ||
      !SK_RESERVE(&world->memory, own->volleys, sim->bullets.volleys.count))
    return (skulk_bullet_arrays){0};
  double *at = own->numbers.items;
  SK_EACH (const SkVolley, volley, sim->bullets.volleys) {
    if (!volley->count) continue;
    export_volley(volley, sim->clock.dt, at + first, count, own->variants.items + first);
    own->volleys.items[own->volleys.count++] = (skulk_volley){volley->id,
                                                              first,
                                                              volley->count,
                                                              sk_name_lasting_text(sim->names, volley->allegiance.type),
                                                              sk_name_text(sim->names, volley->allegiance.hits),
                                                              volley->allegiance.source,
                                                              volley->traits[SK_TRAIT_DAMAGE]};
    first += volley->count;
  }
  return (skulk_bullet_arrays){0,
                               count,
                               at,
                               at + count,
                               at + 2 * count,
                               at + 3 * count,
                               at + 4 * count,
                               at + 5 * count,
                               at + 6 * count,
                               at + 7 * count,
                               at + 8 * count,
                               own->variants.items,
                               own->volleys.count,
                               own->volleys.items};
}

skulk_status skulk_bullets(skulk_world *world, skulk_bullet_arrays *bullets) {
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  if (!sk_require_argument(world,
                           bullets && bullets->size >= sizeof bullets->size && bullets->size <= SK_LARGEST_STRUCT,
                           "set the `size` of a skulk_bullet_arrays to sizeof(skulk_bullet_arrays)"))
    return sk_leave(world, false);
  skulk_bullet_arrays known = export_bullets(world);
  known.size = bullets->size;
  memset(bullets, 0, known.size);
  memcpy(bullets, &known, known.size < sizeof known ? known.size : sizeof known);
  return sk_leave(world, true);
}
