-- The scene runs once, before the first tick. Saving it, or the map, starts the game again.
-- Play it with `skulk play`, or read what happens with `skulk run scene.lua --account`.

-- Open this in Tiled. An object whose class is "sentry" is spawned from sentry.lua, and so on.
world:load_map("level.tmx")

-- The referee hears "win" and "lose", shows a banner, and restarts on R.
world:spawn("skulk.referee", { name = "referee" })

world:show("looks", {
  hero = { shape = "person", color = "blue" },
  sentry = { shape = "soldier", color = "orange" },
  coin = { shape = "coin", color = "yellow" },
})
world:show("level", { walls = false })
world:show("title", "Take every coin")
world:show("controls", { { "WASD", "move" }, { "Space", "slash" }, { "R", "restart" }, { "Click", "inspect" } })
