-- Walkers of absurd sizes and speeds, which throw each other about.
local SPEEDS = { 0, 1e-9, 0.5, 80, 80, 80, 5000, 1e6 }
local PLACES = { 0, -10, -60, 40, 150, -250, 1e8, -1e8, 9.5e7 }

local function pick(list) return list[math.random(#list)] end

world:gravity(0, 900)
world:wall { x = -300, y = 0, w = 600, h = 16 }
world:wall { x = -50, y = -50, w = 100, h = 4, one_way = true }
world:wall { x = 100, y = 0, radius = 30 }
world:wall { points = { { -200, 0 }, { -150, -120 }, { -100, 0 } } }
world:wall { x = 9e7, y = 9e7, w = 1e7, h = 1e7 }

world:define("paddle", { body = { w = 60, h = 6, type = "kinematic", rotation = true }, initial = "run", states = {
  run = function(self)
    self:set_angular_velocity(3)
    self:follow({ { 0, 20 }, { 50, -90 }, loop = true }, 200)
  end,
} })
world:spawn("paddle")
world:define("crate", { body = { w = 12, h = 12, friction = 1, rotation = true } })
for i = 1, 4 do world:spawn("crate", { x = i * 30, y = -60 }) end

local MOVES = {
  function(self) self:walk(pick { -1, 1 }, pick(SPEEDS), { fall = math.random() < 0.3 }) end,
  function(self) self:jump(nil, pick(SPEEDS)) end,
  function(self) self:jump_to(pick(PLACES), pick(PLACES)) end,
  function(self) self:drop() end,
  function(self) self:navigate_to(pick(PLACES), pick(PLACES), pick(SPEEDS), { nearest = true }) end,
  function(self, other) self:pursue(other, pick(SPEEDS), { navigate = math.random() < 0.5 }) end,
  function(self) self:follow({ { 0, 0 }, { 0, 50 }, { 40, 0 }, loop = true }, pick(SPEEDS)) end,
  function(self, other) self:steer { flee = other, speed = pick(SPEEDS), avoid = true } end,
}

local UPSETS = {
  function(other) other:impulse(pick(SPEEDS), -pick(SPEEDS)) end,
  function(other) other:teleport(math.random(-200, 200), pick { -10, -10, -50, -90 }) end,
  function(other) other:set_time_scale("spell", pick { 0, 0.001, 1, 1000 }, 0.2) end,
  function(other) other:set_gravity(pick { 1, 1, 1, 0, -1, 1e-5, 1000 }) end,
  function(other) other:set_velocity(pick(SPEEDS), -pick(SPEEDS)) end,
  function(other) other:pause(other:ground() and 0.1 or 0.2) end,
  function(other) pcall(other.set_size, other, pick { 5, 30 }) end,
}

world:define("oddity", {
  tags = { "oddity" },
  body = function()
    return { w = pick { 0.01, 14, 14, 14, 20, 3000 }, h = pick { 0.01, 20, 20, 20 }, solid = math.random() < 0.8,
      walker = { jump = pick { 0, 72, 72, 1e5 }, step = pick { 0, 8, 8, 1e5 }, slope = pick { 0, 0.9, 0.9, 1.5 } } }
  end,
  initial = "run",
  states = {
    run = function(self)
      while true do
        local other
        repeat other = pick(world:tagged("oddity")) until other ~= self
        self:race(function() pick(MOVES)(self, other) end, function() self:wait(0.2) end)
        pick(UPSETS)(other)
      end
    end,
  },
})
for i = 1, 30 do world:spawn("oddity", { x = i * 15 - 220, y = -10 }) end
