local t = require "skulk.test"

t.case("an LDtk project becomes actors, routes, markers, zones and walls", function()
  local map = world:load_map("caves.ldtk")
  local zoe = world:find("Zoë")
  t.at(zoe, 24, 26)
  t.equal({ zoe.params.speed, zoe.params.rest, zoe.params.facing }, { 12.5, 2, "down" })
  t.ok(zoe:has_tag("undead") and zoe:has_tag("enemy"))
  t.equal(world:route(zoe.params.beat), { { 24, 26 }, { 40, 24 }, { 40, 8 } })
  t.at(world:find(zoe.params.loot), 80, -8)
  local chest = world:markers("Chest")[1]
  t.equal({ chest.x, chest.y, chest.gold, chest.exit }, { 36, 8, { 3, 4 }, { x = 24, y = 8 } })
  t.ok(world:line_of_sight(4, 8, 100, 8) and not world:line_of_sight(8, 8, 8, 60))
  t.equal({ world:grid_size() }, { 8, 4, 16 })

  t.equal(#map.objects, 3)
  t.equal({ map.by_id[1].iid, map.by_id[1].level, map.by_id[1].tags }, { "e1", "Room_1", { "undead" } })
  t.equal(map.by_id[1].properties.beat, { { x = 40, y = 24 }, { x = 40, y = 8 } })
  t.equal(map.by_id[map.by_id[1].properties.loot].class, "Pool")
  t.equal(map.levels[1].properties.music, "drip")
end)

t.case("one level loads alone, and a reference out of it is false", function()
  local map = world:load_map("caves.ldtk", { levels = { "room_1" }, x = 100 })
  t.at(world:find("Zoë"), 124, 26)
  t.equal(world:find("Zoë").params.loot, false)
  t.equal({ map.properties.music, map.bounds }, { "drip", { x = 100, y = 0, w = 64, h = 48 } })
end)

t.case("a bundled enemy walks a field's points", function()
  world:load_map("caves.ldtk", { walls = false,
    classes = { undead = { as = "route_mob", rename = { beat = "route" } } } })
  local zoe = world:find("Zoë")
  t.run_until(function() return select(2, zoe:position()) < 12 end, 20)
end)
