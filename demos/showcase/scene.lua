-- The five bundled enemies, a room each, and you. The top of the screen says how to edit them as it plays.

local CELL = 24
local ARROWS = { ["^"] = "up", v = "down", ["<"] = "left", [">"] = "right" }

-- @ you, z zombie, g guard, G one who sleeps until you come in, = a doorway closed to enemies, t grave,
-- p patroller, + connection, arrows and x a route
local PLAN = {
  "####################################",
  "#             #             #      #",
  "#  t     t    #  g          #      #",
  "#     z     t #     #   #   #      #",
  "# t           #             #      #",
  "#    t    z   #     #   #   #      #",
  "# z           #           G #      #",
  "#        t    #             #      #",
  "######   ###########===######      #",
  "#                                  #",
  "#             @                    #",
  "######   #######=############      #",
  "#             #     ###     #      #",
  "#>   v  >   v # p  +   +    #      #",
  "#             #  +  ###  +  #      #",
  "# x         < ### ####### ###      #",
  "#             ###+   p   +###      #",
  "#    >  ^     ###############      #",
  "#             ###############      #",
  "####################################",
}
world:grid { cell = CELL, rows = PLAN }

---@type table[]
local decor = {
  { kind = "rect", x = CELL, y = CELL, w = 13 * CELL, h = 7 * CELL, color = "moss" },
  { kind = "rect", x = 15 * CELL, y = CELL, w = 13 * CELL, h = 7 * CELL, color = "stone" },
  { kind = "rect", x = CELL, y = 12 * CELL, w = 13 * CELL, h = 7 * CELL, color = "moss" },
  { kind = "rect", x = 15 * CELL, y = 12 * CELL, w = 13 * CELL, h = 7 * CELL, color = "wine" },
  { kind = "rect", x = 29 * CELL, y = CELL, w = 6 * CELL, h = 18 * CELL, color = "navy" },
}
local road = { kind = "line", points = {}, width = 18, color = "earth" }
decor[#decor + 1] = road

world:zone { name = "barracks", x = 15 * CELL, y = CELL, w = 13 * CELL, h = 7 * CELL, tag = "player" }
for row, text in ipairs(PLAN) do
  for column, mark in text:gmatch("()([^ #])") do
    local x, y = world:cell_position(column --[[@as integer]], row)
    if mark == "@" then
      world:spawn("player", { name = "you", x = x, y = y })
    elseif mark == "z" then
      world:spawn("zombie", { x = x, y = y })
    elseif mark == "g" then
      world:spawn("guard", { x = x, y = y, params = { direction = "right" } })
    elseif mark == "G" then
      world:spawn("guard", { x = x, y = y, params = { direction = "left", area = "barracks" } })
    elseif mark == "p" then
      world:spawn("patroller", { x = x, y = y, params = { radius = 8 } })
    elseif mark == "+" then
      world:marker { x = x, y = y, tag = "connection" }
    elseif mark == "=" then
      world:wall { x = x - CELL / 2, y = y - CELL / 2, w = CELL, h = CELL, blocks = "enemy" }
    elseif mark == "t" then
      decor[#decor + 1] = { kind = "icon", shape = "grave", x = x, y = y, size = 8, color = "gray", alpha = 0.6 }
    elseif ARROWS[mark] then
      world:marker { x = x, y = y, tag = "route1", direction = ARROWS[mark] }
    elseif mark == "x" then
      world:marker { x = x, y = y, tag = "stop" }
      decor[#decor + 1] = { kind = "icon", shape = "flag", x = x, y = y, size = 9, color = "teal" }
    end
  end
end

local start_x, start_y = world:cell_position(2, 14)
road.points = require("skulk.trail").find("route1", start_x, start_y, 0)
world:spawn("director", {
  params = { mob_start = { start_x, start_y }, sky = { x = 29 * CELL, y = CELL, w = 6 * CELL, h = 18 * CELL } },
})

local captions = {}
for i, caption in ipairs {
  { "zombie", 7.5, 0.5 },
  { "guard", 21.5, 0.5 },
  { "ship", 32, 0.5 },
  { "route_mob", 7.5, 19.5 },
  { "patroller", 21.5, 19.5 },
} do
  captions[i] = { kind = "text", text = caption[1], x = caption[2] * CELL, y = caption[3] * CELL, size = 13 }
end

require("skulk.looks").apply({ zombie = { sensors = true }, player = { label = false } }, { label = true })
world:show("level", { floor = "night", walls = "slate" })
world:show("decor", decor)
world:show("shapes", captions)
world:show("effects", { attack = { kind = "ring", color = "red" }, arrived = { kind = "ring", color = "teal" } })
world:show("title", "The five enemies")

-- The command gives no file for a bundled type, which is inside it. Other hosts lack the function.
local known, file = pcall(world.call, world, "skulk.file", "zombie")
local hint = known and file and "Edit " .. file .. " and save: it changes as you play"
  or "To edit them as they play:  skulk copy showcase,  then  skulk play showcase"
world:show("hud", { text = hint, at = "top" })
world:show("controls", { { "WASD", "move" }, { "Click", "inspect" }, { "R", "restart" } })
