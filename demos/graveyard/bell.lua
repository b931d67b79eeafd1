-- Tolls three times when the player touches it, which brings zombies from far around.

---@type skulk.Definition
return {
  params = { tolls = 3, noise = 420 },
  mem = { tolled = 0 },
  tags = { "bell" },
  body = { radius = 12, type = "static", solid = false },
  sensors = { rope = { radius = 14, tag = "player" } },
  initial = "silent",
  states = {
    silent = { on = { ["rope.enter"] = "rung" } },
    rung = {
      enter = function() world:broadcast("bell") end,
      run = function(self)
        while self.mem.tolled < self.params.tolls do
          self:wait(self.mem.tolled == 0 and 0 or 1, "swing")
          self.mem.tolled = self.mem.tolled + 1
          world:noise(self.home_x, self.home_y, self.params.noise)
          self:emit("view.ring", { size = self.params.noise, color = "yellow", seconds = 1 })
        end
      end,
    },
  },
}
