/* However a script recurses, it faults before it has used a thread's stack of 128 KB. */
#include <pthread.h>
#include <skulk/map.h>
#include <skulk/record.h>
#include <skulk/save.h>

#include "harness.h"

/* The stack is larger than the promise, so that a breach is measured and is no crash. Some is left for the host. */
enum { STACK_BYTES = 8 << 20, HOSTS_BYTES = 16 << 10, PAINT = 0xa5, CHAIN = 300 };
#ifdef _WIN32
enum { PROMISED_BYTES = 192 << 10 }; /* its calls save more registers, and the limit on levels must be the same */
#else
enum { PROMISED_BYTES = 128 << 10 };
#endif

#if defined(__OPTIMIZE__) && !defined(SKULK_SANITIZED)
static const bool is_promised = true;
#else
static const bool is_promised = false;
#endif

typedef struct Trial {
  Host *host;
  skulk_status status;
} Trial;

/* A host's function that uses the world, as deep in the stack as a script can call it. */
static void look_around(const skulk_call *call) {
  skulk_value facts;
  skulk_inspect_actor(call->world, call->actor, &facts);
  skulk_inspect_world(call->world, &facts);
  skulk_get_mem(call->world, 0, NULL, &facts);
  const skulk_point corners[] = {{0, 0}, {9, 0}, {0, 9}};
  skulk_add_wall(call->world, &(skulk_wall_options){sizeof(skulk_wall_options), .points = corners, .point_count = 3},
                 NULL);
}

static void *play(void *context) {
  Trial *trial = context;
  skulk_world *world = trial->host->world;
  trial->status = skulk_load_scene(world, "scene.lua");
  if (trial->status) return NULL;
  skulk_step(world);
  host_read_events(trial->host);
  const void *bytes;
  size_t size;
  skulk_value facts;
  skulk_inspect_actor(world, 1, &facts);
  skulk_hash(world);
  if (skulk_save_bytes(world, &bytes, &size) == SKULK_OK) trial->status = skulk_load_bytes(world, bytes, size);
  skulk_set_source(world, "code.lua", "return function() end", strlen("return function() end"));
  return NULL;
}

#ifdef _WIN32
/* A thread cannot be given its stack there. So this paints what lies below its caller, or counts what has been used. */
static __attribute__((noinline)) size_t visit_stack(bool paints) {
  unsigned char room[4 * PROMISED_BYTES];
  volatile unsigned char *volatile stack = room;
  size_t untouched = 0;
  for (size_t i = 0; paints && i < sizeof room; i++) stack[i] = PAINT;
  while (untouched < sizeof room && stack[untouched] == PAINT) untouched++;
  return sizeof room - untouched;
}

static size_t play_on_a_thread(Trial *trial) {
  void *(*volatile apart)(void *) = play;
  visit_stack(true);
  apart(trial);
  size_t used = visit_stack(false);
  assert_true(used > 0);
  return is_promised ? used : 0;
}
#else
static size_t play_on_a_thread(Trial *trial) {
  unsigned char *stack = aligned_alloc(1 << 16, STACK_BYTES);
  memset(stack, PAINT, STACK_BYTES);
  pthread_attr_t attributes;
  pthread_t thread;
  assert_int_equal(pthread_attr_init(&attributes), 0);
  assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK_BYTES), 0);
  assert_int_equal(pthread_create(&thread, &attributes, play, trial), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
  pthread_attr_destroy(&attributes);
  size_t untouched = 0;
  while (is_promised && stack[untouched] == PAINT) untouched++;
  free(stack);
  return is_promised ? STACK_BYTES - untouched : 0;
}
#endif

static void add_nest(Text *text, const char *opening, const char *middle, const char *closing, int depth) {
  for (int i = 0; i < depth; i++) text_add(text, "%s", opening);
  text_add(text, "%s", middle);
  for (int i = 0; i < depth; i++) text_add(text, "%s", closing);
}

static void supply_nest(Host *host, const char *path, const char *const parts[5], int depth) {
  Text text = {0};
  text_add(&text, "%s", parts[0]);
  add_nest(&text, parts[1], parts[2], parts[3], depth);
  text_add(&text, "%s", parts[4]);
  host_source(host, path, text_of(&text));
  free(text.bytes);
}

#define JSON_MAP \
  "{\"type\":\"map\",\"orientation\":\"orthogonal\",\"width\":1,\"height\":1,\"tilewidth\":8,\"tileheight\":8,"
#define XML_MAP "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"

static void supply_maps(Host *host) {
  const char *const groups[] = {(JSON_MAP "\"layers\":["), "{\"type\":\"group\",\"layers\":[", "", "]}", "]}"};
  const char *const arrays[] = {(JSON_MAP "\"layers\":[],\"junk\":"), "[", "", "]", "}"};
  const char *const xml_groups[] = {XML_MAP, "<group>", "", "</group>", "</map>"};
  const char *const classes[] = {
      (JSON_MAP "\"layers\":[],\"properties\":[{\"name\":\"a\",\"type\":\"class\",\"value\":"), "{\"a\":", "1", "}",
      "}]}"};
  supply_nest(host, "groups.tmj", groups, 60);
  supply_nest(host, "classes.tmj", classes, 22);
  supply_nest(host, "groups.tmx", xml_groups, 60);
  supply_nest(host, "endless.tmj", arrays, 5000);
  supply_nest(host, "endless.tmx", xml_groups, 5000);
  host_source(host, "wall.tmx",
              XML_MAP
              "<objectgroup><object id='1' type='wall' x='0' y='0'><polygon points='0,0 9,0 "
              "0,9'/></object></objectgroup></map>");
  host_source(host, "typed.tmx", XML_MAP "<objectgroup><object id='1' type='link1' x='0' y='0'/></objectgroup></map>");
}

static void supply_chain(Host *host, const char *link) {
  for (int i = 1; i <= CHAIN; i++) {
    char path[32], text[256];
    snprintf(path, sizeof path, "link%d.lua", i);
    snprintf(text, sizeof text, "local n = %d %s", i + 1, link);
    host_source(host, path, text);
  }
}

static Host *new_host(void) {
  Host *host = host_new(&(skulk_options){.scene_work = 2000000000, .turn_bytes = 1 << 30});
  assert_ok(host, skulk_record(host->world, NULL));
  assert_ok(host, skulk_register_function(host->world, "look", look_around, NULL));
  return host;
}

/* `code` is a state's `run`, or with `building` the scene. `says` is part of the fault, or null for none. */
static void check(Host *host, const char *code, bool building, const char *says) {
  Text text = {0};
  text_add(&text, "return function(self) %s\nend", code);
  host_source(host, "code.lua", text_of(&text));
  text_clear(&text);
  text_add(&text,
           "world:define('a', { body = { radius = 4 }, initial = 's', states = { s = %s } }) %s(world:spawn('a'))",
           building ? "function() end" : "require('code')", building ? "require('code')" : "type");
  host_source(host, "scene.lua", text_of(&text));
  Trial trial = {host, SKULK_OK};
  size_t used = play_on_a_thread(&trial);
  const char *said = trial.status ? skulk_error(host->world) : text_of(&host->events);
  if (used > PROMISED_BYTES - HOSTS_BYTES) fail_msg("%zu KB of stack for: %s", used >> 10, code);
  if (says ? !strstr(said, says) : trial.status || host->faults) fail_msg("%s\ngave: %s", code, said);
  free(text.bytes);
  host_free(host);
}

/* Each is the body of `f`, which calls `g` by way of C. */
static const char *const ways[] = {
    "local ok, e = pcall(g) if not ok then error(e, 0) end",
    "local ok, e = xpcall(g, function(e) return e end) if not ok then error(e, 0) end",
    "local _ = setmetatable({}, { __index = g }).x",
    "setmetatable({}, { __newindex = g }).x = 1",
    "local _ = setmetatable({}, { __add = g }) + 1",
    "local _ = setmetatable({}, { __concat = g }) .. 1",
    "local _ = setmetatable({}, { __lt = g }) < 1",
    "local _ = '1' + setmetatable({}, { __add = g })",
    "local _ <close> = setmetatable({}, { __close = g })",
    "for _ in function() g() end do end",
    "pairs(setmetatable({}, { __pairs = function() g() return next end }))",
    "for _ in ipairs(setmetatable({}, { __index = function() g() end })) do end",
    "tostring(setmetatable({}, { __tostring = function() g() return '' end }))",
    "print(setmetatable({}, { __tostring = function() g() return '' end }))",
    "string.format('%s', setmetatable({}, { __tostring = function() g() return '' end }))",
    "string.gsub('a', 'a', g)",
    "string.gsub('a', 'a', setmetatable({}, { __index = g }))",
    "table.sort({ 1, 2 }, g)",
    "table.concat(setmetatable({}, { __index = function() g() return '' end }), '', 1, 1)",
    "table.unpack(setmetatable({}, { __index = g }), 1, 1)",
    "table.insert(setmetatable({}, { __newindex = g }), 1)",
    "table.move(setmetatable({}, { __index = g }), 1, 1, 1, {})",
    "math.max(setmetatable({}, { __lt = g }), 1)",
    "coroutine.wrap(g)()",
    "local ok, e = coroutine.resume(coroutine.create(g)) if not ok then error(e, 0) end",
    ("local c = coroutine.create(function() local _ <close> = setmetatable({}, { __close = g }) coroutine.yield() end) "
     "coroutine.resume(c) local ok, e = coroutine.close(c) if not ok then error(e, 0) end"),
};

TEST(endless_recursion_through_c_is_a_fault) {
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    char code[512];
    snprintf(code, sizeof code, "local function g() %s end g()", ways[i]);
    check(new_host(), code, false, "stack overflow");
    snprintf(code, sizeof code, "local function g() %s end table.sort({ 1, 2 }, g)", ways[i]);
    check(new_host(), code, false, "stack overflow");
  }
  check(new_host(), "local function g() error(select(2, xpcall(error, g)), 0) end table.sort({ 1, 2 }, g)", false,
        "stack overflow");
}

TEST(ordinary_recursion_is_not) {
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    char code[512];
    snprintf(code, sizeof code, "local n = 0 local function g() n = n + 1 if n < 25 then %s end end g()", ways[i]);
    check(new_host(), code, false, NULL);
  }
  check(new_host(), "local function g(n) return n > 0 and 1 + g(n - 1) or 0 end g(20000)", false, NULL);
  check(new_host(), "local function g(n) assert(n == 0 or pcall(g, n - 1)) end g(140)", false, NULL);
}

/* Does a thing at every depth that can be reached. The way down is the dearest of those that count as one level. */
static void check_at_every_depth(Host *host, const char *thing) {
  char code[1024];
  snprintf(code, sizeof code,
           "local deep, ring = {}, {} for _ = 1, 97 do deep = { deep } end world.mem.deep = deep "
           "for i = 1, 64 do ring[i] = { x = 500 * math.cos(i / 11), y = 500 * math.sin(i / 11) } end "
           "local n = 0 local function thing() %s end thing() "
           "local function g() n = n + 1 if n > 60 then pcall(thing) end "
           "string.format('%%s', setmetatable({}, { __tostring = g })) end g()",
           thing);
  check(host, code, true, "stack overflow");
}

TEST(the_deepest_call_has_room_for_any_work) {
  const char *const things[] = {
      "string.find(('a'):rep(150), ('a?'):rep(150)) string.gsub('abc', '%w', '%0%0')",
      "world:emit('deep', deep) world:show('deep', deep) world:broadcast('deep', deep)",
      "world:call('look', deep)",
      ("world:define('b' .. n, { mem = { deep }, params = { x = deep }, initial = 's', states = { s = type } }) "
       "world:spawn('b' .. n, { params = { x = deep } })"),
      ("world:define('b' .. n, { body = function() return { points = ring } end, initial = 's', states = { s = type } "
       "}) world:spawn('b' .. n)"),
      ("for i = 1, 99 do ring[i] = { x = 500 * math.cos(i / 16), y = 500 * math.sin(i / 16) } end "
       "world:define('b' .. n, { sensors = function() return { eye = { points = ring } } end }) world:spawn('b' .. n)"),
      "world:wall { points = { { x = 0, y = 0 }, { x = 9, y = 0 }, { x = 0, y = 9 } } }",
      "world:load_map('groups.tmj') world:load_map('groups.tmx') world:load_map('classes.tmj')",
      "world:load_map('wall.tmx') pcall(world.load_map, world, 'endless.tmj')",
      "local t = {} for i = 1, 3000 do t[i] = i * 7919 % 3001 end table.sort(t)",
      "pcall(require, 'absent' .. n) pcall(world.spawn, world, 'lost' .. n) print(string.format('%99.99f', 1e308))",
      "world:spawn('link' .. n + 1)",
      "require('link' .. n + 1)",
  };
  for (size_t i = 0; i < COUNT_OF(things); i++) {
    Host *host = new_host();
    supply_maps(host);
    supply_chain(
        host, "local t = {} for _ = 1, 97 do t = { t } end return { mem = t, initial = 's', states = { s = type } }");
    check_at_every_depth(host, things[i]);
  }
}

TEST(nested_source_is_an_error_and_ordinary_source_is_not) {
  const struct {
    const char *parts[5];
    int ordinary;
  } sources[] = {
      {{"return ", "(", "1", ")", ""}, 140},
      {{"return ", "{", "1", "}", ""}, 90},
      {{"return ", "'a' .. ", "'b'", "", ""}, 140},
      {{"return ", "type(", "1", ")", ""}, 90},
      {{"return ", "function() return ", "1", " end", ""}, 40},
      {{"", "local function f() ", "", " end", ""}, 40},
      {{"", "if world then ", "", " end", ""}, 90},
      {{"", "for _ in next, {} do ", "", " end", ""}, 30},
      {{"local a a", ", a", "", "", " = 1"}, 90},
  };
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    for (int endless = 0; endless < 2; endless++) {
      Host *host = new_host();
      supply_nest(host, "nest.lua", sources[i].parts, endless ? 5000 : sources[i].ordinary);
      check(host, "require('nest')", false, endless ? "nest.lua" : NULL);
    }
  }
}

TEST(chains_of_files_end_in_an_error) {
  const struct {
    const char *link, *code, *says;
  } chains[] = {
      {"require('link' .. n)", "require('link1')", "stack overflow"},
      {"if n <= 40 then require('link' .. n) end", "require('link1')", NULL},
      {"require('link' .. n)", "world:spawn('link1')", "stack overflow"},
      {"require('link' .. n)", "world:load_map('typed.tmx')", "stack overflow"},
      {"world:load_map('typed.tmx') require('link' .. n)", "require('link1')", "stack overflow"},
      {"", "world:load_map('endless.tmj')", "nests more than"},
      {"", "world:load_map('endless.tmx')", "nests more than"},
  };
  for (size_t i = 0; i < COUNT_OF(chains); i++) {
    Host *host = new_host();
    supply_maps(host);
    supply_chain(host, chains[i].link);
    check(host, chains[i].code, true, chains[i].says);
  }
}

TEST(data_of_any_depth_is_kept_without_recursion) {
  const char *const codes[] = {
      "local t = self.mem for _ = 1, 20000 do t.next = {} t = t.next end self:wait(9)",
      "local t = {} for _ = 1, 20000 do t = { [t] = setmetatable({}, t) } end self:wait(9) return t.x",
      "local f for _ = 1, 20000 do local g = f f = function() return g end end self:wait(9) f()",
      ("local c for _ = 1, 5000 do local d = c c = coroutine.wrap(function(e) coroutine.yield() return e end) c(d) end "
       "self:wait(9) c()"),
  };
  for (size_t i = 0; i < COUNT_OF(codes); i++) check(new_host(), codes[i], false, NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(endless_recursion_through_c_is_a_fault),
      cmocka_unit_test(ordinary_recursion_is_not),
      cmocka_unit_test(the_deepest_call_has_room_for_any_work),
      cmocka_unit_test(nested_source_is_an_error_and_ordinary_source_is_not),
      cmocka_unit_test(chains_of_files_end_in_an_error),
      cmocka_unit_test(data_of_any_depth_is_kept_without_recursion),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
