-- Turns a route into the points that self:follow takes. The route is a drawn line, or markers that each point the way
-- to the next.
local compass = require "skulk.compass"

local trail = {}

---@param marker skulk.Marker
---@return boolean
local function is_stop(marker) return marker.tag == "stop" or marker.stop == true end

---@param marker skulk.Marker
---@return string
local function describe(marker) return ("the marker '%s' at %g, %g"):format(marker.tag, marker.x, marker.y) end

---The nearest of the markers that `accepts` takes. Of two in one place, a stop wins.
---@param markers skulk.Marker[]
---@param x number
---@param y number
---@param accepts fun(marker: skulk.Marker, dx: number, dy: number): boolean
---@return skulk.Marker?
local function nearest(markers, x, y, accepts)
  local best, least = nil, math.huge
  for _, marker in ipairs(markers) do
    local dx, dy = marker.x - x, marker.y - y
    local square = dx * dx + dy * dy
    if (square < least or square == least and is_stop(marker)) and accepts(marker, dx, dy) then
      best, least = marker, square
    end
  end
  return best
end

---@param markers skulk.Marker[]
---@param from skulk.Marker
---@param slack number
---@return skulk.Marker
local function next_marker(markers, from, slack)
  local direction = compass.check(from.direction, "the direction of " .. describe(from))
  local found = nearest(markers, from.x, from.y, function(_, dx, dy)
    local ahead, aside = compass.split(direction, dx, dy)
    return ahead > 0 and math.abs(aside) <= slack
  end)
  if found then return found end
  error(("the route leads nowhere: %s points %s, and no marker of the route, nor a stop, lies that way"):format(
    describe(from), direction), 3)
end

---@param name string
---@param x number
---@param y number
---@param slack number
---@return skulk.Points
local function along_markers(name, x, y, slack)
  local markers = world:markers(name)
  if #markers == 0 then
    error(("there is no route '%s': no line has that name, and no marker has that tag"):format(name), 2)
  end
  local marker = nearest(markers, x, y, function(_, dx, dy) return math.max(math.abs(dx), math.abs(dy)) <= slack end)
  if not marker then
    error(("the route '%s' has no marker at %g, %g; spawn the mob on one of its markers"):format(name, x, y), 2)
  end
  for _, stop in ipairs(world:markers("stop")) do markers[#markers + 1] = stop end

  local points, passed = { { x, y } }, {}
  if is_stop(marker) and not marker.direction then points[2] = { marker.x, marker.y } end
  while #points == 1 or not is_stop(marker) do
    marker = next_marker(markers, marker, slack)
    points.loop = passed[marker]
    if points.loop then break end
    points[#points + 1] = { marker.x, marker.y }
    passed[marker] = #points
  end
  return points
end

---The way along the route `name` for someone who starts at x, y. A closed route has no end.
---@param name string a drawn line's name, or else the tag of the route's markers
---@param x number
---@param y number
---@param slack number how far off the line a marker may be
---@return string|skulk.Points route for self:follow
function trail.find(name, x, y, slack)
  local line = world:route(name)
  if not line then return along_markers(name, x, y, slack) end
  local first, last = line[1], line[#line]
  if line.loop or #line < 3 or first[1] ~= last[1] or first[2] ~= last[2] then return name end
  line[#line], line.loop = nil, 1
  return line
end

return trail
