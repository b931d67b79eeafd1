-- What a bullet meets first.
local t = require "skulk.test"
local bullets = require "skulk.bullets"

local function target(x, y)
  world:define("target", { tags = { "player" }, body = { radius = 8, type = "kinematic" },
    on = { shot = function(self) self:emit("shot") end } })
  return world:spawn("target", { x = x, y = y or 0 })
end

local function door(x, w)
  world:define("door", { tags = { "wall" }, body = { w = w or 2, h = 80, type = "kinematic", hides = true } })
  return world:spawn("door", { x = x })
end

local function gun(radius)
  world:define("gun", { body = { radius = radius or 2 } })
  return world:spawn("gun")
end

local function hits(actor) return #t.emits("shot", actor) end

local barriers = { wall = function(x) world:wall { x = x - 1, y = -40, w = 2, h = 80 } end, door = door }

for _, speed in ipairs { 200, 2000, 90000 } do
  for name, build in pairs(barriers) do
    t.case(("at %d px/s it hits one before a %s, and not one behind it"):format(speed, name), function()
      local behind, before = target(-120), target(102)
      build(111)
      build(-111)
      bullets.ring(gun(), { count = 2, speed = speed })
      t.run(1)
      t.equal({ hits(before), hits(behind), world:tagged("bullet") }, { 1, 0, {} })
    end)
  end

  t.case(("at %d px/s it hits the nearer of two, whichever is older"):format(speed), function()
    local far, near = target(104, 9), target(100, -9)
    bullets.fan(gun(), { speed = speed })
    t.run(1)
    t.equal({ hits(near), hits(far) }, { 1, 0 })
  end)
end

t.case("it does not slide along a wall into someone", function()
  world:wall { x = 20, y = -500, w = 9, h = 1000 }
  local bystander = target(12, 100)
  bullets.fan(gun(), { angle = 0.8, speed = 20000 })
  t.run(1)
  t.equal({ hits(bystander), world:tagged("bullet") }, { 0, {} })
end)

t.case("it hits in the last tick of its life", function()
  local victim = target(100)
  bullets.fan(gun(), { speed = 6000, life = world:dt() })
  t.run(1)
  t.equal(hits(victim), 1)
end)

for name, build in pairs(barriers) do
  for _, radius in ipairs { 1, 8 } do
    t.case(("the muzzle of a gunner of radius %d does not reach through a %s"):format(radius, name), function()
      build(radius + 1)
      local behind, other_way = target(80), target(-80)
      bullets.ring(gun(radius), { count = 2, offset = 20 })
      t.run(1)
      t.equal({ hits(behind), hits(other_way) }, { 0, 1 })
    end)
  end
end

t.case("a muzzle does not reach past one who stands close", function()
  local close = target(12)
  bullets.fan(gun(), { offset = 60 })
  t.run(1)
  t.equal(hits(close), 1)
end)

t.case("a door stops shots until it has slid away, and not those from inside it", function()
  local gate, hero, sentry = door(50, 8), target(100), gun()
  bullets.aimed(sentry, hero)
  t.run(1)
  t.equal(hits(hero), 0)
  bullets.aimed(gate, hero)
  bullets.aimed(world:spawn("gun", { x = 50 }), hero)
  t.run(1)
  t.equal(hits(hero), 2)
  gate:set_velocity(0, 600)
  bullets.aimed(sentry, hero)
  t.run(1)
  t.equal(hits(hero), 3)
end)
