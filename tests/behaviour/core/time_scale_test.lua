-- Slowing and hasting one actor, and ending a pause.
local t = require "skulk.test"
local kit = require "kit"

local function worker()
  return kit.body(function(self)
    self:set_timer("own", 1)
    self:start(function() self:await("timer.own") self:emit("own") end)
    self:after(1, kit.sayer("after"))
    self:start(function() self:await("never", 1) self:emit("timeout") end)
    self:start(function() self:wait(1) self:emit("wait") end)
    self:move_to(60, 0, 60)
    self:emit("move")
  end)
end

local function ticks_of(actor)
  local ticks = {}
  for _, event in ipairs(t.emits(nil, actor)) do ticks[event.name] = event.tick end
  return ticks
end

local function all_at(tick) return { own = 61, after = tick, timeout = tick, wait = tick, move = tick } end

for factor, tick in pairs { [0.5] = 121, [2] = 31, [0.3] = 201 } do
  t.case(("a factor of %g scales waits, state timers and moves, and not its own timers"):format(factor), function()
    local actor = worker()
    actor:set_time_scale("spell", factor)
    t.run(4)
    t.equal(ticks_of(actor), all_at(tick))
  end)
end

for factor, tick in pairs { [0] = 91, [0.5] = 76, [1.5] = 46 } do
  t.case(("a factor of %g that comes in mid-wait lasts in the world's time"):format(factor), function()
    local actor = worker()
    t.ticks(10)
    actor:set_time_scale("spell", factor, 0.5)
    t.ticks(29)
    t.equal(actor:time_scale(), factor)
    t.run(2)
    t.equal({ ticks_of(actor), actor:time_scale() }, { all_at(tick), 1 })
  end)
end

t.case("factors of different names multiply, and one of the same name replaces", function()
  local actor = worker()
  actor:set_time_scale("ice", 0.5, 1)
  actor:set_time_scale("mud", 0.5)
  actor:set_time_scale("ice", 0.25)
  t.run(2)
  t.equal(actor:time_scale(), 0.125)
  actor:set_time_scale("ice", 1)
  actor:set_time_scale("mud")
  t.equal(actor:time_scale(), 1)
  t.raises(function() actor:set_time_scale("ice", -1) end, "the factor")
end)

t.case("beats do not drift, however often the factor changes", function()
  local actor = kit.actor(function(self)
    self:every(0.1, kit.sayer("beat"))
    while true do self:wait(0.1) self:emit("lap") end
  end)
  for i = 1, 600 do
    actor:set_time_scale("wobble", i % 2 == 0 and 0.3 or 1.1)
    t.ticks(1)
  end
  t.ticks(2)
  t.equal({ #t.emits("beat"), #t.emits("lap") }, { 70, 70 })
end)

for name, move in pairs {
  velocity = function(self) self:set_velocity(60, 0) end,
  navigate_to = function(self) self:navigate_to(100, 0, 60) end,
  follow = function(self) self:follow({ { 0, 0 }, { 100, 0 } }, 60) end,
  steer = function(self) self:steer { speed = 60, seconds = 1 } end,
} do
  t.case("scales " .. name, function()
    local actor = kit.body(move)
    actor:set_time_scale("mud", 0.05, 1)
    t.run(1)
    t.at(actor, 3, 0)
    actor:set_time_scale("haste", 2)
    t.ticks(10)
    t.at(actor, 23, 0)
  end)
end

t.case("a pause and an interruption add to it exactly", function()
  local actor = kit.actor { on = { hit = "stagger" }, states = {
    main = function(self) self:wait(1) self:emit("done") end,
    stagger = { interrupts = true, run = function(self) self:wait(0.25) end } } }
  actor:set_time_scale("mud", 0.5)
  t.ticks(10)
  actor:pause(0.5)
  t.ticks(40)
  actor:send("hit")
  t.equal(t.run_until_emit("done").tick, 1 + 120 + 30 + 30)
end)

t.case("unpause takes back the rest of a pause", function()
  local actor = worker()
  t.ticks(10)
  actor:pause(3)
  t.ticks(15)
  t.ok(actor:paused())
  actor:unpause()
  t.ok(not actor:paused())
  actor:unpause()
  t.run(2)
  t.equal(ticks_of(actor), all_at(76))
end)
