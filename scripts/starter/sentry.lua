-- A sentry paces to and fro, and chases a player who comes near.
-- Change something and save while `skulk play scene.lua` runs: the sentries take the new code where they stand.
return {
  params = { speed = 40, rest = 2, beat = 64 }, -- defaults; a spawn overrides them
  tags = { "enemy" },
  body = { radius = 8 },
  sensors = { eyes = { radius = 96, tag = "player" } },
  initial = "pace",
  states = {
    pace = {
      on = { ["eyes.stay"] = "chase" },
      run = function(self)
        while true do
          for _, side in ipairs { -1, 1 } do
            self:move_to(self.home_x + self.params.beat * side, self.home_y, self.params.speed)
            self:wait(self.params.rest)
          end
        end
      end,
    },
    chase = {
      on = { ["eyes.exit"] = function(self, other) return other == self.arg and "pace" or nil end },
      run = function(self, player)
        self:emit("alarm")
        while true do
          if self:pursue(player, self.params.speed * 1.5) then self:emit("bite") end
          self:wait(0.5)
        end
      end,
    },
  },
}
