-- A flier: gravity leaves it alone, so it steers and finds its way as if seen from above.

---@type skulk.Definition
return {
  params = { speed = 50, dive_speed = 120 },
  tags = { "enemy", "harmful" },
  body = { radius = 5, gravity = false, solid = false, collides = { "wall" } },
  sensors = { eyes = { radius = 70, sight = true, tag = "player" } },
  initial = "circle",
  states = {
    circle = {
      on = { ["eyes.stay"] = "dive" },
      run = function(self)
        self:steer { orbit = { self.home_x, self.home_y }, distance = 20, speed = self.params.speed }
      end,
    },
    dive = function(self, miner)
      local x, y = miner:position()
      self:telegraph { length = self:distance_to(x, y), width = 6, facing = self:angle_to(x, y), seconds = 0.5 }
      self:emit("screech")
      self:wait(0.5)
      self:move_to(x, y, self.params.dive_speed)
      self:navigate_to(self.home_x, self.home_y, self.params.speed)
      self:wait(1)
      return "circle"
    end,
  },
}
