local t = require "skulk.test"
local kit = require "kit"
local said, sayer = kit.said, kit.sayer

t.case("enter, run and exit each get self and the argument", function()
  local function say(name)
    return function(self, arg) self:emit(name .. arg) end
  end
  local a = kit.actor {
    states = {
      main = function() return "next", 7 end,
      next = {
        enter = say "enter",
        exit = say "exit",
        run = function(self, arg)
          say "run"(self, arg)
          return "last", 8
        end,
      },
      last = {},
    },
  }
  t.ticks(1)
  t.equal(said(), "enter7@1 run7@1 exit7@1")
  t.equal({ a.state, a.arg }, { "last", 8 })
end)

t.case("a run that returns nothing idles, and still hears events", function()
  local a = kit.actor { states = { main = { run = sayer "once", on = { go = "next" } }, next = {} } }
  t.ticks(5)
  t.equal({ said(), a.state }, { "once@1", "main" })
  a:send("go", { n = 1 })
  t.ticks(1)
  t.equal({ a.state, a.arg }, { "next", { n = 1 } })
  local causes = t.events("state", a)
  t.equal({ causes[1].cause, causes[2].cause, causes[2].from }, { "spawn", "go", "main" })
end)

for _, hook in ipairs { "enter", "exit" } do
  for name, call in pairs {
    wait = function(self) self:wait(1) end,
    start = function(self) self:start(sayer "task") end,
    after = function(self) self:after(1, sayer "timer") end,
    every = function(self) self:every(1, sayer "timer") end,
  } do
    t.case(hook .. " may not " .. name, function()
      t.expect_fault("not allowed in `" .. hook .. "`")
      kit.actor { states = { main = { [hook] = call, run = function() return "next" end }, next = {} } }
      t.run(2)
      t.equal(said(), "")
    end)
  end
end

t.case("a function in on may name a state and its argument, or stay", function()
  local a = kit.actor {
    states = { main = { on = {
      hit = function(_, n)
        if n > 1 then return "hurt", n * 2 end
      end,
    } }, hurt = {} },
  }
  a:send("hit", 1)
  t.ticks(1)
  t.in_state(a, "main")
  a:send("hit", 3)
  t.ticks(1)
  t.equal({ a.state, a.arg }, { "hurt", 6 })
end)

t.case("a state's entry replaces the definition's, and only for that event", function()
  local a = kit.actor {
    on = { ping = sayer "shared", pong = sayer "pong", mute = sayer "heard" },
    states = { main = { on = { ping = sayer "own", mute = false } } },
  }
  for _, event in ipairs { "ping", "pong", "mute" } do
    a:send(event)
  end
  t.ticks(1)
  t.equal(said(), "own@1 pong@1")
end)

t.case("a name in on that is the current state does nothing, and a returned one re-enters", function()
  local a = kit.actor {
    states = { main = { enter = sayer "in", on = { named = "main", returned = function() return "main" end } } },
  }
  a:send("named", 5)
  t.ticks(2)
  t.equal({ said(), a.arg }, { "in@1" })
  a:send("returned")
  t.ticks(1)
  t.equal(said(), "in@1 in@3")
end)

t.case("what enter and exit return is not taken", function()
  local function other() return "other" end
  local a = kit.actor { states = { next = {}, other = {},
    main = { enter = other, exit = other, on = { go = "next" } } } }
  a:send("go")
  t.run(1)
  t.equal(t.states(a), { "main", "next" })
end)

t.case("a function in on may block, and then belongs to the state", function()
  local function slow(self)
    self:wait(0.1)
    return "next"
  end
  local a = kit.actor { on = { go = slow, stop = "other" }, states = { main = {}, next = {}, other = {} } }
  a:send("go")
  t.ticks(7)
  t.in_state(a, "next")
  a:send("go")
  a:send("stop")
  t.run(1)
  t.in_state(a, "other")
end)

t.case("leaving mid-walk stops the walk, and cleans up once and in order", function()
  local a = kit.actor {
    body = { radius = 8 },
    states = {
      next = { enter = sayer "next" },
      main = {
        on = { leave = "next" },
        exit = sayer "exit",
        run = function(self)
          local _ <close> = kit.on_close(function() self:emit("close") end)
          self:after(1, sayer "after")
          self:every(1, sayer "every")
          self:start(function()
            local _ <close> = kit.on_close(function() self:emit("task") end)
            self:wait(1)
            self:emit("late")
          end)
          self:move_to(1000, 0, 60)
          self:emit("arrived")
        end,
      },
    },
  }
  t.ticks(10)
  a:send("leave")
  t.run(20)
  t.equal(said(), "task@11 close@11 exit@11 next@11")
  t.at(a, 10, 0)
end)

t.case("a commanded velocity ends with its state", function()
  local a = kit.actor {
    body = { radius = 8 },
    states = {
      next = {},
      main = function(self)
        self:set_velocity(60, 0)
        self:wait(0.5)
        return "next"
      end,
    },
  }
  t.run(2)
  t.at(a, 30, 0)
end)

t.case("pcall cannot catch a cancellation", function()
  local a = kit.actor {
    states = {
      next = {},
      main = {
        on = { leave = "next" },
        run = function(self)
          while true do
            self:emit(tostring(pcall(self.wait, self, 100)))
          end
        end,
      },
    },
  }
  local b = kit.actor(function(self)
    pcall(table.sort, { 1, 2 }, function() pcall(self.despawn, self) end)
    self:emit("survived")
  end)
  t.ticks(1)
  a:send("leave")
  t.ticks(3)
  t.equal({ said(), a.state, b:alive() }, { "", "next", false })
end)

t.case("a loop of states that never blocks is a fault", function()
  t.expect_fault("a loop of states")
  kit.actor { states = { main = function() return "other" end, other = function() return "main" end } }
  t.ticks(3)
  t.equal(#t.faults(), 1)
end)

t.case("despawning self never returns, and cleanup can still use self", function()
  local a = kit.actor(
    {
      body = { radius = 8 },
      mem = { loot = 3 },
      states = {
        main = {
          exit = function(self) self:emit("exit" .. self.mem.loot .. self:position()) end,
          run = function(self)
            local _ <close> = kit.on_close(function() self:emit("close") end)
            self:despawn()
            self:emit("ghost")
          end,
        },
      },
    },
    { x = 5, y = 6 }
  )
  t.ticks(2)
  t.equal(said(), "close@1 exit35.0@1")
  t.equal(#t.events("despawn", a), 1)
end)

t.case("one actor's exit despawns another in the same tick", function()
  local function pair(other)
    return {
      states = {
        main = {
          on = { die = function(self) self:despawn() end },
          exit = function(self)
            self:emit(self.name)
            local victim = world:find(other)
            if victim then victim:despawn() end
          end,
        },
      },
    }
  end
  local a, b = kit.actor(pair "b", { name = "a" }), kit.actor(pair "a", { name = "b" })
  t.ticks(1)
  world:broadcast("die")
  t.ticks(3)
  t.equal({ said(), a:alive(), b:alive() }, { "a@2 b@2", false, false })
end)

t.case("the dead give their last values and ignore commands", function()
  local a = kit.actor(
    {
      tags = { "orc" },
      params = { hp = 2 },
      body = { radius = 8 },
      states = {
        main = function(self)
          self.mem.seen = true
          self:set_velocity(60, 0)
        end,
      },
    },
    { name = "grim" }
  )
  t.ticks(10)
  a:despawn()
  t.equal({ a:alive(), world:find("grim"), #world:tagged("orc") }, { false, nil, 0 })
  t.run(1)
  a:teleport(9, 9)
  a:set_velocity(1, 1)
  a:impulse(1, 1)
  a:face(2)
  a:pause(1)
  a:send("x")
  a:despawn()
  a:set_timer("x", 1)
  a:show("x", 1)
  a:emit("x")
  t.ticks(1)
  t.at(a, 10, 0)
  t.equal(
    { a.name, a.state, a.mem.seen, a.params.hp, a:has_tag("orc"), a:facing(), said() },
    { "grim", "main", true, 2, true, 0, "" }
  )
  t.equal({ a:velocity() }, { 60, 0 })
end)

t.case("an actor long dead is still itself in an event", function()
  local dead = t.player(0, 0)
  dead:despawn()
  t.run(1)
  local a = kit.actor { on = { who = function(self, arg) self.mem.who = arg[1] end } }
  a:send("who", { dead })
  t.ticks(1)
  t.ok(rawequal(a.mem.who, dead))
end)

t.case("an error in <close> is a fault, also when the task was unwound from inside a library call", function()
  t.expect_fault("jammed")
  kit.actor(function(self)
    local _ <close> = kit.on_close(function() error("jammed") end)
    table.sort({ 1, 2 }, function() self:despawn() end)
  end)
  t.ticks(1)
  t.equal(#t.faults(), 1)
end)

t.case("since is the tick in which the state was last entered", function()
  world:define("lapper", { initial = "lap", states = { lap = function(self)
    self:wait(0.5)
    return "lap"
  end } })
  local lapper = world:spawn("lapper")
  t.ticks(30)
  t.equal(lapper.since, 1)
  t.ticks(10)
  t.equal(lapper.since, 31)
end)
