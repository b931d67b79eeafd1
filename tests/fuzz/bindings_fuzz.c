/* The bytes choose calls for a behaviour to make, with odd arguments and at awkward moments, and what the host does
 * meanwhile. Each input is played twice, once watched, and must give one hash. */
#include "fuzz/members.h"
#include "fuzz/writer.h"

static Methods methods;

static void write_block(Writer *writer, int depth);

static void write_call(Writer *writer) {
  static const char *const receivers[] = {"self", "self", "world:find('a')", "world:find('b')", "world.mem.last"};
  const struct Method *method = &methods.items[choose(writer, methods.count)];
  sk_print(&writer->text, "try(function() return (");
  if (method->of_world) {
    sk_print(&writer->text, "world");
  } else {
    WRITE_ONE_OF(writer, receivers);
  }
  sk_print(&writer->text, "):%s(", method->name);
  for (size_t count = choose(writer, 6); count > 0; count--) {
    write_value(writer, 1);
    if (count > 1) sk_print(&writer->text, ",");
  }
  sk_print(&writer->text, ") end)\n");
}

/* Each @ stands for a block. */
static void write_form(Writer *writer, const char *form, int depth) {
  for (; *form; form++) {
    if (*form == '@') {
      write_block(writer, depth + 1);
    } else {
      sk_put_u8(&writer->text, (uint8_t)*form);
    }
  }
}

static void write_block(Writer *writer, int depth) {
  static const char *const forms[] = {"self:wait_tick()\n",
                                      "do return 'a' end\n",
                                      "do return 'b', self end\n",
                                      "error('e')\n",
                                      "self:despawn()\n",
                                      "while true do @ end\n",
                                      "handles[1] = self:start(function() @ end)\n",
                                      "handles[2] = self:after(0, function() @ end)\n",
                                      "handles[3] = self:every(0, function() @ end)\n",
                                      "for _, handle in pairs(handles) do handle:cancel() end\n",
                                      "self:race(function() @ end, function() @ end)\n",
                                      "self:all(function() @ end, function() @ end)\n",
                                      "local _ <close> = setmetatable({}, { __close = function() @ end })\n",
                                      "pcall(function() @ end)\n",
                                      "coroutine.wrap(function() @ end)()\n",
                                      "table.sort({ 1, 2 }, function() @ end)\n",
                                      "world.mem.last = world:spawn('t')\n",
                                      "world:broadcast('a', self)\n",
                                      "self:await('a', 0.05)\n",
                                      "self:wait(0.1, 'nap')\n",
                                      "world:find('b'):despawn()\n",
                                      "world:find('a'):pause(0.05)\n",
                                      "self:perform('a')\n",
                                      "self:pivot(world:find('b'))\n",
                                      "self:navigate_to(70, 50, 600)\n",
                                      "self:steer { speed = 600, evade = world:find('b'), flock = 50 }\n",
                                      "self:move_to(50, 9, 600)\n",
                                      "world:define('t', { initial = 'a', states = { a = function() @ end } })\n",
                                      "world:define('u', { body = function() @ end }) world:spawn('u')\n",
                                      "require 't'\n"};
  for (size_t count = depth < 5 ? choose(writer, 5) : 0; count > 0; count--) {
    if (choose(writer, 2)) {
      write_form(writer, forms[choose(writer, SK_COUNT_OF(forms))], depth);
    } else {
      write_call(writer);
    }
  }
}

static void edit(skulk_world *world, Writer *writer) {
  write_form(writer,
             "local handles = {}\n"
             "local function try(f) local ok, result = pcall(f) if ok then world.mem.last = result else world.mem.why "
             "= result end end\n"
             "return { tags = { 'a' }, body = { radius = 8 }, sensors = { eyes = { radius = 30 } }, initial = 'a', "
             "states = {\n"
             "a = { run = function(self) @ end, enter = function(self) @ end, exit = function(self) @ end },\n",
             0);
  if (choose(writer, 4) < 3) write_form(writer, "b = function(self) @ end\n", 0);
  write_form(writer, "}, on = { a = function(self) @ end, ['eyes.enter'] = function(self) @ end, ['timer.a'] = 'a' } }",
             0);
  require(supply(world, "t.lua", writer) == SKULK_OK, world, "a good file was refused");
}

static uint64_t play(const uint8_t *data, size_t size, bool watched) {
  SkMemory memory = {0};
  Writer writer = {data, data + size, {.memory = &memory}};
  skulk_world *world = new_small_world();
  (void)skulk_register_action(world, "a");
  (void)skulk_set_tracking(world, watched ? SKULK_TRACK_HISTORY | SKULK_TRACK_TIME : 0);
  edit(world, &writer);
  sk_print(&writer.text,
           "world:grid { cell = 20, rows = { '...#', '.#..', '....' } } world:route('a', { { 0, 0 }, { 70, 50 } })\n"
           "world:spawn('t', { name = 'a', x = 10, y = 10 }) world:spawn('t', { name = 'b', x = 30, y = 10 })");
  (void)supply(world, "scene.lua", &writer);
  require(skulk_load_scene(world, "scene.lua") == SKULK_OK, world, "the scene");
  for (int tick = 0; tick < 10; tick++) {
    step_and_check(world);
    if (watched && tick % 3 == 0) look_at_everything(world);
    switch (choose(&writer, 8)) {
      case 1: edit(world, &writer); break;
      case 2: (void)skulk_despawn(world, choose(&writer, 5)); break;
      case 3: (void)skulk_broadcast(world, "a", NULL); break;
      case 4: (void)skulk_finish_action(world, choose(&writer, 5), NULL); break;
      case 5: (void)skulk_move(world, choose(&writer, 5), 0, 0); break;
      case 6: (void)skulk_spawn(world, "t", NULL, NULL); break;
      default: break;
    }
  }
  uint64_t hash = skulk_hash(world);
  skulk_destroy(world);
  sk_buffer_free(&writer.text);
  return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!methods.count) list_methods(&methods);
  require(play(data, size, false) == play(data, size, true), NULL, "the hashes differ");
  return 0;
}
