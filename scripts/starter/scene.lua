-- The scene runs once, before the first tick. Saving it restarts the world.
-- Play it with `skulk play scene.lua`, or read what happens with `skulk run scene.lua --account`.
local width, height, thickness = 640, 400, 16

world:wall { x = 0, y = 0, w = width, h = thickness }
world:wall { x = 0, y = height - thickness, w = width, h = thickness }
world:wall { x = 0, y = 0, w = thickness, h = height }
world:wall { x = width - thickness, y = 0, w = thickness, h = height }
world:wall { x = 200, y = 192, w = 240, h = thickness }

-- "player" and "zombie" come with Skulk. "sentry" is sentry.lua, beside this file.
world:spawn("player", { name = "you", x = 80, y = 200 })
world:spawn("sentry", { name = "north", x = 320, y = 100 })
world:spawn("sentry", { name = "south", x = 320, y = 300, params = { speed = 70, rest = 0.5 } })
world:spawn("zombie", { x = 530, y = 200, params = { roam = 64 } })
