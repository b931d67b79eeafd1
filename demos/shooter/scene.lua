-- Shooter: fly through evasive ships and falling rocks, then bring down the mothership.
local space = require "space"

local WIDTH, HEIGHT = space.right - space.left, space.bottom - space.top

-- Whatever flies out of this is gone.
world:define("horizon", {
  sensors = { inside = { w = WIDTH + 120, h = HEIGHT + 120 } },
  on = { ["inside.exit"] = function(_, other) other:despawn() end },
})

world.mem.score, world.mem.lives = 0, space.lives
world:spawn("horizon", { x = 0, y = HEIGHT / 2 })
world:spawn("pilot", { name = "pilot", x = 0, y = space.bottom - 70 })
world:spawn("director", { name = "director" })

require("skulk.looks").apply {
  pilot = { shape = "ship", color = "blue", size = 15, layer = 1 },
  ship = { size = 15 },
  shot = { shape = "bolt", color = "teal", size = 8 },
  bullet = { shape = "dot", color = "yellow", size = 6, layer = 2 },
  rock = { shape = "rock", color = "brown" },
  boss = {
    shape = "cruiser",
    color = "purple",
    size = 52,
    states = { rings = { color = "orange" }, spiral = { color = "red" }, wreck = { color = "gray" } },
  },
}
world:show("level", { floor = "navy", stars = 60 })
world:show("camera", { x = space.left, y = space.top, w = WIDTH, h = HEIGHT })
world:show("title", "Shooter")
world:show("controls", { { "WASD", "fly" }, { "Space", "fire" }, { "R", "restart" } })
space.show_score()
