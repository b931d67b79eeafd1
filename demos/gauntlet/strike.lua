-- Damage by impact, for a weapon's "bump".
local health = require "skulk.health"

local HARMLESS = 60

---@param self skulk.Actor
---@param bump skulk.Bump
return function(self, bump)
  local victim = bump.other
  if not victim or bump.impulse < HARMLESS or health.damage(victim, 1, self) == 0 then return end
  world:emit("view.burst", { x = bump.x, y = bump.y, color = "red" })
  victim:impulse(-bump.nx * bump.impulse, -150)
end
