-- Each method reaches its C function with the right arguments, and gives back the right things.
local skulk = require "skulk"
local h = require "harness"
local test, same, near = h.test, h.same, h.near

test("time", function()
  local w <close> = h.world(nil, { tick_rate = 10 })
  same({ w:tick(), w:dt(), w:step(), w:tick() }, { 0, 0.1, true, 1 })
  assert(w:advance(0.225))
  same(w:tick(), 3)
  near(w:fraction(), 0.25)
end)

test("a failure is nil, a message and a status", function()
  local w <close> = h.world()
  local actor, message, status = w:spawn("nobody")
  same({ actor, message, status }, { nil, w:error(), "not_found" })
  h.holds(message, "nobody")
  same(skulk.status_text(status), "not found")
  local none, why, refused = skulk.create { tick_rate = 5000 }
  same({ none, refused }, { nil, "bad_argument" })
  h.holds(why, "1000")
end)

test("the seed and the limits reach the world", function()
  local function hash(seed)
    local w <close> = h.world({ dice = "self.mem.roll = self:random()" }, { seed = seed, max_actors = 1 })
    assert(w:spawn("dice"))
    same(select(3, w:spawn("dice")), "limit")
    assert(w:step())
    return w:hash()
  end
  same(hash(-1), hash(-1))
  assert(hash(-1) ~= hash(2))
end)

test("spawn, find, poses and despawn", function()
  local w <close> = h.world { mob = 'self:show("pace", self.params.speed) world:show("score", 3)' }
  local mob = assert(w:spawn("mob", { x = 3, y = 4, name = "bob", tags = { "red" }, params = { speed = 7 } }))
  local other = assert(w:spawn("mob", { x = 100 }))
  assert(w:face(mob, 0.5))
  assert(w:step())
  local pose = {
    actor = mob, x = 3.0, y = 4.0, previous_x = 3.0, previous_y = 4.0, vx = 0.0, vy = 0.0, facing = 0.5, look = 0.5,
    type = "mob", name = "bob", state = "go", shown = { pace = 7.0 }, has_body = true, faulted = false, paused = false,
  }
  same(w:get_pose(mob), pose)
  same(w:poses("red"), { pose })
  same(#w:poses(), 2)
  same(w:world_shown(), { score = 3 })
  same({ w:find("bob"), w:alive(mob) }, { mob, true })
  same({ w:near(90, 0, 200), w:near(90, 0, 200, "red") }, { { other, mob }, { mob } })
  assert(w:despawn(mob))
  same({ w:find("bob"), w:alive(mob), w:alive(nil), (select(3, w:get_pose(mob))) }, { nil, false, false, "not_found" })
end)

test("shown strings and telegraphs", function()
  local w <close> = h.world({ mob = 'self:show("mood", "grim") self:telegraph { length = 8, width = 2, seconds = 2 }' },
    { tick_rate = 2 })
  local mob = assert(w:spawn("mob", { x = 3, y = 4 }))
  h.run(w, 2)
  same(w:get_pose(mob).shown, { mood = "grim" })
  same(w:poses(nil, { shown = { mood = {} } }).shown.mood, { "grim" })
  same(w:get_display(mob), {
    state_seconds = 0.5, texts = { mood = { text = "grim", seconds = 0.5 } },
    telegraphs = { {
      x = 3.0, y = 4.0, facing = 0.0, radius = 0.0, angle = 0.0, length = 8.0, width = 2.0, progress = 0.25,
      color = "red", follows = true,
    } },
  })
end)

test("poses fill flat arrays", function()
  local w <close> = h.world { mob = 'self:show("pace", 7)' }
  local mob, post = w:spawn("mob", { x = 3, y = 4, name = "bob", tags = { "red" } }), w:spawn("puppet", { x = 50 })
  assert(w:face(mob, 0.5) and w:set_velocity(post, 60, 120) and w:step())
  local into = { shown = { pace = {} } }
  for key in pairs(w:get_pose(mob)) do into[key] = into[key] or {} end
  assert(rawequal(w:poses(nil, into), into))
  same({ into.count, into.shown }, { 2, { pace = { 7.0, false } } })
  for i, pose in ipairs(w:poses()) do
    for key, array in pairs(into) do
      if key ~= "count" and key ~= "shown" then same(array[i], pose[key] or false) end
    end
  end
  same(w:poses("red", { x = into.x }), { count = 1, x = { 3.0 } })
  h.raises("x must be a table to fill", w.poses, w, nil, { x = 1 })
  h.raises("a key of shown must be a string", w.poses, w, nil, { shown = { "pace" } })
  h.raises("cannot be 'z'", w.poses, w, nil, { z = {} })
end)

test("reading 10,000 poses a frame makes no garbage", function()
  local w <close> = h.world { mob = 'self:show("pace", 7)' }
  for i = 1, 10000 do assert(w:spawn("mob", { x = i % 100 * 50, y = math.floor(i / 100) * 50 })) end
  local into = { actor = {}, x = {}, y = {}, type = {}, state = {}, shown = { pace = {} } }
  local function garbage()
    local before = collectgarbage("count")
    assert(w:poses(nil, into).count == 10000)
    return collectgarbage("count") - before
  end
  assert(w:step())
  collectgarbage("stop")
  garbage()
  local made = math.min(garbage(), garbage(), garbage()) -- the JIT's own work may fall in one
  collectgarbage("restart")
  same(made, 0.0)
end)

test("integers keep all 64 bits, and floats stay floats", function()
  local w <close> = h.world {
    mob = [[local kinds = {}
      for i, value in ipairs(world.mem.given) do kinds[i] = math.type(value) end
      self:emit("back", { table.concat(kinds, " "), world.mem.given[1] + 2, (1 << 53) + 1, 1 << 53 })]],
  }
  local huge = math.mininteger + 1
  assert(w:set_mem(0, "given", { huge, 3, 2.5, 2 ^ 60, -1 / math.huge, math.huge }))
  w:spawn("mob")
  local back = h.run(w, 1, "emit")[1].data
  same({ back[1], back[2] }, { "integer integer float float float float", huge + 2 })
  assert(back[3] - back[4] == 1 and back[4] == 2 ^ 53)
  assert(skulk.actor_value(huge).id == huge and skulk.actor_value(huge) ~= skulk.actor_value(huge + 1))
  same(tostring(skulk.actor_value(huge)), "actor -9223372036854775807")
  local function roll(seed)
    local dice <close> = h.world({ dice = "self.mem.roll = self:random()" }, { seed = seed })
    local actor = dice:spawn("dice")
    assert(dice:step())
    return dice:get_mem(actor, "roll")
  end
  assert(roll(huge) == roll(huge) and roll(huge) ~= roll(huge + 1))
end)

test("bullets are flat arrays, which can be filled again", function()
  local code = 'self:fire { speed = 60, variant = 2 } self:fire { count = 2, type = "dart", radius = 5, life = 0.03 }'
  local w <close> = h.world({ gun = code }, { max_bullets = 3 })
  local gun = assert(w:spawn("gun", { x = 3, y = 4 }))
  same(w:bullets().count, 0)
  assert(w:step() and w:step())
  local all = w:bullets()
  same({ all.count, all.x[1], all.y[1], all.previous_x[1], all.vx[1], all.facing[1] }, { 3, 4.0, 4.0, 3.0, 60.0, 0.0 })
  same({ all.variant, all.radius, w:get_stats().bullets }, { { 2, 0, 0 }, { 3.0, 5.0, 5.0 }, 3 })
  same(all.volleys[2], { id = 2, first = 2, count = 2, type = "dart", hits = "player", source = gun, damage = 1.0 })
  assert(w:step() and w:step())
  same(w:bullets { x = all.x }, { count = 1, x = { 6.0 } })
end)

test("driving a body", function()
  local w <close> = h.world { ball = "" }
  local puppet, ball = assert(w:spawn("puppet")), assert(w:spawn("ball", { x = 500 }))
  local function arrives(x, y)
    assert(w:step())
    near(w:get_pose(puppet).x, x)
    near(w:get_pose(puppet).y, y)
  end
  assert(w:move(puppet, 5, 6))
  arrives(5, 6)
  assert(w:teleport(puppet, 50, 60))
  assert(w:set_velocity(puppet, 60, -120))
  arrives(51, 58)
  assert(w:impulse(ball, 100, 0))
  assert(w:set_gravity(0, 100))
  h.run(w, 3)
  assert(w:get_pose(ball).x > 500 and w:get_pose(ball).y > 0)
end)

test("spin and gravity", function()
  local w <close> = h.world()
  assert(w:set_source("wheel.lua", "return { body = { radius = 10, rotation = true } }"))
  local struck, driven = assert(w:spawn("wheel")), assert(w:spawn("wheel", { x = 100 }))
  assert(w:impulse_at(struck, 0, 5, 10, 0))
  assert(w:set_angular_velocity(driven, 2))
  h.run(w, 60)
  assert(math.abs(w:get_pose(struck).facing - 1) < 1e-9 and math.abs(w:get_pose(driven).facing - 2) < 1e-9)
  local ok, message = w:set_angular_velocity(assert(w:spawn("puppet")), 1)
  assert(not ok and message:find("rotation = true"))
  assert(w:set_gravity(3, 4))
  local x, y = w:gravity()
  assert(x == 3 and y == 4)
end)

test("walls, grids and rays", function()
  local w <close> = h.world()
  local wall = assert(w:add_wall { x = 10, y = -5, w = 4, h = 10 })
  local hit = w:raycast(0, 0, 100, 0)
  same(hit.actor, nil)
  for key, value in pairs { x = 10, y = 0, nx = -1, ny = 0, distance = 10 } do near(hit[key], value) end
  assert(w:remove_wall(wall))
  same(w:raycast(0, 0, 100, 0), nil)
  assert(w:add_wall { x = 30, points = { { 0, -5 }, { x = 5, y = 0 }, { 0, 5 } } })
  near(w:raycast(0, 0, 100, 0).x, 30)
  local post = w:spawn("puppet", { x = 15, tags = { "post" } })
  same(w:raycast(0, 0, 100, 0, "post").actor, post)
  near(w:shapecast({ w = 10, h = 2 }, 0, 0, 100, 0).x, 25)
  same(w:shapecast({ radius = 1, tag = "post" }, -50, 0, 100, 0).actor, post)
  same({ w:overlapping({ radius = 1 }, 15, 0), w:overlapping({ body = post }, 15, 0) }, { { post }, {} })
  same({ w:nearest_free({ radius = 1 }, 0, 90, 0) }, { 0.0, 90.0 })
  same(w:nearest_free({ radius = 1 }, 31, 0, 0), nil)
  assert(w:set_grid(100, { "...", "..#" }))
  near(w:raycast(0, 150, 300, 150).x, 200)
end)

test("markers, routes and inputs reach scripts", function()
  local w <close> = h.world {
    mob = [[local m = world:markers("gate")[1]
      self:follow("road", 600) self:emit("done", { m.x, m.y, m.label, world:input("fire") })]],
  }
  assert(w:add_marker("gate", 1.5, 2.5, { label = "east" }))
  assert(w:add_route("road", { { 0, 0 }, { 20, 0 }, { 20, 30 } }))
  assert(w:set_input("fire", 0.5))
  local mob = w:spawn("mob")
  same(h.run(w, 30, "emit")[1].data, { 1.5, 2.5, "east", 0.5 })
  near(w:get_pose(mob).y, 30)
end)

test("plain data goes in and comes out the same", function()
  local w <close> = h.world { echo = 'while true do self:emit("echo", select(2, self:await("say"))) end' }
  local echo = assert(w:spawn("echo"))
  local actor = skulk.actor_value(echo)
  local data = { 1, 2.0, "a\0b", false, deep = { [1.5] = math.mininteger, [true] = {}, [actor] = actor } }
  assert(w:step())
  assert(w:send(actor, "say", data))
  assert(w:broadcast("say", "all"))
  local heard = h.run(w, 1, "emit")
  same(heard[1], { kind = "emit", tick = 2, actor = echo, type = "echo", state = "go", name = "echo", data = data })
  assert(rawequal(heard[1].data.deep[actor], actor) and actor.id == echo)
  same(heard[2].data, "all")
  for _, owner in ipairs { echo, 0 } do
    assert(w:set_mem(owner, "kept", data))
    same({ w:get_mem(owner, "kept"), w:get_mem(owner) }, { data, { kept = data } })
    assert(w:set_value(owner, { "mem", "kept", "deep" }, { 5 }))
    same(w:get_mem(owner, "kept").deep, { 5 })
    h.holds(select(2, w:set_value(owner, { "mem", "kept", "deep", 1, "x" })), "mem.kept.deep[1] is 5, not a table")
    assert(w:set_mem(owner, "kept", nil))
    same(table.pack(w:get_mem(owner, "kept")), { n = 1 })
  end
end)

test("a host function gets its caller and arguments, and may read the world", function()
  local w <close> = h.world { mob = 'self:emit("got", world:call("sum", 2, nil, { 3 }))' }
  assert(w:register_function("sum", function(actor, a, gap, b)
    return { a + b[1], w:get_pose(actor).type, gap == nil, (select(3, w:despawn(actor))) }
  end))
  w:spawn("mob")
  same(h.run(w, 1, "emit")[1].data, { 5, "mob", true, "busy" })
end)

test("an action is finished or cancelled", function()
  local w <close> = h.world { mob = 'self:emit("done", { self:perform("wave", 3) }) self:perform("wave")' }
  assert(w:register_action("wave"))
  local mob = w:spawn("mob")
  local action = h.run(w, 3, "action")[1]
  same({ action.name, action.data, action.actor }, { "wave", 3, mob })
  assert(w:finish_action(action.action, "well"))
  same(h.run(w, 1, "emit")[1].data, { true, "well" })
  same(select(3, w:finish_action(action.action)), "not_found")
  w:despawn(mob)
  same(#h.run(w, 1, "action_cancelled"), 1)
end)

test("an archive is listed, and is read again only where a stamp changes", function()
  local files, stamps, reads = { ["game/scene.lua"] = 'world:spawn "wasp"', ["game/wasp.lua"] = "return {}" }, {}, 0
  local w = h.world(nil, {
    read_file = function(path)
      reads = reads + 1
      return files[path]
    end,
    list_folder = function(folder) return folder == "game" and { "scene.lua", "wasp.lua" } or nil end,
    file_stamp = function(path) return files[path] and (stamps[path] or 1.5) end,
  })
  local function watch()
    local start = os.clock()
    repeat
      assert(w:watch())
    until os.clock() - start > 0.15
  end
  assert(w:load_scene("game/scene.lua"))
  h.holds(select(2, w:spawn("wosp")), "wasp")
  watch()
  reads = 0
  watch()
  same(reads, 0)
  files["game/wasp.lua"], stamps["game/wasp.lua"] = "return { mem = { stings = 2 } }", 1.75
  watch()
  watch()
  same(w:get_mem(1, "stings"), 2)
  w:destroy()
end)

test("files come from read_file, and messages go to log", function()
  local files, lines = { ["game/scene.lua"] = 'print(require "word")', ["lib/word.lua"] = 'return "one"' }, {}
  local w <close> = h.world(nil, {
    read_file = function(path) return files[path] end,
    log = function(level, message) lines[level] = message end,
  })
  assert(w:add_path("lib"))
  assert(w:load_scene("game/scene.lua"))
  h.holds(lines.print, "one")
  files["game/scene.lua"] = 'print "two"'
  assert(w:reload())
  assert(w:watch())
  h.holds(lines.print, "two")
  assert(#h.run(w, 1, "restart") > 0)
  files["game/scene.lua"] = "\nbroken("
  same(select(3, w:check("game/scene.lua")), "script_error")
  w:reload()
  local refusal = h.run(w, 1, "reload_failed")[1]
  same({ refusal.file, refusal.line }, { "game/scene.lua", 2 })
  h.holds(lines.error, "scene.lua:2")
end)

test("draw", function()
  local w <close> = h.world { mob = "" }
  w:add_wall { x = 10, y = 20, w = 5, h = 5 }
  w:add_route("road", { { 1, 2 }, { 3, 4 } })
  local mob = w:spawn("mob", { x = 50, y = 60 })
  local function drawn(layers)
    local seen = {}
    assert(w:draw {
      layers = layers,
      circle = function(subject, x, y, radius) seen[subject.layer] = { subject.pose.actor, x, y, radius } end,
      polygon = function(subject, points) seen[subject.layer] = { subject.active, #points } end,
      line = function(subject, points) seen[subject.layer] = { subject.label, points } end,
    })
    return seen
  end
  local all = drawn()
  same(all, {
    walls = { true, 4 },
    routes = { "road", { { x = 1.0, y = 2.0 }, { x = 3.0, y = 4.0 } } },
    sensors = { mob, 50.0, 60.0, 20.0 },
    bodies = { mob, 50.0, 60.0, 4.0 },
  })
  same(drawn { "walls", "bodies" }, { walls = all.walls, bodies = all.bodies })
  same(drawn {}, {})
end)

test("a strike that is begun between ticks lands, and is drawn and inspected", function()
  local w <close> = h.world { mob = "" }
  assert(w:set_source("orc.lua", [[return { sensors = { club = { radius = 9, enabled = false } }, initial = "idle",
    states = { idle = {}, jab = function(self) self:emit("hit", #self:strike("club", 0)) end,
               swing = function(self) self:strike("club", 1) end } }]]))
  local orc = w:spawn("orc")
  w:spawn("mob")
  local function shown()
    local club, drawn = w:inspect_actor(orc).sensors[1], nil
    assert(w:draw { circle = function(subject) drawn = subject.label == "club" and subject or drawn end })
    return { club.off or false, club.striking or false, drawn.off or false, drawn.striking or false }
  end
  h.run(w, 2)
  assert(w:set_state(orc, "jab"))
  same(h.run(w, 4, "emit")[1].data, 1)
  same(shown(), { true, false, true, false })
  assert(w:set_state(orc, "swing"))
  h.run(w, 2)
  same(shown(), { true, true, false, true })
end)

test("maps", function()
  local w <close> = h.world()
  assert(w:set_source("room.tmx", [[<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="2" columns="2">
      <image source="tiles.png" width="16" height="8"/></tileset>
    <layer name="walls" width="2" height="1"><data encoding="csv">0,2</data></layer></map>]]))
  same({ assert(w:describe_map("room.tmx")).counts.walls, w:raycast(0, 4, 20, 4) }, { 1, nil })
  same(w:load_map("room.tmx", { no_such_option = true }), nil)
  same(assert(w:load_map("room.tmx")).counts.tiles, 1)
  near(w:raycast(0, 4, 20, 4).x, 8)
  local tiles = {}
  assert(w:draw_tiles { tile = function(tile) tiles[#tiles + 1] = tile end })
  same(tiles, { {
    image = "tiles.png", layer = "walls", source_x = 8, source_y = 0, source_w = 8, source_h = 8,
    corners = { { x = 8.0, y = 0.0 }, { x = 16.0, y = 0.0 }, { x = 16.0, y = 8.0 }, { x = 8.0, y = 8.0 } },
    x = 8.0, y = 0.0, w = 8.0, h = 8.0, angle = 0.0, mirrored = false, opacity = 1.0, tint = 0xFFFFFF,
  } })
end)

test("inspection shows whom a body is avoiding", function()
  local w <close> = h.world { mob = "self:navigate_to(200, 0, 60)" }
  local mob, post = w:spawn("mob"), w:spawn("puppet", { x = 150 })
  h.run(w, 30)
  same(w:inspect_actor(mob).command.avoiding, nil)
  h.run(w, 75)
  same(w:inspect_actor(mob).command.avoiding, { skulk.actor_value(post) })
  h.run(w, 130)
  same(w:inspect_actor(mob).command.avoiding, nil)
end)

test("inspection", function()
  local w <close> = h.world { mob = "self:wait(5)" }
  local mob = w:spawn("mob")
  assert(w:set_tracking { "history", "time" })
  h.run(w, 2)
  same(w:inspect_actor(mob).history[1].to, "go")
  same({ w:inspect_type("mob").initial, w:inspect_world().ticks }, { "go", 2 })
  local stats = w:get_stats()
  same({ stats.actors, stats.faulted, stats.tasks }, { 1, 0, 1 })
end)

h.finish()
