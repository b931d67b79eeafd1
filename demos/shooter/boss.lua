-- The mothership: four phases, each a few patterns of bullets that run side by side. Steady fire staggers it.
local space = require "space"

local PHASES = { "fans", "rings", "bloom", "spiral" }
local STATION_Y, SWEEP = 110, 170
local NEEDLE, PEARL, SEED, PETAL, EMBER, SEEKER = 1, 2, 3, 4, 5, 6 -- the variants of the look "flak"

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

---Fires a pattern every so often, for as long as the state lasts.
---@param self skulk.Actor
---@param seconds number
---@param pattern_for fun(count: integer, pilot: skulk.Actor?): skulk.Pattern
local function keep_firing(self, seconds, pattern_for)
  local count = 0
  self:every(seconds, function()
    count = count + 1
    local pattern = pattern_for(count, world:find("pilot"))
    pattern.type, pattern.offset, pattern.life = "flak", 30, pattern.life or 9
    self:fire(pattern)
  end)
end

---A phase: it sweeps from side to side under its own sky. Its bullets end with it.
---@param speed number
---@param sky string
---@param open_fire fun(self: skulk.Actor)
---@return skulk.State
local function phase(speed, sky, open_fire)
  return {
    on = { hit = take_hit },
    run = function(self)
      self:emit("view.shake")
      world:broadcast("sky", sky)
      open_fire(self)
      sweep(self, speed)
    end,
    exit = function(self) world:clear_bullets { source = self } end,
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

    -- Needles that gather speed, through a fountain that falls like rain.
    fans = phase(70, "navy", function(self)
      keep_firing(self, 0.9, function(count, pilot)
        local needles = 7 + count % 2
        return { variant = NEEDLE, target = pilot, count = needles, speed = 40, acceleration = 160, to_speed = 230 }
      end)
      keep_firing(self, 0.25, function(count)
        local angle = -math.pi / 2 + 0.3 * math.sin(count)
        return { variant = PEARL, angle = angle, count = 8, spread = 2.6, speed = 95, gravity = { 0, 55 } }
      end)
    end),

    -- Rings that curl against each other, and one that hangs in the air and then dives.
    rings = phase(45, "#101c30", function(self)
      keep_firing(self, 0.5, function(count)
        local turn = count % 2 == 0 and 0.5 or -0.5
        local unbend = { after = 1.5, turn = 0 }
        return { variant = PEARL, ring = true, count = 48, angle = count, speed = 95, turn = turn, changes = unbend }
      end)
      keep_firing(self, 3, function(_, pilot)
        local dive = { after = 1.4, target = pilot, acceleration = 200, to_speed = 210, variant = NEEDLE }
        return { variant = EMBER, ring = true, count = 14, speed = 170, acceleration = -170, changes = dive }
      end)
    end),

    -- Seeds that burst into flowers, and seekers that give up in time.
    bloom = phase(35, "#1c1230", function(self)
      keep_firing(self, 1.1, function(count)
        local petals = { after = 1.2, variant = PETAL, radius = 3, ring = true, count = 24, speed = 80, life = 9 }
        return { variant = SEED, radius = 7, ring = true, count = 5, angle = count, speed = 170, acceleration = -130,
          split = petals }
      end)
      keep_firing(self, 2.5, function(_, pilot)
        local tire = { after = 2, homing = 0 }
        return { variant = SEEKER, target = pilot, count = 2, spread = 3, speed = 140, homing = 1.4, changes = tire }
      end)
    end),

    -- Two spirals that cross.
    spiral = phase(25, "#2a1020", function(self)
      keep_firing(self, 0.07, function(count)
        return { variant = EMBER, ring = true, count = 6, angle = count * 0.09, speed = 115 }
      end)
      keep_firing(self, 0.12, function(count)
        return { variant = PETAL, ring = true, count = 6, angle = count * -0.17, speed = 85 }
      end)
      keep_firing(self, 1.8, function(_, pilot)
        return { variant = NEEDLE, target = pilot, lead = true, count = 3, speed = 200 }
      end)
    end),

    wreck = function(self)
      world:show("hud.boss", nil)
      world:broadcast("sky", "navy")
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
