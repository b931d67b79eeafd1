/* Whatever a script is doing, a save, a snapshot and an edit below its place change nothing that follows. Set
 * SKULK_TEST_SEEDS to try more scripts. */
#include <skulk/save.h>
#include <skulk/snapshot.h>

#include "inventor.h"

enum { TICKS = 200, MOST_ACTIONS = 256 };

/* All that the host knows, so that it can be rolled back too. */
typedef struct Actions {
  size_t count;
  struct {
    skulk_action id;
    int64_t due;
  } items[MOST_ACTIONS];
} Actions;

typedef struct Run {
  Host *host;
  uint64_t seed;
  Actions actions;
} Run;

typedef struct Story {
  uint64_t hashes[TICKS + 1];
  Text ticks[TICKS + 1];
} Story;

static uint64_t seeds(void) {
  const char *wanted = getenv("SKULK_TEST_SEEDS");
  return wanted ? strtoull(wanted, NULL, 10) : 12;
}

static void echo(const skulk_call *call) { (void)skulk_return(call, &call->args[0]); }

static void supply(const Run *run, unsigned edits) {
  Text text = {0};
  invent_kit(&text, edits);
  host_source(run->host, "kit.lua", text_of(&text));
  invent_behaviour(&text, run->seed, edits);
  host_source(run->host, "made.lua", text_of(&text));
  free(text.bytes);
}

static Run begin(uint64_t seed, unsigned edits) {
  Run run = {.host = host_new(&(skulk_options){.seed = seed}), .seed = seed};
  assert_ok(run.host, skulk_register_function(run.host->world, "echo", echo, NULL));
  assert_ok(run.host, skulk_register_action(run.host->world, "wave"));
  supply(&run, edits);
  host_scene(run.host, invented_scene);
  assert_ok(run.host, skulk_advance(run.host->world, 0));
  return run;
}

static void tell_value(Text *text, const skulk_value *value) { // NOLINT(misc-no-recursion)
  text_add(text, " %d:%.17g:%s", value->type, skulk_to_number(value, 0), skulk_to_string(value, ""));
  for (size_t i = 0; value->type == SKULK_TABLE && i < value->length; i++)
    tell_value(text, &value->as.entries[i].value);
}

static void hear(Run *run, Text *text) {
  size_t count;
  const skulk_event *events = skulk_events(run->host->world, &count);
  for (const skulk_event *event = events; event < events + count; event++) {
    if (event->kind == SKULK_EVENT_FAULT) assert_has(event->message, "on purpose");
    if (event->kind == SKULK_EVENT_RELOAD || event->kind == SKULK_EVENT_LOAD) {
      if (skulk_to_number(skulk_field(&event->data, "restarted"), 0))
        fail_msg("seed %d: %s", (int)run->seed, event->message);
    } else if (event->kind == SKULK_EVENT_ACTION) {
      assert_true(run->actions.count < MOST_ACTIONS);
      run->actions.items[run->actions.count].id = event->action;
      run->actions.items[run->actions.count++].due = event->data.as.integer;
    }
    text_add(text, "%d %d %s %s", event->kind, (int)event->actor, event->state ? event->state : "",
             event->name ? event->name : "");
    tell_value(text, &event->data);
    text_add(text, "\n");
  }
}

/* Publishes what a load or an edit has to say, which is no part of the story. */
static void settle(Run *run) {
  Text ignored = {0};
  assert_ok(run->host, skulk_advance(run->host->world, 0));
  hear(run, &ignored);
  free(ignored.bytes);
}

/* A poor engine, which skips some bodies, stops some and overshoots with others. It depends only on the world. */
static skulk_status move_host_bodies(skulk_world *world) {
  size_t count;
  skulk_status status = SKULK_OK;
  const skulk_command *commands = skulk_commands(world, &count);
  for (size_t i = 0; i < count && !status; i++) {
    const skulk_command *command = &commands[i];
    uint64_t dice = ((uint64_t)skulk_tick(world) * 4099 + command->actor) * 0x9e3779b97f4a7c15U | 1;
    skulk_body body;
    status = skulk_host_body(world, command->actor, &body);
    if (status || dice_roll(&dice, 5) == 0) continue;
    double share = (double)dice_roll(&dice, 5) / 3;
    double vx = fmax(-1e4, fmin(command->vx * share, 1e4)), vy = fmax(-1e4, fmin(command->vy * share, 1e4));
    skulk_report report = {command->actor, fmax(0, fmin(body.x + vx * skulk_dt(world), 200)),
                           (float)fmax(0, fmin(body.y + vy * skulk_dt(world), 200)), vx, vy};
    skulk_contact contact = {command->actor, dice_roll(&dice, command->actor), 0, 0};
    contact.nx = (double)dice_roll(&dice, 3) - 1;
    status = skulk_sync_bodies(world, &report, 1, &contact, share == 0);
  }
  return status;
}

static void step(Run *run, Text *text) {
  skulk_world *world = run->host->world;
  Actions *actions = &run->actions;
  int64_t tick = skulk_tick(world);
  for (size_t i = actions->count; i-- > 0;) {
    if (actions->items[i].due > tick) continue;
    (void)skulk_finish_action(world, actions->items[i].id, &(skulk_value){SKULK_INTEGER, .as.integer = tick});
    actions->items[i] = actions->items[--actions->count];
  }
  assert_ok(run->host, skulk_set_input(world, "lean", (double)(tick % 5)));
  assert_ok(run->host, skulk_step(world));
  assert_ok(run->host, move_host_bodies(world));
  text_clear(text);
  hear(run, text);
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++) text_add(text, "%a %a %a\n", poses[i].x, poses[i].y, poses[i].facing);
}

/* Gives how many ticks it lasts: with `until_fault`, up to the first, since an edit would revive that actor. */
static int tell_story(Story *story, uint64_t seed, unsigned edits, bool until_fault) {
  Run run = begin(seed, edits);
  int tick = 0;
  for (skulk_stats stats = {.size = sizeof stats}; tick < TICKS && !(until_fault && stats.faulted);) {
    step(&run, &story->ticks[++tick]);
    story->hashes[tick] = skulk_hash(run.host->world);
    assert_ok(run.host, skulk_get_stats(run.host->world, &stats));
  }
  host_free(run.host);
  return tick;
}

static void free_story(Story *story) {
  for (int tick = 0; tick <= TICKS; tick++) free(story->ticks[tick].bytes);
  memset(story, 0, sizeof *story);
}

static void follow_story(Run *run, const Story *story, bool with_hash) {
  Text text = {0};
  step(run, &text);
  int tick = (int)skulk_tick(run->host->world);
  if (strcmp(text_of(&text), text_of(&story->ticks[tick])) != 0)
    fail_msg("seed %d, tick %d:\n%s\nand not\n%s", (int)run->seed, tick, text_of(&text), text_of(&story->ticks[tick]));
  if (with_hash && skulk_hash(run->host->world) != story->hashes[tick])
    fail_msg("seed %d, tick %d: the hashes differ", (int)run->seed, tick);
  free(text.bytes);
}

static void move_to_a_new_world(Run *run, unsigned edits) {
  const void *bytes;
  size_t size;
  Run next = begin(run->seed, edits);
  assert_ok(run->host, skulk_save_bytes(run->host->world, &bytes, &size));
  assert_ok(next.host, skulk_load_bytes(next.host->world, bytes, size));
  host_free(run->host);
  *run = next;
  settle(run);
}

static Story story;

TEST(a_loaded_world_goes_on_as_the_saved_one_would_have) {
  for (uint64_t seed = 1; seed <= seeds(); seed++) {
    tell_story(&story, seed, 0, false);
    Run run = begin(seed, 0);
    for (uint64_t tick = 1, dice = seed; tick <= TICKS; tick++) {
      follow_story(&run, &story, true);
      if (dice_roll(&dice, 6)) continue;
      move_to_a_new_world(&run, 0);
      if (skulk_hash(run.host->world) != story.hashes[tick])
        fail_msg("seed %d: the load at %d differs", (int)seed, (int)tick);
    }
    host_free(run.host);
  }
  free_story(&story);
}

TEST(a_restored_world_goes_on_as_it_did) {
  for (uint64_t seed = 101; seed <= 100 + seeds(); seed++) {
    tell_story(&story, seed, 0, false);
    Run run = begin(seed, 0), then = run;
    skulk_snapshot *snapshot = NULL;
    for (uint64_t dice = seed; skulk_tick(run.host->world) < TICKS;) {
      uint64_t roll = dice_roll(&dice, 12);
      if (roll < 2 || !snapshot) {
        assert_ok(run.host, skulk_take_snapshot(run.host->world, &snapshot));
        then = run;
      } else if (roll == 2) {
        assert_ok(run.host, skulk_broadcast(run.host->world, "poke", NULL)); /* a wrong guess */
        step(&run, &story.ticks[0]);
        assert_ok(run.host, skulk_restore(run.host->world, snapshot));
        run = then;
      }
      follow_story(&run, &story, true);
    }
    skulk_free_snapshot(snapshot);
    host_free(run.host);
  }
  free_story(&story);
}

/* Whenever the scripts are as the story's were from the start, so is all the state. */
TEST(an_edit_that_is_not_above_a_place_keeps_it) {
  for (uint64_t seed = 201; seed <= 200 + seeds(); seed++) {
    int ticks = tell_story(&story, seed, EDIT_ALL, true);
    unsigned edits = 0;
    Run run = begin(seed, edits);
    for (uint64_t dice = seed; skulk_tick(run.host->world) < ticks;) {
      if (dice_roll(&dice, 8) == 0) {
        edits = dice_roll(&dice, 2) ? EDIT_ALL : (unsigned)dice_roll(&dice, EDIT_ALL);
        if (dice_roll(&dice, 2)) {
          move_to_a_new_world(&run, edits);
        } else {
          supply(&run, edits);
          settle(&run);
        }
      }
      follow_story(&run, &story, edits == EDIT_ALL);
    }
    host_free(run.host);
  }
  free_story(&story);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_loaded_world_goes_on_as_the_saved_one_would_have),
                                     cmocka_unit_test(a_restored_world_goes_on_as_it_did),
                                     cmocka_unit_test(an_edit_that_is_not_above_a_place_keeps_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
