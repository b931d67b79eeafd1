-- Recordings, saves and snapshots.
local skulk = require "skulk"
local h = require "harness"

local WALKER = [[
  while true do
    self:set_velocity(world:input("right") * 60, world:call("drift"))
    self:wait_tick()
  end]]

-- Walks right for the second half of 60 ticks. Gives the hash after each.
local function play(world)
  local hashes, drift = {}, 0
  world:register_function("drift", function()
    drift = drift + 1
    return drift
  end)
  local walker = assert(world:spawn("walker"))
  for tick = 1, 60 do
    if tick == 31 then assert(world:set_input("right", 1)) end
    assert(world:step())
    hashes[tick] = world:hash()
  end
  return hashes, walker
end

local function status_of(ok, message, status)
  h.same({ ok, type(message) }, { nil, "string" })
  return status
end

h.test("a save and a recording replace only their own kind", function()
  local save = h.temporary_path()
  local recording = h.temporary_path()
  local world <close> = h.world({ walker = WALKER })
  assert(world:record { path = recording, seekable = true })
  assert(world:save(save))
  h.same(status_of(world:save(recording)), "io_error")
  h.same(status_of(world:record { path = save }), "io_error")
  assert(world:stop_recording())
  assert(world:save(save))
  assert(world:load(save))
  local replay <close> = assert(skulk.replay { path = recording })
  h.same(replay:get_timeline().cut, false)
end)

local BOSS = [[return { initial = "calm", on = { hurt = "stagger" }, states = { calm = {},
  stagger = { interrupts = true, run = function(self) self:wait_tick() end },
  fight = { initial = "a", run = function(self) self:await("leave") return ("ca" .. "lm") end,
    states = { a = {}, b = function(self, arg) self.mem.power = arg.power end } } } }]]

h.test("a state that the host sets is replayed", function()
  local world <close> = assert(skulk.create {})
  assert(world:set_source("boss.lua", BOSS))
  assert(world:record {})
  local boss = assert(world:spawn("boss"))
  assert(world:step())
  h.holds(select(2, world:set_state(boss, "b")), "did you mean 'fight.b'?")
  assert(world:set_state(boss, "fight.b", { power = 7 }))
  assert(world:step())
  local replay <close> = assert(skulk.replay { data = assert(world:recording_bytes()) })
  assert(replay:step())
  h.same(replay:inspect_actor(boss).state, "calm")
  assert(replay:step())
  h.same({ replay:inspect_actor(boss).state, replay:inspect_mem(boss) }, { "fight.b", { power = 7 } })
  h.same({ replay:hash(), replay:get_timeline().mismatched }, { world:hash(), false })
end)

h.test("a transition is counted for the state whose code took it", function()
  local world <close> = assert(skulk.create {})
  assert(world:set_source("boss.lua", BOSS))
  assert(world:set_tracking { "history" })
  local boss = assert(world:spawn("boss"))
  assert(world:step())
  assert(world:set_state(boss, "fight"))
  for _, event in ipairs { "hurt", "leave" } do
    assert(world:send(boss, event))
    h.run(world, 3)
  end
  h.same(world:inspect_type("boss").transitions, {
    { to = "stagger", cause = "hurt", taken = 1 },
    { from = "fight", to = "calm", cause = "return", taken = 1 },
  })
end)

h.test("sources with absolute names replay, and their folders are not recorded", function()
  local world <close> = assert(skulk.create {})
  assert(world:record {})
  assert(world:set_source("/usr/nowhere/lib/four.lua", "return 4"))
  assert(world:set_source("/usr/nowhere/scene.lua", "world.mem.x = require 'lib.four'"))
  assert(world:load_scene("/usr/nowhere/scene.lua"))
  local data = assert(world:recording_bytes())
  h.same(data:find("nowhere"), nil)
  local replay <close> = assert(skulk.replay { data = data })
  h.same({ replay:inspect_mem(0), replay:get_timeline().mismatched }, { { x = 4 }, false })
end)

h.test("a replay from bytes or from a file gives the same hashes, with no host functions", function()
  local file = h.temporary_path()
  local world <close> = h.world({ walker = WALKER }, { seed = 5 })
  assert(world:record { path = file, seekable = true })
  local hashes = play(world)
  local data = assert(world:recording_bytes())
  assert(world:stop_recording())
  h.same(world:get_timeline().recording, false)

  for _, options in ipairs { { data = data }, { path = file } } do
    local replay <close> = assert(skulk.replay(options))
    for tick = 1, 60 do
      assert(replay:step())
      h.same(replay:hash(), hashes[tick])
    end
    h.same(replay:get_timeline(), {
      position = 60, length = 60, recording = true, seekable = true, replaying = false, edited = false, cut = false,
      mismatched = false, mismatch_position = 0, mismatch_tick = 0, matched_tick = 0, scripts_used = 0,
      missing_file = "", format = 2,
      version = skulk.version(),
    })
  end
end)

h.test("a world seeks back, refuses input there, and goes live", function()
  local world <close> = h.world { walker = WALKER }
  assert(world:record())
  local hashes = play(world)
  assert(world:seek(20))
  h.same({ world:hash(), world:get_timeline().replaying }, { hashes[20], true })
  h.same(status_of(world:set_input("right", 1)), "busy")
  h.same(status_of(world:seek(61, 0.5)), "bad_argument")
  assert(world:go_live())
  assert(world:set_input("right", 1))
  h.same(world:get_timeline().length, 20)
end)

h.test("a replay has its own log, and takes edited scripts from its own reader", function()
  local world <close> = assert(skulk.create { read_file = function() return "print('old')" end })
  assert(world:record())
  assert(world:load_scene("yard.lua"))
  assert(world:step())
  local said = {}
  local replay <close> = assert(skulk.replay {
    data = world:recording_bytes(),
    scripts = "edited",
    world = {
      log = function(level, message) said[#said + 1] = level == "print" and message or nil end,
      read_file = function(path) return path == "edited/yard.lua" and "print('new')" or nil end,
    },
  })
  h.same(replay:get_timeline().edited, true)
  assert(replay:step())
  h.holds(table.concat(said), "new")
end)

h.test("a save from bytes or from a file puts the world back", function()
  local file = h.temporary_path()
  local world <close> = h.world { walker = WALKER }
  local _, walker = play(world)
  assert(world:set_mem(walker, "name", "a\0b"))
  local bytes = assert(world:save_bytes())
  assert(world:save(file))
  for method, source in pairs { load_bytes = bytes, load = file } do
    assert(world:despawn(walker))
    h.run(world, 5)
    assert(world[method](world, source))
    h.same({ world:tick(), world:get_mem(walker, "name") }, { 60, "a\0b" })
    h.near(world:get_pose(walker).x, 30)
    h.same(#h.run(world, 1, "load"), 1)
  end
end)

h.test("what cannot be done gives a status, and the world plays on", function()
  local world <close> = h.world { walker = WALKER }
  local hashes = play(world)
  h.same(status_of(world:load_bytes(world:save_bytes():sub(1, -2))), "bad_file")
  h.same(status_of(world:load("no such file")), "not_found")
  h.same(status_of(world:save("no such folder/quick.sav")), "io_error")
  h.same(status_of(world:recording_bytes()), "bad_argument")
  h.same(status_of(skulk.replay { data = "not a recording" }), "bad_file")
  h.same(status_of(skulk.replay()), "bad_argument")
  h.holds(select(2, skulk.replay { path = "no such file" }), "no such file")
  h.same(world:hash(), hashes[60])
end)

h.test("a wrong type or a misspelt key raises", function()
  local world <close> = h.world()
  h.raises("bytes must be a string", world.load_bytes, world, 7)
  h.raises("position", world.seek, world, 1.5)
  h.raises("seekabel", world.record, world, { seekabel = true })
  h.raises("data must be a string", skulk.replay, { data = {} })
  h.raises("lgo", skulk.replay, { data = "", world = { lgo = print } })
end)

h.test("a snapshot brings back its tick, is reused, and is refused when void or foreign", function()
  local world <close> = h.world { walker = WALKER }
  local other <close> = h.world { walker = WALKER }
  local hashes = play(world)
  local snapshot <close> = assert(world:take_snapshot())
  assert(world:step())
  assert(world:restore(snapshot))
  h.same({ world:tick(), world:hash() }, { 60, hashes[60] })
  h.same(status_of(other:restore(snapshot)), "bad_argument")
  h.same(status_of(other:take_snapshot(snapshot)), "bad_argument")
  assert(world:set_source("new.lua", ""))
  h.same(select(2, world:restore(snapshot)), "the snapshot is void, because of a reload since it was taken")
  assert(rawequal(world:take_snapshot(snapshot), snapshot))
  assert(world:restore(snapshot))
  for _, wrong in ipairs { 1, {}, world } do
    assert(select(2, pcall(world.restore, world, wrong)):find "a snapshot")
    assert(select(2, pcall(world.take_snapshot, world, wrong)):find "a snapshot")
    assert(select(2, pcall(skulk.free_snapshot, wrong)):find "a snapshot")
  end
  skulk.free_snapshot(snapshot)
  assert(select(2, pcall(world.restore, world, snapshot)):find "was freed")
end)

h.test("dropped snapshots are collected, and one may outlive its world", function()
  local world = h.world { walker = WALKER }
  local kept = assert(world:take_snapshot())
  local bytes = world:get_stats().total_bytes
  for _ = 1, 500 do
    assert(world:take_snapshot())
    assert(world:get_stats().total_bytes < 50 * bytes)
  end
  world:destroy()
  skulk.free_snapshot(kept)
end)

h.finish()
