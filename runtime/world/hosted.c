/* The host's calls on the bodies that it moves. */
#include "physics/hosted.h"

#include "world/record/reports.h"
#include "world/world.h"

/* ---- Commands ---- */

static bool is_zero(SkVec v) { return v.x == 0 && v.y == 0; }

static void gather(void *user, uint32_t index) {
  skulk_world *world = user;
  const SkPhysics *physics = &world->stage->sim.physics;
  const SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  SkHostNews *news = &world->commands.news.items[index];
  if (news->id != body->id) *news = (SkHostNews){.id = body->id};
  news->impulse = sk_add(news->impulse, hosted->sent_impulse);
  news->wished |= hosted->wished;
  news->teleported |= hosted->teleported;
  if (hosted->teleported) news->place = body->position;
  hosted->sent_impulse = sk_vec(0, 0);
  hosted->teleported = hosted->wished = false;
}

void sk_commands_gather(skulk_world *world) {
  SkPhysics *physics = &world->stage->sim.physics;
  SkHandedCommands *commands = &world->commands;
  sk_hosted_end_tick(physics);
  if (!SK_RESERVE(&world->memory, commands->news, physics->bodies.count)) return;
  while (commands->news.count < physics->bodies.count) commands->news.items[commands->news.count++] = (SkHostNews){0};
  sk_hosted_each(physics, gather, world);
  commands->tick = world->stage->sim.clock.tick;
}

static void list_command(skulk_world *world, SkMember member) {
  const SkPhysics *physics = &world->stage->sim.physics;
  SkHandedCommands *commands = &world->commands;
  SkHostNews news = {0};
  if (commands->tick == world->stage->sim.clock.tick && member.body < commands->news.count &&
      commands->news.items[member.body].id == member.id)
    news = commands->news.items[member.body];
  SkVec wish = sk_hosted_wish(physics, member.body);
  if (is_zero(wish) && is_zero(sk_hosted(physics, member.body)->velocity) && is_zero(news.impulse) && !news.wished &&
      !news.teleported)
    return;
  /* The wish has the impulse in it, which the host is about to add. */
  wish = sk_sub(wish, sk_scale(news.impulse, 1 / sk_body(physics, member.body)->rig->mass));
  SK_PUSH(&world->memory, commands->list,
          (skulk_command){member.id, wish.x + 0.0, wish.y + 0.0, news.impulse.x, news.impulse.y, news.place.x,
                          news.place.y, news.teleported});
}

const skulk_command *skulk_commands(skulk_world *world, size_t *count) {
  if (count) *count = 0;
  if (!count || sk_enter(world, SK_READS)) return NULL;
  SkPhysics *physics = &world->stage->sim.physics;
  world->commands.list.count = 0;
  if (physics->hosted) {
    SK_EACH (const SkMember, member, physics->everyone.members) {
      if (sk_member_lives(physics, *member) && sk_body_is_hosted(physics, member->body)) list_command(world, *member);
    }
  }
  if (sk_leave(world, true)) return NULL;
  *count = world->commands.list.count;
  return world->commands.list.items;
}

static bool fail_not_hosted(skulk_world *world, skulk_status status, const SkActor *actor) {
  return sk_fail(&world->error, status,
                 "the body of actor %u (%s) is not the host's; give it type = \"host\", or spawn it with `host`",
                 actor->id, sk_name_text(world->stage->sim.names, actor->type));
}

skulk_status skulk_host_body(skulk_world *world, skulk_actor actor, skulk_body *body) {
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  const SkPhysics *physics = &world->stage->sim.physics;
  const SkAgent *agent = sk_require_argument(world, body, "`body` is null") ? sk_require_actor(world, actor) : NULL;
  if (!agent) return sk_leave(world, false);
  if (!sk_body_is_hosted(physics, agent->actor.body))
    return sk_leave(world, fail_not_hosted(world, SKULK_NOT_FOUND, &agent->actor));
  const SkBody *own = sk_body(physics, agent->actor.body);
  const SkRig *rig = own->rig;
  *body = (skulk_body){.x = own->position.x,
                       .y = own->position.y,
                       .radius = own->flags & SK_BODY_ROUND ? rig->shape.radius : 0,
                       .w = 2 * rig->shape.half.x,
                       .h = 2 * rig->shape.half.y,
                       .mass = rig->mass,
                       .solid = rig->solid,
                       .kinematic = rig->type == SK_KINEMATIC};
  return sk_leave(world, true);
}

/* ---- Reports ---- */

/* Its slot if it lives, and otherwise SK_NONE. */
static uint32_t body_of(const SkSim *sim, skulk_actor handle) {
  const SkActor *actor = sk_actor_by_id(sim, handle);
  return actor ? actor->body : SK_NONE;
}

/* A host hears of a death, or of an edit that took a body from it, too late to leave that out. */
static bool check_actor(skulk_world *world, skulk_actor handle) {
  const SkSim *sim = &world->stage->sim;
  if (!handle || handle > sim->last_id) return sk_require_actor(world, handle) != NULL;
  uint32_t body = body_of(sim, handle);
  return body == SK_NONE || sk_body_was_hosted(&sim->physics, body) ||
         fail_not_hosted(world, SKULK_BAD_ARGUMENT, sk_actor_of_body(sim, body));
}

static bool check_report(skulk_world *world, const skulk_report *report) {
  if (!check_actor(world, report->actor)) return false;
  if (!sk_in_world(sk_vec(report->x, report->y))) {
    return sk_fail(&world->error, SKULK_BAD_ARGUMENT, "the x and y of actor %llu must be numbers from %g to %g",
                   (unsigned long long)report->actor, -SK_MAX_COORDINATE, SK_MAX_COORDINATE);
  }
  return (sk_within(report->vx, SK_MAX_SPEED) && sk_within(report->vy, SK_MAX_SPEED)) ||
         sk_fail(&world->error, SKULK_BAD_ARGUMENT, "the vx and vy of actor %llu must be numbers from %g to %g",
                 (unsigned long long)report->actor, -SK_MAX_SPEED, SK_MAX_SPEED);
}

static bool check_contact(skulk_world *world, const skulk_contact *contact) {
  if (!check_actor(world, contact->actor)) return false;
  if (contact->other > world->stage->sim.last_id) return sk_require_actor(world, contact->other) != NULL;
  return (contact->other != contact->actor && sk_within(contact->nx, SK_MAX_SPEED) &&
          sk_within(contact->ny, SK_MAX_SPEED)) ||
         sk_fail(&world->error, SKULK_BAD_ARGUMENT,
                 "a contact of actor %llu must be with something else, and its nx and ny must be a direction",
                 (unsigned long long)contact->actor);
}

static bool check_reports(skulk_world *world, SkReports all) {
  if (!sk_require_argument(world, (all.bodies || !all.body_count) && (all.contacts || !all.contact_count),
                           "an array is null, and its count is not 0") ||
      !sk_require_argument(world, all.body_count <= SK_MAX_BODIES && all.contact_count <= SK_MAX_BODIES,
                           "one call may report 16,777,216 bodies and as many contacts at most"))
    return false;
  for (size_t i = 0; i < all.body_count; i++) {
    if (!check_report(world, &all.bodies[i])) return false;
  }
  for (size_t i = 0; i < all.contact_count; i++) {
    if (!check_contact(world, &all.contacts[i])) return false;
  }
  return true;
}

static void take_contact(SkSim *sim, const skulk_contact *contact) {
  SkPhysics *physics = &sim->physics;
  SkMember own = {(uint32_t)contact->actor, body_of(sim, contact->actor)};
  SkMember other = {(uint32_t)contact->other, contact->other ? body_of(sim, contact->other) : 0};
  if (own.body == SK_NONE || other.body == SK_NONE) return;
  SkVec normal = sk_vec(contact->nx, contact->ny);
  normal = sk_length(normal) > 1e-6 ? sk_unit(normal) : sk_vec(0, 0);
  if (sk_body_is_hosted(physics, own.body)) sk_hosted_report_contact(physics, own.body, (SkHostContact){other, normal});
  if (other.id && sk_body_is_hosted(physics, other.body))
    sk_hosted_report_contact(physics, other.body, (SkHostContact){own, sk_sub(sk_vec(0, 0), normal)});
}

static SkEntry entry_of(skulk_world *world, SkReports all) {
  SkBuffer *packed = &world->packed;
  packed->count = 0;
  if (world->tape) sk_reports_put(packed, all);
  return (SkEntry){SK_CALL_SYNC_BODIES, .bytes = packed->items, .count = packed->count};
}

skulk_status skulk_sync_bodies(skulk_world *world, const skulk_report *reports, size_t report_count,
                               const skulk_contact *contacts, size_t contact_count) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  SkReports all = {reports, report_count, contacts, contact_count};
  if (!check_reports(world, all)) return sk_leave(world, false);
  SkEntry entry = entry_of(world, all);
  if (!sk_record_call(world, &entry)) return sk_leave(world, false);
  SkSim *sim = &world->stage->sim;
  for (size_t i = 0; i < report_count; i++) {
    const skulk_report *report = &reports[i];
    uint32_t body = body_of(sim, report->actor);
    if (body != SK_NONE && sk_body_is_hosted(&sim->physics, body))
      sk_hosted_report(&sim->physics, body, sk_vec(report->x, report->y), sk_vec(report->vx, report->vy));
  }
  for (size_t i = 0; i < contact_count; i++) take_contact(sim, &contacts[i]);
  return sk_leave(world, true);
}
