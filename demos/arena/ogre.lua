-- A big, slow imp, with two more and a heart inside it.
local health = require "skulk.health"

---@type skulk.Definition
return {
  extends = "imp",
  params = { speed = 55, radius = 13, wind_up = 0.8 },
  mem = { health = health.new(4, { despawn = false }) },
  states = {
    die = function(self, death)
      local x, y = self:position()
      if type(death) == "table" then
        world:spawn("heart", { x = x, y = y })
        world:spawn("imp", { x = x - 7, y = y })
        world:spawn("imp", { x = x + 7, y = y })
      end
      self:inherited()
    end,
  },
}
