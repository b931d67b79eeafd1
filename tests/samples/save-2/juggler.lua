local Ball, thrown = {}, 0
Ball.__index = Ball
function Ball:toss() self.tosses = self.tosses + 1 return self.colour .. self.tosses end

local colours = coroutine.wrap(function()
  while true do
    for colour in ("red green blue"):gmatch("%a+") do coroutine.yield(colour) end
  end
end)

local function throw(self, ball, ...)
  local _ <close> = setmetatable({}, { __close = function() self:emit("caught", ball.colour) end })
  self:wait(self.params.pace)
  thrown = thrown + select("#", ...)
  self:emit("toss", ball:toss() .. "/" .. thrown)
end

return {
  params = { pace = 1 },
  on = { round = function(self, round) self:wait(0.2) self:emit("heard", round) end },
  initial = "juggle",
  states = {
    juggle = function(self)
      local beats = 0
      self.mem.balls, self.mem.beat = {}, self:every(0.3, function() beats = beats + 1 end)
      for i = 1, 3 do self.mem.balls[i] = setmetatable({ colour = colours(), tosses = 0 }, Ball) end
      for round = 1, math.huge do
        for _, ball in pairs(self.mem.balls) do assert(pcall(throw, self, ball, round, nil)) end
        self:race(function() self:await("never") end, function() self:wait(0.1, "rest") end)
        self:emit("beats", beats .. colours() .. tostring(self.mem.beat:active()))
      end
    end,
  },
}
