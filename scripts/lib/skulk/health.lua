-- Hit points, kept in an actor's mem.health.
--
--   mem = { health = health.new(10) }             -- in a definition
--   health.damage(other, 3, self)

---@class skulk.HealthOptions
---@field grace? number seconds after a hit in which no other lands; default 0
---@field despawn? boolean whether it despawns at 0; default true. With false it hears "died" and decides for itself.

---@class skulk.Health: skulk.HealthOptions
---@field now number
---@field max number

local health = {}

local GRACE_TIMER = "health.grace"

---@param value any
---@param what string
local function check_amount(value, what)
  if type(value) ~= "number" or not (value >= 0 and value < math.huge) then
    error(("%s must be a number of 0 or more, not %s"):format(what, value), 3)
  end
end

---Fractions do not add up exactly: ten times 0.1 is less than 1. What is this near to all counts as all.
---@param points skulk.Health
---@param amount number
---@param all number
---@return boolean
local function covers(points, amount, all) return all - amount <= math.min(points.max * 1e-9, 1e-3) end

---Full health, as plain data to put in `mem.health`.
---@param max number
---@param options? skulk.HealthOptions
---@return skulk.Health
function health.new(max, options)
  check_amount(max, "health.new: the hit points")
  if max == 0 then error("health.new: the hit points must be more than 0", 2) end
  local made = { now = max, max = max, grace = 0, despawn = true }
  for key, value in pairs(options or {}) do
    if key ~= "grace" and key ~= "despawn" then
      error(("health.new: unknown option '%s'; the options are grace and despawn"):format(key), 2)
    end
    made[key] = value
  end
  check_amount(made.grace, "health.new: grace")
  return made
end

---@param actor skulk.Actor
---@return skulk.Health? points nil if it has none left, or never had any
local function living_points(actor)
  local points = actor:alive() and actor.mem.health or nil
  if points and type(points) ~= "table" then
    error(("mem.health of %s must come from health.new(%s)"):format(actor.type, points), 3)
  end
  return points and points.now > 0 and points or nil
end

---Takes hit points at once. The actor hears "hurt", or "died" if that was the last, with { amount, source }.
---@param actor skulk.Actor
---@param amount number
---@param source? skulk.Actor
---@return number taken 0 if it is dead, within its grace, or has no health
---@return boolean killed
function health.damage(actor, amount, source)
  check_amount(amount, "health.damage: the amount")
  local points = living_points(actor)
  if not points or amount == 0 or actor:timer_left(GRACE_TIMER) > 0 then return 0, false end
  local killed = covers(points, amount, points.now)
  local taken = killed and points.now or amount
  points.now = points.now - taken
  actor:show("health", points.now / points.max)
  if points.grace > 0 then actor:set_timer(GRACE_TIMER, points.grace) end
  actor:send(killed and "died" or "hurt", { amount = taken, source = source })
  if killed then
    actor:emit("died", { source = source })
    if points.despawn then actor:despawn() end
  end
  return taken, killed
end

---Gives hit points back, up to the most. It does not raise the dead.
---@param actor skulk.Actor
---@param amount number
---@return number given
function health.heal(actor, amount)
  check_amount(amount, "health.heal: the amount")
  local points = living_points(actor)
  if not points then return 0 end
  local lacking = points.max - points.now
  local full = covers(points, amount, lacking)
  local given = full and lacking or amount
  points.now = full and points.max or points.now + given
  actor:show("health", points.now / points.max)
  return given
end

---From 1 for full health to 0 for dead, or for an actor that has none.
---@param actor skulk.Actor
---@return number
function health.fraction(actor)
  local points = living_points(actor)
  return points and points.now / points.max or 0
end

return health
