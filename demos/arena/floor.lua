-- The arena: its size, its gates, and the Warden's bar.
local floor = { w = 640, h = 400 }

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
---@param seconds number
---@return skulk.Telegraph
function floor.lane(actor, seconds)
  local width = actor:size()
  return { length = actor:clearance(actor:facing(), floor.w) + width / 2, width = width + 16, seconds = seconds }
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
