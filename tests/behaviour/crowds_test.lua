local t = require "skulk.test"

-- Goes to a point, and tries again when blocked. `extra` has any other params.
local function walker(x, y, gx, gy, extra)
  world:define("traveller", {
    params = { gx = 0, gy = 0, speed = 60, body = { radius = 8 }, options = false, move = "navigate_to" },
    mem = { blocked = 0, bumps = 0 },
    tags = { "enemy" },
    body = function(params) return params.body end,
    on = { bump = function(self) self.mem.bumps = self.mem.bumps + 1 end },
    initial = "go",
    states = {
      done = {},
      go = function(self)
        local p = self.params
        while true do
          local arrived, why = self[p.move](self, p.gx, p.gy, p.speed, p.options or nil)
          if arrived then return "done" end
          assert(why == "blocked", why)
          self.mem.blocked = self.mem.blocked + 1
        end
      end,
    },
  })
  extra = extra or {}
  extra.gx, extra.gy = gx, gy
  return world:spawn("traveller", { x = x, y = y, params = extra })
end

-- Runs `run` once, and keeps what it returns.
local function actor(x, y, run, body)
  world:define("once", {
    body = body or { radius = 8 },
    initial = "go",
    states = { done = {}, go = function(self)
      self.mem.result = { run(self) }
      return "done"
    end },
  })
  return world:spawn("once", { x = x, y = y })
end

local function stander(x, y, body) return actor(x, y, function() end, body) end

local function from_origin(one)
  local x, y = one:position()
  return math.sqrt(x * x + y * y)
end

local function all_arrive(all, seconds)
  t.run_until(function()
    for _, one in ipairs(all) do
      if one.state ~= "done" then return false end
    end
    return true
  end, seconds)
end

-- A wall along x = 0, with a door about y = 0.
local function door(width, thickness)
  thickness = thickness or 16
  world:wall { x = -thickness / 2, y = -600, w = thickness, h = 600 - width / 2 }
  world:wall { x = -thickness / 2, y = width / 2, w = thickness, h = 600 - width / 2 }
end

local function hall(width)
  world:wall { x = -300, y = -width / 2 - 20, w = 600, h = 20 }
  world:wall { x = -300, y = width / 2, w = 600, h = 20 }
end

local SQUARE, KINEMATIC = { w = 16, h = 16 }, { radius = 8, type = "kinematic" }

for name, most in pairs { pair = 1.25, standing = 1.25, standing_firm = 1.25, corridor = 1.9, circle100 = 1.9,
  circle250 = 1.9, crossing = 3, doorway = 4, gather = 2 } do
  t.case("the benchmark's " .. name .. " gets there in time", { path = "../bench/scenes" }, function()
    local crowds = require "crowds"
    crowds.judge(crowds.scenes[name]())
    local figures = t.run_until_emit("figures").data
    t.between(figures.time, 1, most)
    t.between(figures.deepest, 0, 4)
    t.equal(figures.shoved, 0)
    if name ~= "gather" then t.between(figures.touching, 0, 0.4) end
  end)
end

for _, rate in ipairs { 20, 60, 240 } do
  for shape, body in pairs { round = { radius = 8 }, square = SQUARE, kinematic = KINEMATIC } do
    t.case(("two %s bodies pass in a tight hall at %d Hz, and touch nothing"):format(shape, rate), { tick_rate = rate },
      function()
        hall(35)
        local a, b = walker(-100, 0, 100, 0, { body = body }), walker(100, 0, -100, 0, { body = body })
        t.during(4.5, function() t.ok(a:distance_to(b) >= 16 and math.abs(select(2, a:position())) <= 9.5) end)
        t.equal({ a.state, b.state, a.mem.bumps + b.mem.bumps }, { "done", "done", 0 })
      end)
  end
end

for name, way in pairs {
  ["a door two bodies wide"] = { width = 32 },
  ["a door one body wide"] = { width = 20 },
  ["a tunnel one body wide"] = { width = 20, length = 120 },
  ["a door, as squares"] = { width = 36, body = SQUARE },
} do
  t.case("ten go each way through " .. name, { seeds = 3 }, function()
    door(way.width, way.length)
    local all = {}
    for i = 0, 9 do
      for side = -1, 1, 2 do
        local x, y = 120 + i // 5 * 30 + math.random(), (i % 5 - 2) * 30 + math.random()
        all[#all + 1] = walker(side * x, y, -side * (x + 100), 2 * y, { body = way.body })
      end
    end
    all_arrive(all, 40)
  end)
end

t.case("squares pass along the side of a block", function()
  local all = {}
  local function some() return math.random() * 60 end
  for y = 1000, 50000, 1000 do
    world:wall { x = -100, y = y, w = 200, h = 400 }
    for side = -1, 1, 2 do
      local x, gx = side * (150 + some()), -side * (150 + some())
      all[#all + 1] = walker(x, y + 20 + some(), gx, y + 20 + some(), { body = SQUARE })
    end
  end
  all_arrive(all, 20)
end)

t.case("one who is in a dead end is let out", function()
  hall(20)
  world:wall { x = -200, y = -10, w = 20, h = 20 }
  all_arrive({ walker(340, 0, -170, 0), walker(-120, 0, 700, 0) }, 40)
end)

t.case("those in a queue that moves do not give up, and then stand still", function()
  door(24)
  local all = {}
  for i = 0, 59 do all[#all + 1] = walker(-60 - i // 6 * 20, i % 6 * 20 - 50, 500 - i // 6 * 40, i % 6 * 40 - 100) end
  all_arrive(all, 45)
  t.ticks(2)
  for _, one in ipairs(all) do t.equal({ one.mem.blocked, one:velocity() }, { 0, 0, 0 }) end
end)

t.case("all who can never get on give up, and do not fidget", function()
  hall(20)
  world:wall { x = -300, y = -10, w = 10, h = 20 }
  t.player(0, 0)
  local all = {}
  for i = 1, 5 do all[i] = walker(-30 * i, 0, 100 + 20 * i, 0) end
  t.run(6)
  local places = {}
  for i, one in ipairs(all) do places[i] = { one:position() } end
  t.during(3, function()
    for i, one in ipairs(all) do t.at(one, places[i][1], places[i][2], 1) end
  end)
  for _, one in ipairs(all) do t.between(one.mem.blocked, 2, 4) end
end)

for name, body in pairs { round = { radius = 8 }, square = SQUARE } do
  t.case("a " .. name .. " one who stands in a hall steps aside", function()
    hall(35)
    local idler = stander(0, 0, body)
    all_arrive({ walker(-100, 0, 100, 0, { body = body }) }, 5)
    t.between(from_origin(idler), 6, 16)
  end)
end

for name, plug in pairs {
  kinematic = function() return t.player(0, 0, { radius = 10 }) end,
  heavy = function() return stander(0, 0, { radius = 10, mass = 50 }) end,
  paused = function()
    local sleeper = stander(0, 0, { radius = 10 })
    sleeper:pause(60)
    return sleeper
  end,
} do
  t.case("a door that a " .. name .. " body plugs is planned round", function()
    world:wall { x = -8, y = -400, w = 16, h = 388 }
    world:wall { x = -8, y = 12, w = 16, h = 56 }
    world:wall { x = -8, y = 100, w = 16, h = 300 }
    local sleeper, one = plug(), walker(-100, 0, 100, 0)
    all_arrive({ one }, 8)
    t.at(sleeper, 0, 0)
    t.equal(one.mem.blocked, 0)
  end)
end

t.case("a cup of bodies is planned round", function()
  for i = -5, 5 do t.player(60 * math.cos(i * 0.3), 60 * math.sin(i * 0.3)) end
  all_arrive({ walker(-100, 0, 200, 0) }, 12)
end)

t.case("a crate in a door is pushed out of it", function()
  door(24)
  local crate = t.player(0, 0, { type = "dynamic" })
  all_arrive({ walker(-100, 0, 100, 0) }, 6)
  t.between(from_origin(crate), 16, math.huge)
end)

t.case("avoid = false, and a plain move, shove a bystander", function()
  local first, second = stander(0, 0), stander(0, 100)
  walker(-50, 0, 50, 0, { options = { avoid = false } })
  walker(-50, 100, 50, 100, { move = "move_to" })
  t.run(5)
  t.at(first, 66, 0, 1)
  t.at(second, 66, 100, 1)
end)

t.case("it goes straight through those that it ignores", function()
  t.player(0, 0)
  local one = walker(-50, 0, 50, 0, { body = { radius = 8, ignores = { "player" } } })
  t.during(1.7, function() t.equal(select(2, one:position()), 0) end)
  t.at(one, 50, 0)
end)

for name, move in pairs {
  move_to = function(self) return self:move_to(100, 0, 60, { avoid = true }) end,
  pursue = function(self) return self:pursue(world:tagged("player")[1], 60, { avoid = true }) end,
  ["a navigating pursue"] = function(self) return self:pursue(world:tagged("player")[1], 60, { navigate = true }) end,
  follow = function(self) return self:follow({ { -100, 0 }, { 0, 0 }, { 100, 0 } }, 60, { avoid = true }) end,
  ["follow, from 10,"] = function(self) return self:follow({ { -110, 0 }, { 100, 0 } }, 60, 10, { avoid = true }) end,
  steer = function(self) return self:steer { arrive = { 100, 0 }, speed = 60, acceleration = 300, avoid = true } end,
} do
  t.case(name .. " goes round a bystander", function()
    t.player(116.1, 0)
    local idler, one = stander(0, 0), actor(-100, 0, move)
    all_arrive({ one }, 4.2)
    t.equal(one.mem.result, { true })
    t.at(one, 100, 0, 4)
    t.at(idler, 0, 0)
  end)
end

t.case("a follower gets by one who stands on a corner, and two on a loop pass each other", function()
  t.player(100, 0)
  local function patrol(points)
    points.loop = true
    return actor(points[1][1], points[1][2], function(self) return self:follow(points, 60, { avoid = true }) end)
  end
  local a = patrol { { 0, 0 }, { 100, 0 }, { 100, 100 }, { 0, 100 } }
  local b = patrol { { 0, 100 }, { 100, 100 }, { 100, 0 }, { 0, 0 } }
  t.run(30)
  for _, one in ipairs { a, b } do
    t.in_state(one, "go")
    t.between(one:progress(), 1400, 2200)
  end
end)

t.case("a chaser goes straight at its quarry", function()
  local player = t.player(100, 0)
  local chaser = actor(0, 0, function(self) return self:pursue(player, 60, { navigate = true }) end)
  t.during(1.45, function() t.equal(select(2, chaser:position()), 0) end)
  t.equal(chaser.mem.result, { true })
end)

t.case("within ends a move that near", function()
  local player = t.player(100, 200)
  local a = walker(0, 0, 100, 0, { options = { within = 40.5 } })
  local b = walker(0, 50, 10, 50, { options = { within = 20 } })
  local c = actor(0, 100, function(self) return self:follow({ { 0, 100 }, { 100, 100 } }, 60, { within = 30 }) end)
  local d = actor(0, 200, function(self) return self:pursue(player, 60, { within = 50 }) end)
  all_arrive({ a, b, c, d }, 1.2)
  t.at(a, 59.5, 0)
  t.at(b, 0, 50)
  t.at(c, 70, 100)
  t.at(d, 50, 200)
end)

t.case("within is measured along the way, and not through a wall", function()
  world:wall { x = -2, y = -100, w = 4, h = 200 }
  local one = walker(-20, 0, 20, 0, { options = { within = 50 } })
  all_arrive({ one }, 5)
  t.between(one:position(), 0, 20)
end)

t.case("forty share a goal, and make room for those behind", function()
  local all = {}
  for i = 0, 39 do all[#all + 1] = walker(-200 - i // 5 * 24, i % 5 * 24 - 48, 0, 0, { options = { within = 64 } }) end
  all_arrive(all, 15)
end)

t.case("a crowd that is sent to one point comes to rest round it", function()
  local all = {}
  for i = 0, 299 do all[#all + 1] = walker(-100 - i // 20 * 20, i % 20 * 20 - 190, 0, 0) end
  t.run(30)
  local speeds = 0
  t.during(2, function()
    for _, one in ipairs(all) do
      local vx, vy = one:velocity()
      speeds = speeds + math.sqrt(vx * vx + vy * vy)
    end
  end)
  t.between(speeds / 120 / #all, 0, 1.5)
end)

for _, navigate in ipairs { false, true } do
  t.case("a horde that " .. (navigate and "avoids" or "does not avoid") .. " stays solid", function()
    t.player(0, 0)
    for i = 0, 899 do
      local params = { sense_radius = 5000, radius = 5, chase_speed = 120, navigate = navigate }
      world:spawn("zombie", { x = i % 30 * 14 - 203, y = i // 30 * 14 + (i < 450 and -230 or -190), params = params })
    end
    t.run(5)
    t.between(#world:near(0, 0, 40, "enemy"), 50, 90) -- 75 fit
  end)
end

t.case("bad options are named", function()
  for message, options in pairs { avoid = { avoid = 1 }, within = { within = -1 }, avoids = { avoids = true } } do
    local one = actor(0, 0, function(self) return pcall(self.navigate_to, self, 9, 9, 60, options) end)
    all_arrive({ one }, 1)
    t.contains(one.mem.result[2], message)
  end
end)
