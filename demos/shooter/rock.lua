-- A falling rock. The bigger it is, the more hits it takes.
local space = require "space"

---@type skulk.Definition
return {
  params = { radius = 14 },
  mem = { hits = 0 },
  tags = { "hazard", "target" },
  body = function(params) return { radius = params.radius, type = "kinematic", solid = false } end,
  on = {
    hit = function(self)
      self.mem.hits = self.mem.hits + 1
      self:emit("view.flash")
      if self.mem.hits * 6 >= self.params.radius then space.destroy(self, 20) end
    end,
  },
  initial = "fall",
  states = {
    fall = function(self)
      self:face(self:random(0, 2 * math.pi))
      self:set_velocity(self:random(-20, 20), self:random(70, 140))
      while true do
        self:wait_tick()
        self:face(self:facing() + 20 / self.params.radius * world:dt() * self:time_scale())
      end
    end,
  },
}
