-- Flies until it drops or hits a wall. Zombies that hear it land go to look.

---@type skulk.Definition
return {
  params = { angle = 0, speed = 320, seconds = 0.55, noise = 190 },
  body = { radius = 3, solid = false, collides = { "wall" } },
  initial = "fly",
  states = {
    fly = {
      on = { bump = "land" },
      run = function(self)
        local params = self.params
        self:set_velocity(params.speed * math.cos(params.angle), params.speed * math.sin(params.angle))
        self:wait(params.seconds, "flight")
        return "land"
      end,
    },
    land = function(self)
      local x, y = self:position()
      world:noise(x, y, self.params.noise)
      world:emit("view.ring", { x = x, y = y, size = self.params.noise, color = "silver", seconds = 0.6 })
      self:despawn()
    end,
  },
}
