-- Durations in a row carry their remainders, and a pause lasts as long from anywhere.
local t = require "skulk.test"
local kit = require "kit"

local function on_time(began, seconds) t.near(world:time() - began, seconds, world:dt() * 0.501) end

for _, rate in ipairs { 30, 60, 144 } do
  local function case(name, run)
    t.case(name .. " at " .. rate .. " ticks a second", { tick_rate = rate }, function()
      local actor = kit.actor(function(self)
        run(self, world:time())
        self:emit("done")
      end)
      t.run_until_emit("done", actor, 100)
    end)
  end

  case("480 beats of 0.125 s take a minute", function(self, began)
    local beats = 0
    self:every(0.125, function()
      beats = beats + 1
      on_time(began, beats * 0.125)
    end)
    repeat self:wait_tick() until beats >= 480
  end)

  case("a thousand waits add up", function(self, began)
    local seconds = rate < 60 and 0.048 or 0.024
    for i = 1, 1000 do
      self:wait(seconds)
      on_time(began, i * seconds)
    end
  end)

  case("timeouts and named waits add up", function(self, began)
    for i = 1, 200 do
      self:await("never", 0.073)
      self:wait(0.041, "gap")
      on_time(began, i * 0.114)
    end
  end)
end

t.case("a wait after any other blocking call rounds to the nearest tick", function()
  kit.actor(function(self)
    for _ = 1, 3 do
      self:wait(1.4 / 60)
      self:emit("a")
      self:wait_tick()
      self:wait(1.4 / 60)
      self:send("ping")
      self:await("ping", 5.4 / 60)
    end
  end)
  t.ticks(20)
  t.equal(kit.said(), "a@2 a@6 a@10")
end)

t.case("waits shorter than a tick take a tick each, and owe one at most", function()
  kit.actor(function(self)
    for _ = 1, 100 do self:wait(0.001) end
    self:emit("polled")
    self:wait(1)
    self:emit("rested")
  end)
  t.run(3)
  t.equal(kit.said(), "polled@101 rested@160")
end)

t.case("the remainder outlasts a pause and a reload", function()
  local source = [[return { initial = "go", states = { go = function(self)
    for _ = 1, 100 do self:wait(0.024) end
    self:emit("done")
  end } }]]
  t.write("drummer.lua", source)
  local drummer = world:spawn("drummer")
  for i = 1, 20 do
    t.ticks(5)
    drummer:pause(1 / 60)
    t.write("drummer.lua", source .. "--" .. i)
  end
  t.run(2)
  t.equal(kit.said(), "done@" .. 1 + 144 + 20)
end)

for _, pauses in ipairs { { 1 }, { 3 }, { 3, 2 }, { 2, 3 }, { 0 } } do
  t.case("a pause between ticks stops body and script for its length: " .. table.concat(pauses, ", "), function()
    local function run(self)
      self:start(function()
        self:wait(0.25)
        self.mem.woke = world:tick()
      end)
      self:move_to(9000, 0, 60)
    end
    local ghost = { radius = 4, solid = false }
    local paused, free = kit.body(run, nil, ghost), kit.body(run, nil, ghost)
    t.ticks(10)
    for _, ticks in ipairs(pauses) do paused:pause(ticks / 60) end
    t.ticks(20)
    local longest = math.max(table.unpack(pauses))
    t.near(free:position() - paused:position(), longest)
    t.equal(paused.mem.woke - free.mem.woke, longest)
  end)
end
