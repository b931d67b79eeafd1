-- Castle: find both keys, take the crown and get out, past rooms of marching guards.
--
-- The level is castle.tmx. Open it in Tiled while this plays, move a guard, and save. Its curtains are tiles with
-- `blocks = enemy`, so only the thief passes them, and `transparent = false`, so they hide him.

-- An object in the map whose class names a type is spawned as one. These three only lie there.
local SPOT = { radius = 4, type = "static", solid = false }
world:define("key", { tags = { "loot", "key" }, body = SPOT })
world:define("crown", { tags = { "loot" }, body = SPOT })
world:define("doorway", { tags = { "doorway" }, body = SPOT })

world:spawn("skulk.referee", { name = "referee" })
local map = world:load_map("castle.tmx")

local labels = {}
for _, object in ipairs(map.objects) do
  if object.name == "portcullis" then
    world:spawn("portcullis", { x = object.x, y = object.y, params = { wall = object.wall, w = object.w } })
  elseif object.layer == "rooms" then
    local y = object.y + object.h / 2 - 2 * map.tile_height
    labels[#labels + 1] = { kind = "text", text = object.name, x = object.x, y = y, size = 11, alpha = 0.4 }
  end
end

require("skulk.looks").apply {
  thief = { shape = "person", color = "blue", size = 9, layer = 1, states = { caught = { color = "gray" } } },
  guard = { size = 10 },
  key = { shape = "key", color = "yellow", size = 10 },
  crown = { shape = { { 0, 0.7 }, { -0.8, 0.7 }, { -1, -0.6 }, { -0.4, 0 }, { 0, -0.8 }, { 0.4, 0 }, { 1, -0.6 },
    { 0.8, 0.7 } }, color = "yellow", size = 10 },
  smoke = { shape = "disc", color = "silver", alpha = 0.55, layer = 2 },
  doorway = { hidden = true },
  ["skulk.zone"] = {},
}
world:show("level", { floor = false, walls = false })
world:show("camera", { follow = "thief", zoom = 2 })
world:show("decor.rooms", labels)
world:show("effects", { alert = { kind = "ring", color = "red" } })
world:show("title", "Castle")
world:show("controls", { { "WASD", "move" }, { "Space", "smoke" }, { "R", "restart" } })
