local t = require "skulk.test"
local bullets = require "skulk.bullets"
local chance = require "skulk.chance"
local cooldown = require "skulk.cooldown"
local health = require "skulk.health"
local waves = require "skulk.waves"

-- An actor that emits each of these events as "heard.NAME".
local function victim(x, y, points)
  local on = {}
  for _, event in ipairs { "hurt", "died", "shot" } do
    on[event] = function(self, arg) self:emit("heard." .. event, arg) end
  end
  world:define("victim", {
    tags = { "player" },
    mem = { health = points },
    body = { radius = 8 },
    on = on,
    initial = "idle",
    states = { idle = {} },
  })
  return world:spawn("victim", { x = x, y = y })
end

local function ticks_of(events)
  local ticks = {}
  for i, event in ipairs(events) do
    ticks[i] = event.tick
  end
  return ticks
end

t.case("a weighted choice follows its weights", function()
  local counts = { a = 0, b = 0, never = 0 }
  for _ = 1, 2000 do
    local key = chance.weighted { a = 3, never = 0, b = 1 }
    counts[key] = counts[key] + 1
    t.equal(chance.weighted({ a = 100, b = 1 }, "a"), "b")
  end
  t.between(counts.a, 1420, 1580)
  t.equal(counts.never, 0)
  t.equal(chance.weighted({ a = 1, b = 0 }, "a"), "a")
  t.equal({ chance.pick { 7 }, chance.pick {} }, { 7 })
  t.raises(function() chance.weighted { a = 0 / 0 } end, "the weight of 'a'")
  t.raises(function() chance.weighted { "a", "b" } end, "must be a number")
  t.raises(function() chance.weighted {} end, "at least one weight")
end)

t.case("a cooldown paces its user across states", function()
  world:define("gunner", {
    initial = "fire",
    states = {
      fire = function(self)
        cooldown.wait(self, "gun", 0.5)
        self:emit("bang")
        return "fire"
      end,
    },
  })
  local gunner = world:spawn("gunner")
  t.run(1.2)
  t.equal(ticks_of(t.emits("bang")), { 1, 31, 61 })
  t.equal({ cooldown.use(gunner, "gun", 9), cooldown.use(gunner, "kick", 9), cooldown.ready(gunner, "kick") }, {
    false,
    true,
    false,
  })
end)

t.case("damage hurts, then kills once", function()
  local a = victim(0, 0, health.new(5))
  local b = world:spawn("victim", { x = 50, y = 0 })
  t.equal({ health.damage(a, 2, b) }, { 2, false })
  t.ticks(2)
  t.equal(t.emits("heard.hurt")[1].data, { amount = 2, source = b })
  t.equal({ health.fraction(a), health.fraction(b), health.heal(a, 10) }, { 0.6, 1, 2 })
  t.equal({ health.damage(a, 9) }, { 5, true })
  t.equal({ health.damage(a, 9) }, { 0, false })
  t.ticks(1)
  t.equal({ a:alive(), #t.emits("died") }, { false, 1 })
  t.equal({ health.damage(t.player(0, 0), 1) }, { 0, false })
  t.raises(function() health.damage(b, -1) end, "0 or more")
  t.raises(function() health.new(1, { grase = 1 }) end, "unknown option 'grase'")
end)

t.case("grace spaces the hits, and an actor can play out its own death", function()
  local a = victim(0, 0, health.new(2, { grace = 0.5, despawn = false }))
  t.equal({ health.damage(a, 1), (health.damage(a, 1)) }, { 1, 0 })
  t.run(0.5)
  t.equal({ health.damage(a, 1) }, { 1, true })
  t.ticks(2)
  t.equal({ a:alive(), #t.emits("heard.died"), health.heal(a, 1) }, { true, 1, 0 })
end)

for _, reloads in ipairs { false, true } do
  t.case("waves come on time" .. (reloads and ", however often the director is reloaded" or ""), function()
    local source = [[
      local waves = require "skulk.waves"
      return { initial = "direct", states = { direct = function(self)
        waves.run(self, {
          { type = "puppet", count = 3, every = 0.5, spawn = function(n) return { x = n * 50, tags = { "foe" } } end },
          { type = "puppet", count = 2, delay = 1, clear = false, spawn = { y = 99, tags = { "foe" } } },
        })
        self:emit("done")
      end } }]]
    t.write("director.lua", source)
    local director = world:spawn("director")
    for tick = 1, 240 do
      t.ticks(1)
      if reloads and tick % 7 == 0 then t.write("director.lua", source .. "--" .. tick) end
      if tick == 123 then
        t.equal({ waves.current(director), waves.alive(director) }, { 1, 3 })
        for _, foe in ipairs(world:tagged("foe")) do
          foe:despawn()
        end
      end
    end
    local spawns = {}
    for _, event in ipairs(t.events("spawn")) do
      if event.type == "puppet" then spawns[#spawns + 1] = event.tick end
    end
    t.equal(spawns, { 1, 31, 61, 186, 186 })
    t.equal(ticks_of(t.emits("wave")), { 1, 186 })
    t.equal(ticks_of(t.emits("done")), { 186 })
    t.raises(function() waves.run(director, { { type = "puppet", cont = 1 } }) end, "unknown key 'cont'")
  end)
end

t.case("a ring and a fan are evenly spaced", function()
  local gun = world:spawn("puppet", { x = 10, y = 20 })
  local ring = bullets.ring(gun, { count = 4, speed = 60, offset = 5, life = 2 })
  local fan = bullets.fan(gun, { count = 3, angle = 1, spread = 0.5 })
  t.run(1)
  t.at(ring[1], 75, 20)
  t.at(ring[2], 10, 85)
  t.at(ring[3], -55, 20)
  t.near(fan[1]:facing(), 0.75)
  t.near(fan[3]:facing(), 1.25)
  t.run(1.1)
  t.equal(#world:tagged("bullet"), 3)
  t.raises(function() bullets.ring(gun, { count = 1.5 }) end, "whole number")
  t.raises(function() bullets.ring(gun, { sped = 1 }) end, "speed")
end)

t.case("a bullet hits one target once, spares its source, and stops at a wall", function()
  local gun = victim(0, 0, health.new(5))
  local near, far = world:spawn("victim", { x = 100, y = 0 }), world:spawn("victim", { x = 130, y = 0 })
  local hidden = world:spawn("victim", { x = -100, y = 0 })
  world:wall { x = -50, y = -50, w = 1, h = 100 }
  bullets.aimed(gun, near, { damage = 2 })
  bullets.aimed(gun, hidden, { speed = 5000 })
  t.run(1)
  t.equal({ gun.mem.health.now, near.mem.health.now, far.mem.health.now, hidden.mem.health.now }, { 5, 3, 5, 5 })
  t.equal(t.emits("heard.shot")[1].data, { damage = 2, source = gun, angle = 0 })
  t.equal(world:tagged("bullet"), {})
end)

t.case("a led shot meets a moving target that a plain one misses", function()
  local gun, runner = world:spawn("puppet"), victim(200, 0, health.new(9))
  t.ticks(1)
  runner:set_velocity(0, 100)
  t.ticks(1)
  bullets.aimed(gun, runner, { damage = 1 })
  bullets.aimed(gun, runner, { damage = 4, lead = true })
  t.run(2)
  t.equal(runner.mem.health.now, 5)
end)

t.case("a led shot hits from any length of barrel, and a fast small target too", function()
  world:define("runner", { tags = { "player" }, mem = { health = health.new(5) }, body = { radius = 2 } })
  world:define("turret", { initial = "fire", states = { fire = function(self)
    self:wait(0.5)
    bullets.aimed(self, self.mem.target, { lead = true, offset = self.mem.barrel, speed = self.mem.pace * 2 })
  end } })
  local runners = {}
  for _, pace in ipairs { 110, 700 } do
    for barrel = 0, 48, 16 do
      local runner = world:spawn("runner", { x = #runners * 9000 + 200, y = -pace / 2 })
      local mem = world:spawn("turret", { x = #runners * 9000 }).mem
      runner:set_velocity(0, pace)
      runners[#runners + 1], mem.target, mem.barrel, mem.pace = runner, runner, barrel, pace
    end
  end
  t.run(3)
  for n, runner in ipairs(runners) do t.equal(runner.mem.health.now, 4, "runner " .. n) end
end)

t.case("fractions of a hit point leave no sliver, either way", function()
  for _, fight in ipairs { { 1, 0.1, 10 }, { 3, 0.3, 10 }, { 6, 1.2, 5 }, { 10, 0.2, 50 }, { 100, 100 / 7, 7 } } do
    local points, sting, enough = table.unpack(fight)
    local target = victim(0, 0, health.new(points))
    for _ = 2, enough do health.damage(target, sting) end
    for _ = 2, enough do health.heal(target, sting) end
    t.equal(health.fraction(target), 1)
    for hit = 1, enough do t.equal(select(2, health.damage(target, sting)), hit == enough) end
  end
  local giant = victim(0, 0, health.new(1e12))
  t.equal(select(2, health.damage(giant, 1e12 - 1)), false)
end)

-- `body` is a director's `run`, in which wave(n) runs a list of n short-lived spawns, six ticks apart.
local function direct(body)
  world:define("mayfly", { initial = "live", states = { live = function(self)
    self:wait(0.2)
    self:despawn()
  end } })
  t.write("director.lua", [[
    local waves = require "skulk.waves"
    return { on = { again = function() return "direct" end, rest = "rest" }, initial = "direct", states = {
      rest = function(self) waves.run(self, { { type = "mayfly", count = 1 } }) end,
      direct = function(self)
        local function wave(n) waves.run(self, { { type = "mayfly", count = n, every = 0.1 } }) end
        ]] .. body .. " end } }")
end

local function mayflies()
  local ticks = {}
  for _, event in ipairs(t.events("spawn")) do
    if event.type == "mayfly" then ticks[#ticks + 1] = event.tick end
  end
  return ticks
end

for body, count in pairs {
  ["wave(5) wave(9)"] = 14,
  ["for _ = 1, 3 do wave(2) end"] = 6,
  ["self:all(function() wave(3) end, function() wave(4) end)"] = 7,
  ["wave(2) self.mem.n = (self.mem.n or 0) + 1 return self.mem.n < 3 and 'direct' or 'rest'"] = 7,
  ["wave(2) self.mem.waves = nil wave(3)"] = 5,
} do
  t.case("every list of waves is spawned: " .. body, function()
    direct(body)
    world:spawn("director")
    t.run(5)
    t.equal(#mayflies(), count)
  end)
end

t.case("a paused director's spawns keep their spacing", function()
  direct("wave(4)")
  local director = world:spawn("director")
  t.ticks(9)
  director:pause(1)
  t.run(2)
  t.equal(mayflies(), { 1, 7, 73, 79 })
end)

for _, tick in ipairs { 3, 20, 40, 70, 80, 130 } do
  t.case("no list is spawned twice when an edit starts `run` again in tick " .. tick, function()
    local body = "self.mem.edit = %d wave(3) self:wait(0.5) wave(4) self:wait(9)"
    direct(body:format(1))
    local director = world:spawn("director")
    t.ticks(tick)
    direct(body:format(2))
    t.run(4)
    t.equal({ director.mem.edit, #mayflies() }, { 2, 7 })
  end)
end

t.case("a list that was left unfinished goes on, unless another has taken its place", function()
  direct("wave(5)")
  local director = world:spawn("director")
  t.ticks(9)
  director:send("again")
  t.run(2)
  t.equal(#mayflies(), 5)
  director:send("again")
  t.ticks(9)
  director:send("rest")
  t.run(2)
  t.equal(#mayflies(), 8)
end)
