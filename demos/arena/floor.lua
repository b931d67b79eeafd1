-- The arena: its size, its gates, the Warden's bar, and the marks that say where a blow will land.
local floor = { w = 640, h = 400 }

---Shows a shape until its variable is closed, as it is however its state ends.
---@param actor skulk.Actor
---@param shape table
---@return table mark
function floor.mark(actor, shape)
  local name = "decor.mark" .. actor.id
  shape.color, shape.alpha = "red", 0.28
  world:show(name, { shape })
  return setmetatable({}, { __close = function() world:show(name, nil) end })
end

---The wedge in front of an actor.
---@param actor skulk.Actor
---@param reach number
---@param width number in radians
---@return table shape
function floor.wedge(actor, reach, width)
  local x, y = actor:position()
  local points = { { 0, 0 } }
  for i = -6, 6 do
    local angle = actor:facing() + width * i / 12
    points[#points + 1] = { math.cos(angle) * reach, math.sin(angle) * reach }
  end
  return { kind = "polygon", x = x, y = y, points = points }
end

---The point so far in front of an actor.
---@param actor skulk.Actor
---@param distance number
---@return number x
---@return number y
function floor.ahead(actor, distance)
  local x, y = actor:position()
  return x + math.cos(actor:facing()) * distance, y + math.sin(actor:facing()) * distance
end

---The lane in front of an actor, as far as it could run.
---@param actor skulk.Actor
---@return table shape
function floor.lane(actor)
  local width = actor:size()
  local length = actor:clearance(actor:facing(), floor.w) + width / 2
  return { kind = "line", points = { { actor:position() }, { floor.ahead(actor, length) } }, width = width + 16 }
end

---@param left number from 0 to 1
function floor.show_health(left)
  world:show("hud.boss", left > 0 and { text = "The Warden", bar = left, color = "orange", at = "top" })
end

---Where the nth minion of a wave comes in.
---@param n integer
---@return skulk.SpawnOptions
function floor.gate(n)
  local side = n % 2 == 0 and -1 or 1
  return { x = floor.w / 2 + side * (floor.w / 2 - 30), y = floor.h / 2, facing = side > 0 and math.pi or 0 }
end

return floor
