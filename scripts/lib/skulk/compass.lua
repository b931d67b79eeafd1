-- The four directions, by name. `left` and `right` are as seen by someone who is going that way.

---@alias skulk.DirectionName "up"|"down"|"left"|"right"

---@class skulk.Direction
---@field x integer
---@field y integer
---@field angle number
---@field left skulk.DirectionName
---@field right skulk.DirectionName
---@field back skulk.DirectionName

local compass = {}

---@type skulk.DirectionName[]
compass.names = { "up", "right", "down", "left" }

---@type skulk.Direction
compass.up = { x = 0, y = -1, angle = -math.pi / 2, left = "left", right = "right", back = "down" }
---@type skulk.Direction
compass.right = { x = 1, y = 0, angle = 0, left = "up", right = "down", back = "left" }
---@type skulk.Direction
compass.down = { x = 0, y = 1, angle = math.pi / 2, left = "right", right = "left", back = "up" }
---@type skulk.Direction
compass.left = { x = -1, y = 0, angle = math.pi, left = "down", right = "up", back = "right" }

---Reads a direction as someone typed it, in any letter case.
---@param value any
---@param what string what to call it in the error
---@return skulk.DirectionName
function compass.check(value, what)
  local typed = tostring(value):lower():match("^%s*(.-)%s*$")
  for _, name in ipairs(compass.names) do
    if name == typed then return name end
  end
  error(('%s must be "up", "down", "left" or "right", not %s'):format(what, tostring(value)), 2)
end

---Splits an offset into how far ahead it lies, and how far to the right.
---@param name skulk.DirectionName
---@param dx number
---@param dy number
---@return number ahead
---@return number aside
function compass.split(name, dx, dy)
  local way = compass[name]
  return dx * way.x + dy * way.y, dy * way.x - dx * way.y
end

return compass
