-- An axe that hangs from its position. A weak motor, turned about at each end, keeps it swinging.

local BLADE = { { -26, -15 }, { 0, -4 }, { 26, -15 }, { 30, 0 }, { 26, 15 }, { 0, 4 }, { -26, 15 }, { -30, 0 } }

---@type skulk.Definition
return {
  params = { reach = 1 },
  tags = { "weapon" },
  body = {
    shapes = { { w = 3, h = 140, offset = { 0, 70 } }, { points = BLADE, offset = { 0, 145 } } },
    rotation = true, mass = 40, ignores = { "wall", "weapon" },
  },
  on = { bump = require "strike" },
  initial = "swing",
  states = {
    swing = function(self)
      local hook = { self.home_x, self.home_y }
      self:face(self.params.reach)
      self:pivot(hook)
      self:rotary_limit(hook, { min = -1.1, max = 1.1 })
      while true do
        local way = self:facing() > 0 and -1 or 1
        local motor = self:motor(hook, { rate = 9 * way, max_force = 1e5 })
        repeat self:wait(0.1) until self:facing() * way > 0 and self:angular_velocity() * way <= 0
        self:remove_joint(motor --[[@as integer]])
      end
    end,
  },
}
