local t = require "skulk.test"
local kit = require "kit"

t.case("params default, are overridden by a spawn, and are each actor's own", function()
  world:define("orc", { params = { speed = 1, range = { 1, 2 }, pet = false }, mem = { bag = {} } })
  local a, b = world:spawn("orc", { params = { speed = 5, pet = "rat" } }), world:spawn("orc")
  a.params.range[1], a.mem.bag[1] = 9, "axe"
  t.equal(a.params, { speed = 5, range = { 9, 2 }, pet = "rat" })
  t.equal({ b.params, b.mem }, { { speed = 1, range = { 1, 2 }, pet = false }, { bag = {} } })
end)

t.case("the fields, and ids that are never reused", function()
  world:define("orc", { tags = { "enemy" } })
  local a = world:spawn("orc", { name = "grim", x = 3, y = 4, tags = { "boss" } })
  t.equal({ a.name, a.type, a.home_x, a.home_y, a.state }, { "grim", "orc", 3, 4 })
  t.equal({ a:has_tag("enemy"), a:has_tag("boss"), a:has_tag("player") }, { true, true, false })
  t.equal({ world:find("grim"), world:tagged("boss") }, { a, { a } })
  a:despawn()
  t.equal(world:spawn("orc").id, a.id + 1)
end)

t.case("body and sensors may be functions of the params", function()
  world:define("orc", {
    params = { size = 4, range = 10 },
    body = function(params) return { radius = params.size } end,
    sensors = function(params) return { eyes = { radius = params.range, tag = "player" } } end,
  })
  local small, big = world:spawn("orc"), world:spawn("orc", { y = 100, params = { size = 9, range = 200 } })
  local player = t.player(100, 50)
  t.ticks(1)
  t.equal({ small:size(), (big:size()) }, { 8, 18 })
  t.equal({ small:sensed("eyes"), big:sensed("eyes") }, { {}, { player } })
end)

t.case("an actor with no body runs, and cannot be sensed", function()
  local zone = world:zone { x = -50, y = -50, w = 100, h = 100 }
  kit.actor(kit.sayer "thinking")
  t.ticks(3)
  t.equal({ kit.said(), zone:sensed("inside") }, { "thinking@1", {} })
end)

t.case("a type is found beside the scene before the bundled one, and so is a module", function()
  t.write("puppet.lua", "return { params = { mine = require 'lib.answer' } }")
  t.write("lib/answer.lua", "return 42")
  t.equal(world:spawn("puppet").params.mine, 42)
  t.ok(world:spawn("player"):has_tag("player"))
end)

for wrong, expected in pairs {
  ["return {\nstats = {} }"] = "orc.lua:2: unknown key 'stats' in the definition; did you mean 'states'?",
  ["return { body = {\nraduis = 1 } }"] = "orc.lua:2: unknown key 'raduis' in 'body'; did you mean 'radius'?",
  ["return { sensors = { eyes = { radius = 1,\ntga = 'x' } } }"] =
    "orc.lua:2: unknown key 'tga' in the sensor 'eyes'; did you mean 'tag'?",
  ["return { states = { walk = {} },\ninitial = 'wlak' }"] =
    "orc.lua:2: unknown state 'wlak' in `initial`; did you mean 'walk'?",
  ["return { initial = 'walk', states = { walk = {\nentre = print } } }"] =
    "orc.lua:2: unknown key 'entre' in the state \"walk\"; did you mean 'enter'?",
  ["return { initial = 'walk', states = { walk = {} },\non = { x = 'wakl' } }"] =
    "orc.lua:2: unknown state 'wakl' in `on`; did you mean 'walk'?",
  ["return { sensors = { eyes = { radius = 1 } },\non = { ['eye.enter'] = print } }"] =
    "orc.lua:2: the event 'eye.enter' names no sensor of this behaviour; did you mean 'eyes.enter'?",
  ["return { sensors = { eyes = { radius = 1 } },\non = { ['eyes.entr'] = print } }"] = "did you mean 'eyes.enter'?",
  ["return { states = { walk = {} } }"] = 'initial = "walk"',
  ["return { mem = { f = print } }"] = "'f' is a function",
  ["local x = 1"] = "end the file with return",
  ["world:spawn('player') return {}"] = "top level of a behaviour",
} do
  t.case("refused at load: " .. expected, function()
    t.write("orc.lua", wrong)
    t.raises(function() world:spawn("orc") end, expected)
  end)
end

t.case("a misspelt param or type names the nearest", function()
  world:define("goblin", { params = { speed = 1 } })
  t.raises(function() world:spawn("goblin", { params = { sped = 2 } }) end, "did you mean 'speed'?")
  t.raises(function() return world:spawn("goblin").params.sped end, "did you mean 'speed'?")
  t.raises(function() world:spawn("gobiln") end, "did you mean 'goblin'?")
end)

t.case("a misspelt state or sensor that shows only at run time is a fault at its line", function()
  t.expect_fault("did you mean")
  t.write("orc.lua", "return { initial = 'walk', states = { walk = function()\n\nreturn 'wakl' end } }")
  t.write(
    "elf.lua",
    "return { sensors = { eyes = { radius = 1 } }, initial = 'a', \z
      states = { a = function(self)\nself:sensed('eye') end } }"
  )
  world:spawn("orc")
  world:spawn("elf")
  t.ticks(1)
  t.contains(t.faults()[1].message, "orc.lua:3: unknown state 'wakl'; did you mean 'walk'?")
  t.contains(t.faults()[2].message, "elf.lua:2: unknown sensor 'eye'; did you mean 'eyes'?")
end)

t.case("globals cannot be made or misread", function()
  t.write("reader.lua", "return wrold")
  t.write("writer.lua", "score = 1")
  t.raises(function() require "reader" end, "world")
  t.raises(function() require "writer" end, "score")
end)

t.case("an event copies its argument, cycles included, and refuses what is not plain", function()
  local a = kit.actor { on = { take = function(self, arg) self.mem.arg = arg end } }
  local gift = { n = 1, who = a }
  gift.again = gift
  a:send("take", gift)
  gift.n = 2
  t.ticks(1)
  t.equal({ a.mem.arg.n, rawequal(a.mem.arg.again, a.mem.arg), a.mem.arg.who }, { 1, true, a })
  t.raises(function() a:send("take", { inner = { print } }) end, "'inner[1]' is a function")
end)

t.case("a state's argument must be plain too", function()
  t.expect_fault("a state's argument must be plain data")
  kit.actor { states = { main = function() return "next", print end, next = {} } }
  t.ticks(1)
end)

t.case("pairs goes through actors by id", function()
  local set, ids, expected = {}, {}, {}
  for i = 1, 40 do
    local actor = t.player(i * 20, 0)
    set[actor], expected[i] = true, actor.id
  end
  for actor in pairs(set) do
    ids[#ids + 1] = actor.id
  end
  t.equal(ids, expected)
end)

t.case("math.random draws from the running actor's stream", function()
  local function draws(fn)
    return kit.actor(function(self)
      fn(self)
      self.mem.next = self:random()
    end)
  end
  local a = draws(function(self) self.mem.first = math.random() end)
  t.ticks(1)
  -- Two draws from one stream differ, and the scene's own stream has not moved the actor's.
  t.not_equal(a.mem.first, a.mem.next)
  local b = kit.actor(function(self)
    math.randomseed(5)
    self.mem.own = self:random()
    math.randomseed(5)
    self.mem.shared = math.random()
  end)
  t.ticks(1)
  t.equal(b.mem.own, b.mem.shared)
end)

t.case("random keeps to its range, and reaches both ends of a whole one", function()
  local a, seen = t.player(0, 0), {}
  for _ = 1, 200 do
    t.between(a:random(), 0, 1)
    t.between(a:random(5, 6), 5, 6)
    seen[a:random_int(1, 3)] = true
  end
  t.equal(seen, { true, true, true })
end)

t.case("params are an actor's own, however a script first reaches them", function()
  local definition = { params = { speed = 1, size = 2, shy = true, path = { 1 } } }
  local plain = kit.actor(definition)
  local function another() return world:spawn(plain.type, { params = { speed = 5, shy = false } }) end
  local reader, writer, holder, nester, dead = another(), another(), another(), another(), another()
  t.equal({ reader.params.speed, reader.params.size, reader.params.shy, plain.params.speed }, { 5, 2, false, 1 })
  writer.params.size = 3
  local held = holder.params
  held.speed = held.speed + 1
  nester.params.path[1] = 9
  dead:despawn()
  t.equal(writer.params, { speed = 5, size = 3, shy = false, path = { 1 } })
  t.equal({ holder.params.speed, holder.params == held }, { 6, true })
  t.equal(nester.params.path, { 9 })
  t.equal({ dead.params.speed, dead.params.size }, { 5, 2 })
  t.equal(reader.params, { speed = 5, size = 2, shy = false, path = { 1 } })
  t.equal(plain.params, definition.params)
  local reads, problem = pcall(function() return another().params.sped end)
  t.ok(not reads)
  t.contains(problem, "did you mean 'speed'")
end)
