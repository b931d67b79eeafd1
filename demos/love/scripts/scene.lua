-- Warehouse: gather the coins, and push crates between you and the zombies. Save this while it plays to start again.

-- @ you, z zombie, x crate, o coin
local PLAN = {
  "#########################",
  "#       #       #       #",
  "#  @    #   o   #   z o #",
  "#       #  z    #       #",
  "#   x   #       ####  ###",
  "#                       #",
  "#     x     x       x   #",
  "####  ###       #       #",
  "#       ###  ####   z   #",
  "#  z    #       #       #",
  "#       #   o   ###  ####",
  "#  x        z           #",
  "#               x       #",
  "#####  ##       #       #",
  "#       ####  ###   x   #",
  "#   z                z  #",
  "# o     #   x   #     o #",
  "#########################",
}
local TYPES = { ["@"] = "keeper", z = "zombie", x = "crate", o = "coin" }
local ZOMBIE = { radius = 10, chase_speed = 75, sense_radius = 150, sight = true, grace = 2, navigate = true }

world:grid { cell = 32, rows = PLAN }
world:define("crate", { body = { type = "host", w = 28, h = 28, mass = 3 } })
for row, text in ipairs(PLAN) do
  for column, mark in text:gmatch("()([^ #])") do
    local x, y = world:cell_position(column --[[@as integer]], row)
    local name = mark == "@" and "keeper" or nil
    world:spawn(TYPES[mark], { x = x, y = y, name = name, params = mark == "z" and ZOMBIE or nil })
  end
end
