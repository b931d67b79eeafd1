-- Paths in a level that changes, and to goals that cannot be reached.
local t = require "skulk.test"

-- Spawns a body that makes one move, to a point or an actor, and leaves the outcome in its mem.
local function walker(x, y, goal, options)
  world:define("walker", {
    params = { goal = false, options = false },
    tags = { "walker" },
    body = { radius = 8, ignores = { "walker" } },
    initial = "go",
    states = {
      go = function(self)
        local p = self.params
        local ok, why
        if type(p.goal) == "table" then
          ok, why = self:navigate_to(p.goal[1], p.goal[2], 60, p.options or nil)
        else
          ok, why = self:pursue(p.goal, 60, p.options or { navigate = true })
        end
        self.mem.outcome = ok and "arrived" or why
      end,
    },
  })
  return world:spawn("walker", { x = x, y = y, params = { goal = goal, options = options or false } })
end

-- The first few to one goal search alone, and the rest share a field. So each case is tried on several.
local function walkers(...)
  local all = {}
  for i = 1, 6 do
    all[i] = walker(...)
  end
  return all
end

local function finish(all, outcome, seconds)
  for _, actor in ipairs(all) do
    t.run_until(function() return actor.mem.outcome end, seconds or 20)
    t.equal(actor.mem.outcome, outcome)
  end
end

local function cage(x, y, half)
  local side, bars = 2 * half, {}
  for i, w in ipairs { { 0, 0, side, 4 }, { 0, side - 4, side, 4 }, { 0, 0, 4, side }, { side - 4, 0, 4, side } } do
    bars[i] = world:wall { x = x - half + w[1], y = y - half + w[2], w = w[3], h = w[4], transparent = true }
  end
  return bars
end

local function swing(door, wall)
  if not door then return world:wall(wall) end
  world:remove_wall(door)
end

-- Counts how often an actor turns back along y, until it is done.
local function reversals(actor, each_tick)
  local count, going = 0, 0
  t.run_until(function()
    each_tick()
    local _, vy = actor:velocity()
    if math.abs(vy) > 30 then
      count, going = count + (vy * going < 0 and 1 or 0), vy
    end
    return actor.mem.outcome
  end, 90)
  return count
end

t.case("many cells can be dug in one turn", function()
  local rows = {}
  for row = 1, 256 do
    rows[row] = ("#"):rep(256)
  end
  world:grid { cell = 16, rows = rows }
  world:define("bomb", {
    initial = "go",
    states = {
      go = function()
        for i = 0, 2499 do
          world:set_cell(101 + i % 50, 101 + i // 50, ".")
        end
      end,
    },
  })
  world:spawn("bomb")
  t.ticks(2)
  t.equal(world:line_of_sight(1601, 1601, 2399, 2399), true)
  t.equal(world:line_of_sight(1601, 1601, 2401, 2300), false)
end)

t.case("walls agree with cells that are dug and filled at random", { seeds = 4 }, function()
  local side, cell, rows = 12, 0.7 + math.random(30), {}
  for row = 1, side do
    rows[row] = ("#"):rep(side - row % 3) .. ("."):rep(row % 3)
  end
  world:grid { cell = cell, x = 0.1, y = -33.3, rows = rows }
  for _ = 1, 300 do
    world:set_cell(math.random(side), math.random(side), math.random(2) == 1 and "#" or ".")
  end
  for i = 0, side * side - 1 do
    local column, row = i % side + 1, i // side + 1
    local x, y = world:cell_position(column, row)
    local open = not world:is_wall(column, row) and not world:is_wall(column + 1, row)
    if column < side and (open or world:is_wall(column, row) ~= world:is_wall(column + 1, row)) then
      t.equal(world:line_of_sight(x, y, x + cell, y), open)
    end
  end
end)

t.case("takes a tunnel that is dug a cell at a time", function()
  local rows = {}
  for row = 1, 40 do
    rows[row] = row < 40 and ".#####." or "......."
  end
  world:grid { cell = 32, rows = rows }
  local all = walkers(16, 16, { 208, 16 })
  for column = 2, 6 do
    t.run(0.2)
    world:set_cell(column, 5, ".")
  end
  finish(all, "arrived", 9)
end)

t.case("a far door holds up no one", function()
  for i = 0, 2499 do
    world:wall { x = i % 50 * 48, y = i // 50 * 48, w = 16, h = 16 }
  end
  local all, door = walkers(2300, 2250, { 32, 32 }), nil
  t.run(0.5)
  for _ = 1, 20 do
    door = swing(door, { x = 2000, y = 70, w = 9, h = 9 })
    t.during(0.2, function()
      for _, actor in ipairs(all) do
        local vx, vy = actor:velocity()
        t.between(vx * vx + vy * vy, 50 * 50, 61 * 61)
      end
    end)
  end
end)

t.case("goes on while more walls change than it can keep track of", function()
  world:wall { x = 100, y = -100, w = 10, h = 200 }
  local all = walkers(0, 0, { 200, 0 })
  for _ = 1, 12 do
    for _ = 1, 1100 do
      world:remove_wall(world:wall { x = 900, y = 0, w = 5, h = 5 })
    end
    t.ticks(3)
  end
  finish(all, "arrived", 4.7)
end)

t.case("with nearest, ends beside a goal that is built over", function()
  local all = walkers(0, 0, { 300, 0 }, { nearest = true })
  t.run(1)
  world:wall { x = 290, y = -10, w = 20, h = 20 }
  finish(all, "arrived")
  for _, actor in ipairs(all) do
    t.at(actor, 282, 0, 0.3)
  end
end)

t.case("with nearest, goes as near as it can from outside a cage, or from inside one", function()
  cage(0, 0, 40)
  cage(0, 0, 20)
  cage(500, 0, 40)
  local outside, inside = walkers(-200, 90, { 5, 0 }, { nearest = true }), walkers(490, 9, { 5, 0 }, { nearest = true })
  finish(outside, "arrived")
  finish(inside, "arrived")
  for i = 1, #outside do
    t.at(outside[i], 48, 0, 2.1)
    t.near(inside[i]:position(), 472, 0.1)
  end
end)

t.case("with nearest, goes on to the goal if its cage opens", function()
  local bars = cage(0, 0, 40)
  local all = walkers(300, 0, { 0, 0 }, { nearest = true })
  t.run(1)
  world:remove_wall(bars[3])
  finish(all, "arrived")
  for _, actor in ipairs(all) do
    t.at(actor, 0, 0)
  end
end)

t.case("with nearest, a pursuit has no path once it is at the bars", function()
  cage(0, 0, 40)
  local all = walkers(250, 0, t.player(0, 0), { navigate = true, nearest = true })
  finish(all, "no_path")
  for _, actor in ipairs(all) do
    t.at(actor, 48, 0, 0.3)
  end
end)

t.case("the bundled zombie comes up to the bars of a cage", function()
  cage(0, 0, 40)
  local player = t.player(0, 0)
  local zombie = world:spawn("zombie", { x = 250, y = 0, params = { navigate = true, sense_radius = 400 } })
  t.run(5)
  t.near(zombie:distance_to(player), 48, 0.5)
  t.equal(zombie:timer_left("attack"), 0)
end)

t.case("one who is shut in a large level learns it at once", function()
  for i = 0, 9999 do
    world:wall { x = i % 100 * 48, y = i // 100 * 48, w = 16, h = 16 }
  end
  cage(-100, -100, 30)
  finish({ walker(-100, -100, { 2432, 2432 }) }, "no_path", 0.04)
  local hopeful = walker(-100, -100, { 2432, 2432 }, { nearest = true })
  finish({ hopeful }, "arrived", 0.5)
  t.at(hopeful, -82, -82, 0.1)
end)

t.case("a trip between two cells stays in the grid, and one from outside need not", function()
  world:grid { cell = 32, rows = { "...#...", "...#...", "...#..." } }
  finish(walkers(48, 48, { 176, 48 }), "no_path", 0.1)
  finish(walkers(-20, 48, { 176, 48 }), "arrived")
end)

for _, thickness in ipairs { 1, 3 } do
  t.case(("gets out of a wall %d cells thick that is built over it, and goes on"):format(thickness), function()
    local rows = {}
    for row = 1, 9 do
      rows[row] = ("."):rep(12)
    end
    world:grid { cell = 32, rows = rows }
    local all = walkers(16, 144, { 368, 144 })
    t.run_until(function() return all[1]:position() >= 174 end)
    for i = 0, thickness * thickness - 1 do
      world:set_cell(6 - thickness // 2 + i % thickness, 5 - thickness // 2 + i // thickness, "#")
    end
    finish(all, "arrived", 9)
  end)
end

local function sentry()
  world:route("beat", { { 0, 0 }, { 400, 0 } })
  world:define("sentry", {
    body = { radius = 8 },
    initial = "patrol",
    states = {
      patrol = function(self)
        local ok, why = self:follow("beat", 60)
        self.mem.outcome = ok and "arrived" or why
      end,
    },
  })
  return world:spawn("sentry")
end

t.case("a route is rejoined by a path", function()
  world:wall { x = 60, y = -70, w = 120, h = 16 }
  local actor = sentry()
  t.run(2)
  actor:teleport(120, -120)
  t.run(2)
  t.near(actor:progress(), 120, 1)
  finish({ actor }, "arrived")
  t.at(actor, 400, 0)
end)

t.case("a follower with no path to its route is blocked", function()
  cage(120, -120, 40)
  local actor = sentry()
  t.run(2)
  actor:teleport(120, -120)
  finish({ actor }, "blocked", 2)
end)

t.case("a door that swings does not keep it going to and fro", function()
  world:wall { x = 100, y = -2000, w = 10, h = 1700 }
  world:wall { x = 100, y = -260, w = 10, h = 700 }
  local actor, door = walker(80, 0, { 130, 0 }), nil
  local count = reversals(actor, function()
    if world:tick() % 90 ~= 0 then return end
    door = swing(door, { x = 100, y = -300, w = 10, h = 40 })
  end)
  t.equal(actor.mem.outcome, "arrived")
  t.between(count, 1, 8)
end)

t.case("nor does a quarry that dodges behind a wall", function()
  world:wall { x = 100, y = -400, w = 10, h = 800 }
  local player = t.player(130, 0, { type = "kinematic" })
  local actor = walker(80, 0, player)
  reversals(actor, function()
    player:set_velocity(0, (world:tick() + 30) % 120 < 60 and 200 or -200)
    if actor:position() > 110 then actor.mem.outcome = "round" end
  end)
  t.equal(actor.mem.outcome, "round")
  t.between(world:time(), 0, 12)
end)
