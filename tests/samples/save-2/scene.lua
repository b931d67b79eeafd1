-- The sample of save format 2. tick-100.sav is this scene after 100 ticks, and emits.txt what it emits in the next 100.
world:wall { x = 40, y = -30, w = 10, h = 60 }
local juggler, rounds = world:spawn("juggler", { name = "juggler", params = { pace = 0.25 } }), 0

world:define("crier", {
  body = { radius = 4 },
  initial = "cry",
  states = {
    cry = function(self)
      self:start(function() self:navigate_to(100, 0, 20) end)
      while true do
        self:wait(0.5)
        rounds = rounds + 1
        juggler:send("round", rounds)
      end
    end,
  },
})
world:spawn("crier")
