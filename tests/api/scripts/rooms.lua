-- A square cut along its diagonal into two rooms, and bodies that do all they can to get out.
local function between(low, high) return low + (high - low) * math.random() end
local function spread(low, high) return math.exp(between(math.log(low), math.log(high))) end
local function chance(odds) return math.random() < odds end

local thick = spread(0.05, 12)
world:wall { x = -thick, y = -thick, w = 200 + 2 * thick, h = thick }
world:wall { x = -thick, y = 200, w = 200 + 2 * thick, h = thick }
world:wall { x = -thick, y = 0, w = thick, h = 200 }
world:wall { x = 200, y = 0, w = thick, h = 200 }
local half = thick / 2
world:wall { points = { { -half, 200 - half }, { 200 - half, -half }, { 200 + half, half }, { half, 200 + half } } }
world:wall { x = 20, y = 100, radius = 8 }
if chance(0.3) then world:gravity(between(-1, 1) * spread(100, 1e8), spread(100, 1e8)) end

local function any_body()
  local size = spread(0.2, 14)
  local shapes = {
    { radius = size },
    { w = size * 2, h = spread(0.2, 20) },
    { points = { { size, 0 }, { -size, size / 2 }, { -size, -size / 2 } } },
  }
  local body = shapes[math.random(#shapes)]
  body.rotation, body.mass = chance(0.5), spread(1e-3, 1e6)
  body.elasticity, body.friction = chance(0.3) and between(0, 1) or 0, chance(0.3) and spread(0.1, 100) or 0
  return body
end

local function thrash(self)
  while true do
    local speed, angle, choice = spread(10, 1e6), between(0, 2 * math.pi), math.random(12)
    local x, y = math.cos(angle), math.sin(angle)
    local others = world:tagged("inmate")
    self:race(function() self:wait(between(0, 0.3)) end, function()
      if choice == 1 then self:set_velocity(x * speed, y * speed) end
      if choice == 2 then self:set_velocity(x * speed, nil) end
      if choice == 3 then self:impulse(x * speed * 1e3, y * speed * 1e3) end
      if choice == 4 then self:face(angle) end
      if choice == 5 then self:move_to(100 + x * 400, 100 + y * 400, speed) end
      if choice == 6 then self:pursue(others[math.random(#others)], speed) end
      if choice == 7 then self:follow({ { 100 * x, 50 }, { 300, 300 * y }, { 150, 150 }, loop = 1 }, speed) end
      if choice == 8 then self:navigate_to(between(0, 200), between(0, 200), speed) end
      if choice == 9 then self:steer { speed = speed, wander = true, separate = 20 } end
      if choice == 11 then pcall(self.set_angular_velocity, self, x * math.min(speed, 1000)) end
      if choice == 12 then self:impulse(x * speed, y * speed, 100, 100) end
      if choice == 10 then
        local other = others[math.random(#others)]
        local join = ({ self.pin, self.pivot, self.spring, self.rope })[math.random(4)]
        self:remove_joint(self.mem.joint or 0)
        self.mem.joint = join(self, other ~= self and other or { 900 * x, 900 * y }, { anchor = { 9 * x, 9 * y } })
      end
      self:wait(1)
    end)
  end
end

world:define("inmate", { tags = { "inmate" }, body = any_body, initial = "thrash", states = { thrash = thrash } })
for i = 1, math.random(2, 40) do
  local centre = i % 2 == 0 and 50 or 150
  local x, y = centre + between(-15, 15), centre + between(-15, 15)
  world:spawn("inmate", { name = i % 2 == 0 and "upper" or "lower", x = x, y = y })
end

world:define("ram", {
  body = function() return { type = "kinematic", w = spread(5, 150), h = spread(5, 150) } end,
  initial = "sweep",
  states = {
    sweep = function(self)
      while true do self:move_to(between(-60, 260), between(-60, 260), spread(100, 1e5)) end
    end,
  },
})
for _ = 1, math.random(0, 3) do world:spawn("ram", { x = -100, y = -100 }) end
