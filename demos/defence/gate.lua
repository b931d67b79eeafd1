-- The flag at the end of both roads. Each mob that reaches it costs a life.
local rules = require "rules"

---@type skulk.Definition
return {
  body = { radius = 12, type = "static", solid = false },
  sensors = { yard = { radius = 4, tag = "enemy" } },
  on = {
    ["yard.stay"] = function(self, mob)
      if mob.state ~= "stopped" then return end
      mob:despawn()
      world.mem.lives = math.max(0, world.mem.lives - 1)
      rules.show_score()
      self:emit("view.ring", { color = "red", size = 40 })
      self:emit("view.shake")
      if world.mem.lives == 0 then world:broadcast("overrun") end
    end,
  },
}
