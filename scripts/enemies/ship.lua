-- A shooter's evasive enemy: it flies down the screen, and now and then swerves toward the middle. With `evade`
-- it also gets out of the way of shots.

local SHORT = 1 - 1e-9 -- it stops a hair short of the boundary, so that rounding never takes it over
local URGENCY = 5 -- how many times as sharply it swerves from a shot
local BERTH = 6 -- the room that it likes to leave one

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high) return math.max(low, math.min(value, high)) end

---The bullets that could hit it, and the actors that are shots, within its `evade`.
---@param self skulk.Actor
---@return { x: number, y: number, vx: number, vy: number, radius: number }[]
local function shots_near(self)
  local params, x, y = self.params, self:position()
  local shots = world:bullets { x = x, y = y, radius = params.evade, hits = self }
  for _, actor in ipairs(world:near(x, y, params.evade, params.shots)) do
    local shot = { radius = math.max(actor:size()) / 2 }
    shot.x, shot.y = actor:position()
    shot.vx, shot.vy = actor:velocity()
    if rawget(actor.params, "source") ~= self then shots[#shots + 1] = shot end
  end
  return shots
end

---How badly the shots would graze it if it eased toward an aim: the sooner and the deeper, the worse.
---@param self skulk.Actor
---@param shots { x: number, y: number, vx: number, vy: number, radius: number }[]
---@param aim number
---@param smoothing number
---@return number
local function danger(self, shots, aim, smoothing)
  local params, pace, x, y = self.params, self:time_scale(), self:position()
  local from, vy, total = self.mem.vx * pace, y < params.max_y - 1 and params.speed * pace or 0, 0
  local easing = math.abs(aim - self.mem.vx) / math.max(smoothing * pace, 1e-9)
  for _, shot in ipairs(shots) do
    local dx, dy, vx, time = shot.x - x, shot.y - y, from, 0
    for _ = 1, 2 do -- when they are nearest, and its mean speed until then
      local closing_x, closing_y = vx - shot.vx, vy - shot.vy
      time = clamp((dx * closing_x + dy * closing_y) / (closing_x ^ 2 + closing_y ^ 2 + 1e-9), 1e-9, 2)
      vx = from + (aim * pace - from) * (time < easing and time / easing / 2 or 1 - easing / time / 2)
      vx = (clamp(x + vx * time, params.min_x, params.max_x) - x) / time
    end
    local miss = math.sqrt((dx + (shot.vx - vx) * time) ^ 2 + (dy + (shot.vy - vy) * time) ^ 2)
    total = total + math.max(params.radius + shot.radius + BERTH - miss, 0) ^ 2 / (time + 0.1)
  end
  return total
end

---Keeps to its weave if that is safe, and otherwise takes the safest way.
---@param self skulk.Actor
---@param aim number
---@return number aim
---@return number smoothing
local function evade(self, aim)
  local params, shots = self.params, shots_near(self)
  local smoothing, urgent = params.smoothing, params.smoothing * URGENCY
  local least = danger(self, shots, aim, smoothing)
  for _, share in ipairs { 0, 0.5, -0.5, 1, -1 } do
    local risk = least > 0 and danger(self, shots, share * params.dodge, urgent) or 0
    if risk < least then least, aim, smoothing = risk, share * params.dodge, urgent end
  end
  return aim, smoothing
end

---One tick of flight: it eases toward its aim, and keeps inside the boundary.
---@param self skulk.Actor
---@param aim number
local function steer(self, aim)
  local params, mem, dt = self.params, self.mem, world:dt() * self:time_scale()
  if dt == 0 then return end
  local was_x, was_y = self:position()
  local x, y = clamp(was_x, params.min_x, params.max_x), clamp(was_y, params.min_y, params.max_y)
  if x ~= was_x or y ~= was_y then self:teleport(x, y) end

  local smoothing = params.smoothing
  if params.evade > 0 then aim, smoothing = evade(self, aim) end
  local eased = clamp(aim, mem.vx - smoothing * dt, mem.vx + smoothing * dt)
  mem.vx = clamp(eased, (params.min_x - x) / dt * SHORT, (params.max_x - x) / dt * SHORT)
  self:set_velocity(mem.vx, clamp(params.speed, (params.min_y - y) / dt * SHORT, (params.max_y - y) / dt * SHORT))
  self:show("bank", -params.tilt * mem.vx)
end

---@param self skulk.Actor
---@param aim number the sideways speed to ease toward
---@param seconds number[] the least and the most time to hold it
local function fly(self, aim, seconds)
  local ticks = math.floor(self:random(seconds[1], seconds[2]) / world:dt() + 0.5)
  repeat
    steer(self, aim)
    ticks = ticks - self:time_scale()
    self:wait_tick()
  until ticks <= 0
end

---@type skulk.Definition
return {
  params = {
    speed = 160,
    min_dodge = 32,
    dodge = 160,
    smoothing = 240,
    tilt = 0.005,
    start_wait = { 0.5, 1 },
    maneuver_time = { 1, 2 },
    maneuver_wait = { 1, 2 },
    min_x = -200,
    max_x = 200,
    min_y = -10000,
    max_y = 10000,
    radius = 12,
    evade = 0,
    shots = "bullet",
  },
  mem = { vx = 0 },
  tags = { "enemy" },
  body = function(params) return { radius = params.radius, type = "kinematic", solid = false } end,
  initial = "approach",
  states = {
    approach = function(self)
      self:face(math.pi / 2)
      fly(self, 0, self.params.start_wait)
      return "dodge"
    end,

    dodge = function(self)
      local params = self.params
      local side = self:position() < (params.min_x + params.max_x) / 2 and 1 or -1
      fly(self, side * self:random(params.min_dodge, params.dodge), params.maneuver_time)
      return "coast"
    end,

    coast = function(self)
      fly(self, 0, self.params.maneuver_wait)
      return "dodge"
    end,
  },
}
