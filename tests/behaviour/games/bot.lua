-- What the games' tests share: pressing keys, and finding the way over the grid.
local t = require "skulk.test"
local compass = require "skulk.compass"

local bot = {}

function bot.press(name, ticks)
  t.input(name, 1)
  t.ticks(2)
  t.input(name, 0)
  t.ticks(ticks or 1)
end

function bot.playing()
  local state = world:find("referee").state
  return state ~= "won" and state ~= "lost"
end

function bot.steer(dx, dy)
  for name, tilt in pairs { left = -dx, right = dx, up = -dy, down = dy } do t.input(name, math.max(0, tilt)) end
end

function bot.key(column, row) return row * 1000 + column end

-- The steps to a point from each cell, by key. `open` says which cells can be walked on.
function bot.distances(x, y, open)
  local queue = { bot.key(world:cell_at(x, y)) }
  local steps = { [queue[1]] = 0 }
  for _, from in ipairs(queue) do
    for _, name in ipairs(compass.names) do
      local column, row = from % 1000 + compass[name].x, from // 1000 + compass[name].y
      local to = bot.key(column, row)
      if not steps[to] and (open and open(column, row) or not open and not world:is_wall(column, row)) then
        steps[to], queue[#queue + 1] = steps[from] + 1, to
      end
    end
  end
  return steps
end

-- The neighbouring cell, or the actor's own, for which steps plus danger(x, y) is least: its centre and direction.
function bot.best_cell(actor, steps, danger)
  local column, row = world:cell_at(actor:position())
  local least, best = math.huge, nil
  for _, name in ipairs { "up", "right", "down", "left", "stay" } do
    local way = compass[name] or { x = 0, y = 0 }
    local x, y = world:cell_position(column + way.x, row + way.y)
    local left = steps[bot.key(column + way.x, row + way.y)]
    local cost = left and left + (danger and danger(x, y) or 0) or math.huge
    if cost < least then least, best = cost, { x, y, name } end
  end
  return table.unpack(best)
end

function bot.head_for(actor, x, y)
  local from_x, from_y = actor:position()
  local distance = math.max(6, math.sqrt((x - from_x) ^ 2 + (y - from_y) ^ 2))
  bot.steer((x - from_x) / distance, (y - from_y) / distance)
end

return bot
