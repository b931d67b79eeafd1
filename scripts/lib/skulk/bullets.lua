-- Bullet patterns. Each fires at once, from the actor's position, and gives the bullets.
--
--   bullets.aimed(self, player, { count = 3, spread = 0.4, speed = 180 })
--   bullets.ring(self, { count = 24, angle = world:time() })

---Any other key is a param of the bullet. The bundled one has `radius`, `damage`, `life` and `hits` (a tag).
---@class skulk.BulletPattern
---@field count? integer default 1, or 12 for a ring
---@field speed? number default 200
---@field angle? number the middle of a fan, by default the facing; where a ring starts; added to an aim
---@field spread? number the angle from a fan's first bullet to its last; default 0.2 for each gap
---@field lead? boolean aim where the target will be
---@field offset? number how far from the actor's centre they start, if nothing is in the way
---@field type? string a behaviour of your own, with the params `angle`, `speed` and `source`
---@field tags? string[]
---@field [string] any

local bullets = {}

local PATTERN_KEYS = { count = true, spread = true, lead = true, offset = true, type = true, tags = true }
local SPEED = 200

---@param pattern any
---@return skulk.BulletPattern
local function checked(pattern)
  pattern = pattern or {}
  if type(pattern) ~= "table" then error("bullets: the pattern must be a table, such as { count = 3 }", 3) end
  for _, key in ipairs { "count", "speed", "angle", "spread", "offset" } do
    local value = pattern[key] or 0
    if type(value) ~= "number" or not (value >= -1e9 and value <= 1e9) then
      error(("bullets: `%s` must be a number, not %s"):format(key, value), 3)
    end
  end
  local count = pattern.count or 0
  if count < 0 or count % 1 ~= 0 then error("bullets: `count` must be a whole number of 0 or more", 3) end
  return pattern
end

---Of "wall" and the tag that a bullet hits, those that someone near enough to stand before the muzzle has.
---@param self skulk.Actor
---@param bullet skulk.Actor
---@param offset number
---@return string[]
local function tags_in_reach(self, bullet, offset)
  local tags, x, y = {}, self:position()
  for _, tag in ipairs { "wall", rawget(bullet.params, "hits") or nil } do
    local near = type(tag) == "string" and world:near(x, y, math.abs(offset), tag) or {}
    if #near > (near[1] == self and 1 or 0) then tags[#tags + 1] = tag end
  end
  return tags
end

---Brings a bullet back to the first thing between its shooter's centre and the muzzle.
---@param self skulk.Actor
---@param bullet skulk.Actor
---@param tags string[]
local function keep_short(self, bullet, tags)
  local x, y = self:position()
  local to_x, to_y = bullet:position()
  local length = self:distance_to(bullet)
  local wall = world:shapecast(bullet, x, y, to_x, to_y)
  local room = wall and wall.other ~= self and wall.distance or length
  for _, tag in ipairs(tags) do
    local hit = world:raycast(x, y, to_x, to_y, tag)
    if hit and hit.other and hit.other ~= self then room = math.min(room, hit.distance - bullet:size() / 2) end
  end
  if room >= length then return end
  local share = room > 0 and room / length or 0
  bullet:teleport(x + (to_x - x) * share, y + (to_y - y) * share)
end

---@param self skulk.Actor
---@param pattern skulk.BulletPattern
---@param count integer
---@param first number the first bullet's angle
---@param step number
---@return skulk.Actor[]
local function fire(self, pattern, count, first, step)
  local fired, offset, x, y = {}, pattern.offset or 0, self:position()
  for n = 1, count do
    local angle = first + step * (n - 1)
    local params = { speed = SPEED, source = self }
    for key, value in pairs(pattern) do
      if not PATTERN_KEYS[key] then params[key] = value end
    end
    params.angle = angle
    fired[n] = world:spawn(pattern.type or "skulk.bullet", {
      x = x + math.cos(angle) * offset,
      y = y + math.sin(angle) * offset,
      params = params,
      tags = pattern.tags,
    })
  end
  if offset ~= 0 and count > 0 then
    local tags = tags_in_reach(self, fired[1], offset)
    for _, bullet in ipairs(fired) do keep_short(self, bullet, tags) end
  end
  return fired
end

---@param self skulk.Actor
---@param pattern skulk.BulletPattern
---@param middle number
---@return skulk.Actor[]
local function fire_fan(self, pattern, middle)
  local count = pattern.count or 1
  local step = count > 1 and pattern.spread and pattern.spread / (count - 1) or 0.2
  return fire(self, pattern, count, middle - step * (count - 1) / 2, step)
end

---The angle at which something fired at `speed` meets the target, or the angle to it if it is too fast to meet.
---@param self skulk.Actor
---@param target skulk.Actor
---@param speed number
---@param offset? number how far from the actor's centre it starts
---@return number
function bullets.lead(self, target, speed, offset)
  offset = offset or 0
  local x, y = self:position()
  local target_x, target_y = target:position()
  local dx, dy, vx, vy = target_x - x, target_y - y, target:velocity()
  -- They meet at the first time when the target is offset + speed * time away.
  local a, b, c = vx * vx + vy * vy - speed * speed, dx * vx + dy * vy - offset * speed, dx * dx + dy * dy - offset ^ 2
  local closing = b * b >= a * c and math.sqrt(b * b - a * c) - b or 0
  local time = c > 0 and closing > 0 and c / closing or 0
  return math.atan(dy + vy * time, dx + vx * time)
end

---One bullet, or a fan of them, in a direction.
---@param self skulk.Actor
---@param pattern? skulk.BulletPattern
---@return skulk.Actor[]
function bullets.fan(self, pattern)
  pattern = checked(pattern)
  return fire_fan(self, pattern, pattern.angle or self:facing())
end

---One bullet, or a fan of them, at an actor.
---@param self skulk.Actor
---@param target skulk.Actor
---@param pattern? skulk.BulletPattern
---@return skulk.Actor[]
function bullets.aimed(self, target, pattern)
  pattern = checked(pattern)
  local speed = pattern.speed or SPEED
  local head_start = (pattern.offset or 0) - speed * world:dt() -- a bullet sets off a tick after it is spawned
  local aim = pattern.lead and bullets.lead(self, target, speed, head_start) or self:angle_to(target)
  return fire_fan(self, pattern, aim + (pattern.angle or 0))
end

---Bullets spaced evenly all round.
---@param self skulk.Actor
---@param pattern? skulk.BulletPattern
---@return skulk.Actor[]
function bullets.ring(self, pattern)
  pattern = checked(pattern)
  local count = pattern.count or 12
  return fire(self, pattern, count, pattern.angle or 0, 2 * math.pi / count)
end

return bullets
