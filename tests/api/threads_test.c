/* Worlds share nothing. */
#include <pthread.h>

#include "chaos.h"

typedef struct Game {
  Chaos chaos;
  uint64_t hash;
} Game;

static void *play(void *context) {
  Game *game = context;
  game->chaos.status = skulk_create(NULL, &game->chaos.world);
  chaos_begin(&game->chaos);
  for (int tick = 1; tick <= 200; tick++) {
    chaos_step(&game->chaos);
    if (tick % 25 == 0) chaos_edit(&game->chaos, true);
    if (tick % 40 == 0) chaos_observe(&game->chaos);
  }
  game->hash = skulk_hash(game->chaos.world);
  skulk_destroy(game->chaos.world);
  return NULL;
}

TEST(worlds_on_several_threads_play_as_they_do_alone) {
  enum { THREADS = 4 };
  pthread_t threads[THREADS];
  Game games[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    games[i] = (Game){.chaos = {.dice = i + 1, .crowd = 12}};
    assert_int_equal(pthread_create(&threads[i], NULL, play, &games[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
  for (size_t i = 0; i < THREADS; i++) {
    Game alone = {.chaos = {.dice = i + 1, .crowd = 12}};
    play(&alone);
    assert_int_equal(games[i].chaos.status, SKULK_OK);
    assert_int_equal(games[i].hash, alone.hash);
    assert_int_not_equal(games[i].hash, games[(i + 1) % THREADS].hash);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(worlds_on_several_threads_play_as_they_do_alone)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
