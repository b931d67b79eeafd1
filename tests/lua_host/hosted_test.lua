-- Bodies that the host moves.
local skulk = require "skulk"
local h = require "harness"

h.test("a zombie chases in the host's engine, and is blocked by the host's fence", function()
  local world = assert(skulk.create { host_tag = "enemy" })
  world:spawn("puppet", { x = 70, tags = { "player" } })
  local zombie = { actor = world:spawn("zombie"), x = 0, y = 0, vx = 0, vy = 0 }
  for _ = 1, 120 do
    world:step()
    for _, command in ipairs(world:commands()) do zombie.vx, zombie.vy = command.vx, command.vy end
    zombie.x = math.min(zombie.x + zombie.vx * world:dt(), 30) -- your engine, which has a fence
    zombie.y = zombie.y + zombie.vy * world:dt()
    assert(world:sync_bodies { zombie })
  end
  local pose = world:get_pose(zombie.actor)
  h.same({ pose.state, pose.x }, { "chase", 30.0 })
  h.same(world:host_body(zombie.actor).radius, 8.0)
  h.same(select(3, world:host_body(1)), "not_found")
end)

h.test("an impulse and a teleport are told once", function()
  local world = assert(skulk.create())
  local actor, commands = world:spawn("puppet", { host = true }), {}
  world:impulse(actor, 40, 0)
  world:teleport(actor, 5, 6)
  world:step()
  h.same(world:commands(commands), {
    { actor = actor, vx = 0.0, vy = 0.0, impulse_x = 40.0, impulse_y = 0.0, teleport_x = 5.0, teleport_y = 6.0 },
  })
  world:step()
  h.same({ world:commands(commands)[1].impulse_x, commands[1].teleport_x }, {})
  assert(commands[1].vx > 30)
end)

h.test("what is not a report is refused", function()
  local world = assert(skulk.create())
  local actor = world:spawn("puppet", { host = true })
  h.holds(select(2, pcall(world.sync_bodies, world, { actor = actor, x = 1, y = 1 })), "an array of tables")
  h.holds(select(2, pcall(world.sync_bodies, world, { { actor = actor, x = 1 } })), "y must be a number")
  h.holds(select(2, pcall(world.sync_bodies, world, {}, { 1 })), "each contact")
  h.same(select(3, world:sync_bodies { { actor = actor, x = 0 / 0, y = 0 } }), "bad_argument")
  assert(world:sync_bodies({}, { { actor = actor, nx = 1 } }))
end)

h.test("ten thousand bodies make no garbage", function()
  local world, bodies, commands = assert(skulk.create()), {}, {}
  for i = 1, 10000 do
    bodies[i] = { actor = world:spawn("puppet", { x = i * 40, host = true }), x = i * 40, y = 0, vx = 0, vy = 1 }
  end
  local function frame(moving)
    for i, body in ipairs(bodies) do body.vy = i <= moving and 1 or 0 end
    assert(world:sync_bodies(bodies))
    world:step()
    assert(#world:commands(commands) >= moving) -- with those that are told to stop
    world:step()
    assert(#world:commands(commands) == moving)
  end
  for _, moving in ipairs { 10000, 100, 10000 } do frame(moving) end
  collectgarbage("stop")
  local before = collectgarbage("count")
  for i = 1, 6 do frame(i % 2 == 0 and 10000 or 100) end
  local grown = collectgarbage("count") - before
  collectgarbage("restart")
  assert(grown < 32, grown) -- LuaJIT's traces count too
end)

h.finish()
