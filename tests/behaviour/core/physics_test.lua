-- How bodies bounce, rest, slide, ride and spin. tests/oracle compares more of this with Chipmunk.
local t = require "skulk.test"

local made = 0
---With `run` it has a state, and otherwise is a prop.
local function actor(x, y, body, run)
  made = made + 1
  world:define("made" .. made, {
    body = body,
    initial = run and "main",
    states = run and { main = run, idle = {} },
    on = run and { bump = function(self, bump) self:emit("bump", bump) end, idle = "idle" },
  })
  return world:spawn("made" .. made, { x = x, y = y })
end

local function idle() end
local function x_of(it) return (it:position()) end
local function y_of(it) return (select(2, it:position())) end

local function speed_of(it)
  local vx, vy = it:velocity()
  return math.sqrt(vx * vx + vy * vy)
end

local function floor()
  world:gravity(0, 900)
  world:wall { x = -5000, y = 0, w = 10000, h = 20 }
end

-- Bounces and rest

for name, body in pairs {
  ball = { radius = 8, elasticity = 1 },
  box = { w = 16, h = 16, elasticity = 1 },
  ["heavy faller"] = { radius = 8, elasticity = 1, gravity = 3 },
} do
  t.case("an elastic " .. name .. " keeps its height", function()
    floor()
    local it, high = actor(0, -108, body), 0
    t.run(16)
    t.during(3, function() high = math.max(high, -8 - y_of(it)) end)
    t.between(high, 97, 100.5)
  end)
end

t.case("a dull ball comes to rest on any floor", function()
  floor()
  actor(100, -10, { w = 50, h = 20, type = "kinematic", elasticity = 1 })
  actor(200, -10, { w = 50, h = 20, elasticity = 1, mass = 50 })
  local balls = {}
  for i = 0, 2 do balls[i + 1] = actor(100 * i, -130, { radius = 8, elasticity = 0.5, gravity = 1 + i }) end
  t.run(5)
  t.during(1, function()
    for _, ball in ipairs(balls) do t.between(speed_of(ball), 0, 0.5) end
  end)
end)

t.case("a static body is like a wall, unless it has a friction or an elasticity of its own", function()
  local speeds = {}
  for i, elasticity in ipairs { false, 0.5, 0 } do
    actor(50, i * 100, { w = 10, h = 50, type = "static", elasticity = elasticity or nil })
    local ball = actor(0, i * 100, { radius = 8, elasticity = 1 })
    ball:impulse(120, 0)
    t.run(1)
    speeds[i] = math.floor(ball:velocity() + 0.5)
  end
  t.equal(speeds, { -120, -60, 0 })
end)

t.case("six crates stand in a stack", function()
  floor()
  local top
  for i = 1, 6 do top = actor(0, 16 - i * 32, { w = 32, h = 32, friction = 0.7, rotation = true }) end
  t.run(60)
  t.at(top, 0, -176, 3)
  t.between(speed_of(top), 0, 0.1)
end)

t.case("a plank lies flat wherever its origin is", function()
  floor()
  local planks = {}
  for i, left in ipairs { -30, 0, 10, 200 } do
    local points = { { left, -10 }, { left + 60, -10 }, { left + 60, 0 }, { left, 0 } }
    planks[i] = actor(i * 500, -1, { points = points, rotation = true, friction = 1 })
  end
  t.run(5)
  for i, plank in ipairs(planks) do
    t.near(plank:facing(), 0, 0.003)
    t.at(plank, i * 500, 0, 0.6)
  end
end)

t.case("a free body spins about its centre of mass", function()
  local mace = actor(0, 0, { shapes = { { radius = 5, offset = { 30, 0 } } }, rotation = true })
  mace:set_angular_velocity(math.pi)
  t.run(1)
  t.at(mace, 60, 0, 1e-6)
end)

-- Seams

for _, tile in ipairs { "wall", "static", "kinematic", "dynamic" } do
  for name, body in pairs {
    ["a box"] = { w = 16, h = 16 },
    ["a box that can turn"] = { w = 16, h = 16, rotation = true },
    ["a ball"] = tile ~= "dynamic" and { radius = 8, rotation = true } or nil,
  } do
    t.case(name .. " slides over flush " .. tile .. " tiles", function()
      world:gravity(0, 900)
      world:wall { x = -50, y = 16, w = 2000, h = 16 }
      for i = 0, 39 do
        if tile == "wall" then
          world:wall { x = i * 16, y = 0, w = 16, h = 16 }
        else
          actor(i * 16 + 8, 8, { w = 16, h = 16, type = tile, mass = 1000 })
        end
      end
      for _, speed in ipairs { 7, 100, 170 } do
        local slider = actor(24, -20, body)
        t.run(0.5)
        slider:impulse(speed, 0)
        t.during(3, function() t.near(y_of(slider), -8, 0.5) end)
        t.near(x_of(slider), 24 + 3 * speed, 1)
        slider:despawn()
      end
    end)
  end
end

t.case("a crate that lands corner first on a seam topples onto a side", function()
  world:gravity(0, 900)
  for i = -9, 9 do world:wall { x = i * 16, y = 0, w = 16, h = 16 } end
  local crate = actor(0, -20, { w = 16, h = 16, rotation = true, friction = 1 })
  crate:face(math.pi / 4 + 0.01)
  t.run(4)
  t.near(y_of(crate), -8, 0.2)
end)

-- Walls and gates

t.case("no part of a whirling plank gets through a thin wall", { seeds = 4 }, function()
  for _, side in ipairs { -100, 100 } do
    world:wall { x = side - 0.5, y = -110, w = 1, h = 220 }
    world:wall { x = -110, y = side - 0.5, w = 220, h = 1 }
  end
  for _, left in ipairs { -30, 10 } do
    local points = { { left, -1 }, { left + 60, -1 }, { left + 60, 1 }, { left, 1 } }
    local plank = actor(0, 0, { points = points, rotation = true, elasticity = math.random(0, 1) })
    t.during(4, function()
      local x, y, angle = x_of(plank), y_of(plank), plank:facing()
      for _, along in ipairs { left, left + 60 } do
        t.between(x + along * math.cos(angle), -100, 100)
        t.between(y + along * math.sin(angle), -100, 100)
      end
      if world:tick() % 5 > 0 then return end
      local force = 10 ^ math.random(1, 5)
      plank:set_velocity((math.random() - 0.5) * force, (math.random() - 0.5) * force)
      plank:set_angular_velocity((math.random() - 0.5) * 10 ^ math.random(0, 3))
    end)
    plank:despawn()
  end
end)

for name, speed in pairs { stands = 0, advances = -20 } do
  t.case("a crowd does not squeeze through a kinematic gate that " .. name, function()
    world:wall { x = -4000, y = -60, w = 5000, h = 10 }
    world:wall { x = -4000, y = 50, w = 5000, h = 10 }
    local gate, crowd = actor(2, 0, { w = 4, h = 100, type = "kinematic" }), {}
    gate:set_velocity(speed, 0)
    for i = 0, 199 do
      crowd[i + 1] = actor(-20 - i // 5 * 18, -40 + i % 5 * 19 + math.random(), { radius = 8 })
      crowd[i + 1]:set_velocity(200, 0)
    end
    t.run(6)
    for _, body in ipairs(crowd) do t.between(x_of(body) - x_of(gate), -1000, -8) end
  end)
end

-- Kinematic bodies

local PADDLE = { w = 200, h = 10, type = "kinematic", rotation = true }

for name, turn in pairs {
  face = function(self)
    for n = 1, 120 do
      self:face(n * 0.1)
      self:wait_tick()
    end
  end,
  set_angular_velocity = function(self) self:set_angular_velocity(6) end,
} do
  t.case("a paddle that is turned by " .. name .. " bats a ball", function()
    local paddle, ball = actor(0, 0, PADDLE, turn), actor(0, 80, { radius = 8 })
    t.run_until(function() return speed_of(ball) > 0 end)
    t.near(paddle:angular_velocity(), 6, 1e-9)
    t.ticks(1)
    t.near(t.emits("bump")[1].data.impulse, 480, 10)
    t.run(1)
    t.between(speed_of(ball), 480, 700)
  end)
end

t.case("a paddle that jumps to a new facing flings nothing", function()
  local paddle, ball = actor(0, 0, PADDLE), actor(12, 80, { radius = 8 })
  t.ticks(2)
  paddle:face(math.pi / 2)
  t.run(1)
  t.at(ball, 13, 80, 0.1)
end)

t.case("a platform carries whatever rests on it with friction, walked or not", function()
  world:gravity(0, 900)
  local function walk(self)
    self:set_velocity(10, nil)
    self:wait(0.1)
    return "idle"
  end
  local lifts, riders = {}, {}
  for i, kind in ipairs { { 1, idle }, { 1, walk }, { 0, walk } } do
    lifts[i] = actor(i * 1000, 0, { w = 960, h = 12, type = "kinematic", friction = 1 })
    riders[i] = actor(i * 1000, -13, { w = 14, h = 14, friction = kind[1] }, kind[2])
  end
  local crate = actor(2100, -13, { w = 60, h = 14, friction = 1, mass = 5 })
  local on_crate = actor(2100, -27, { w = 14, h = 14, friction = 1 }, walk)
  t.run(1)
  for _, lift in ipairs(lifts) do lift:set_velocity(40, -10) end
  t.run(5)
  t.near(x_of(riders[1]), x_of(lifts[1]), 2)
  t.near(x_of(riders[2]), x_of(lifts[2]), 2)
  t.near(x_of(riders[3]), 3001, 0.1)
  t.near(x_of(on_crate), x_of(crate), 2)
  t.near(x_of(crate), 2300, 5)
  lifts[2]:set_velocity(0, 0)
  t.run(0.5)
  t.near(speed_of(riders[2]), 0, 0.01)
end)

-- Knock-backs

for name, move in pairs {
  move_to = function(self) return self:move_to(100, 0, 40) end,
  follow = function(self) return self:follow({ { 0, 0 }, { 100, 0 } }, 40) end,
  pursue = function(self) return self:pursue(world:tagged("player")[1], 40) end,
  navigate_to = function(self) return self:navigate_to(100, 0, 40) end,
  steer = function(self) return self:steer { arrive = { 100, 0 }, speed = 40 } end,
} do
  t.case("a knock-back on open ground does not block " .. name, function()
    t.player(130, 0)
    local mover = actor(0, 0, { radius = 8 }, function(self) self:emit("end", select(2, move(self)) or "arrived") end)
    for _, impulse in ipairs { -200, -1500, -90 } do
      t.run(0.5)
      mover:impulse(impulse, 0)
    end
    t.equal(t.run_until_emit("end").data, "arrived")
  end)
end

t.case("a wall still blocks one that is being knocked about", function()
  world:wall { x = 20, y = -500, w = 10, h = 1000 }
  local mover = actor(0, 0, { radius = 8 }, function(self) self:emit("end", select(2, self:move_to(100, 0, 40))) end)
  t.during(2, function() mover:impulse(-1, 0) end)
  t.equal(t.emits("end")[1].data, "blocked")
end)

t.case("a knock-back dies away before a first move as after it, and damping = 0 glides", function()
  for i, run in ipairs { idle, function(self) self:move_to(0, self.home_y + 1, 60) end } do
    local stander = actor(0, i * 100, { radius = 8 }, run)
    local glider = actor(0, i * 100 + 50, { radius = 8, damping = 0 }, run)
    t.ticks(5)
    stander:impulse(200, 0)
    glider:impulse(200, 0)
    t.run(3)
    t.near(x_of(stander), 26.7, 0.2)
    t.near(x_of(glider), 600, 1e-6)
  end
end)

t.case("under gravity a knocked actor flies freely, and stops once it is down", function()
  floor()
  local it = actor(0, -8, { radius = 8 }, idle)
  t.ticks(2)
  it:impulse(100, -450)
  t.run(0.9)
  t.near(x_of(it), 90, 1e-6)
  t.run(3)
  t.between(x_of(it), 100, 120)
  t.equal(speed_of(it), 0)
end)

-- Spin

local DISC = { radius = 10, mass = 2, rotation = true } -- its moment is 100

t.case("a commanded spin acts at once, holds through a knock, and ends with its state", function()
  local disc = actor(0, 0, DISC, function(self) self:set_angular_velocity(3) end)
  t.ticks(1)
  t.near(disc:facing(), 0.05, 1e-12)
  disc:impulse(0, 50, 10, 0)
  t.ticks(1)
  t.near(disc:angular_velocity(), 3, 1e-12)
  disc:pause(0.5)
  t.ticks(2)
  t.equal(disc:angular_velocity(), 0)
  t.run(1)
  t.near(disc:angular_velocity(), 3, 1e-12)
  disc:send("idle")
  t.ticks(2)
  t.equal(disc:angular_velocity(), 0)
end)

t.case("a parent's spin outlasts its children, waits for an interruption, and feels a time scale", function()
  local function saw(self) self:set_angular_velocity(4) end
  world:define("saw", {
    body = DISC,
    on = { hit = "reel", stop = "off" },
    initial = "on",
    states = {
      on = { run = saw, initial = "a", states = { a = { on = { next = "b" } }, b = {} } },
      reel = { interrupts = true, run = function(self) self:wait(0.5) end },
      off = {},
    },
  })
  local it, spins = world:spawn("saw"), {}
  for i, event in ipairs { "next", "hit", "none", "slow", "stop" } do
    if event == "slow" then it:set_time_scale("frost", 0.5) end
    it:send(event)
    t.run(0.4)
    spins[i] = it:angular_velocity()
  end
  t.equal(spins, { 4, 0, 4, 2, 0 })
end)

t.case("a torque speeds a spin up until it is taken away", function()
  local disc = actor(0, 0, DISC)
  disc:set_torque(200)
  t.run(2)
  t.near(disc:angular_velocity(), 4, 1e-9)
  disc:set_torque(nil)
  t.run(2)
  t.near(disc:angular_velocity(), 4, 1e-9)
end)

t.case("an impulse at a point spins a prop for good, and one that stands its ground for a moment", function()
  local prop, stander, stiff = actor(0, 0, DISC), actor(0, 500, DISC, idle), actor(0, 900, { radius = 10 })
  for _, it in ipairs { prop, stander, stiff } do it:impulse(0, 20, 10, y_of(it)) end
  t.run(2)
  t.near(prop:angular_velocity(), 2, 1e-9)
  t.at(prop, 0, 20, 1e-9)
  t.equal({ stander:angular_velocity(), stiff:facing() }, { 0, 0 })
  t.near(stander:facing(), 0.23, 0.01)
end)

-- Bumps

t.case("a bump says where and how hard, alike to both", function()
  local a = actor(0, 0, { radius = 10, mass = 3, elasticity = 1 }, idle)
  local b = actor(100, 0, { w = 20, h = 20, elasticity = 0.5 }, idle)
  a:impulse(3 * 60, 0)
  b:impulse(-60, 0)
  t.run(2)
  local bumps = t.emits("bump")
  t.equal(#bumps, 2)
  for _, bump in ipairs(bumps) do
    t.near(bump.data.impulse, 3 * (60 - a:velocity()), 1e-6)
    t.near(bump.data.x, 50, 1)
    t.near(bump.data.y, 0, 1e-3)
  end
end)

t.case("a fall's bump grows with the mass and the speed, and lies in the middle of what touches", function()
  world:gravity(0, 900)
  world:wall { x = 0, y = 0, w = 100, h = 20 }
  actor(-4, -208, { w = 16, h = 16, mass = 5 }, idle)
  local bump = t.run_until_emit("bump").data
  t.near(bump.impulse, 5 * 600, 5 * 15)
  t.near(bump.x, 2, 1e-6)
  t.near(bump.y, 0, 1e-6)
end)

-- Gravity

t.case("gravity is read and changed in play, for the world and for one body", function()
  t.equal({ world:gravity() }, { 0, 0 })
  local stone = actor(0, 0, { radius = 4, gravity = 2 })
  t.run(1)
  world:gravity(0, 60)
  t.equal({ stone:gravity(), world:gravity() }, { 2, 0, 60 })
  for _, step in ipairs { { false, 0, 0 }, { -1, -1, -60 }, { nil, 2, 60 } } do
    stone:set_gravity(step[1])
    t.run(1)
    t.equal(stone:gravity(), step[2])
    t.near(select(2, stone:velocity()), step[3], 1e-9)
  end
end)

t.case("refuses bad spins, impulses and gravities", function()
  local disc, stiff = actor(0, 0, DISC), actor(50, 0, { radius = 1, type = "kinematic" })
  t.raises(function() disc:set_angular_velocity(0 / 0) end, "the angular velocity")
  t.raises(function() disc:set_angular_velocity(1001) end, "1000")
  t.raises(function() disc:set_torque(math.huge) end, "the torque")
  t.raises(function() disc:impulse(1, 1, 5) end, "at_y")
  t.raises(function() stiff:set_angular_velocity(1) end, "rotation = true")
  t.raises(function() stiff:set_gravity(1) end, "only a dynamic body")
  t.raises(function() disc:set_gravity("2") end, "the multiple of gravity")
  t.raises(function() disc:set_gravity(0, 900) end, "one number")
  t.raises(function() disc:gravity(2) end, "set_gravity")
  t.raises(function() world:gravity(1) end, "y")
end)
