-- The player. He commands only his run, and leaves up and down to physics.
local buttons = require "skulk.buttons"
local health = require "skulk.health"

---@param self skulk.Actor
local function show_hearts(self)
  local points = self.mem.health
  world:show("hud", { icon = "heart", count = points.now, of = points.max, color = "red", at = "top_right" })
end

---@type skulk.Definition
return {
  params = { speed = 170, jump = 400 },
  mem = { health = health.new(4, { grace = 1, despawn = false }) },
  tags = { "player" },
  body = { radius = 10 },
  initial = "run",
  states = {
    run = {
      on = { hurt = show_hearts, died = "dead", win = "safe" },
      run = function(self)
        show_hearts(self)
        while true do
          self:set_velocity((world:input("right") - world:input("left")) * self.params.speed, nil)
          if buttons.pressed(self, "action") and self:clearance(math.pi / 2, 2) < 2 then
            self:impulse(0, -self.params.jump)
          end
          if buttons.pressed(self, "action3") then world:gravity(0, select(2, world:gravity()) > 300 and 300 or 900) end
          self:wait_tick()
        end
      end,
    },
    dead = function(self)
      show_hearts(self)
      world:broadcast("lose", "Struck down")
    end,
    safe = {},
  },
}
