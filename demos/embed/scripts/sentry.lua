-- Paces until it sees the player, then closes in and strikes. The host animates the swing and keeps the health.
return {
  params = { speed = 45 },
  mem = { side = 1 },
  tags = { "enemy" },
  body = { radius = 12 },
  sensors = { eyes = { radius = 130, tag = "player", sight = true } },
  initial = "pace",
  states = {
    pace = {
      on = { ["eyes.stay"] = "chase" },
      enter = function(self) self.mem.side = -self.mem.side end,
      run = function(self)
        self:move_to(self.home_x + 80 * self.mem.side, self.home_y, self.params.speed)
        self:wait(1)
        return "pace"
      end,
    },
    chase = {
      on = { ["eyes.exit"] = "pace" },
      enter = function(self) self:emit("alarm") end,
      run = function(self, player)
        while true do
          if self:pursue(player, self.params.speed * 2) then
            self:perform("swing") -- sleeps until the host says that the swing has ended
            if self:distance_to(player) < 40 then world:call("hurt", 10) end
          end
          self:wait(0.5)
        end
      end,
    },
  },
}
