-- A shooter's evasive enemy: it flies down the screen, and now and then swerves toward the middle.

local SHORT = 1 - 1e-9 -- it stops a hair short of the boundary, so that rounding never takes it over

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high) return math.max(low, math.min(value, high)) end

---One tick of flight: it eases toward its aim, and keeps inside the boundary.
---@param self skulk.Actor
local function steer(self)
  local params, mem, dt = self.params, self.mem, world:dt()
  local was_x, was_y = self:position()
  local x, y = clamp(was_x, params.min_x, params.max_x), clamp(was_y, params.min_y, params.max_y)
  if x ~= was_x or y ~= was_y then self:teleport(x, y) end

  local eased = clamp(mem.aim, mem.vx - params.smoothing * dt, mem.vx + params.smoothing * dt)
  mem.vx = clamp(eased, (params.min_x - x) / dt * SHORT, (params.max_x - x) / dt * SHORT)
  self:set_velocity(mem.vx, clamp(params.speed, (params.min_y - y) / dt * SHORT, (params.max_y - y) / dt * SHORT))
  self:show("bank", -params.tilt * mem.vx)
end

---@param self skulk.Actor
---@param aim number the sideways speed to ease toward
---@param seconds number[] the least and the most time to hold it
local function take_aim(self, aim, seconds)
  self.mem.aim = aim
  self.mem.ticks_left = math.floor(self:random(seconds[1], seconds[2]) / world:dt() + 0.5)
  steer(self)
end

---It waits and then steers, so that a reload or a load does not steer twice in one tick.
---@param self skulk.Actor
local function hold_aim(self)
  while true do
    self:wait_tick()
    self.mem.ticks_left = self.mem.ticks_left - 1
    if self.mem.ticks_left <= 0 then return end
    steer(self)
  end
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
    approach = {
      enter = function(self)
        self:face(math.pi / 2)
        take_aim(self, 0, self.params.start_wait)
      end,
      run = function(self)
        hold_aim(self)
        return "dodge"
      end,
    },

    dodge = {
      enter = function(self)
        local params = self.params
        local side = self:position() < (params.min_x + params.max_x) / 2 and 1 or -1
        take_aim(self, side * self:random(params.min_dodge, params.dodge), params.maneuver_time)
      end,
      run = function(self)
        hold_aim(self)
        return "coast"
      end,
    },

    coast = {
      enter = function(self) take_aim(self, 0, self.params.maneuver_wait) end,
      run = function(self)
        hold_aim(self)
        return "dodge"
      end,
    },
  },
}
