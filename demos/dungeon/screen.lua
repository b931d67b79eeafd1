-- What the player is shown: the hero's belongings, the cells that he has seen, and the patrollers in his sight.
local cells = require "skulk.cells"

local TORCH = 6.5 -- cells
local MOODS = { calm = 1, hunting = 2, stunned = 3, confused = 4 }
local FOG = { ["?"] = "black", ["-"] = "#0b0d14a0" } -- never seen; seen before

local screen = {}

---@param column integer
---@param row integer
---@return integer
local function key(column, row) return row * 1000 + column end

---The floor that the hero can see, and the walls beside it, by key.
---@param hero skulk.Actor
---@return table<integer, boolean>
local function lit_cells(hero)
  local lit, reach, x, y = {}, math.floor(TORCH), hero:position()
  local hero_column, hero_row = cells.of(hero)
  for row = hero_row - reach, hero_row + reach do
    for column = hero_column - reach, hero_column + reach do
      local near = (column - hero_column) ^ 2 + (row - hero_row) ^ 2 <= TORCH ^ 2
      if near and not world:is_wall(column, row) and world:line_of_sight(x, y, world:cell_position(column, row)) then
        for r = row - 1, row + 1 do
          for c = column - 1, column + 1 do
            if world:is_wall(c, r) then lit[key(c, r)] = true end
          end
        end
        lit[key(column, row)] = true
      end
    end
  end
  return lit
end

---@param lit table<integer, boolean>
---@param seen table<integer, boolean> which gains what is lit
local function show_fog(lit, seen)
  local columns, rows, size = world:grid_size()
  local lines = {}
  for row = 1, rows do
    local marks = {}
    for column = 1, columns do
      local cell = key(column, row)
      seen[cell] = seen[cell] or lit[cell]
      marks[column] = lit[cell] and " " or seen[cell] and "-" or "?"
    end
    lines[row] = table.concat(marks)
  end
  world:show("shapes.fog", {
    { kind = "cells", cell = size, rows = lines, colors = FOG },
    { kind = "rect", x = -2, y = -2, w = columns * size + 4, h = rows * size + 4, width = 4, color = "black" },
  })
end

---@param patroller skulk.Actor
---@return integer
local function mood(patroller)
  if patroller.mem.stun > 0 then return MOODS.stunned end
  if patroller.mem.confuse > 0 then return MOODS.confused end
  return patroller.state == "patrol" and MOODS.calm or MOODS.hunting
end

---@param hero skulk.Actor
function screen.draw(hero)
  local mem, lit = hero.mem, lit_cells(hero)
  show_fog(lit, mem.seen)
  for _, patroller in ipairs(world:tagged("enemy")) do
    patroller:show("alpha", lit[key(cells.of(patroller))] and 1 or 0)
    patroller:show("variant", mood(patroller))
  end
  world:show("hud", {
    "Turn " .. mem.turns,
    { text = mem.key and "You have the key: find the stairs" or "Find the key to the stairs", at = "top" },
    { icon = "heart", count = mem.health.now, of = mem.health.max, color = "red", at = "top_right" },
    { icon = "star", text = "Stun " .. mem.flash, color = "teal", at = "top_right" },
    { icon = "diamond", text = "Confuse " .. mem.scroll, color = "purple", at = "top_right" },
  })
end

return screen
