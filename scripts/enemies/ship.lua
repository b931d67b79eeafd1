-- A shooter's evasive enemy: it flies down the screen, and now and then swerves toward the middle.

local SHORT = 1 - 1e-9 -- it stops a hair short of the boundary, so that rounding never takes it over

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high) return math.max(low, math.min(value, high)) end

---One tick of flight: it eases toward its aim, and keeps inside the boundary.
---@param self skulk.Actor
---@param aim number
local function steer(self, aim)
  local params, mem, dt = self.params, self.mem, world:dt() * self:time_scale()
  if dt == 0 then return end
  local was_x, was_y = self:position()
  local x, y = clamp(was_x, params.min_x, params.max_x), clamp(was_y, params.min_y, params.max_y)
  if x ~= was_x or y ~= was_y then self:teleport(x, y) end

  local eased = clamp(aim, mem.vx - params.smoothing * dt, mem.vx + params.smoothing * dt)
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
