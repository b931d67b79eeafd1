-- Draws the warehouse.
local love = require "love"
local graphics = love.graphics

local KEYS = "WASD moves   Space shoves   Tab shows what they think   R restarts"
local poses = { type = {}, state = {}, x = {}, y = {}, facing = {} }

---@type table<string, fun(x: number, y: number, state: string|false, facing: number)>
local LOOKS = {
  coin = function(x, y)
    graphics.setColor(1, 0.82, 0.25)
    graphics.circle("fill", x, y, 6)
  end,
  crate = function(x, y)
    graphics.setColor(0.6, 0.42, 0.24)
    graphics.rectangle("fill", x - 14, y - 14, 28, 28, 2)
    graphics.setColor(0.38, 0.26, 0.15)
    graphics.line(x - 10, y - 10, x + 10, y - 10, x - 10, y + 10, x + 10, y + 10)
  end,
  keeper = function(x, y, state)
    graphics.setColor(0.35, 0.6, 1)
    graphics.circle("fill", x, y, 10)
    if state == "shoving" then graphics.circle("line", x, y, 14) end
  end,
  zombie = function(x, y, state, facing)
    graphics.setColor(state == "chase" and 0.9 or 0.45, state == "chase" and 0.35 or 0.7, 0.35)
    graphics.circle("fill", x, y, 10)
    graphics.setColor(0.1, 0.1, 0.1)
    graphics.circle("fill", x + 5 * math.cos(facing), y + 5 * math.sin(facing), 3)
  end,
}

---@type skulk.host.DrawOptions
local WALLS = {
  layers = { "walls" },
  polygon = function(_, points)
    local corners = {}
    for i, point in ipairs(points) do corners[2 * i - 1], corners[2 * i] = point.x, point.y end
    graphics.polygon("fill", corners)
  end,
}

---@param world skulk.host.World
---@param status string
return function(world, status)
  graphics.clear(0.11, 0.11, 0.13)
  graphics.setColor(0.28, 0.29, 0.34)
  world:draw(WALLS)
  for i = 1, world:poses(nil, poses).count do
    local look = LOOKS[poses.type[i]] or LOOKS.zombie
    look(poses.x[i], poses.y[i], poses.state[i], poses.facing[i])
  end
  graphics.setColor(1, 1, 1)
  graphics.print(status, 10, 585)
  graphics.printf(KEYS, 0, 585, 790, "right")
end
