-- A walker on the ground, in the air and on platforms.
local t = require "skulk.test"
local side = require "side"

local function near(value, wanted, within)
  assert(math.abs(value - wanted) <= within, ("%.4f is not within %g of %g"):format(value, within, wanted))
end

local function walks(way, speed, options) return function(self) return self:walk(way, speed or 60, options) end end

t.case("stops with its front at a ledge, and at a wall", function()
  side.floor(0, 200)
  side.box(0, -50, 10, 50)
  local right, left = side.walker(120, -10, walks(1)), side.walker(80, -10, walks(-1))
  t.equal(side.stays_down(right), { false, "ledge" })
  t.equal(side.stays_down(left), { false, "wall" })
  side.at(right, 193, -10)
  side.at(left, 17, -10)
  near(left:facing(), math.pi, 1e-9)
  t.equal(#t.emits("land") + #t.emits("fall"), 0)
end)

t.case("stops at a ledge at any speed, and on one narrower than itself", function()
  side.floor(0, 200)
  side.box(230, 0, 500)
  side.box(-100, 0, 4)
  local fast, perched = side.walker(20, -10, walks(1, 20000)), side.walker(-98, -10, walks(1))
  t.equal(side.stays_down(fast), { false, "ledge" })
  t.equal(side.stays_down(perched), { false, "ledge" })
  side.at(fast, 193, -10)
  side.at(perched, -98, -10)
end)

t.case("walks off a ledge when told to, and hears of the fall and the landing", function()
  side.floor(0, 100)
  side.box(0, 100, 300)
  side.box(300, 0, 10, 100)
  local walker = side.walker(50, -10, walks(1, 60, { fall = true }))
  t.equal(side.result(walker), { false, "wall" })
  side.at(walker, 293, 90)
  t.equal(#t.emits("fall"), 1)
  t.equal(#t.emits("land"), 1)
  near(t.emits("land")[1].data, math.sqrt(2 * 900 * 100), 1)
end)

for name, body in pairs { box = side.body(), ball = { radius = 8, walker = true },
  wedge = { points = { { -7, 10 }, { 7, 10 }, { 0, -10 } }, walker = true } } do
  t.case("a " .. name .. " stands still on a slope", function()
    world:gravity(0, 900)
    world:wall { points = { { 0, 0 }, { 200, -200 }, { 200, 0 } } }
    local walker = side.walker(100, -150, nil, body)
    t.run(1)
    local x, y = walker:position()
    t.run(3)
    side.at(walker, 100, y, 1e-9)
    near(x, 100, 1e-9)
    near(walker:ground().nx, -math.sqrt(0.5), 1e-9)
  end)

  for _, speed in ipairs { 45, 400, 3000 } do
    t.case(("a %s keeps to hills, seams and steps at %d"):format(name, speed), function()
      world:gravity(0, 900)
      for x = -64, 1000, 16 do side.box(x, x % 32 == 0 and 0 or 0.004, 16) end
      world:wall { points = { { 50, 0 }, { 100, -50 }, { 150, 0 } } }
      world:wall { points = { { 200, 0 }, { 240, -20 }, { 280, -20 }, { 300, -35 }, { 335, 0 } } }
      for i = 0, 4 do side.box(400 + 20 * i, -5 - 5 * i, 200 - 40 * i, 5) end
      world:wall { x = 720, y = 80, radius = 100 }
      world:wall { points = { { 850, 0 }, { 851, -4 }, { 880, -4 }, { 881, 0 } } }
      side.box(-74, -100, 10, 100)
      side.box(950, -100, 10, 100)
      local walker = side.walker(0, body.radius and -8 or -10, function(self)
        return select(2, self:walk(1, speed)), self:position() > 900,
          select(2, self:walk(-1, speed)), self:position() < 0
      end, body)
      t.run_until(function() return assert(walker:grounded(), walker:position()) and walker.mem.result end)
      t.equal(walker.mem.result, { "wall", true, "wall", true })
    end)
  end
end

t.case("takes too high a step or too steep a slope for a wall, and the top of one for a ledge", function()
  side.floor()
  side.box(100, -9, 50, 9)
  world:wall { points = { { -100, 0 }, { -150, -100 }, { -300, -100 }, { -350, 0 } } }
  local stepper, climber = side.walker(50, -10, walks(1)), side.walker(-50, -10, walks(-1))
  local above = side.walker(-200, -110, walks(-1))
  t.equal(side.stays_down(stepper), { false, "wall" })
  t.equal(side.stays_down(climber), { false, "wall" })
  t.equal(side.stays_down(above), { false, "ledge" })
  local able = side.walker(200, -10, function(self) return self:move_to(120, 0, 60) end,
    { w = 14, h = 20, walker = { step = 9 } })
  t.equal(side.stays_down(able), { true })
  side.at(able, 120, -19)
end)

t.case("slides down what is too steep, and can jump out of a crevice", function()
  side.floor()
  world:wall { points = { { 0, 0 }, { -50, -150 }, { -50, 0 } } }
  world:wall { points = { { 0, 0 }, { 50, -150 }, { 50, 0 } } }
  local walker = side.walker(-30, -200, function(self) return self:jump(30) end)
  t.run_until(function() return walker:grounded() end, 3)
  side.at(walker, 0, -31, 0.5)
  near(side.peak(walker), -61, 0.5)
end)

t.case("goes through a corridor of just its height, and not up a step with no headroom", function()
  side.floor()
  side.box(50, -40, 200, 20)
  side.box(200, -4, 50, 4)
  local walker = side.walker(0, -10, walks(1))
  t.equal(side.stays_down(walker), { false, "wall" })
  side.at(walker, 193, -10)
end)

t.case("falls when its floor goes, and leaves a wall that is built over it", function()
  local floor = side.floor()
  side.box(-100, 50, 200)
  local walker = side.walker(0, -10)
  t.run(0.2)
  t.equal(walker:ground().wall, floor)
  world:remove_wall(floor)
  t.run(1)
  side.at(walker, 0, 40)
  side.box(-100, 42, 200)
  t.ticks(1)
  side.at(walker, 0, 32)
  assert(walker:grounded())
end)

t.case("minds a wall that comes or goes ahead of it", function()
  side.floor(0, 300)
  local bridge = side.box(-300, 0, 300)
  local right, left = side.walker(50, -10, walks(1)), side.walker(20, -10, walks(-1))
  t.ticks(5)
  side.box(200, -50, 10, 50)
  t.ticks(1)
  world:remove_wall(bridge)
  t.equal({ side.stays_down(left), side.stays_down(right) }, { { false, "ledge" }, { false, "wall" } })
end)

t.case("a bullet passes a one-way wall from below, and not from above", function()
  side.box(-50, -50, 100, 4, true)
  side.actor({}, 0, 0):fire { angle = -math.pi / 2, speed = 100 }
  t.run(0.8)
  t.equal(world:bullet_count(), 1)
  side.actor({}, 0, -100):fire { angle = math.pi / 2, speed = 100 }
  t.run(0.8)
  t.equal(world:bullet_count(), 1)
end)

t.case("jumps as high as it may, in any gravity, and is stopped by a ceiling", function()
  side.floor()
  side.box(180, -60, 40, 10)
  local function jumps(height) return function(self) return self:jump(height) end end
  near(side.peak(side.walker(0, -10, jumps())), -82, 0.1)
  near(side.peak(side.walker(50, -10, jumps(20))), -30, 0.1)
  near(side.peak(side.walker(200, -10, jumps())), -40, 0.01)
  t.equal(side.result(side.walker(100, -10, jumps(), side.body(0))), { false, "no_path" })
  world:gravity(0, 30)
  near(side.peak(side.walker(-50, -10, jumps(500))), -82, 0.1)
end)

t.case("jumps to a point, or says that it cannot", function()
  side.floor(-100, 20)
  side.box(100, -50, 60)
  side.box(-200, -120, 60)
  local walker = side.walker(0, -10, function(self)
    return select(2, self:jump_to(-170, -130)), select(2, self:jump_to(130, -60, 50)), self:jump_to(130, -50)
  end)
  t.equal(side.result(walker), { "no_path", "no_path", true })
  side.at(walker, 130, -60, 1)
end)

t.case("jumps up through a one-way ledge and drops back, but not through a floor", function()
  side.floor()
  side.box(-50, -50, 100, 8, true)
  local walker = side.walker(0, -10, function(self)
    self:jump()
    return select(2, self:position()), self:ground().one_way, self:drop(), self:drop()
  end)
  t.equal(side.result(walker), { -60, true, true, false, "no_path" })
  side.at(walker, 0, -10)
end)

t.case("flies in a true arc when knocked back, whatever it then does", function()
  side.floor()
  local walker = side.actor({ body = side.body(), initial = "a", states = {
    a = function(self) self:impulse(120, -300) self:wait(0.1) return "b" end,
    b = function(self) self:move_to(-500, 0, 80, { timeout = 0.1 }) return "c" end,
    c = function(self) self:pause(0.1) self:wait(9) end,
  } }, 0, -10)
  walker:grounded()
  for tick = 1, 39 do
    t.ticks(1)
    local time = tick / 60
    side.at(walker, 120 * time, -10 - 300 * time + 450 * time * time, 1e-6)
  end
  t.run(1.5)
  near(walker:velocity(), 0, 0)
end)

t.case("keeps its speed in the air across states", function()
  side.floor()
  local walker = side.actor({ body = side.body(), initial = "a", states = {
    a = function(self) self:set_velocity(100, -300) self:wait(0.1) return "b" end,
    b = function(self) self:wait(9) end,
  } }, 0, -10)
  t.run(0.5)
  near(walker:velocity(), 100, 1e-6)
  t.run(1)
  side.at(walker, 66.7, -10, 2)
end)

for _, one_way in ipairs { false, true } do
  t.case("rides a lift through every turn, also while paused" .. (one_way and ", one-way" or ""), function()
    world:gravity(0, 900)
    local lift = side.lift(0, 0, function(self)
      self:follow({ { 0, 4 }, { 0, -100 }, { 150, -100 }, { 150, 200 }, { -40, 30 }, loop = true }, 700)
    end, one_way)
    local walker = side.walker(10, -10)
    t.ticks(5)
    walker:pause(1)
    t.during(4, function()
      local x, y = lift:position()
      side.at(walker, x + 10, y - 14, 1e-6)
      t.equal(walker:ground().other, lift)
    end)
  end)

  t.case("is picked up by a lift, and set down again" .. (one_way and ", one-way" or ""), function()
    side.floor()
    side.lift(0, 30, function(self) self:move_to(0, -96, 300) self:wait(0.5) self:move_to(0, 60, 300) end, one_way)
    local walker, faller = side.walker(-15, -10), side.walker(15, -100)
    t.run(0.8)
    side.at(walker, -15, -110)
    side.at(faller, 15, -110)
    t.run(1)
    side.at(walker, -15, -10)
    t.equal(walker:ground().other, nil)
  end)
end

t.case("patrols a moving lift, and lands on it again after a jump", function()
  world:gravity(0, 900)
  local lift = side.lift(0, 0, function(self) self:move_to(5000, -1000, 150) end)
  local walker = side.walker(0, -10, function(self)
    self:wait(0.1)
    return select(2, self:walk(1, 40)), select(2, self:walk(-1, 40)), self:jump()
  end)
  t.equal(side.result(walker), { "ledge", "ledge", true })
  local x, y = lift:position()
  side.at(walker, x - 23, y - 14, 0.1)
end)

t.case("stays on a platform that tilts", function()
  world:gravity(0, 900)
  local plank = side.actor({ body = { w = 200, h = 8, type = "kinematic", rotation = true } }, 0, 4, function(self)
    for i = 1, 8 do
      self:set_angular_velocity(i % 4 < 2 and 1 or -1)
      self:wait(0.5)
    end
  end)
  local walker = side.walker(60, -10)
  t.during(4, function() t.equal(walker:ground().other, plank) end)
  side.at(walker, 60, -10, 2)
end)

t.case("is pushed along by a moving block, and never into a wall", function()
  side.floor()
  side.box(100, -100, 10, 100)
  side.actor({ body = { w = 20, h = 40, type = "kinematic" } }, -30, -20, function(self) self:move_to(85, -20, 100) end)
  local walker = side.walker(0, -10)
  t.run(0.8)
  side.at(walker, 67, -10)
  t.during(1, function() assert(walker:position() <= 93.01) end)
end)

t.case("pushes a crate, and stands on one", function()
  side.floor()
  local crate = side.actor({ body = { w = 16, h = 16, friction = 0.3 } }, 30, -8)
  local other = side.actor({ body = { w = 16, h = 16, friction = 0.3 } }, -60, -8)
  local pusher, stander = side.walker(0, -10, function(self) return self:move_to(100, 0, 60) end), side.walker(-60, -60)
  t.equal(side.stays_down(pusher), { true })
  assert(crate:position() >= 114.5)
  side.at(stander, -60, -26, 0.2)
  t.equal(stander:ground().other, other)
end)

t.case("many that meet turn back, and neither overlap nor leave their platform", function()
  side.floor(0, 600)
  local all = {}
  for i = 1, 20 do
    all[i] = side.walker(i <= 10 and 100 or 25 * i, -10, function(self)
      for turn = i, math.huge do self:walk(turn % 2 * 2 - 1, 30 + 3 * i) end
    end)
  end
  t.run(3)
  t.during(10, function()
    for i, walker in ipairs(all) do
      local x, y = walker:position()
      near(y, -10, 0.01)
      for j = 1, i - 1 do assert(math.abs(x - all[j]:position()) > 13.9, "two overlap") end
    end
  end)
end)

t.case("one that is not solid still stands on walls and lifts", function()
  side.floor()
  side.lift(0, 20, function(self) self:wait(0.5) self:move_to(0, -46, 100) end)
  local ghost = side.walker(0, -30, nil, { w = 14, h = 20, solid = false, walker = true })
  t.run(2)
  side.at(ghost, 0, -60)
end)

t.case("walks on the ceiling when gravity pulls it up", function()
  side.floor(0, 200)
  local walker = side.walker(50, 60, walks(1), { w = 14, h = 20, gravity = -1, walker = true })
  t.equal(side.result(walker), { false, "ledge" })
  side.at(walker, 193, 26)
end)

t.case("move_to, pursue and follow keep to the ground", function()
  side.floor(-300, 100)
  side.box(150, 0, 100)
  local player = t.player(-200, -150, { type = "kinematic" })
  local crosser = side.walker(50, -10, function(self) return self:move_to(98, -50, 60), self:move_to(200, -10, 60) end)
  local chaser = side.walker(-100, -10, function(self) return self:pursue(player, 80) end)
  local follower = side.walker(0, -10, function(self)
    return self:follow({ { -10, -8 }, { 30, -8 }, { -50, -30 } }, 60)
  end)
  t.equal(side.stays_down(crosser), { true, false, "ledge" })
  t.equal(side.stays_down(chaser), { false, "blocked" })
  side.at(chaser, -200, -10)
  t.equal(side.stays_down(follower), { true })
  side.at(follower, -50, -10, 0.25)
end)

t.case("stands on the floor after its body is edited", function()
  side.floor()
  local source = "return { body = { w = 14, h = %d, walker = %s }, initial = 'a', states = { a = function() end } }"
  t.write("grower.lua", source:format(20, "true"))
  local walker = world:spawn("grower", { y = -10 })
  for _, edit in ipairs { { 40, "true" }, { 10, "true" }, { 10, "false" }, { 30, "{ jump = 9 }" } } do
    t.run(0.1)
    t.write("grower.lua", source:format(edit[1], edit[2]))
    t.run(0.5)
    side.at(walker, 0, -edit[1] / 2)
    assert(walker:grounded())
  end
end)

t.case("one-way walls and lifts hold any body from above alone", function()
  side.floor()
  side.box(-50, -50, 100, 4, true)
  side.lift(200, -50, function(self) self:wait(1.5) self:move_to(200, -96, 100) end, true)
  side.box(-300, -30, 40, 30, true)
  local function hop(self) self:wait(0.2) self:impulse(0, -400) end
  local ball = side.actor({ body = { radius = 8 } }, 0, -8, hop)
  local box = side.actor({ body = { w = 9, h = 16 } }, 200, -8, hop)
  local short = side.actor({ body = { radius = 8 } }, 30, -8, function(self) self:impulse(0, -290) end)
  local runner = side.actor({ body = { radius = 8 } }, -200, -8, function(self) self:move_to(-400, -8, 200) end)
  t.run(3)
  side.at(ball, 0, -58)
  side.at(box, 200, -108, 0.2)
  side.at(short, 30, -8)
  side.at(runner, -400, -8)
end)

t.case("says what is wrong with a walker", function()
  for body, words in pairs {
    [{ radius = 4, walker = { jmup = 3 } }] = "jump",
    [{ radius = 4, walker = { slope = 45 } }] = "math.rad(45)",
    [{ radius = 4, walker = true, type = "kinematic" }] = "dynamic",
    [{ radius = 4, one_way = true }] = "kinematic or static",
  } do
    local made, why = pcall(side.actor, { body = body }, 0, 0)
    assert(not made and why:find(words, 1, true), why)
  end
end)

t.case("the bundled player runs, jumps and drops", function()
  side.floor()
  side.box(-200, -50, 400, 4, true)
  local player = world:spawn("player", { y = -40 })
  t.run(0.5)
  t.input("right", 1)
  t.run(0.5)
  t.input("right", 0)
  side.at(player, 55, -8)
  t.input("up", 1)
  t.ticks(3)
  t.input("up", 0)
  t.run(1)
  side.at(player, 55, -8)
  t.input("action", 1)
  t.run(1.5)
  side.at(player, 55, -58)
  t.input("down", 1)
  t.run(1)
  side.at(player, 55, -8)
end)
