-- A tower-defence walker. It goes where its route's markers point, or along a drawn line, and stops at the end.
local trail = require "skulk.trail"

---@type skulk.Definition
return {
  params = { speed = 60, route = "route1", radius = 8 },
  tags = { "enemy" },
  body = function(params) return { radius = params.radius, type = "kinematic", solid = false } end,
  initial = "march",
  states = {
    march = {
      -- Reading all the markers now lets it take each corner exactly, however fast it goes. It keeps that route
      -- whatever becomes of them, also when an edit of its speed makes `run` start again.
      enter = function(self)
        self.mem.route = trail.find(self.params.route, self.home_x, self.home_y, self.params.radius)
      end,
      run = function(self)
        repeat
          local arrived = self:follow(self.mem.route, self.params.speed)
        until arrived
        return "stopped"
      end,
    },

    stopped = {
      enter = function(self) self:emit("arrived") end,
    },
  },
}
