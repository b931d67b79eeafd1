-- Hit points, kept in an actor's mem.health.
--
--   mem = { health = health.new(10) }             -- in a definition
--   health.damage(other, 3, self)

---@class skulk.HealthOptions
---@field grace? number seconds after a hit in which no other lands; default 0
---@field despawn? boolean whether it despawns at 0; default true. With false it hears "died" and decides for itself.
---@field armour? number taken off each hit
---@field invulnerable? boolean
---@field defence? string|skulk.Defence a name that health.defence gave; or, in play, the function itself

---Gives the amount that a hit is to have, 0 or false to refuse it, or nothing to leave it.
---@alias skulk.Defence fun(self: skulk.Actor, amount: number, source: skulk.Actor?, kind: any): number|false|nil

---@class skulk.Health: skulk.HealthOptions
---@field now number
---@field max number
---@field watchers? table<integer, skulk.Actor> by id

local health = {}

local GRACE_TIMER = "health.grace"
local OPTIONS = { grace = true, despawn = true, armour = true, invulnerable = true, defence = true }

---@type table<string, skulk.Defence>
local defences = {}
---@type table<string, table<integer, skulk.Actor>>
local watchers_by_tag = {}

---@param value any
---@return boolean
local function is_actor(value) return type(value) == "userdata" end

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
  if options and type(options) ~= "table" then error("health.new: the options must be a table", 2) end
  for key, value in pairs(options or {}) do
    if not OPTIONS[key] then
      local known = "grace, despawn, armour, invulnerable and defence"
      error(("health.new: unknown option '%s'; the options are %s"):format(key, known), 2)
    end
    made[key] = value
  end
  check_amount(made.grace, "health.new: grace")
  check_amount(made.armour or 0, "health.new: armour")
  if made.defence and type(made.defence) ~= "function" and not defences[made.defence] then
    error(("health.new: unknown defence '%s'; make it first, with health.defence(name, fn)"):format(made.defence), 2)
  end
  return made
end

---Names a defence, since a definition's `mem` cannot hold a function.
---@param name string
---@param defence skulk.Defence
---@return string name for health.new
function health.defence(name, defence)
  if type(name) ~= "string" or type(defence) ~= "function" then
    error('health.defence: give a name and a function, as in health.defence("parry", function(self, amount) end)', 2)
  end
  defences[name] = defence
  return name
end

---@param actor skulk.Actor
---@return skulk.Health? points nil if it has none left, or never had any
local function living_points(actor)
  if not is_actor(actor) then error(("health: give an actor, not %s"):format(actor), 3) end
  local points = actor:alive() and actor.mem.health or nil
  if points and type(points) ~= "table" then
    error(("mem.health of %s must come from health.new(%s)"):format(actor.type, points), 3)
  end
  return points and points.now > 0 and points or nil
end

---What is left of a hit after the actor's defence and its armour.
---@param actor skulk.Actor
---@param points skulk.Health
---@param amount number
---@param source? skulk.Actor
---@param kind any
---@return number
local function defended(actor, points, amount, source, kind)
  -- A name may have outlived its function, in an edit.
  local defence = defences[points.defence] or points.defence
  if type(defence) == "function" then
    local changed = defence(actor, amount, source, kind)
    if changed ~= nil then amount = changed or 0 end
    if type(amount) ~= "number" or amount ~= amount then
      error(("health.damage: the defence of %s must give a number, false or nothing, not %s"):format(actor, amount), 3)
    end
  end
  return math.max(amount - (points.armour or 0), 0)
end

---@param actor skulk.Actor
---@param points skulk.Health
---@param source? skulk.Actor
local function tell_of_death(actor, points, source)
  local told = points.watchers or {}
  points.watchers = nil
  for tag, watchers in pairs(watchers_by_tag) do
    for id, watcher in pairs(actor:has_tag(tag) and watchers or {}) do
      told[id], watchers[id] = watcher, watcher:alive() and watcher or nil
    end
  end
  for _, watcher in pairs(told) do watcher:send("death", { actor = actor, source = source }) end
end

---Takes hit points at once. The actor hears "hurt", or "died" if that was the last, with { amount, source, kind }.
---@param actor skulk.Actor
---@param amount number
---@param source? skulk.Actor
---@param kind? skulk.Data for its defence, such as "fire"
---@return number taken 0 if it is dead, within its grace, has no health or refuses the hit
---@return boolean killed
function health.damage(actor, amount, source, kind)
  check_amount(amount, "health.damage: the amount")
  local points = living_points(actor)
  if not points or amount == 0 or points.invulnerable or actor:timer_left(GRACE_TIMER) > 0 then return 0, false end
  amount = defended(actor, points, amount, source, kind)
  points = living_points(actor) -- its defence may have been the death of it
  if not points or amount == 0 then return 0, false end
  local killed = covers(points, amount, points.now)
  local taken = killed and points.now or amount
  points.now = points.now - taken
  actor:show("health", points.now / points.max)
  if points.grace > 0 then actor:set_timer(GRACE_TIMER, points.grace) end
  actor:send(killed and "died" or "hurt", { amount = taken, source = source, kind = kind })
  if killed then
    actor:emit("died", { source = source })
    tell_of_death(actor, points, source)
    if points.despawn then actor:despawn() end
  end
  return taken, killed
end

---Skulk calls this when a bullet from self:fire hits an actor that has a table in `mem.health`.
---@param actor skulk.Actor
---@param shot skulk.Shot
function health.take_shot(actor, shot)
  local points = actor.mem.health
  if points.now and points.grace then health.damage(actor, shot.damage, shot.source) end
end

---Has `self` sent "death", with { actor, source }, when damage kills that actor, or any with that tag.
---@param self skulk.Actor
---@param whom skulk.Actor|string one that is dead already is told of at once
function health.watch(self, whom)
  if not is_actor(self) then
    error('health.watch: give the watcher first, as in health.watch(self, "enemy")', 2)
  end
  if type(whom) == "string" then
    watchers_by_tag[whom] = watchers_by_tag[whom] or {}
    watchers_by_tag[whom][self.id] = self
    return
  end
  local points = living_points(whom)
  if points then
    points.watchers = points.watchers or {}
    points.watchers[self.id] = self
  elseif whom:alive() and not whom.mem.health then
    error(("health.watch: %s has no health, so it cannot be killed"):format(whom), 2)
  else
    self:send("death", { actor = whom })
  end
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
