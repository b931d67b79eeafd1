-- A hopper paces its platform. When it sees a player it crouches, and leaps at where he stood.
-- Change something and save while `skulk play` runs: the hoppers take the new code where they stand.

---@type skulk.Definition
return {
  params = { speed = 25, leap_speed = 130, wind_up = 0.6, rest = 1 }, -- the map's properties override these
  tags = { "enemy" },
  body = { w = 12, h = 12, walker = { jump = 48 }, collides = { "wall" } },
  sensors = { eyes = { w = 140, h = 40, sight = true, tag = "player" } },
  on = { stomped = "squashed" },
  initial = "pace",
  states = {
    pace = {
      on = { ["eyes.stay"] = "crouch" },
      run = function(self)
        while true do
          for _, side in ipairs { -1, 1 } do
            self:walk(side, self.params.speed) -- as far as a ledge or a wall
            self:wait(0.5)
          end
        end
      end,
    },
    crouch = function(self, player)
      local x = player:position()
      self:face(x < self:position() and math.pi or 0)
      self:emit("croak")
      self:wait(self.params.wind_up) -- time to step aside
      return "leap", x
    end,
    leap = function(self, x)
      local _, y = self:position()
      self:jump_to(x, y, self.params.leap_speed)
      return "rest"
    end,
    rest = function(self)
      self:wait(self.params.rest)
      return "pace"
    end,
    squashed = function(self)
      self:emit("squash")
      self:wait(0.5)
      self:despawn()
    end,
  },
}
