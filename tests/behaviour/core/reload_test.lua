local t = require "skulk.test"
local said = require("kit").said

-- Saves a file with each $ replaced by `version`.
local function save(file, text, version) t.write(file, (text:gsub("%$", version or ""))) end

local function one_state(run, rest)
  return "return { " .. (rest or "") .. " initial = 'main', states = { main = function(self, arg) " .. run .. " end } }"
end

t.case("a save during a 10 s wait: the new code takes over, with mem kept and the wait credited", function()
  local source = one_state("self.mem.n = self.mem.n or 7; self:wait(10, 'nap'); self:emit('v$-' .. self.mem.n)")
  save("orc.lua", source, "1")
  local orc = world:spawn("orc")
  t.run(4)
  orc.mem.n = 8
  save("orc.lua", source, "2")
  t.run(20)
  t.equal(said(), "v2-8@601")
end)

t.case("an edited wait with no name starts over, and a shortened one that is overdue takes a tick", function()
  save("plain.lua", one_state("self:wait($); self:emit('plain')"), "3")
  save("named.lua", one_state("self:wait($, 'nap'); self:emit('named')"), "10")
  world:spawn("plain")
  world:spawn("named")
  t.run(1)
  save("plain.lua", one_state("self:wait($); self:emit('plain')"), "2")
  save("named.lua", one_state("self:wait($, 'nap'); self:emit('named')"), "0.5")
  t.run(5)
  t.equal(said(), "named@61 plain@180")
end)

t.case("only the first wait of a name has credit, and a loop of waits keeps its beat", function()
  local source = one_state("while true do self:wait(1, 'a'); self:wait(1, 'b'); self:emit('beat$') end")
  save("orc.lua", source, "0")
  world:spawn("orc")
  for version, ticks in ipairs { 150, 60, 5 } do
    t.ticks(ticks)
    save("orc.lua", source, tostring(version))
  end
  t.ticks(150)
  t.equal(said(), "beat0@121 beat3@241 beat3@361")
end)

t.case("credit ends with the visit to the state", function()
  local source =
    "return { on = { again = function() return 'main' end }, initial = 'main', \z
      states = { main = function(self) self:wait(1, 'a'); self:emit('$') end } }"
  save("orc.lua", source, "old")
  local orc = world:spawn("orc")
  t.ticks(50)
  orc:send("again")
  t.ticks(1)
  save("orc.lua", source, "new")
  t.run(2)
  t.equal(said(), "new@111")
end)

t.case("a helper that returns a function is edited: living and new enemies use the new one", function()
  save("cry.lua", "return function(self) self:emit('$') end", "old")
  save("orc.lua", "local cry = require 'cry'\n" .. one_state("while true do self:wait(1, 'w'); cry(self) end"))
  save("elf.lua", one_state("while true do self:wait(1, 'w'); require('cry')(self) end"))
  world:spawn("orc")
  world:spawn("elf")
  t.ticks(70)
  save("cry.lua", "return function(self) self:emit('$') end", "new")
  t.ticks(1)
  world:spawn("orc")
  t.ticks(65)
  t.equal(said(), "old@61 old@61 new@121 new@121 new@132")
end)

t.case("other types are untouched", function()
  local source = "local calls = 0\n"
    .. one_state("calls = calls + 1; self:emit(self.type .. calls); self:wait(100$)")
  save("orc.lua", source, "1")
  save("elf.lua", source, "1")
  world:spawn("orc")
  world:spawn("elf")
  t.ticks(5)
  save("orc.lua", source, "2")
  t.ticks(5)
  t.equal(said(), "orc1@1 elf1@1 orc2@5")
end)

for problem, text in pairs {
  ["orc.lua:2:"] = "return {\nthis is not Lua",
  ["orc.lua:1: boom"] = "error('boom')",
  ["unknown state 'gone'"] = "return { initial = 'gone', states = { main = {} } }",
  ["no nowhere.lua"] = "require 'nowhere'",
  ["'radius' must be"] =
    "return { params = { size = 1 }, body = function(params) return { radius = -params.size } end }",
} do
  t.case("a broken save is refused and the old code plays on: " .. problem, function()
    t.expect_refused_reload(problem)
    local source = one_state("while true do self:wait(1, 'w'); self:emit('$') end")
    save("orc.lua", source, "old")
    world:spawn("orc")
    t.ticks(30)
    t.write("orc.lua", text)
    t.ticks(1)
    world:spawn("orc")
    t.ticks(69)
    save("orc.lua", source, "new")
    t.ticks(30)
    t.equal(said(), "old@61 old@92 new@121")
  end)
end

t.case("a helper is validated with all that requires it, and taken once the two agree", function()
  t.expect_refused_reload("unknown state")
  local user =
    "return { initial = require 'first', \z
      states = { $ = function(self) self:emit(require 'first'); self:wait(99) end } }"
  save("first.lua", "return '$'", "a")
  save("orc.lua", user, "a")
  world:spawn("orc")
  t.ticks(2)
  save("first.lua", "return '$'", "b")
  t.ticks(2)
  t.equal(require "first", "a")
  save("orc.lua", user, "b")
  t.ticks(2)
  t.equal(said(), "a@1 b@4")
end)

t.case("a missing module is taken when it appears", function()
  t.expect_refused_reload("no later.lua")
  save("orc.lua", one_state("self:wait(99)"))
  world:spawn("orc")
  t.ticks(1)
  save("orc.lua", "local word = require 'later'\n" .. one_state("self:emit(word)"))
  t.ticks(1)
  save("later.lua", "return 'here'")
  t.ticks(1)
  t.equal(said(), "here@2")
end)

t.case("an actor takes the new params, tags, body and sensors, and keeps its overrides", function()
  local source =
    "return { params = { a = $, b = $ }, mem = { tuned = $, hurt = $, ['new$'] = true }, tags = { 'v$' }, \z
      body = { radius = $ }, sensors = { s = { radius = 40 * $ } } }"
  save("orc.lua", source, "1")
  local orc = world:spawn("orc", { params = { b = 9 }, tags = { "boss" } })
  local player = t.player(70, 0)
  t.ticks(2)
  orc.mem.hurt = 7
  save("orc.lua", source, "2")
  t.ticks(1)
  t.equal({ orc.params, orc.mem }, { { a = 2, b = 9 }, { tuned = 2, hurt = 7, new1 = true, new2 = true } })
  t.equal(
    { world:tagged("v1"), world:tagged("v2"), world:tagged("boss"), orc:sensed("s"), (orc:size()) },
    { {}, { orc }, { orc }, { player }, 4 }
  )
end)

t.case("it keeps its pose, velocity, timers, sensor contents, state and argument; enter and exit do not run", function()
  local source = [[return { body = { radius = 4 }, sensors = { s = { radius = 500 } }, initial = "first",
    on = { ["timer.t"] = function(self) self:emit("timer$") end, ["s.enter"] = function(self) self:emit("in") end },
    states = { first = function() return "second", 42 end, second = {
      enter = function(self) self:emit("enter"); self:set_timer("t", 1); self:set_velocity(60, 0); self:face(2) end,
      exit = function(self) self:emit("exit") end,
      run = function(self, arg)
        local _ <close> = setmetatable({}, { __close = function() self:emit("close$") end })
        self:after(0.6, function() self:emit("after$") end)
        self:emit("run$-" .. arg)
        self:wait(99)
      end } } }]]
  save("orc.lua", source, "1")
  local orc = world:spawn("orc")
  t.player(0, 100)
  t.ticks(30)
  save("orc.lua", source, "2")
  t.ticks(60)
  t.equal(said(), "enter@1 run1-42@1 in@2 close1@30 run2-42@30 timer2@61 after2@66")
  t.at(orc, 90, 0)
  t.equal({ orc:facing(), t.states(orc) }, { 2, { "first", "second" } })
end)

t.case("it keeps its random stream and its route progress", function()
  local source =
    one_state("self:follow({ { 0, 0 }, { 60, 0 }, { 60, 60 } }, 60); self:emit('end$')", "body = { radius = 4 },")
  save("orc.lua", source, "1")
  local orc = world:spawn("orc")
  local first = orc:random()
  t.ticks(90)
  save("orc.lua", source, "2")
  t.ticks(60)
  t.equal(said(), "end2@121")
  t.not_equal(orc:random(), first)
end)

t.case("a finished run stays finished, unless it left something going", function()
  local sources = {
    done = "self:emit('done$')",
    timer = "self:emit('timer$'); self:every(99, print)",
    task = "self:emit('task$'); self:start(function() self:wait(99) end)",
  }
  for version = 1, 2 do
    for name, run in pairs(sources) do
      save(name .. ".lua", one_state(run), tostring(version))
      if version == 1 then world:spawn(name) end
    end
    t.ticks(2)
  end
  t.equal(said(), "done1@1 task1@1 timer1@1 task2@2 timer2@2")
end)

t.case("an actor whose state has gone goes to initial", function()
  local source =
    "return { initial = '$', states = { $ = { enter = function(self) self:emit('enter-$') end, \z
      exit = function(self) self:emit('exit-$') end } } }"
  save("orc.lua", source, "old")
  local orc = world:spawn("orc")
  t.ticks(2)
  save("orc.lua", source, "new")
  t.ticks(1)
  t.equal({ said(), t.events("state", orc)[2].cause }, { "enter-old@1 exit-old@2 enter-new@2", "reload" })
end)

t.case("a faulted actor stands still, stays solid, and revives at the next good reload", function()
  t.expect_fault("boom")
  local source = one_state("self:set_velocity(60, 0); self:wait(0.1, 'w'); $", "body = { radius = 8 },")
  save("orc.lua", source, "error('boom')")
  local orc = world:spawn("orc")
  local pusher = t.player(40, 0, { type = "dynamic" })
  pusher:set_velocity(-60, 0)
  t.run(1)
  t.at(orc, 6, 0)
  t.near(pusher:position(), 22, 0.2)
  pusher:despawn()
  save("orc.lua", source, "self:emit('back')")
  t.run(1)
  t.equal({ said(), #t.faults() }, { "back@61", 1 })
  t.at(orc, 66, 0)
end)

t.case("a spawner that faulted on a broken type revives when that file is mended", function()
  t.expect_fault("shot.lua:1:")
  save("shot.lua", "return {")
  save("gun.lua", one_state("world:spawn('shot'); self:emit('fired')"))
  world:spawn("gun")
  t.ticks(2)
  save("shot.lua", "return {}")
  t.ticks(2)
  t.equal(said(), "fired@2")
end)
