-- A player for trying enemies out: it walks as the inputs left, right, up and down say.
local buttons = require "skulk.buttons"

---@type skulk.Definition
return {
  params = { speed = 110, radius = 8 },
  tags = { "player" },
  body = function(params) return { radius = params.radius } end,
  initial = "play",
  states = {
    play = function(self)
      while true do
        buttons.walk(self, self.params.speed)
        self:wait_tick()
      end
    end,
  },
}
