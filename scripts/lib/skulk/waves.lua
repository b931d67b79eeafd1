-- Waves of enemies, for a director's `run`. Tuning a wave makes that `run` start again, so what has been spawned is
-- noted in mem.waves, and nothing spawns twice.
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
---@field descendants? boolean|string whether what its spawns spawn counts too; or the tag of those that do

---@class skulk.WavePlace
---@field number integer the wave
---@field spawned integer of that wave
---@field due number? the time of the next spawn, in a save of format 1

---@class skulk.WaveRecord
---@field alive skulk.Actor[]
---@field lineages? table<string, table<integer, skulk.Actor>> the living descendants, by the tag that counts or ""
---@field begun integer the wave that began last
---@field since integer? the director's, when it was last here
---@field first string? what its first list looked like
---@field lists integer how many it has begun
---@field calls integer how many it has come to since its `run` started
---@field places table<integer, skulk.WavePlace> in each list that is not finished

local waves = {}

local POLL_SECONDS = 0.1
local KEYS = { type = true, count = true, every = true, delay = true, spawn = true, clear = true, descendants = true }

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
        local known = "type, count, every, delay, spawn, clear and descendants"
        error(("waves.run: wave %d has an unknown key '%s'; the keys are %s"):format(number, key, known), 3)
      end
      local numeric = key == "count" or key == "every" or key == "delay"
      if numeric and not (type(value) == "number" and value >= 0 and value <= 1e9) then
        error(("waves.run: `%s` of wave %d must be a number from 0 to 1e9, not %s"):format(key, number, value), 3)
      end
      if key == "descendants" and type(value) ~= "boolean" and type(value) ~= "string" then
        error(("waves.run: `descendants` of wave %d must be true, false or a tag, not %s"):format(number, value), 3)
      end
    end
  end
end

---How many of those that it has spawned are alive, with their descendants if their wave counts those.
---@param self skulk.Actor the director
---@return integer
function waves.alive(self)
  local record, alive = self.mem.waves, {}
  if not record then return 0 end
  for _, actor in pairs(record.alive) do
    if actor:alive() then alive[#alive + 1] = actor end
  end
  record.alive = alive
  if not record.lineages then return #alive end
  local counted, count = {}, #alive
  for _, actor in ipairs(alive) do counted[actor.id] = true end
  for tag, lineage in pairs(record.lineages) do
    for id, actor in pairs(lineage) do
      if not counted[id] and (tag == "" or actor:has_tag(tag)) then counted[id], count = true, count + 1 end
    end
  end
  return count
end

---The number of the wave that is under way, or of the last; 0 before the first.
---@param self skulk.Actor the director
---@return integer
function waves.current(self)
  return self.mem.waves and self.mem.waves.begun or 0
end

---A copy of a spawn's options, with the lineage in which the wave counts descendants.
---@param options table?
---@param wave skulk.Wave
---@param record skulk.WaveRecord
---@return table
local function with_lineage(options, wave, record)
  local tag = wave.descendants == true and "" or wave.descendants --[[@as string]]
  record.lineages = record.lineages or {}
  record.lineages[tag] = record.lineages[tag] or {}
  local copy = { lineage = record.lineages[tag] }
  for key, value in pairs(options or {}) do
    if key == "lineage" then error("waves.run: a wave with `descendants` gives its spawns their `lineage`", 4) end
    copy[key] = value
  end
  return copy
end

---@param self skulk.Actor
---@param wave skulk.Wave
---@param record skulk.WaveRecord
---@param place skulk.WavePlace
local function spawn_wave(self, wave, record, place)
  local dt = world:dt()
  local due_in = wave[place.spawned == 0 and "delay" or "every"] or 0
  if place.due then due_in, place.due = place.due - world:time(), nil end
  for n = place.spawned + 1, wave.count or 1 do
    if due_in > dt / 2 then
      local seconds = math.floor(due_in / dt + 0.5) * dt
      self:wait(seconds, "wave " .. place.number)
      due_in = due_in - seconds
    end
    if n == 1 then
      record.begun = place.number
      self:emit("wave", { number = place.number })
    end
    local options = wave.spawn
    if type(options) == "function" then options = options(n) end
    if wave.descendants then options = with_lineage(options, wave, record) end
    table.insert(record.alive, world:spawn(wave.type, options))
    place.spawned, due_in = n, due_in + (wave.every or 0)
  end
end

---@param list skulk.Wave[]
---@return string
local function summary(list)
  local parts = {}
  for number, wave in ipairs(list) do parts[number] = ("%s %s"):format(wave.count or 1, wave.type) end
  return table.concat(parts, ", ")
end

---A task that lasts until the state is left, or its `run` starts again.
---@param self skulk.Actor
---@param record skulk.WaveRecord
local function forget_calls_at_end(self, record)
  local _ <close> = setmetatable({}, { __close = function() record.calls = 0 end })
  self:await("skulk.waves.never")
end

---A new visit to a state begins afresh, unless it has come back to lists that it left unfinished.
---@param self skulk.Actor
---@param list skulk.Wave[]
---@return skulk.WaveRecord
local function record_for(self, list)
  ---@type table
  local record = self.mem.waves or { alive = {}, begun = 0, lists = 0, calls = 0, places = {} }
  if not record.places then -- from a save of format 1, which has one list
    local place = { number = record.number, spawned = record.spawned, due = record.due }
    record = { alive = record.alive, begun = record.begun, lists = 1, calls = 0, places = { place } }
  end
  self.mem.waves = record
  if record.calls > 0 then return record end
  local first = summary(list)
  if record.since and record.since ~= self.since and not (next(record.places) and record.first == first) then
    record.lists, record.places = 0, {}
  end
  record.since, record.first = self.since, first
  self:start(forget_calls_at_end, record)
  return record
end

---Blocks until the last wave is over.
---@param self skulk.Actor
---@param list skulk.Wave[]
function waves.run(self, list)
  check(list)
  local record = record_for(self, list)
  local call = record.calls + 1
  record.calls = call
  if call > record.lists then record.lists, record.places[call] = call, { number = 1, spawned = 0 } end
  local place = record.places[call]
  while place and list[place.number] do
    local wave = list[place.number]
    spawn_wave(self, wave, record, place)
    while waves.alive(self) > 0 and wave.clear ~= false do
      -- By the world's clock, so that a `run` that has started again looks at the same moments.
      self:wait(((world:time() + world:dt()) // POLL_SECONDS + 1) * POLL_SECONDS - world:time())
    end
    place.number, place.spawned = place.number + 1, 0
  end
  record.places[call] = nil
end

return waves
