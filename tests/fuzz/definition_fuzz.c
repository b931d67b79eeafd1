/* The bytes choose definitions. Those that load are thrown at each other and at walls, and then reloaded. */
#include "fuzz/writer.h"

static void write_part(Writer *writer, const char *const *keys, size_t key_count) {
  write_table(writer, keys, key_count, 1);
  static const char *const shapes[] = {"radius=", "w=9,h=", "h=0.01,w=", "points="};
  size_t shape = choose(writer, SK_COUNT_OF(shapes));
  sk_print(&writer->text, "%s", shapes[shape]);
  (shape == 3 ? write_points : write_number)(writer);
  sk_print(&writer->text, "}");
}

static skulk_status define(skulk_world *world, const char *path, Writer *writer) {
  static const char *const body[] = {"mass", "friction", "elasticity", "gravity", "damping", "rotation",
                                     "type", "solid",    "collides",   "ignores", "w"};
  static const char *const sensor[] = {"tag", "angle", "sight", "lose_radius", "grace", "offset", "turns", "w"};
  static const char *const keys[] = {"params", "mem", "tags", "on", "initial", "states", "body", "sensors", "tag"};
  SkBuffer *text = &writer->text;
  sk_print(text,
           "return { tags = 'a', initial = 'a', on = { bump = 'b' }, states = { b = function() return 'a' end,\n"
           "a = function(self) self:impulse(self.id * 99, -9) self:pursue(world:find('b'), ");
  write_number(writer);
  sk_print(text, ") end },\nbody = ");
  bool varies = choose(writer, 2);
  if (varies) sk_print(text, "function() return ");
  write_part(writer, body, SK_COUNT_OF(body));
  sk_print(text, "%s,\nsensors = { eyes = ", varies ? " end" : "");
  write_part(writer, sensor, SK_COUNT_OF(sensor));
  sk_print(text, "},\n");
  for (size_t count = choose(writer, 3); count > 0; count--) {
    sk_print(text, "%s = ", keys[choose(writer, SK_COUNT_OF(keys))]);
    bool named = choose(writer, 2);
    if (named) {
      sk_print(text, "{ [");
      write_name(writer);
      sk_print(text, "] = ");
    }
    write_value(writer, 0);
    sk_print(text, named ? " },\n" : ",\n");
  }
  sk_print(text, "}");
  return supply(world, path, writer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  SkMemory memory = {0};
  Writer writer = {data, data + size, {.memory = &memory}};
  skulk_world *world = new_small_world();
  (void)define(world, "t.lua", &writer);
  (void)define(world, "u.lua", &writer);
  sk_print(
      &writer.text,
      "world:gravity(0, 300) world:wall { x = -99, y = 12, w = 199, h = 1 } world:wall { x = 20, radius = 5 }\n"
      "world:spawn('t', { name = 'a' }) world:spawn('t', { x = 1 }) world:spawn('u', { name = 'b', x = 9, y = -3 })");
  (void)supply(world, "scene.lua", &writer);
  skulk_status status = skulk_load_scene(world, "scene.lua");
  require(status == SKULK_OK || strstr(skulk_error(world), ".lua:"), world, "an error has no place");
  for (int tick = 0; status == SKULK_OK && tick < 12; tick++) {
    if (tick == 6) (void)define(world, "t.lua", &writer);
    step_and_check(world);
  }
  look_at_everything(world);
  skulk_destroy(world);
  sk_buffer_free(&writer.text);
  return 0;
}
