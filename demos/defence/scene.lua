-- Defence: build towers against six waves of route mobs, on two roads that cross.
local rules = require "rules"

local CELL = rules.cell

-- In the grid "." is open ground, "r" road and "t" a tree.
local rows = {}
for row = 1, rules.rows do rows[row] = ("."):rep(rules.columns) end
world:grid { cell = CELL, rows = rows }

---@param a integer
---@param b integer
---@return integer
local function toward(a, b) return a < b and 1 or a > b and -1 or 0 end

---@type table[]
local decor = {}
for name, corners in pairs(rules.roads) do
  local points = {}
  for i, corner in ipairs(corners) do
    local column, row, goal = corner[1], corner[2], corners[i + 1] or corner
    local dx, dy = toward(column, goal[1]), toward(row, goal[2])
    local x, y = world:cell_position(column, row)
    local direction = dx > 0 and "right" or dx < 0 and "left" or dy > 0 and "down" or "up"
    world:marker { x = x, y = y, tag = name, direction = direction, stop = i == #corners }
    points[i] = { i == 1 and 0 or x, y }
    for step = 0, math.abs(goal[1] - column + goal[2] - row) do
      world:set_cell(column + step * dx, row + step * dy, "r")
    end
  end
  table.insert(decor, 1, { kind = "line", points = points, width = CELL - 4, color = "earth" })
  decor[#decor + 1] = { kind = "line", points = points, width = 2, color = "brown", alpha = 0.45 }
end

for _, tree in ipairs {
  { 7, 1 }, { 3, 5 }, { 1, 8 }, { 6, 13 }, { 7, 12 }, { 11, 1 }, { 12, 2 }, { 12, 13 }, { 17, 1 }, { 22, 3 },
  { 23, 4 }, { 25, 5 }, { 21, 13 }, { 25, 13 },
} do
  local x, y = world:cell_position(tree[1], tree[2])
  world:set_cell(tree[1], tree[2], "t")
  decor[#decor + 1] = { kind = "icon", shape = "tree", x = x, y = y, size = 13, color = "green", alpha = 0.55 }
end

world.mem.gold, world.mem.lives = rules.gold, rules.lives
local gate_x, gate_y = world:cell_position(24, 7)
world:spawn("gate", { x = gate_x, y = gate_y })
world:spawn("director", { name = "director" })
world:spawn("builder", { name = "builder" })

local mob_looks, tower_looks = {}, {}
for i, mob in ipairs(rules.mobs) do mob_looks[i] = { color = mob.color } end
for i, tower in ipairs(rules.towers) do tower_looks[i] = { color = tower.color } end
require("skulk.looks").apply {
  route_mob = { variants = mob_looks },
  tower = { shape = "turret", variants = tower_looks },
  gate = { shape = "flag", color = "white", size = 15, layer = 1 },
}
world:show("level", { floor = "moss", grid = CELL })
world:show("camera", { x = 0, y = 0, w = rules.columns * CELL, h = rules.rows * CELL })
world:show("decor", decor)
world:show("pointer", true)
world:show("title", "Defence")
world:show("controls", {
  { "WASD", "move" }, { "Space", "build" }, { "X", "sell" }, { "Q E", "tower" }, { "C", "next wave" },
  { "R", "restart" },
})
rules.show_score()
