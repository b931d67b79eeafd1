-- Arena: bring down the Warden, who fights in three phases.
local floor = require "floor"

for _, y in ipairs { -16, floor.h } do world:wall { x = -16, y = y, w = floor.w + 32, h = 16 } end
for _, x in ipairs { -16, floor.w } do world:wall { x = x, y = 0, w = 16, h = floor.h } end
for _, x in ipairs { floor.w * 0.25, floor.w * 0.75 } do
  for _, y in ipairs { floor.h * 0.3, floor.h * 0.7 } do
    world:spawn("pillar", { x = x, y = y })
  end
end

world:stand_in("roar", 1.4) -- a host would play an animation
world:spawn("skulk.referee", { name = "referee" })
world:spawn("hero", { name = "hero", x = floor.w / 2, y = floor.h - 60, facing = -math.pi / 2 })
world:spawn("warden", { name = "warden", x = floor.w / 2, y = 110, facing = math.pi / 2 })

require("skulk.looks").apply {
  hero = { shape = "person", color = "blue", size = 12, layer = 1, states = { roll = { alpha = 0.45 } } },
  warden = {
    shape = "soldier", color = "silver", layer = 1,
    states = {
      siege = { color = "teal" }, frenzy = { color = "orange" },
      combo = { badge = "!" }, charge = { badge = "!!" }, leap = { alpha = 0.4 }, whirl = { color = "red" },
      stagger = { color = "yellow", badge = "?" }, dazed = { color = "yellow", badge = "?" }, fall = { color = "gray" },
    },
  },
  shield = { color = "teal", layer = 1 },
  pillar = { color = "slate" },
  imp = { shape = "bug", color = "pink" },
  ogre = { shape = "beast", color = "purple" },
  heart = { shape = "heart", color = "red", size = 8 },
  ["skulk.bullet"] = { shape = "diamond", color = "teal", size = 6, layer = 2 },
}
world:show("level", { floor = "stone", grid = 40 })
world:show("camera", { x = -16, y = -56, w = floor.w + 32, h = floor.h + 104 })
floor.show_health(1)
world:show("title", "Arena")
world:show("controls", { { "WASD", "move" }, { "Space", "slash" }, { "Shift", "roll" }, { "R", "restart" } })
