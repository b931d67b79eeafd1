/* The validator stops at each kind of damage, and at nothing else. */
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim_fixture.h"

#ifdef SKULK_CHECKS
enum { NO_DAMAGE, DAMAGES = 16 };

static Field field;

static void damage(int which) {
  static SkAlarm alarm;
  SkSim *sim = &field.sim;
  SkPhysics *physics = &sim->physics;
  SkActor *actor = &field.actors[WALKER];
  switch (which) {
    case 1: sk_body(physics, actor->body)->position.x += 1000; break;
    case 2: sk_body(physics, actor->body)->velocity.x++; break;
    case 3: sk_grid_remove(&physics->ghosts, actor->body); break;
    case 4: physics->everyone.members.count--; break;
    case 5: physics->rosters.items[0]->stale++; break;
    case 6: sk_map_remove(&physics->walls.first_of_group, 1); break;
    case 7: SK_PUSH(&memory, physics->pairs, (SkKeyed){0}); break;
    case 8: sk_bits_remove(&sim->moving, actor->body); break;
    case 9: sim->trips.slots.items[field.actors[NAVIGATOR].body].guide->users++; break;
    case 10: sim->trips.atlas.meshes.items[0]->users--; break;
    case 11: sk_map_remove(&sim->by_id, actor->id); break;
    case 12: actor->next_namesake = actor->next_namesake->next_namesake; break;
    case 13: actor->family = actor->id; break;
    case 14: sim->landmark_bytes++; break;
    case 15: sk_events_queue(sim, (SkEvent){.target = actor, .name = sim->bump, .size = 1}); break;
    case 16:
      sk_alarm_set(&sim->clock, &alarm, sim->clock.tick + 5);
      alarm.due++;
      break;
    default: break;
  }
}

static bool aborts(int which, bool out_of_memory) {
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    close(STDERR_FILENO);
    damage(which);
    memory.failed = out_of_memory;
    sk_sim_validate(&field.sim);
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) ? WTERMSIG(status) == SIGABRT : WEXITSTATUS(status) == 0);
  return WIFSIGNALED(status);
}

SEEDED(damage_is_found_unless_memory_has_been_refused) {
  open_busy_field(&field);
  run_ticks(&field, 5);
  assert_false(aborts(NO_DAMAGE, false));
  for (int which = 1; which <= DAMAGES; which++) {
    if (!aborts(which, false)) fail_msg("damage %d went unnoticed", which);
    assert_false(aborts(which, true));
  }
  close_field(&field);
}
#else
SEEDED(damage_is_found_unless_memory_has_been_refused) { skip(); }
#endif

int main(void) {
  const struct CMUnitTest tests[] = {SEEDED_TEST(damage_is_found_unless_memory_has_been_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
