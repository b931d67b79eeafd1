-- Graveyard: ring the three bells to open the gate, and leave. Zombies see, hear, and find their way round walls.

local CELL = 32

-- @ you, z zombie, B bell, = the gate, t grave, Y tree, and commas the old ground from which the horde rises
local PLAN = {
  "################################################",
  "#,,,,,,,,,      Y   #           #      Y       #",
  "#,,,,,,,,,  t t     # t  t   t  #  t t    t t  #",
  "#,,,,,,,,,       z  #           #      z       #",
  "#,,,,,,,,,  t t     #  ### ###     ####   ###  #",
  "#,,,,,,,,,             #  z  #     #        #  #",
  "#,,,,,,,,,    ###      #  B        #  z  B     #",
  "#,,,,,,,,,    ###   #  #     #  #           #  #",
  "#,,,,,,,,,    ###   #  ### ###  #  #     z  #  #",
  "#,,,,,,,,,          # z         #  #####  ###  #",
  "#,,,,,,,,,  Y    z  #   t  t  Y #              #",
  "#,,,,,,,,,   ####  #####   ########   ######  ##",
  "#,,,,,,,,,                                     #",
  "#,,,,,,,,,         t t    z   ###    t t  z    =",
  "#,,,,,,,,,  @          ##     ###              =",
  "#,,,,,,,,,         t t ##          z t t       =",
  "#,,,,,,,,,                  Y              z   #",
  "#,,,,,,,,,   ######   ########   #####   #######",
  "#,,,,,,,,,   #             #                 Y #",
  "#,,,,,,,,,   # t t  z  t t #  ##   z   ##      #",
  "#,,,,,,,,,                    ##       ##  z   #",
  "#,,,,,,,,,     t t     t t       ## ##         #",
  "#,,,,,,,,, Y #     ###     #     #   #   t t t #",
  "#,,,,,,,,,   #  z  ###  z  #  z    B   z       #",
  "#,,,,,,,,,   #     ###           #   #   t t t #",
  "#,,,,,,,,,     t t     t t    t  ## ##         #",
  "#,,,,,,,,,   #           Y #               Y   #",
  "################################################",
}
local ZOMBIE = {
  speed = 46, chase_speed = 70, wait_time = 2.5, sense_radius = 110,
  sight = true, grace = 1.5, hearing = true, navigate = true,
}

world:grid { cell = CELL, rows = PLAN }
world:spawn("skulk.referee", { name = "referee" })

---@type table[]
local decor = { { kind = "cells", cell = CELL, rows = PLAN, colors = { [","] = "earth" } } }
for row, text in ipairs(PLAN) do
  for column, mark in text:gmatch("()([^ #])") do
    local x, y = world:cell_position(column --[[@as integer]], row)
    if mark == "@" then
      world:spawn("visitor", { name = "visitor", x = x, y = y })
    elseif mark == "z" then
      world:spawn("zombie", { x = x, y = y, params = ZOMBIE })
    elseif mark == "B" then
      world:spawn("bell", { x = x, y = y })
    elseif mark == "Y" then
      decor[#decor + 1] = { kind = "icon", shape = "tree", x = x, y = y, size = 17, color = "teal", alpha = 0.3 }
    elseif mark == "t" or mark == "," and column % 2 == 1 and row % 2 == 0 then
      decor[#decor + 1] = { kind = "icon", shape = "grave", x = x, y = y, size = 9, color = "gray", alpha = 0.5 }
    end
  end
end

local gate_x, gate_y = world:cell_position(#PLAN[1], 15)
world:spawn("gate", { name = "gate", x = gate_x, y = gate_y, params = { w = CELL, h = 3 * CELL } })
world:spawn("horde", { name = "horde", x = CELL, y = CELL, params = { w = 9 * CELL, h = (#PLAN - 2) * CELL } })

require("skulk.looks").apply {
  visitor = { shape = "person", color = "blue", size = 10, layer = 1, states = { dead = { shape = "skull" } } },
  bell = {
    shape = { { 0, -1 }, { 0.5, -0.7 }, { 0.6, 0.2 }, { 1, 0.7 }, { -1, 0.7 }, { -0.6, 0.2 }, { -0.5, -0.7 } },
    color = "yellow",
    states = { rung = { color = "gray" } },
  },
  stone = { shape = "rock", color = "silver" },
  gate = { hidden = true },
}
world:show("level", { floor = "moss", walls = "slate" })
world:show("camera", { follow = "visitor", zoom = 1.5 })
world:show("decor", decor)
world:show("title", "Graveyard")
world:show("controls", {
  { "WASD", "walk" }, { "Shift", "run, loudly" }, { "Space", "throw a stone" }, { "C", "wake the horde" },
  { "R", "restart" },
})
