-- For actors that live on the world's grid, and move a cell at a time.
local compass = require "skulk.compass"

local MOST_CELLS = 400 -- that one search for a path looks at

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

---@param actor skulk.Actor
---@param from_column integer
---@param from_row integer
---@param way skulk.Direction
---@return number? x
---@return number? y
local function free_from(actor, from_column, from_row, way)
  local column, row = from_column + way.x, from_row + way.y
  if world:is_wall(column, row) then return end
  local x, y = world:cell_position(column, row)
  local size = select(3, world:grid_size()) --[[@as number]]
  -- There may be walls besides the grid's. A body that is wider than a cell would feel those of the cells around.
  local from_x, from_y = x - way.x * size, y - way.y * size
  if actor:size() > size then
    if world:raycast(from_x, from_y, x, y, actor) then return end
  elseif actor:clearance(way.angle, size, from_x, from_y) < size then
    return
  end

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

---The centre of the next cell that way, if the actor can step there: it holds no wall, player, enemy or solid body.
---@param actor skulk.Actor
---@param direction skulk.DirectionName
---@return number? x
---@return number? y
function cells.free(actor, direction)
  local column, row = cells.of(actor)
  return free_from(actor, column, row, compass[direction])
end

---@class skulk.CellVisit
---@field column integer
---@field row integer
---@field steps integer
---@field from skulk.CellVisit?
---@field direction skulk.DirectionName? of the step from there

---@param visit skulk.CellVisit?
---@return skulk.DirectionName[]
local function steps_to(visit)
  local path = {}
  while visit and visit.from do
    path[visit.steps], visit = visit.direction, visit.from
  end
  return path
end

---@param targets skulk.Actor[]
---@param column integer
---@param row integer
---@return number steps to the nearest, with nothing in the way
---@return skulk.Actor? nearest
local function steps_left(targets, column, row)
  local least, nearest = math.huge, nil
  for _, target in ipairs(targets) do
    local to_column, to_row = cells.of(target)
    local steps = math.abs(to_column - column) + math.abs(to_row - row)
    if steps < least then least, nearest = steps, target end
  end
  return least, nearest
end

---@param actor skulk.Actor
---@param target skulk.Actor
---@return boolean
local function has_room_beside(actor, target)
  local column, row = cells.of(target)
  for _, name in ipairs(compass.names) do
    local x, y = world:cell_position(column + compass[name].x, row + compass[name].y)
    local other = world:near(x, y, 0)[1]
    local taken = other and other ~= actor and takes_room(other)
    if not taken and not world:is_wall(column + compass[name].x, row + compass[name].y) then return true end
  end
  return false
end

---The fewest free steps that bring an actor beside one of the targets, and which; nothing if it finds no way.
---@param actor skulk.Actor
---@param targets skulk.Actor[]
---@return skulk.DirectionName[]? path
---@return skulk.Actor? target
function cells.path(actor, targets)
  local hopeful = false -- a crowd round its quarry must not search the whole level on every turn
  for _, target in ipairs(targets) do hopeful = hopeful or has_room_beside(actor, target) end
  if not hopeful then return end

  local column, row = cells.of(actor)
  -- A*: visits wait in lists, by the least that a path through them could take.
  local length = steps_left(targets, column, row)
  local waiting, seen, looked = { [length] = { { column = column, row = row, steps = 0 } } }, {}, 0
  while next(waiting) and looked < MOST_CELLS do
    local visit = table.remove(waiting[length] or {})
    if not visit then
      waiting[length], length = nil, length + 1
    elseif length - visit.steps <= 1 then
      return steps_to(visit), select(2, steps_left(targets, visit.column, visit.row))
    elseif not seen[visit.row << 32 ~ visit.column] then
      seen[visit.row << 32 ~ visit.column], looked = true, looked + 1
      for _, name in ipairs(compass.names) do
        column, row = visit.column + compass[name].x, visit.row + compass[name].y
        if not seen[row << 32 ~ column] and free_from(actor, visit.column, visit.row, compass[name]) then
          local steps = visit.steps + 1
          local least = steps + steps_left(targets, column, row)
          waiting[least] = waiting[least] or {}
          table.insert(waiting[least], { column = column, row = row, steps = steps, from = visit, direction = name })
        end
      end
    end
  end
end

return cells
