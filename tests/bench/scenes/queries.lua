-- One body tries each query on a grid in turn. It drops each at its first step, or with `walks` goes all the way.

local CELL, SPEED = 32, 960

local function centre(cell) return (cell + 0.5) * CELL end

---@param rows string[]
---@param queries integer[][] the column and row of a start and of a goal, from 0
---@param walks boolean
return function(rows, queries, walks)
  world:grid { cell = CELL, rows = rows }
  world:define("seeker", {
    body = { radius = 8 },
    initial = "seek",
    states = {
      done = {},
      seek = function(self)
        for _, query in ipairs(queries) do
          local x, y, began = centre(query[1]), centre(query[2]), nil
          self:teleport(x, y)
          local task = self:start(function() assert(self:navigate_to(centre(query[3]), centre(query[4]), SPEED)) end)
          repeat
            self:wait_tick()
            local now_x, now_y = self:position()
            began = began or (now_x ~= x or now_y ~= y) and world:time() or nil
          until walks and now_x == centre(query[3]) and now_y == centre(query[4]) or not walks and began
          task:cancel()
          self:emit("cells", (world:time() - (began or 0) + world:dt() / 2) * SPEED / CELL)
        end
        return "done"
      end,
    },
  })
  world:spawn("seeker")
end
