-- A cloud to hide in: a wall that stops nobody, and that sight does not pass.

---@type skulk.Definition
return {
  params = { radius = 40, seconds = 4 },
  tags = { "smoke" },
  body = function(params) return { radius = params.radius, type = "static", solid = false } end,
  initial = "hang",
  states = {
    hang = {
      enter = function(self)
        local radius = self.params.radius
        self.mem.wall =
          world:wall { x = self.home_x, y = self.home_y, radius = radius, blocks = "nobody", transparent = false }
        self:emit("view.burst", { color = "white", size = radius })
        self:set_timer("clear", self.params.seconds)
      end,
      run = function(self)
        while self:timer_left("clear") > 0 do
          self:show("alpha", math.min(1, 0.3 + self:timer_left("clear")))
          self:wait(0.1)
        end
        self:despawn()
      end,
      exit = function(self) world:remove_wall(self.mem.wall) end,
    },
  },
}
