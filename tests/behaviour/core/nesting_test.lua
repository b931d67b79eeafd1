-- States inside states, and states that interrupt.
local t = require "skulk.test"
local kit = require "kit"

-- A state that says when it is entered and left.
local function loud(name, state)
  state = state or {}
  state.enter, state.exit = kit.sayer("+" .. name), kit.sayer("-" .. name)
  return state
end

local function names(actor)
  local list = {}
  for i, event in ipairs(t.emits(nil, actor)) do list[i] = event.name end
  t.clear_events()
  return table.concat(list, " ")
end

local function tell(actor, event, arg)
  actor:send(event, arg)
  t.ticks(1)
end

local function guard()
  return kit.actor { initial = "calm", on = { alarm = "fight", hit = "stagger", home = "calm.rest" }, states = {
    calm = loud("calm", { initial = "rest", on = { wake = "stroll" }, states = {
      rest = loud("rest"), stroll = loud("stroll", { on = { tire = "rest", alarm = false } }) } }),
    fight = loud("fight", { initial = "swing", on = { feint = "parry" }, states = {
      swing = loud("swing", { on = { tire = "rest" } }), rest = loud("breathe"),
      parry = loud("parry", { interrupts = true, run = function(self) return select(2, self:await("go")) end }) } }),
    stagger = loud("stagger", { interrupts = true, run = function(self) return select(2, self:await("up")) end }),
  } }
end

t.case("parents enter first and exit last, and the state is the dotted path", function()
  local actor = guard()
  t.ticks(1)
  t.equal(actor.state, "calm.rest")
  t.equal({ actor:in_state("calm"), actor:in_state("calm.rest"), actor:in_state("rest") }, { true, true, true })
  t.equal({ actor:in_state("cal"), actor:in_state("fight"), actor:in_state("fight.rest") }, { false, false, false })
  tell(actor, "wake")
  tell(actor, "tire")
  tell(actor, "alarm")
  t.equal(t.states(actor), { "calm.rest", "calm.stroll", "calm.rest", "fight.swing" })
  t.equal(names(actor), "+calm +rest -rest +stroll -stroll +rest -rest -calm +fight +swing")
  actor:despawn()
  t.ticks(1)
  t.equal(names(actor), "-swing -fight")
end)

t.case("a name is a sibling's first, and a dotted path names any", function()
  local actor = guard()
  tell(actor, "alarm")
  tell(actor, "tire")
  t.equal(actor.state, "fight.rest")
  tell(actor, "home")
  t.equal(actor.state, "calm.rest")
end)

t.case("the innermost entry has its way, and a name of a state that it is in does nothing", function()
  local actor = guard()
  tell(actor, "wake")
  tell(actor, "alarm")
  t.equal(actor.state, "calm.stroll")
  actor:set_state("fight.rest")
  t.ticks(1)
  t.clear_events()
  tell(actor, "alarm")
  t.equal({ actor.state, names(actor) }, { "fight.rest", "" })
end)

t.case("the definition's own functions name states from the outside", function()
  local actor = kit.actor { initial = "a", on = { go = function(self) self:after(0, function() return "idle" end) end },
    states = { idle = {}, a = { initial = "b", states = { b = {}, idle = {} } } } }
  tell(actor, "go")
  t.ticks(1)
  t.equal(actor.state, "idle")
end)

t.case("a parent's run, timers, handlers and move go on while its children change", function()
  local function flip(other) return function(self) self:wait(0.1) return other end end
  local actor = kit.actor { body = { radius = 4 }, states = { main = {
    on = { poke = function(self) self:wait(0.5) self:emit("poked") end },
    run = function(self, arg)
      self:after(0.75, kit.sayer("rang"))
      self:emit(tostring(self:move_to(60, 0, 60)))
      t.equal(self.arg, arg)
    end,
    initial = "a", states = { a = flip("b"), b = flip("a") } } } }
  tell(actor, "poke")
  t.run(1.1)
  t.equal(kit.said(actor), "poked@31 rang@46 true@61")
  t.equal(#t.states(actor), 12)
end)

t.case("a velocity lasts as long as the state that set it", function()
  local actor = kit.actor { body = { radius = 4 }, states = { main = {
    enter = function(self) self:set_velocity(60, 0) end, initial = "a",
    states = { a = { on = { go = "b" } }, c = {}, b = { on = { go = "c" }, enter = function(self)
      self:set_velocity(0, 60)
    end } } } } }
  t.ticks(10)
  tell(actor, "go")
  tell(actor, "go")
  t.ticks(10)
  t.at(actor, 10, 1)
end)

t.case("a parent's await hears an event that changes its child, unless the child shuts it out", function()
  local actor = kit.actor { states = { main = {
    run = function(self) while true do self:emit((self:await { "go", "other" })) end end,
    initial = "a", states = { a = { on = { go = "b" } }, b = { on = { ["*"] = false, open = "a" } } } } } }
  for _, event in ipairs { "go", "other", "open", "other" } do tell(actor, event) end
  t.equal(kit.said(actor), "go@1 other@4")
end)

t.case("an interruption suspends waits, timers and a move, which go on from their place", function()
  local actor = kit.actor { body = { radius = 4 }, on = { hit = "stagger" }, states = {
    stagger = { interrupts = true, run = function(self) self:move_to(self:position(), 30, 60) end },
    main = loud("main", { run = function(self)
      self:after(1.5, kit.sayer("rang"))
      self:start(function() self:wait(0.75) self:emit("waited") end)
      self:emit(tostring(self:move_to(70, 0, 60)))
    end }) } }
  t.ticks(30)
  tell(actor, "hit")
  t.equal({ actor.state, actor:in_state("main") }, { "stagger", false })
  t.ticks(29)
  t.at(actor, 30, 30)
  t.run(1.5)
  t.at(actor, 70, 0)
  t.equal(kit.said(actor), "+main@1 waited@76 true@111 rang@121")
  t.equal(t.states(actor), { "main", "stagger", "main" })
  t.equal(actor.since, 1)
end)

for name, move in pairs {
  velocity = function(self) self:set_velocity(60, 0) end,
  navigate_to = function(self) self:navigate_to(100, 0, 60) end,
  follow = function(self) self:follow({ { 0, 0 }, { 100, 0 } }, 60) end,
  steer = function(self) self:steer { speed = 60, seconds = 1 } end,
  pursue = function(self) self:pursue(world:find("far"), 60, { navigate = true }) end,
} do
  t.case("an interruption holds " .. name, function()
    world:spawn("puppet", { name = "far", x = 500 })
    local actor = kit.actor { body = { radius = 4 }, on = { hit = "stagger" }, states = { main = move,
      stagger = { interrupts = true, run = function(self)
        self:follow({ { self:position() }, { self:position() } }, 9)
        self:wait(1)
      end } } }
    t.ticks(20)
    tell(actor, "hit")
    t.run_until_state(actor, "main")
    t.at(actor, 21, 0)
    t.ticks(19)
    t.at(actor, 40, 0)
  end)
end

t.case("an interruption that names a state leaves the other properly, and not their common parent", function()
  local actor = guard()
  tell(actor, "alarm")
  t.clear_events()
  tell(actor, "hit")
  tell(actor, "up", "fight.rest")
  t.equal(names(actor), "+stagger -stagger -swing +breathe")
  tell(actor, "hit")
  tell(actor, "up", "calm")
  t.equal(names(actor), "+stagger -stagger -breathe -fight +calm +rest")
end)

t.case("interruptions stack, and each goes back to the one below", function()
  local actor = guard()
  for _, event in ipairs { "alarm", "feint", "hit", "hit", "alarm", "up", "go" } do tell(actor, event) end
  t.equal(t.states(actor),
    { "calm.rest", "fight.swing", "fight.parry", "stagger", "fight.parry", "fight.swing" })
end)

t.case("one that leads to another, or to itself, gives way to it", function()
  local actor = guard()
  tell(actor, "alarm")
  t.clear_events()
  tell(actor, "feint")
  tell(actor, "go", "stagger")
  tell(actor, "up", "stagger")
  tell(actor, "up")
  t.equal({ actor.state, names(actor) }, { "fight.swing", "+parry -parry +stagger -stagger +stagger -stagger" })
end)

t.case("one with nothing to go back to leads to the initial state", function()
  local actor = guard()
  actor:set_state("fight.parry")
  t.ticks(1)
  tell(actor, "go")
  t.equal(t.states(actor), { "fight.parry", "fight.swing" })
end)

t.case("an interruption with states inside it ends with its own run, or else with theirs", function()
  local function inside() return { fall = function(self) self:wait(0.1) return "rise" end, rise = function() end } end
  local actor = kit.actor { on = { short = "short", long = "long" }, states = { main = {},
    short = { interrupts = true, initial = "fall", states = inside() },
    long = { interrupts = true, initial = "fall", states = inside(), run = function(self) self:wait(1) end } } }
  tell(actor, "short")
  t.equal(t.run_until_state(actor, "main"), 6)
  tell(actor, "long")
  t.equal(t.run_until_state(actor, "main"), 60)
end)

t.case("a suspended state hears what it awaits, and what its sensors saw, when it goes on", function()
  local actor = kit.actor { body = { radius = 4 }, sensors = { eyes = { radius = 50, tag = "player" } },
    on = { hit = "stagger" }, states = {
      main = { on = { ["eyes.enter"] = "chase" } },
      chase = { on = { ["eyes.exit"] = "main", poke = kit.sayer("poked") },
        run = function(self) self:emit(select(2, self:await("word"))) end },
      stagger = { interrupts = true, on = { ["*"] = false }, run = function(self) self:wait(1) end } } }
  local player = t.player(30, 0)
  t.run_until_state(actor, "chase")
  tell(actor, "hit")
  tell(actor, "word", "heard")
  tell(actor, "poke")
  t.run_until_emit("heard")
  t.equal(actor.state, "chase")
  tell(actor, "hit")
  player:teleport(500, 0)
  t.run(1.1)
  t.equal({ actor.state, #t.emits("poked") }, { "main", 0 })
end)

for what, case in pairs {
  ["leaves and comes back"] = { xs = { 30, 500, 30 }, outer = { ["eyes.enter"] = "chase" }, ends = "chase" },
  ["comes and leaves"] = { xs = { 500, 30, 500 }, outer = { ["eyes.exit"] = "main" }, ends = "main" },
} do
  t.case("no stale news waits for a suspended state, of one who " .. what, function()
    case.outer.hit = "stagger"
    local actor = kit.actor { body = { radius = 4 }, sensors = { eyes = { radius = 50, tag = "player" } },
      on = case.outer, states = {
        main = { on = { ["eyes.enter"] = "chase" } },
        chase = { on = { ["eyes.exit"] = "main" } },
        stagger = { interrupts = true, run = function(self) self:wait(1) end } } }
    local player = t.player(case.xs[1], 0)
    t.ticks(3)
    tell(actor, "hit")
    for _, x in ipairs(case.xs) do
      player:teleport(x, 0)
      t.ticks(5)
    end
    t.run(1)
    t.equal(actor.state, case.ends)
  end)
end

t.case("what waits for a suspended state does not pile up, and still adds up", function()
  local function count(step) return function(self)
    self.mem.inside, self.mem.heard = self.mem.inside + step, self.mem.heard + 1
  end end
  local actor = kit.actor { body = { radius = 4 }, sensors = { eyes = { radius = 50, tag = "player" } },
    mem = { inside = 0, heard = 0 }, on = { hit = "stagger" }, states = {
      main = { on = { ["eyes.enter"] = count(1), ["eyes.exit"] = count(-1) } },
      stagger = { interrupts = true, run = function(self) self:await("wake") end } } }
  tell(actor, "hit")
  for x = 11, 20 do t.player(x, 0, { solid = false }) end
  for i = 1, 201 do
    actor:set_sensor("eyes", i % 2 == 1)
    t.ticks(2)
  end
  tell(actor, "wake")
  t.ticks(2)
  t.equal(actor.mem.inside, 10)
  t.between(actor.mem.heard, 256, 266)
end)

t.case("a fault runs every exit, and an edit brings the whole stack back", function()
  local source = [[local function say(name) return function(self) self:emit(name) end end
    return { initial = "a", on = { hit = "stagger" }, states = {
      a = { enter = say("+a"), exit = say("-a"), initial = "b", states = { b = { run = say("b"), exit = say("-b") } } },
      stagger = { interrupts = true, run = function(self) self:wait(%s) end } } }]]
  t.write("orc.lua", source:format("nil"))
  t.expect_fault("seconds")
  local orc = world:spawn("orc")
  tell(orc, "hit")
  t.equal(names(orc), "+a b -b -a")
  t.write("orc.lua", source:format("0.1"))
  t.run(0.2)
  t.equal({ orc.state, names(orc) }, { "a.b", "+a b" })
end)

local PHASES = [[return { initial = "fight", on = { hit = "stagger" }, states = {
  stagger = { interrupts = true, run = function(self) self:wait(1) end },
  fight = { initial = "combo",
    run = function(self) self:emit("PARENT") self:wait(100) end,
    states = { combo = function(self) self:emit("CHILD") self:wait(0.5) self:emit("LATER") end } } } }]]

local function edited(...)
  t.write("boss.lua", PHASES)
  local boss = world:spawn("boss")
  t.ticks(2)
  if select("#", ...) > 2 then tell(boss, "hit") end
  t.clear_events()
  t.write("boss.lua", (PHASES:gsub(..., (select(2, ...)))))
  t.ticks(1)
  return boss
end

t.case("an edit starts only the state that it is to again", function()
  t.equal(names(edited("PARENT", "new")), "new")
  t.run(1)
  t.equal(names(), "LATER")
end)

t.case("an edit reaches a suspended state, which starts again when it goes on", function()
  local boss = edited("CHILD", "new", "staggered")
  t.equal({ boss.state, names(boss) }, { "stagger", "" })
  t.run(1.1)
  t.equal(names(boss), "new")
end)

t.case("an edit that removes a child leaves its parent alone", function()
  local boss = edited("combo", "other")
  t.equal({ boss.state, names(boss) }, { "fight.other", "CHILD" })
end)

t.case("an edit that removes an interruption ends it", function()
  local boss = edited("stagger", "reel", "staggered")
  t.equal({ boss.state, names(boss) }, { "fight.combo", "" })
end)

t.case("an edit may put states inside the present one, and take them out", function()
  local flat = 'return { initial = "a", states = { a = { run = function(self) self:emit("a") self:wait(9) end, %s } } }'
  t.write("orc.lua", flat:format(""))
  local orc = world:spawn("orc")
  t.ticks(1)
  t.write("orc.lua", flat:format('initial = "b", states = { b = {} }'))
  t.ticks(1)
  t.equal(orc.state, "a.b")
  t.write("orc.lua", flat:format(""))
  t.ticks(1)
  t.equal({ orc.state, names(orc) }, { "a", "a" })
end)

t.case("a name that a timer or a started task returns is taken, and other results are not", function()
  local actor = kit.actor { states = { done = {},
    main = function(self)
      self:start(function() return 7 end)
      self:every(0.1, function() return "next", 3 end)
    end,
    next = function(self, arg) self:start(function() self:wait(arg) return "done" end) end } }
  t.equal(t.run_until_state(actor, "done"), 187)
  t.expect_fault("unknown state 'mane'; did you mean 'main'?")
  kit.actor(function(self) self:after(0, function() return "mane" end) end)
  t.ticks(2)
end)

t.case("await takes a list, and says which came", function()
  local actor = kit.actor(function(self)
    local list = { "a", "b" }
    self:start(function() self:wait_tick() list[2] = "c" end)
    self:emit("got", { self:await(list) })
    self:emit("got", { self:await(list, 0.1) })
    t.contains(select(2, pcall(self.await, self, {})), "a list of 1 to 32")
  end)
  t.ticks(3)
  tell(actor, "b", 5)
  t.run(0.2)
  t.equal({ t.emits("got")[1].data, t.emits("got")[2].data }, { { "b", 5 }, { false, "timeout" } })
end)

t.case("a spawn takes a state, mem, a facing and a velocity", function()
  world:define("orc", { body = { radius = 4 }, mem = { a = 1, b = 2 }, initial = "idle",
    states = { idle = {}, fly = { initial = "up", states = { up = {} } } } })
  local given = { b = { 3 } }
  local orc = world:spawn("orc", { state = "fly", mem = given, facing = 2, vx = 60 })
  given.b[1] = 4
  t.ticks(30)
  t.equal({ t.states(orc), orc.mem }, { { "fly.up" }, { a = 1, b = { 3 } } })
  t.near(orc:facing(), 2)
  t.at(orc, 30, 0)
  t.raises(function() world:spawn("orc", { state = "up" }) end, "did you mean 'fly.up'?")
  t.raises(function() orc:set_state("idel") end, "did you mean 'idle'?")
end)

t.case("a spawn's velocity is a throw under gravity", function()
  world:gravity(0, 200)
  local ball = kit.body(kit.forever, { vx = 10, vy = -100 })
  t.run(1)
  t.at(ball, 10, 0, 2)
end)

local deep = {}
deep.initial, deep.states = "a", { a = deep }
for message, states in pairs {
  ["has `states` but no `initial`"] = { main = { states = { a = {} } } },
  ["is not among the `states` of 'main'"] = { other = {}, main = { initial = "other", states = { a = {} } } },
  ["nothing to interrupt"] = { main = { interrupts = true } },
  ["nested 8 deep at most"] = { main = deep },
  ["two states are called 'main.a'"] = { ["main.a"] = {}, main = { initial = "a", states = { a = {} } } },
  ["can only be false"] = { main = { on = { ["*"] = "main" } } },
  ["did you mean 'far.a'?"] = { main = { on = { go = "a" } }, far = { initial = "a", states = { a = {} } } },
} do
  t.case("refuses: " .. message, function() t.raises(function() kit.actor { states = states } end, message) end)
end
