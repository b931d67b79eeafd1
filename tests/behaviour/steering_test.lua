local t = require "skulk.test"

local function steerer(x, y, steering, body)
  world:define("steerer", {
    params = { steering = false, body = body or { radius = 4 } },
    body = function(params) return params.body end,
    on = { stop = "stopped", bump = function(self) self.mem.bumped = true end },
    initial = "go",
    states = {
      go = function(self)
        local ok, why = self:steer(self.params.steering)
        self.mem.outcome = ok and "done" or why
      end,
      stopped = {},
    },
  })
  return world:spawn("steerer", { x = x, y = y, params = { steering = steering } })
end

local function length(x, y) return math.sqrt(x * x + y * y) end
local function speed_of(actor) return length(actor:velocity()) end

local function finish(actor, seconds)
  t.run_until(function() return actor.mem.outcome end, seconds)
  return actor.mem.outcome
end

t.case("arrives, slowing as it nears", function()
  local actor, last = steerer(0, 0, { arrive = { 200, 0 }, speed = 100 }), 0
  t.run(1)
  t.near(speed_of(actor), 100)
  t.run_until(function()
    last = speed_of(actor) > 0 and speed_of(actor) or last
    return actor.mem.outcome
  end, 2)
  t.between(last, 1, 20)
  t.at(actor, 200, 0, 0.25)
end)

t.case("keeps to its limits, and still arrives", { seeds = 20 }, function()
  local x, y = math.random(-150, 150), math.random(-150, 150)
  local actor = steerer(0, 0, { arrive = { x, y }, speed = 150, acceleration = 120, turn_rate = 2 })
  local facing, vx, vy = 0, 0, 0
  t.run_until(function()
    local nx, ny = actor:velocity()
    if length(nx, ny) > 0 then t.between(length(nx - vx, ny - vy), 0, 2 + 1e-6) end
    t.between(math.cos(actor:facing() - facing), math.cos(2 / 60) - 1e-9, 1)
    facing, vx, vy = actor:facing(), nx, ny
    return actor.mem.outcome
  end, 20)
  t.equal(actor.mem.outcome, "done")
  t.at(actor, x, y, 0.25)
end)

t.case("arrives at a distance from an actor", function()
  local player = t.player(200, 0)
  local actor = steerer(0, 0, { arrive = player, distance = 50, speed = 100 })
  t.equal(finish(actor), "done")
  t.near(actor:distance_to(player), 50, 0.25)
end)

t.case("intercepts by a straight line to where the quarry will be", function()
  local player = t.player(160, 0, { solid = false })
  player:set_velocity(0, 60)
  t.ticks(1)
  local actor = steerer(0, 0, { intercept = player, speed = 100 })
  t.run(1)
  t.at(actor, 80, 60, 1)
  t.equal(finish(actor, 1), "done")
end)

t.case("flees until it is far enough", function()
  local actor = steerer(30, 40, { flee = t.player(0, 0), distance = 100, speed = 60 })
  t.equal(finish(actor), "done")
  t.at(actor, 60, 80, 1)
end)

t.case("evades a faster threat that would have caught it fleeing", function()
  local hit = {}
  for i, aim in ipairs { "flee", "evade" } do
    local threat = t.player(-200, i * 5000, { solid = false })
    threat:set_velocity(300, 0)
    local actor = steerer(0, i * 5000, { [aim] = threat, speed = 60 })
    t.during(2, function() hit[aim] = hit[aim] or actor:distance_to(threat) < 12 end)
  end
  t.equal(hit, { flee = true, evade = false })
end)

t.case("orbits a moving actor, either way round", function()
  local player = t.player(0, 0)
  local a = steerer(200, 0, { orbit = player, distance = 60, speed = 120 })
  local b = steerer(1050, 0, { orbit = { 1000, 0 }, clockwise = false, speed = 50 * math.pi / 2 })
  player:set_velocity(20, 0)
  t.run(1)
  t.at(b, 1000, -50, 0.1)
  t.run(2)
  local turned, angle = 0, player:angle_to(a)
  t.during(5, function()
    t.near(a:distance_to(player), 60, 1)
    turned, angle = turned + math.asin(math.sin(player:angle_to(a) - angle)), player:angle_to(a)
  end)
  t.between(turned, 8, 11)
end)

t.case("wanders about a room without touching its walls", { seeds = 8 }, function()
  local rows = { ("#"):rep(12), [12] = ("#"):rep(12) }
  for row = 2, 11 do
    rows[row] = row == 6 and "#    ##    #" or "#          #"
  end
  world:grid { cell = 30, rows = rows }
  local actor = steerer(100, 100, { wander = true, avoid_walls = 40, speed = 60, turn_rate = 8 })
  local seen, cells = {}, 0
  t.during(60, function()
    local cell = table.concat({ world:cell_at(actor:position()) }, ",")
    seen[cell], cells = true, cells + (seen[cell] and 0 or 1)
  end)
  t.between(cells, 30, 100)
  t.equal(actor.mem, {})
end)

t.case("separation parts a heap on one point", function()
  local crowd = {}
  for i = 1, 200 do
    crowd[i] = steerer(0, 0, { arrive = { 1e5, 0 }, separate = 20, speed = 60 }, { radius = 4, solid = false })
  end
  t.run(6)
  for _, actor in ipairs(crowd) do
    local x, y = actor:position()
    t.between(actor:distance_to(world:near(x, y, 1000)[2]), 6, 100)
  end
end)

t.case("a flock comes to fly one way, and ignores strangers", function()
  local birds = {}
  for i = 1, 20 do
    birds[i] = steerer(i % 5 * 20, i // 5 * 20, { flock = 120, separate = 15, speed = 50 })
    birds[i]:face(math.random() * 6.3)
  end
  local loner = steerer(0, -30, { flock = 120, with = "gull", speed = 50 }, { radius = 4, solid = false })
  t.run(8)
  for _, bird in ipairs(birds) do
    t.between(math.cos(bird:facing() - birds[1]:facing()), 0.9, 1)
    t.between(bird:distance_to(birds[1]), 0, 120)
  end
  t.at(loner, 400, -30)
end)

t.case("its time does not run in a pause, and it ends with the state", function()
  local timed, endless = steerer(0, 0, { speed = 60, seconds = 1 }), steerer(0, 50, { speed = 60 })
  t.run(0.5)
  timed:pause(1)
  endless:send("stop")
  t.run(0.9)
  t.at(timed, 30, 0)
  t.equal(finish(timed), "done")
  t.at(timed, 60, 0)
  t.at(endless, 30, 50)
end)

t.case("says when its target is gone, when it is replaced, and when a wall is in the way", function()
  world:wall { x = 50, y = -500, w = 10, h = 5000 }
  local player = t.player(-100, 0)
  local a, b = steerer(0, 0, { orbit = player, speed = 10 }), steerer(0, 100, { wander = true, speed = 10 })
  local c = steerer(0, 1000, { arrive = { 200, 1000 }, speed = 100 })
  local d = steerer(0, 2000, { arrive = { 200, 2000 }, avoid_walls = 30, speed = 100 })
  t.ticks(5)
  player:despawn()
  b:set_velocity(0, 0)
  t.equal({ finish(a), finish(b), finish(c, 1.5), finish(d, 8) }, { "gone", "replaced", "blocked", "blocked" })
end)

t.case("extreme numbers stay numbers", function()
  local player, all = t.player(0, 0, { solid = false }), {}
  for _, aim in ipairs { "arrive", "intercept", "flee", "evade", "orbit" } do
    for _, speed in ipairs { 0, 1e-300, 1e6 } do
      for _, target in ipairs { player, { 1e8, -1e8 }, { 0, 0 } } do
        all[#all + 1] = steerer(0, 0, { [aim] = target, speed = speed, wander = 1e4, flock = 1e4, avoid_walls = 1e4 })
        all[#all + 1] = steerer(0, 0, { [aim] = target, speed = speed, turn_rate = 1e-3, acceleration = 1e-3 })
      end
    end
  end
  player:set_velocity(1e6, 0)
  t.during(0.5, function()
    for _, actor in ipairs(all) do
      t.between(length(actor:position()) + speed_of(actor) + actor:facing(), -4, 2e8)
    end
  end)
end)

for message, steering in pairs {
  ["speed"] = { flee = { 0, 0 } },
  ["did you mean 'separate'"] = { seperate = 5, speed = 1 },
  ["not both"] = { flee = { 0, 0 }, orbit = { 0, 0 }, speed = 1 },
  ["an actor or a point"] = { flee = "player", speed = 1 },
  ["turn_rate"] = { turn_rate = 0, speed = 1 },
  ["flock"] = { flock = math.huge, speed = 1 },
} do
  t.case("teaches: " .. message, function()
    t.expect_fault(message)
    steerer(0, 0, steering)
    t.ticks(1)
  end)
end
