local t = require "skulk.test"

local function guard(params, x, y) return world:spawn("guard", { x = x or 0, y = y or 0, params = params }) end

local function heading(actor)
  return ({ [0] = "right", "down", "left", "up" })[math.floor(actor:facing() / (math.pi / 2) + 0.5) % 4]
end

-- The ways that he faces on his next marches.
local function legs(g, count)
  local ways = {}
  for i = 1, count do
    t.run_until_state(g, "march")
    ways[i] = heading(g)
    t.run_until_state(g, "look")
  end
  return ways
end

t.case("has the documented tag and defaults", function()
  local g = guard()
  local p = g.params
  t.ok(g:has_tag("enemy"))
  t.equal({ p.speed, p.charge_speed, p.leg_time, p.charge_time, p.look_time }, { 36, 48, 3, 4, 0.5 })
  t.equal({ p.turns, p.sight_range, p.area }, { "pattern", 128, false })
end)

t.case("marches for leg_time, stands for look_time with his body unturned, then marches the way he looked", function()
  local g = guard { direction = "right" }
  t.equal(t.run_until_state(g, "look"), 181)
  t.during(29 / 60, function()
    t.in_state(g, "look")
    t.at(g, 108, 0)
    t.equal(heading(g), "right")
  end)
  t.run(1)
  t.at(g, 108, 36)
end)

t.case("starts in any direction", function()
  for i, direction in ipairs { "up", "down", "left", "right" } do
    local g = guard({ direction = direction }, i * 100, 0)
    t.ticks(1)
    t.equal(heading(g), direction)
  end
end)

t.case("turns right, right, left, left, for ever", function()
  t.equal(legs(guard { direction = "up" }, 9), { "up", "right", "down", "right", "up", "right", "down", "right", "up" })
end)

t.case("at random, turns left or right and in no pattern", { seeds = 3 }, function()
  local clockwise = { up = "right", right = "down", down = "left", left = "up" }
  local ways, turns = legs(guard { turns = "random", leg_time = 0.1, look_time = 0.1 }, 100), ""
  for i = 2, #ways do
    t.ok(clockwise[ways[i - 1]] == ways[i] or clockwise[ways[i]] == ways[i - 1])
    turns = turns .. (clockwise[ways[i - 1]] == ways[i] and "R" or "L")
  end
  t.contains(turns, "RRR")
  t.contains(turns, "LLL")
end)

t.case("a bump ends the leg, and the next has its full time", function()
  world:wall { x = 44, y = -500, w = 16, h = 1000 }
  local g = guard { direction = "right" }
  t.near(t.run_until_state(g, "look"), 62, 1)
  t.run_until_state(g, "march")
  t.equal(t.run_until_state(g, "look"), 180, "sliding along the wall is no bump")
  t.at(g, 36, 108, 0.2)
end)

t.case("slides along a slanting wall", function()
  world:wall { points = { { 0, 9 }, { 300, -21 }, { 300, 50 }, { 0, 50 } } }
  local g = guard { direction = "right" }
  t.equal(t.run_until_state(g, "look"), 181)
  t.between(select(2, g:position()), -12, -8)
end)

t.case("stops for a body", function()
  world:spawn("puppet", { x = 52, y = 0 })
  t.near(t.run_until_state(guard { direction = "right" }, "look"), 62, 2)
end)

t.case("turns once on hitting two walls together", function()
  world:wall { points = { { 20, -30 }, { 50, 0 }, { 60, -30 } } }
  world:wall { points = { { 20, 30 }, { 50, 0 }, { 60, 30 } } }
  local g = guard { direction = "right" }
  t.run_until_state(g, "look")
  t.run_until_state(g, "march")
  t.equal(t.states(g), { "dormant", "march", "look", "march" })
  t.equal(g.mem.turns, 1)
end)

local junctions = {
  { "the other side if the chosen one is walled off", "up", { "## ##", "     ", "#####" }, 0.1 },
  { "ahead if both sides are", "right", { "#####", "     ", "#####" }, 0.1 },
  { "back at the end of a dead end", "left", { "#####", "   ##", "#####" }, 3 },
  { "back just short of the end of a dead end", "left", { "#####", "   ##", "#####" }, 0.1 },
}
for _, junction in ipairs(junctions) do
  t.case("goes " .. junction[1], function()
    world:grid { cell = 32, rows = junction[3] }
    t.equal(legs(guard({ direction = "right", leg_time = junction[4] }, 78, 48), 2)[2], junction[2])
  end)
end

for _, cell in ipairs { 16, 17, 32 } do
  t.case(("never sticks in the corners of a %d px corridor"):format(cell), { seeds = 3 }, function()
    world:grid { cell = cell, rows = { "#######", "#     #", "# ### #", "# ### #", "#     #", "#######" } }
    local g, seen, count = guard({ direction = "right", turns = "random" }, 1.5 * cell, 1.5 * cell), {}, 0
    t.during(40, function()
      local column, row = world:cell_at(g:position())
      t.ok(not world:is_wall(column, row))
      if not seen[row * 10 + column] then count = count + 1 end
      seen[row * 10 + column] = true
    end)
    t.equal(count, 14)
  end)
end

t.case("two who meet in a corridor both go back", function()
  world:grid { cell = 16, rows = { ("#"):rep(30), "", ("#"):rep(30) } }
  local a, b = guard({ direction = "right" }, 200, 24), guard({ direction = "left" }, 260, 24)
  t.run(3)
  t.between(a:distance_to(b), 100, 200)
end)

t.case("charges straight ahead, faster and longer, then looks", function()
  local g, player = guard { direction = "right" }, t.player(100, 30)
  t.run_until_state(g, "charge", 0.1)
  t.equal(t.emits("alert", g)[1].data, player)
  t.equal(t.run_until_state(g, "look"), 240)
  t.at(g, 0.6 + 192, 0)
  t.run_until_state(g, "march", 0.5)
end)

t.case("sees only ahead, in range, and not through walls", function()
  world:wall { x = 40, y = 10, w = 4, h = 40 }
  local g = guard { direction = "right", speed = 0 }
  for _, at in ipairs { { -40, 0 }, { 0, 60 }, { 145, 0 }, { 80, 40 } } do t.player(at[1], at[2]) end
  t.run(1)
  t.in_state(g, "march")
end)

t.case("his sight turns with his head", function()
  local g, player = guard { direction = "right" }, t.player(108, 100)
  t.run_until_state(g, "look")
  t.run_until_state(g, "charge", 0.1)
  t.equal(heading(g), "down")
  t.equal(t.run_until_emit("attack", g, 2).data, player)
  t.in_state(g, "look")
end)

t.case("his sight follows his body again after a look", function()
  local g = guard { direction = "right", speed = 0 }
  t.run_until_state(g, "look")
  t.run_until_state(g, "march")
  g:face(math.pi)
  t.player(-60, 0)
  t.run_until_state(g, "charge", 0.1)
end)

t.case("does not charge sideways at a player who is ahead", function()
  local g = guard { direction = "right", charge_time = 0.5 }
  t.player(120, 0)
  t.run(2)
  t.equal(t.states(g), { "dormant", "march", "charge", "look", "march" })
end)

t.case("is awake only while a player is in his area", function()
  world:zone { name = "hall", x = -500, y = -500, w = 1000, h = 1000 }
  local g, first, second = guard { area = "hall" }, t.player(900, 0), t.player(900, 100)
  t.run(2)
  t.equal(t.states(g), { "dormant" })
  t.at(g, 0, 0)
  first:teleport(400, -400)
  second:teleport(400, -300)
  t.run_until_state(g, "march", 0.1)
  first:teleport(900, 0)
  t.run(1)
  t.equal(t.states(g), { "dormant", "march" })
  second:despawn()
  t.run_until_state(g, "dormant", 0.1)
  local x, y = g:position()
  t.run(1)
  t.at(g, x, y)
  first:teleport(400, -400)
  t.run_until_state(g, "march", 0.1)
end)

t.case("wakes if a player is in his area already", function()
  world:zone { name = "hall", x = -500, y = -500, w = 1000, h = 1000, tag = "player" }
  t.player(400, -400)
  t.run(1)
  t.run_until_state(guard { area = "hall" }, "march", 0.1)
end)

t.case("stays behind a doorway that the player walks through", { seeds = 3 }, function()
  world:grid { cell = 32, rows = { "#####", "#   #", "#    ", "#   #", "#####" } }
  world:wall { x = 128, y = 64, w = 32, h = 32, blocks = "enemy" }
  local g = guard({ direction = "right", turns = "random" }, 48, 80)
  local player = t.player(200, 80, { type = "dynamic" })
  t.during(30, function() t.between(g:position(), 39.8, 120.2) end)
  g:despawn()
  player:set_velocity(-100, 0)
  t.run(1)
  t.at(player, 100, 80)
end)

local mistakes = {
  ["unknown area 'hal'"] = { area = "hal" },
  ['direction must be "up", "down", "left" or "right", not north'] = { direction = "north" },
  ['turns must be "pattern" or "random", not often'] = { turns = "often" },
}
for message, params in pairs(mistakes) do
  t.case("reports " .. message, function()
    t.expect_fault(message)
    guard(params)
    t.ticks(1)
  end)
end
