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

-- Each picture is a row of frames. An animation that has a state's name plays in that state.
local BEAST = { idle = { from = 1 }, run = { from = 2, to = 5 }, stunned = { from = 6, to = 7, fps = 4 } }
world:show("looks", {
  miner = {
    image = "art/miner.png", frame = { 24, 24 }, moving = "stride", layer = 1,
    animations = {
      idle = { from = 1, to = 2, fps = 2 }, stride = { from = 3, to = 6, fps = 12 }, jump = { from = 7 },
      reel = { from = 8 }, dead = { from = 9 },
    },
  },
  beetle = { image = "art/beetle.png", frame = { 20, 24 }, moving = "run", animations = BEAST },
  hound = {
    image = "art/hound.png", frame = { 20, 24 }, moving = "run", animations = BEAST,
    color = "red", states = { chase = { badge = "!" } },
  },
  bat = {
    image = "art/bat.png", frame = { 20, 16 },
    animations = { circle = { frames = { 1, 2, 3, 2 } }, dive = { frames = { 1, 2, 3, 2 }, fps = 20 } },
  },
  lift = { image = "art/lift.png" },
  gem = { image = "art/gem.png", frame = { 10, 10 }, animations = { idle = { frames = { 1, 1, 1, 1, 1, 2, 3, 4 } } } },
  door = { image = "art/door.png" },
})
world:show("effects", {
  jump = { kind = "sound", file = "art/jump.wav" },
  gem = { { kind = "sound", file = "art/gem.wav" }, { kind = "burst", color = "teal" } },
  stomp = { kind = "sound", file = "art/stomp.wav" },
  ouch = { { kind = "sound", file = "art/hurt.wav" }, { kind = "flash" } },
  screech = { kind = "sound", file = "art/screech.wav" },
  won = { kind = "sound", file = "art/win.ogg" },
})
world:show("level", { floor = "night", walls = false })
world:show("camera", { x = 0, y = 0, w = map.levels[1].w, h = map.levels[1].h })
world:show("title", "Mine")
world:show("controls", { { "A D", "run" }, { "Space", "jump" }, { "S", "drop" }, { "R", "restart" } })
