-- Shooter: fly through evasive ships and falling rocks, then bring down the mothership.
local space = require "space"

local WIDTH, HEIGHT = space.right - space.left, space.bottom - space.top

world:bounds { x = space.left - 60, y = space.top - 60, w = WIDTH + 120, h = HEIGHT + 120, tags = { "hazard" } }

-- The backdrop, whose colour follows the fight.
world:define("horizon", { on = { sky = function(_, color) world:show("level", { floor = color, stars = 60 }) end } })

world.mem.score, world.mem.lives = 0, space.lives
world:spawn("horizon")
world:spawn("pilot", { name = "pilot", x = 0, y = space.bottom - 70 })
world:spawn("director", { name = "director" })

require("skulk.looks").apply {
  pilot = { shape = "ship", color = "blue", size = 15, layer = 1 },
  ship = { size = 15 },
  shot = { shape = "bolt", color = "teal", size = 8 },
  bullet = { shape = "dot", color = "yellow", size = 6, layer = 2 },
  flak = {
    layer = 2,
    variants = {
      { shape = "bolt", color = "yellow", size = 8 },
      { shape = "disc", color = "teal", size = 4.5 },
      { shape = "star", color = "green", size = 11 },
      { shape = "diamond", color = "pink", size = 5.5 },
      { shape = "disc", color = "orange", size = 4.5 },
      { shape = "fighter", color = "red", size = 8 },
    },
  },
  rock = { shape = "rock", color = "brown" },
  boss = {
    shape = "cruiser",
    color = "purple",
    size = 52,
    states = {
      rings = { color = "orange" },
      bloom = { color = "green" },
      spiral = { color = "red" },
      wreck = { color = "gray" },
    },
  },
}
world:show("level", { floor = "navy", stars = 60 })
world:show("camera", { x = space.left, y = space.top, w = WIDTH, h = HEIGHT })
world:show("title", "Shooter")
world:show("controls", { { "WASD", "fly" }, { "Space", "fire" }, { "R", "restart" } })
space.show_score()
