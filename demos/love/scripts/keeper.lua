-- The player. The game moves him, and tells him when to shove.

---@type skulk.Definition
return {
  params = { push = 420 },
  tags = { "player" },
  body = { type = "host", radius = 10 },
  sensors = { arms = { radius = 44, tag = "enemy" } },
  initial = "ready",
  states = {
    ready = { on = { shove = "shoving" } },
    shoving = function(self)
      for _, enemy in ipairs(self:sensed("arms")) do
        local angle = self:angle_to(enemy)
        enemy:impulse(self.params.push * math.cos(angle), self.params.push * math.sin(angle))
      end
      self:wait(0.6)
      return "ready"
    end,
  },
}
