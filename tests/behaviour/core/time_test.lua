local t = require "skulk.test"
local kit = require "kit"
local said, sayer = kit.said, kit.sayer

t.case("a duration rounds to the nearest tick, and a wait takes at least one", function()
  kit.actor(function(self)
    for _, seconds in ipairs { 0, 1.4 / 60, 1.6 / 60, 1 } do
      self:wait(seconds)
      self:emit("up")
    end
  end)
  t.run(2)
  t.equal(said(), "up@2 up@3 up@5 up@65")
  t.equal({ world:tick(), world:time(), world:dt() }, { 120, 2, 1 / 60 })
end)

t.case("a long wait outlasts many turns of the clock's wheel", function()
  kit.actor(function(self)
    self:wait(100)
    self:emit("up")
  end)
  t.run(101)
  t.equal(said(), "up@6001")
end)

t.case("timers come before events, and each goes by actor id and then creation", function()
  local function make(name)
    return kit.actor {
      on = { ping = function(self, n) self:emit(name .. n) end },
      states = {
        main = function(self)
          self:every(2 / 60, sayer(name .. "-first"))
          self:after(4 / 60, sayer(name .. "-second"))
        end,
      },
    }
  end
  local a, b = make "a", make "b"
  t.ticks(4)
  t.clear_events()
  b:send("ping", 1)
  a:send("ping", 2)
  b:send("ping", 3)
  a:send("ping", 4)
  t.ticks(1)
  t.equal(said():gsub("@5", ""), "a-first a-second b-first b-second a2 a4 b1 b3")
end)

t.case("ten timers fall due together and the first cancels the rest", function()
  kit.actor(function(self)
    local timers = {}
    for i = 1, 10 do
      timers[i] = self:after(0.5, function()
        self:emit("timer" .. i)
        for _, timer in ipairs(timers) do
          timer:cancel()
        end
      end)
    end
  end)
  t.run(1)
  t.equal(said(), "timer1@31")
end)

t.case("every repeats until it is cancelled, even by itself", function()
  kit.actor(function(self)
    local timer
    timer = self:every(0.1, function()
      if world:tick() > 15 then timer:cancel() end
      self:emit(tostring(timer:active()))
    end)
  end)
  t.run(1)
  t.equal(said(), "true@7 true@13 false@19")
end)

t.case("an actor's timer outlives states, and can be set again or cancelled", function()
  local a = kit.actor {
    on = { ["timer.fuse"] = sayer "boom", ["timer.dud"] = sayer "dud" },
    states = {
      next = {},
      main = function(self)
        self:set_timer("fuse", 5)
        self:set_timer("fuse", 1)
        self:set_timer("dud", 1)
        self:cancel_timer("dud")
        return "next"
      end,
    },
  }
  t.ticks(31)
  t.equal({ a:timer_left("fuse"), a:timer_left("dud") }, { 0.5, 0 })
  t.run(6)
  t.equal(said(), "boom@61")
end)

t.case("send, broadcast and spawn run no one inside the call", function()
  local listener = kit.actor { on = { ping = sayer "sent", all = sayer "broadcast" } }
  world:define(
    "child",
    { body = { radius = 4 }, initial = "main", on = { ping = sayer "child-hears" }, states = { main = sayer "child" } }
  )
  kit.actor(function(self)
    listener:send("ping")
    world:broadcast("all")
    local child = world:spawn("child", { x = 50, y = 0 })
    child:send("ping")
    self:emit(world:near(50, 0, 1)[1] == child and "body" or "none")
  end)
  t.ticks(3)
  t.equal(said(), "body@1 child@2 sent@2 broadcast@2 child-hears@2")
end)

t.case("each event goes to the state that the last one left", function()
  local a = kit.actor {
    states = {
      main = { on = { go = "second" } },
      second = { on = { go = "third" }, run = sayer "second" },
      third = { on = { unheard = sayer "late" } },
    },
  }
  a:send("unheard")
  a:send("go")
  a:send("go")
  t.ticks(3)
  t.equal({ said(), a.state }, { "second@1", "third" })
end)

t.case("on hears first, then every matching await, unless the state changed", function()
  local function awaits(name)
    return function(self)
      while true do
        self:emit(name .. select(2, self:await("ping")))
      end
    end
  end
  local a = kit.actor {
    states = {
      next = awaits "next",
      main = {
        on = {
          ping = function(self, n)
            self:emit("on" .. n)
            return n == 3 and "next" or nil
          end,
        },
        run = function(self)
          self:start(awaits "a")
          awaits "b"(self)
        end,
      },
    },
  }
  for n = 1, 3 do
    a:send("ping", n)
  end
  t.ticks(1)
  t.equal(said():gsub("@1", ""), "on1 b1 a1 on2 b2 a2 on3")
end)

t.case("await times out, and an event that came too early is gone", function()
  local a = kit.actor(function(self)
    self:wait(0.1)
    self.mem.first = { self:await("ping", 0.1) }
    self.mem.second = { self:await("ping", 10) }
  end)
  a:send("ping", 1)
  t.ticks(13)
  t.equal(a.mem.first, { false, "timeout" })
  a:send("ping", 2)
  t.run(11)
  t.equal(a.mem.second, { true, 2 })
end)

t.case("a blocking call works only on self", function()
  t.expect_fault("only on self")
  local other = t.player(0, 0)
  kit.actor(function() other:wait(1) end)
  t.ticks(1)
  t.raises(function() other:wait(1) end)
end)

t.case("start runs at once, with its arguments, and outlasts run", function()
  kit.actor(function(self)
    self:start(function(me, word)
      me:emit(word)
      me:wait(0.1)
      me:emit("later")
    end, "first")
    self:emit("second")
  end)
  t.run(1)
  t.equal(said(), "first@1 second@1 later@7")
end)

t.case("cancelling a task closes it and stops its move", function()
  local a = kit.body(function(self)
    local task = self:start(function()
      local _ <close> = kit.on_close(function() self:emit("closed") end)
      self:move_to(100, 0, 60)
    end)
    self:wait(0.1)
    task:cancel()
    task:cancel()
  end)
  t.run(1)
  t.equal(said(), "closed@7")
  t.at(a, 6, 0)
end)

t.case("race gives the winner's index and results, after closing the losers", function()
  local a = kit.body(function(self)
    self.mem.result = {
      self:race(function()
        local _ <close> = kit.on_close(function() self:emit("loser") end)
        self:all(function() self:move_to(100, 0, 60) end, kit.forever)
      end, function()
        self:wait(0.1)
        return "a", "b"
      end, function()
        self:wait(0.1)
        self:emit("tied")
      end),
    }
    self:emit("done")
  end)
  t.run(1)
  t.equal({ a.mem.result, said() }, { { 2, "a", "b" }, "loser@7 done@7" })
  t.at(a, 6, 0)
end)

t.case("all waits for the last, and both take a tick even if no branch blocks", function()
  local a = kit.actor(function(self)
    self.mem.all = { self:all(function()
      self:wait(0.1)
      return "slow"
    end, function() return "quick" end) }
    self:emit("all")
    self:race(function() end, sayer "never")
    self:emit("race")
    self:all(function() end)
    self:emit("all")
  end)
  t.run(1)
  t.equal({ a.mem.all, said() }, { { "slow", "quick" }, "all@7 race@8 all@9" })
end)

t.case("pause freezes run, tasks, state timers and movement, and on stays live", function()
  local a = kit.actor {
    body = { radius = 8 },
    on = { ping = sayer "on", ["timer.own"] = sayer "own" },
    states = {
      main = function(self)
        self:set_timer("own", 0.5)
        self:after(0.5, sayer "timer")
        self:start(function()
          self:wait(0.5)
          self:emit("task")
        end)
        self:start(function()
          self:await("ping")
          self:emit("await")
        end)
        self:move_to(30, 0, 60)
        self:emit("run")
      end,
    },
  }
  a:send("nothing")
  kit.actor(function(self)
    self:wait(10 / 60)
    a:pause(1)
    a:send("ping")
  end)
  t.ticks(60)
  t.at(a, 10, 0)
  t.run(2)
  t.equal(said(), "on@12 own@31 await@71 run@91 timer@91 task@91")
end)

t.case("a state entered during a pause runs when the pause ends", function()
  local a = kit.actor {
    on = {
      hit = function(self)
        self:pause(0.5)
        return "flee"
      end,
    },
    states = { main = {}, flee = { enter = sayer "enter", run = sayer "run" } },
  }
  a:send("hit")
  t.run(1)
  t.equal(said(), "enter@1 run@31")
end)

t.case("input is read in the tick after the host sets it", function()
  kit.actor(function(self)
    while world:input("fire") == 0 do
      self:wait_tick()
    end
    self:emit("fire" .. world:input("fire"))
  end)
  t.ticks(3)
  t.input("fire", 0.5)
  t.ticks(3)
  t.equal(said(), "fire0.5@4")
end)
