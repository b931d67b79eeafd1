/* A running stage can be copied and put back, and what lies outside it does not depend on it. */
#include <skulk/map.h>
#include <skulk/save.h>

#include "base/hash.h"
#include "world/world.h"

#include "seeded.h"

static const char scene[] =
    "world:grid { cell = 20, rows = { '############', '#    #     #', '#    #  #  #', '#       #  #', '############' } "
    "}\n"
    "world:define('hare', { body = { radius = 4 }, tags = { 'hare' }, initial = 'out', states = {\n"
    "  out = function(self) self:navigate_to(205, 70, 150) return 'back' end,\n"
    "  back = function(self) self:navigate_to(30, 30, 150) return 'out' end } })\n"
    "world:define('hound', { body = { radius = 3 }, sensors = { nose = { radius = 30, tag = 'hare' } },\n"
    "  initial = 'hunt', states = {\n"
    "  hunt = { on = { ['nose.enter'] = 'bay' },\n"
    "           run = function(self) self:pursue(world:find('hare'), 90, { navigate = true }) return 'bay' end },\n"
    "  bay = function(self)\n"
    "    local barks = {}\n"
    "    for i = 1, 3 do barks[i] = ('woof'):rep(math.random(400)) self:show('bark' .. i, i) self:wait(0.05) end\n"
    "    self.mem.noise = #table.concat(barks)\n"
    "    self:emit('bayed', self.mem.noise)\n"
    "    if math.random() < 0.3 then self:despawn() end\n"
    "    return 'hunt'\n"
    "  end } })\n"
    "world:define('kennel', { initial = 'breed', states = { breed = function(self)\n"
    "  for litter = 1, math.maxinteger do\n"
    "    world:spawn('hound', { x = 30 + math.random(50), y = 65, name = 'hound' .. litter })\n"
    "    for i = 1, 200 do self:send('call' .. litter .. '.' .. i) end\n"
    "    world:show('litter', litter)\n"
    "    local gate = world:wall { x = 130, y = 30 + litter % 20, w = 4, h = 10 }\n"
    "    self:wait(0.2)\n"
    "    world:remove_wall(gate)\n"
    "  end end } })\n"
    "world:define('ball', { body = { radius = 3 } })\n"
    "world:spawn('hare', { x = 30, y = 30, name = 'hare' })\n"
    "world:spawn('kennel')\n"
    "local ball = world:spawn('ball', { x = 60, y = 30, name = 'ball' })\n"
    "ball:pin { 60, 45 }\n"
    "world:spawn('ball', { x = 75, y = 40 }):spring(ball)\n";

static const char actor_scene[] =
    "world:define('mime', { initial = 'bow', states = {\n"
    "  bow = function(self) self:race(function() self:perform('wave') end, function() self:wait_tick() end)\n"
    "    return 'rest' end,\n"
    "  rest = function(self) self.mem.sum = world:input('lean') + world:call('seven') end } })\n"
    "world:spawn('mime', { name = 'marcel' })\n";

#define OK(call) assert_string_equal((call) == SKULK_OK ? "" : skulk_error(world), "")

/* Spoils what is freed, so that a pointer into a stage that has gone shows. */
static void *allocate(void *user, void *block, size_t old_size, size_t new_size) {
  (void)user;
  if (new_size) return sk_mem_resize(&memory, block, old_size, new_size);
  sk_mem_free(&memory, memset(block, 0xdd, old_size), old_size);
  return NULL;
}

static skulk_world *new_world(void) {
  skulk_world *world;
  assert_int_equal(skulk_create(&(skulk_options){.size = sizeof(skulk_options), .allocate = allocate}, &world),
                   SKULK_OK);
  OK(skulk_set_source(world, "hunt.lua", scene, strlen(scene)));
  OK(skulk_set_source(world, "mime.lua", actor_scene, strlen(actor_scene)));
  return world;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  return sk_hash_bytes(hash, text, text ? strlen(text) : 0);
}

/* The host builds too, and the hash covers what it is told as well as the state. */
static uint64_t step(skulk_world *world) {
  if (skulk_tick(world) % 50 == 7) {
    OK(skulk_add_route(world, "road", (const skulk_point[]){{0, 0}, {9, (double)skulk_tick(world)}}, 2));
    OK(skulk_add_marker(world, "flag", 1, 2, NULL));
    OK(skulk_impulse(world, skulk_find(world, "ball"), 300, 0));
  }
  OK(skulk_step(world));
  size_t count;
  const skulk_event *events = skulk_events(world, &count);
  uint64_t hash = skulk_hash(world);
  for (size_t i = 0; i < count; i++) {
    if (events[i].kind == SKULK_EVENT_FAULT) fail_msg("%s", events[i].message);
    hash = hash_text(hash_text(hash_text(hash, events[i].type), events[i].state), events[i].from);
    hash = sk_hash_u64(sk_hash_u64(hash, events[i].actor), events[i].kind);
  }
  return hash;
}

static double litter_shown(skulk_world *world) {
  return skulk_to_number(skulk_field(skulk_world_shown(world), "litter"), 0);
}

SEEDED(a_stage_that_is_put_back_runs_the_same_again) {
  enum { KEYFRAMES = 6, APART = 70, TICKS = (KEYFRAMES + 1) * APART };
  skulk_world *world = new_world();
  OK(skulk_load_scene(world, "hunt.lua"));
  OK(skulk_load_map(world, SKULK_SOURCE_DIR "/tests/maps/turns/turns.tmx", NULL, NULL));
  step(world);
  SkStageImage images[KEYFRAMES] = {0}, latest = {0};
  uint64_t hashes[TICKS];
  double litters[TICKS];
  for (int tick = 0; tick < TICKS; tick++) {
    if (tick % APART == 0 && tick / APART < KEYFRAMES) assert_true(sk_stage_copy(world, &images[tick / APART]));
    litters[tick] = litter_shown(world);
    hashes[tick] = step(world);
  }
  assert_int_equal(world->stage->sim.physics.joints.count, 2);
  assert_true(world->stage->names.live_after_sweep > 0 && world->stage->sim.living < world->stage->sim.last_id);

  for (int round = 0; round < 18; round++) {
    if (round % 3 == 1) {
      OK(skulk_load_scene(world, "hunt.lua"));
      step(world);
    }
    uint32_t keyframe = pick(KEYFRAMES), first = keyframe * APART;
    sk_stage_put_back(world, &images[keyframe]);
    assert_true(litter_shown(world) == litters[first]);
    for (uint32_t tick = first; tick < first + 2 * APART; tick++) {
      if (pick(10) == 0) {
        assert_true(sk_stage_copy(world, &latest));
        OK(skulk_despawn(world, skulk_find(world, "ball")));
        OK(skulk_step(world));
        sk_stage_put_back(world, &latest);
      }
      assert_int_equal(step(world), hashes[tick]);
    }
  }
  for (size_t i = 0; i < KEYFRAMES; i++) sk_stage_image_free(&images[i]);
  sk_stage_image_free(&latest);
  skulk_destroy(world);
}

static void seven(const skulk_call *call) {
  skulk_value result = skulk_integer(7);
  skulk_return(call, &result);
}

static const skulk_event *last_event(const skulk_event *events, size_t count, skulk_event_kind kind) {
  while (count > 0 && events[count - 1].kind != kind) count--;
  assert_true(count > 0);
  return &events[count - 1];
}

static void restart(skulk_world *world, const SkStageImage *empty) {
  (void)empty;
  OK(skulk_load_scene(world, "hunt.lua"));
}

static void save_and_load(skulk_world *world, const SkStageImage *empty) {
  (void)empty;
  const void *bytes;
  size_t size;
  OK(skulk_save_bytes(world, &bytes, &size));
  OK(skulk_load_bytes(world, bytes, size));
}

SEEDED(what_the_host_has_outlasts_the_stage) {
  void (*const replacements[])(skulk_world *, const SkStageImage *) = {restart, save_and_load, sk_stage_put_back};
  skulk_world *world = new_world();
  OK(skulk_register_action(world, "wave"));
  OK(skulk_register_function(world, "seven", seven, NULL));
  OK(skulk_set_input(world, "lean", 0.5));
  SkStageImage empty = {0};
  assert_true(sk_stage_copy(world, &empty));
  for (size_t i = 0; i < SK_COUNT_OF(replacements); i++) {
    OK(skulk_load_scene(world, "mime.lua"));
    OK(skulk_advance(world, 0.1));
    size_t count;
    const skulk_event *events = skulk_events(world, &count);
    skulk_value facts, sum;
    skulk_pose pose;
    OK(skulk_inspect_world(world, &facts));
    OK(skulk_get_mem(world, 1, "sum", &sum));
    OK(skulk_get_pose(world, 1, &pose));

    replacements[i](world, &empty);
    const skulk_event *change = last_event(events, count, SKULK_EVENT_STATE);
    assert_string_equal(change->actor_name, "marcel");
    assert_string_equal(change->type, "mime");
    assert_string_equal(change->from, "bow");
    assert_string_equal(change->state, "rest");
    assert_string_equal(change->cause, "return");
    assert_string_equal(last_event(events, count, SKULK_EVENT_ACTION_CANCELLED)->name, "wave");
    assert_string_equal(pose.type, "mime");
    assert_string_equal(pose.state, "rest");
    assert_true(skulk_to_number(skulk_field(skulk_field(&facts, "entered"), "rest"), 0) == 1);
    assert_true(skulk_to_number(&sum, 0) == 7.5);
  }
  sk_stage_image_free(&empty);
  skulk_destroy(world);
}

SEEDED(stats_count_the_stage_and_its_images) {
  skulk_world *world = new_world();
  OK(skulk_load_scene(world, "hunt.lua"));
  SkStageImage image = {0};
  assert_true(sk_stage_copy(world, &image));
  skulk_stats stats = {.size = sizeof stats};
  OK(skulk_get_stats(world, &stats));
  assert_int_equal(stats.total_bytes, memory.bytes);
  sk_stage_image_free(&image);
  skulk_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {SEEDED_TEST(a_stage_that_is_put_back_runs_the_same_again),
                                     SEEDED_TEST(what_the_host_has_outlasts_the_stage),
                                     SEEDED_TEST(stats_count_the_stage_and_its_images)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
