-- A sentry paces to and fro. It chases a player whom it sees, winds up, and bites.
-- Change something and save while `skulk play` runs: the sentries take the new code where they stand.
local health = require "skulk.health"

---@type skulk.Definition
return {
  params = { speed = 30, chase_speed = 60, beat = 40, wind_up = 0.4 }, -- the map's properties override these
  mem = { health = health.new(2) },
  tags = { "enemy" },
  body = { radius = 7 },
  sensors = {
    eyes = { radius = 80, lose_radius = 120, grace = 1, sight = true, tag = "player" },
    jaws = { radius = 8, offset = { 10, 0 }, turns = true, tag = "player", enabled = false },
  },
  on = {
    struck = function(self, blow)
      self:emit("hit")
      health.damage(self, blow.data.damage, blow.source)
      return "reel", blow.source
    end,
  },
  initial = "pace",
  states = {
    pace = {
      on = { ["eyes.stay"] = "chase" },
      run = function(self)
        while true do
          for _, side in ipairs { -1, 1 } do
            self:navigate_to(self.home_x + self.params.beat * side, self.home_y, self.params.speed)
            self:wait(1)
          end
        end
      end,
    },
    chase = {
      on = { ["eyes.exit"] = "pace" },
      run = function(self, player)
        if self:pursue(player, self.params.chase_speed, { navigate = true }) then return "bite", player end
        self:wait(0.5)
        return "pace"
      end,
    },
    bite = function(self, player)
      self:face(self:angle_to(player))
      self:emit("growl")
      self:telegraph { radius = 18, angle = 2, seconds = self.params.wind_up }
      self:wait(self.params.wind_up) -- time to step back, or to strike first
      self:strike("jaws", 0.1, { damage = 1 })
      self:wait(0.5)
      return "pace"
    end,
    reel = function(self, attacker)
      local away = attacker:angle_to(self)
      self:impulse(200 * math.cos(away), 200 * math.sin(away))
      self:wait(0.4)
      return "pace"
    end,
  },
}
