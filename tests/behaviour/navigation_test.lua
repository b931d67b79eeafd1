local t = require "skulk.test"

-- Spawns a body that makes one move, and leaves the outcome and the distance that it walked in its mem.
local function walker(x, y, params, tags)
  world:define("walker", {
    params = { body = { radius = 8 }, x = 0, y = 0, quarry = false, speed = 240 },
    body = function(given) return given.body end,
    on = { bump = function(self) self.mem.bumps = (self.mem.bumps or 0) + 1 end },
    initial = "go",
    states = {
      go = function(self)
        local p = self.params
        local ok, why
        if p.quarry then
          ok, why = self:pursue(p.quarry, p.speed, { navigate = true })
        else
          ok, why = self:navigate_to(p.x, p.y, p.speed)
        end
        self.mem.outcome = ok and "arrived" or why
      end,
    },
  })
  return world:spawn("walker", { x = x, y = y, params = params, tags = tags })
end

-- Runs until the move ends. Gives its outcome and the distance walked.
local function finish(actor, seconds)
  local walked, x, y = 0, actor:position()
  t.run_until(function()
    local nx, ny = actor:position()
    walked, x, y = walked + math.sqrt((nx - x) ^ 2 + (ny - y) ^ 2), nx, ny
    return actor.mem.outcome
  end, seconds)
  return actor.mem.outcome, walked
end

-- A room from 0, 0 to 200, 200 with a gap in its right side. Gives the gap as a wall's table.
local function room(gap)
  world:wall { x = -10, y = -10, w = 220, h = 10 }
  world:wall { x = -10, y = 200, w = 220, h = 10 }
  world:wall { x = -10, y = 0, w = 10, h = 200 }
  world:wall { x = 200, y = 0, w = 10, h = 40 }
  world:wall { x = 200, y = 40 + gap, w = 10, h = 160 - gap }
  return { x = 200, y = 40, w = 10, h = gap }
end

local function turned(points, angle)
  local result, c, s = {}, math.cos(angle), math.sin(angle)
  for i, p in ipairs(points) do
    result[i] = { p[1] * c - p[2] * s, p[1] * s + p[2] * c }
  end
  return result
end

t.case("goes straight where nothing is in the way", function()
  world:wall { x = 0, y = 100, w = 50, h = 50 }
  local actor = walker(0, 0, { x = 300, y = 40 })
  local outcome, walked = finish(actor)
  t.equal(outcome, "arrived")
  t.near(walked, math.sqrt(300 ^ 2 + 40 ^ 2))
  t.at(actor, 300, 40)
end)

t.case("takes the shorter way round a wall, at full speed and without touching it", function()
  world:wall { x = 100, y = -50, w = 20, h = 300 }
  local actor = walker(0, 0, { x = 220, y = 0, speed = 60 })
  local outcome, walked = finish(actor)
  t.equal(outcome, "arrived")
  t.between(walked, 243, 256)
  t.near(world:time(), walked / 60, 0.06)
  t.equal(actor.mem.bumps, nil)
  t.at(actor, 220, 0)
end)

t.case("a sealed room has no path, in or out", function()
  world:wall(room(40))
  local inside, outside = walker(100, 100, { x = 400, y = 100 }), walker(400, 0, { x = 50, y = 50 })
  t.ticks(3)
  t.equal({ inside.mem.outcome, outside.mem.outcome }, { "no_path", "no_path" })
  t.at(inside, 100, 100)
end)

for _, case in ipairs {
  { "a round body with a hair to spare", { radius = 8 }, 16.1, "arrived" },
  { "a round body that just fits", { radius = 8 }, 16, "arrived" },
  { "a round body that does not", { radius = 8 }, 15.8, "no_path" },
  { "a long flat body", { w = 40, h = 10 }, 10.2, "arrived" },
  { "a tall body", { w = 10, h = 40 }, 39, "no_path" },
  { "a kinematic body", { radius = 8, type = "kinematic" }, 15, "no_path" },
} do
  t.case("a narrow gap and " .. case[1], function()
    room(case[3])
    t.equal(finish(walker(100, 150, { x = 300, y = 150, body = case[2] })), case[4])
  end)
end

t.case("leaves a turned, concave cave by a long passage barely wider than itself", { seeds = 12 }, function()
  local angle = math.random() * 2 * math.pi
  local cave = {
    { 0, 0 }, { 400, 0 }, { 400, 91.9 }, { 150, 91.9 }, { 150, 20 }, { 20, 20 }, { 20, 180 }, { 150, 180 },
    { 150, 108.1 }, { 400, 108.1 }, { 400, 200 }, { 0, 200 },
  }
  world:wall { x = 0, y = 0, points = turned(cave, angle) }
  local ends = turned({ { 50, 40 }, { -40, 90 } }, angle)
  local actor = walker(ends[1][1], ends[1][2], { x = ends[2][1], y = ends[2][2] })
  local outcome, walked = finish(actor)
  t.equal(outcome, "arrived")
  t.between(walked, 950, 1040)
end)

t.case("finds a narrow door in a world of a hundred million pixels", function()
  world:wall { x = 0, y = -4e7, w = 10, h = 4e7 + 5e6 }
  world:wall { x = 0, y = 5e6 + 17, w = 10, h = 4e7 }
  local actor = walker(-3e6, 0, { x = 3e6, y = 0, speed = 1e6 })
  local outcome, walked = finish(actor)
  t.equal(outcome, "arrived")
  t.near(walked, 2 * math.sqrt(34e12), 2e4)
end)

t.case("a wall that blocks one tag is in the way of that tag alone", function()
  local door = room(40)
  door.blocks = "enemy"
  world:wall(door)
  local enemy = walker(100, 150, { x = 300, y = 150 }, { "enemy" })
  t.equal(finish(walker(100, 100, { x = 300, y = 100 })), "arrived")
  t.equal(enemy.mem.outcome, "no_path")
end)

t.case("goes round static bodies, and can pursue one", function()
  world:define("rock", { body = { radius = 40, type = "static" } })
  local rock = world:spawn("rock", { x = 100, y = 0 })
  t.equal(finish(walker(0, 0, { x = 200, y = 0 })), "arrived")
  world:wall { x = 0, y = 100, w = 200, h = 10 }
  local hunter = walker(90, 200, { quarry = rock })
  t.equal(finish(hunter), "arrived")
  t.near(hunter:distance_to(rock), 48, 0.3)
end)

t.case("gets as near as it fits to a point beside a wall, but not to one inside it", function()
  world:wall { x = 100, y = -50, w = 4, h = 100 }
  local actor = walker(0, 0, { x = 105, y = 0 })
  t.equal(finish(actor), "arrived")
  t.at(actor, 112, 0, 0.3)
  t.equal(finish(walker(0, 0, { x = 102, y = 30 })), "no_path")
end)

t.case("turns back when the door ahead shuts, and gives up when there is no other", function()
  world:wall { x = 100, y = -300, w = 10, h = 320 }
  world:wall { x = 100, y = 60, w = 10, h = 400 }
  local actor = walker(0, 0, { x = 200, y = 0, speed = 100 })
  t.run(0.5)
  world:wall { x = 100, y = 20, w = 10, h = 40 }
  local outcome, walked = finish(actor)
  t.equal(outcome, "arrived")
  t.between(walked, 650, 750)

  world:wall { x = 1000, y = 0, w = 10, h = 100 }
  local shut_out = walker(900, 50, { x = 1100, y = 50, speed = 50 })
  t.run(0.5)
  world:wall { x = 1080, y = 30, w = 40, h = 40 }
  t.equal(finish(shut_out, 0.5), "no_path")
end)

t.case("takes a door that opens on the way", function()
  world:wall { x = 100, y = -500, w = 10, h = 520 }
  world:wall { x = 100, y = 60, w = 10, h = 500 }
  local door = world:wall { x = 100, y = 20, w = 10, h = 40 }
  local actor = walker(0, 0, { x = 200, y = 0, speed = 100 })
  t.run(0.3)
  world:remove_wall(door)
  local outcome, walked = finish(actor)
  t.equal(outcome, "arrived")
  t.between(walked, 200, 260)
end)

t.case("arrives though some wall changes in every tick", function()
  room(30)
  local actor, flicker = walker(100, 150, { x = 300, y = 150 }), nil
  t.run_until(function()
    flicker = flicker and world:remove_wall(flicker) and nil or world:wall { x = 900, y = 0, w = 5, h = 5 }
    return actor.mem.outcome
  end, 3)
  t.equal(actor.mem.outcome, "arrived")
end)

t.case("pursues a quarry that moves behind walls", function()
  room(30)
  local player = t.player(260, 150)
  player:set_velocity(0, 40)
  local hunter = walker(100, 150, { quarry = player, speed = 120 })
  t.run(2)
  player:teleport(-60, 100)
  player:set_velocity(0, -30)
  t.equal(finish(hunter, 10), "arrived")
  t.near(hunter:distance_to(player), 16, 1)
end)

t.case("a big body reaches a small one in a corner", function()
  room(70)
  local player = t.player(4, 100, { radius = 4 })
  t.equal(finish(walker(300, 190, { quarry = player, body = { radius = 30 } })), "arrived")
end)

t.case("a pursuit ends when its quarry is gone, or shut away", function()
  world:wall(room(30))
  local first, second = t.player(-100, 100), t.player(-100, 150)
  local a, b = walker(300, 50, { quarry = first }), walker(300, 150, { quarry = second })
  t.run(0.5)
  first:despawn()
  second:teleport(100, 100)
  t.run(0.25)
  t.equal({ a.mem.outcome, b.mem.outcome }, { "gone", "no_path" })
end)

t.case("a pause holds it, and a body that is held up reports it", function()
  room(20)
  local actor = walker(100, 150, { x = 300, y = 150 })
  t.ticks(5)
  actor:pause(1)
  local x, y = actor:position()
  t.run(0.9)
  t.at(actor, x, y)
  t.player(205, 50, { radius = 10, type = "kinematic" })
  t.equal(finish(actor, 3), "blocked")
end)

t.case("a crowd gets through a door", function()
  room(40)
  local player = t.player(600, 300)
  world:define("zombie", {
    body = { radius = 6 },
    initial = "hunt",
    states = {
      hunt = function(self)
        while true do
          local _, why = self:pursue(player, 80, { navigate = true })
          assert(why ~= "no_path")
        end
      end,
    },
  })
  local crowd = {}
  for i = 0, 99 do
    crowd[#crowd + 1] = world:spawn("zombie", { x = 15 + i % 10 * 18, y = 15 + i // 10 * 18 })
  end
  t.run(20)
  for _, zombie in ipairs(crowd) do
    t.between(zombie:distance_to(player), 0, 150)
  end
end)

-- Builds a grid with random walls. Gives each open cell, and its steps from the middle one if it can be reached.
local function random_maze(side, cell)
  local rows, open, middle = {}, {}, side // 2 * side + side // 2
  for row = 0, side - 1 do
    local marks = {}
    for column = 0, side - 1 do
      local inside = row > 0 and column > 0 and row < side - 1 and column < side - 1
      local posts = (1 - row % 2) + (1 - column % 2)
      marks[column + 1] = inside and (posts == 0 or posts == 1 and math.random() < 0.6) and " " or "#"
      if marks[column + 1] == " " then open[#open + 1] = row * side + column end
    end
    rows[row + 1] = table.concat(marks)
  end
  world:grid { cell = cell, rows = rows }
  local steps, queue = { [middle] = 0 }, { middle }
  for _, at in ipairs(queue) do
    for _, to in ipairs { at - 1, at + 1, at - side, at + side } do
      if not steps[to] and not world:is_wall(to % side + 1, to // side + 1) then
        steps[to], queue[#queue + 1] = steps[at] + 1, to
      end
    end
  end
  return open, steps
end

-- tests/unit/field_test.c compares paths with the very shortest. This walks them, against a count of cells.
for _, maze in ipairs { { side = 23, radius = 8, speed = 70, seeds = 4 }, { side = 103, radius = 5, speed = 900 } } do
  t.case("reaches all that it can in a maze of side " .. maze.side, { seeds = maze.seeds or 1 }, function()
    local side, walkers = maze.side, {}
    local open, steps = random_maze(side, 16)
    for i = 1, 30 do
      local at = open[math.random(#open)]
      local x, y = world:cell_position(at % side + 1, at // side + 1)
      local body = { radius = maze.radius, collides = { "wall" } }
      local actor = walker(side * 8, side * 8, { x = x, y = y, speed = maze.speed, body = body })
      walkers[i] = { actor = actor, steps = steps[at], x = x, y = y, ticks = 0 }
    end
    t.run_until(function()
      local done = true
      for _, w in ipairs(walkers) do
        local vx, vy = w.actor:velocity()
        w.ticks = w.ticks + (not w.actor.mem.outcome and (vx ~= 0 or vy ~= 0) and 1 or 0)
        done = done and w.actor.mem.outcome
      end
      return done
    end)
    for _, w in ipairs(walkers) do
      t.equal(w.actor.mem.outcome, w.steps and "arrived" or "no_path")
      if w.steps then
        t.at(w.actor, w.x, w.y)
        t.between(w.ticks, 0, w.steps * 16 * 60 / maze.speed + 1)
      end
    end
  end)
end

t.case("a search that is spread over ticks holds up no one whom it has passed", function()
  local rows = {}
  for row = 1, 256 do
    rows[row] = row % 4 == 1 and ("#   "):rep(64) or ""
  end
  world:grid { cell = 10, rows = rows }
  local player = t.player(25, 5)
  for _ = 1, 3 do -- the first few search alone
    walker(65, 45, { quarry = player, speed = 1 })
  end
  local hunters = { walker(2505, 2465, { quarry = player }), walker(625, 465, { quarry = player }) }
  local function moves(actor) return actor:velocity() ~= 0 or select(2, actor:velocity()) ~= 0 end
  t.run_until(function() return moves(hunters[2]) end, 5)
  t.equal(moves(hunters[1]), false)
  t.run_until(function() return moves(hunters[1]) end, 5)
end)

t.case("on a path, walls still stop it when it is kicked, shoved or cut off", { seeds = 6 }, function()
  world:wall { x = 100, y = -9000, w = 1, h = 9100 }
  local actor = walker(90, -800, { x = 200, y = -800, speed = 100 })
  local bully = t.player(40, -500, { radius = 20 })
  local function stays_out() t.between((actor:position()), -1e3, 92.03) end
  t.during(1 + math.random(), stays_out)
  actor:impulse(900, 0)
  t.during(1, stays_out)
  local x, y = actor:position()
  bully:teleport(x - 29, y + 5)
  bully:set_velocity(300, 100)
  t.during(0.5, stays_out)
  bully:despawn()
  t.during(0.5, stays_out)
  y = select(2, actor:position())
  world:wall { x = -500, y = y + 9, w = 600, h = 1 }
  t.during(0.2, function() t.between(select(2, actor:position()), -1e3, y + 1.03) end)
end)

t.case("refuses bad arguments", function()
  t.expect_fault("speed")
  t.expect_fault("did you mean 'navigate'")
  walker(0, 0, { speed = 0 / 0 })
  world:define("typist", {
    initial = "go",
    states = { go = function(self) self:pursue(self, 1, { navigat = true }) end },
  })
  world:spawn("typist")
  t.ticks(2)
  t.equal(#t.faults(), 2)
end)
