-- Mine: gather three gems and reach the door, seen from the side.
--
-- The level is mine.ldtk. Open it in LDtk while this plays, dig a tunnel, and save. Each entity is spawned as the type
-- of its name, and the cells called `one_way` are planks.

world:gravity(0, 900)

world:define("beetle", { extends = "foe", params = { sense_radius = 0, jump = 0, speed = 30, w = 14, h = 12 } })
world:define("hound", { extends = "foe", params = { sense_radius = 150, chase_speed = 80, w = 14, h = 16 } })

local SPOT = { radius = 5, type = "static", solid = false }
world:define("gem", { tags = { "prize", "gem" }, body = SPOT })
world:define("door", { tags = { "prize" }, body = SPOT })

world:spawn("skulk.referee", { name = "referee" })
local map = world:load_map("mine.ldtk")

local STUNNED = { color = "gray", badge = "z" }
require("skulk.looks").apply {
  miner = { shape = "ghost", color = "blue", size = 9, layer = 1, states = { dead = { color = "gray" } } },
  beetle = { shape = "bug", color = "purple", size = 8, states = { stunned = STUNNED } },
  hound = { shape = "beast", color = "orange", size = 10,
    states = { chase = { color = "red", badge = "!" }, stunned = STUNNED } },
  bat = { shape = "fighter", color = "pink", size = 7, states = { dive = { color = "red", badge = "!" } } },
  lift = { color = "silver" },
  gem = { shape = "diamond", color = "teal", size = 6 },
  door = { shape = "door", color = "yellow", size = 9 },
}
world:show("level", { floor = "night", walls = false })
world:show("camera", { x = 0, y = 0, w = map.levels[1].w, h = map.levels[1].h })
world:show("title", "Mine")
world:show("controls", { { "A D", "run" }, { "Space", "jump" }, { "S", "drop" }, { "R", "restart" } })
