-- Discs slide along a wall and a slope into their corner, and one stands still against the wall.
world:wall { x = 100, y = -200, w = 20, h = 400 }
world:wall { x = 0, y = 0, points = { { -100, 120 }, { 100, 60 }, { 100, 140 } } }
world:define("disc", {
  params = { vx = 0, vy = 0 },
  body = { radius = 8 },
  initial = "go",
  states = { go = function(self) self:set_velocity(self.params.vx, self.params.vy) end },
})
for i = 0, 5 do
  world:spawn("disc", { x = 20 * i - 40, y = 13 * i - 40, params = { vx = 50 + i * 3, vy = 17 + i } })
end
world:spawn("disc", { x = 92, y = -150 })
