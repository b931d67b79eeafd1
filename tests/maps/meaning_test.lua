-- A map means what it means in Tiled.
local t = require "skulk.test"

local TILESET = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">%s</tileset>'

local made = 0

-- Each has a name of its own, since a file that is in use changes only between ticks.
local function load_text(text, ending, options)
  made = made + 1
  t.write(made .. ending, text)
  return world:load_map(made .. ending, options)
end

local function load(inside, options)
  return load_text('<map width="4" height="3" tilewidth="16" tileheight="16">' .. inside .. "</map>", ".tmx", options)
end

local function objects(name, inside) return ('<objectgroup name="%s">%s</objectgroup>'):format(name, inside) end

local function tiles(name, cells, inside)
  return ('<layer name="%s">%s<data encoding="csv">%s</data></layer>'):format(name, inside or "", cells)
end

local function flag(name, value)
  return ('<properties><property name="%s" type="bool" value="%s"/></properties>'):format(name, value)
end

local ALL, FLOOR, NONE = "1,1,1,1,1,1,1,1,1,1,1,1", "0,0,0,0,0,0,0,0,1,1,1,1", "0,0,0,0,0,0,0,0,0,0,0,0"
local PLAIN = TILESET:format("")

-- ---- One-way ledges ----

local LEDGE = '<object %s x="0" y="32" width="64" height="16">%s</object>'

for name, ledge in pairs {
  ["an object"] = { PLAIN .. objects("things", LEDGE:format("", flag("one_way", true))) },
  ["an object's class"] = { PLAIN .. objects("things", LEDGE:format('type="OneWay"', "")) },
  ["a tile"] = { TILESET:format('<tile id="0">' .. flag("one_way", true) .. "</tile>") .. tiles("art", FLOOR) },
  ["a layer"] = { PLAIN .. tiles("walls", FLOOR, flag("one_way", true)) },
  ["a stack of tiles"] = { PLAIN .. tiles("one_way", ALL) },
  ["a rule"] = { PLAIN .. tiles("planks", FLOOR), { layers = { planks = { one_way = true } } } },
} do
  t.case(name .. " can be one-way", function()
    load(ledge[1], ledge[2])
    world:gravity(0, 900)
    local ball = t.player(30, 60, { radius = 4, type = "dynamic" })
    ball:impulse(0, -270)
    t.run(1.5)
    t.at(ball, 30, 28)
  end)
end

-- ---- Zones ----

local L = '<object name="z"><polygon points="0,0 200,0 200,40 40,40 40,200 0,200"/></object>'

for _, zone in ipairs {
  { "an L", L, inside = { 20, 150 }, outside = { 150, 150 } },
  { "an L, by a body's rim", L, inside = { 41.9, 150 }, outside = { 42.1, 150 } },
  { "a circle", '<object name="z" x="220" y="220" width="100" height="100"><ellipse/></object>',
    inside = { 270, 270 }, outside = { 222, 222 } },
  { "a large ellipse", '<object name="z" x="-1000" y="-500" width="2000" height="1000"><ellipse/></object>',
    inside = { 130.5, 497 }, outside = { 130.5, 498.5 } },
  { "a capsule", '<object name="z" width="200" height="40"><capsule/></object>',
    inside = { 25, 1 }, outside = { 1, 1 } },
  { "a turned rectangle", '<object name="z" width="200" height="10" rotation="45"/>',
    inside = { 100, 105 }, outside = { 120, 20 } },
  { "a bow tie", '<object name="z"><polygon points="0,0 100,100 100,0 0,100"/></object>',
    inside = { 10, 50 }, outside = { 50, 10 } },
  { "a bow tie's other half", '<object name="z"><polygon points="0,0 100,100 100,0 0,100"/></object>',
    inside = { 90, 50 }, outside = { 50, 90 } },
  { "a star in one stroke", '<object name="z"><polygon points="50,0 80,100 0,35 100,35 20,100"/></object>',
    inside = { 50, 15 }, outside = { 50, 90 } },
  { "a slanting line", '<object name="z"><polygon points="0,100 50,50 100,0"/></object>',
    inside = { 20, 80 }, outside = { 20, 20 } },
} do
  t.case("a zone is the shape that was drawn: " .. zone[1], function()
    load(objects("zones", zone[2]))
    local inside = t.player(zone.inside[1], zone.inside[2], { radius = 2, solid = false })
    t.player(zone.outside[1], zone.outside[2], { radius = 2, solid = false })
    t.ticks(2)
    t.equal(world:find("z"):sensed("inside"), { inside })
    t.equal(t.events("warning"), {})
  end)
end

t.case("a box that only touches a concave zone is not in it", function()
  load(objects("zones", L))
  local box = t.player(48, 48, { w = 16, h = 16 })
  t.ticks(2)
  t.equal(world:find("z"):sensed("inside"), {})
  box:teleport(47.5, 48)
  t.ticks(2)
  t.equal(world:find("z"):sensed("inside"), { box })
end)

local function watcher(sensor)
  world:define("watcher", {
    sensors = { eye = sensor },
    on = {
      ["eye.enter"] = function(self) self:emit("enter") end,
      ["eye.exit"] = function(self) self:emit("exit") end,
    },
  })
  return world:spawn("watcher")
end

local OUTLINE = { { 0, 0 }, { 200, 0 }, { 200, 40 }, { 40, 40 }, { 40, 200 }, { 0, 200 } }

t.case("a walk along both arms of an outline is one visit, and a fast crossing another", function()
  watcher { points = OUTLINE }
  local walker = t.player(190, 20)
  walker:set_velocity(-170, 0)
  t.run(1)
  walker:set_velocity(0, 170)
  t.run(2)
  t.equal({ #t.emits("enter"), #t.emits("exit") }, { 1, 1 })
  walker:teleport(100, 100)
  walker:set_velocity(30000, 0)
  t.ticks(3)
  t.equal(#t.emits("enter"), 1, "out through the crook")
  walker:teleport(100, 100)
  walker:set_velocity(-30000, 0)
  t.ticks(3)
  t.equal({ #t.emits("enter"), #t.emits("exit") }, { 2, 2 })
end)

t.case("an outline turns with the look", function()
  local actor, player = watcher { points = OUTLINE, turns = true }, t.player(-150, 20)
  t.ticks(2)
  t.equal(actor:sensed("eye"), {})
  actor:face(math.pi / 2)
  t.ticks(2)
  t.equal(actor:sensed("eye"), { player })
end)

t.case("a bad outline is explained", function()
  t.raises(function() watcher { points = OUTLINE, radius = 4 } end, "needs one shape")
  t.raises(function() watcher { points = { { 0, 0 } } } end, "from 3 to 1024 points")
  t.raises(function() watcher { points = OUTLINE, lose_radius = 9 } end, "goes with radius")
  local many = {}
  for n = 1, 600 do many[n] = { n, n * n } end
  t.raises(function() world:define("x", { sensors = { a = { points = many }, b = { points = many } } }) end, "in all")
end)

-- ---- Wallpaper ----

local BLOCKS = '<properties><property name="blocks" value="enemy"/></properties>'
local SLAB = '<object y="32" width="64" height="16"/>'

for _, map in ipairs {
  { "tiles of collision", tiles("wall", ALL) .. tiles("collision", FLOOR), false },
  { "shapes of collision", objects("Colliders", SLAB) .. tiles("Walls 2", ALL), false },
  { "groups", '<group name="walls">' .. tiles("a", ALL) .. '</group><group name="solid">' .. tiles("b", FLOOR)
    .. "</group>", false },
  { "an empty collision layer", tiles("wall", ALL) .. tiles("collision", NONE), true },
  { "a collision layer that is off", tiles("wall", ALL) .. tiles("collision", FLOOR, flag("collides", false)), true },
  { "one that stops a single tag", tiles("wall", ALL) .. tiles("collision", FLOOR, BLOCKS), true },
  { "one that is ignored", tiles("wall", ALL) .. tiles("collision", FLOOR), true, { layers = { collision = false } } },
  { "obstacles", tiles("wall", ALL) .. tiles("obstacles", FLOOR), true },
  { "a wall layer that collides", tiles("wall", ALL, flag("collides", true)) .. tiles("collision", FLOOR), true },
  { "drawn walls", objects("walls", '<object width="64" height="16"/>') .. tiles("collision", FLOOR), true },
} do
  t.case(("a layer called wall is %s, with %s"):format(map[3] and "solid" or "wallpaper", map[1]), function()
    load(PLAIN .. map[2], map[4])
    t.equal({ world:is_wall(2, 1), world:is_wall(2, 3) }, { map[3], true })
  end)
end

-- ---- Classes, templates and collision shapes ----

local function class(uses, solid)
  return ('{"type":"class","name":"crate","useAs":[%s],"members":[{"name":"solid","type":"bool","value":%s}]}'):format(
    uses, solid)
end

for _, project in ipairs {
  { class('"property"', true), {} },
  { class('"object"', true), { object = true } },
  { class('"tileset", "layer"', true), { layer = true } },
  { class('"tile"', true) .. "," .. class('"object"', false), { tile = true, object = false } },
} do
  t.case("a class gives defaults to what it is used as: " .. project[1], function()
    t.write("p.json", '{"propertyTypes":[' .. project[1] .. "]}")
    local map = load(TILESET:format('<tile id="0" type="crate"/>') .. tiles("a", FLOOR)
      .. objects("b", '<object type="crate" width="16" height="16"/>') .. '<objectgroup class="crate"/>',
      { project = "p.json" })
    t.equal({
      object = map.objects[1].properties.solid,
      layer = map.layers[3].properties.solid,
      tile = world:is_wall(1, 3) or nil,
    }, project[2])
  end)
end

local function shaped(shapes, layer)
  return TILESET:format('<tile id="0"><objectgroup>' .. shapes .. "</objectgroup></tile>")
    .. tiles(layer or "ground", "1,0,0,0,0,0,0,0,0,0,0,0")
end

t.case("a collision shape takes its template", function()
  t.write("box.tx", '<template><object width="16" height="8"/></template>')
  t.equal(load(shaped('<object template="box.tx" y="8"/>')).counts.walls, 1)
  t.equal({ world:line_of_sight(-5, 4, 20, 4), world:line_of_sight(-5, 12, 20, 12) }, { true, false })
end)

t.case("a collision shape's template may name the tileset that it is in", function()
  t.write("own.tx",
    '<template><tileset firstgid="1" source="own.tsx"/><object gid="1" width="8" height="8"/></template>')
  t.write("own.tsx", '<tileset><tile id="0"><objectgroup><object template="own.tx"/></objectgroup></tile></tileset>')
  t.equal(load('<tileset firstgid="1" source="own.tsx"/>' .. tiles("ground", FLOOR)).counts.walls, 4)
end)

t.case("collides = false works on a collision shape, and on all of a tile's", function()
  local box, off = '<object y="%d" width="16" height="4">%s</object>', flag("collides", false)
  t.equal(load(shaped(box:format(0, off))).counts.walls, 0)
  t.equal(load(shaped(box:format(0, off), "walls")).counts.walls, 0)
  t.equal(load(shaped(off .. box:format(0, ""))).counts.walls, 0)
  t.equal(load(shaped(box:format(0, off) .. box:format(8, ""))).counts.walls, 1)
  t.equal({ world:line_of_sight(-5, 2, 20, 2), world:line_of_sight(-5, 10, 20, 10) }, { true, false })
end)

t.case("the nearest property says whether it is a wall, whichever word it uses", function()
  local tileset = TILESET:format('<tile id="0">' .. flag("collides", false) .. "</tile>")
  t.equal(load(tileset .. tiles("ground", FLOOR, flag("solid", true))).counts.walls, 0)
end)

t.case("an instance that shows another tile keeps the class of its template's", function()
  t.write("foes.tsx", '<tileset><tile id="0" type="zombie"/><tile id="2" type="ship"/></tileset>')
  t.write("foe.tx", '<template><tileset firstgid="1" source="foes.tsx"/><object gid="1"/></template>')
  t.write("plain.tx", '<template><tileset firstgid="1" source="foes.tsx"/><object gid="2"/></template>')
  local map = load('<tileset firstgid="1" source="foes.tsx"/>' .. objects("foes",
    '<object template="foe.tx"/><object template="foe.tx" gid="2"/><object template="plain.tx" gid="3"/>'))
  t.equal({ map.objects[1].actor.type, map.objects[2].actor.type, map.objects[3].actor.type },
    { "zombie", "zombie", "ship" })
end)

t.case("in JSON, what is no number is not taken for zero", function()
  local function load_object(members)
    local text = '{"width":1,"height":1,"tilewidth":8,"tileheight":8,"layers":[{"objects":[{"id":3,%s}]}]}'
    return load_text(text:format(members), ".tmj")
  end
  for members, cause in pairs {
    ['"x":null'] = 'object 3: x is "null", which is not a number',
    ['"width":[16]'] = 'width is "[...]"',
    ['"rotation":{}'] = 'rotation is "{...}"',
    ['"y":true'] = 'y is "true"',
    ['"visible":null'] = 'visible is "null"',
    ['"properties":[{"name":"hp","type":"int","value":null}]'] = '"hp" is "null", which is not a valid int',
  } do
    t.raises(function() load_object(members) end, cause)
  end
  local object = load_object('"name":null,"properties":[{"name":"note","type":"string","value":null}]').objects[1]
  t.equal({ object.name, object.properties.note }, { nil, "" })
end)

-- ---- The grid ----

local function hidden(column, row)
  local x, y = world:cell_position(column, row)
  return not world:line_of_sight(x - 1, y, x + 1, y)
end

t.case("set_cell and the map's walls agree, in any order", { seeds = 5 }, function()
  load(PLAIN .. tiles("walls", "1,1,1,1,1,1,0,1,1,1,1,1"))
  for _ = 1, 60 do
    world:set_cell(math.random(4), math.random(3), math.random() < 0.5 and "#" or ".")
    t.ticks(1)
    for cell = 0, 11 do
      t.equal(hidden(cell % 4 + 1, cell // 4 + 1), world:is_wall(cell % 4 + 1, cell // 4 + 1))
    end
  end
end)

for name, shape in pairs {
  circle = '<object x="0" y="-8" width="64" height="64"><ellipse/></object>',
  polygon = '<object><polygon points="-10,0 70,-5 60,50 30,70 0,48"/></object>',
  line = '<object y="24"><polyline points="0,0 64,0"/></object>',
} do
  t.case("set_cell cuts a way through a " .. name, function()
    load(objects("walls", shape))
    for row = 1, 3 do world:set_cell(2, row, ".") end
    t.ok(world:line_of_sight(17, 1, 17, 47) and world:line_of_sight(31, 1, 31, 47))
    t.ok(not world:line_of_sight(15, 1, 15, 47) and not world:line_of_sight(33, 1, 33, 47))
  end)
end

t.case("a path goes through a cell that was opened", function()
  load(PLAIN .. tiles("walls", "1,1,1,1,1,0,1,1,1,1,1,1"))
  world:define("mole", { body = { radius = 6 }, initial = "dig", states = { dig = function(self)
    repeat self:wait(0.1) until self:navigate_to(100, 60, 100)
    self:emit("out")
  end } })
  world:spawn("mole", { x = 24, y = 24 })
  t.run(1)
  t.equal(t.emits("out"), {})
  world:set_cell(3, 2, ".")
  world:set_cell(4, 2, ".")
  t.run_until_emit("out", nil, 3)
end)

t.case("set_cell spares a script's wall, and one that blocks a tag", function()
  load(PLAIN .. tiles("walls", ALL)
    .. objects("a", '<object type="wall" width="16" height="16">' .. BLOCKS .. "</object>"))
  world:wall { x = 16, y = 0, w = 16, h = 16 }
  world:set_cell(1, 1, ".")
  world:set_cell(2, 1, ".")
  t.equal({ hidden(1, 1), hidden(2, 1) }, { false, true })
  t.near(world:spawn("zombie", { x = -20, y = 8, params = { radius = 4 } }):clearance(0, 50), 16, 0.1)
end)

t.case("removing a map's wall opens the cells that it alone covered", function()
  local map = load(PLAIN .. tiles("collision", FLOOR)
    .. objects("a", '<object id="1" type="wall" name="door" x="16" width="16" height="48"/>'))
  world:set_cell(2, 1, "~")
  t.ok(world:remove_wall(map.by_id[1].wall))
  t.equal({ world:cell(2, 1), world:cell(2, 2), world:cell(2, 3) }, { "~", ".", "#" })
  t.equal({ hidden(2, 1), hidden(2, 2), hidden(2, 3) }, { false, false, true })
end)
