-- What a file's top level does to the files that it requires depends on neither the order of spawns nor on reloads.
local t = require "skulk.test"

-- A behaviour whose top level is `top`, and which keeps the value of `shows` in mem.value.
local function behaviour(name, top, shows, remark)
  t.write(name .. ".lua", ([[%s
    local function look() return %s end
    return { initial = "look", states = { look = function(self)
      while true do self.mem.value = look() self:wait_tick() end
    end } } -- %s]]):format(top, shows, remark))
end

local function each_order(name, first, second, check)
  for _, order in ipairs { { first, second }, { second, first } } do
    t.case(name .. ", with " .. order[1] .. " first", function()
      check(function()
        for i, type in ipairs(order) do world:spawn(type, { name = type, x = 500 * i }) end
        t.ticks(2)
        return world:find(first), world:find(second)
      end)
    end)
  end
end

each_order("a changed definition is the changer's alone", "howler", "zombie", function(spawn)
  t.write("howler.lua", [[local base = require "zombie"
    base.states.wait = function(self) self:emit("howl") self:wait(1) return "walk" end
    base.states.spare, base.params.pitch = {}, 3
    table.insert(base.tags, "loud")
    return base]])
  local howler, zombie = spawn()
  t.run(10)
  t.equal({ #t.emits("howl", zombie), zombie:has_tag("loud") }, { 0, false })
  t.raises(function() return zombie.params.pitch end, "unknown param")
  t.ok(#t.emits("howl", howler) > 0 and howler:has_tag("loud") and howler.params.pitch == 3)
end)

t.case("a changed definition is its file's alone when the scene requires it too", function()
  t.write("howler.lua", [[local base = require "zombie" table.insert(base.tags, "loud") return base]])
  world:define("copy", require "howler")
  local loud = {}
  for i, type in ipairs { "zombie", "howler", "copy" } do loud[i] = world:spawn(type):has_tag("loud") end
  t.equal(loud, { false, true, true })
end)

each_order("a changed definition follows edits to both files", "child", "parent", function(spawn)
  local PARENT = [[return { params = { hp = %d, pace = 1 }, initial = "go", states = { go = function(self)
    while true do self.mem.ticks = (self.mem.ticks or 0) + 1 self:wait_tick() end
  end } }]]
  local CHILD = "local base = require 'parent' base.params.hp = base.params.hp * %d return base"
  t.write("parent.lua", PARENT:format(10))
  t.write("child.lua", CHILD:format(2))
  local child, parent = spawn()
  t.write("child.lua", CHILD:format(3))
  t.ticks(1)
  t.equal({ parent.params.hp, child.params.hp }, { 10, 30 })
  t.write("parent.lua", PARENT:format(7))
  t.ticks(1)
  t.equal({ parent.params.hp, child.params.hp, parent.mem.ticks, child.mem.ticks }, { 7, 21, 4, 4 })
  t.equal({ world:spawn("parent").params.hp, world:spawn("child").params.hp }, { 7, 21 })
end)

local RULES = [[local rules = { speed = 3, drops = { "bone" }, deep = { armour = 1 } }
  function rules.damage() return 10 + (rules.bonus or 0) end
  function rules.twice() return 2 * rules.damage() end
  return rules]]

for _, way in ipairs {
  { "local plain = rules.damage rules.damage = function() return plain() * 2 end", "rules.twice()", 20, 40 },
  { "rules.speed = rules.speed * 2", "rules.speed", 3, 6 },
  { "rules.deep.armour = nil", "rules.deep.armour or 0", 1, 0 },
  { "rules.bonus = (rules.bonus or 0) + 5", "rules.damage()", 10, 15 },
  { "rawset(rules, 'speed', rules.speed + 1)", "rules.speed", 3, 4 },
  { "table.insert(rules.drops, 'gold')", "table.concat(rules.drops)", "bone", "bonegold" },
  { "table.insert(rules.drops, 1, 'gold')", "table.concat(rules.drops)", "bone", "goldbone" },
  { "table.remove(rules.drops)", "#rules.drops", 1, 0 },
  { "setmetatable(rules, { __index = { bonus = 1 } })", "rules.damage()", 10, 11 },
  { "setmetatable({}, { __newindex = rules }).speed = 9", "rules.speed", 3, 9 },
  { "coroutine.wrap(function() rules.speed = rules.speed + 4 end)()", "rules.speed", 3, 7 },
  { "require('merge')(rules, { speed = rules.speed + 5 })", "rules.speed", 3, 8 },
  { "require 'faster'", "rules.speed", 3, 30 },
  { "require 'faster' rules.speed = rules.speed + 1 require 'merge'", "rules.speed", 3, 31 },
} do
  each_order("`" .. way[1] .. "` is made once, for its own file", "brute", "plain", function(spawn)
    t.write("rules.lua", RULES)
    t.write("merge.lua", "return function(into, from) for key, value in pairs(from) do into[key] = value end end")
    t.write("faster.lua", "local rules = require 'rules' rules.speed = rules.speed * 10")
    behaviour("plain", "local rules = require 'rules'", way[2])
    behaviour("brute", "local rules = require 'rules' " .. way[1], way[2])
    local brute, plain = spawn()
    for edit = 1, 4 do
      t.equal({ plain.mem.value, brute.mem.value }, { way[3], way[4] })
      behaviour("brute", "local rules = require 'rules' " .. way[1], way[2], edit)
      if edit == 2 then t.write("rules.lua", RULES .. " -- edited") end
      t.ticks(3)
    end
    behaviour("brute", "local rules = require 'rules'", way[2])
    t.ticks(3)
    t.equal(brute.mem.value, way[3])
  end)
end

each_order("a file that is loaded on the way sees no change", "brute", "plain", function(spawn)
  t.write("rules.lua", RULES)
  t.write("copy.lua", "return require('rules').speed")
  behaviour("brute", "require('rules').speed = 9 local copy = require 'copy'", "copy")
  behaviour("plain", "local copy = require 'copy'", "copy")
  local brute, plain = spawn()
  t.equal({ brute.mem.value, plain.mem.value }, { 3, 3 })
end)

each_order("state that files set up is shared in play", "left", "right", function(spawn)
  t.write("score.lua", "return {}")
  for _, name in ipairs { "left", "right" } do
    behaviour(name, [[local score = require "score"
      score.count, score.log, world.mem.seen = score.count or 0, score.log or {}, world.mem.seen or {}
      local function count() score.count = score.count + 1 table.insert(score.log, 1) table.insert(world.mem.seen, 1)
        return { score.count, #score.log, #world.mem.seen } end]], "count()")
  end
  local left, right = spawn()
  local last = left.id > right.id and left or right
  t.equal(last.mem.value, { 4, 4, 4 })
end)

t.case("what the scene changes, or has a module change, is for everyone", function()
  t.write("rules.lua", RULES)
  t.write("faster.lua", "local rules = require 'rules' rules.speed = rules.speed * 10")
  behaviour("plain", "local rules = require 'rules'", "rules.speed + rules.damage()")
  require("rules").bonus = 100
  require "faster"
  local plain = world:spawn("plain")
  t.ticks(1)
  t.equal(plain.mem.value, 140)
end)

t.case("a body function sees its own file's changes", function()
  t.write("rules.lua", RULES)
  t.write("big.lua", [[local rules = require "rules" rules.speed = 20
    return { params = { more = 0 }, body = function(p) return { radius = rules.speed + p.more } end }]])
  t.equal((world:spawn("big", { params = { more = 1 } }):size()), 42)
end)

local REGISTRY = [[local registry, list, by_kind, count = { hp = {} }, {}, {}, 0
  function registry.add(name, hp)
    assert(not registry.hp[name], "registered twice")
    count = count + 1
    registry.hp[name] = hp * FACTOR
    list[#list + 1] = { name = name, hp = hp }
    by_kind.all = by_kind.all or {}
    table.insert(by_kind.all, { hp = hp })
    return count
  end
  function registry.tell()
    local words = { count }
    for i, entry in ipairs(list) do
      words[i + 1] = entry.name .. ":" .. registry.hp[entry.name] .. ":" .. entry.hp
    end
    local sum = 0
    for _, entry in ipairs(by_kind.all) do sum = sum + entry.hp end
    return table.concat(words, " ") .. " = " .. sum
  end
  return registry]]

local function registering(name, calls, remark)
  behaviour(name, "local registry = require 'registry' " .. calls, "id", remark)
end

local function registered()
  t.write("registry.lua", (REGISTRY:gsub("FACTOR", "1")))
  registering("goblin", "local id = registry.add('goblin', 1)")
  registering("orc", "local id = registry.add('orc', 2)")
  behaviour("reader", [[local registry = require "registry"
    local function tell() if not registry.hp.bat then registry.add("bat", 4) end return registry.tell() end]], "tell()")
  local goblin, _, reader = world:spawn("goblin"), world:spawn("orc"), world:spawn("reader")
  local function tell()
    t.ticks(3)
    return reader.mem.value
  end
  t.equal(tell(), "3 goblin:1:1 orc:2:2 bat:4:4 = 7")
  return tell, goblin
end

t.case("a registry is shared, and an edit revises its file's entries in place", function()
  local tell, goblin = registered()
  registering("goblin", "local id = registry.add('goblin', 1)", "again")
  t.equal({ tell(), goblin.mem.value }, { "3 goblin:1:1 orc:2:2 bat:4:4 = 7", 1 })
  registering("goblin", "local id = registry.add('goblin', 10)")
  t.equal(tell(), "3 goblin:10:10 orc:2:2 bat:4:4 = 16")
  registering("orc", "local id = registry.add('orc', 2) registry.add('chief', 8)")
  t.equal(tell(), "4 goblin:10:10 orc:2:2 bat:4:4 chief:8:8 = 24")
  registering("orc", "local id = 0")
  t.equal(tell(), "2 goblin:10:10 bat:4:4 = 14")
end)

t.case("an edited registry is filled afresh, and keeps what play added", function()
  local tell = registered()
  t.write("registry.lua", (REGISTRY:gsub("FACTOR", "3")))
  t.equal(tell(), "3 goblin:3:1 orc:6:2 bat:4:4 = 7")
end)

t.case("an edit that is refused leaves a registry as it was", function()
  local tell = registered()
  t.expect_refused_reload()
  registering("goblin", "registry.add('imp', 5) error 'no'")
  t.equal(tell(), "3 goblin:1:1 orc:2:2 bat:4:4 = 7")
  t.write("goblin.lua", "require('registry').add('imp', 5) return { states = 1 }")
  t.equal(tell(), "3 goblin:1:1 orc:2:2 bat:4:4 = 7")
  registering("goblin", "local id = registry.add('goblin', 5)")
  t.equal(tell(), "3 goblin:5:5 orc:2:2 bat:4:4 = 11")
end)

t.case("a file that fails registers nothing", function()
  local tell = registered()
  registering("imp", "registry.add('imp', 5) error 'no'")
  t.raises(function() world:spawn("imp") end, "no")
  t.equal(tell(), "3 goblin:1:1 orc:2:2 bat:4:4 = 7")
end)

t.case("a file may file a table under a new key, and anything under its own name", function()
  t.write("stats.lua", "return {}")
  behaviour("goblin", "local stats = require 'stats' stats.goblin, stats.small = 4, { 5 }", "0")
  behaviour("reader", "local stats = require 'stats'", "stats.goblin + stats.small[1]")
  local reader = world:spawn("reader")
  world:spawn("goblin")
  t.ticks(1)
  t.equal(reader.mem.value, 9)
end)

t.case("a class library's subclasses, counts and caches are shared, and made once", function()
  t.write("class.lua", [[local cache = setmetatable({}, { __mode = "v" })
    return function(parent, name)
      local class = { subclasses = {}, made = 0, style = cache[name] or {} }
      cache[name] = class.style
      if parent then parent.subclasses[class], parent.made = true, parent.made + 1 end
      return class
    end]])
  t.write("base.lua", "return require('class')(nil, 'base')")
  local TOP = "local Base = require 'base' local Own = require('class')(Base, 'red')\n"
    .. "local function count() local n = 0 for _ in pairs(Base.subclasses) do n = n + 1 end return n end"
  local SHOWS = "{ count(), Base.made, Base.subclasses[Own], Own.style }"
  behaviour("goblin", TOP, SHOWS)
  behaviour("orc", TOP, SHOWS)
  local goblin, orc = world:spawn("goblin"), world:spawn("orc")
  for edit = 1, 4 do
    t.ticks(3)
    t.equal(goblin.mem.value, { 2, 2, true, {} })
    t.equal(orc.mem.value, { 2, 2, true, {} })
    t.ok(goblin.mem.value[4] == orc.mem.value[4])
    behaviour(edit == 2 and "orc" or "goblin", TOP, SHOWS, edit)
  end
end)

t.case("a top level that is watched still has a budget", function()
  t.write("rules.lua", RULES)
  t.write("stuck.lua", "local rules = require 'rules' while true do rules.speed = rules.speed + 1 end")
  t.raises(function() world:spawn("stuck") end, "work budget")
  t.equal(require("rules").speed, 3)
end)
