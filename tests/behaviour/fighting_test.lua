-- The helpers for a fight: defences, deaths, descendants, tokens and scores.
local t = require "skulk.test"
local chance = require "skulk.chance"
local health = require "skulk.health"
local tokens = require "skulk.tokens"
local waves = require "skulk.waves"

local made = 0
local function actor(run, definition, options)
  made, definition = made + 1, definition or {}
  definition.initial, definition.states = "main", definition.states or {}
  definition.states.main = run or {}
  world:define("made" .. made, definition)
  return world:spawn("made" .. made, options)
end

local function victim(options, tags)
  return actor(nil, { mem = { health = health.new(10, options) } }, { tags = tags })
end

local function ticks_of(name)
  local ticks = {}
  for i, event in ipairs(t.emits(name)) do ticks[i] = event.tick end
  return ticks
end

t.case("armour lessens a hit, and the invulnerable take none", function()
  local knight = victim { armour = 2, grace = 1 }
  t.equal({ health.damage(knight, 2) }, { 0, false })
  t.equal({ health.damage(knight, 5) }, { 3, false }, "a refused hit starts no grace")
  local ghost = victim { invulnerable = true }
  t.equal(health.damage(ghost, 99), 0)
  ghost.mem.health.invulnerable = false
  t.equal({ health.damage(ghost, 99) }, { 10, true })
end)

local KNIGHT = [[
local health = require "skulk.health"
local parry = health.defence("parry", function(self, amount, source, kind)
  if kind == "fire" then return amount * FIRE end
  if not self:in_state("parry") then return end
  source:send("parried")
  return false
end)
return { mem = { health = health.new(100, { defence = parry, armour = 1 }) }, initial = "open",
  on = { hurt = function(self, hit) self:emit("hurt", hit) end }, states = { open = {}, parry = {} } }]]

t.case("a defence changes or refuses a hit, in a variant too, and takes an edit", function()
  t.write("knight.lua", (KNIGHT:gsub("FIRE", "2")))
  t.write("squire.lua", 'return { extends = "knight" }')
  local squire, foe = world:spawn("squire"), actor(nil, { on = { parried = function(self) self:emit("parried") end } })
  t.ticks(1)
  t.equal({ health.damage(squire, 4, foe), (health.damage(squire, 4, foe, "fire")) }, { 3, 7 })
  squire:set_state("parry")
  t.ticks(1)
  t.equal(health.damage(squire, 4, foe), 0)
  t.write("knight.lua", (KNIGHT:gsub("FIRE", "3")))
  t.ticks(1)
  t.equal({ #t.emits("hurt"), #t.emits("parried") }, { 2, 1 })
  t.equal(t.emits("hurt")[2].data, { amount = 7, source = foe, kind = "fire" })
  t.equal(health.damage(squire, 4, foe, "fire"), 11)
end)

t.case("a defence that is wrong is refused, and one that kills does not kill twice", function()
  t.raises(function() health.new(1, { defence = "none" }) end, "unknown defence 'none'")
  t.raises(function() health.new(1, { armour = -1 }) end, "armour must be a number of 0 or more")
  local imp = victim()
  imp.mem.health.defence = function() return true end
  t.raises(function() health.damage(imp, 1) end, "must give a number, false or nothing, not true")
  imp.mem.health.defence = function(self, _, _, kind) if not kind then health.damage(self, 99, nil, "blast") end end
  t.equal({ health.damage(imp, 99) }, { 0, false })
  t.ticks(1)
  t.equal(#t.emits("died"), 1)
end)

t.case("a watcher hears of each death once", function()
  local a, b, c, killer = victim(nil, { "enemy" }), victim({ despawn = false }, { "enemy" }), victim(), actor()
  local heard = {}
  local watcher = actor(nil, { on = { death = function(_, death) heard[#heard + 1] = death end } })
  health.watch(watcher, "enemy")
  health.watch(watcher, a)
  t.ticks(1)
  for _, dying in ipairs { a, b, c, b } do health.damage(dying, 10, killer) end
  t.ticks(1)
  t.equal(heard, { { actor = a, source = killer }, { actor = b, source = killer } })
  health.watch(watcher, c)
  t.ticks(1)
  t.equal(heard[3], { actor = c })
  t.raises(function() health.watch(watcher, killer) end, "has no health")
end)

t.case("the best score wins, and a tie is settled at random", function()
  t.equal({ chance.best { a = -2, b = -1, c = false }, chance.best { a = false } }, { "b" })
  local seen = {}
  for _ = 1, 40 do seen[chance.best { a = 1, b = 1, c = 0 }] = true end
  t.equal(seen, { a = true, b = true })
  t.raises(function() chance.best { a = "high" } end, "the score of 'a'")
end)

local function define_slimes()
  world:define("coin", {})
  world:define("slime", {
    params = { size = 3 },
    tags = { "enemy" },
    initial = "live",
    states = {
      live = {
        run = function(self) self:wait(1) self:despawn() end,
        exit = function(self)
          if self.params.size == 1 then world:spawn("coin") return end
          for _ = 1, 2 do world:spawn("slime", { params = { size = self.params.size - 1 } }) end
        end,
      },
    },
  })
end

for descendants, cleared in pairs { [false] = { 66 }, enemy = { 186 }, [true] = {} } do
  t.case(("a wave with descendants = %s"):format(descendants), function()
    define_slimes()
    local director = actor(function(self)
      world:spawn("coin", { tags = { "enemy" } })
      waves.run(self, { { type = "slime", descendants = descendants } })
      self:emit("cleared")
    end)
    t.run(2.5)
    t.equal(waves.alive(director), descendants and 4 or 0)
    t.run(3)
    t.equal(ticks_of("cleared"), cleared)
  end)
end

t.case("a lineage lists only the living, and one may lie inside another", function()
  define_slimes()
  local outer, inner = {}, {}
  local mother = actor(function(self)
    world:spawn("slime", { lineage = inner, params = { size = 2 } })
    self:despawn()
  end, nil, { lineage = outer })
  t.equal(outer, { [mother.id] = mother })
  t.run(1.5)
  local halves = world:tagged("enemy")
  t.equal(outer, { [halves[1].id] = halves[1], [halves[2].id] = halves[2] })
  t.equal(inner, outer)
  t.raises(function() world:spawn("coin", { lineage = 1 }) end, "'lineage' must be a table")
  t.raises(function() world:spawn("coin", { lineage = math }) end, "no metatable")
end)

t.case("lineages nest only so deep", function()
  t.expect_fault("16 lineages at most")
  world:define("heir", { initial = "a", states = { a = function() world:spawn("heir", { lineage = {} }) end } })
  world:spawn("heir")
  t.run(1)
  t.equal(#t.events("spawn"), 17)
end)

t.case("tokens limit how many strike, and all get their turn", function()
  local striking, turns = 0, {}
  for n = 1, 6 do
    actor(function(self)
      local _ <close> = tokens.take(self, "melee", 2)
      striking, turns[#turns + 1] = striking + 1, n
      self:wait(0.5)
      striking = striking - 1
      return "main"
    end)
  end
  t.during(3, function() t.between(striking, 0, 2) t.equal(tokens.held("melee"), striking) end)
  t.equal(turns, { 1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6 })
  t.raises(function() tokens.take(actor(), "melee") end, "the limit must be a whole number")
end)

local HOLDER = [[
local tokens = require "skulk.tokens"
return { initial = "hold", states = { rest = {}, hold = function(self)
  if EDITED then return end
  local token = tokens.take(self, "melee", 1)
  local _, how = self:await("stop")
  if how == "release" then token:release() token:release() end
  if how == "fault" then error("oops") end
  while how == "runaway" do end
  self:await("never")
end } }]]

for how, stop in pairs {
  release = function(holder) holder:send("stop", "release") end,
  fault = function(holder) t.expect_fault("oops") holder:send("stop", "fault") end,
  runaway = function(holder) t.expect_fault("budget") holder:send("stop", "runaway") end,
  ["change of state"] = function(holder) holder:set_state("rest") end,
  death = function(holder) holder:despawn() end,
  edit = function() t.write("holder.lua", (HOLDER:gsub("EDITED", "true"))) end,
} do
  t.case("a token comes back after a " .. how, function()
    t.write("holder.lua", (HOLDER:gsub("EDITED", "false")))
    local holder = world:spawn("holder")
    actor(function(self)
      t.equal(tokens.try(self, "melee", 1), nil)
      tokens.take(self, "melee", 1)
      self:emit("taken")
    end)
    t.ticks(10)
    t.equal(ticks_of("taken"), {})
    stop(holder)
    t.ticks(2)
    t.equal({ #t.emits("taken"), tokens.held("melee") }, { 1, 1 })
  end)
end

t.case("one who is held up while he waits keeps nobody waiting", function()
  local all = {}
  for n = 1, 5 do all[n] = actor(function(self) tokens.take(self, "melee", 1) self:emit("taken", n) end) end
  t.ticks(5)
  all[2]:pause(9)
  all[3]:set_time_scale("ice", 0)
  all[4]:despawn()
  all[1]:despawn()
  t.ticks(2)
  t.equal({ #t.emits("taken"), t.emits("taken")[2].data }, { 2, 5 })
end)

for _, call in ipairs {
  'require("skulk.health").damage(nil, 1)',
  'require("skulk.health").damage(self, -1)',
  'require("skulk.cooldown").use(self, "spit", "soon")',
  'require("skulk.cooldown").wait(nil, "spit", 1)',
  'require("skulk.waves").run(self, { { type = "nobody" } })',
  'require("skulk.bullets").ring(self, { sped = 1 })',
  'require("skulk.buttons").walk(self)',
  'require("skulk.cells").free(self, "north")',
  'require("skulk.compass").split("north", 1, 1)',
  'require("skulk.trail").find("nowhere", 0, 0, 1)',
  'require("skulk.looks").apply { bat = { color = print } }',
  'require("skulk.tokens").take(world, "melee", 1)',
  "return chance.weighted { a = -1 }",
  "return chance.best { a = {} }",
} do
  for _, role in ipairs { "states = { a = %s }", "states = { a = { on = { poke = %s } } }" } do
    t.case(("the caller is blamed for %s in %s"):format(call, role), function()
      local run = "function(self)\nself:wait_tick()\n" .. call .. "\nend"
      t.write("caller.lua", 'local chance = require "skulk.chance" return { initial = "a", ' .. role:format(run) .. "}")
      t.expect_fault("caller.lua:3: ")
      world:spawn("caller"):send("poke")
      t.ticks(3)
      local fault = t.faults()[1]
      t.equal({ fault.file:match("%w+%.lua$"), fault.line, fault.message:find("skulk/%a+%.lua:") }, { "caller.lua", 3 })
    end)
  end
end

t.case("a caught error of a binding names the helper's caller too", function()
  t.raises(function() require("skulk.cooldown").use(actor(), "spit", -1) end, "fighting_test.lua:")
end)

t.case("a stand-in takes an action's time, or runs in its place", function()
  world:stand_in("swing", 0.5)
  world:stand_in("roll", function(self, sides) self:wait(1) return sides + self.id end)
  local doer = actor(function(self)
    self:emit("did", { self:perform("swing", { big = true }) })
    self:emit("did", { self:perform("roll", 6) })
    self:perform("swung")
  end)
  t.expect_fault("no action 'swung'; did you mean 'swing'?")
  t.run(2)
  t.equal(ticks_of("did"), { 31, 91 })
  t.equal({ t.emits("did")[1].data, t.emits("did")[2].data }, { { true }, { true, 6 + doer.id } })
  t.equal(t.events("action"), {})
  t.raises(function() world:stand_in("swing", "slow") end, "a stand-in that is not a function must be a number")
end)

t.case("the host's action wins over a stand-in", { actions = { swing = 1 } }, function()
  world:stand_in("swing", 0.1)
  actor(function(self) self:perform("swing") self:emit("did") end)
  t.run(2)
  t.equal(#t.events("action"), 1)
  t.between(ticks_of("did")[1], 60, 63)
end)

t.case("distance_to and angle_to take points", function()
  local at = actor(nil, nil, { x = 10, y = 10 })
  t.equal({ at:distance_to(13, 14), at:distance_to { 13, 14 }, at:distance_to { x = 13, y = 14 } }, { 5, 5, 5 })
  t.equal({ at:angle_to(10, 20), at:angle_to { 0, 10 } }, { math.pi / 2, math.pi })
  t.raises(function() at:distance_to(1) end, "y must be a number")
  t.raises(function() at:angle_to("home") end, "an actor or a point")
end)
