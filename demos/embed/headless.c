/* The smallest useful host: it walks a player past the sentries and prints what they do.   headless scripts/yard.lua */
#include <skulk/skulk.h>
#include <stdio.h>

static void print_log(void *user, skulk_log_level level, const char *message) {
  fprintf(user, "%s%s\n", level == SKULK_LOG_ERROR ? "error: " : "", message);
}

/* Scripts call this as world:call("hurt", amount). */
static void hurt(const skulk_call *call) {
  double *health = call->user;
  if (call->arg_count > 0) *health -= skulk_to_number(&call->args[0], 0);
}

static skulk_status play(skulk_world *world, const char *scene, double *health) {
  const char *tags[] = {"player"};
  skulk_spawn_options start = {.size = sizeof start, .x = 100, .y = 160, .tags = tags, .tag_count = 1};
  skulk_actor player = 0;
  skulk_status status = skulk_register_function(world, "hurt", hurt, health);
  if (!status) status = skulk_register_action(world, "swing");
  if (!status) status = skulk_load_scene(world, scene);
  if (!status) status = skulk_spawn(world, "puppet", &start, &player);

  for (int tick = 1; !status && tick <= 240; tick++) {
    if (tick <= 150) skulk_move(world, player, 100 + tick, 160);
    status = skulk_step(world);
    size_t count = 0;
    const skulk_event *events = skulk_events(world, &count);
    for (size_t i = 0; i < count; i++) {
      const skulk_event *event = &events[i];
      const char *who = event->actor_name ? event->actor_name : "someone";
      if (event->kind == SKULK_EVENT_STATE) printf("%3d  %s enters %s\n", tick, who, event->state);
      if (event->kind == SKULK_EVENT_EMIT) printf("%3d  %s emits %s\n", tick, who, event->name);
      if (event->kind == SKULK_EVENT_ACTION) skulk_finish_action(world, event->action, NULL);
    }
  }
  return status;
}

int main(int argc, char **argv) {
  skulk_options options = {.size = sizeof options, .seed = 1, .log = print_log, .user = stderr};
  skulk_world *world = NULL;
  if (skulk_create(&options, &world) != SKULK_OK) return 1;
  double health = 100;
  skulk_status status = play(world, argc > 1 ? argv[1] : "scripts/yard.lua", &health);
  if (status) fprintf(stderr, "%s\n", skulk_error(world));
  if (!status) printf("health: %g\n", health);
  skulk_destroy(world);
  return status ? 1 : 0;
}
