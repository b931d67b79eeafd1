-- What a blow does to whoever it strikes. Its data is { damage, push }.
local health = require "skulk.health"

local blows = {}

---For `on.struck`.
---@param self skulk.Actor
---@param blow { source: skulk.Actor, data: { damage: number, push: number } }
function blows.take(self, blow)
  if health.damage(self, blow.data.damage, blow.source) == 0 then return end
  local away = blow.source:angle_to(self)
  self:impulse(math.cos(away) * blow.data.push, math.sin(away) * blow.data.push)
  self:emit("view.flash")
  self:emit("view.sound", "art/hit.wav")
end

---For an attack's `exit`, so that its animation ends however it does.
---@param self skulk.Actor
function blows.recover(self) self:show("animation", nil) end

---Whether an attacker stands in front of an actor.
---@param actor skulk.Actor
---@param attacker skulk.Actor
---@return boolean
function blows.from_the_front(actor, attacker) return math.cos(actor:angle_to(attacker) - actor:facing()) > 0.2 end

return blows
