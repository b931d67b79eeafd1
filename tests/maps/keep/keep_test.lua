local t = require "skulk.test"

local function load(objects, options)
  t.write("made.tmx", '<map width="20" height="20" tilewidth="16" tileheight="16"><objectgroup name="things">'
    .. objects .. '</objectgroup></map>')
  return world:load_map("made.tmx", options)
end

local function open(x1, y1, x2, y2) return world:line_of_sight(x1, y1, x2, y2) end

for _, file in ipairs { "keep.tmx", "keep.tmj" } do
  t.case(file .. " becomes actors, routes, markers, zones and walls", function()
    local map = world:load_map(file)
    local zoe = world:find("Zoë")
    t.at(zoe, 32, 28)
    t.equal({ zoe.params.speed, zoe.params.rest, zoe.params.facing }, { 12.5, 4, "down" })
    t.equal(zoe.params.loot, { gold = 5, chest = { id = 4, name = "well", x = 100, y = 70 } })
    t.ok(zoe:has_tag("boss") and zoe:has_tag("enemy"))
    t.equal(world:route(zoe.params.beat), { { 32, 64 }, { 32, 48 }, { 64, 48 }, loop = 1 })
    t.equal(world:markers("well")[1].depth, 30)
    t.at(world:find("hall"), 40, 32)
    t.ok(open(20, 20, 100, 20) and not open(20, 20, 200, 20))
    t.equal({ world:grid_size() }, { 8, 6, 16 })

    t.equal(map.properties.title, "Château 城")
    t.equal(map.by_id[1].actor, zoe)
    t.equal(map.by_id[map.by_id[1].properties.beat].route, zoe.params.beat)
    t.equal({ map.by_id[7].class, map.by_id[7].x, map.by_id[7].role }, { "barrel", 94 })
    t.ok(world:remove_wall(map.by_id[6].wall))
  end)
end

t.case("every shape of wall is solid where it is drawn", function()
  load([[<object name="wall" x="0" y="0"><polygon points="0,0 0,40 40,40 40,30 10,30 10,0"/></object>
    <object name="wall" x="100" y="0" width="40" height="40"><ellipse/></object>
    <object name="wall" x="200" y="0"><polyline points="0,0 40,40"/></object>
    <object name="wall" x="300" y="0"><polygon points="0,0 40,40 40,0 0,40"/></object>]])
  t.ok(open(15, -5, 15, 25) and not open(15, -5, 15, 35))
  t.ok(open(95, 10, 110, -5) and not open(95, 20, 105, 20))
  t.ok(not open(200, 40, 240, 0))
  t.ok(not open(295, 20, 305, 20))
  t.ticks(1)
  t.contains(t.events("warning")[1].message, "crosses itself")
end)

t.case("a spawn faces along its rotation", function()
  local map = load('<object id="1" type="sentry" rotation="90"/>')
  t.near(map.by_id[1].actor:facing(), math.pi / 2)
end)

t.case("a guard wakes for a player in the rectangle that it points at", function()
  local map = load([[<object id="1" type="guard" x="50" y="50">
    <properties><property name="area" type="object" value="2"/></properties></object>
    <object id="2" width="200" height="200"/>]])
  local player = t.player(300, 300)
  t.run(1)
  t.in_state(map.by_id[1].actor, "dormant")
  player:teleport(190, 190)
  t.run_until_state(map.by_id[1].actor, "march", 1)
end)

t.case("names of helper modules and other scenes spawn nothing", function()
  t.write("health.lua", "return { heal = function() end }")
  t.write("level2.lua", "world:wall { w = 1, h = 1 }")
  local map = load('<object name="health"/><object name="level2"/><object name="keep_test"/><object name="../x"/>')
  t.equal(map.counts.spawns, 0)
  t.equal(map.counts.markers, 4)
end)

t.case("a broken behaviour is an error", function()
  t.write("ogre.lua", "return {\n  params = ,\n}")
  t.raises(function() load('<object type="ogre"/>') end, "ogre.lua:2:")
end)

t.case("a map that fails leaves nothing behind, and the message names the object", function()
  t.raises(function()
    load([[<object name="wall" width="9" height="9"/><object id="2" name="first" type="sentry"/>
      <object id="3" type="puppet"><properties><property name="radius" value="-1"/></properties></object>]])
  end, 'made.tmx:2: object 3 "puppet"')
  t.equal(world:find("first"), nil)
  t.ok(open(-5, 4, 20, 4))
end)

t.case("mistakes in the call are explained", function()
  t.raises(function() world:load_map("gone.tmx") end, "gone.tmx: there is no such map")
  t.raises(function() world:load_map("sentry.lua") end, "is not a map")
  t.raises(function() world:load_map("keep.tmx", { spawn = false }) end, 'did you mean "spawns"')
  t.raises(function() world:load_map("keep.tmx", { names = { hall = print } }) end, "options")
end)

t.case("a patroller walks the map's grid, from marker to marker", function()
  t.write("rooms.tmx", [[<map width="7" height="3" tilewidth="16" tileheight="16"><tileset firstgid="1"/>
    <layer name="walls"><data encoding="csv">1,1,1,1,1,1,1, 1,0,0,0,0,0,1, 1,1,1,1,1,1,1</data></layer>
    <objectgroup><object id="1" type="patroller" x="48" y="16" width="16" height="16"/>
    <object type="connection" x="24" y="24"/><object type="connection" x="88" y="24"/></objectgroup></map>]])
  local patroller, visited = world:load_map("rooms.tmx").by_id[1].actor, {}
  for _ = 1, 20 do
    world:broadcast("turn")
    t.run(0.5)
    local x, y = patroller:position()
    t.near(y, 24)
    t.between(x, 23.9, 88.1)
    visited[math.floor(x / 16)] = true
  end
  t.ok(visited[1] and visited[5])
end)

t.case("a wall that blocks one tag hides only if it says that it is not transparent", function()
  local wall = [[<object type="wall" x="16" y="%d" width="16" height="16"><properties>
    <property name="blocks" value="enemy"/>%s</properties></object>]]
  load(wall:format(0, "") .. wall:format(16, '<property name="transparent" type="bool" value="false"/>'))
  t.equal({ open(0, 8, 48, 8), open(0, 24, 48, 24) }, { true, false })
end)

t.case("a map that is not beside the scene is found in a script folder", { path = "../turns" }, function()
  t.contains(world:load_map("turns.tmx").path, "maps/turns/turns.tmx")
end)
