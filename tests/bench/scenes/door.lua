-- 100 hunters go to one player over 400 x 400 cells, 15% of them walls. With the input `door`, a small wall far from
-- the player comes or goes each second.

local SIDE, CELL = 400, 32

local rows = {}
for row = 1, SIDE do
  local marks = {}
  for column = 1, SIDE do
    marks[column] = row > 3 and math.random() < 0.15 and "#" or "."
  end
  rows[row] = table.concat(marks)
end
world:grid { cell = CELL, rows = rows }

local player = world:spawn("puppet", { x = 48, y = 48 })
world:define("hunter", {
  body = { radius = 8 },
  initial = "hunt",
  states = {
    hunt = function(self)
      while true do
        self:pursue(player, 60, { navigate = true })
        self:wait(0.2)
      end
    end,
  },
})
for _ = 1, 100 do
  local column, row
  repeat
    column, row = math.random(SIDE), math.random(SIDE)
  until not world:is_wall(column, row)
  local x, y = world:cell_position(column, row)
  world:spawn("hunter", { x = x, y = y })
end

world:define("door", {
  initial = "swing",
  states = {
    swing = function(self)
      while world:input("door") == 1 do
        local wall = world:wall { x = SIDE * CELL / 2 + 1, y = 1, w = 9, h = 9 }
        self:wait(1)
        world:remove_wall(wall)
        self:wait(1)
      end
    end,
  },
})
world:spawn("door")
