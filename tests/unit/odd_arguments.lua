-- Finds out which arguments and fields take numbers, and raises if one of them accepts an absurd one.
local absurd = { 0 / 0, 1 / 0, -1 / 0, 1e308, -1e308 }
local odd = { 0, -1, 1e-320, math.maxinteger, math.mininteger, true, "", "a\0", {}, { {} }, { a = print }, world }

world:grid { cell = 16, rows = { "..", ".#" } }
world:route("a", { { 0, 0 }, { 9, 0 } })
world.mem.numbers = 0
local other = world:spawn("puppet", { x = 40, params = { type = "dynamic" } })

-- `try` makes the call with a value in one place. A place that takes a number and no boolean is checked.
local function check_place(try, place)
  if try(1) and not try(true) then
    world.mem.numbers = world.mem.numbers + 1
    for _, value in ipairs(absurd) do assert(not try(value), ("%s takes %q"):format(place, value)) end
    assert(try("1") == try("any text"), place .. " reads a number from text")
  end
  for _, value in ipairs(odd) do try(value) end
end

-- A call that blocks counts as accepted.
local function accepts(self, receiver, name, args)
  local accepted = true
  self:start(function() accepted = pcall(receiver[name], receiver, table.unpack(args)) end):cancel()
  return accepted
end

local function shortest_call(self, receiver, name)
  local usual = { 1, "a", other, function() end }
  for count = 0, 4 do
    for choice = 0, (1 << 2 * count) - 1 do
      local args = {}
      for i = 1, count do args[i] = usual[(choice >> 2 * (i - 1) & 3) + 1] end
      if accepts(self, receiver, name, args) then return args end
    end
  end
  return {}
end

local function method(name, receiver)
  local function run(self)
    local args = shortest_call(self, receiver or self, name)
    for place = 1, #args + 2 do
      check_place(function(value)
        local changed = table.move(args, 1, #args, 1, {})
        changed[#args + 1], changed[#args + 2] = place > #args + 1 and 1 or nil, nil
        changed[place] = value
        return accepts(self, receiver or self, name, changed)
      end, ("argument %d"):format(place))
    end
  end
  local prober = { body = { radius = 4 }, sensors = { a = { radius = 9 } }, initial = "run", states = { run = run } }
  world:define("prober", prober)
  world:spawn("prober")
end

local function check_fields(make, whole, part, path)
  for key, good in pairs(part) do
    if type(good) == "table" then check_fields(make, whole, good, path .. "." .. key) end
    if type(good) == "number" then
      check_place(function(value)
        part[key] = value
        local accepted = pcall(make, world, whole)
        part[key] = good
        return accepted
      end, path .. "." .. key)
    end
  end
end

local function fields()
  local function triangle() return { { 0, 0 }, { 9, 0 }, { x = 0, y = 9 } } end
  local function define(_, definition)
    world:define("made", definition)
    world:spawn("made")
  end
  local calls = {
    { world.wall, { x = 1, y = 1, w = 1, h = 1 } },
    { world.wall, { x = 1, y = 1, radius = 1 } },
    { world.wall, { x = 1, points = triangle() } },
    { function(_, shape) world:is_free(shape, 0, 0) end, { w = 1, h = 1, angle = 1 } },
    { function(_, n) world:shapecast(other, n[1], n[2], n[3], n[4]) end, { 1, 1, 1, 1 } },
    { world.zone, { x = 1, y = 1, w = 1, h = 1 } },
    { world.marker, { x = 1, y = 1, tag = "a" } },
    { world.grid, { x = 1, y = 1, cell = 1, rows = { "#" } } },
    { function(_, points) world:route("b", points) end, triangle() },
    { function(_, options) world:spawn("puppet", options) end, { x = 1, y = 1, params = { radius = 1 } } },
    { define, { body = { w = 1, h = 1, mass = 1, friction = 1, elasticity = 1, damping = 1, rotation = true } } },
    { function(_, point) other:pivot(point) end, { 1, 1 } },
    { function(_, options) other:spring({ 0, 0 }, options) end, { length = 1, stiffness = 1, anchor = { 1, 1 } } },
    { define, { body = { points = triangle() } } },
    { define, { body = { shapes = { { w = 1, h = 1, offset = { 1, 1 } }, { points = triangle() } } } } },
    { define, { sensors = { a = { shapes = { { radius = 1, offset = { 1, 1 } }, { points = triangle() } } } } } },
    { define, { sensors = { a = { radius = 1, lose_radius = 9, angle = 1, grace = 1, offset = { 1, 1 } } } } },
  }
  for i, call in ipairs(calls) do check_fields(call[1], call[2], call[2], "call " .. i) end
end

return { method = method, fields = fields }
