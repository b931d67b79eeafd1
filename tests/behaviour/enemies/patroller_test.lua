local t = require "skulk.test"

-- In a plan, "+" is a connection.
local function build(rows)
  world:grid { cell = 16, rows = rows }
  for row, text in ipairs(rows) do
    for column in text:gmatch("()%+") do
      local x, y = world:cell_position(column, row)
      world:marker { x = x, y = y, tag = "connection" }
    end
  end
end

local function patroller(column, row, params)
  local x, y = world:cell_position(column, row)
  return world:spawn("patroller", { x = x, y = y, params = params })
end

local function player(column, row) return t.player(world:cell_position(column, row)) end
local function cell(actor) return table.concat({ world:cell_at(actor:position()) }, ",") end

local function turn()
  world:broadcast("turn")
  t.ticks(1)
end

-- The cells that it is in after each of the next turns.
local function walk(actor, turns)
  local path = {}
  for i = 1, turns do
    turn()
    path[i] = cell(actor)
  end
  return table.concat(path, " ")
end

local CORRIDOR = { "############", "#+        +#", "############" }
local HALL = { "###########", "#         #", "#         #", "#         #", "#         #", "#         #", "###########" }
local FLOOR = {
  "#################",
  "#    #######    #",
  "#   +       +   #",
  "# +  #######  + #",
  "## ########### ##",
  "## ########### ##",
  "# +  #########+##",
  "#   +         +##",
  "#    ############",
  "#################",
}

t.case("has the documented tag and default, and does not move without a turn", function()
  build(CORRIDOR)
  local p = patroller(4, 2)
  player(6, 2)
  t.ok(p:has_tag("enemy"))
  t.equal(p.params.notice, 4)
  t.run(3)
  t.at(p, 56, 24, 0)
  t.equal(t.states(p), { "patrol" })
end)

t.case("goes straight on until level with its goal, then turns toward it", function()
  build { "######", "#    #", "#    #", "#   +#", "######" }
  t.equal(walk(patroller(2, 2, { direction = "right" }), 5), "3,2 4,2 5,2 5,3 5,4")
end)

t.case("takes no goal behind it, and turns round when there is no other", { seeds = 8 }, function()
  build(CORRIDOR)
  t.equal(walk(patroller(5, 2, { direction = "left" }), 5), "4,2 3,2 2,2 3,2 4,2")
end)

t.case("a goal that is level counts as ahead", { seeds = 8 }, function()
  build { "######", "#+   #", "#    #", "#  + #", "######" }
  t.equal(walk(patroller(4, 2), 2), "4,3 4,4")
end)

t.case("takes no goal with a wall in the rectangle between, and with none passes the turn", function()
  build { "######", "#+   #", "# #  #", "#   +#", "######" }
  t.equal(walk(patroller(2, 2), 3), "2,2 2,2 2,2")
end)

t.case("picks its goal at random", function()
  build { "#####", "# + #", "#   #", "# + #", "#####" }
  local ups = 0
  for _ = 1, 40 do
    local p = patroller(3, 3)
    if walk(p, 1) == "3,2" then ups = ups + 1 end
    p:despawn()
  end
  t.between(ups, 8, 32)
end)

t.case("several tour every room, a cell a turn, never in a wall or on each other", { seeds = 5 }, function()
  build(FLOOR)
  local monsters, visited = { patroller(3, 3), patroller(14, 3), patroller(3, 8) }, { {}, {}, {} }
  for _ = 1, 1500 do
    local before, taken = {}, {}
    for i, p in ipairs(monsters) do before[i] = { world:cell_at(p:position()) } end
    turn()
    for i, p in ipairs(monsters) do
      local column, row = world:cell_at(p:position())
      t.between(math.abs(column - before[i][1]) + math.abs(row - before[i][2]), 0, 1)
      t.ok(not world:is_wall(column, row) and not taken[cell(p)])
      taken[cell(p)], visited[i][cell(p)] = true, true
    end
  end
  for _, seen in ipairs(visited) do t.ok(seen["5,3"] and seen["13,3"] and seen["5,8"]) end
end)

for gap = 1, 4 do
  t.case(("two who meet in a corridor from %d apart do not deadlock"):format(gap), function()
    build(CORRIDOR)
    local a, b = patroller(4, 2), patroller(4 + gap, 2, { direction = "left" })
    walk(a, 3)
    t.contains(walk(a, 20), "2,2")
    t.contains(walk(b, 20), "11,2")
  end)
end

t.case("steps over an item, but not into a solid body or a doorway closed to enemies", function()
  build(CORRIDOR)
  world:spawn("puppet", { x = 72, y = 24, params = { solid = false } })
  world:spawn("puppet", { x = 104, y = 24 })
  world:wall { x = 48, y = 16, w = 2, h = 16, blocks = "enemy" }
  t.equal(walk(patroller(4, 2), 6), "5,2 6,2 6,2 5,2 4,2 4,2")
end)

for _, radius in ipairs { 8, 12 } do
  t.case(("walks a corridor with a radius of %d"):format(radius), function()
    build(CORRIDOR)
    t.equal(walk(patroller(9, 2, { radius = radius }), 4), "10,2 11,2 10,2 9,2")
  end)

  t.case(("turns at a wall between two cells with a radius of %d"):format(radius), function()
    build(CORRIDOR)
    world:wall { x = 96, y = 16, w = 2, h = 16 }
    t.equal(walk(patroller(4, 2, { radius = radius }), 4), "5,2 6,2 6,2 5,2")
  end)
end

t.case("chases a player within notice, then faces and attacks him, one action a turn", function()
  build(HALL)
  local p, hero = patroller(2, 2), player(7, 2)
  t.equal(walk(p, 1), "2,2")
  t.in_state(p, "patrol")
  hero:teleport(world:cell_position(4, 5))
  t.equal(walk(p, 4), "2,3 3,3 3,4 4,4")
  t.in_state(p, "chase")
  t.equal(t.emits("attack"), {})
  t.equal(walk(p, 2), "4,4 4,4")
  t.in_state(p, "attack")
  t.near(p:facing(), math.pi / 2)
  t.equal(#t.emits("attack", p), 2)
  t.equal(t.emits("attack", p)[1].data, hero)
  hero:despawn()
  turn()
  t.equal(t.states(p), { "patrol", "chase", "attack", "patrol" })
end)

t.case("chases round a body that is in its way", function()
  build(HALL)
  local p = patroller(2, 2)
  world:spawn("puppet", { x = 40, y = 24 })
  player(5, 3)
  t.equal(walk(p, 3), "2,3 3,3 4,3")
end)

t.case("does not notice a player behind a wall", function()
  build { "#######", "#  #  #", "#######" }
  local p = patroller(2, 2)
  player(5, 2)
  t.equal(walk(p, 2), "2,2 2,2")
  t.in_state(p, "patrol")
end)

t.case("stun skips that many turns, attacks too", function()
  build(CORRIDOR)
  local p = patroller(3, 2)
  p:send("stun", 3)
  t.equal(walk(p, 5), "3,2 3,2 3,2 4,2 5,2")
  player(6, 2)
  p:send("stun", 2)
  walk(p, 3)
  t.equal(#t.emits("attack"), 1)
end)

t.case("confuse steps at random for that many turns", { seeds = 5 }, function()
  build(HALL)
  local p, hero, ways = patroller(6, 4, { notice = 20 }), player(2, 2), {}
  p:send("confuse", 60)
  for _ = 1, 60 do
    local x, y = p:position()
    turn()
    local to_x, to_y = p:position()
    t.equal(math.abs(to_x - x) + math.abs(to_y - y), 16)
    t.ok(not world:is_wall(world:cell_at(to_x, to_y)) and cell(p) ~= cell(hero))
    ways[math.tointeger(to_x - x + 2 * (to_y - y))] = true
  end
  t.equal(ways, { [16] = true, [-16] = true, [32] = true, [-32] = true })
  t.equal(t.states(p), { "patrol" })
  turn()
  t.not_equal(p.state, "patrol")
end)

t.case("reports a world with no grid", function()
  t.expect_fault("a patroller needs a grid")
  world:wall { x = 20, y = 0, w = 16, h = 16 }
  world:spawn("patroller")
  t.ticks(1)
end)

local ROOM = { "#########", "#.......#", "#.......#", "#.......#", "#.......#", "#.......#", "#########" }

local function crate(column, row)
  local x, y = world:cell_position(column, row)
  world:wall { x = x - 7, y = y - 7, w = 14, h = 14, transparent = true }
end

local function turns_to_attack(actor)
  for count = 1, 30 do
    turn()
    if actor.state == "attack" then return count end
  end
end

for _, layout in ipairs {
  { "a crate", 5, { { 5, 4 } } },
  { "a fence", 9, { { 5, 2 }, { 5, 3 }, { 5, 4 }, { 5, 5 }, { 7, 6 } } },
  { "a pen that opens away from him", 9, { { 4, 4 }, { 4, 3 }, { 4, 5 }, { 3, 3 }, { 3, 5 } } },
} do
  t.case("goes round " .. layout[1] .. " to a player", function()
    build(ROOM)
    for _, at in ipairs(layout[3]) do crate(at[1], at[2]) end
    player(6, 4)
    t.between(turns_to_attack(patroller(3, 4)) or 99, 1, layout[2])
  end)
end

t.case("goes round another patroller", function()
  build(ROOM)
  patroller(5, 4):send("stun", 99)
  player(6, 4)
  t.equal(turns_to_attack(patroller(3, 4)), 5)
end)

t.case("leaves a player that it cannot reach for one that it can, and waits while there is none", function()
  build(ROOM)
  for row = 2, 6 do crate(6, row) end
  player(7, 4)
  local monster = patroller(5, 4)
  t.equal(walk(monster, 3), walk(monster, 3))
  t.equal({ monster.state, cell(monster) }, { "chase", "5,4" })
  local other = player(2, 4)
  t.ok(turns_to_attack(monster))
  t.equal(t.emits("attack")[1].data, other)
end)

for name, wall in pairs { transparent = { transparent = true }, blocking = { blocks = "enemy" } } do
  t.case("one that is wider than a cell is stopped by a " .. name .. " wall", function()
    build(HALL)
    local x, y = world:cell_position(4, 4)
    wall.x, wall.y, wall.w, wall.h = x + 14, y - 40, 1, 80
    world:wall(wall)
    local ogre, cells = patroller(4, 4, { radius = 12 }), require "skulk.cells"
    t.equal({ cells.free(ogre, "right") }, {})
    t.equal({ cells.free(ogre, "left") }, { world:cell_position(3, 4) })
  end)
end
