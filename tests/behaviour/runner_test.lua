-- What skulk.test promises. tests/cli/testing_test.py has the ways in which a case fails.
local t = require "skulk.test"

world:define("ticker", {
  body = { radius = 4, solid = false },
  mem = { ticks = 0 },
  initial = "count",
  on = { ping = function(self, arg) self:emit("pong", arg) end },
  states = {
    count = function(self)
      self:set_velocity(1 / world:dt(), 0)
      while true do
        self.mem.ticks = self.mem.ticks + 1
        self.mem.input = world:input("fire")
        self:wait_tick()
      end
    end,
  },
})

local function spawn_running(run)
  world:define("doer", { initial = "act", states = { act = run } })
  return world:spawn("doer")
end

t.case("begins at tick 0, in a world of its own", function()
  t.equal(world:tick(), 0)
  t.equal(world.mem.visited, nil)
  world.mem.visited = true
  t.equal(world:spawn("ticker").id, 1)
  t.ticks(0)
  t.equal(world:tick(), 0)
end)

t.case("sees exactly n full ticks, whenever an actor was spawned", function()
  t.equal(world.mem.visited, nil)
  local early = world:spawn("ticker")
  t.ticks(3)
  local late = world:spawn("ticker")
  t.ticks(1)
  t.equal({ world:tick(), early.mem.ticks, late.mem.ticks }, { 4, 4, 1 })
  t.at(early, 4, 0)
  t.at(late, 1, 0)
  t.equal(t.states(late), { "count" })
end)

t.case("rounds seconds to the nearest tick", { tick_rate = 10 }, function()
  t.run(0.24)
  t.equal(world:tick(), 2)
  t.run(0.26)
  t.equal(world:tick(), 5)
end)

t.case("has its events and inputs seen in the next tick", function()
  local ticker = world:spawn("ticker")
  t.ticks(2)
  ticker:send("ping", { 7, ticker })
  t.input("fire", 0.5)
  t.ticks(1)
  t.equal(ticker.mem.input, 0.5)
  local pong = { tick = 3, kind = "emit", actor = ticker, id = 1, type = "ticker", name = "pong", data = { 7, ticker } }
  local got = t.emits()
  got[1].state = nil
  t.equal(got, { pong })
end)

t.case("moves a player from the next tick until told otherwise", function()
  local player = t.player(0, 0)
  t.ticks(1)
  player:set_velocity(60, 0)
  t.ticks(2)
  t.ticks(3)
  t.at(player, 5, 0)
  t.equal(world:tagged("player"), { player })
end)

t.case("stops on the very tick that a condition comes true", function()
  local ticker = world:spawn("ticker")
  t.equal(t.run_until(function() return ticker.mem.ticks == 5 end), 5)
  t.equal(t.run_until_state(ticker, "count"), 0)
  local seen = {}
  t.during(3 / 60, function() seen[#seen + 1] = ticker.mem.ticks end)
  t.equal(seen, { 6, 7, 8 })
end)

t.case("waits for the next emit, not an old one", function()
  local doer = spawn_running(function(self)
    for n = 1, 2 do
      self:emit("beep", n)
      self:wait(1)
    end
  end)
  t.equal(t.run_until_emit("beep").data, 1)
  t.equal(t.run_until_emit("beep", doer).data, 2)
  t.equal(world:tick(), 61)
end)

t.case("filters and clears events, and hides the runner's own", function()
  local a, b = world:spawn("ticker"), world:spawn("ticker")
  t.ticks(1)
  world:broadcast("ping")
  t.ticks(1)
  t.equal({ #t.events(), #t.events("spawn"), #t.events(nil, b), #t.emits("pong", a), #t.emits("x") }, { 6, 2, 3, 1, 0 })
  t.clear_events()
  b:despawn()
  t.ticks(1)
  t.equal({ #t.events(), t.events("despawn")[1].actor }, { 1, b })
end)

t.case("can read the events of actors long dead", function()
  for _ = 1, 50 do
    spawn_running(function(self) self:despawn() end)
    t.ticks(20)
  end
  t.equal(#t.events("despawn"), 50)
  t.equal(t.events("despawn")[1].id, 1)
  local ticker = world:spawn("ticker")
  ticker:despawn()
  t.ticks(20)
  t.equal(t.events("despawn", ticker)[1].id, ticker.id)
end)

t.case("goes on after a fault that it expects", function()
  t.expect_fault("oops")
  local doer = spawn_running(function() error("oops") end)
  t.ticks(5)
  t.equal(#t.faults(doer), 1)
  t.contains(t.faults()[1].file, "runner_test.lua")
end)

local function speaker(word)
  return ([[return { initial = "say", states = { say = function(self)
    while true do self:emit(%q); self:wait_tick() end end } }]]):format(word)
end

t.case("writes files that load at once and reload before the next tick", function()
  t.write("parts/speaker.lua", speaker("old"))
  t.write("speaker.lua", 'return require "parts.speaker"')
  world:spawn("speaker")
  t.ticks(2)
  t.write("parts/speaker.lua", speaker("new"))
  t.ticks(3)
  t.equal({ #t.emits("old"), #t.emits("new"), t.events("reload")[1].ok }, { 2, 3, true })
  t.equal(t.emits("new")[1].tick, 3, "`run` starts again in the next tick, and does not speak twice in one")

  t.expect_refused_reload("speaker.lua:1:")
  t.write("speaker.lua", "(")
  t.ticks(1)
  t.equal({ #t.emits("new"), t.events("reload")[2].ok }, { 4, false })
end)

t.case("can write over a bundled behaviour that is in use", function()
  local player = t.player(0, 0)
  t.ticks(1)
  t.write("puppet.lua", (speaker("alive"):gsub("{", "{ params = {},", 1)))
  t.ticks(1)
  t.equal(#t.emits("alive", player), 2)
end)

t.case("runs a scene", function()
  t.write("yard.lua", '\u{FEFF}world:spawn("ticker", { name = "ann" })\r\n-- the end')
  t.scene("yard")
  t.ticks(2)
  t.equal(world:find("ann").mem.ticks, 2)
  t.write("broken.lua", "\nerror('here')")
  t.raises(function() t.scene("broken.lua") end, "broken.lua:2: here")
end)

t.case("stands in for a host", { calls = { ammo = 3 }, actions = { swing = 0.5 } }, function()
  local doer = spawn_running(function(self)
    local ammo = world:call("ammo", "left")
    self:emit("done", { ammo, (self:perform("swing", "high")) })
  end)
  local done = t.run_until_emit("done")
  t.equal({ done.tick, done.data }, { 31, { 3, true } })
  t.equal(t.events("call", doer)[1].data, { "left" })
  t.equal(t.events("action", doer)[1].data, "high")
end)

t.case("sees what scripts print", function()
  spawn_running(function() print("a line that this test prints") end)
  t.ticks(1)
  t.contains(t.events("print")[1].message, "a line that this test prints")
end)

t.case("compares tables that hold themselves", function()
  local a, b = {}, {}
  a.self, b.self = a, b
  t.equal(a, b)
  b.extra = 1
  t.not_equal(a, b)
  t.raises(function() t.equal(a, b) end, "at .extra: expected 1, got nil")
end)

t.defaults { limits = { max_actors = 3 } }

t.case("takes the defaults above it", function()
  for _ = 1, 3 do world:spawn("ticker") end
  t.raises(function() world:spawn("ticker") end)
end)
