local t = require "skulk.test"

local made = 0
local function prop(x, y, body, tag)
  made = made + 1
  world:define("prop" .. made, { body = body, tags = { tag or "prop" } })
  return world:spawn("prop" .. made, { x = x, y = y })
end

local function post(x, options)
  options = options or {}
  options.x, options.y, options.w, options.h = x, -50, 10, 100
  return world:wall(options)
end

local function at(x, y, wanted_x, wanted_y, tolerance)
  t.near(x, wanted_x, tolerance)
  t.near(y, wanted_y, tolerance)
end

local FORK = { { 0, -20 }, { 30, -20 }, { 30, -10 }, { 10, -10 }, { 10, 10 }, { 30, 10 }, { 30, 20 }, { 0, 20 } }

t.case("a ray for an actor meets whatever would stop it", function()
  local enemy, hero = prop(0, 0, { radius = 4 }, "enemy"), prop(0, 200, { radius = 4, ignores = { "lift" } })
  post(300)
  post(200, { transparent = true })
  post(100, { blocks = "enemy" })
  prop(20, 0, { radius = 5, solid = false })
  local function reach(filter) return world:raycast(-50, 0, 500, 0, filter).x end
  t.equal({ reach(), reach(enemy) }, { 300, 100 })
  t.equal(world:raycast(-50, 0, 500, 0, hero).other, enemy)
  enemy:teleport(0, 100)
  t.equal(reach(hero), 200)
  for i, type in ipairs { "static", "kinematic", "dynamic" } do
    local lift = prop(100 - 20 * i, 0, { w = 10, h = 10, type = type }, "lift")
    t.equal({ world:raycast(-50, 0, 500, 0, enemy).other, reach(hero) }, { lift, 200 })
  end
  t.equal(reach(prop(0, 300, { radius = 1, solid = false, collides = { "wall" } })), 200)
  t.equal(world:raycast(-50, 0, 500, 0, prop(0, 400, { radius = 1, type = "kinematic" })), nil)
  enemy:despawn()
  t.equal(world:raycast(-50, 0, 500, 0, enemy), nil)
end)

for _, others in ipairs { 0, 100 } do
  t.case("clearance stops at a kinematic body among " .. others, function()
    local walker = prop(0, 0, { radius = 5 })
    for i = 1, others do t.player(20 * i, 100, { type = "kinematic" }) end
    prop(30, 0, { radius = 5 })
    post(200)
    local gate = prop(100, 0, { w = 10, h = 50, type = "kinematic" }, "gate")
    t.near(walker:clearance(0, 500), 90)
    t.near(prop(0, 0, { radius = 5, ignores = { "gate" } }):clearance(0, 500), 195, 1e-3)
    gate:despawn()
    t.near(walker:clearance(0, 500), 195, 1e-3)
  end)
end

t.case("a cast shape comes to rest against what it meets", function()
  post(100, { transparent = true })
  post(50, { blocks = "enemy" })
  t.equal(world:shapecast({ w = 20, h = 4 }, 0, 0, 200, 0), { x = 90, y = 0, nx = -1, ny = 0, distance = 90 })
  t.near(world:shapecast({ radius = 7 }, 0, 0, 200, 0).x, 93)
  t.near(world:shapecast({ w = 20, h = 20, angle = math.pi / 4 }, 0, 0, 200, 0).x, 100 - 10 * math.sqrt(2))
  t.equal(world:shapecast({ w = 20, h = 4 }, 0, 53, 200, 53), nil)
  t.equal(world:shapecast({ w = 20, h = 4 }, 0, 0, 0, 0), nil)
  local pea = prop(60, 0, { radius = 2, solid = false }, "pea")
  local hit = world:shapecast({ points = FORK }, 0, 0, 200, 0, "pea")
  t.equal(hit.other, pea)
  t.near(hit.x, 48)
  local enemy = prop(0, 0, { w = 10, h = 10 }, "enemy")
  t.near(world:shapecast(enemy, -30, 0, 200, 0).x, 45)
  t.near(world:shapecast({ radius = 1 }, -30, 0, 200, 0, enemy).x, 49)
end)

t.case("a cast goes along a tiled floor, and out of an overlap but no deeper", function()
  for i = 0, 9 do world:wall { x = 16 * i, y = 0, w = 16, h = 16 } end
  t.equal(world:shapecast({ w = 10, h = 10 }, 5, -5, 150, -5), nil)
  t.equal(world:shapecast({ w = 10, h = 10 }, 8, -3, 8, -50), nil)
  t.equal(world:shapecast({ w = 10, h = 10 }, 8, -3, 8, 50).distance, 0)
end)

t.case("overlapping lists each body once, nearest first", function()
  local far, near = prop(25, 15, { radius = 3 }), prop(5, 0, { w = 4, h = 36, solid = false }, "pole")
  local between = prop(22, 0, { radius = 3 })
  t.equal(world:overlapping({ points = FORK }, 0, 0), { near, far })
  t.equal(world:overlapping({ points = FORK }, 0, 0, "pole"), { near })
  t.equal(world:overlapping({ points = FORK }, 0, 0, between), { far })
  t.equal(world:overlapping({ points = FORK }, 0, 0, "nobody"), {})
  t.equal(world:overlapping({ w = 4, h = 2 }, 9, 0), {}, "it only touches")
  t.equal(world:overlapping({ w = 40, h = 2, angle = math.pi / 2 }, 23, 0), { between, far })
  t.equal(world:overlapping(between, 20, 0), {})
  t.equal(world:overlapping(between, 8, 0), { near })
end)

t.case("a place is free of walls and solid bodies that the asker does not pass through", function()
  post(0)
  post(100, { blocks = "enemy" })
  prop(200, 0, { radius = 5 }, "crate")
  prop(300, 0, { radius = 5, solid = false })
  local function free(shape)
    return { world:is_free(shape, 5, 0), world:is_free(shape, 105, 0), world:is_free(shape, 200, 0),
      world:is_free(shape, 300, 0) }
  end
  t.equal(free { radius = 4 }, { false, false, false, true })
  t.equal(free(prop(0, 100, { radius = 4 }, "enemy")), { false, false, false, true })
  t.equal(free(prop(0, 200, { radius = 4, type = "kinematic" })), { false, true, false, true })
  t.equal(free(prop(0, 300, { radius = 4, solid = false })), { false, true, false, true })
  t.equal(free(prop(0, 400, { radius = 4, ignores = { "wall", "crate" } })), { true, true, true, true })
  t.equal(free(prop(0, 500, { radius = 4, collides = { "crate" } })), { true, true, false, true })
  t.equal(free(prop(0, 600)), { false, true, false, true }, "a point")
end)

t.case("a body at rest is in a free place", function()
  world:gravity(0, 600)
  world:wall { x = -50, y = 0, w = 100, h = 10 }
  local low, high = prop(0, -20, { w = 20, h = 20 }), prop(0, -50, { w = 20, h = 20 })
  t.run(3)
  t.ok(world:is_free(low, low:position()) and world:is_free(high, high:position()))
  t.equal({ world:nearest_free(high, high:position()) }, { high:position() })
end)

t.case("the nearest free place is exact, even in a gap that only just fits", function()
  world:wall { x = -500, y = -500, w = 500, h = 1000 }
  world:wall { x = 16, y = -500, w = 500, h = 1000 }
  local x, y = world:nearest_free({ w = 16, h = 16 }, 123.4, 56.7)
  at(x, y, 8, 56.7)
  t.equal(world:nearest_free({ w = 16, h = 16 }, 123.4, 56.7, 100), nil)
  x, y = world:nearest_free({ w = 17, h = 16 }, 8, 450)
  at(x, y, 8, 508, 5.5)
  t.near(y, 508, 0.1)
end)

for seed = 1, 8 do
  t.case("no free place is nearer than the nearest, and a cast stops at the first that is not: " .. seed, function()
    local dice = prop(1000, 0)
    for _ = 1, seed do dice:random() end
    local function spot() return dice:random(-40, 40), dice:random(-40, 40) end
    for i = 1, 14 do
      local x, y = spot()
      local w, h = dice:random(4, 40), dice:random(4, 40)
      if i % 3 == 0 then world:wall { x = x, y = y, w = w, h = h } end
      if i % 3 ~= 0 then prop(x, y, i % 2 == 0 and { radius = w / 2 } or { points = FORK, type = "static" }) end
    end
    local shape = prop(500, 0, ({ { radius = 4 }, { w = 9, h = 5 }, { points = FORK } })[seed % 3 + 1])
    for _ = 1, 4 do
      local from_x, from_y = spot()
      local x, y = world:nearest_free(shape, from_x, from_y)
      t.ok(world:is_free(shape, x, y))
      local nearer = math.sqrt((x - from_x) ^ 2 + (y - from_y) ^ 2) - 0.5
      for _ = 1, nearer > 0 and 400 or 0 do
        local angle, far = dice:random(0, 2 * math.pi), nearer * dice:random() ^ 0.2
        t.ok(not world:is_free(shape, from_x + far * math.cos(angle), from_y + far * math.sin(angle)))
      end
      local hit = world:shapecast(shape, -200, from_y, 200, from_y)
      for along = -200, hit and hit.x or 200 do t.ok(world:is_free(shape, along, from_y)) end
      if hit then
        t.ok(world:is_free(shape, hit.x, hit.y))
        t.ok(not world:is_free(shape, hit.x - hit.nx / 2, hit.y - hit.ny / 2))
      end
    end
  end)
end

t.case("bad questions are explained", function()
  t.raises(function() world:is_free(4, 0, 0) end, "the shape must be an actor, or a table")
  t.raises(function() world:is_free({}, 0, 0) end, "the shape needs one shape")
  t.raises(function() world:overlapping({ radius = 4, angel = 1 }, 0, 0) end, "did you mean 'angle'")
  t.raises(function() world:overlapping({ w = -1, h = 1 }, 0, 0) end, "'w'")
  t.raises(function() world:shapecast({ radius = 4 }, 0, 0, 0 / 0, 0) end, "x must be")
  t.raises(function() world:raycast(0, 0, 1, 1, {}) end, "the filter must be a tag or an actor")
  t.raises(function() world:nearest_free({ radius = 4 }, 0, 0, -1) end, "the distance")
end)

t.case("a search that is too long for the budget is stopped", function()
  for i = 1, 400 do world:wall { x = -2e4, y = 100 * i - 2e4, w = 4e4, h = 100 } end
  local function seek() world:nearest_free({ radius = 0.5 }, 0, 0) end
  world:define("seeker", { initial = "seek", states = { seek = seek } })
  local seeker = world:spawn("seeker")
  t.expect_fault "budget"
  t.ticks(2)
  t.equal(#t.faults(seeker), 1)
end)
