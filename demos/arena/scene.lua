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

-- The sheets' tags are animations. One that has a state's name plays in that state.
world:show("looks", {
  hero = { image = "art/hero.json", scale = 2, moving = "run" },
  warden = {
    image = "art/warden.json", scale = 2, moving = "run",
    states = {
      siege = { tint = "#a8f0ff" }, frenzy = { tint = "#ffb090", scale = 2.3 }, stagger = { animation = "stagger" },
    },
  },
  shield = { color = "teal", layer = 1 },
  pillar = { image = "art/pillar.png", scale = 2 },
  imp = { image = "art/imp.json", scale = 2, moving = "run" },
  ogre = { image = "art/ogre.json", scale = 2, moving = "run" },
  heart = { image = "art/heart.png", frame = { 10, 10 }, scale = 2 },
  ["skulk.bullet"] = { image = "art/frost.png", scale = 2, turns = true, layer = 2 },
})
world:show("effects", {
  wind_up = { kind = "sound", file = "art/wind_up.ogg" },
  cut = { { kind = "sound", file = "art/cut.wav" }, { kind = "shake", size = 2 } },
  clang = { { kind = "sound", file = "art/clang.wav" }, { kind = "text", text = "clang" } },
  slam = { { kind = "sound", file = "art/slam.ogg" }, { kind = "shake", size = 8 }, { kind = "ring", size = 80 } },
  frost = { { kind = "sound", file = "art/frost.ogg" }, { kind = "ring", size = 60, color = "teal", seconds = 0.8 } },
  roar = { { kind = "sound", file = "art/roar.ogg" }, { kind = "shake", size = 6, seconds = 1.2 } },
  fall = { { kind = "sound", file = "art/slam.ogg" }, { kind = "burst", size = 90, seconds = 1.2 } },
})
world:show("level", { floor = "stone", grid = 40 })
world:show("camera", { x = -16, y = -56, w = floor.w + 32, h = floor.h + 104 })
floor.show_health(1)
world:show("title", "Arena")
world:show("controls", { { "WASD", "move" }, { "Space", "slash" }, { "Shift", "roll" }, { "R", "restart" } })
