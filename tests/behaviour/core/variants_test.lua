-- Types that extend others.
local t = require "skulk.test"
local kit = require "kit"

local ORC = [[return {
  params = { speed = 1, reach = 2 }, mem = { gold = 3, rage = 0 }, tags = { "enemy" }, body = { radius = 8 },
  sensors = { eyes = { radius = 50 }, nose = { radius = 20 } },
  on = { hit = function(self, n) self:emit("orc hit", n) end, call = "fight" },
  initial = "idle",
  states = {
    idle = { enter = function(self) self:emit("orc enter") end, run = function(self, arg)
      self:wait(1)
      self:emit("orc idle", arg)
      return "fight"
    end },
    fight = { initial = "swing", on = { calm = "idle" }, states = { swing = {}, kick = {} } },
  },
}]]

t.case("overrides by key, inherits the rest, and leaves the base alone", function()
  t.write("orc.lua", ORC)
  world:define("brute", { extends = "orc", params = { speed = 5, heft = 9 }, mem = { gold = 7 },
    sensors = { nose = false, skin = { radius = 9 } }, on = { call = "roar" }, states = { roar = {} } })
  local brute, orc = world:spawn("brute"), world:spawn("orc", { x = 15 })
  world:broadcast("call")
  t.ticks(1)
  t.equal({ brute.type, brute.params, brute.mem },
    { "brute", { speed = 5, reach = 2, heft = 9 }, { gold = 7, rage = 0 } })
  t.equal({ brute.state, brute:has_tag("enemy"), brute:size() }, { "roar", true, 16, 16 })
  t.equal({ #brute:sensed("eyes"), #brute:sensed("skin") }, { 1, 1 })
  t.raises(function() brute:sensed("nose") end, "nose")
  t.equal({ orc.state, orc.params, orc.mem.gold, #orc:sensed("nose") },
    { "fight.swing", { speed = 1, reach = 2 }, 3, 1 })
end)

t.case("adds to sensors that a function gives", function()
  world:define("hound", { extends = "zombie", params = { sense_radius = 30 }, sensors = { nose = { radius = 90 } } })
  world:define("wolf", { extends = "hound", sensors = function(params) return { ears = { radius = params.roam } } end })
  local wolf = world:spawn("wolf")
  t.player(60, 0)
  t.ticks(2)
  t.equal({ #wolf:sensed("senses"), #wolf:sensed("nose"), #wolf:sensed("ears") }, { 0, 1, 1 })
end)

t.case("a state with states and no initial amends the base's", function()
  t.write("orc.lua", ORC)
  world:define("brute", { extends = "orc",
    states = { fight = { on = { go = "kick" }, states = { swing = kit.sayer("mine") } } } })
  local brute = world:spawn("brute", { state = "fight" })
  t.ticks(1)
  brute:send("go")
  brute:send("calm")
  t.ticks(1)
  t.equal({ t.states(brute), #t.emits("mine") }, { { "fight.swing", "fight.kick", "idle" }, 1 })
end)

local function heir(base)
  return ([[local NAME = ...
  local function helper(self) return self:inherited() end
  return { extends = "%s",
    on = { hit = function(self, n) self:inherited(n + 1) end, call = function(self) return self:inherited() end },
    states = { idle = {
      enter = function(self) self:inherited() self:emit(NAME .. " enter") end,
      run = function(self) self:wait(0.5) local name = helper(self) self:emit(NAME .. " idle") return name end } } }
  ]]):format(base)
end

t.case("each calls the function that it replaces, through any number of variants", function()
  t.write("orc.lua", ORC)
  t.write("brute.lua", heir("orc"))
  t.write("plain.lua", 'return { extends = "brute" }')
  t.write("king.lua", heir("plain"))
  local king = world:spawn("king")
  king:set_state("idle", "why")
  king:send("hit", 1)
  t.run_until_state(king, "fight")
  t.equal(kit.said(king),
    "orc enter@1 brute enter@1 king enter@1 orc hit@1 orc idle@121 brute idle@121 king idle@121")
  t.equal({ t.emits("orc hit")[1].data, t.emits("orc idle")[1].data }, { 3, "why" })
  king:send("calm")
  king:send("call")
  t.ticks(1)
  t.in_state(king, "fight")
end)

for way, call in pairs {
  branch = "self:all(function() self:inherited() end)",
  task = "self:start(function() self:inherited() end)",
  timer = "self:after(0.1, function() self:inherited() end)",
  ["tail call"] = "return (function() self:inherited() end)()",
} do
  t.case("one in the middle of a chain calls what it replaces from a " .. way, function()
    local source = "return { %s, states = { main = function(self) self:emit(%q) %s end } }"
    t.write("orc.lua", source:format('initial = "main"', "orc", ""))
    t.write("brute.lua", source:format('extends = "orc"', "brute", call))
    t.write("king.lua", source:format('extends = "brute"', "king", "self:inherited()"))
    local king = world:spawn("king")
    t.run(1)
    t.equal((kit.said(king):gsub("@%d+", "")), "king brute orc")
  end)
end

t.case("takes away a sensor whose events the base has entries for", function()
  world:define("guard", { body = { radius = 4 }, sensors = { eyes = { radius = 50 } }, initial = "idle",
    states = { idle = { on = { ["eyes.enter"] = "chase" } }, chase = {} } })
  world:define("blind", { extends = "guard", sensors = { eyes = false } })
  local blind = world:spawn("blind")
  t.player(20, 0)
  t.ticks(3)
  t.in_state(blind, "idle")
  t.raises(function() world:define("deaf", { extends = "guard", on = { ["ears.enter"] = "chase" } }) end, "no sensor")
end)

for _, home in ipairs { "a file", "the scene" } do
  t.case("an edit of the base reaches a variant in " .. home .. ", which keeps its place", function()
    t.write("orc.lua", ORC)
    t.write("brute.lua", heir("orc"))
    if home == "the scene" then world:define("king", { extends = "brute", params = { speed = 5 } }) end
    if home == "a file" then t.write("king.lua", 'return { extends = "brute", params = { speed = 5 } }') end
    local king = world:spawn("king")
    t.run(1)
    t.clear_events()
    t.write("orc.lua", (ORC:gsub("orc idle", "new"):gsub("speed = 1, reach = 2", "speed = 2, reach = 4")))
    t.run_until_state(king, "fight")
    t.equal({ kit.said(king), king.params }, { "new@91 brute idle@91", { speed = 5, reach = 4 } })
    t.equal(world:spawn("king").params.reach, 4)
  end)
end

t.case("an edit of the base that breaks a variant is refused", function()
  t.write("orc.lua", ORC)
  world:define("brute", { extends = "orc", on = { go = "fight.kick" } })
  local brute = world:spawn("brute")
  t.expect_refused_reload("unknown state 'fight.kick'")
  t.write("orc.lua", (ORC:gsub("kick", "stamp")))
  brute:send("go")
  t.ticks(1)
  t.in_state(brute, "fight.kick")
end)

t.case("inherited code sees its own file's changes to what it requires", function()
  t.write("rules.lua", "return { damage = 1 }")
  t.write("orc.lua", [[local rules = require "rules" rules.damage = 2
    return { initial = "a", states = { a = function(self) self:emit("damage", rules.damage) end } }]])
  t.write("brute.lua", 'return { extends = "orc" }')
  world:define("king", { extends = "orc" })
  world:spawn("brute")
  world:spawn("king")
  t.ticks(1)
  t.equal({ t.emits()[1].data, t.emits()[2].data }, { 2, 2 })
end)

t.case("refuses a base that is missing, a loop of bases, and inherited with none", function()
  t.raises(function() world:define("a", { extends = "zombei" }) end, "zombie")
  t.raises(function() world:define("a", { extends = "zombie", parms = {} }) end, "params")
  t.raises(function() world:define("a", { extends = 3 }) end, "'extends'")
  t.write("hen.lua", 'return { extends = "egg" }')
  t.write("egg.lua", 'return { extends = "hen" }')
  t.raises(function() world:spawn("hen") end, "back to itself")
  world:define("b", {})
  world:define("c", { extends = "b" })
  t.raises(function() world:define("b", { extends = "c" }) end, "back to itself")
  t.expect_fault("a type that `extends` another")
  kit.actor(function(self) self:inherited() end)
  t.ticks(1)
end)
