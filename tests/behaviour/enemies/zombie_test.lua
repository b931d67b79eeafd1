local t = require "skulk.test"

local function zombie(params, x, y) return world:spawn("zombie", { x = x or 0, y = y or 0, params = params }) end
local function speed(actor)
  local vx, vy = actor:velocity()
  return math.sqrt(vx * vx + vy * vy)
end

t.case("has the documented tag and defaults", function()
  local z = zombie()
  local p = z.params
  t.ok(z:has_tag("enemy"))
  t.equal({ p.speed, p.chase_speed, p.roam, p.sense_radius, p.wait_time }, { 40, 60, 96, 96, 5 })
end)

t.case("walks to random points within roam of its spawn, facing the way it goes", { seeds = 5 }, function()
  local z = zombie({ wait_time = 0.1, roam = 50 }, 300, -200)
  local rests, fastest = {}, 0
  t.during(30, function()
    local x, y = z:position()
    local vx, vy = z:velocity()
    t.between(math.sqrt((x - 300) ^ 2 + (y + 200) ^ 2), 0, 50)
    if speed(z) > 1 then t.near(math.cos(z:facing() - math.atan(vy, vx)), 1) end
    if z.state == "wait" then rests[x] = true end
    fastest = math.max(fastest, speed(z))
  end)
  t.near(fastest, 40)
  local count = 0
  for _ in pairs(rests) do count = count + 1 end
  t.between(count, 10, 300)
end)

t.case("stands for wait_time, then walks again", function()
  local z = zombie()
  t.run_until_state(z, "wait")
  local x, y = z:position()
  t.run(5 - 1 / 60)
  t.at(z, x, y)
  t.ticks(1)
  t.equal(t.states(z), { "walk", "wait", "walk" })
end)

for _, state in ipairs { "walk", "wait" } do
  t.case("chases from " .. state, function()
    local z = zombie { speed = 5 }
    t.run_until_state(z, state)
    local x, y = z:position()
    local player = t.player(x + 110, y)
    t.ticks(3)
    t.in_state(z, state, "out of range")
    player:teleport(x + 90, y)
    t.ticks(2)
    t.in_state(z, "chase")
    t.near(speed(z), 60)
  end)
end

t.case("ignores what is not a player", function()
  local z = zombie()
  world:spawn("puppet", { x = 40, y = 0 })
  t.during(1, function() t.not_equal(z.state, "chase") end)
end)

t.case("aims at where the player is now", function()
  local z, player = zombie(), t.player(80, 0)
  player:set_velocity(0, 50)
  t.ticks(2)
  t.during(1, function() t.near(z:facing(), z:angle_to(player), 0.03) end)
end)

for _, flight in ipairs { 0, 45 } do
  t.case(("keeps up with a player at %d px/s, attacks once a second and never flickers"):format(flight), function()
    local z, player = zombie(), t.player(40, 0)
    player:set_velocity(flight, 0)
    local first = t.run_until_emit("attack", z)
    t.equal(first.data, player)
    t.during(4.5, function() t.between(z:distance_to(player), 15, 17) end)
    local attacks = t.emits("attack", z)
    t.equal(#attacks, 5)
    for i, attack in ipairs(attacks) do t.equal(attack.tick, first.tick + 60 * (i - 1)) end
    t.equal(t.states(z), { "walk", "chase" })
  end)
end

t.case("does not attack a player that it cannot catch", function()
  local z, player = zombie(), t.player(30, 0)
  player:set_velocity(60, 0)
  t.run(3)
  t.in_state(z, "chase")
  t.equal(t.emits("attack"), {})
end)

local ways_to_go = {
  leaves = function(player) player:teleport(1000, 0) end,
  despawns = function(player) player:despawn() end,
}
for how, go in pairs(ways_to_go) do
  t.case("waits, then walks, when the player " .. how, function()
    local z, player = zombie(), t.player(60, 0)
    t.run(0.5)
    go(player)
    t.run(5.2)
    t.equal(t.states(z), { "walk", "chase", "wait", "walk" })
  end)

  t.case("turns on another player at once when the first " .. how, function()
    local z, first, second = zombie(), t.player(40, 0), t.player(0, 70)
    t.run(0.2)
    t.equal(z.arg, first)
    go(first)
    t.ticks(2)
    t.equal(z.arg, second)
    t.equal(t.states(z), { "walk", "chase", "chase" })
  end)
end

t.case("keeps its prey when another player leaves", function()
  local z, first, second = zombie(), t.player(40, 0), t.player(0, 70)
  t.run(0.2)
  second:teleport(1000, 0)
  t.run(0.2)
  t.equal(z.arg, first)
  t.equal(t.states(z), { "walk", "chase" })
end)

t.case("gives up on a point it cannot reach, and never enters a wall", { seeds = 5 }, function()
  world:grid { cell = 32, rows = { "###", "# #", "###" } }
  local z = zombie({ wait_time = 0.1, roam = 400 }, 48, 48)
  local walked = 0
  t.during(30, function()
    local x, y = z:position()
    t.between(math.max(math.abs(x - 48), math.abs(y - 48)), 0, 8.2)
    walked = z.state == "walk" and walked + 1 or 0
    t.between(walked, 0, 5 * 60)
  end)
end)

t.case("gives up on a point that a body stands on", function()
  local z = zombie { roam = 0 }
  z:teleport(60, 0)
  world:spawn("puppet")
  t.run_until_state(z, "wait", 3)
end)

t.case("with navigate, it chases round a wall", function()
  world:wall { x = 30, y = -60, w = 8, h = 120 }
  local z = zombie { navigate = true, sense_radius = 200 }
  t.player(70, 0)
  t.run_until_emit("attack", z, 4)
end)

t.case("with hearing, it goes to see what made a noise", function()
  local keen, deaf = zombie { hearing = true, roam = 0 }, zombie({ roam = 0 }, 0, 40)
  t.run(0.5)
  world:noise(120, 0, 300)
  t.run(3.5)
  t.at(keen, 120, 0)
  t.at(deaf, 0, 40)
end)

t.case("does not chase through a wall", function()
  world:wall { x = 30, y = -500, w = 2, h = 1000 }
  local z = zombie { chase_speed = 3000 }
  t.player(60, 0)
  t.during(3, function() t.between(z:position(), -10, 22.2) end)
  t.in_state(z, "chase")
  t.equal(t.emits("attack"), {})
end)

t.case("with sight, walls hide a player, and grace keeps him in mind", function()
  world:wall { x = 30, y = -500, w = 2, h = 1000 }
  local z, player = zombie { sight = true, grace = 1, roam = 0 }, t.player(60, 0)
  t.run(1)
  t.in_state(z, "wait")
  player:teleport(-60, 0)
  t.run_until_state(z, "chase", 0.1)
  player:teleport(60, 0)
  t.near(t.run_until_state(z, "wait"), 62, 2)
end)

t.case("takes the nearest player, at first and when its own is gone", function()
  local z = zombie { chase_speed = 1 }
  t.player(90, 0)
  local middle, near = t.player(0, 60), t.player(-30, 0)
  t.ticks(3)
  t.equal(z.arg, near)
  near:despawn()
  t.ticks(3)
  t.equal(z.arg, middle)
end)

for _, navigate in ipairs { false, true } do
  t.case("gives up players that it cannot reach for one that it can" .. (navigate and ", by a path" or ""), function()
    for _, x in ipairs { -40, 40 } do
      world:wall { x = x - 20, y = -20, w = 40, h = 4 }
      world:wall { x = x - 20, y = 16, w = 40, h = 4 }
      world:wall { x = x - 20, y = -20, w = 4, h = 40 }
      world:wall { x = x + 16, y = -20, w = 4, h = 40 }
      t.player(x, 0)
    end
    local z, free = zombie { navigate = navigate, sense_radius = 200 }, t.player(0, 120)
    t.equal(t.run_until_emit("attack", z).data, free)
    t.between(world:time(), 0, 6)
  end)
end
