-- What an ogre leaves.
local health = require "skulk.health"

---@type skulk.Definition
return {
  tags = { "heart" },
  sensors = { touch = { radius = 10, tag = "player" } },
  on = {
    ["touch.stay"] = function(self, hero)
      if health.heal(hero, 2) == 0 then return end
      hero:send("healed")
      self:despawn()
    end,
  },
}
