-- self:fire, and world:bounds.
local t = require "skulk.test"
local health = require "skulk.health"

local function target(x, y, body, mem)
  local name = body and "odd_target" or "target"
  world:define(name, { tags = { "player" }, body = body or { radius = 8, type = "kinematic", solid = false },
    on = { shot = function(self, shot) self:emit("shot") self.mem.shot = shot end } })
  return world:spawn(name, { x = x, y = y or 0, mem = mem })
end

local function door(x, w)
  world:define("door", { tags = { "wall" }, body = { w = w or 2, h = 80, type = "kinematic" } })
  return world:spawn("door", { x = x })
end

local function gun(x, y) return world:spawn("puppet", { x = x, y = y, params = { radius = 1, solid = false } }) end
local function hits(actor) return #t.emits("shot", actor) end
local function only() t.equal(world:bullet_count(), 1) return world:bullets()[1] end
local function speed(bullet) return math.sqrt(bullet.vx ^ 2 + bullet.vy ^ 2) end

local function angles()
  local list = {}
  for i, bullet in ipairs(world:bullets()) do list[i] = math.floor(math.atan(bullet.vy, bullet.vx) * 100 + 0.5) end
  table.sort(list)
  return list
end

local function refused(words, ...)
  local ok, message = pcall(...)
  t.ok(not ok and message:find(words, 1, true), ("%s, not %s"):format(words, message))
end

t.case("fans, rings and aims point as those of skulk.bullets do", function()
  local g = gun()
  g:face(1)
  for _, case in ipairs {
    { {}, { 100 } }, { { count = 3 }, { 80, 100, 120 } }, { { count = 2, spread = 1, angle = 0 }, { -50, 50 } },
    { { ring = true, count = 3 }, { -209, 0, 209 } }, { { target = target(0, -50), angle = 0.1 }, { -147 } },
    { { target = { 9, 9 } }, { 79 } }, { { target = { 9, 9 }, aim = false }, { 100 } }, { { count = 0 }, {} },
  } do
    g:fire(case[1])
    t.equal(angles(), case[2])
    world:clear_bullets()
  end
  g:fire { ring = true }
  t.equal({ world:bullet_count(), world:tagged("bullet") }, { 12, {} })
end)

local barriers = { wall = function(x) world:wall { x = x - 1, y = -40, w = 2, h = 80 } end, door = door }

for name, build in pairs(barriers) do
  for _, pace in ipairs { 200, 2000, 90000 } do
    t.case(("at %d px/s it hits one before a %s, and not one behind it"):format(pace, name), function()
      local behind, before = target(-120), target(102)
      build(111)
      build(-111)
      gun():fire { ring = true, count = 2, speed = pace }
      t.run(1)
      t.equal({ hits(before), hits(behind), world:bullet_count() }, { 1, 0, 0 })
    end)
  end

  t.case(("a muzzle does not reach through a %s, or past one who stands close"):format(name), function()
    build(2)
    local behind, close = target(80), target(-14)
    gun():fire { ring = true, count = 2, offset = 60 }
    t.run(1)
    t.equal({ hits(behind), hits(close), world:bullet_count() }, { 0, 1, 0 })
  end)

  t.case(("it bounces off a %s as often as it may, and loses no way"):format(name), function()
    build(104)
    build(-104)
    gun():fire { speed = 630, bounces = 2 }
    t.run(0.5)
    t.near(only().x, -85, 1e-4)
    t.run(0.3)
    t.equal(world:bullet_count(), 0)
  end)
end

t.case("only the walls that block it stop it", function()
  world:wall { x = 20, y = -9, w = 2, h = 18, blocks = "enemy" }
  world:wall { x = 60, y = -9, w = 2, h = 18, blocks = "magic" }
  world:wall { x = 90, y = 0, points = { { 0, -9 }, { 9, 9 }, { -9, 9 } }, blocks = "bullet" }
  local plain, magic = gun():fire { speed = 60 }, gun():fire { speed = 60, tags = "magic" }
  t.run(1.2)
  t.equal({ world:bullet_count(plain), world:bullet_count(magic) }, { 1, 0 })
  t.run(0.5)
  t.equal(world:bullet_count(), 0)
end)

t.case("it passes its source, and cover that it starts in", function()
  local gate, hero = door(50, 8), target(100)
  gate:fire()
  gun(50):fire()
  hero:fire { speed = 1 }
  t.run(1)
  t.equal(hits(hero), 2)
end)

t.case("a moving door bats it away", function()
  door(40):set_velocity(-100, 0)
  gun():fire { speed = 50, bounces = 1 }
  t.run(1)
  t.near(only().vx, -250)
end)

t.case("it meets one that crosses its way within a tick, and not a hollow", function()
  local runner = target(0, -500)
  runner:set_velocity(0, 60000)
  target(300, 900, { type = "kinematic",
    shapes = { { radius = 5, offset = { 0, -20 } }, { radius = 5, offset = { 0, 20 } } } })
  gun():fire { speed = 0 }
  gun(250, 900):fire()
  gun(250, 920):fire()
  t.run(1)
  t.equal({ hits(runner), #t.emits("shot"), only().y }, { 1, 2, 900 })
end)

t.case("a hit tells of its damage, angle and source, though that has long gone, and takes health", function()
  local g, victim = gun(), target(0, 400, nil, { health = health.new(5) })
  g:fire { target = victim, damage = 2, split = { after = 0.5, count = 1 } }
  g:despawn()
  t.run(3)
  t.equal({ victim.mem.shot.source, tostring(victim.mem.shot.damage), victim.mem.health.now }, { g, "2", 3 })
  t.near(victim.mem.shot.angle, math.pi / 2)
  g:fire { target = victim, damage = 3, speed = 900 }
  t.run(1)
  t.ok(not victim:alive())
end)

t.case("health that is not the helper's is left alone", function()
  local own = target(30, 0, nil, { health = { points = 3 } })
  gun():fire()
  t.run(1)
  t.equal({ hits(own), own.mem.health }, { 1, { points = 3 } })
end)

for _, pace in ipairs { 60, 600, 90000 } do
  t.case(("at %d px/s it pierces each once, nearest first"):format(pace), function()
    local row = { target(121), target(41), target(81), target(45) }
    gun():fire { speed = pace, pierce = 2 }
    t.run(3)
    t.equal({ hits(row[1]), hits(row[2]), hits(row[3]), hits(row[4]), world:bullet_count() }, { 0, 1, 1, 1, 0 })
  end)
end

for _, rate in ipairs { 20, 60, 240 } do
  t.case(("at %d Hz it speeds up, turns, falls and ends on time"):format(rate), { tick_rate = rate }, function()
    world:gravity(0, 100)
    local g = gun()
    local fast = g:fire { speed = 0, acceleration = 400, to_speed = 100, life = 1 }
    local slow, bent = g:fire { acceleration = -900 }, g:fire { turn = math.pi }
    local heavy, blown = g:fire { gravity = 2 }, g:fire { gravity = { -50, 0 } }
    t.run(1)
    t.near(world:bullets(fast)[1].x, 87.5, 3)
    t.equal({ world:bullets(fast)[1].vx, world:bullets(slow)[1].vx }, { 100, 0 })
    t.near(world:bullets(bent)[1].vx, -200)
    t.near(world:bullets(heavy)[1].vy, 200)
    t.near(world:bullets(blown)[1].vx, 150)
    t.ticks(1)
    t.equal({ world:bullet_count(fast), world:bullet_count() }, { 0, 4 })
  end)
end

t.case("it homes no faster than it may, and flies on when its target has gone", function()
  local prey, gone = target(0, 300), target(0, -3000)
  gun():fire { target = prey, aim = false, homing = 2 }
  gun():fire { target = gone, aim = false, homing = 1 }
  t.run(0.5)
  t.equal(angles(), { -50, 100 })
  gone:despawn()
  t.run(2)
  t.equal({ hits(prey), angles() }, { 1, { -50 } })
end)

t.case("a lead meets one that runs, from the muzzle and in flight", function()
  local runner = target(400, 0, { radius = 0.1, type = "kinematic" })
  runner:set_velocity(0, 150)
  world:define("sniper", { initial = "a", states = { a = function(self)
    self:wait(0.1)
    self:fire { target = runner, lead = true, speed = 300, offset = 20, radius = 0.1 }
    self:fire { target = runner, speed = 0, radius = 0.1, changes = { after = 0.5, speed = 300, lead = true } }
    self:fire { target = runner, speed = 300 }
  end } })
  world:spawn("sniper")
  t.run(4)
  t.equal(hits(runner), 2)
end)

t.case("it stops, and later goes on at a new aim", function()
  gun():fire { speed = 100, target = { 50, 900 }, aim = false,
    changes = { { after = 0.5, speed = 0 }, { after = 1, aim = true, speed = 40, variant = 2 },
      { after = 2, angle = 1 } } }
  t.run(1)
  t.near(only().x, 50)
  t.run(1)
  t.near(only().y, 40)
  t.ticks(1)
  t.equal(angles(), { 257 })
end)

t.case("children are of their parents' volley and source, and fly in their own way", function()
  local g = gun()
  local volley = g:fire { count = 2, radius = 5, turn = 0.001, life = 1,
    split = { ring = true, count = 4, speed = 10, split = { after = 0.5, count = 3, speed = 20, life = 1 } } }
  local counts = {}
  for i = 1, 6 do
    t.run(0.5)
    counts[i] = world:bullet_count(volley)
    if i == 4 then t.equal({ world:bullets()[24].source, world:bullets()[24].radius }, { g, 5 }) end
    if i == 4 then t.near(speed(world:bullets()[24]), 20) end
  end
  t.equal(counts, { 2, 2, 8, 24, 24, 0 })
end)

t.case("it minds its own time scale, and not its source's pause", function()
  local g = gun()
  local volley = g:fire { speed = 100, life = 2 }
  g:pause(9)
  g:set_time_scale("spell", 0.1)
  t.run(1)
  world:change_bullets(volley, { time_scale = 0 })
  t.run(3)
  world:change_bullets(volley, { time_scale = 0.5 })
  t.run(1)
  t.near(only().x, 150)
end)

t.case("those in an area are changed or cleared, and still belong to their volley", function()
  local g, hero = gun(), gun(0, 900)
  local first = g:fire { ring = true, count = 4, speed = 100, split = { after = 2, count = 2 } }
  local second = g:fire { ring = true, count = 4, speed = 50, hits = "enemy", tags = "slow" }
  t.run(1)
  t.equal(world:change_bullets({ x = 75, y = 0, radius = 23 }, { angle = math.pi, source = hero }), 2)
  t.equal({ world:bullet_count { source = hero }, world:bullet_count(first), world:bullet_count { tag = "slow" } },
    { 2, 4, 4 })
  t.near(world:bullets { source = hero, hits = "player" }[1].vx, -100)
  t.equal(world:bullet_count { hits = target(900) }, 4)
  t.equal(world:clear_bullets { x = -200, y = 10, w = 400, h = 400 }, 2)
  t.run(1.1)
  t.equal({ world:clear_bullets(first), world:clear_bullets(first), world:bullet_count(second) }, { 6, 0, 3 })
end)

t.case("bounds remove what leaves, and not what is coming in", function()
  world:bounds { x = -100, y = -100, w = 200, h = 200, tags = { "enemy" } }
  t.equal({ world:bounds() }, { -100, -100, 200, 200 })
  local ship, late = world:spawn("ship"), world:spawn("ship", { y = -400 })
  local beside = world:spawn("ship", { x = 900, params = { min_x = 800, max_x = 1000 } })
  local waiting, other, thrown = gun(0, -300), gun(), gun()
  waiting:add_tag("enemy")
  thrown:add_tag("enemy")
  other:fire { ring = true }
  waiting:fire { ring = true, count = 4, angle = math.pi / 2 }
  other:teleport(500, 0)
  thrown:teleport(500, 0)
  t.run(1.5)
  t.equal({ ship:alive(), late:alive(), beside:alive(), waiting:alive(), other:alive(), thrown:alive() },
    { false, true, false, true, true, false })
  t.near(only().y, 0)
  t.run(2)
  t.equal({ late:alive(), world:bullet_count() }, { false, 0 })
  world:bounds(false)
  t.equal({ world:bounds() }, {})
end)

t.case("a pattern that makes no sense is refused by name", function()
  local g, endless = gun(), { count = 1 }
  endless.split = endless
  for words, pattern in pairs {
    ["'speed'"] = { speed = 0 / 0 }, ["'radius'"] = { radius = 0 }, ["'count' must be a whole"] = { count = 1.5 },
    ["did you mean 'spread'"] = { spreadd = 1 }, ["'turn'"] = { turn = math.huge }, ["'to_speed'"] = { to_speed = 9 },
    ["hold itself"] = endless, ["needs 'after'"] = { changes = { { speed = 1 } } }, ["'target'"] = { target = "hero" },
    ["in order"] = { changes = { { after = 2 }, { after = 1 } } }, ["never come"] = { changes = { after = 9 } },
    ["max_bullets"] = { count = 1000, split = { count = 1000, split = { count = 1000 } } }, ["a table"] = 5,
  } do refused(words, g.fire, g, pattern) end
  refused("or {} for all", world.clear_bullets, world, nil)
  refused("either 'radius' or", world.clear_bullets, world, { x = 1, y = 1 })
  refused("unknown key 'count'", world.change_bullets, world, {}, { count = 2 })
  t.equal(world:bullet_count(), 0)
end)

t.case("the most that is allowed stays in range", function()
  world:gravity(1e8, 0)
  world:wall { x = 1e6, y = -1e7, w = 9, h = 2e7 }
  gun():fire { ring = true, speed = 1e6, time_scale = 100, gravity = 1000, turn = 1e4, homing = 1e4, radius = 1e4,
    target = { 0, 0 }, bounces = math.huge, life = math.huge, offset = -1e4 }
  gun(1e8, 1e8):fire { speed = 1e6 }
  t.during(3, function()
    for _, bullet in ipairs(world:bullets()) do t.between(math.abs(bullet.x) + math.abs(bullet.y), 0, 2e8) end
  end)
end)

-- Many have an index, and few do not; padding that is far away makes the same ones many.
t.case("hits are the same with an index and without", { seeds = 4 }, function()
  for _ = 1, 25 do
    world:wall { x = math.random(-300, 300), y = math.random(-300, 300), points = { { 0, 0 }, { 40, 9 }, { 9, 30 } } }
    local mover = math.random() < 0.7 and target(0) or door(0)
    mover:teleport(math.random(-300, 300), math.random(-300, 300))
    mover:set_velocity(math.random(-200, 200), math.random(-200, 200))
  end
  local told = {}
  for _, victim in ipairs(world:tagged("player")) do
    for n = 1, 20 do victim:add_tag("few" .. n) end
  end
  local few, many = gun(), gun()
  for n = 1, 20 do
    local pattern = { ring = true, count = 5, angle = n, speed = n * 25, bounces = n % 3, pierce = n % 2, turn = n % 4 }
    told[n] = { many:fire(pattern) }
    pattern.hits = "few" .. n
    told[n][2] = few:fire(pattern)
  end
  gun(9000, 9000):fire { ring = true, count = 3000, speed = 1 }
  t.during(2, function()
    for _, pair in ipairs(told) do
      local first, second = world:bullets(pair[1]), world:bullets(pair[2])
      t.equal(#first, #second)
      for i, bullet in ipairs(first) do t.equal({ bullet.x, bullet.y }, { second[i].x, second[i].y }) end
    end
  end)
  t.between(#t.emits("shot"), 10, 400)
end)
