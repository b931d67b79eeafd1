local t = require "skulk.test"
local kit = require "kit"
local said = kit.said

local function watcher(sensor, options)
  local function report(name)
    return function(self, other)
      self:emit(name)
      table.insert(self.mem[name], other)
    end
  end
  return kit.actor(
    {
      mem = { ["in"] = {}, out = {} },
      sensors = { s = sensor },
      on = { ["s.enter"] = report "in", ["s.exit"] = report "out" },
    },
    options
  )
end

t.case("a sensor notices its tag, by overlap, a tick after the step", function()
  local a = watcher { radius = 50, tag = "player" }
  world:spawn("puppet")
  local player = t.player(70.5, 0)
  player:set_velocity(-60, 0)
  t.run(3)
  t.equal(said(), "in@14 out@130")
  t.equal(a.mem["in"], { player })
end)

t.case("an enter gets one exit when the other despawns or teleports", function()
  local a = watcher { radius = 50 }
  local first, second = t.player(0, 0), t.player(20, 0)
  t.ticks(2)
  t.equal(a:sensed("s"), { first, second })
  first:despawn()
  t.equal(a:sensed("s"), { second })
  second:teleport(1000, 0)
  t.ticks(2)
  t.equal(a.mem.out, { first, second })
  t.run(1)
  t.equal(said(), "in@2 in@2 out@4 out@4")
end)

t.case("a teleport across a sensor does not cross it", function()
  watcher { radius = 50 }
  local player = t.player(-200, 0)
  t.ticks(2)
  player:teleport(200, 0)
  t.ticks(3)
  t.equal(said(), "")
end)

for _, crowd in ipairs { 0, 40 } do
  t.case("a fast body crosses a thin sensor in one tick, among " .. crowd .. " more", function()
    local thin = watcher({ w = 1, h = 100, tag = "player" }, { x = 500 })
    for i = 1, crowd do
      watcher({ w = 1, h = 100, tag = "player" }, { y = 1000 * i })
    end
    t.player(0, 0, { radius = 1 }):set_velocity(60000, 0)
    t.ticks(5)
    t.equal({ said(), #t.emits(nil, thin) }, { "in@2 out@2", 2 })
  end)

  t.case("a fast sensor crosses a body in one tick, among " .. crowd .. " more", function()
    watcher({ radius = 1, tag = "player" }):set_velocity(60000, 0)
    t.player(500, 0)
    for i = 1, crowd do
      t.player(0, 1000 * i)
    end
    t.ticks(5)
    t.equal(said(), "in@2 out@2")
  end)
end

t.case("stay gives the nearest, once a tick, to a state that listens", function()
  local a = kit.actor {
    sensors = { s = { radius = 100 } },
    states = {
      main = { on = { listen = "listening" } },
      listening = { on = { ["s.stay"] = function(self, other) self:emit("stay", other) end } },
    },
  }
  t.player(80, 0)
  local nearer = t.player(-40, 0)
  t.ticks(5)
  a:send("listen")
  t.ticks(1)
  t.clear_events()
  t.ticks(2)
  t.equal({ said(), t.emits()[1].data }, { "stay@7 stay@8", nearer })
end)

t.case("a cone follows the facing, or the look", function()
  local a = watcher { radius = 100, angle = math.pi / 2 }
  local ahead, below = t.player(50, 40), t.player(0, 50)
  t.ticks(1)
  t.equal(a:sensed("s"), { ahead })
  a:face(math.pi / 2)
  t.ticks(1)
  t.equal(a:sensed("s"), { below })
  a:look(0)
  t.ticks(1)
  t.equal({ a:sensed("s"), a:facing() }, { { ahead }, math.pi / 2 })
  a:look()
  t.ticks(1)
  t.equal(a:sensed("s"), { below })
end)

t.case("walls hide from sight, seams included, but not walls that block a tag", function()
  world:wall { x = 20, y = -16, w = 16, h = 16 }
  world:wall { x = 20, y = 0, w = 16, h = 16 }
  world:wall { x = -30, y = -16, w = 4, h = 32, blocks = "enemy" }
  local eyes, nose = watcher { radius = 100, sight = true }, watcher { radius = 100 }
  local hidden, plain = t.player(60, 0), t.player(-60, 0)
  t.ticks(1)
  t.equal({ eyes:sensed("s"), nose:sensed("s") }, { { plain }, { hidden, plain } })
end)

t.case("an offset stays put, or turns if told", function()
  local fixed, turning =
    watcher { radius = 5, offset = { 50, 0 } }, watcher { w = 10, h = 4, offset = { x = 50, y = 0 }, turns = true }
  local right, below = t.player(50, 0), t.player(0, 50)
  fixed:face(math.pi / 2)
  turning:face(math.pi / 2)
  t.ticks(1)
  t.equal({ fixed:sensed("s"), turning:sensed("s") }, { { right }, { below } })
end)

t.case("a zone is placed by its top left, and senses what is not solid", function()
  local zone = world:zone { name = "yard", x = 100, y = 100, w = 50, h = 20, tag = "player" }
  local inside = t.player(145, 115, { radius = 1, solid = false })
  t.player(95, 95, { radius = 1 })
  t.ticks(1)
  t.equal({ world:find("yard"), zone:sensed("inside") }, { zone, { inside } })
end)

t.case("queries see this tick's spawns and teleports", function()
  world:wall { x = 200, y = -50, w = 10, h = 100 }
  local far, close = t.player(1000, 1000), t.player(50, 0)
  far:teleport(100, 0)
  t.equal({ world:near(110, 0, 60), world:near(0, 0, 41), world:near(0, 0, 500, "enemy") }, { { far, close }, {}, {} })
  t.equal(world:raycast(0, 0, 300, 0), { x = 200, y = 0, nx = -1, ny = 0, distance = 200 })
  t.equal(world:raycast(50, 0, 300, 0, "player").other, far)
  t.equal(
    { world:line_of_sight(0, 0, 199, 0), world:line_of_sight(0, 0, 300, 0), world:raycast(0, 0, 0, 300) },
    { true, false }
  )
  t.near(far:clearance(0, 500), 500)
  t.near(t.player(0, 30, { type = "dynamic" }):clearance(0, 500), 192)
end)

t.case("a concave wall keeps its hollow", function()
  world:wall {
    x = 0,
    y = 0,
    points = { { 0, 0 }, { 90, 0 }, { 90, 90 }, { 60, 90 }, { 60, 30 }, { 30, 30 }, { 30, 90 }, { 0, 90 } },
  }
  t.near(world:raycast(45, 200, 45, -200).y, 30)
  t.near(world:raycast(15, 200, 15, -200).y, 90)
  t.raises(function() world:wall { points = { { 0, 0 }, { 9, 9 }, { 9, 0 }, { 0, 9 } } } end, "crossing itself")
end)

t.case("a grid has walls and cells, which can change", function()
  world:grid { cell = 10, rows = { "####", "#é.#", "###" } }
  t.equal({ world:grid_size() }, { 4, 3, 10 })
  t.equal({ world:cell_at(15, 25) }, { 2, 3 })
  t.equal({ world:cell_position(2, 3) }, { 15, 25 })
  t.equal(
    { world:cell(2, 2), world:cell(4, 3), world:is_wall(3, 2), world:is_wall(4, 2), world:is_wall(0, 0) },
    { "é", " ", false, true, true }
  )
  t.near(world:raycast(15, 15, 100, 15).x, 30)
  world:set_cell(4, 2, ".")
  t.equal(world:raycast(15, 15, 100, 15), nil)
end)

t.case("markers and routes can be read back", function()
  local first = world:marker { x = 1, y = 2, tag = "a", direction = "up" }
  world:marker { x = 3, y = 4, tag = "b" }
  t.equal({ world:markers("a"), #world:markers() }, { { { x = 1, y = 2, tag = "a", direction = "up" } }, 2 })
  world:remove_marker(first)
  t.equal(world:markers("a"), {})
  world:route("road", { { 1, 2 }, { x = 3, y = 4 } })
  t.equal({ world:route("road"), world:route("none") }, { { { 1, 2 }, { 3, 4 } } })
end)

for _, awaited in ipairs { "s.stay", { "other", "s.stay" } } do
  t.case("a stay reaches the first task ever to await it, as a " .. type(awaited) .. ", at once", function()
    kit.actor {
      sensors = { s = { radius = 50, tag = "player" } },
      on = {
        ["s.enter"] = function(self)
          self:emit "enter"
          self:await(awaited)
          self:emit "stay"
        end,
      },
    }
    t.player(10, 0)
    t.run(0.1)
    t.equal(said(), "enter@2 stay@2")
  end)
end

t.case("a stay comes after what was sent before the step, and before what was sent after it", function()
  local sensors = { s = { radius = 50, tag = "player" } }
  local on = { ["s.stay"] = kit.sayer "stay", early = kit.sayer "early", late = kit.sayer "late" }
  local first, second = kit.actor { sensors = sensors, on = on }, kit.actor { sensors = sensors, on = on }
  kit.actor(function() world:broadcast "early" end)
  t.player(10, 0)
  t.run(1 / 60)
  world:broadcast "late"
  t.run(1 / 60)
  t.equal(said(), "early@2 stay@2 late@2 early@2 stay@2 late@2")
  t.equal(said(first), said(second))
end)
