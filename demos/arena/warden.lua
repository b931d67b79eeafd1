-- The Warden. He duels; then hides behind a shield, frost and minions; then goes berserk.
local blows = require "blows"
local bullets = require "skulk.bullets"
local chance = require "skulk.chance"
local floor = require "floor"
local health = require "skulk.health"
local waves = require "skulk.waves"

local BLOW, HEAVY = { damage = 1, push = 380 }, { damage = 2, push = 600 }

---@return skulk.Actor
local function hero() return world:find("hero") --[[@as skulk.Actor]] end

local guard = health.defence("guard", function(self, amount, source)
  if self:in_state("dazed") then return amount * 2 end
  if self:in_state("roar") or self:in_state("siege") and source and blows.from_the_front(self, source) then
    self:emit("clang")
    return false
  end
end)

---Every sixth hit staggers him, and every third of his health is a phase.
---@type skulk.Action
local function hurt(self)
  local left = health.fraction(self)
  floor.show_health(left)
  self.mem.hits = self.mem.hits + 1
  local phase = left <= 1 / 3 and "frenzy" or left <= 2 / 3 and "siege" or "duel"
  if phase ~= self.mem.phase then return "roar", phase end
  if self.mem.hits % 6 == 0 and not self:in_state("dazed") then return "stagger" end
end

---Three cuts, each a step nearer. A stagger does not make him forget which is next.
---@type skulk.State
local combo = { exit = blows.recover, run = function(self)
  for _, wind_up in ipairs { 0.7, 0.5, 0.9 } do
    self:face(self:angle_to(hero()))
    self:telegraph { radius = 82, angle = 1.9, seconds = wind_up }
    self:show("animation", "wind_up")
    self:emit("wind_up")
    self:wait(wind_up)
    self:show("animation", "cut")
    self:emit("cut")
    self:strike("blade", 0.1, BLOW)
    self:pursue(hero(), 190, { within = 50, timeout = 0.25 })
  end
  self:wait(0.9)
  return "stalk"
end }

---@type skulk.State
local charge = {
  on = { bump = function(_, bump) return bump.impulse > 5000 and bump.other ~= hero() and "dazed" end },
  exit = blows.recover,
  run = function(self)
    self:face(self:angle_to(hero()))
    self:telegraph(floor.lane(self, 0.9))
    self:show("animation", "brace")
    self:emit("wind_up")
    self:set_range("bulk", 30)
    self:wait(0.9)
    self:show("animation", "rush")
    local x, y = floor.ahead(self, floor.w)
    self:start(self.move_to, x, y, 420)
    self:strike("bulk", 1.2, HEAVY)
    return "stalk"
  end,
}

---@type skulk.Action
local function dazed(self)
  self:emit("slam")
  self:wait(2.2)
  return "stalk"
end

---@type skulk.Definition
return {
  params = { speed = 70 },
  mem = { health = health.new(150, { defence = guard, despawn = false }), hits = 0, phase = "duel" },
  tags = { "enemy" },
  body = { radius = 22, mass = 40 },
  sensors = {
    blade = { radius = 74, angle = 1.9, tag = "player", enabled = false },
    bulk = { radius = 30, tag = "player", enabled = false },
  },
  on = { struck = blows.take, hurt = hurt, died = "fall", lose = "gloat" },
  initial = "duel",
  states = {
    duel = { initial = "stalk", states = { combo = combo, charge = charge, dazed = dazed,
      stalk = function(self)
        local close = self:pursue(hero(), self.params.speed, { navigate = true, within = 70, timeout = 2 })
        return chance.weighted { combo = close and 4 or 0, charge = 1 }
      end,
    } },

    siege = {
      enter = function(self) world:spawn("shield"):attach(self, { offset = { 28, 0 }, turns = true }) end,
      exit = function(self) for _, part in ipairs(self:parts()) do part:despawn() end end,
      on = { death = function(_, death) return death.actor.type == "ogre" and "siege.dazed" end },
      run = function(self)
        health.watch(self, "minion")
        while true do
          waves.run(self, {
            { type = "imp", count = 3, every = 0.6, spawn = floor.gate, clear = false },
            { type = "ogre", delay = 2, spawn = floor.gate, descendants = "minion" },
          })
          self:wait(12)
        end
      end,
      initial = "stalk",
      states = { combo = combo, dazed = dazed,
        stalk = function(self)
          self:face(self:angle_to(hero()))
          self:navigate_to(floor.w / 2, floor.h / 2, self.params.speed, { face = false, within = 40, timeout = 1.5 })
          self:wait(1.2)
          return chance.best { combo = self:distance_to(hero()) < 90 and self:random(0, 2), frost = 1 }
        end,
        frost = function(self)
          self:emit("frost")
          self:wait(0.8)
          for ring = 1, 3 do
            bullets.ring(self, { count = 14, angle = ring * 0.22, speed = 110, offset = 36, radius = 4, damage = 0 })
            self:wait(0.6)
          end
          return "stalk"
        end,
      },
    },

    frenzy = {
      enter = function(self) self:set_time_scale("rage", 1.3) self:set_size(52) end,
      initial = "stalk",
      states = { combo = combo, charge = charge, dazed = dazed,
        stalk = function(self)
          local close = self:pursue(hero(), self.params.speed, { navigate = true, within = 70, timeout = 1.2 })
          return chance.weighted { combo = close and 3 or 0, whirl = close and 2 or 0, leap = 2, charge = 1 }
        end,
        whirl = function(self)
          self:telegraph { radius = 52 }
          self:wait(0.7)
          self:set_range("bulk", 44)
          self:start(self.pursue, hero(), 85, { navigate = true })
          self:after(3.2, function() return "dazed" end)
          while true do
            self:emit("cut")
            self:strike("bulk", 0.4, BLOW)
          end
        end,
        leap = { exit = function(self) self:set_solid(true) end, run = function(self)
          local x, y = world:nearest_free({ radius = 26 }, hero():position())
          if not (x and y) then return "stalk" end
          self:telegraph { x = x, y = y, radius = 80, seconds = 1.3 }
          self:set_solid(false)
          self:move_to(x, y, self:distance_to(x, y) / 1.3)
          self:set_range("bulk", 72)
          self:emit("slam")
          self:strike("bulk", 0.1, HEAVY)
          return "land"
        end },
        land = function(self) self:wait(1.2) return "stalk" end,
      },
    },

    stagger = { interrupts = true, run = function(self) self:wait(0.7) end },
    roar = { on = { ["*"] = false }, run = function(self, phase)
      self.mem.phase = phase
      self:emit("roar")
      self:perform("roar")
      return phase
    end },
    fall = { on = { ["*"] = false }, run = function(self)
      floor.show_health(0)
      self:emit("fall")
      world:broadcast("win", "The Warden falls")
    end },
    gloat = { on = { ["*"] = false } },
  },
}
