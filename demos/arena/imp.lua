-- The Warden's minion. Imps ring the hero, and only two at a time go for him.
local blows = require "blows"
local floor = require "floor"
local health = require "skulk.health"
local tokens = require "skulk.tokens"

---@type skulk.Definition
return {
  params = { speed = 85, radius = 7, wind_up = 0.5 },
  mem = { health = health.new(2, { despawn = false }) },
  tags = { "enemy", "minion" },
  body = function(params) return { radius = params.radius } end,
  sensors = function(params) return { teeth = { radius = params.radius + 4, tag = "player", enabled = false } } end,
  on = { struck = blows.take, hurt = function(self) self:pause(0.3) end, died = "die", win = "die", lose = "gloat" },
  initial = "hunt",
  states = {
    hunt = { exit = blows.recover, run = function(self)
      local hero, speed = world:find("hero") --[[@as skulk.Actor]], self.params.speed
      self:start(self.steer, { orbit = hero, distance = 110, speed = speed, avoid = true })
      self:wait(self:random(1, 2))
      local _ <close> = tokens.take(self, "imps", 2)
      self:pursue(hero, speed * 1.3, { navigate = true, within = 44, timeout = 3 })
      self:face(self:angle_to(hero))
      self:telegraph { length = 60, width = 2 * self.params.radius, seconds = self.params.wind_up, color = "pink" }
      self:show("animation", "wind_up")
      if self:await({ "hurt", "bump" }, self.params.wind_up) then return "hunt" end -- which spoils its bite
      local x, y = floor.ahead(self, 60)
      self:show("animation", "bite")
      self:start(self.move_to, x, y, 260)
      self:strike("teeth", 0.25, { damage = 1, push = 200 })
      return "hunt"
    end },
    gloat = {},
    die = function(self)
      local x, y = self:position()
      world:emit("view.burst", { x = x, y = y, color = "pink" })
      self:despawn()
    end,
  },
}
