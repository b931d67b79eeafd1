-- Run these with `skulk test .`. Each case has a fresh world.
local t = require "skulk.test"

local function ledge()
  world:gravity(0, 900)
  world:wall { x = -100, y = 0, w = 200, h = 16 }
  return world:spawn("hopper", { x = 0, y = -6 })
end

t.case("a hopper keeps to its ledge", function()
  local hopper = ledge()
  t.during(20, function() t.between((hopper:position()), -100, 100) end)
end)

t.case("a hopper crouches, leaps, and hurts a hero who stands still", function()
  local hopper, hero = ledge(), world:spawn("hero", { x = 50, y = -8 })
  t.run_until_emit("ouch", hero)
  t.equal(t.states(hopper), { "pace", "crouch", "leap" })
  t.equal(hero.mem.health.now, hero.mem.health.max - 1)
end)

t.case("landing on a hopper squashes it", function()
  local hopper, hero = ledge(), world:spawn("hero", { x = 0, y = -40 })
  t.run_until(function() return not hopper:alive() end, 2)
  t.equal(hero.mem.health.now, hero.mem.health.max)
end)

t.case("a hero who stands by a hopper loses", function()
  t.scene("scene")
  local x, y = world:tagged("enemy")[1]:position()
  world:find("you"):teleport(x - 30, y - 2)
  t.run_until_state(world:find("referee"), "lost")
end)

t.case("a hero who runs and jumps reaches the flag", function()
  t.scene("scene")
  for _, enemy in ipairs(world:tagged("enemy")) do enemy:despawn() end
  local hero = assert(world:find("you"))
  t.input("right", 1)
  t.run_until(function()
    local x, y = hero:position()
    local must_jump = hero:clearance(0, 12) < 12 or not world:raycast(x + 4, y, x + 4, y + 16, hero)
    local rising = select(2, hero:velocity()) < 0
    t.input("action", (rising or hero:grounded() and must_jump) and 1 or 0)
    return world:find("referee").state == "won"
  end, 20)
end)
