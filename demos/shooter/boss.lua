-- The mothership: three phases, each with its own pattern. Steady fire staggers it.
local bullets = require "skulk.bullets"
local space = require "space"

local PHASES = { "fans", "rings", "spiral" }
local STATION_Y, SWEEP = 110, 170

---@param self skulk.Actor
local function show_health(self)
  local left = 1 - self.mem.hits / (#PHASES * self.params.phase_health)
  world:show("hud.boss", { text = "Mothership", bar = left, color = "pink", at = "top" })
end

---@param self skulk.Actor
local function take_hit(self)
  local hits, params = self.mem.hits + 1, self.params
  self.mem.hits = hits
  show_health(self)
  self:emit("view.flash", { seconds = 0.06 })
  if hits % params.stagger_hits == 0 then
    self:pause(params.stagger_time)
    self:emit("view.ring", { size = 70 })
  end
  if hits % params.phase_health == 0 then return PHASES[hits // params.phase_health + 1] or "wreck" end
end

---@param self skulk.Actor
---@param speed number
local function sweep(self, speed)
  while true do
    self:set_velocity(self.mem.side * speed, 0)
    self:wait(0.1)
    if self:position() * self.mem.side > SWEEP then self.mem.side = -self.mem.side end
  end
end

---A phase: it sweeps from side to side, and fires a volley every so often.
---@param speed number
---@param seconds number
---@param volley fun(self: skulk.Actor, count: integer)
---@return skulk.State
local function phase(speed, seconds, volley)
  return {
    on = { hit = take_hit },
    run = function(self)
      self:emit("view.shake")
      self:start(sweep, speed)
      for count = 1, math.huge do
        self:wait(seconds, "volley")
        volley(self, count)
      end
    end,
  }
end

---@type skulk.Definition
return {
  params = { phase_health = 45, stagger_hits = 15, stagger_time = 0.6 },
  mem = { hits = 0, side = 1 },
  tags = { "enemy", "hazard", "target" },
  body = { radius = 40, type = "kinematic", solid = false },
  initial = "arrive",
  states = {
    arrive = function(self)
      self:face(math.pi / 2)
      show_health(self)
      self:move_to(0, STATION_Y, 70)
      return "fans"
    end,

    fans = phase(70, 0.9, function(self, count) space.fire_at_pilot(self, 5 + count % 2, 170) end),

    rings = phase(45, 0.8, function(self, count)
      bullets.ring(self, { type = "bullet", count = 24, angle = count * 0.4, speed = 125, offset = 30 })
    end),

    spiral = phase(25, 0.11, function(self, count)
      bullets.ring(self, { type = "bullet", count = 4, angle = count * 0.23, speed = 130, offset = 30 })
      if count % 14 == 0 then space.fire_at_pilot(self, 3, 200) end
    end),

    wreck = function(self)
      world:show("hud.boss", nil)
      for _, hazard in ipairs(world:tagged("hazard")) do
        if hazard ~= self then hazard:despawn() end
      end
      local x, y = self:position()
      for _ = 1, 10 do
        self:wait(0.15)
        world:emit("view.burst", { x = x + self:random(-40, 40), y = y + self:random(-30, 30), size = 40 })
      end
      world:broadcast("boss_down")
      space.destroy(self, 5000)
    end,
  },
}
