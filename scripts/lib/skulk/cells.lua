-- For actors that live on the world's grid, and move a cell at a time.
local compass = require "skulk.compass"

local cells = {}

---@param actor skulk.Actor
---@return integer column
---@return integer row
function cells.of(actor) return world:cell_at(actor:position()) end

---How many columns and rows from an actor a point is.
---@param actor skulk.Actor
---@param x number
---@param y number
---@return integer columns
---@return integer rows
function cells.offset(actor, x, y)
  local column, row = cells.of(actor)
  local to_column, to_row = world:cell_at(x, y)
  return to_column - column, to_row - row
end

---Whether there is no wall in the rectangle of cells between an actor and a point.
---@param actor skulk.Actor
---@param x number
---@param y number
---@return boolean
function cells.clear_between(actor, x, y)
  local column, row = cells.of(actor)
  local to_column, to_row = world:cell_at(x, y)
  for r = row, to_row, to_row < row and -1 or 1 do
    for c = column, to_column, to_column < column and -1 or 1 do
      if world:is_wall(c, r) then return false end
    end
  end
  return true
end

---@param other skulk.Actor
---@return boolean
local function takes_room(other) return other:is_solid() or other:has_tag("player") or other:has_tag("enemy") end

---The centre of the next cell that way, if the actor can step there: it holds no wall, player, enemy or solid body.
---@param actor skulk.Actor
---@param direction skulk.DirectionName
---@return number? x
---@return number? y
function cells.free(actor, direction)
  local way, from_column, from_row = compass[direction], cells.of(actor)
  local column, row = from_column + way.x, from_row + way.y
  local x, y = world:cell_position(column, row)
  local size = select(3, world:grid_size()) --[[@as number]]
  if world:is_wall(column, row) then return end
  -- There may be walls besides the grid's. A body that is wider than a cell would feel those of the cells around.
  if actor:size() <= size and actor:clearance(way.angle, size) < size then return end

  -- A body holds the cell that its centre is in, and any whose centre it covers.
  for _, other in ipairs(world:near(x, y, 0)) do
    if other ~= actor and takes_room(other) then return end
  end
  for _, other in ipairs(world:near(x, y, size)) do
    local other_column, other_row = cells.of(other)
    if other_column == column and other_row == row and takes_room(other) then return end
  end
  return x, y
end

return cells
