-- Walkers that plan across a level so large that their searches take several ticks, with a lift and a trapdoor.
local SIZE = 14

world:gravity(0, 900)
for row = 0, SIZE do
  for column = 0, SIZE do
    world:wall { x = column * 110 + row % 2 * 55, y = -row * 55, w = 70, h = 8, one_way = (row + column) % 3 == 0 }
  end
end
world:wall { x = -200, y = 60, w = SIZE * 110 + 400, h = 16 }
world:wall { points = { { 300, 60 }, { 360, 30 }, { 420, 60 } } }
world:spawn("player", { x = 20, y = -8 })

world:define("climber", {
  body = { w = 14, h = 20, walker = { jump = 72 } },
  initial = "climb",
  states = {
    climb = function(self)
      while true do
        local x, y = self:random_int(0, SIZE) * 110 + 60, self:random_int(0, SIZE) * -55 - 10
        self:emit("came", { self:navigate_to(x, y, self:random(80, 140), { timeout = self:random(0.5, 3) }) })
      end
    end,
  },
})
for i = 1, 24 do world:spawn(i % 4 == 0 and "walker" or "climber", { x = i * 40, y = 20 }) end

world:define("lift", {
  body = { w = 60, h = 6, type = "kinematic", one_way = true },
  initial = "run",
  states = {
    run = function(self)
      self:every(1.5, function()
        world:remove_wall(self.mem.door or 0)
        self.mem.door = world:wall { x = self:random(0, 900), y = 30, w = 8, h = 30 }
      end)
      self:follow({ { 160, 70 }, { 200, -80 }, loop = true }, 60)
    end,
  },
})
world:spawn("lift", { x = 160, y = 70 })
