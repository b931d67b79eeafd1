/* A host with a Chipmunk2D space of its own, which moves the bundled zombies. Skulk is told of the wall, and so plans
 * round it. It is not told of the crate, which a zombie finds by running into it.
 *
 *   own_physics [RECORDING]
 */
#include <chipmunk/chipmunk.h>
#include <skulk/record.h>
#include <stdio.h>

enum { MOST_ENEMIES = 64, MOST_CONTACTS = 256, TICKS = 600 };

typedef struct Enemy {
  skulk_actor actor; /* 0 for a free place */
  cpBody *body;
  cpShape *shape;
} Enemy;

typedef struct Game {
  skulk_world *world;
  cpSpace *space;
  Enemy enemies[MOST_ENEMIES];
  skulk_contact contacts[MOST_CONTACTS];
  size_t contact_count;
} Game;

static Enemy *enemy_of(Game *game, skulk_actor actor) {
  for (Enemy *enemy = game->enemies; enemy < game->enemies + MOST_ENEMIES; enemy++) {
    if (enemy->actor == actor) return enemy;
  }
  return NULL;
}

static void add_enemy(Game *game, skulk_actor actor) {
  skulk_body body;
  Enemy *enemy = enemy_of(game, 0);
  if (!enemy || skulk_host_body(game->world, actor, &body) != SKULK_OK) return;
  enemy->actor = actor;
  enemy->body = cpSpaceAddBody(game->space, cpBodyNew(body.mass, INFINITY));
  cpBodySetPosition(enemy->body, cpv(body.x, body.y));
  enemy->shape = cpSpaceAddShape(game->space, body.radius > 0 ? cpCircleShapeNew(enemy->body, body.radius, cpvzero)
                                                              : cpBoxShapeNew(enemy->body, body.w, body.h, 0));
  cpShapeSetSensor(enemy->shape, !body.solid);
  cpShapeSetUserData(enemy->shape, &enemy->actor);
}

static void remove_enemy(Game *game, Enemy *enemy) {
  if (!enemy || !enemy->actor) return;
  cpSpaceRemoveShape(game->space, enemy->shape);
  cpSpaceRemoveBody(game->space, enemy->body);
  cpShapeFree(enemy->shape);
  cpBodyFree(enemy->body);
  *enemy = (Enemy){0};
}

static void read_events(Game *game) {
  size_t count = 0;
  const skulk_event *events = skulk_events(game->world, &count);
  for (const skulk_event *event = events; event < events + count; event++) {
    if (event->kind == SKULK_EVENT_SPAWN) add_enemy(game, event->actor);
    if (event->kind == SKULK_EVENT_DESPAWN) remove_enemy(game, enemy_of(game, event->actor));
    if (event->kind == SKULK_EVENT_EMIT) printf("%3d  %s emits %s\n", (int)event->tick, event->actor_name, event->name);
  }
}

static void obey(Game *game) {
  size_t count = 0;
  const skulk_command *commands = skulk_commands(game->world, &count);
  for (size_t i = 0; i < count; i++) {
    const skulk_command *command = &commands[i];
    const Enemy *enemy = enemy_of(game, command->actor);
    if (!enemy) continue;
    if (command->teleports) cpBodySetPosition(enemy->body, cpv(command->teleport_x, command->teleport_y));
    cpBodySetVelocity(enemy->body, cpv(command->vx, command->vy));
    cpBodyApplyImpulseAtLocalPoint(enemy->body, cpv(command->impulse_x, command->impulse_y), cpvzero);
  }
}

/* Chipmunk moves bodies first and solves contacts after, so a velocity that was set anew each tick would go through
 * everything. Here they move last, and by the velocity that the solver left. */
static void stay(cpBody *body, cpFloat dt) { (void)body, (void)dt; }

static void run_engine(Game *game, double dt) {
  for (Enemy *enemy = game->enemies; enemy < game->enemies + MOST_ENEMIES; enemy++) {
    if (enemy->actor) cpBodySetPositionUpdateFunc(enemy->body, stay);
  }
  cpSpaceStep(game->space, dt);
  for (Enemy *enemy = game->enemies; enemy < game->enemies + MOST_ENEMIES; enemy++) {
    if (enemy->actor) cpBodyUpdatePosition(enemy->body, dt);
  }
}

static skulk_actor actor_of(const cpShape *shape) {
  const skulk_actor *actor = cpShapeGetUserData(shape);
  return actor ? *actor : 0;
}

static void note_contact(cpBody *body, cpArbiter *arbiter, void *user) {
  (void)body;
  Game *game = user;
  CP_ARBITER_GET_SHAPES(arbiter, own, other);
  cpVect normal = cpvneg(cpArbiterGetNormal(arbiter));
  if (game->contact_count < MOST_CONTACTS)
    game->contacts[game->contact_count++] = (skulk_contact){actor_of(own), actor_of(other), normal.x, normal.y};
}

static skulk_status report(Game *game) {
  skulk_report reports[MOST_ENEMIES];
  size_t count = game->contact_count = 0;
  for (const Enemy *enemy = game->enemies; enemy < game->enemies + MOST_ENEMIES; enemy++) {
    if (!enemy->actor) continue;
    cpVect at = cpBodyGetPosition(enemy->body), velocity = cpBodyGetVelocity(enemy->body);
    reports[count++] = (skulk_report){enemy->actor, at.x, at.y, velocity.x, velocity.y};
    cpBodyEachArbiter(enemy->body, note_contact, game);
  }
  return skulk_sync_bodies(game->world, reports, count, game->contacts, game->contact_count);
}

static skulk_status add_zombie(skulk_world *world, const char *name, double x, double y) {
  const skulk_entry fields[] = {{skulk_string("navigate"), skulk_boolean(true)},
                                {skulk_string("sense_radius"), skulk_number(400)}};
  const skulk_value params = skulk_table(fields, 2);
  skulk_spawn_options options = {.size = sizeof options, .x = x, .y = y, .name = name, .params = &params};
  return skulk_spawn(world, "zombie", &options, NULL);
}

static skulk_status play(Game *game, skulk_actor *player) {
  const char *tags[] = {"player"};
  skulk_spawn_options start = {.size = sizeof start, .tags = tags, .tag_count = 1};
  skulk_wall_options wall = {.size = sizeof wall, .x = 80, .y = -60, .w = 20, .h = 120};
  skulk_status status = skulk_spawn(game->world, "puppet", &start, player);
  if (!status) status = skulk_add_wall(game->world, &wall, NULL);
  if (!status) status = add_zombie(game->world, "east", 160, 10);
  if (!status) status = add_zombie(game->world, "west", -160, 0);
  for (int tick = 0; !status && tick < TICKS; tick++) {
    status = skulk_step(game->world);
    read_events(game);
    obey(game);
    run_engine(game, skulk_dt(game->world));
    if (!status) status = report(game);
  }
  return status;
}

int main(int argc, char **argv) {
  Game game = {0};
  skulk_options options = {.size = sizeof options, .host_tag = "enemy"};
  if (skulk_create(&options, &game.world) != SKULK_OK) return 1;

  game.space = cpSpaceNew();
  cpBody *ground = cpSpaceGetStaticBody(game.space);
  skulk_actor player = 0;
  cpShape *fixed[] = {cpCircleShapeNew(ground, 8, cpvzero), cpBoxShapeNew2(ground, cpBBNew(80, -60, 100, 60), 0),
                      cpBoxShapeNew2(ground, cpBBNew(-100, -30, -60, 30), 0)}; /* the player, the wall and the crate */
  for (int i = 0; i < 3; i++) cpSpaceAddShape(game.space, fixed[i]);
  cpShapeSetUserData(fixed[0], &player);

  skulk_record_options recording = {.size = sizeof recording, .path = argc > 1 ? argv[1] : NULL};
  skulk_status status = recording.path ? skulk_record(game.world, &recording) : SKULK_OK;
  if (!status) status = play(&game, &player);
  if (status) (void)fprintf(stderr, "%s\n", skulk_error(game.world));

  for (Enemy *enemy = game.enemies; enemy < game.enemies + MOST_ENEMIES; enemy++) {
    skulk_pose pose;
    if (skulk_get_pose(game.world, enemy->actor, &pose) == SKULK_OK)
      printf("%s ends at %.0f, %.0f\n", pose.name, pose.x, pose.y);
    remove_enemy(&game, enemy);
  }
  cpSpaceFree(game.space);
  for (int i = 0; i < 3; i++) cpShapeFree(fixed[i]);
  skulk_destroy(game.world);
  return status != SKULK_OK;
}
