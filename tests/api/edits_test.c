/* What each kind of edit does to an actor in mid-run. Every case is tried as a reload, and as a load after the edit. */
#include <skulk/save.h>

#include "harness.h"

/* In a script, @A|B@ is A before the edit and B after it. */
typedef struct Case {
  const char *script;
  const char *story; /* what it emits in the 40 ticks before the edit, a "|", and what in the 60 after */
  int line;          /* that makes it start again; or 0 */
  const char *library, *story_after_load;
} Case;

static void supply(Host *host, const char *path, const char *marked, int version) {
  Text text = {0};
  for (int inside = 0, side = 0; *marked; marked++) {
    if (*marked == '@') {
      inside = !inside;
      side = 0;
    } else if (inside && *marked == '|') {
      side = 1;
    } else if (!inside || side == version) {
      text_add(&text, "%c", *marked);
    }
  }
  host_source(host, path, text_of(&text));
  free(text.bytes);
}

static Host *begin(const Case *test, int version) {
  Host *host = host_new(NULL);
  supply(host, "lib.lua", test->library ? test->library : "", version);
  supply(host, "it.lua", test->script, version);
  host_scene(host, "world:spawn('it')");
  return host;
}

/* Gives the line that an event blames, or 0. */
static int listen(Host *host, int ticks, Text *story) {
  int line = 0;
  for (; ticks > 0; ticks--) {
    assert_ok(host, skulk_step(host->world));
    size_t count;
    const skulk_event *events = skulk_events(host->world, &count);
    for (const skulk_event *event = events; event < events + count; event++) {
      const skulk_value *causes = skulk_field(&event->data, "causes");
      if (event->kind == SKULK_EVENT_EMIT) text_add(story, "%s ", event->name);
      if (event->kind == SKULK_EVENT_FAULT) text_add(story, "fault ");
      if (causes->length) line = (int)skulk_to_number(skulk_field(&causes->as.entries[0].value, "line"), 0);
    }
  }
  return line;
}

static void check(Case test) {
  for (int by_load = 0; by_load <= 1; by_load++) {
    Text story = {0};
    Host *host = begin(&test, 0);
    listen(host, 40, &story);
    text_add(&story, "| ");
    if (by_load) {
      const void *bytes;
      size_t size;
      Host *edited = begin(&test, 1);
      assert_ok(host, skulk_save_bytes(host->world, &bytes, &size));
      assert_ok(edited, skulk_load_bytes(edited->world, bytes, size));
      host_free(host);
      host = edited;
    } else {
      supply(host, "lib.lua", test.library ? test.library : "", 1);
      supply(host, "it.lua", test.script, 1);
    }
    int line = listen(host, 60, &story);
    story.bytes[story.length - 1] = 0;
    assert_string_equal(text_of(&story), by_load && test.story_after_load ? test.story_after_load : test.story);
    assert_int_equal(line, test.line);
    skulk_value facts;
    assert_ok(host, skulk_inspect_actor(host->world, 1, &facts));
    assert_int_equal(skulk_to_number(skulk_field(skulk_field(&facts, "restarted"), "line"), 0), test.line);
    free(story.bytes);
    host_free(host);
  }
}

/* Line 1 is the file's locals, line 2 the rest of the definition, and `run` starts on line 3. */
#define SCRIPT(locals, rest, run) \
  locals "\nreturn { initial = 's', " rest "\nstates = { s = function(self) " run " end } }"
#define SAY(what) " self:emit(tostring(" what ")) "

TEST(the_line_that_differs_is_named) {
  check((Case){.script = SCRIPT("", "", SAY("1") "\nlocal x = @1|2@\nself:wait(1)" SAY("x")), "1 | 1 2", .line = 4});
  check((Case){.script = SCRIPT("", "", SAY("1") "\n@|self:wait(0.1)@\nself:wait(1)" SAY("2")), "1 | 1", .line = 4});
  check((Case){.script = SCRIPT("local function nap(self) self:wait(@1|0.5@) end", "", SAY("1") "nap(self)" SAY("2")),
               "1 | 1 2",
               .line = 1});
}

TEST(a_helper_that_has_returned_is_not_above_the_place) {
  check((Case){
      .script = SCRIPT("local function f() return @1|2@ end", "", "local x = f() self:wait(1)" SAY("x") SAY("f()")),
      "| 1 2"});
}

TEST(a_constant_matters_once_it_has_been_read) {
  check((Case){.script = SCRIPT("local K = @1|2@", "", SAY("K") "self:wait(1)" SAY("0")), "1 | 2 0", .line = 3});
  check((Case){.script = SCRIPT("local K = @1|2@", "", SAY("0") "self:wait(1)" SAY("K")), "0 | 2"});
  check((Case){.script = SCRIPT("local K = { a = 1, b = @1|2@ }", "", SAY("K.a") "self:wait(1)" SAY("K.b")), "1 | 2"});
  check((Case){.script = SCRIPT("local K = { { @1|2@ } }", "", SAY("K[1][1]") "self:wait(9)"), "1 | 2", .line = 3});
  check((Case){.script = SCRIPT("local lib = require 'lib'", "", SAY("lib.k") "self:wait(9)"),
               "1 | 2",
               .line = 3,
               .library = "return { k = @1|2@ }"});
  check((Case){.script = SCRIPT("local lib = require 'lib'", "", SAY("lib.k") "self:wait(1)" SAY("lib.f()")),
               "1 | 3",
               .library = "return { k = 1, @|f = function() return 3 end@ }"});
}

TEST(so_does_a_param_or_what_a_factory_was_given) {
  check(
      (Case){.script = SCRIPT("", "params = { p = @1|2@ },", SAY("self.params.p") "self:wait(9)"), "1 | 2", .line = 3});
  check((Case){
      .script = SCRIPT("", "params = { p = @1|2@ },", "local p = self.params" SAY("0") "self:wait(1)" SAY("p.p")),
      "0 | 2"});
  check((Case){.script = "return { initial = 's', states = { s = require('lib')(@1|2@) } }",
               "1 | 2",
               .line = 2,
               .library = "return function(k)\nreturn function(self)" SAY("k") "self:wait(9) end end"});
}

TEST(a_files_locals_keep_what_play_did_unless_their_declarations_change) {
#define COUNTING(declaration, variable)                                                                    \
  SCRIPT(declaration " local function bump() " variable " = " variable " + 1 return " variable " end", "", \
         SAY("bump()") "self:wait(1)" SAY("bump()") "@|self:wait(9)@")
  check((Case){.script = COUNTING("local n = 0", "n"), "1 | 2"});
  check((Case){.script = COUNTING("local n = @0|10@", "n"), "1 | 11"});
  check((Case){.script = COUNTING("local t = { n = 0, other = @1|2@ }", "t.n"), "1 | 2"});
  check((Case){.script = COUNTING("local t = { n = @0|10@ }", "t.n"), "1 | 11"});
  check((Case){.script = COUNTING("local t = require 'lib'", "t.n"), "1 | 2", .library = "return { n = 0 }"});
}

TEST(objects_and_closures_take_the_new_code) {
  check((Case){.script = SCRIPT("local C = {} C.__index = C function C:f() return self.x @+ 1|* 10@ end", "",
                                "self.mem.it = setmetatable({ x = 4 }, C) self:wait(1)" SAY("self.mem.it:f()")
                                    SAY("getmetatable(self.mem.it) == C")),
               "| 40 true"});
  check((Case){
      .script = SCRIPT("local K = 5", "", "local n = 0 self:every(0.5, function() n = n + @1|K@" SAY("n") "end)"),
      "1 | 6 11"});
  check((Case){
      .script = SCRIPT("local KEY = {}", "", "self.mem[KEY] = 7 self:wait(1)" SAY("self.mem[KEY]") "@|self:wait(9)@"),
      "| 7"});
}

TEST(a_closure_cannot_newly_capture_a_local) {
  check((Case){
      .script = SCRIPT("", "", "local n = 5" SAY("0") "\nself:after(1, function()" SAY("@1|n@") "end) self:wait(9)"),
      "0 | 0 5",
      .line = 4});
}

TEST(a_local_that_is_no_longer_captured_is_left_in_good_order) {
  check((Case){
      .script =
          SCRIPT("", "", "local n = 5 self.mem.f = function() return @n|1@ end self:wait(1) n = 6" SAY("self.mem.f()")),
      "| 1"});
}

TEST(all_of_a_run_that_has_ended_is_above_what_it_left_going) {
  check((Case){.script = SCRIPT("local function beat(self)" SAY("1") "end", "", SAY("0") "self:every(@0.5|0.7@, beat)"),
               "0 1 | 0 1",
               .line = 3});
  check((Case){.script = SCRIPT("local function nap(self, n) self:wait(9) end", "", SAY("0") "return nap(self, @1|2@)"),
               "0 | 0",
               .line = 3});
  check((Case){.script = SCRIPT("", "", SAY("@1|2@")), "1 |"});
}

TEST(a_state_that_is_given_another_function_starts_that) {
  check((Case){.script = "local function a(self)" SAY("'a'") "self:wait(9) end\nlocal function b(self)" SAY(
                   "'b'") "end\n"
                          "return { initial = 's', states = { s = @a|b@, t = a, u = b } }",
               "a | b",
               .line = 2});
}

TEST(cleanup_runs_once_for_one_who_starts_again) {
  check((Case){.script = SCRIPT("", "",
                                "local _ <close> = setmetatable({}, { __close = function()" SAY(
                                    "'closed'") "end })\nself:wait(@8|9@)"),
               "| closed",
               .line = 4});
}

TEST(code_that_is_gone_goes_on_only_while_it_is_there) {
  check((Case){.script = SCRIPT("local function keep(self) @self.mem.f = function() return 1 end|@ end", "",
                                "keep(self) self:wait(1)" SAY("self.mem.f()")),
               "| 1",
               .story_after_load = "| fault"});
  check((Case){
      .script = SCRIPT(
          "local function make() return coroutine.create(function() coroutine.yield(@1|2@) return 3 end) end", "",
          "self.mem.co = make() coroutine.resume(self.mem.co) self:wait(1)" SAY("coroutine.resume(self.mem.co)")),
      "| true",
      .story_after_load = "| false"});
}

TEST(a_task_in_code_that_an_earlier_edit_removed_starts_again_after_a_load) {
  const char *script =
      SCRIPT("local function keep(self) @self.mem.f = function() self:wait(9) end|@ end", "",
             SAY("'top'") "keep(self) self:wait(1) local f = self.mem.f self.mem.f = nil if f then f() end");
  Text story = {0};
  Host *host = begin(&(Case){.script = script}, 0);
  listen(host, 5, &story);
  supply(host, "it.lua", script, 1);
  listen(host, 70, &story);
  const void *bytes;
  size_t size;
  assert_ok(host, skulk_save_bytes(host->world, &bytes, &size));
  assert_ok(host, skulk_load_bytes(host->world, bytes, size));
  listen(host, 5, &story);
  assert_string_equal(text_of(&story), "top top ");
  free(story.bytes);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_line_that_differs_is_named),
      cmocka_unit_test(a_helper_that_has_returned_is_not_above_the_place),
      cmocka_unit_test(a_constant_matters_once_it_has_been_read),
      cmocka_unit_test(so_does_a_param_or_what_a_factory_was_given),
      cmocka_unit_test(a_files_locals_keep_what_play_did_unless_their_declarations_change),
      cmocka_unit_test(objects_and_closures_take_the_new_code),
      cmocka_unit_test(a_closure_cannot_newly_capture_a_local),
      cmocka_unit_test(a_local_that_is_no_longer_captured_is_left_in_good_order),
      cmocka_unit_test(all_of_a_run_that_has_ended_is_above_what_it_left_going),
      cmocka_unit_test(a_state_that_is_given_another_function_starts_that),
      cmocka_unit_test(cleanup_runs_once_for_one_who_starts_again),
      cmocka_unit_test(code_that_is_gone_goes_on_only_while_it_is_there),
      cmocka_unit_test(a_task_in_code_that_an_earlier_edit_removed_starts_again_after_a_load),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
