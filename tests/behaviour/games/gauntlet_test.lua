local t = require "skulk.test"
local bot = require "bot"

local DEMO = { path = "../../../demos/gauntlet" }

t.case("the axes keep swinging, the flail snaps, and the worm holds together", DEMO, function()
  t.scene("scene")
  t.run(40)
  local axe, widest = world:tagged("weapon")[1], 0
  t.during(4, function() widest = math.max(widest, math.abs(axe:facing())) end)
  t.between(widest, 0.7, 1.2)
  t.ok(#t.emits("view.text") >= 2)
  local worm = world:tagged("worm")
  t.equal(#worm, 9)
  for i = 2, #worm do t.near(worm[i]:distance_to(worm[i - 1]), 13, 3) end
end)

t.case("a runner who dawdles under an axe is struck down", DEMO, function()
  t.scene("scene")
  local runner = world:find("runner")
  t.run_until(function()
    bot.steer(runner:position() < 220 and 1 or -1, 0)
    return not bot.playing()
  end)
  t.in_state(world:find("referee"), "lost")
end)

t.case("a runner who keeps going reaches the flag", DEMO, function()
  t.scene("scene")
  local runner = world:find("runner")
  bot.steer(1, 0)
  t.run_until(function()
    t.input("action", runner:position() > 650 and world:tick() // 5 % 2 or 0)
    return not bot.playing()
  end)
  t.in_state(world:find("referee"), "won")
end)
