-- An enemy's bullet. It sets its course once, and costs no Lua after that.

---@type skulk.Definition
return {
  params = { angle = 0, speed = 120, source = false },
  tags = { "hazard" },
  body = { radius = 3, type = "kinematic", solid = false },
  initial = "fly",
  states = {
    fly = function(self)
      local angle, speed = self.params.angle, self.params.speed
      self:set_velocity(math.cos(angle) * speed, math.sin(angle) * speed)
    end,
  },
}
