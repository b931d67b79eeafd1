local t = require "skulk.test"

-- Open at the top. Its floor is from y = 30 to 40, and its sides from 30 to 40 either way.
local CUP = { { -40, -40 }, { -30, -40 }, { -30, 30 }, { 30, 30 }, { 30, -40 }, { 40, -40 }, { 40, 40 }, { -40, 40 } }
local DUMBBELL = { { radius = 10, offset = { -40, 0 } }, { radius = 10, offset = { 40, 0 } } }

local made = 0
local function prop(x, y, body, sensor)
  made = made + 1
  local function tell(name) return function(self) self:emit(name) end end
  world:define("prop" .. made, {
    body = body,
    tags = { "prop" },
    sensors = sensor and { eye = sensor },
    on = sensor and { ["eye.enter"] = tell "enter", ["eye.exit"] = tell "exit" } or { bump = tell "bump" },
  })
  return world:spawn("prop" .. made, { x = x, y = y })
end

for _, type in ipairs { "static", "kinematic", "dynamic" } do
  t.case("a ball falls into a cup that is " .. type, function()
    world:gravity(0, 600)
    world:wall { x = -200, y = 40, w = 400, h = 20 }
    local cup, ball = prop(0, 0, { points = CUP, type = type }), prop(5, -100, { radius = 5 })
    t.run(2)
    t.at(ball, 5, 25, 0.2)
    t.at(cup, 0, 0, 0.1)
    t.ok(#t.emits("bump", ball) > 0)
  end)

  t.case("a fast ball stays in a cup that is " .. type, function()
    prop(0, 0, { points = CUP, type = type, mass = 1e9 })
    local ball = prop(0, 0, { radius = 2 })
    for _, velocity in ipairs { { 9000, 0 }, { -9000, 0 }, { 0, 9000 }, { 9000, 9000 }, { -9000, 10 } } do
      ball:set_velocity(velocity[1], velocity[2])
      t.during(0.2, function()
        local x, y = ball:position()
        t.ok(math.abs(x) < 28.5 and y < 28.5)
      end)
    end
  end)
end

t.case("an outline may go either way round, and repeat its first point", function()
  local reversed = { CUP[1] }
  for i = #CUP, 1, -1 do reversed[#reversed + 1] = CUP[i] end
  prop(0, 0, { points = reversed })
  t.near(world:raycast(0, -100, 0, 100, "prop").y, 30)
end)

t.case("points that form no simple polygon give their hull", function()
  prop(0, 0, { points = { { -10, -10 }, { 10, 10 }, { 10, -10 }, { -10, 10 } } })
  t.near(world:raycast(0, -100, 0, 100, "prop").y, -10)
  prop(100, 0, { points = { { 0, 0 }, { 20, 0 }, { 10, 0 }, { 0, 10 } } })
  t.near(world:raycast(116, 100, 116, -100, "prop").y, 2)
  prop(200, 0, { points = { { -10, -10 }, { 0, 0 }, { 10, 10 }, { 10, -10 }, { 0, 0 }, { -10, 10 } } })
  t.near(world:raycast(200, -100, 200, 100, "prop").y, -10)
end)

t.case("a convex outline keeps all its corners", function()
  local points = {}
  for i = 1, 32 do points[i] = { 50 * math.cos(i * math.pi / 16), 50 * math.sin(i * math.pi / 16) } end
  prop(0, 0, { points = points })
  for _, point in ipairs(points) do t.near(world:raycast(point[1] * 2, point[2] * 2, 0, 0, "prop").distance, 50) end
end)

t.case("a wall passes between a body's shapes, and stops each of them at any speed", function()
  world:wall { x = -5, y = 100, w = 10, h = 1 }
  world:wall { x = 35, y = 200, w = 10, h = 1 }
  local body = prop(0, 0, { shapes = DUMBBELL })
  t.equal({ body:size() }, { 100, 20 })
  t.near(body:clearance(math.pi / 2, 1000), 190, 1e-3)
  body:set_velocity(0, 1e5)
  t.ticks(5)
  t.at(body, 0, 190)
end)

t.case("a cup that is dropped over a post hangs on it", function()
  world:gravity(0, -600)
  world:wall { x = -10, y = -200, w = 20, h = 100 }
  local cup = prop(0, 0, { points = CUP, rotation = true, friction = 0.8 })
  t.run(3)
  t.at(cup, 0, -130, 0.5)
  t.near(cup:facing(), 0, 0.01)
end)

t.case("a table stands on both its legs", function()
  world:gravity(0, 600)
  world:wall { x = -200, y = 100, w = 400, h = 20 }
  local legs = { { w = 60, h = 6 }, { w = 6, h = 30, offset = { -27, 18 } }, { w = 6, h = 30, offset = { 27, 18 } } }
  local body = prop(0, 0, { shapes = legs, rotation = true, friction = 0.8 })
  body:face(0.3)
  t.run(4)
  t.near(body:facing(), 0, 0.01)
  t.near(select(2, body:position()), 67, 0.2)
end)

t.case("a large thin body does not pass over a small one", function()
  local cup, ball = prop(0, 0, { points = CUP, mass = 100 }), prop(0, 0, { radius = 1 })
  cup:set_velocity(1400, 0)
  t.during(0.5, function() t.between(ball:position() - cup:position(), -30, 30) end)
end)

t.case("a push that slides from one shape to the next is one bump", function()
  local row = {}
  for i = 1, 6 do row[i] = { w = 20, h = 20, offset = { 20 * i, 0 } } end
  prop(0, 0, { shapes = row, type = "kinematic" })
  local ball = prop(20, -16, { radius = 5 })
  ball:set_velocity(50, 50)
  t.run(1.8)
  t.at(ball, 110, -15, 2)
  t.equal(#t.emits("bump", ball), 1)
end)

t.case("a static body takes all its shapes along, and away", function()
  local posts, walker = prop(0, 0, { shapes = DUMBBELL, type = "static" }), prop(40, -100, { radius = 5 })
  t.near(walker:clearance(math.pi / 2, 500), 85, 1e-3)
  posts:teleport(80, 50)
  t.near(walker:clearance(math.pi / 2, 500), 135, 1e-3)
  posts:despawn()
  t.equal(walker:clearance(math.pi / 2, 500), 500)
end)

t.case("near and raycast see the shapes as they are turned", function()
  local body = prop(0, 0, { shapes = DUMBBELL, rotation = true })
  t.equal({ world:near(0, 0, 29), world:near(0, 0, 31) }, { {}, { body } })
  t.equal({ world:raycast(0, -99, 0, 99, "prop"), world:raycast(-40, 0, 99, 0, "prop") }, {})
  body:face(math.pi / 2)
  t.near(world:raycast(0, -99, 0, 99, "prop").y, -50)
  t.equal({ world:near(40, 0, 1), world:near(0, 40, 1) }, { {}, { body } })
end)

t.case("a pursuer goes into a cup to touch it, and a path leads in as well", function()
  local cup = prop(0, 0, { points = { { -40, -40 }, { -30, -40 }, { -30, 0 }, { 30, 0 }, { 30, -40 }, { 40, -40 },
    { 40, 10 }, { -40, 10 } }, type = "static" })
  world:define("hunter", { body = { radius = 5 }, initial = "hunt", states = { hunt = function(self)
    self:emit("ended", self:pursue(cup, 100))
    self:wait_tick()
    self:teleport(0, 100)
    self:emit("ended", self:navigate_to(20, -10, 100))
  end } })
  local hunter = world:spawn("hunter", { y = -100 })
  t.equal(t.run_until_emit("ended").data, true)
  t.near(math.abs((hunter:position())), 25, 0.25)
  t.equal(t.run_until_emit("ended").data, true)
  t.at(hunter, 20, -10)
end)

for _, verb in ipairs { "pursue", "arrive", "intercept" } do
  t.case(verb .. " touches a body whose position lies between its shapes", function()
    local quarry = prop(0, 0, { shapes = DUMBBELL, type = "kinematic" })
    world:define("hunter", { body = { radius = 5 }, initial = "hunt", states = { hunt = function(self)
      self:emit("ended", verb == "pursue" and self:pursue(quarry, 100) or self:steer { [verb] = quarry, speed = 100 })
    end } })
    local hunter = world:spawn("hunter", { y = -100 })
    t.equal(t.run_until_emit("ended", hunter, 3).data, true)
    local x, y = hunter:position()
    t.equal(world:overlapping({ radius = 5.5 }, x, y, "prop"), { quarry })
  end)
end

t.case("a body of several shapes goes round by the gap that all of it fits", function()
  world:wall { x = -400, y = 100, w = 370, h = 10 }
  world:wall { x = 30, y = 100, w = 170, h = 10 }
  world:define("wide", { body = { shapes = DUMBBELL }, initial = "go", states = { go = function(self)
    self:emit("ended", self:navigate_to(0, 200, 200))
  end } })
  local wide = world:spawn("wide")
  t.equal(t.run_until_emit("ended").data, true)
  t.at(wide, 0, 200)
end)

t.case("a sensor holds a body by any of its shapes, and once", function()
  local watcher, body = prop(0, 0, nil, { radius = 20 }), prop(0, 0, { shapes = DUMBBELL })
  t.ticks(2)
  t.equal(watcher:sensed("eye"), {})
  body:teleport(15, 0)
  t.ticks(2)
  t.equal(watcher:sensed("eye"), { body })
  body:teleport(0, -100)
  t.ticks(2)
  t.clear_events()
  body:set_velocity(0, 12000)
  t.ticks(3)
  t.equal(#t.emits("enter"), 0, "it passed on both sides")
  body:teleport(40, -100)
  t.ticks(3)
  t.equal({ #t.emits("enter"), #t.emits("exit") }, { 1, 1 })
end)

t.case("a sensor of several shapes is one sensor, and turns as one", function()
  local shapes = { { radius = 10, offset = { 100, 0 } }, { points = CUP, offset = { 140, 0 } } }
  local watcher, walker = prop(0, 0, nil, { shapes = shapes, turns = true }), t.player(80, 0, { radius = 2 })
  walker:set_velocity(60, 0)
  t.run(1)
  t.equal({ #t.emits("enter"), #t.emits("exit") }, { 1, 1 })
  walker:set_velocity(0, 0)
  walker:teleport(0, 175)
  t.ticks(2)
  t.equal(watcher:sensed("eye"), {})
  watcher:face(math.pi / 2)
  t.ticks(2)
  t.equal(watcher:sensed("eye"), { walker })
end)

t.case("an edit gives a living body other shapes", function()
  local source = "return { tags = { 'prop' }, body = { type = 'static', %s } }"
  t.write("post.lua", source:format("radius = 5"))
  world:spawn("post")
  t.write("post.lua", source:format("shapes = { { radius = 5, offset = { 20, 0 } }, { w = 4, h = 4 } }"))
  t.ticks(1)
  t.near(t.player(100, 0, { radius = 5, type = "dynamic" }):clearance(math.pi, 100), 70, 1e-3)
end)

t.case("bad shapes are explained", function()
  local many = {}
  for i = 1, 65 do many[i] = { radius = i } end
  for _, bad in ipairs {
    { { shapes = {} }, "'shapes' must be a list of one or more" },
    { { shapes = { radius = 4 } }, "'shapes' must be a list of one or more" },
    { { shapes = { { radius = 4 }, w = 3 } }, "'shapes' must be a list of one or more" },
    { { shapes = { 4 } }, "each of 'shapes' must be a table" },
    { { shapes = { { radius = 4, w = 3 } } }, "each of 'shapes' needs one shape" },
    { { shapes = { { radius = 4, ofset = { 1, 1 } } } }, "did you mean 'offset'" },
    { { shapes = { { radius = 0 / 0 } } }, "'radius'" },
    { { shapes = DUMBBELL, radius = 4 }, "needs one shape" },
    { { shapes = many }, "64 convex pieces at most" },
    { { points = { { 0, 0 }, { 1, 1 }, { 2, 2 } } }, "must enclose an area" },
  } do
    t.raises(function() prop(0, 0, bad[1]) end, bad[2])
  end
  t.raises(function() prop(0, 0, nil, { shapes = many }) end, "may be 32 in all")
end)

t.case("no shape of a spinning body gets through a thin wall", function()
  local walls = { { -151, -151, 302, 1 }, { -151, 150, 302, 1 }, { -151, -151, 1, 302 }, { 150, -151, 1, 302 } }
  for _, wall in ipairs(walls) do
    world:wall { x = wall[1], y = wall[2], w = wall[3], h = wall[4] }
  end
  for _, shape in ipairs { { points = CUP }, { shapes = DUMBBELL } } do
    shape.rotation, shape.elasticity, shape.friction = true, 0.5, 0.5
    local body = prop(0, 0, shape)
    for _ = 1, 30 do
      local x, y = body:position()
      body:impulse(body:random(-9000, 9000), body:random(-9000, 9000), x + body:random(-30, 30), y)
      t.during(0.2, function()
        for _, side in ipairs { { 0, -202 }, { 0, 202 }, { -202, 0 }, { 202, 0 } } do
          local outside = side[1] == 0 and { w = 500, h = 100 } or { w = 100, h = 500 }
          t.equal(world:overlapping(outside, side[1], side[2], "prop"), {})
        end
        t.ok(math.abs((body:position())) < 150 and math.abs(select(2, body:position())) < 150)
      end)
    end
    body:despawn()
  end
end)
