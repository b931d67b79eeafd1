-- The scene runs once, before the first tick. An edit to it or to the map starts the game again, unless it is to looks.
-- Play it with `skulk play`, or read what happens with `skulk run scene.lua --account`.
world:gravity(0, 900)

-- Open this in Tiled. An object whose class is "hopper" is spawned from hopper.lua, and so on.
world:load_map("level.tmx")

-- The referee hears "win" and "lose", shows a banner, and restarts on R.
world:spawn("skulk.referee", { name = "referee" })

-- Each picture is a row of frames. An animation that has a state's name plays in that state.
world:show("looks", {
  hero = {
    image = "art/hero.png", frame = { 16, 16 }, moving = "run",
    animations = {
      idle = { frames = { 1 } }, run = { frames = { 2, 3 } }, jump = { frames = { 4 } }, dead = { frames = { 5 } },
    },
  },
  hopper = {
    image = "art/hopper.png", frame = { 16, 16 }, origin = { 8, 10 }, moving = "walk",
    animations = {
      idle = { frames = { 1 } }, walk = { frames = { 1, 2 }, fps = 5 },
      crouch = { frames = { 3 } }, leap = { frames = { 4 } }, squashed = { frames = { 5 } },
    },
  },
  flag = { image = "art/flag.png", frame = { 16, 16 }, animations = { idle = { frames = { 1, 2 }, fps = 4 } } },
})

-- What each `emit` looks and sounds like.
world:show("effects", {
  croak = { kind = "sound", file = "sounds/croak.wav" },
  squash = { { kind = "sound", file = "sounds/squash.wav" }, { kind = "burst", color = "green" } },
  ouch = { { kind = "sound", file = "sounds/ouch.wav" }, { kind = "flash", color = "red" }, { kind = "shake" } },
  won = { kind = "sound", file = "sounds/won.wav" },
  lost = { kind = "sound", file = "sounds/lost.wav" },
})

world:show("level", { walls = false, floor = "navy" })
world:show("title", "Reach the flag")
world:show("controls", { { "A D", "run" }, { "Space", "jump" }, { "S", "drop" }, { "R", "restart" } })
