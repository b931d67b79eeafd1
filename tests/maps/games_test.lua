local t = require "skulk.test"

local MAPS = "../../../shared/maps/"

t.case("zombies roam and hunt in the zombie game's level", function()
  local map = world:load_map(MAPS .. "kidscancode-zombies/level1.tmx", {
    walls = { "wall", "breakable" },
    names = { player = { as = "puppet", tags = { "player" } } },
  })
  local walls, zombies = {}, world:tagged("enemy")
  for _, object in ipairs(map.objects) do
    if object.role == "wall" then walls[#walls + 1] = object end
    if object.name == "zombie" then t.at(object.actor, object.x, object.y) end
  end
  t.ok(#zombies > 10 and #walls > 50)
  for _ = 1, 40 do
    t.run(0.5)
    for _, zombie in ipairs(zombies) do
      local x, y = zombie:position()
      for _, wall in ipairs(walls) do
        if math.abs(x - wall.x) < wall.w / 2 and math.abs(y - wall.y) < wall.h / 2 then t.fail("in a wall") end
      end
    end
  end
  for _, zombie in ipairs(zombies) do t.ok(#t.states(zombie) > 2) end
  local x, y = zombies[1]:position()
  world:find("player"):teleport(x + 20, y)
  t.run_until_emit("attack", zombies[1], 5)
end)

t.case("a mob walks the tower-defence level's road", function()
  local map = world:load_map(MAPS .. "fxgl-towerdefense/td1.tmx", {
    walls = false,
    classes = { waypoint = { as = "route", name = "route1" }, towerBase = "marker" },
  })
  t.equal(#world:markers("towerBase"), 14)
  local road, length = map.by_id[15].points, 0
  for i = 2, #road do
    length = length + math.sqrt((road[i][1] - road[i - 1][1]) ^ 2 + (road[i][2] - road[i - 1][2]) ^ 2)
  end
  local mob = world:spawn("route_mob", { x = 0, y = 576, params = { speed = 300 } })
  t.run_until_emit("arrived", mob)
  t.at(mob, 1600, 320)
  t.near(world:time(), length / 300, 0.05)
end)
