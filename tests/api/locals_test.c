/* What skulk_inspect_actor() shows of a waiting task's calls. */
#include <skulk/save.h>

#include "harness.h"

static const skulk_value *item(const skulk_value *array, size_t index) {
  assert_true(index < array->length);
  return &array->as.entries[index].value;
}

static void write_value(Text *out, const skulk_value *value) { // NOLINT(misc-no-recursion)
  if (value->type == SKULK_NIL) text_add(out, "nil");
  if (value->type == SKULK_STRING) text_add(out, "%s", value->as.string);
  if (value->type == SKULK_ACTOR) text_add(out, "#%d", (int)value->as.actor);
  if (value->type == SKULK_INTEGER || value->type == SKULK_NUMBER) text_add(out, "%g", skulk_to_number(value, 0));
  for (size_t i = 0; value->type == SKULK_TABLE && i < value->length; i++) {
    text_add(out, i ? "," : "{");
    write_value(out, item(value, i));
    if (i + 1 == value->length) text_add(out, "}");
  }
}

static void assert_frames(Host *host, const char *wanted) {
  skulk_value facts;
  assert_ok(host, skulk_inspect_actor(host->world, 1, &facts));
  const skulk_value *frames = skulk_field(item(skulk_field(&facts, "tasks"), 0), "frames");
  Text text = {0};
  for (size_t i = 0; i < frames->length; i++) {
    const skulk_value *frame = item(frames, i), *locals = skulk_field(frame, "locals");
    text_add(&text, "%s%s:%g", i ? " | " : "", skulk_to_string(skulk_field(frame, "name"), ""),
             skulk_to_number(skulk_field(frame, "line"), 0));
    for (size_t at = 0; at < locals->length; at++) {
      text_add(&text, " %s=", skulk_to_string(skulk_field(item(locals, at), "name"), ""));
      write_value(&text, skulk_field(item(locals, at), "value"));
    }
  }
  assert_string_equal(text_of(&text), wanted);
  free(text.bytes);
}

static Host *begin(const char *script) {
  Host *host = host_new(NULL);
  host_source(host, "it.lua", script);
  host_scene(host, "world:spawn('it')");
  return host;
}

#define RUN(body) "return { initial = 's', states = { s = function(self) " body " end } }"

static const char COUNTER[] = "local function nap(who, seconds) who:wait(seconds) end\n" RUN(
    "local none, list = nil, { 1, { 'two' }, print }\n"
    "for blow = 1, 99 do local list = blow * 10; nap(self, 0.5) end local later = 1");

TEST(each_call_shows_its_locals_and_so_does_a_loaded_one) {
  static const char wanted[] =
      "nap:1 who=#1 seconds=0.5 | :3 self=#1 none=nil list={1,{two},<function>} blow=3 list=30";
  Host *host = begin(COUNTER), *other = begin(COUNTER);
  host_step(host, 70);
  assert_frames(host, wanted);
  const void *bytes;
  size_t size;
  assert_ok(host, skulk_save_bytes(host->world, &bytes, &size));
  assert_ok(other, skulk_load_bytes(other->world, bytes, size));
  assert_frames(other, wanted);
  host_free(host);
  host_free(other);
}

TEST(only_so_much_of_a_local_is_shown) {
  Host *host =
      begin(RUN("local ring, big, text = {}, {}, ('x'):rep(257); ring[1] = ring\n"
                "for i = 1, 65 do big[i] = i end\n"
                "local sly = setmetatable({ 5 }, { __index = error, __pairs = error, __len = error })\n"
                "self:wait(9)"));
  host_step(host, 2);
  assert_frames(host, ":4 self=#1 ring={{{{<table>}}}} big=<table> text=<long string> sly={5}");
  host_free(host);
}

/* Each count of locals leaves a sleeper's stack full to a different degree. */
TEST(looking_changes_nothing) {
  for (int count = 0; count < 24; count++) {
    Text script = {0};
    text_add(&script, "return { initial = 's', states = { s = function(self) ");
    for (int i = 0; i < count; i++) text_add(&script, "local v%d = { b = {}, a = %d } ", i, i);
    text_add(&script,
             "local aged = {} for i = 1, 99 do aged[{}] = i; self:wait_tick()\n"
             "for _, n in pairs(aged) do self.mem.sum = (self.mem.sum or 0) * 3 + n end end end } }");
    Host *watched = begin(text_of(&script)), *alone = begin(text_of(&script));
    for (int tick = 0; tick < 12; tick++) {
      skulk_value facts;
      assert_ok(watched, skulk_inspect_actor(watched->world, 1, &facts));
      host_step(watched, 1);
      host_step(alone, 1);
      assert_int_equal(skulk_hash(watched->world), skulk_hash(alone->world));
    }
    assert_int_equal(watched->faults, 0);
    host_free(watched);
    host_free(alone);
    free(script.bytes);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_call_shows_its_locals_and_so_does_a_loaded_one),
      cmocka_unit_test(only_so_much_of_a_local_is_shown),
      cmocka_unit_test(looking_changes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
