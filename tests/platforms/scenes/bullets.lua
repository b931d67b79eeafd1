-- Bullets that do all that they can, in volleys of sizes that vector instructions divide and that they do not.
world:gravity(3, 40)
world:bounds { x = -400, y = -400, w = 800, h = 800 }
for i = 0, 7 do
  world:wall { x = 250 * math.cos(i), y = 250 * math.sin(i), points = { { 0, 0 }, { 90, 20 }, { 30, 70 } } }
end

world:define("prey", {
  tags = { "player" },
  body = { w = 30, h = 12, type = "kinematic", rotation = true },
  on = { shot = function(self, shot) self:emit("shot", shot.angle) end },
  initial = "run",
  states = {
    run = function(self)
      self:set_angular_velocity(1)
      while true do self:move_to(self:random(-200, 200), self:random(-200, 200), 90) end
    end,
  },
})

world:define("gun", {
  initial = "fire",
  states = {
    fire = function(self)
      for count = 1, math.huge do
        local prey = world:find("prey")
        self:fire { ring = true, count = count % 37, turn = 0.7, acceleration = -50, to_speed = 80, bounces = 2 }
        self:fire { target = prey, lead = true, count = 5, homing = 1.3, gravity = true, pierce = 1, offset = 9,
          life = 1, changes = { after = 0.4, angle = 2 }, split = { count = 3, aim = true, life = 2 } }
        self:wait(0.3)
      end
    end,
  },
})

world:spawn("prey", { name = "prey", x = 150 })
world:spawn("gun")
