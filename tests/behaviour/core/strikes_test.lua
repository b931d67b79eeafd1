-- Strikes, and sensors that are off or that mirror.
local t = require "skulk.test"
local kit = require "kit"

local function victim(x, y, body)
  return kit.actor({ tags = { "prey" }, body = body or { radius = 2 },
    on = { struck = function(self, blow) self:emit("struck", blow) end } }, { x = x, y = y or 0 })
end

local function sword(more)
  local sensor = { w = 20, h = 10, offset = { 20, 0 }, tag = "prey", enabled = false }
  for key, value in pairs(more or {}) do sensor[key] = value end
  return sensor
end

local function knight(run, sensor)
  return kit.actor {
    sensors = { sword = sensor or sword() },
    on = { ["sword.enter"] = kit.sayer("enter"), ["sword.exit"] = kit.sayer("exit"), hit = "reel", quit = "idle" },
    states = { main = run, idle = {}, reel = { interrupts = true, run = function(self) self:wait(0.5) end } },
  }
end

local function strikes_for(seconds)
  return function(self) self:emit("done", self:strike("sword", seconds, { damage = 2 })) end
end

t.case("hits each that is in it or comes into it once, and gives them in order", function()
  local late, early, far = victim(90), victim(20), victim(-20)
  local striker = knight(strikes_for(0.5))
  t.ticks(5)
  early:teleport(99, 99)
  late:teleport(20, 0)
  t.ticks(5)
  early:teleport(15, 0)
  t.run(1)
  t.equal({ kit.said(early), kit.said(late), kit.said(far) }, { "struck@2", "struck@7", "" })
  t.equal(t.emits("struck")[1].data, { source = striker, data = { damage = 2 } })
  t.equal({ t.emits("done")[1].tick, t.emits("done")[1].data }, { 31, { early, late } })
  t.equal({ #t.emits("enter"), #t.emits("exit"), striker:sensed("sword") }, { 3, 3, {} })
end)

for _, scale in ipairs { 1, 1000 } do
  t.case(("the shortest strike hits, at a time scale of %d"):format(scale), function()
    local prey = victim(20)
    local striker = knight(strikes_for(0))
    striker:set_time_scale("haste", scale)
    t.ticks(9)
    striker:set_state("idle")
    striker:set_state("main")
    t.ticks(9)
    t.equal({ #t.emits("struck"), t.emits("done")[1].data, t.emits("done")[2].data }, { 2, { prey }, { prey } })
  end)
end

t.case("hits one that crosses it within a tick, and not one that is held only by grace", function()
  local runner, leaver = victim(20, -500), victim(20)
  local striker = knight(function(self) self:wait(0.1) strikes_for(1)(self) end, sword { enabled = true, grace = 1 })
  runner:set_velocity(0, 3300)
  t.ticks(2)
  leaver:teleport(99, 0)
  t.run(1.5)
  t.equal({ t.emits("done")[1].data, (striker:sensor("sword")) }, { { runner }, true })
end)

for name, hold in pairs {
  ["a pause"] = function(striker) striker:pause(0.5) end,
  ["an interruption"] = function(striker) striker:send("hit") end,
  ["a time scale of 0"] = function(striker) striker:set_time_scale("ice", 0, 0.5) end,
} do
  t.case("hits no one during " .. name .. ", and no one twice after it", function()
    local first, passer, second = victim(20), victim(99), victim(199)
    local striker = knight(strikes_for(0.5))
    t.ticks(10)
    hold(striker)
    passer:teleport(15, 0)
    second:teleport(25, 0)
    t.ticks(29)
    passer:teleport(99, 0)
    t.run(1)
    t.equal({ kit.said(first), kit.said(passer), kit.said(second) }, { "struck@2", "", "struck@42" })
    t.equal({ t.emits("done")[1].tick, t.emits("done")[1].data }, { 61, { first, second } })
  end)
end

for name, cut in pairs {
  ["a change of state"] = function(self) self:send("quit") kit.forever(self) end,
  ["a lost race"] = function() end,
  ["a death"] = function(self) self:despawn() end,
  ["a fault"] = function() error("on purpose") end,
} do
  t.case("ends with " .. name, function()
    if name == "a fault" then t.expect_fault("on purpose") end
    local prey = victim(99)
    knight(function(self) self:race(strikes_for(9), function() self:wait(0.1) cut(self) end) end)
    t.ticks(10)
    prey:teleport(20, 0)
    t.ticks(10)
    t.equal(kit.said(), "")
  end)
end

t.case("two at once with one sensor each hit, and the first to end leaves the other on", function()
  local first, second = victim(20), victim(99)
  knight(function(self) self:all(strikes_for(0.1), strikes_for(0.5)) end)
  t.ticks(15)
  second:teleport(25, 0)
  t.run(1)
  t.equal({ kit.said(first), kit.said(second) }, { "struck@2 struck@2", "struck@17" })
  t.equal({ t.emits("done")[1].data, t.emits("done")[2].data }, { { first }, { first, second } })
end)

t.case("outlasts an edit with no second hit, and ends on time if its sensor is edited away", function()
  local function save(sensors)
    t.write("orc.lua", "return { sensors = { " .. sensors .. " }, initial = 's', states = { s = function(self) "
      .. "self:emit('done', self:strike('sword', 1)) end } }")
  end
  save("sword = { radius = 30, enabled = false }")
  local near, far = victim(20), victim(50)
  world:spawn("orc")
  t.ticks(10)
  save("eyes = { radius = 99 }, sword = { radius = 60, enabled = false }")
  t.ticks(10)
  save("eyes = { radius = 99 }")
  victim(5)
  t.run(1)
  t.equal({ kit.said(), t.emits("done")[1].data }, { "struck@2 struck@12 done@61", { near, far } })
end)

t.case("bad arguments are named", function()
  knight(function(self)
    self:emit("a", select(2, pcall(self.strike, self, "swrod", 1)))
    self:emit("b", select(2, pcall(self.strike, self, "sword", 1, { print })))
  end)
  t.ticks(1)
  t.contains(t.emits("a")[1].data, "did you mean 'sword'")
  t.contains(t.emits("b")[1].data, "a strike's data must be plain data")
  t.raises(function() knight(kit.forever, sword { turns = true, mirrors = true }) end, "not both")
end)

for name, shape in pairs {
  ["a triangle"] = { points = { { 0, 0 }, { 40, 0 }, { 40, 40 } } },
  ["a concave outline"] = { points = { { 0, 0 }, { 40, 0 }, { 40, 40 }, { 30, 40 }, { 30, 10 } } },
  ["several shapes"] = { shapes = { { radius = 4, offset = { 35, 30 } }, { w = 4, h = 4 } } },
} do
  t.case(name .. " that mirrors flips with the facing, and keeps its side straight up or down", function()
    shape.offset, shape.mirrors = { 10, 0 }, true
    local right, left = victim(45, 30), victim(-45, 30)
    for _, x in ipairs { 15, -15 } do victim(x, 30) end
    local striker = knight(kit.forever, shape)
    for _, step in ipairs { { 0, right }, { 2, left }, { math.pi / 2, left }, { 1, right }, { -math.pi / 2, right } } do
      striker:face(step[1])
      t.ticks(1)
      t.equal(striker:sensed("sword"), { step[2] }, "facing " .. step[1])
    end
    striker:face(math.pi)
    striker:face(math.pi / 2)
    t.ticks(1)
    t.equal(striker:sensed("sword"), { left })
  end)
end

t.case("a move that ends straight down keeps the side of the one before", function()
  local left = victim(-30, 10)
  local striker = knight(function(self) self:move_to(-10, 0, 100) self:move_to(-10, 10, 100) end,
    { radius = 3, offset = { 20, 0 }, mirrors = true })
  t.run(1)
  t.equal(striker:sensed("sword"), { left })
end)

t.case("switching a sensor brings its enters and exits, with no grace", function()
  victim(20)
  local striker = knight(kit.forever, sword { grace = 5 })
  t.ticks(5)
  striker:set_sensor("sword", true)
  t.equal({ striker:sensor("sword") }, { true, 10 })
  t.ticks(5)
  striker:set_sensor("sword", nil)
  t.ticks(5)
  t.equal({ kit.said(), (striker:sensor("sword")) }, { "enter@7 exit@12", false })
  t.raises(function() striker:set_sensor("sword") end, "true, false, or nil")
end)

t.case("a strike that floods the queue faults its striker alone", { limits = { max_events = 200 } }, function()
  t.expect_fault("too many events")
  for _ = 1, 50 do victim(20, 0, { radius = 2, solid = false }) end
  local striker = knight(function(self) self:strike("sword", 1, ("x"):rep(2000)) end)
  t.ticks(5)
  t.equal({ #t.faults(), #t.faults(striker) }, { 1, 1 })
end)
