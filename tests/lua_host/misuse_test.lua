-- A mistake in the hosting program is a Lua error that says what is wrong, and the world goes on.
local skulk = require "skulk"
local h = require "harness"
local test, same, raises = h.test, h.same, h.raises

test("wrong arguments are named", function()
  local w <close> = h.world()
  raises("write world:step(...), with a colon", w.step)
  raises("world:spawn: type must be a string, got nil", w.spawn, w)
  raises("x must be a number, got string", w.spawn, w, "puppet", { x = "3" })
  raises("cannot be 'tag'; the choices are x, y, name, params, tags", w.spawn, w, "puppet", { tag = "player" })
  raises("tags must be an array, got string", w.spawn, w, "puppet", { tags = "player" })
  raises("no gaps and no other keys", w.spawn, w, "puppet", { tags = { player = true } })
  raises("each of rows must be a string", w.set_grid, w, 8, { "#", 2 })
  raises("a point's y must be a number", w.add_route, w, "road", { { 1 } })
  raises("name must not hold a zero byte", w.find, w, "a\0b")
  raises("actor must be an integer, got 1.5", w.despawn, w, 1.5)
  raises("cannot be 'wall'", w.draw, w, { layers = { "wall" } })
  raises("skulk.create: max_actors must be from 0 to 4294967295", skulk.create, { max_actors = 2 ^ 32 })
  raises("log must be a function", skulk.create, { log = true })
  same(select(3, w:spawn("puppet", { x = 0 / 0 })), "bad_argument")
  same(w:poses(), {})
end)

test("what is not plain data is refused", function()
  local w <close> = h.world()
  local loop, wide = {}, {}
  loop.loop = loop
  for _ = 1, 50 do wide = { wide, wide } end
  raises("arg holds itself", w.broadcast, w, "x", loop)
  raises("entries", w.broadcast, w, "x", wide)
  raises("a function is not", w.broadcast, w, "x", { print })
  raises("a userdata is not", w.broadcast, w, "x", w)
  raises("a table as a key", w.broadcast, w, "x", { [{}] = 1 })
end)

test("every method survives every kind of argument", function()
  local w <close> = h.world()
  local puppet = w:spawn("puppet")
  local values = table.pack(nil, false, puppet, -1, 0 / 0, "", {}, { {} }, print, w, skulk.actor_value(99))
  for name, method in pairs(getmetatable(w).__index) do
    for a = 1, name == "destroy" and 0 or values.n do
      for b = 1, values.n do
        local ok, message = pcall(method, w, values[a], values[b], values[b], values[a], values[a])
        if not ok then h.holds(message, "world:" .. name .. ": ") end
      end
    end
  end
  assert(w:step())
end)

test("a destroyed world says so", function()
  local w = h.world()
  do local _ <close> = w end
  if h.luajit then w:destroy() end
  raises("this world was destroyed", w.step, w)
  w:destroy()
end)

test("a host function that goes wrong faults only its caller", function()
  local w
  local functions = {
    ["no ammo"] = function() error("no ammo") end,
    ["no string"] = function() error({}) end,
    ["a function is not"] = function() return print end,
    ["yield across"] = coroutine.yield,
    ["destroyed by its own callback"] = function() w:destroy() end,
    ["stack overflow"] = function()
      local function deeper() return 1 + deeper() end
      return deeper()
    end,
  }
  for expected, fn in pairs(functions) do
    w = h.world { mob = 'world:call("f")' }
    w:register_function("f", fn)
    local mob = w:spawn("mob")
    local fault = coroutine.wrap(h.run)(w, 2, "fault")[1]
    same(fault.actor, mob)
    h.holds(fault.message, expected)
    w:destroy()
  end
end)

test("a hot loop calls host functions that return and raise", function()
  local w <close> = h.world {
    mob = [[self.mem.sum, self.mem.errors = 0, 0
      while true do
        local ok, value = pcall(world.call, world, "f", world.mem.n)
        if ok then self.mem.sum = self.mem.sum + value else self.mem.errors = self.mem.errors + 1 end
        self:wait_tick()
      end]],
  }
  w:register_function("f", function(actor, n)
    local sum = 0
    for i = 1, 100 do
      sum = sum + (w:alive(actor) and 1 or 0)
      if i == 90 and n % 3 == 0 then error("every third") end
    end
    return sum
  end)
  local mob = w:spawn("mob")
  for n = 1, 3000 do
    w:set_mem(0, "n", n)
    w:step()
  end
  same(w:get_mem(mob), { sum = 200000, errors = 1000 })
end)

test("an error in another callback comes out of the method, once it has finished", function()
  local problem, calls = {}, 0
  local function fail()
    calls = calls + 1
    error(problem)
  end
  local w <close> = h.world({ mob = 'print "hello" self.mem.went_on = true' }, { log = fail })
  local mob = w:spawn("mob")
  w:spawn("puppet", { x = 50 })
  assert(select(2, pcall(w.step, w)) == problem)
  same({ w:tick(), w:get_mem(mob, "went_on"), w:step() }, { 1, true, true })
  calls = 0
  assert(select(2, pcall(w.draw, w, { circle = fail })) == problem)
  same(calls, 1)

  local reader <close> = h.world(nil, { read_file = function() return 7 end })
  raises("the result of read_file must be a string or nil", reader.load_scene, reader, "scene.lua")
  assert(reader:step())
end)

test("a finalizer cannot pull the world from under a method", function()
  local w <close> = h.world()
  for i = 1, 500 do w:spawn("puppet", { x = i * 20, name = "p" .. i }) end
  local refusal
  local function arm()
    h.on_collection(function()
      if not pcall(w.tick, w) then
        refusal = select(2, pcall(w.destroy, w))
      else
        arm()
      end
    end)
  end
  arm()
  repeat same(w:poses()[500].name, "p500") until refusal
  h.holds(refusal, "a finalizer cannot use a world that is in a call")
end)

test("a world that only its own callbacks hold is collected", function()
  local held = setmetatable({}, { __mode = "k" })
  do
    local w = h.world()
    w:register_function("f", function() return w:tick() end)
    held[w] = true
  end
  collectgarbage()
  collectgarbage()
  same(next(held), nil)
end)

test("a callback on one coroutine reads the world from another, and steps a second world", function()
  local w <close>, other = h.world { mob = 'self.mem.a = world:call("f") self.mem.b = world:call("f")' }, h.world()
  w:register_function("f", function()
    assert(other:step())
    return coroutine.wrap(function() return w:poses()[1].type .. other:tick() end)()
  end)
  local mob = w:spawn("mob")
  assert(coroutine.wrap(w.step)(w))
  same(w:get_mem(mob), { a = "mob1", b = "mob2" })
end)

h.finish()
