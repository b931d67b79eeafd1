-- A player for trying enemies out. It walks as the inputs left, right, up and down say. Under gravity it runs, jumps
-- with up or action, and drops through a one-way ledge with down.
local buttons = require "skulk.buttons"

---@type skulk.Definition
return {
  params = { speed = 110, radius = 8, jump = 72 },
  tags = { "player" },
  body = function(params) return { radius = params.radius, walker = { jump = params.jump } } end,
  initial = "play",
  states = {
    play = function(self)
      while true do
        if select(2, world:gravity()) * self:gravity() == 0 then
          buttons.walk(self, self.params.speed)
        else
          buttons.run(self, self.params.speed, self.params.jump)
        end
        self:wait_tick()
      end
    end,
  },
}
