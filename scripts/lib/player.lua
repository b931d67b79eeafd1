-- A player for trying enemies out: it walks as the inputs left, right, up and down say.

---@type skulk.Definition
return {
  params = { speed = 110, radius = 8 },
  tags = { "player" },
  body = function(params) return { radius = params.radius } end,
  initial = "play",
  states = {
    play = function(self)
      while true do
        local x = world:input("right") - world:input("left")
        local y = world:input("down") - world:input("up")
        local scale = self.params.speed / math.max(1, math.sqrt(x * x + y * y))
        self:set_velocity(x * scale, y * scale)
        if x ~= 0 or y ~= 0 then self:face(math.atan(y, x)) end
        self:wait_tick()
      end
    end,
  },
}
