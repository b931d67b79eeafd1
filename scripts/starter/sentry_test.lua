-- Run these with `skulk test .`. Each case has a fresh world.
local t = require "skulk.test"

t.case("paces to the end of its beat", function()
  local sentry = world:spawn("sentry", { x = 0, y = 0, params = { speed = 40, beat = 64 } })
  t.run(2)
  t.at(sentry, -64, 0)
end)

t.case("chases and bites a player, and gives up when he is gone", function()
  local sentry = world:spawn("sentry", { x = 0, y = 0 })
  local player = t.player(60, 0)
  t.run_until_emit("bite", sentry)
  t.in_state(sentry, "chase")
  t.equal(#t.emits("alarm"), 1)

  player:teleport(1000, 0)
  t.run_until_state(sentry, "pace", 1)
end)
