/* Rollback between two peers in one process. Each has its own world, hears the other's input some ticks late, guesses
 * it until then, and plays the ticks again when the guess was wrong.   rollback [DELAY [scripts/yard.lua]] */
#include <skulk/snapshot.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLAYERS = 2, TICKS = 600, MAX_DELAY = 15, RING = MAX_DELAY + 1 };

/* What the host itself simulates has to go back with the world. */
typedef struct Game {
  double health;
} Game;

typedef struct Peer {
  skulk_world *world;
  skulk_actor players[PLAYERS];
  Game game;
  int sticks[TICKS][PLAYERS]; /* known or guessed */
  struct {
    skulk_snapshot *world;
    Game game;
  } before[RING]; /* each of the latest ticks */
  int rollbacks;
} Peer;

static void check(const Peer *peer, skulk_status status) {
  if (status == SKULK_OK) return;
  fprintf(stderr, "%s\n", peer->world ? skulk_error(peer->world) : skulk_status_text(status));
  exit(1);
}

static void hurt(const skulk_call *call) {
  Game *game = call->user;
  if (call->arg_count > 0) game->health -= skulk_to_number(&call->args[0], 0);
}

static void join(Peer *peer, const char *scene) {
  skulk_options options = {.size = sizeof options, .seed = 1};
  check(peer, skulk_create(&options, &peer->world));
  check(peer, skulk_register_function(peer->world, "hurt", hurt, &peer->game));
  check(peer, skulk_register_action(peer->world, "swing"));
  check(peer, skulk_load_scene(peer->world, scene));
  for (int player = 0; player < PLAYERS; player++) {
    const char *tags[] = {"player"};
    skulk_spawn_options start = {.size = sizeof start, .x = 300, .y = 160 + 200 * player, .tags = tags, .tag_count = 1};
    check(peer, skulk_spawn(peer->world, "puppet", &start, &peer->players[player]));
  }
  peer->game.health = 300;
}

static void play_tick(Peer *peer, int tick) {
  check(peer, skulk_take_snapshot(peer->world, &peer->before[tick % RING].world));
  peer->before[tick % RING].game = peer->game;
  for (int player = 0; player < PLAYERS; player++) {
    skulk_pose pose;
    check(peer, skulk_get_pose(peer->world, peer->players[player], &pose));
    check(peer, skulk_move(peer->world, pose.actor, pose.x + peer->sticks[tick][player], pose.y));
  }
  check(peer, skulk_step(peer->world));
  size_t count = 0;
  const skulk_event *events = skulk_events(peer->world, &count);
  for (size_t i = 0; i < count; i++) {
    if (events[i].kind == SKULK_EVENT_ACTION) skulk_finish_action(peer->world, events[i].action, NULL);
  }
}

/* A player's stick for the tick `then` arrives, when the peer has played up to `now`. */
static void hear(Peer *peer, int player, int stick, int then, int now) {
  if (peer->sticks[then][player] == stick) return;
  for (int tick = then; tick < TICKS; tick++) peer->sticks[tick][player] = stick; /* the guess: it is held */
  if (then == now) return;
  check(peer, skulk_restore(peer->world, peer->before[then % RING].world));
  peer->game = peer->before[then % RING].game;
  for (int tick = then; tick < now; tick++) play_tick(peer, tick);
  peer->rollbacks++;
}

/* Stands for a gamepad: right, right, still, left, and round again. */
static int stick_of(int player, int tick) {
  static const int moves[] = {1, 1, 0, -1};
  return moves[tick / (37 + 16 * player) % 4];
}

int main(int argc, char **argv) {
  char *rest = "";
  long delay = argc > 1 ? strtol(argv[1], &rest, 10) : 6;
  if (*rest || delay < 0 || delay > MAX_DELAY) {
    fprintf(stderr, "the delay must be 0 to %d ticks\n", MAX_DELAY);
    return 1;
  }
  static Peer peers[PLAYERS];
  for (int me = 0; me < PLAYERS; me++) join(&peers[me], argc > 2 ? argv[2] : "scripts/yard.lua");

  for (int frame = 0; frame < TICKS + delay; frame++) {
    int now = frame < TICKS ? frame : TICKS, sent = frame - (int)delay;
    for (int me = 0; me < PLAYERS; me++) {
      if (sent >= 0) hear(&peers[me], 1 - me, stick_of(1 - me, sent), sent, now);
      if (now == TICKS) continue;
      hear(&peers[me], me, stick_of(me, now), now, now);
      play_tick(&peers[me], now);
    }
  }

  for (int me = 0; me < PLAYERS; me++) {
    Peer *peer = &peers[me];
    printf("peer %d: %d rollbacks, health %g, hash %016llx\n", me + 1, peer->rollbacks, peer->game.health,
           (unsigned long long)skulk_hash(peer->world));
    for (int i = 0; i < RING; i++) skulk_free_snapshot(peer->before[i].world);
    skulk_destroy(peer->world);
  }
  return 0;
}
