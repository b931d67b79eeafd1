-- world:draw_overlay: the world's shapes, its bullets and each actor's state, drawn with love.graphics.
local love = require "love"

local COLORS = {
  walls = { 0.7, 0.7, 0.75 },
  routes = { 0.4, 0.6, 1 },
  markers = { 0.8, 0.5, 1 },
  sensors = { 1, 0.85, 0.3 },
  paths = { 0.3, 0.9, 0.9 },
  bodies = { 0.4, 1, 0.4 },
  joints = { 1, 0.6, 0.2 },
  contacts = { 1, 0.3, 0.3 },
}

---@param subject skulk.host.Subject
local function choose_color(subject)
  local color = COLORS[subject.layer]
  if subject.striking or subject.pose and subject.pose.faulted then color = COLORS.contacts end
  local faint = subject.layer == "sensors" and not subject.active and not subject.striking
  love.graphics.setColor(color[1], color[2], color[3], subject.off and 0.15 or faint and 0.35 or 1)
end

---@param points skulk.host.Point[]
---@return number[]
local function flat(points)
  local numbers = {}
  for i, point in ipairs(points) do numbers[2 * i - 1], numbers[2 * i] = point.x, point.y end
  return numbers
end

local bullets = { x = {}, y = {}, previous_x = {}, previous_y = {}, radius = {} }

---@param world skulk.host.World
---@param lag number
local function draw_bullets(world, lag)
  love.graphics.setColor(COLORS.contacts)
  for i = 1, world:bullets(bullets).count do
    local x, y = bullets.x[i], bullets.y[i]
    x, y = x + (bullets.previous_x[i] - x) * lag, y + (bullets.previous_y[i] - y) * lag
    love.graphics.circle("line", x, y, bullets.radius[i], 8)
  end
end

---@param world skulk.host.World
---@param given? skulk.host.DrawOptions
local function draw(world, given)
  local graphics, tops, poses = love.graphics, {}, {}

  -- An actor's state goes above the highest of its shapes.
  ---@param subject skulk.host.Subject
  ---@param top number
  local function note(subject, top)
    local pose = subject.pose
    if subject.layer ~= "bodies" or not pose or not pose.state then return end
    if not tops[pose.actor] then poses[#poses + 1] = pose end
    tops[pose.actor] = math.min(top, tops[pose.actor] or top)
  end

  ---@type skulk.host.DrawOptions
  local options = {
    lag = 1 - world:fraction(),
    circle = function(subject, x, y, radius)
      choose_color(subject)
      graphics.circle("line", x, y, radius)
      note(subject, y - radius)
    end,
    polygon = function(subject, points)
      choose_color(subject)
      if #points > 2 then graphics.polygon("line", flat(points)) end
      for _, point in ipairs(points) do note(subject, point.y) end
    end,
    line = function(subject, points)
      choose_color(subject)
      if #points > 1 then graphics.line(flat(points)) end
    end,
  }
  for key, value in pairs(given or {}) do options[key] = value end
  graphics.setLineWidth(1)
  graphics.setLineJoin("none")
  assert(world:draw(options))

  local with_bodies = not options.layers
  for _, layer in ipairs(options.layers or {}) do with_bodies = with_bodies or layer == "bodies" end
  if with_bodies then draw_bullets(world, options.lag) end

  local font = graphics.getFont()
  graphics.setColor(1, 1, 1)
  for _, pose in ipairs(poses) do
    local x, y = pose.x - font:getWidth(pose.state) / 2, tops[pose.actor] - font:getHeight()
    graphics.print(pose.state, math.floor(x), math.floor(y))
  end
end

---@param world skulk.host.World
---@param options? skulk.host.DrawOptions
return function(world, options)
  if type(world) ~= "userdata" then error("draw_overlay needs a world: write world:draw_overlay(), with a colon", 2) end
  if not love.graphics then error("world:draw_overlay: it needs love.graphics", 2) end
  love.graphics.push("all")
  local ok, problem = pcall(draw, world, options)
  love.graphics.pop()
  if not ok then error("world:draw_overlay: " .. tostring(problem), 2) end
end
