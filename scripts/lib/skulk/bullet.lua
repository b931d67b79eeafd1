-- What skulk.bullets fires: it flies straight until it meets its target, a wall or the end of its life.

local health = require("skulk.health")

---@type skulk.Definition
return {
  params = { angle = 0, speed = 200, radius = 3, damage = 1, life = 5, hits = "player", source = false },
  tags = { "bullet" },
  body = function(params)
    return { radius = params.radius, solid = false, gravity = false, collides = { "wall" } }
  end,
  sensors = function(params) return { tip = { radius = params.radius, tag = params.hits } } end,
  initial = "fly",
  states = {
    fly = {
      on = {
        bump = function(self) self:despawn() end,
        ["tip.enter"] = function(self, other)
          local source = self.params.source or nil
          if other == source or not other:alive() then return end
          other:send("shot", { damage = self.params.damage, source = source, angle = self.params.angle })
          health.damage(other, self.params.damage, source)
          self:despawn()
        end,
      },
      run = function(self)
        local angle, speed = self.params.angle, self.params.speed
        self:face(angle)
        self:set_velocity(math.cos(angle) * speed, math.sin(angle) * speed)
        self:wait(self.params.life, "life")
        self:despawn()
      end,
    },
  },
}
