-- You. Taking every coin wins, and three bites lose.
local buttons = require "skulk.buttons"
local health = require "skulk.health"

---@param self skulk.Actor
local function show_hud(self)
  local hearts, coins = self.mem.health, self.mem.coins
  world:show("hud", {
    { icon = "heart", count = hearts.now, of = hearts.max, color = "red", at = "top_right" },
    { icon = "coin", count = coins, of = coins + #world:tagged("coin"), color = "yellow", at = "top" },
  })
end

---@param self skulk.Actor
---@param coin skulk.Actor
local function take(self, coin)
  coin:despawn()
  self.mem.coins = self.mem.coins + 1
  self:emit("coin")
  show_hud(self)
  if #world:tagged("coin") == 0 then world:broadcast("win", "Every coin is yours") end
end

---@type skulk.Definition
return {
  params = { speed = 90 },
  mem = { health = health.new(3, { grace = 1, despawn = false }), coins = 0 },
  tags = { "player" },
  body = { radius = 6 },
  sensors = {
    hands = { radius = 6, tag = "coin" },
    sword = { radius = 12, offset = { 12, 0 }, turns = true, tag = "enemy", enabled = false },
  },
  on = {
    ["hands.enter"] = take,
    struck = function(self, blow) health.damage(self, blow.data.damage, blow.source) end,
    hurt = function(self)
      self:emit("ouch")
      show_hud(self)
    end,
    died = "dead",
    win = "safe",
  },
  initial = "stand",
  states = {
    stand = function(self)
      show_hud(self)
      while not buttons.pressed(self, "action") do
        buttons.walk(self, self.params.speed)
        self:wait_tick()
      end
      return "slash"
    end,
    slash = function(self)
      self:emit("slash")
      self:telegraph { radius = 24, angle = 2, seconds = 0.2, color = "white" }
      self:strike("sword", 0.2, { damage = 1 })
      return "stand"
    end,
    dead = function(self)
      self:remove_tag("player")
      self:set_sensor("hands", false)
      self:emit("ouch")
      show_hud(self)
      world:broadcast("lose", "Bitten once too often")
    end,
    safe = function(self) self:remove_tag("player") end,
  },
}
