-- A ship's bullet. Unlike the mothership's it is an actor, so that the pilot can shoot it down.

---@type skulk.Definition
return {
  params = { angle = 0, speed = 120, source = false },
  tags = { "hazard", "target" },
  body = { radius = 3, type = "kinematic", solid = false },
  on = { hit = function(self) self:despawn() end },
  initial = "fly",
  states = {
    fly = function(self)
      local angle, speed = self.params.angle, self.params.speed
      self:set_velocity(math.cos(angle) * speed, math.sin(angle) * speed)
    end,
  },
}
