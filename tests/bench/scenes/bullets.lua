-- Steady bullets among 64 pillars and moving targets. A `rate` of 13, 128 or 640 a tick keeps about 1,000, 10,000 or
-- 50,000 in flight. It emits the hits of the first 420 ticks.

---@param rate integer
---@param targets integer a square number
return function(rate, targets)
  local edges = { { -64, -64, 2176, 64 }, { -64, 2048, 2176, 64 }, { -64, 0, 64, 2048 }, { 2048, 0, 64, 2048 } }
  for _, edge in ipairs(edges) do world:wall { x = edge[1], y = edge[2], w = edge[3], h = edge[4] } end
  for i = 0, 63 do world:wall { x = 96 + 256 * (i % 8), y = 96 + 256 * (i // 8), w = 64, h = 64 } end
  world.mem.hits = 0

  -- More of them are smaller, and are pierced, so that as many bullets stay in flight.
  local side = math.floor(math.sqrt(targets))
  world:define("target", {
    tags = { "player" },
    body = { radius = 120 / side, type = "kinematic", solid = side == 10 },
    on = { shot = function() world.mem.hits = world.mem.hits + 1 end },
    initial = "pace",
    states = {
      pace = function(self)
        while true do
          self:set_velocity(30, 0)
          self:wait(1)
          self:set_velocity(-30, 0)
          self:wait(1)
        end
      end,
    },
  })
  for i = 0, targets - 1 do
    world:spawn("target", { x = 110 + 2000 / side * (i % side), y = 110 + 2000 / side * (i // side) })
  end

  world:define("gun", {
    params = { turn = 0 },
    body = { radius = 1, solid = false },
    initial = "fire",
    states = {
      fire = function(self)
        for _ = 1, self.params.turn do self:wait_tick() end
        while true do
          self:fire { ring = true, count = rate, speed = 200, life = 2,
            angle = world:tick() * 0.37, pierce = side > 10 }
          self:wait(20 / 60)
        end
      end,
    },
  })
  for i = 0, 19 do world:spawn("gun", { x = 512 + 256 * (i % 5), y = 512 + 256 * (i // 5), params = { turn = i } }) end

  world:define("judge", {
    initial = "count",
    states = {
      count = function(self)
        self:wait(421 / 60)
        self:emit("hits", world.mem.hits)
      end,
    },
  })
  world:spawn("judge")
end
