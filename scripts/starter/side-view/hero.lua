-- You. Reaching the flag wins, and three hits lose. Land on a hopper to squash it.
local buttons = require "skulk.buttons"
local health = require "skulk.health"

---@param self skulk.Actor
local function show_hud(self)
  local hearts = self.mem.health
  world:show("hud", { icon = "heart", count = hearts.now, of = hearts.max, color = "red", at = "top_right" })
end

---@param self skulk.Actor
---@param enemy skulk.Actor
---@return string? state
---@return integer? away
local function meet(self, enemy)
  local x, y = self:position()
  local enemy_x, enemy_y = enemy:position()
  if y < enemy_y - 6 then
    enemy:remove_tag("enemy")
    enemy:send("stomped")
    self:set_velocity(nil, -240)
  elseif health.damage(self, 1, enemy) > 0 then
    return "reel", x < enemy_x and -1 or 1
  end
end

---@type skulk.Definition
return {
  params = { speed = 100, jump = 56 },
  mem = { health = health.new(3, { grace = 1.5, despawn = false }) },
  tags = { "player" },
  body = function(params) return { w = 10, h = 16, walker = { jump = params.jump } } end,
  sensors = { skin = { w = 10, h = 16, tag = "enemy" }, hands = { w = 10, h = 16, tag = "goal" } },
  on = { died = "dead" },
  initial = "play",
  states = {
    play = {
      on = { ["skin.stay"] = meet, ["hands.stay"] = "safe" },
      run = function(self)
        show_hud(self)
        while true do
          buttons.run(self, self.params.speed, self.params.jump)
          self:show("animation", not self:grounded() and "jump" or nil)
          self:wait_tick()
        end
      end,
      exit = function(self) self:show("animation", nil) end,
    },
    reel = function(self, away)
      self:emit("ouch")
      show_hud(self)
      self:set_velocity(90 * away, -180)
      self:await("land", 1)
      return "play"
    end,
    dead = function(self)
      self:remove_tag("player")
      show_hud(self)
      world:broadcast("lose", "Hopped on once too often")
    end,
    safe = function(self)
      self:remove_tag("player")
      world:broadcast("win", "You made it")
    end,
  },
}
