local t = require "skulk.test"

local WIDE = { min_x = -1e5, max_x = 1e5, max_y = 1e5 }

local function ship(params, x, y) return world:spawn("ship", { x = x or 0, y = y or 0, params = params }) end

t.case("has the documented tag and defaults", function()
  local s = ship()
  local p = s.params
  t.ok(s:has_tag("enemy"))
  t.equal({ p.speed, p.min_dodge, p.dodge, p.smoothing, p.tilt }, { 160, 32, 160, 240, 0.005 })
  t.equal({ p.start_wait, p.maneuver_time, p.maneuver_wait }, { { 0.5, 1 }, { 1, 2 }, { 1, 2 } })
  t.equal({ p.min_x, p.max_x, p.min_y, p.max_y }, { -200, 200, -10000, 10000 })
end)

t.case("flies down at a constant speed, through every change of state", { seeds = 3 }, function()
  local s = ship()
  t.during(10, function() t.near(select(2, s:velocity()), 160) end)
  t.near(select(2, s:position()), 1600)
end)

t.case("approaches, then dodges and coasts by turns, each for its own random time", { seeds = 5 }, function()
  local s = ship { maneuver_wait = { 2.5, 3 } }
  t.run(40)
  local changes, lengths = t.events("state", s), {}
  local ranges = { approach = { 30, 60 }, dodge = { 60, 120 }, coast = { 150, 180 } }
  t.between(#changes, 16, 30)
  for i = 1, #changes - 1 do
    local state = changes[i].to
    lengths[i] = changes[i + 1].tick - changes[i].tick
    t.equal(state, i == 1 and "approach" or i % 2 == 0 and "dodge" or "coast")
    t.between(lengths[i], ranges[state][1], ranges[state][2])
  end
  t.ok(lengths[2] ~= lengths[4] or lengths[2] ~= lengths[6])
  t.ok(lengths[3] ~= lengths[5] or lengths[3] ~= lengths[7])
end)

for _, start in ipairs { { 1000, -1 }, { 1001, -1 }, { 999, 1 }, { 500, 1 } } do
  t.case(("from x = %d it dodges toward the centre line at 1000"):format(start[1]), { seeds = 10 }, function()
    local s = ship({ min_x = 0, max_x = 2000 }, start[1])
    t.run_until_state(s, "dodge")
    t.near(s:position(), start[1], 0.1)
    t.run(0.9)
    t.between(s:velocity() * start[2], 32, 160)
  end)
end

t.case("eases toward its aim at `smoothing`, and never past it", function()
  local s = ship { min_dodge = 50, dodge = 50, start_wait = { 1, 1 }, maneuver_time = { 1, 1 } }
  t.run(1)
  for tick = 1, 60 do
    t.ticks(1)
    t.near(s:velocity(), math.max(-4 * tick, -50))
  end
  for tick = 1, 60 do
    t.ticks(1)
    t.near(s:velocity(), math.min(-50 + 4 * tick, 0))
  end
end)

t.case("is smooth at another tick rate", { seeds = 3, tick_rate = 30 }, function()
  local s, before = ship(WIDE), 0
  t.during(20, function()
    t.near(s:velocity(), before, 8 + 1e-6)
    before = s:velocity()
  end)
end)

t.case("stays inside the boundary", { seeds = 5 }, function()
  local s, reached = ship { min_x = -7.3, max_x = 11.1, max_y = 500.7 }, false
  t.during(15, function()
    local x, y = s:position()
    t.between(x, -7.3, 11.1)
    t.between(y, 0, 500.7)
    reached = reached or x > 11
  end)
  t.ok(reached)
  t.near(select(2, s:position()), 500.7)
end)

t.case("is brought inside if it spawns outside", function()
  local s = ship({ min_y = 0 }, 900, -50)
  t.ticks(1)
  t.at(s, 200, 160 / 60)
end)

local guns = {
  bullets = function(gun, s, pattern) pattern.target = s gun:fire(pattern) end,
  actors = require("skulk.bullets").aimed,
}

for name, fire in pairs(guns) do
  for evade, range in pairs { [0] = { 8, 20 }, [250] = { 0, 0 } } do
    local title = ("with evade = %d it is hit by %d to %d of 20 %s"):format(evade, range[1], range[2], name)
    t.case(title, { seeds = 6 }, function()
      world:define("prey", { extends = "ship", on = { shot = function(self) self:emit("shot") end } })
      local s, gun = world:spawn("prey", { params = { evade = evade } }), world:spawn("puppet")
      for _ = 1, 20 do
        local x, y = s:position()
        gun:teleport(x + math.random(-120, 120), y + 300)
        fire(gun, s, { hits = "enemy", speed = 400, lead = true })
        t.run(0.7)
        t.between(s:position(), -200, 200)
      end
      t.between(#t.emits("shot"), range[1], range[2])
    end)
  end
end

t.case("with nothing to evade it weaves as it would without", function()
  local fixed = { min_dodge = 50, dodge = 50, start_wait = { 1, 1 }, maneuver_time = { 1, 1 },
    maneuver_wait = { 1, 1 } }
  local plain = ship(fixed)
  fixed.evade = 250
  local wary = ship(fixed)
  wary:fire { ring = true, hits = "enemy", speed = 1 }
  t.during(5, function() t.equal({ wary:position() }, { plain:position() }) end)
end)
