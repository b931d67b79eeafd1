/* Memory: a refusal at any moment is a clean error, and a long game does not grow. */
#include <skulk/record.h>
#include <skulk/save.h>
#include <skulk/snapshot.h>

#include "chaos.h"

static void roll_back(Chaos *chaos) {
  skulk_snapshot *snapshot = NULL;
  skulk_world *world = chaos->world;
  (void)skulk_set_input(world, "stick", 1);
  (void)skulk_spawn(world, "puppet", &(skulk_spawn_options){sizeof(skulk_spawn_options), .name = "unheard"}, NULL);
  (void)skulk_take_snapshot(world, &snapshot);
  chaos_step(chaos);
  (void)skulk_restore(world, snapshot);
  chaos_step(chaos);
  (void)skulk_take_snapshot(world, &snapshot);
  (void)skulk_seek(world, 20, 0);
  (void)skulk_seek(world, 32, 0);
  skulk_free_snapshot(snapshot);
}

static skulk_status use_everything(Host *host) {
  skulk_options options = host_options(host);
  options.turn_work = 100000;
  skulk_status status = skulk_create(&options, &host->world);
  if (status) return status;
  skulk_world *world = host->world;
  Chaos chaos = {.world = world, .dice = 7, .crowd = 6};
  (void)skulk_add_path(world, SKULK_SOURCE_DIR "/tests/maps");
  (void)skulk_set_tracking(world, SKULK_TRACK_HISTORY | SKULK_TRACK_TIME);
  (void)skulk_record(world, NULL);
  chaos_begin(&chaos);
  const skulk_point corners[] = {{0, 0}, {9, 0}, {3, 3}, {0, 9}};
  (void)skulk_add_wall(
      world,
      &(skulk_wall_options){.size = sizeof(skulk_wall_options), .points = corners, .point_count = 4, .blocks = "ghost"},
      NULL);
  (void)skulk_add_route(world, "road", corners, 4);
  (void)skulk_add_marker(world, "flag", 1, 2, NULL);
  (void)host_try_source(host, "stuck.lua",
                        "return { initial = 's', states = { s = function() print('round') while true do "
                        "world:spawn('puppet') end end } }");
  (void)skulk_spawn(world, "stuck", NULL, NULL);
  (void)skulk_spawn(world, "zombie", NULL, NULL);
  (void)skulk_spawn(world, "absent", NULL, NULL);
  for (int tick = 1; tick <= 30; tick++) {
    chaos_step(&chaos);
    if (tick == 2) (void)host_try_source(host, "stuck.lua", "return {}");
    if (tick % 8 == 0) chaos_edit(&chaos, true);
  }
  roll_back(&chaos);
  chaos_observe(&chaos);
  const void *save;
  size_t size;
  status = skulk_save_bytes(world, &save, &size);
  if (!status) status = skulk_load_bytes(world, save, size);
  if (status) return status;
  (void)host_try_source(host, "stuck.lua", "return {");
  (void)skulk_check(world, "stuck.lua");
  (void)host_try_scene(host, "world:spawn('puppet'):despawn() error()");
  (void)host_try_scene(host, "world:grid { cell = 9, rows = { '#.' } } world:spawn('player')");
  (void)skulk_watch(world);
  status = skulk_step(world);
  return chaos.status ? chaos.status : status;
}

static size_t try_refusing(size_t allocation) {
  Host *host = calloc(1, sizeof *host);
  if (!host) abort();
  host->refuse_at = allocation;
  skulk_status status = use_everything(host);
  /* Tables whose keys are actors grow as their addresses fall, so one run may make a few less than another. */
  if (status != (allocation && allocation <= host->allocations ? SKULK_OUT_OF_MEMORY : SKULK_OK))
    fail_msg("refusing allocation %zu gave %s: %s", allocation, skulk_status_text(status), skulk_error(host->world));
  size_t allocations = host->allocations;
  skulk_destroy(host->world);
  host->world = NULL;
  if (host->bytes) fail_msg("refusing allocation %zu leaked %zu bytes", allocation, host->bytes);
  host_free(host);
  return allocations;
}

TEST(each_allocation_may_be_refused) {
  size_t total = try_refusing(0);
  assert_true(total > 300);
  /* Under AddressSanitizer each Lua object is an allocation of its own, and there are too many to try them all. */
  size_t stride = total < 5000 || getenv("SKULK_WHOLE_SWEEP") ? 1 : total / 300;
  print_message("%zu allocations, refusing one in %zu\n", total, stride);
  for (size_t allocation = 1; allocation <= total; allocation += stride) try_refusing(allocation);
}

static const char mayfly[] =
    "return { body = { radius = 3 }, tags = { 'fly' }, sensors = { eyes = { radius = %d, tag = 'fly' } }, initial = "
    "'live',\n"
    "states = { live = { exit = function(self) self:emit('gone' .. self.id) end, run = function(self)\n"
    "  self:show('s' .. self.id, 1) self:set_timer('t' .. self.id, 9) self:send('e' .. self.id, { self })\n"
    "  self:race(function() self:await('a' .. self.id) end, function() self:follow({ { 0, 0 }, { 9, self.id %% 9 } }, "
    "200) end)\n"
    "  self:wait(0.2, 'w' .. self.id)\n"
    "  if self.id %% 50 == 0 and not self.mem.failed then self.mem.failed = true error('fly ' .. self.id) end\n"
    "  self:despawn() end } } }";

static const char swamp[] =
    "world:define('swamp', { initial = 's', states = { s = function(self) for i = 1, math.maxinteger do\n"
    "  local wall, marker = world:wall { x = i % 999 * 99, y = 50, w = 9, h = 9 }, world:marker { x = 0, y = 0, tag = "
    "'m' }\n"
    "  world:spawn('mayfly', { name = 'n' .. i }) self:wait(0.25)\n"
    "  world:remove_wall(wall) world:remove_marker(marker)\n"
    "end end } }) world:spawn('swamp')";

TEST(a_million_ticks_hold_memory_flat) {
  Host *host = host_new(NULL);
  size_t early_peak = 0;
  for (int reloads = 0; reloads < 1000; reloads++) {
    Text text = {0};
    text_add(&text, mayfly, 10 + reloads);
    host_source(host, "mayfly.lua", text_of(&text));
    text_clear(&text);
    text_clear(&host->log);
    if (reloads == 0) host_scene(host, swamp);
    for (int tick = 0; tick < 1000; tick++) assert_ok(host, skulk_step(host->world));
    if (reloads == 200) early_peak = host->peak_bytes;
  }
  assert_true(skulk_alive(host->world, 1) && !host_pose(host, "n66667").faulted);
  assert_in_range(host->peak_bytes, early_peak, early_peak + early_peak / 20);
  host_free(host);
}

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_be_refused),
                                     cmocka_unit_test(a_million_ticks_hold_memory_flat)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
