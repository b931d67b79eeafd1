-- What the tests of walkers share. The floor's top is at y = 0, so a walker on it is at y = -10.
local t = require "skulk.test"
local side = {}

local made = 0

function side.box(x, y, w, h, one_way) return world:wall { x = x, y = y, w = w, h = h or 16, one_way = one_way } end

function side.floor(left, right)
  world:gravity(0, 900)
  return side.box(left or -1000, 0, (right or 1000) - (left or -1000))
end

function side.actor(definition, x, y, run)
  made = made + 1
  if run then definition.initial, definition.states = "main", { main = run } end
  world:define("made" .. made, definition)
  return world:spawn("made" .. made, { x = x, y = y })
end

function side.body(jump) return { w = 14, h = 20, walker = { jump = jump or 72 } } end

-- What `run` returns is kept in mem.result.
function side.walker(x, y, run, body)
  return side.actor({ body = body or side.body(), on = {
    land = function(self, landing) self:emit("land", landing.impulse) end,
    fall = function(self) self:emit("fall") end,
  } }, x, y, function(self)
    if run then self.mem.result = { run(self) } end
    self:wait(1e6)
  end)
end

function side.lift(x, y, run, one_way)
  return side.actor({ body = { w = 60, h = 8, type = "kinematic", one_way = one_way } }, x, y + 4, run)
end

function side.result(walker, seconds)
  t.run_until(function() return walker.mem.result end, seconds or 30)
  return walker.mem.result
end

function side.at(actor, x, y, within)
  local at_x, at_y = actor:position()
  assert(math.abs(at_x - x) <= (within or 0.05) and math.abs(at_y - y) <= (within or 0.05),
    ("it is at %.3f, %.3f, not %g, %g"):format(at_x, at_y, x, y))
end

-- Runs until it has a result, and fails if it is ever off the ground.
function side.stays_down(walker)
  t.run_until(function()
    assert(walker:grounded(), ("in the air at %.2f, %.2f"):format(walker:position()))
    return walker.mem.result
  end, 30)
  return walker.mem.result
end

-- The least y that it comes to before it has a result.
function side.peak(walker)
  local least = math.huge
  t.run_until(function()
    least = math.min(least, (select(2, walker:position())))
    return walker.mem.result
  end, 30)
  return least
end

return side
