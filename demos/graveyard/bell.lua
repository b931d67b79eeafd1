-- Tolls three times when the player touches it, which brings zombies from far around.

---@type skulk.Definition
return {
  params = { tolls = 3, noise = 420 },
  tags = { "bell" },
  body = { radius = 12, type = "static", solid = false },
  sensors = { rope = { radius = 14, tag = "player" } },
  initial = "silent",
  states = {
    silent = { on = { ["rope.enter"] = "rung" } },
    rung = {
      enter = function() world:broadcast("bell") end,
      run = function(self)
        for _ = 1, self.params.tolls do
          world:noise(self.home_x, self.home_y, self.params.noise)
          self:emit("view.ring", { size = self.params.noise, color = "yellow", seconds = 1 })
          self:wait(1)
        end
      end,
    },
  },
}
