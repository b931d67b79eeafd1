-- The scene that every host loads. Each host adds the player.
world:spawn("sentry", { name = "north", x = 400, y = 120 })
world:spawn("sentry", { name = "south", x = 560, y = 400, params = { speed = 30 } })
