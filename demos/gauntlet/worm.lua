-- A worm that leaps to and fro. Only its head has a script: the segments trail behind on hinges.

---@type skulk.Definition
return {
  params = { segments = 8 },
  tags = { "worm" },
  body = { radius = 11, mass = 4, friction = 1, ignores = { "worm" } },
  on = { bump = require "strike" },
  initial = "leap",
  states = {
    leap = function(self)
      local ahead = self
      for i = 1, self.params.segments do
        local segment = world:spawn("segment", { x = self.home_x - 13 * i, y = self.home_y })
        segment:pivot(ahead)
        if i > 1 then segment:rotary_limit(ahead, { min = -0.7, max = 0.7 }) end
        ahead = segment
      end
      while true do
        self:wait(1.4)
        self:impulse(self:position() < self.home_x + 40 and 1100 or -1100, -2500)
      end
    end,
  },
}
