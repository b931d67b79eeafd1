-- A side-view enemy. It paces its platform, and chases a player across others, jumping if it can.

---@type skulk.Definition
return {
  params = { speed = 40, chase_speed = 90, jump = 72, sense_radius = 128, wait_time = 0.5, w = 14, h = 20 },
  tags = { "enemy" },
  body = function(params) return { w = params.w, h = params.h, walker = { jump = params.jump } } end,
  sensors = function(params)
    local radius = params.sense_radius
    return { eyes = radius > 0 and { radius = radius, lose_radius = 2 * radius, grace = 1, tag = "player" } }
  end,
  initial = "patrol",
  states = {
    patrol = {
      on = { ["eyes.stay"] = "chase" },
      run = function(self)
        local way = math.cos(self:facing()) < 0 and -1 or 1
        while true do
          self:walk(way, self.params.speed)
          self:wait(self.params.wait_time)
          way = -way
        end
      end,
    },

    chase = {
      on = { ["eyes.exit"] = function(self, other) return other == self.arg and "patrol" or nil end },
      run = function(self, player)
        while player:alive() do
          -- One whom it cannot reach, it waits beneath.
          if self:pursue(player, self.params.chase_speed, { navigate = true, nearest = true }) then
            self:emit("caught", player)
          end
          self:wait(self.params.wait_time)
        end
        return "patrol"
      end,
    },
  },
}
