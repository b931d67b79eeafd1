-- Waves of enemies, for a director's `run`. Its place is kept in mem.waves, so nothing spawns twice after a reload.
--
--   waves.run(self, {
--     { type = "zombie", count = 5, every = 1, spawn = { x = 0, y = 100 } },
--     { type = "zombie", count = 20, every = 0.2, delay = 5, spawn = function(n) return { x = n * 20, y = 0 } end },
--   })

---@class skulk.Wave
---@field type string
---@field count? integer default 1
---@field every? number seconds between spawns; default 0, for all at once
---@field delay? number seconds before the first; default 0
---@field spawn? table|fun(n: integer): table what world:spawn is given for the nth
---@field clear? boolean whether the next wave waits until all so far are gone; default true

local waves = {}

local POLL_SECONDS = 0.1
local KEYS = { type = true, count = true, every = true, delay = true, spawn = true, clear = true }

---@param list skulk.Wave[]
local function check(list)
  if type(list) ~= "table" or (#list == 0 and next(list) ~= nil) then
    error('waves.run: give a list of waves, such as { { type = "zombie", count = 5 } }', 3)
  end
  for number, wave in ipairs(list) do
    if type(wave) ~= "table" or type(wave.type) ~= "string" then
      error(("waves.run: wave %d must be a table with a `type`"):format(number), 3)
    end
    for key, value in pairs(wave) do
      if not KEYS[key] then
        local known = "type, count, every, delay, spawn and clear"
        error(("waves.run: wave %d has an unknown key '%s'; the keys are %s"):format(number, key, known), 3)
      end
      local numeric = key == "count" or key == "every" or key == "delay"
      if numeric and not (type(value) == "number" and value >= 0 and value <= 1e9) then
        error(("waves.run: `%s` of wave %d must be a number from 0 to 1e9, not %s"):format(key, number, value), 3)
      end
    end
  end
end

---@param self skulk.Actor
---@param time number
local function wait_until(self, time)
  local left = time - world:time()
  if left > world:dt() / 2 then self:wait(left) end
end

---How many of those that it has spawned are alive.
---@param self skulk.Actor the director
---@return integer
function waves.alive(self)
  local place, alive = self.mem.waves, {}
  if not place then return 0 end
  for _, actor in pairs(place.alive) do
    if actor:alive() then alive[#alive + 1] = actor end
  end
  place.alive = alive
  return #alive
end

---The number of the wave that is under way, or of the last; 0 before the first.
---@param self skulk.Actor the director
---@return integer
function waves.current(self)
  return self.mem.waves and self.mem.waves.begun or 0
end

---@param self skulk.Actor
---@param wave skulk.Wave
local function run_wave(self, wave)
  local place = self.mem.waves
  place.due = place.due or world:time() + (wave.delay or 0)
  while place.spawned < (wave.count or 1) do
    wait_until(self, place.due)
    if place.begun < place.number then
      place.begun = place.number
      self:emit("wave", { number = place.number })
    end
    local options = wave.spawn
    if type(options) == "function" then options = options(place.spawned + 1) end
    place.alive[#place.alive + 1] = world:spawn(wave.type, options)
    place.spawned, place.due = place.spawned + 1, place.due + (wave.every or 0)
  end
  while waves.alive(self) > 0 and wave.clear ~= false do
    -- By the world's clock, so that a restart looks at the same moments.
    wait_until(self, ((world:time() + world:dt()) // POLL_SECONDS + 1) * POLL_SECONDS)
  end
end

---Blocks until the last wave is over. Set self.mem.waves to nil to begin again.
---@param self skulk.Actor
---@param list skulk.Wave[]
function waves.run(self, list)
  check(list)
  self.mem.waves = self.mem.waves or { number = 1, begun = 0, spawned = 0, alive = {} }
  local place = self.mem.waves
  while list[place.number] do
    run_wave(self, list[place.number])
    place.number, place.spawned, place.due = place.number + 1, 0, nil
  end
end

return waves
