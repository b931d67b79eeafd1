-- The scene runs once, before the first tick. Saving it, or the map, starts the game again.
-- Play it with `skulk play`, or read what happens with `skulk run scene.lua --account`.
world:gravity(0, 900)

-- Open this in Tiled. An object whose class is "hopper" is spawned from hopper.lua, and so on.
world:load_map("level.tmx")

-- The referee hears "win" and "lose", shows a banner, and restarts on R.
world:spawn("skulk.referee", { name = "referee" })

world:show("looks", {
  hero = { shape = "ghost", color = "blue" },
  hopper = { shape = "bug", color = "green" },
  flag = { shape = "flag", color = "yellow" },
})
world:show("level", { walls = false, floor = "navy" })
world:show("title", "Reach the flag")
world:show("controls", { { "A D", "run" }, { "Space", "jump" }, { "S", "drop" }, { "R", "restart" } })
