#include "chaos.h"

static void expect(Chaos *chaos, skulk_status status, skulk_status allowed) {
  if (!chaos->status && status != allowed) chaos->status = status;
}

static void echo(const skulk_call *call) { (void)skulk_return(call, &call->args[0]); }

void chaos_edit(Chaos *chaos, bool may_break) {
  static const char *const states[] = {"'a', 'b'", "'b', 'c'", "'c', 'a', 'b'", "'d'"};
  const char *chosen = states[dice_roll(&chaos->dice, COUNT_OF(states))];
  double reach = dice_between(&chaos->dice, 10, 90), height = dice_between(&chaos->dice, 1, 12);
  chaos->broken = may_break && dice_roll(&chaos->dice, 4) == 0;
  char text[256];
  int size =
      snprintf(text, sizeof text, "return { states = { %s }, reach = %d, height = %d, crowd = %d, errors = %s }",
               chosen, chaos->broken ? -(int)reach : (int)reach, (int)height, chaos->crowd, may_break ? "0.2" : "0");
  expect(chaos, skulk_set_source(chaos->world, "tuning.lua", text, (size_t)size),
         chaos->broken ? SKULK_SCRIPT_ERROR : SKULK_OK);
}

void chaos_begin(Chaos *chaos) {
  chaos_edit(chaos, false);
  expect(chaos, skulk_register_function(chaos->world, "echo", echo, NULL), SKULK_OK);
  expect(chaos, skulk_register_action(chaos->world, "wave"), SKULK_OK);
  expect(chaos, skulk_load_scene(chaos->world, SKULK_SOURCE_DIR "/tests/api/scripts/arena.lua"), SKULK_OK);
}

static skulk_status meddle(Chaos *chaos) {
  skulk_world *world = chaos->world;
  size_t count;
  const skulk_pose *poses = skulk_poses(world, "chaos", &count);
  double x = dice_between(&chaos->dice, 10, 190), y = dice_between(&chaos->dice, 10, 190);
  if (count < 2)
    return skulk_spawn(world, "chaos",
                       &(skulk_spawn_options){sizeof(skulk_spawn_options), x, y, "hosts", NULL, NULL, 0, false}, NULL);
  skulk_actor actor = poses[dice_roll(&chaos->dice, count)].actor;
  skulk_value value = skulk_actor_value(actor);
  switch (dice_roll(&chaos->dice, 24)) {
    case 0: return skulk_despawn(world, actor);
    case 1: return skulk_move(world, actor, x, y);
    case 2: return skulk_teleport(world, actor, x, y);
    case 3: return skulk_set_velocity(world, actor, x, -y);
    case 4: return skulk_impulse(world, actor, -x, y);
    case 5: return skulk_send(world, actor, "poke", &value);
    case 6: return skulk_broadcast(world, "noise", NULL);
    case 7: return skulk_set_mem(world, actor, "gift", &value);
    case 8: return skulk_set_input(world, "stick", x);
    case 9: return skulk_set_gravity(world, 0, x < 100 ? 0 : y);
    case 10: return skulk_impulse_at(world, actor, y, -x, x, y);
    default: return skulk_finish_action(world, chaos->action, &value);
  }
}

/* An engine that takes each of its bodies some way along its facing, or leaves it out. */
static skulk_status report_bodies(Chaos *chaos) {
  skulk_report reports[16];
  size_t count, reported = 0;
  const skulk_pose *poses = skulk_poses(chaos->world, "chaos", &count);
  for (const skulk_pose *pose = poses; pose < poses + count && reported < COUNT_OF(reports); pose++) {
    skulk_body body;
    if (skulk_host_body(chaos->world, pose->actor, &body) || dice_roll(&chaos->dice, 4) == 0) continue;
    double stride = (double)dice_roll(&chaos->dice, 20), dx = stride * cos(pose->facing),
           dy = stride * sin(pose->facing);
    reports[reported++] =
        (skulk_report){pose->actor, fmax(0, fmin(body.x + dx, 200)), fmax(0, fmin(body.y + dy, 200)), 60 * dx, 60 * dy};
  }
  if (!reported) return SKULK_OK;
  skulk_contact contact = {reports[0].actor, dice_roll(&chaos->dice, reports[0].actor), 0, 0};
  return skulk_sync_bodies(chaos->world, reports, reported, &contact, 1);
}

void chaos_step(Chaos *chaos) {
  expect(chaos, report_bodies(chaos), SKULK_OK);
  expect(chaos, meddle(chaos), SKULK_NOT_FOUND);
  expect(chaos, skulk_step(chaos->world), SKULK_OK);
  size_t count;
  const skulk_event *events = skulk_events(chaos->world, &count);
  for (size_t i = 0; i < count; i++) {
    if (events[i].kind == SKULK_EVENT_ACTION) chaos->action = events[i].action;
  }
}

static void look_while_drawing(void *world, const skulk_subject *subject, const skulk_point *points, size_t count) {
  (void)subject;
  skulk_near(world, points[count - 1].x, points[count - 1].y, 30, "chaos", &count);
}

void chaos_observe(Chaos *chaos) {
  skulk_world *world = chaos->world;
  skulk_value facts;
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++) {
    expect(chaos, skulk_inspect_actor(world, poses[i].actor, &facts), SKULK_OK);
    expect(chaos, skulk_get_mem(world, poses[i].actor, NULL, &facts), SKULK_OK);
  }
  expect(chaos, skulk_inspect_type(world, "chaos", &facts), SKULK_OK);
  expect(chaos, skulk_inspect_type(world, "zombie", &facts), SKULK_OK);
  expect(chaos, skulk_inspect_world(world, &facts), SKULK_OK);
  skulk_draw_options draw = {
      .size = sizeof draw, .user = world, .polygon = look_while_drawing, .line = look_while_drawing};
  expect(chaos, skulk_draw(world, &draw), SKULK_OK);
  skulk_raycast(world, 0, 0, 200, 190, "chaos", NULL);
  skulk_world_shown(world);
  skulk_hash(world);
}
