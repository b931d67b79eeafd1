-- The scene runs once, before the first tick. An edit to it or to the map starts the game again, unless it is to looks.
-- Play it with `skulk play`, or read what happens with `skulk run scene.lua --account`.

-- Open this in Tiled. An object whose class is "sentry" is spawned from sentry.lua, and so on.
world:load_map("level.tmx")

-- The referee hears "win" and "lose", shows a banner, and restarts on R.
world:spawn("skulk.referee", { name = "referee" })

-- Each picture is a row of frames. An animation that has a state's name plays in that state.
world:show("looks", {
  hero = {
    image = "art/hero.png", frame = { 16, 16 }, moving = "walk",
    animations = {
      idle = { frames = { 1 } }, walk = { frames = { 2, 3 } }, slash = { frames = { 4 } }, dead = { frames = { 5 } },
    },
  },
  sentry = {
    image = "art/sentry.png", frame = { 16, 16 }, moving = "walk",
    animations = {
      idle = { frames = { 1 } }, walk = { frames = { 1, 2 } }, bite = { frames = { 3 } }, reel = { frames = { 4 } },
    },
    states = { chase = { badge = "!" } },
  },
  coin = { image = "art/coin.png", frame = { 16, 16 } },
})

-- What each `emit` looks and sounds like.
world:show("effects", {
  coin = { { kind = "sound", file = "sounds/coin.wav" }, { kind = "text", text = "+1", color = "yellow", size = 8 } },
  slash = { kind = "sound", file = "sounds/slash.wav" },
  hit = { { kind = "sound", file = "sounds/hit.wav" }, { kind = "burst", color = "orange" } },
  growl = { kind = "sound", file = "sounds/growl.wav" },
  ouch = { { kind = "sound", file = "sounds/ouch.wav" }, { kind = "flash", color = "red" }, { kind = "shake" } },
  won = { kind = "sound", file = "sounds/won.wav" },
  lost = { kind = "sound", file = "sounds/lost.wav" },
})

world:show("level", { walls = false })
world:show("title", "Take every coin")
world:show("controls", { { "WASD", "move" }, { "Space", "slash" }, { "R", "restart" }, { "Click", "inspect" } })
