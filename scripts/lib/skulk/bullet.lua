-- What skulk.bullets fires: it flies straight until it meets its target, a wall or the end of its life.

local health = require("skulk.health")

---How far through the last tick a body tagged "wall" stopped it. One that it is on its way out of does not.
---@param self skulk.Actor
---@param cover skulk.Actor
---@return number?
local function stopped_by(self, cover)
  local when = cover ~= self.params.source and self:met(cover) or nil
  if when ~= 0 then return when end
  local x, y = self:position()
  local vx, vy = self:velocity()
  local w, h = cover:size()
  x, y = x - vx * world:dt(), y - vy * world:dt()
  local angle, reach = self.params.angle, self.params.radius + w + h
  local ahead = world:raycast(x, y, x + math.cos(angle) * reach, y + math.sin(angle) * reach, "wall")
  return ahead and ahead.other == cover and 0 or nil
end

---Of all that it met in the last tick, ends it at the first.
---@param self skulk.Actor
local function land(self)
  local source, soonest, target = self.params.source or nil, math.huge, nil
  for _, other in ipairs(self:sensed("tip")) do
    local when = self:met(other) or 1
    if other ~= source and when < soonest then soonest, target = when, other end
  end
  for _, cover in ipairs(self:sensed("cover")) do
    local when = cover ~= target and stopped_by(self, cover)
    if when and when <= soonest then return self:despawn() end
  end
  if not target then return end
  target:send("shot", { damage = self.params.damage, source = source, angle = self.params.angle })
  health.damage(target, self.params.damage, source)
  self:despawn()
end

---@type skulk.Definition
return {
  params = { angle = 0, speed = 200, radius = 3, damage = 1, life = 5, hits = "player", source = false },
  tags = { "bullet" },
  body = function(params)
    -- Its elasticity stops it where it meets a wall, or it would slide along that for the rest of the tick.
    return { radius = params.radius, solid = false, gravity = false, elasticity = 1, collides = { "wall" } }
  end,
  sensors = function(params)
    -- The grace keeps what it has passed right through until it is told.
    return {
      tip = { radius = params.radius, tag = params.hits, grace = world:dt() },
      cover = { radius = params.radius, tag = "wall", grace = world:dt() },
    }
  end,
  initial = "fly",
  states = {
    fly = {
      on = {
        bump = function(self)
          land(self)
          self:despawn()
        end,
        ["tip.enter"] = land,
        ["cover.enter"] = land,
      },
      run = function(self)
        local angle, speed = self.params.angle, self.params.speed
        self:face(angle)
        self:set_velocity(math.cos(angle) * speed, math.sin(angle) * speed)
        self:wait(self.params.life, "life")
        land(self)
        self:despawn()
      end,
    },
  },
}
