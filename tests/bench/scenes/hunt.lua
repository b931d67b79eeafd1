-- Zombies hunting one player over 256 x 256 cells: what the scenes called *_hunt.lua share.

local SIDE, CELL = 256, 32
local STEPS = { { 2, 0 }, { 0, 2 }, { -2, 0 }, { 0, -2 } }

local function centre(column, row) return (column - 0.5) * CELL, (row - 0.5) * CELL end

-- Carves a maze depth first, so that there is one way between any two rooms. Rooms are the cells with even numbers.
-- Gives the open cells by row and column, and the carver's walk.
local function carve()
  local open, walk, stack = {}, {}, { { SIDE // 2, SIDE // 2 } }
  for row = 1, SIDE do
    open[row] = {}
  end
  open[SIDE // 2][SIDE // 2] = true
  while #stack > 0 do
    local column, row = table.unpack(stack[#stack])
    if #walk < 100 then walk[#walk + 1] = { centre(column, row) } end
    local ways = {}
    for _, step in ipairs(STEPS) do
      local x, y = column + step[1], row + step[2]
      if x > 1 and x < SIDE and y > 1 and y < SIDE and not open[y][x] then ways[#ways + 1] = { x, y } end
    end
    local way = #ways > 0 and ways[math.random(#ways)] or nil
    if way then
      open[way[2]][way[1]], open[(row + way[2]) // 2][(column + way[1]) // 2] = true, true
    end
    stack[way and #stack + 1 or #stack] = way
  end
  return open, walk
end

local function build_walls(open)
  local rows = {}
  for row = 1, SIDE do
    local marks = {}
    for column = 1, SIDE do
      marks[column] = open[row][column] and " " or "#"
    end
    rows[row] = table.concat(marks)
  end
  world:grid { cell = CELL, rows = rows }
end

---@param walled boolean the crowd and the player's walk are the same either way
---@param zombies integer
return function(walled, zombies)
  local open, walk = carve()
  if walled then build_walls(open) end
  world:define("runner", {
    tags = { "player" },
    body = { radius = 8, type = "kinematic" },
    initial = "run",
    states = { run = function(self) self:follow(walk, 100) end },
  })
  local player = world:spawn("runner", { x = walk[1][1], y = walk[1][2] })
  world:define("hunter", {
    body = { radius = 8 },
    initial = "hunt",
    states = {
      hunt = function(self)
        while true do
          local _, why = self:pursue(player, 60, { navigate = true })
          assert(why ~= "no_path", "every room of the maze is joined to every other")
        end
      end,
    },
  })
  local rooms = SIDE // 2 - 1
  for i = 0, zombies - 1 do
    local room = i * rooms * rooms // zombies
    local x, y = centre(2 + room % rooms * 2, 2 + room // rooms * 2)
    world:spawn("hunter", { x = x, y = y })
  end
end
