/* What must hold whatever scripts and hosts do. SKULK_SEEDS sets how many seeds are tried. */
#include "chaos.h"

static uint64_t seeds(void) {
  const char *given = getenv("SKULK_SEEDS");
  return given ? strtoull(given, NULL, 10) : 20;
}

/* What has begun and not yet ended. */
typedef struct Open {
  const char *kind;
  skulk_actor actor;
  double number;
} Open;

typedef struct Ledger {
  uint64_t seed;
  Open open[8192];
  size_t count, ended[3];
} Ledger;

static const char *const pairs[][2] = {{"enter", "exit"}, {"open", "close"}, {"saw", "lost"}};

static void note_emit(Ledger *ledger, const skulk_event *event, size_t pair) {
  bool begins = strcmp(event->name, pairs[pair][0]) == 0;
  if (!begins && strcmp(event->name, pairs[pair][1]) != 0) return;
  Open entry = {pairs[pair][0], event->actor, skulk_to_number(&event->data, 0)}, *old = ledger->open;
  while (old < ledger->open + ledger->count &&
         (old->kind != entry.kind || old->actor != entry.actor || old->number != entry.number))
    old++;
  if (begins != (old == ledger->open + ledger->count))
    fail_msg("seed %d, tick %d: actor %d has '%s' %g out of turn", (int)ledger->seed, (int)event->tick,
             (int)event->actor, event->name, entry.number);
  assert_true(ledger->count < COUNT_OF(ledger->open));
  *old = begins ? entry : ledger->open[ledger->count - 1];
  ledger->count = begins ? ledger->count + 1 : ledger->count - 1;
  ledger->ended[pair] += !begins;
}

/* The dead hear no more exits from their sensors, and must have finished all else. */
static void note_death(Ledger *ledger, skulk_actor actor) {
  for (size_t i = ledger->count; i-- > 0;) {
    if (ledger->open[i].actor != actor) continue;
    if (ledger->open[i].kind != pairs[2][0])
      fail_msg("seed %d: actor %d died with '%s' open", (int)ledger->seed, (int)actor, ledger->open[i].kind);
    ledger->open[i] = ledger->open[--ledger->count];
  }
}

static void audit(Ledger *ledger, const Chaos *chaos) {
  if (chaos->status) fail_msg("seed %d: %s", (int)ledger->seed, skulk_error(chaos->world));
  size_t count;
  const skulk_event *events = skulk_events(chaos->world, &count);
  for (size_t i = 0; i < count; i++) {
    if (events[i].kind == SKULK_EVENT_DESPAWN) note_death(ledger, events[i].actor);
    if (events[i].kind == SKULK_EVENT_FAULT) assert_has(events[i].message, "on purpose");
    for (size_t pair = 0; events[i].kind == SKULK_EVENT_EMIT && pair < COUNT_OF(pairs); pair++)
      note_emit(ledger, &events[i], pair);
  }
}

/* Takes the actors away one by one, checking that no one is left seeing the long dead. */
static void wind_up(Ledger *ledger, Chaos *chaos) {
  chaos->crowd = 0;
  chaos_edit(chaos, false);
  for (size_t count = 1; count;) {
    const skulk_pose *poses = skulk_poses(chaos->world, "chaos", &count);
    skulk_actor gone = count ? poses[0].actor : 0;
    (void)skulk_despawn(chaos->world, gone);
    for (int tick = 0; tick < 3; tick++) {
      assert_int_equal(skulk_step(chaos->world), SKULK_OK);
      audit(ledger, chaos);
    }
    for (size_t i = 0; i < ledger->count; i++) {
      const Open *open = &ledger->open[i];
      skulk_pose pose;
      assert_int_equal(skulk_get_pose(chaos->world, open->actor, &pose), SKULK_OK);
      if (open->kind == pairs[2][0] && open->number == (double)gone && !pose.faulted)
        fail_msg("seed %d: actor %d never lost %d", (int)ledger->seed, (int)open->actor, (int)gone);
    }
  }
  skulk_stats stats = {.size = sizeof stats};
  assert_int_equal(skulk_get_stats(chaos->world, &stats), SKULK_OK);
  assert_int_equal(ledger->count + stats.tasks + stats.timers + stats.faulted, 0);
}

static uint64_t play(Ledger *ledger, bool observed) {
  Host *host = host_new(&(skulk_options){.seed = ledger->seed});
  Chaos chaos = {.world = host->world, .dice = ledger->seed, .crowd = 12};
  assert_ok(host, skulk_set_tracking(host->world, observed ? SKULK_TRACK_HISTORY | SKULK_TRACK_TIME : 0));
  chaos_begin(&chaos);
  for (int tick = 0; tick < 300; tick++) {
    if (dice_roll(&chaos.dice, 20) == 0) chaos_edit(&chaos, true);
    chaos_step(&chaos);
    audit(ledger, &chaos);
    if (observed && tick % 4 == 0) chaos_observe(&chaos);
  }
  uint64_t hash = skulk_hash(host->world);
  wind_up(ledger, &chaos);
  host_free(host);
  return hash;
}

TEST(all_that_begins_ends_once_and_looking_changes_nothing) {
  static Ledger ledger;
  for (ledger.seed = 1; ledger.seed <= seeds(); ledger.seed++) {
    if (play(&ledger, false) != play(&ledger, true)) fail_msg("seed %d: the hashes differ", (int)ledger.seed);
  }
  for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) assert_true(ledger.ended[pair] > 100 * seeds());
}

TEST(no_body_leaves_its_room) {
  for (uint64_t seed = 1; seed <= seeds(); seed++) {
    Host *host = host_new(&(skulk_options){.seed = seed});
    assert_ok(host, skulk_load_scene(host->world, SKULK_SOURCE_DIR "/tests/api/scripts/rooms.lua"));
    for (int tick = 0; tick < 200; tick++) {
      host_step(host, 1);
      size_t count;
      const skulk_pose *poses = skulk_poses(host->world, "inmate", &count);
      assert_true(count >= 2);
      for (const skulk_pose *pose = poses; pose < poses + count; pose++) {
        bool upper = pose->name[0] == 'u';
        if (!(pose->x > 0 && pose->x < 200 && pose->y > 0 && pose->y < 200 && upper == (pose->x + pose->y < 200)))
          fail_msg("seed %d, tick %d: actor %d (%s) is at %g, %g", (int)seed, tick + 1, (int)pose->actor, pose->name,
                   pose->x, pose->y);
      }
    }
    assert_string_equal(text_of(&host->log), "");
    host_free(host);
  }
}

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  const struct CMUnitTest tests[] = {cmocka_unit_test(all_that_begins_ends_once_and_looking_changes_nothing),
                                     cmocka_unit_test(no_body_leaves_its_room)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
