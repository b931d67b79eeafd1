-- Run these with `skulk test .`. Each case has a fresh world.
local t = require "skulk.test"

t.case("a sentry paces to the end of its beat", function()
  local sentry = world:spawn("sentry", { x = 0, y = 0, params = { speed = 40, beat = 64 } })
  t.run(2)
  t.at(sentry, -64, 0)
end)

t.case("a hero who steps back in the wind-up is not bitten", function()
  local sentry, hero = world:spawn("sentry", { x = 0, y = 0 }), world:spawn("hero", { x = 60, y = 0 })
  t.run_until_state(sentry, "bite")
  t.input("right", 1)
  t.run_until_state(sentry, "chase")
  t.equal(hero.mem.health.now, hero.mem.health.max)
end)

t.case("two slashes kill a sentry", function()
  local sentry = world:spawn("sentry", { x = 60, y = 0 })
  world:spawn("hero", { x = 0, y = 0 })
  for _ = 1, 2 do
    t.run_until_state(sentry, "bite")
    t.input("action", 1)
    t.run(0.3)
    t.input("action", 0)
  end
  t.ok(not sentry:alive())
end)

t.case("a hero who stands by a sentry loses", function()
  t.scene("scene")
  local x, y = world:tagged("enemy")[1]:position()
  world:find("you"):teleport(x + 20, y)
  t.run_until_state(world:find("referee"), "lost")
end)

t.case("a hero who walks to every coin wins", function()
  t.scene("scene")
  for _, enemy in ipairs(world:tagged("enemy")) do enemy:despawn() end
  local hero = assert(world:find("you"))
  world:define("guide", { body = { radius = 6, ignores = { "player" } }, initial = "tour", states = {
    tour = function(self)
      for _, coin in ipairs(world:tagged("coin")) do
        local x, y = coin:position()
        self:navigate_to(x, y, 200)
      end
    end,
  } })
  local guide = world:spawn("guide", { x = hero.home_x, y = hero.home_y })
  t.run_until(function()
    hero:teleport(guide:position())
    return world:find("referee").state == "won"
  end)
end)
