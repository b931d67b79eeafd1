#include "inventor.h"

/* In a template, $B is a block, $W a call that blocks, $N a count, $T a time, $P a point, and $S a speed. $E is where
 * an edit may add a line, and $C a comment. Every block has `self`, and a number `sum` that it may change. */

const char invented_scene[] =
    "for _, box in ipairs { { -9, -9, 218, 9 }, { -9, 200, 218, 9 }, { -9, 0, 9, 200 }, { 200, 0, 9, 200 },\n"
    "                       { 60, 40, 8, 110 }, { 120, 0, 8, 90 }, { 100, 150, 70, 8 } } do\n"
    "  world:wall { x = box[1], y = box[2], w = box[3], h = box[4] }\n"
    "end\n"
    "world:route('ring', { { 20, 20 }, { 100, 20 }, { 100, 120 }, { 180, 120 }, loop = 2 })\n"
    "world:zone { name = 'hall', x = 70, y = 0, w = 130, h = 140 }\n"
    "local first = world:spawn('made', { x = 30, y = 30, name = 'first' })\n"
    "world:define('heir', { extends = 'made', params = { rage = 3 }, sensors = { skin = { radius = 9 } }, states = {\n"
    "  a = function(self) self:wait_tick() local name, arg = self:inherited() self:emit('heir') return name, arg end } "
    "})\n"
    "for i = 1, 4 do world:spawn(i == 2 and 'heir' or 'made', { x = 36 * i, y = 180, params = { size = 2 + i } }) end\n"
    "world.mem.beats = 0\n"
    "local mem, beats = world.mem, 0\n"
    "world:define('drummer', { initial = 'beat', states = { beat = function(self)\n"
    "  while true do self:wait(0.3) beats = beats + 1 mem.beats = beats first:send(beats % 3 == 0 and 'hit' or 'poke', "
    "beats) end\n"
    "end } })\n"
    "world:spawn('drummer')\n"
    "world:wall { x = 0, y = 165, w = 50, h = 3, one_way = true }\n"
    "world:wall { points = { { 160, 200 }, { 200, 175 }, { 200, 200 } } }\n"
    "world:define('lift', { body = { w = 30, h = 4, type = 'kinematic', one_way = true }, initial = 'run', states = {\n"
    "  run = function(self) self:follow({ { 85, 199 }, { 90, 130 }, loop = true }, 150) end } })\n"
    "world:spawn('lift', { x = 85, y = 199 })\n"
    "world:gravity(0, math.random(0, 1) * 2000)\n";

static const char kit[] =
    "$C local kit, calls, cache = {}, 0, {}\n"
    "$H local Vector = {} Vector.__index = Vector\n"
    "function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end\n"
    "function Vector.__add(a, b) return kit.vector(a.x + b.x, a.y + b.y) end\n"
    "function kit.vector(x, y) return setmetatable({ x = x, y = y }, Vector) end\n"
    "function kit.count(key) calls = calls + 1 cache[key] = (cache[key] or 0) + 1 return calls + cache[key] end\n"
    "function kit.counter(step) local n = 0 return function() n = n + step return n end end\n"
    "function kit.nap(self, ...) $C self:wait(0.04) $E return select('#', ...), ... end\n"
    "function kit.guard(self, blocks)\n"
    "  return setmetatable({}, { __close = function(_, problem)\n"
    "    self:emit('closed', type(problem)) if blocks then pcall(self.wait_tick, self) end\n"
    "  end })\n"
    "end\n"
    "function kit.slow(self)\n"
    "  local function after_a_tick(result) return function() self:wait_tick() return result end end\n"
    "  return setmetatable({}, { __index = after_a_tick(1), __newindex = after_a_tick(), __add = after_a_tick(2),\n"
    "    __lt = after_a_tick(true), __concat = after_a_tick('c'), __len = after_a_tick(3), __call = after_a_tick(4),\n"
    "    __unm = after_a_tick(5), __eq = after_a_tick(false),\n"
    "    __pairs = function() self:wait_tick() return ipairs { 6, 7 } end })\n"
    "end\n"
    "kit.next_odd = kit.counter(2)\n"
    "return kit\n";

static const char *const waits[] = {
    "self:wait($T)",
    "self:wait($T, 'name$N')",
    "self:wait_tick()",
    "sum = sum + (self:await('poke', $T) and 1 or 0)",
    "sum = sum + #tostring(self:await({ 'shout', 'poke' }, $T))",
    "self:move_to($P, $S)",
    "self:navigate_to($P, $S, { face = false, timeout = $T })",
    "self:navigate_to($P, $S)",
    "self:move_to($P, $S, { avoid = true, within = $N })",
    "self:follow({ { $P }, { $P } }, $S, { avoid = true })",
    "self:race(function() self:pursue(anyone(self), $S) end, function() self:wait($T) end)",
    "self:race(function() self:pursue(anyone(self), $S, { navigate = true }) end, function() self:wait(0.4) end)",
    "self:race(function() self:follow('ring', $S) end, function() self:wait(0.3) end)",
    "self:follow({ { $P }, { $P } }, $S)",
    "self:steer { orbit = { $P }, speed = $S, acceleration = 900, seconds = $T }",
    ("self:steer { arrive = { $P }, speed = $S, flock = 60, separate = 20, wander = true, avoid_walls = 9,"
     " seconds = 0.2 }"),
    "sum = sum + select(2, self:perform('wave', world:tick() + $N))",
    "sum = sum + #self:strike('claw', $T, { sum, self })",
    "self:all(function() self:strike('eyes', 0) end, function() self:emit('cut', self:strike('claw', 0.2)) end)",
    "world:stand_in('bow', $T) self:perform('bow')",
    ("world:stand_in('nod', function(doer, n) doer:wait($T) return n end)"
     " sum = sum + select(2, self:perform('nod', $N))"),
    "do local _ <close> = require('skulk.tokens').take(self, 'turn', 3) self:wait($T) end",
    ("do local kin = {} local child = world:spawn('puppet', { lineage = kin, params = { solid = false } })"
     " local _ <close> = setmetatable({}, { __close = function() child:despawn() end })"
     " self:wait($T) child:despawn() sum = sum + (next(kin) and 1 or 0) end"),
    "sum = sum + kit.nap(self, $N, nil, {})",
    "sum = sum + nest(self, $N)",
    "self:emit('walked', (pcall(self.walk, self, $N - 1.5, $S, { fall = $N > 1, timeout = 0.3 })))",
    "self:emit('jumped', (pcall(self.jump, self, $N * 9, $S / 9)))",
    "self:emit('leapt', (pcall(self.jump_to, self, $P)))",
    "self:emit('dropped', (pcall(self.drop, self)))",
};

static const char *const deeds[] = {
    "self:emit('sum', sum)",
    "self:emit('sum', sum + self:random())",
    "total = total + 1 self:emit('total', total)",
    "sum = sum + kit.count('key$N') + kit.next_odd()",
    "sum = sum + world:input('lean') + world:call('echo', $N) + world.mem.beats",
    "self.params.rage = self.params.rage + 1 self:emit('rage', self.params.rage)",
    "self.mem.at = (self.mem.at or kit.vector(0, 0)) + kit.vector($N, 1) self:emit('far', self.mem.at:length())",
    "self.mem.tally = self.mem.tally or kit.counter($N) sum = sum + self.mem.tally()",
    "self.mem.friend = anyone(self) self:emit('friend', self.mem.friend.state)",
    "self:emit('label', tostring(self.mem.at or seen) .. tostring(print))",
    "seen[{}], seen[anyone(self)], seen[function() end] = $N, $N, $N",
    "do local order = 0 for _, v in pairs(seen) do order = (order * 7 + v) % 1009 end self:emit('order', order) end",
    ("do local list = self.mem.list list[self:random_int(1, 6)] = self:random() < 0.6 or nil self:emit('size', #list) "
     "end"),
    "sum = sum + ticker()",
    "self:emit('ground', { anyone(self):grounded(), self:ground() })",
    "anyone(self):send('poke', { from = self })",
    "world:broadcast('shout', $N) world:noise($P, 80, self.id)",
    "anyone(self):pause($T)",
    "anyone(self):unpause()",
    "anyone(self):set_time_scale('spell$N', ({ 0, 0.4, 1.7 })[$N], $T * 3)",
    "anyone(self):set_time_scale('aura', ({ 1, 0.7, 1.3 })[$N])",
    "anyone(self):send('hit', $N)",
    "if self:random() < 0.2 then anyone(self):set_state(({ 'a', 'b.late', 'reel' })[$N], { $N }) end",
    "anyone(self):impulse($S, -$S)",
    "self:set_velocity($S, nil) self:look($N)",
    "anyone(self):teleport($P)",
    "self:teleport(world:nearest_free(self, $P))",
    "self:emit('over', #world:overlapping({ w = 60, h = 9, angle = $N }, $P), self:clearance($N, 50))",
    "self:emit('cast', (world:shapecast(self, $P, $P) or world:raycast($P, $P, self) or {}).distance)",
    "pcall(self.attach, anyone(self), self, { offset = ({ { 9, $N }, { -12, 0 } })[$N], turns = $N > 1 })",
    "anyone(self):detach() self:emit('parts', { self:parent(), self:parts() }) anyone(self):face($N)",
    "anyone(self):add_tag(({ 'wall', 'prey', 'odd' })[$N]) anyone(self):remove_tag(({ 'wall', 'prey', 'odd' })[$N])",
    "anyone(self):set_solid(({ true, false })[$N]) anyone(self):set_size(({ 5, 13 })[$N])",
    "anyone(self):set_sensor(({ 'eyes', 'claw', 'claw' })[$N], ({ true, false })[$N])",
    ("anyone(self):set_range(({ 'eyes', 'eyes', 'claw' })[$N], ({ 9, 70 })[$N]) self:emit('met', "
     "self:met(anyone(self)))"),
    "self.mem.volley = self:fire { count = 9, ring = true, hits = 'made', speed = $S, bounces = $N, pierce = $N - 1 }",
    ("self.mem.volley = self:fire { target = anyone(self), lead = true, homing = $N, speed = 60, offset = 9, life = 1,"
     " hits = 'made', gravity = true, changes = { { after = $T, speed = 0 }, { after = 0.2, aim = true, speed = 90 } } "
     "}"),
    ("self:fire { count = $N, turn = 2, acceleration = -$S, to_speed = 30, hits = 'h' .. world:tick(), tags = 'odd',"
     " split = { after = $T * 3, ring = true, count = 5, hits = 'made', offset = $N, split = { count = 2, life = 1 } } "
     "}"),
    "self:emit('cleared', world:clear_bullets(({ self.mem.volley or 0, { source = self }, { hits = self } })[$N]))",
    "world:change_bullets({ x = 100, y = 100, radius = 30 * $N }, { angle = $N, source = self, time_scale = $N - 1 })",
    "self:emit('bullets', { world:bullet_count(), world:bullets({ hits = 'made' })[$N] })",
    "world:bounds($N > 1 and { x = 20, y = 0, w = 170, h = 170 + $N, tags = 'odd' })",
    "anyone(self).mem.health = require('skulk.health').new(30 * $N, { grace = $T, despawn = false })",
    "self:show('mood', 'grim' .. sum % 3) self:telegraph { radius = 9, seconds = $T }",
    "self:show('mood', nil) self:telegraph() self:telegraph { length = 9, width = 2, x = 1, y = 2, color = 'teal' }",
    "self:set_timer('egg', $T) self:show('mood', sum) world:show('sum', { sum })",
    "if #world:tagged('made') < 9 then world:spawn('made', { x = 30, y = 100 + $N, name = 'child' }) end",
    "if self:random() < 0.2 and #world:tagged('made') > 4 then anyone(self):despawn() end",
    "if self:random() < 0.02 then error('on purpose') end",
    "world:remove_wall(world.mem.door or 0) world.mem.door = world:wall { x = 68, y = 90 + $N, w = 30, h = 4 }",
    "world:remove_marker(world.mem.mark or 0) world.mem.mark = world:marker { x = $N, y = 0, tag = 'spot' }",
    "self:remove_joint(self.mem.joint or 0) self.mem.joint = self:spring({ $P })",
    "self:remove_joint(self.mem.joint or 0) self.mem.joint = self:rope({ $P }, { length = $S, break_force = 900 })",
    "self:remove_joint(self.mem.joint or 0) self.mem.joint = self:groove({ $P }, { to = { $S, 9 }, max_force = 900 })",
    "do local it = anyone(self) pcall(it.motor, it, { 0, 0 }, { rate = $N, break_force = $S }) end",
    "do local it = anyone(self) pcall(it.rotary_limit, it, self, { min = -1, max = $N, break_force = 9e3 }) end",
    "pcall(self.set_angular_velocity, self, $N) self:emit('spin', self:angular_velocity())",
    "pcall(self.set_torque, anyone(self), $S) anyone(self):impulse($S, $S, $P)",
    "pcall(self.set_gravity, anyone(self), $N - 2) world:gravity(0, select(2, world:gravity()) > 0 and 0 or $S)",
    ("world:define('spark', { on = { shout = function(it) it:emit('spark', sum) it:despawn() end } }) "
     "world:spawn('spark')"),
    "if handles[$N] then handles[$N] = handles[1] and handles[1]:cancel() end",
    "self:emit('active', handles[2] and handles[2]:active())",
};

static const char *const shapes[] = {
    "for i = 1, $N do sum = sum + i $B end",
    "for x = 0.5, 1.2, 0.4 do sum = sum + x $B end",
    "for i, v in ipairs { $N, $N } do sum = sum + i * v $B end",
    "for k, v in pairs { a = 1, [2.5] = 2 } do self:emit('key', k) sum = sum + v $B end",
    "for _, v in pairs { 1, 2 } do sum = sum + v $B end",
    "for _, v in next, { x = 1, y = 2 } do sum = sum + v $B end",
    "for word in ('to be'):gmatch('%a+') do self:emit('word', word) $B end",
    "for _, code in utf8.codes('n\\u{e9}') do sum = sum + code $B end",
    "for v in coroutine.wrap(function() for i = 1, 2 do coroutine.yield(i + sum) end end) do sum = v $B end",
    "for i in function(_, i) $W return i < 2 and i + 1 or nil end, nil, 0, kit.guard(self) do sum = sum + i end",
    "do local left = $N repeat left = left - 1 $B until left <= 1 end",
    "(function() local again = true ::top:: do $B end if again then again = false goto top end end)()",
    "if self:random() < 0.5 then $B else $B end",
    "do local _ <close> = kit.guard(self) $B end",
    "do local _ <close>, held = kit.guard(self, true), $N $B sum = sum + held end",
    "sum = sum + (function() local _ <close> = kit.guard(self, true) $B return 1, 2 end)()",
    "self:emit('caught', (pcall(function() local _ <close> = kit.guard(self, true) $B error {} end)))",
    "self:emit('handled', select(2, xpcall(function() $B error {} end, function() $W return sum end)))",
    "do local shared = $N local function bump() shared = shared + 1 end bump() $B bump() sum = sum + shared end",
    "do local row = { sum, kit.nap(self, $N), n = kit.nap(self), kit.nap(self, 1, 2) } sum = sum + #row + row.n end",
    "sum = sum + (function(...) $B return select('#', ...) + ... end)($N, nil, 3)",
    "do local slow = kit.slow(self) slow.x = slow.y + (slow + 1) sum = sum + #slow + #('a' .. 'b' .. slow) end",
    ("do local slow = kit.slow(self) if slow <= slow or slow == kit.slow(self) then sum = 0 end sum = sum + slow() - "
     "-slow end"),
    "for _, v in pairs(kit.slow(self)) do sum = sum + v end",
    ("do local co = coroutine.create(function(a) local _ <close> = kit.guard(self) pcall(coroutine.yield, a) error {} "
     "end) "
     "coroutine.resume(co, 1) $W coroutine.resume(co) $W self:emit('co', coroutine.status(co)) coroutine.close(co) "
     "end"),
    "sum = sum + self:race(function() $B return 1 end, function() $B end)",
    "self:emit('all', { self:all(function() $B return sum end, function() $W return 2 end) })",
    "handles[$N] = self:start(function(_, extra) $B sum = sum + extra end, $N)",
    "handles[$N] = self:after($T, function() $B end)",
    "handles[$N] = self:every(0.4, function() sum = sum + 1 $W end)",
};

static const char behaviour[] =
    "$C local kit = require 'kit'\n"
    "$H local total, seen, handles = 0, {}, {}\n"
    "local ticker = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(i) $E end end)\n"
    "local function anyone(self) local all = world:tagged('made') return all[self:random_int(1, #all)] end\n"
    "local function nest(self, depth)\n"
    "  if depth == 0 then return kit.nap(self) end $C\n"
    "  local below = nest(self, depth - 1) $E return 1 + below\n"
    "end\n"
    "return {\n"
    "  params = { size = 4, rage = 0 }, mem = { list = { true, true } }, tags = { 'made' },\n"
    "  body = function(params)\n"
    "    local tail = { points = { { 0, 0 }, { 8, -3 }, { 6, 0 }, { 8, 3 } } }\n"
    "    local body = math.random() < 0.7 and { radius = params.size } or { shapes = { { radius = params.size }, tail "
    "} }\n"
    "    body.rotation, body.friction = math.random() < 0.5, math.random(0, 1)\n"
    "    body.walker = not body.rotation and math.random() < 0.7 and { jump = 60 }\n"
    "    body.type = not body.walker and math.random() < 0.4 and 'host' or nil\n"
    "    body.hides = params.size == 5\n"
    "    return body\n"
    "  end,\n"
    "  sensors = { eyes = { radius = 40, tag = 'made', sight = true, grace = 0.1 },\n"
    "              claw = { points = { { 0, -9 }, { 60, 0 }, { 0, 30 } }, offset = { 5, 0 }, enabled = false, mirrors "
    "= true } },\n"
    "  on = { ['eyes.enter'] = function(self, other) self:emit('saw', other.id) end, ['timer.egg'] = 'b',\n"
    "         hit = 'reel', struck = function(self, blow) self:emit('struck', blow.source.id) end,\n"
    "         bump = function(self, bump) self:emit('bump', bump.nx + bump.x + bump.impulse) end,\n"
    "         shot = function(self, shot) self:emit('shot', shot.angle + shot.damage + shot.source.id) end,\n"
    "         land = function(self, it) self:emit('land', it.impulse) end, fall = function(self) self:emit('fall') "
    "end,\n"
    "         joint_broke = function(self, broken) self:emit('broke', broken.joint) end,\n"
    "         poke = function(self) if self:random() < 0.3 then local sum = 0 $W self:emit('poked', sum) $E end end "
    "},\n"
    "  initial = 'a', states = { $X\n"
    "    a = function(self) local sum = 0 $B $B $B $W $E return 'b', { sum } end,\n"
    "    b = { enter = function(self) self:emit('enter') end, exit = function(self) self:emit('exit') end,\n"
    "          run = function(self, arg) local sum = arg and arg[1] % 100 or 0 $B $B $B $W $E return 'a' end,\n"
    "          on = { shout = 'flinch' }, initial = 'early', states = {\n"
    "            early = function(self) local sum = 0 $W $E return 'late' end,\n"
    "            late = { exit = function(self) self:emit('late') end, run = function(self) local sum = 0 $B end "
    "},\n"
    "            flinch = { interrupts = true, on = { ['*'] = false }, run = function(self) local sum = 0 $W $E end } "
    "} },\n"
    "    reel = { interrupts = true, run = function(self) local sum = 0 $W $E return self:random() < 0.2 and 'b.late' "
    "end },\n"
    "  },\n"
    "}\n";

typedef struct Inventor {
  Text *text;
  uint64_t dice;
  unsigned edits;
} Inventor;

#define ONE_OF(inventor, list) ((list)[dice_roll(&(inventor)->dice, COUNT_OF(list))])

static void add_edit(const Inventor *inventor, char kind) {
  static const struct {
    char kind;
    Edit edit;
    const char *text;
  } additions[] = {
      {'C', EDIT_COMMENTS, "-- a note\n\n"},
      {'H', EDIT_HELPER, "local NEW, other = { 1 }, 2.5 local function unused() return NEW, other end\n"},
      {'H', EDIT_BELOW, "local LATE = 7\n"},
      {'E', EDIT_BELOW, "do local a, b, c, d = LATE, 'more', math.pi, { 1, 2, 3 } assert(a + #b + c + #d > 0) end"},
      {'X', EDIT_STATE, "another = function(self) self:race(function() self:wait(9) end) return 'a' end,"}};
  for (size_t i = 0; i < COUNT_OF(additions); i++) {
    if (additions[i].kind == kind && inventor->edits & additions[i].edit)
      text_add(inventor->text, "%s", additions[i].text);
  }
}

static void expand(Inventor *inventor, const char *template, int depth) { // NOLINT(misc-no-recursion): see `depth`
  for (const char *at = template; *at; at += 2) {
    int plain = (int)strcspn(at, "$");
    text_add(inventor->text, "%.*s", plain, at);
    at += plain;
    if (!*at) return;
    int roll = (int)dice_roll(&inventor->dice, 1000);
    switch (at[1]) {
      case 'N': text_add(inventor->text, "%d", 1 + roll % 3); break;
      case 'T': text_add(inventor->text, "0.%03d", 10 + roll % 120); break;
      case 'S': text_add(inventor->text, "%d", 300 + roll); break;
      case 'P': text_add(inventor->text, "%d, %d", 10 + roll % 180, 10 + roll * 37 % 180); break;
      case 'W': expand(inventor, ONE_OF(inventor, waits), depth); break;
      case 'B':
        expand(inventor, ONE_OF(inventor, deeds), depth);
        text_add(inventor->text, ";\n");
        add_edit(inventor, 'C');
        expand(inventor, depth > 0 && roll % 4 ? ONE_OF(inventor, shapes) : ONE_OF(inventor, waits), depth - 1);
        text_add(inventor->text, ";\n");
        expand(inventor, ONE_OF(inventor, deeds), depth);
        text_add(inventor->text, ";\n");
        break;
      default: add_edit(inventor, at[1]);
    }
  }
}

void invent_behaviour(Text *text, uint64_t seed, unsigned edits) {
  text_clear(text);
  expand(&(Inventor){text, seed * 0x9e3779b97f4a7c15U, edits}, behaviour, 2);
}

void invent_kit(Text *text, unsigned edits) {
  text_clear(text);
  expand(&(Inventor){text, 1, edits}, kit, 0);
}
