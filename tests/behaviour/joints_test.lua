local t = require "skulk.test"

local function prop(x, y, body)
  world:define("prop", { params = { body = false }, body = function(params) return params.body end })
  return world:spawn("prop", { x = x, y = y, params = { body = body or { radius = 4 } } })
end

local function distance_from(actor, x, y)
  local ax, ay = actor:position()
  return math.sqrt((ax - x) ^ 2 + (ay - y) ^ 2)
end

t.case("a pinned body swings as a pendulum, and falls when it is let go", function()
  world:gravity(0, 400)
  local bob = prop(100 * math.sin(0.2), 100 * math.cos(0.2))
  local joint = bob:pin { 0, 0 }
  t.equal(math.type(joint), "integer")
  t.during(math.pi / 2, function() t.near(distance_from(bob, 0, 0), 100, 0.1) end)
  t.near((bob:position()), -100 * math.sin(0.2), 0.5)
  t.equal(prop(500, 0):remove_joint(joint), false)
  t.equal({ bob:remove_joint(joint), bob:remove_joint(joint) }, { true, false })
  t.run(1)
  t.between(distance_from(bob, 0, 0), 280, 320)
end)

t.case("a walker drags a chain, which ends at a link that dies", function()
  local head = t.player(0, 0, { type = "kinematic" })
  local first, second = prop(-20, 0), prop(-40, 0)
  first:pin(head)
  local joint = second:pin(first, { length = 30 })
  head:set_velocity(0, 60)
  t.run(3)
  t.near(first:distance_to(head), 20, 0.5)
  t.near(second:distance_to(first), 30, 0.5)
  first:despawn()
  t.equal({ second:remove_joint(joint), second:pin(first) }, { false })
  t.ticks(2)
end)

t.case("a door turns about its pivot", function()
  local door = prop(0, 20, { w = 40, h = 4, rotation = true })
  door:face(math.pi / 2)
  door:pivot { 0, 0 }
  door:impulse(-30, 0)
  t.during(1, function() t.near(distance_from(door, 0, 0), 20, 0.2) end)
  local x, y = door:position()
  t.between(x, -20, -12)
  t.near(door:facing(), math.atan(y, x), 0.02)
end)

t.case("a spring settles where it bears the weight", function()
  world:gravity(0, 100)
  local weight = prop(0, 50, { radius = 4, mass = 2 })
  weight:spring(prop(0, 0, { radius = 1, type = "static" }), { length = 30, stiffness = 20, damping = 10 })
  t.run(5)
  t.at(weight, 0, 40, 0.6)
end)

t.case("a rope hangs slack until it is taut, and may keep a least length", function()
  local ball = prop(0, 10)
  ball:rope({ 0, 0 }, { length = 50, min_length = 5 })
  world:gravity(0, 200)
  t.run(0.5)
  t.near(distance_from(ball, 0, 0), 36, 0.5)
  t.run(3)
  t.near(distance_from(ball, 0, 0), 50, 0.2)
  world:gravity(0, -20)
  t.run(4)
  t.at(ball, 0, 5, 0.2)
end)

t.case("a groove moves with its actor, and stops a slider at its ends", function()
  local rail, bead = t.player(0, -100), prop(0, 0)
  bead:groove(rail, { from = { 0, 100 }, to = { 60, 130 } })
  world:gravity(0, 400)
  rail:set_velocity(10, 0)
  t.run(3)
  t.at(bead, 90, 30, 0.3)
end)

t.case("a motor winds a body up to a limit that is several turns away", function()
  local wheel = prop(0, 0, { radius = 10, rotation = true })
  wheel:motor({ 0, 0 }, { rate = 6, max_force = 500 })
  wheel:rotary_limit({ 0, 0 }, { min = -1, max = 4 * math.pi + 1 })
  t.run(1)
  t.near(wheel:angular_velocity(), 6, 1e-9)
  t.run(4)
  t.near(wheel:facing(), 1, 0.01)
end)

t.case("a rotary limit goes by the angle between two bodies, however often they turn", function()
  local hub = prop(0, 0, { radius = 1, type = "kinematic", rotation = true })
  local blade = prop(9, 0, { radius = 4, rotation = true })
  blade:rotary_limit(hub, { min = -0.2, max = 0.2 })
  hub:set_angular_velocity(2)
  t.during(10, function() t.between(math.cos(blade:facing() - hub:facing()), math.cos(0.25), 1) end)
end)

for kind, options in pairs {
  pin = {},
  pivot = {},
  rope = {},
  spring = { stiffness = 1000, damping = 100 },
  groove = { from = { -9, 50 }, to = { 9, 50 } },
} do
  t.case("a " .. kind .. " bears less than its break_force, and breaks at more", function()
    local function tell(self, broken) self:emit("broke", broken) end
    world:define("end", { body = { radius = 2, mass = 2 }, on = { joint_broke = tell } })
    world:define("hook", { on = { joint_broke = tell } })
    local hook, weight = world:spawn("hook"), world:spawn("end", { y = 50 })
    options.break_force = 1000
    local joint = weight[kind](weight, hook, options)
    world:gravity(0, 200)
    t.run(2)
    t.at(weight, 0, 50, 1)
    t.equal(#t.emits("broke"), 0)
    weight:impulse(0, 1000)
    t.ticks(3)
    local heard = t.emits("broke")
    t.equal({ #heard, heard[1].data.joint, heard[2].data.joint }, { 2, joint, joint })
    t.equal(weight:remove_joint(joint), false)
    t.between(select(2, weight:velocity()), 490, 510)
  end)
end

t.case("a motor and a rotary limit break at a torque", function()
  world:define("wheel", {
    body = { radius = 10, rotation = true },
    on = { joint_broke = function(self, broken) self.mem.broke = broken end },
  })
  local driven, limited = world:spawn("wheel"), world:spawn("wheel", { x = 50 })
  local motor = driven:motor({ 0, 0 }, { rate = 0, break_force = 100 })
  local limit = limited:rotary_limit({ 0, 0 }, { min = 0, max = 0.01, break_force = 100 })
  driven:set_torque(90)
  t.run(1)
  t.equal(driven.mem.broke, nil)
  driven:set_torque(110)
  limited:set_torque(110)
  t.run(1)
  t.equal({ driven.mem.broke, limited.mem.broke }, { { joint = motor }, { joint = limit } })
end)

t.case("a spring pulls no harder than its max_force", function()
  local ball = prop(500, 0)
  ball:spring({ 0, 0 }, { length = 0, max_force = 30 })
  t.run(1)
  t.near((ball:velocity()), -30, 1e-6)
end)

t.case("extreme joints stay numbers", function()
  local all = {}
  for _, body in ipairs {
    { radius = 0.01, mass = 1e-6, rotation = true },
    { radius = 1, mass = 1e9, rotation = true },
    { radius = 1, type = "static" },
    { w = 1, h = 9, type = "kinematic" },
  } do
    all[#all + 1] = prop(0, 0, body)
  end
  world:define("logic", {})
  all[#all + 1] = world:spawn("logic")
  for _, a in ipairs(all) do
    a:pin({ 1e8, 1e8 }, { length = 0 })
    for _, b in ipairs(all) do
      if a ~= b then
        a:pin(b)
        a:pivot(b, { anchor = { 7e3, 7e3 }, other_anchor = { -1e4, 0 } })
        a:spring(b, { length = 1e8, stiffness = 1e12, damping = 1e12 })
        a:rope(b, { length = 1e8, min_length = 1e8, max_force = 1e18 })
        a:groove(b, { from = { 1e4, 0 }, to = { 1e4 - 0.02, 0 } })
        pcall(a.motor, a, b, { rate = 1000 })
        pcall(a.rotary_limit, a, b, { min = 1e4, max = 1e4 })
      end
    end
  end
  t.during(2, function()
    for _, actor in ipairs(all) do
      t.between(distance_from(actor, 0, 0), 0, 2e8)
    end
  end)
end)

t.case("refuses bad joints", function()
  local a = prop(0, 0)
  t.raises(function() a:pin(a) end, "another actor")
  t.raises(function() a:pin(1, 2) end, "an actor or a point")
  t.raises(function() a:pin({ 0, 0 }, { length = 0 / 0 }) end, "length")
  t.raises(function() a:pin({ 0, 0 }, { anchor = { 2e4, 0 } }) end, "within 10000 pixels")
  t.raises(function() a:pivot { 2e4, 0 } end, "within 10000 pixels")
  t.raises(function() a:spring({ 0, 0 }, { stifness = 1 }) end, "did you mean 'stiffness'")
  t.raises(function() a:rope({ 0, 0 }, { length = 5, min_length = 6 }) end, "min_length")
  t.raises(function() a:rope({ 0, 0 }, { break_force = 0 }) end, "break_force")
  t.raises(function() a:pin({ 0, 0 }, { max_force = 1, break_force = 2 }) end, "never break")
  t.raises(function() a:groove { 0, 0 } end, "needs 'to'")
  t.raises(function() a:groove({ 0, 0 }, { to = { 0, 0 } }) end, "must differ")
  t.raises(function() a:rotary_limit({ 0, 0 }, { min = 1, max = 0 }) end, "max")
  t.raises(function() a:motor { 0, 0 } end, "rate")
  t.raises(function() a:motor({ 0, 0 }, { rate = 1 }) end, "rotation = true")
  t.raises(function()
    for _ = 1, 65 do
      a:pin { 0, 0 }
    end
  end, "an actor may own 64")
end)
