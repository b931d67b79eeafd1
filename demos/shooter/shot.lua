-- The pilot's shot. A bundled ship knows nothing of being hit, so the shot destroys it; other targets are told.
local space = require "space"

---@type skulk.Definition
return {
  tags = { "bullet" }, -- which is what a wary ship evades
  body = { radius = 3, type = "kinematic", solid = false },
  sensors = { tip = { radius = 5, tag = "target" } },
  on = {
    ["tip.enter"] = function(self, target)
      if not target:alive() then return end
      if target.type == "ship" then
        space.destroy(target, 100)
      else
        target:send("hit")
      end
      self:despawn()
    end,
  },
  initial = "fly",
  states = {
    fly = function(self)
      self:face(-math.pi / 2)
      self:set_velocity(0, -520)
      self:wait((self.home_y - space.top) / 520, "range")
      self:despawn()
    end,
  },
}
