local t = require "skulk.test"
local kit = require "kit"
local said = kit.said

local function outcome(self, arrived, why) self:emit(arrived and "arrived" or why) end

t.case("move_to arrives exactly, on time, facing the way it went", function()
  local a = kit.body(function(self) outcome(self, self:move_to(-30, 40, 50)) end)
  t.run(2)
  t.equal({ said(), a:position() }, { "arrived@61", -30, 40 })
  t.near(a:facing(), math.atan(40, -30))
end)

t.case("a move to where it stands takes a tick", function()
  kit.body(function(self) outcome(self, self:move_to(0, 0, 50)) end)
  t.ticks(3)
  t.equal(said(), "arrived@2")
end)

for name, move in pairs {
  move_to = function(self) return self:move_to(200, 30, 60) end,
  pursue = function(self) return self:pursue(world:find("prey"), 60) end,
  follow = function(self) return self:follow({ { 0, 0 }, { 200, 0 } }, 60) end,
} do
  t.case(name .. " does not wait for ever on a wall", function()
    world:wall { x = 50, y = -500, w = 16, h = 1000 }
    world:spawn("puppet", { name = "prey", x = 200, y = 0 })
    local a = kit.body(function(self) outcome(self, move(self)) end)
    t.run(10)
    t.equal(t.emits()[1].name, "blocked")
    t.near(a:position(), 42, 0.03)
  end)
end

t.case("pursue ends on touching, even one who is moving away, and does not shove", function()
  local prey = t.player(100, 0, { type = "dynamic" })
  prey:set_velocity(30, 0)
  local a = kit.body(function(self) outcome(self, self:pursue(prey, 90)) end)
  t.run_until_emit("arrived", a, 2)
  t.near(a:distance_to(prey), 16, 0.8)
  t.near(prey:position(), 100 + 30 * world:time(), 0.1)
end)

t.case("pursue says when its quarry has gone", function()
  local prey = t.player(500, 0)
  kit.body(function(self)
    for _ = 1, 2 do
      outcome(self, self:pursue(prey, 60))
    end
  end)
  t.ticks(5)
  prey:despawn()
  t.ticks(5)
  t.equal(said(), "gone@7 gone@8")
end)

t.case("a newer move replaces an older", function()
  local a = kit.body(function(self)
    self:start(function() outcome(self, self:move_to(100, 0, 60)) end)
    self:wait(0.1)
    outcome(self, self:move_to(6, 6, 60))
  end)
  t.run(1)
  t.equal(said(), "replaced@8 arrived@13")
  t.at(a, 6, 6)
end)

t.case("follow goes on from its progress in another state", function()
  world:route("road", { { 0, 0 }, { 60, 0 }, { 60, 60 } })
  local a = kit.actor {
    body = { radius = 4 },
    states = {
      main = { on = { halt = "halt" }, run = function(self) outcome(self, self:follow("road", 60)) end },
      halt = function(self)
        self:wait(1)
        return "main"
      end,
    },
  }
  t.ticks(90)
  a:send("halt")
  t.ticks(30)
  t.near(a:progress(), 90)
  t.at(a, 60, 30)
  t.run(2)
  t.equal({ said(), a:progress(), a:position() }, { "arrived@181", 120, 60, 60 })
end)

t.case("follow walks to the place that from names, and loops if told", function()
  local a = kit.body(
    function(self) self:follow({ { 0, 0 }, { 10, 0 }, { 40, 0 }, { 40, 40 }, loop = 2 }, 60, 10) end,
    { x = 10, y = -20 }
  )
  t.ticks(20)
  t.at(a, 10, 0)
  t.ticks(120 * 3 + 35)
  t.at(a, 40, 5)
end)

t.case("several corners in one tick are all taken, past walls and through sensors", function()
  world:wall { x = 5, y = 5, w = 10, h = 100 }
  local corner = world:zone { x = 19, y = -1, w = 2, h = 2 }
  local seen = kit.actor(
    { sensors = { s = { radius = 1 } }, on = { ["s.enter"] = kit.sayer "in", ["s.exit"] = kit.sayer "out" } },
    { x = 20, y = 0 }
  )
  local a = kit.body(
    function(self) outcome(self, self:follow({ { 0, 50 }, { 0, 0 }, { 20, 0 }, { 20, 50 } }, 120 * 60)) end,
    { y = 50 },
    { radius = 2 }
  )
  t.ticks(3)
  t.equal({ said(a), said(seen), corner:sensed("inside"), a:position() }, { "arrived@2", "in@2 out@2", {}, 20, 50 })
end)

t.case("a velocity set in a tick moves the body in that tick, and holds", function()
  local a = kit.body(function(self) self:set_velocity(60, -120) end)
  t.ticks(1)
  t.at(a, 1, -2)
  t.ticks(59)
  t.at(a, 60, -120)
  t.equal({ a:velocity() }, { 60, -120 })
end)

t.case("nil leaves an axis to physics, and velocity is what was measured", function()
  world:gravity(0, 600)
  world:wall { x = -100, y = 100, w = 1000, h = 16 }
  local a = kit.body(function(self) self:set_velocity(60, nil) end)
  local balloon = kit.actor({ body = { radius = 8, gravity = false } }, { x = -50 })
  t.ticks(6)
  t.near(select(2, a:velocity()), 60)
  t.ticks(114)
  t.at(a, 120, 92)
  t.near(select(2, a:velocity()), 0, 0.01)
  t.at(balloon, -50, 0)
end)

t.case("an impulse decays on a commanded axis, and lasts on a free one", function()
  local a = kit.body(function(self)
    self:set_velocity(60, nil)
    self:impulse(200, 200)
  end, nil, { radius = 8, mass = 2 })
  t.ticks(1)
  t.equal({ a:velocity() }, { 160, 100 })
  t.run(1)
  t.equal({ a:velocity() }, { 60, 100 })
end)

for name, body in pairs {
  circle = { radius = 4 },
  box = { w = 6, h = 9 },
  triangle = { points = { { -4, -4 }, { 5, 0 }, { -4, 4 } } },
  ghost = { radius = 1, solid = false, collides = { "wall" } },
  platform = { radius = 4, type = "kinematic", collides = { "wall" } },
} do
  t.case("a " .. name .. " passes through no wall, at any speed", function()
    world:wall { x = 100, y = -1e7, w = 0.5, h = 2e7 }
    local bodies = {}
    for i, speed in ipairs { 1, 100, 600, 5000, 1e6 } do
      bodies[i] = kit.body(function(self) self:set_velocity(speed, speed / 3) end, { x = 94, y = i * 100 }, body)
    end
    t.during(2, function()
      for _, each in ipairs(bodies) do
        t.ok(each:position() < 99.1)
      end
    end)
  end)
end

t.case("a wall that blocks a tag lets others through, and one that is removed lets all", function()
  local door = world:wall { x = 20, y = -100, w = 4, h = 200, blocks = "enemy" }
  local function walker(y, tag)
    return kit.body(function(self) self:set_velocity(60, 0) end, { y = y, tags = { tag } })
  end
  local enemy, player = walker(0, "enemy"), walker(50, "player")
  t.run(1)
  t.at(enemy, 12, 0)
  t.at(player, 60, 50)
  t.equal({ world:remove_wall(door), world:remove_wall(door) }, { true, false })
  t.run(1)
  t.at(enemy, 72, 0)
end)

t.case("kinds of body: who pushes whom", function()
  local function lane(y, mover, obstacle)
    return kit.body(function(self) self:set_velocity(60, 0) end, { y = y }, mover),
      kit.actor({ body = obstacle, tags = { "crate" } }, { x = 30, y = y })
  end
  local stopped, post = lane(0, { radius = 8 }, { radius = 8, type = "static" })
  local plough, snow = lane(100, { radius = 8, type = "kinematic" }, { radius = 8 })
  local ghost, unmoved = lane(200, { radius = 8, solid = false }, { radius = 8 })
  local picky, ignored = lane(300, { radius = 8, ignores = { "crate" } }, { radius = 8 })
  t.run(1)
  t.at(stopped, 14, 0, 0.03)
  t.at(post, 30, 0)
  t.at(plough, 60, 100)
  t.between(snow:position(), 75.5, 80)
  t.at(ghost, 60, 200)
  t.at(unmoved, 30, 200)
  t.at(picky, 60, 300)
  t.at(ignored, 30, 300)
end)

t.case("an actor that is shoved does not glide on", function()
  local idler = kit.body(kit.forever, { x = 20 })
  kit.body(function(self) self:move_to(30, 0, 60) end, nil, { radius = 8, type = "kinematic" })
  t.run(3)
  t.near(idler:position(), 46, 0.2)
end)

t.case("a fast body does not pass through another", function()
  local target = t.player(500, 0)
  local bullet = kit.actor {
    body = { radius = 2 },
    on = { bump = function(self, bump) self.mem.hit = bump.other end },
    states = { main = function(self) self:set_velocity(20000, 0) end },
  }
  t.ticks(3)
  t.equal(bullet.mem.hit, target)
  t.near(bullet:position(), 490, 0.2)
end)

t.case("elasticity bounces, and friction drags", function()
  world:wall { x = 100, y = -50, w = 16, h = 100 }
  local ball = kit.actor { body = { radius = 8, elasticity = 0.5 } }
  ball:impulse(300, 0)
  t.run(1)
  t.near(ball:velocity(), -150, 0.01)
  world:gravity(0, 600)
  world:wall { x = 1000, y = 8, w = 1000, h = 16 }
  local crate = kit.actor({ body = { w = 16, h = 16, friction = 0.5 } }, { x = 1100 })
  crate:impulse(150, 0)
  t.run(2)
  t.near(crate:position(), 1100 + 150 ^ 2 / (2 * 0.5 * 600), 2)
end)

t.case("a body with rotation topples, and one without does not", function()
  world:gravity(0, 600)
  world:wall { x = -1000, y = 20, w = 1000, h = 16 }
  local plank = kit.actor({ body = { w = 40, h = 4, rotation = true } }, { x = 10 })
  local fixed = kit.actor({ body = { w = 40, h = 4 } }, { x = -1010 })
  t.run(1)
  t.ok(plank:facing() ~= 0 and select(2, plank:position()) > 40)
  t.at(fixed, -1010, 18)
end)

local function bumper(body, run)
  return kit.actor {
    body = body,
    states = { main = run },
    on = { bump = function(self, bump) self:emit("bump", bump) end },
  }
end

t.case("a bump fires once, on starting to push, with the normal pointing at self", function()
  world:wall { x = 20, y = -1000, w = 16, h = 2000 }
  bumper({ radius = 8 }, function(self)
    self:set_velocity(60, 20)
    self:wait(1)
    self:set_velocity(0, 60)
    self:wait(1)
    self:set_velocity(60, 0)
  end)
  t.run(3)
  t.equal(said(), "bump@14 bump@122")
  local bump = t.emits()[1].data
  t.equal({ bump.other, bump.nx, bump.ny, bump.impulse }, { nil, -1, 0, 60 })
  t.near(bump.x, 20, 1e-3)
  t.near(bump.y, 4, 1e-3)
end)

for name, body in pairs { circle = { radius = 8 }, box = { w = 16, h = 16 } } do
  t.case("a " .. name .. " slides down a corridor of its own width, over seams, with no bump", function()
    for i = -1, 20 do
      world:wall { x = i * 16, y = -24, w = 16, h = 16 }
      world:wall { x = i * 16, y = 8, w = 16, h = 16 }
    end
    local a = bumper(body, function(self) self:set_velocity(60, 0) end)
    t.run(4)
    t.equal(said(), "")
    t.at(a, 240, 0)
  end)

  t.case("a " .. name .. " pressed against seams keeps its speed along them", function()
    for i = -1, 20 do
      world:wall { x = i * 16, y = 8, w = 16, h = 16 }
    end
    local a = bumper(body, function(self) self:set_velocity(60, 60) end)
    t.run(4)
    t.equal(said(), "bump@2")
    t.at(a, 240, 0, 0.1)
  end)
end

t.case("a heap on one point spreads out", function()
  world:define("blob", { body = { radius = 8 }, tags = { "blob" }, initial = "idle", states = { idle = {} } })
  for _ = 1, 300 do
    world:spawn("blob")
  end
  t.run(15)
  for _, blob in ipairs(world:tagged("blob")) do
    local x, y = blob:position()
    t.ok(blob:distance_to(world:near(x, y, 100)[2]) > 14)
  end
end)

t.case("clearance can be asked from another point", function()
  world:wall { x = 100, y = -10, w = 10, h = 20 }
  local zombie = world:spawn("zombie", { y = 50 })
  t.equal(zombie:clearance(0, 200), 200)
  t.near(zombie:clearance(0, 200, 40, 0), 52, 0.1)
  t.raises(function() zombie:clearance(0, 200, 40) end, "y")
end)

for name, move in pairs {
  move_to = function(self, options) return self:move_to(-100, 0, 60, options) end,
  navigate_to = function(self, options) return self:navigate_to(-100, 0, 60, options) end,
  pursue = function(self, options) return self:pursue(world:spawn("puppet", { x = -200 }), 60, options) end,
  follow = function(self, options) return self:follow({ { 0, 0 }, { -100, 0 } }, 60, options) end,
} do
  t.case(name .. " can keep the facing, and end after a time", function()
    local actor = kit.body(function(self)
      self:emit("end", { move(self, { face = false, timeout = 1.25 }) })
    end, { facing = 0.5 })
    local event = t.run_until_emit("end")
    t.equal({ event.tick, event.data, actor:facing() }, { 76, { false, "timeout" }, 0.5 })
    t.run(1)
    t.at(actor, -75, 0)
  end)
end

t.case("a move that keeps its facing arrives, or is blocked, before its timeout", function()
  world:wall { x = -60, y = -50, w = 10, h = 100 }
  local actor = kit.body(function(self)
    self:emit(tostring(self:move_to(-30, 0, 60, { face = false, timeout = 0.5 })))
    self:emit(select(2, self:move_to(-90, 0, 60, { face = false, timeout = 9 })))
    self:steer { speed = 60, orbit = { 50, 0 }, seconds = 0.2, face = false }
    self:emit("steered")
  end)
  t.run_until_emit("steered", actor, 3)
  t.equal({ t.emits()[1].name, t.emits()[2].name, actor:facing() }, { "true", "blocked", 0 })
end)
