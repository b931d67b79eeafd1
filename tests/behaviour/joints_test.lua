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
  t.raises(function()
    for _ = 1, 65 do
      a:pin { 0, 0 }
    end
  end, "an actor may own 64")
end)
