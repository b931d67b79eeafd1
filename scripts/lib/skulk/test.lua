-- What a test file uses: `local t = require "skulk.test"`. Run it with `skulk test`; docs/testing.md is the manual.
local runner = require "skulk.test.runner"
local values = require "skulk.test.values"

local fail, host, show = runner.fail, runner.host, values.show

---@class skulk.TestOptions
---@field seed? integer
---@field seeds? integer how many seeds to run the case with
---@field tick_rate? integer
---@field max_ticks? integer
---@field limits? table<string, integer>
---@field path? string|string[] script folders, relative to the test file
---@field calls? table<string, any> what each of the host's functions returns
---@field actions? table<string, number> how many seconds each of the host's long actions takes
---@field skip? string why the case is not run

---@class skulk.TestEvent
---@field tick integer
---@field kind string
---@field actor? any
---@field id? integer
---@field type? string
---@field from? string
---@field to? string
---@field cause? string
---@field name? string
---@field data? any
---@field ok? boolean
---@field message? string
---@field file? string
---@field line? integer
---@field state? string
---@field traceback? string

---@class skulk.Test
local t = {}

local PATIENCE = 60 -- seconds

---@param call string
---@param value any
---@param kind string
local function need(call, value, kind)
  local wanted = kind == "actor" and "userdata" or kind
  if type(value) ~= wanted then
    fail(("t.%s needs %s %s here, not %s"):format(call, kind == "actor" and "an" or "a", kind, show(value)))
  end
end

-- Cases

---@type skulk.TestOptions
local defaults = {}

--- Sets options for the cases below this call.
---@param options skulk.TestOptions
function t.defaults(options)
  need("defaults", options, "table")
  defaults = options
end

--- Declares a case, which runs in a fresh world.
---@param name string
---@param options skulk.TestOptions
---@param body fun()
---@overload fun(name: string, body: fun())
function t.case(name, options, body)
  if body == nil then
    options, body = {}, options --[[@as fun()]]
  end
  need("case", name, "string")
  need("case", options, "table")
  need("case", body, "function")
  local merged = {}
  for key, value in pairs(defaults) do merged[key] = value end
  for key, value in pairs(options) do merged[key] = value end
  runner.declare(name, merged, body)
end

-- Time

---@param call string
---@param seconds number
---@return integer
local function to_ticks(call, seconds)
  need(call, seconds, "number")
  if seconds ~= seconds or seconds < 0 then fail(("t.%s needs 0 seconds or more, not %g"):format(call, seconds)) end
  local rate = math.floor(1 / world:dt() + 0.5)
  return math.floor(math.min(seconds * rate + 0.5, 2 ^ 53))
end

--- Runs exactly `count` full ticks.
---@param count integer
function t.ticks(count)
  local whole = type(count) == "number" and math.tointeger(count)
  if not whole or whole < 0 then fail("t.ticks needs a whole number, 0 or more, not " .. show(count)) end
  runner.sleep(whole --[[@as integer]])
end

--- Runs for a time, rounded to the nearest tick.
---@param seconds number
function t.run(seconds) runner.sleep(to_ticks("run", seconds)) end

--- Runs for a time, calling `check` after every tick.
---@param seconds number
---@param check fun()
function t.during(seconds, check)
  need("during", check, "function")
  for _ = 1, to_ticks("during", seconds) do
    runner.sleep(1)
    check()
  end
end

---@param call string
---@param done fun(): any
---@param seconds? number
---@param complaint string
---@param actor? any
---@return integer ticks
local function run_until(call, done, seconds, complaint, actor)
  local most, ticks = to_ticks(call, seconds or PATIENCE), 0
  while not done() do
    if ticks == most then fail(("%s within %g s"):format(complaint, seconds or PATIENCE), actor) end
    runner.sleep(1)
    ticks = ticks + 1
  end
  return ticks
end

--- Runs until `done` returns a true value. It is asked now and after every tick.
---@param done fun(): any
---@param seconds? number how long before the case fails; 60 by default
---@return integer ticks how many were run
function t.run_until(done, seconds)
  need("run_until", done, "function")
  local ticks = run_until("run_until", done, seconds, "the condition did not come true")
  return ticks
end

--- Runs until an actor is in a state.
---@param actor any
---@param state string
---@param seconds? number
---@return integer ticks how many were run
function t.run_until_state(actor, state, seconds)
  need("run_until_state", actor, "actor")
  need("run_until_state", state, "string")
  local function done() return actor:in_state(state) end
  return run_until("run_until_state", done, seconds, ("%s did not reach %s"):format(actor, show(state)), actor)
end

--- Runs until the next emit of that name.
---@param name string
---@param actor? any
---@param seconds? number
---@return skulk.TestEvent
function t.run_until_emit(name, actor, seconds)
  need("run_until_emit", name, "string")
  local after, found = world:tick(), nil
  local function done()
    found = host("events", "emit", actor, name, after)[1]
    return found
  end
  run_until("run_until_emit", done, seconds, ("%s was not emitted"):format(show(name)), actor)
  return assert(found)
end

-- Acting on the world

--- Spawns a body with no script, tagged "player".
---@param x number
---@param y number
---@param params? table those of a puppet: radius, w, h, type, solid
---@return any actor
function t.player(x, y, params)
  need("player", x, "number")
  need("player", y, "number")
  local ok, player = pcall(world.spawn, world, "puppet", { x = x, y = y, params = params, tags = { "player" } })
  if not ok then fail(tostring(player)) end
  return player
end

--- Sets world:input(name) from the next tick on.
---@param name string
---@param value number
function t.input(name, value)
  need("input", name, "string")
  need("input", value, "number")
  host("input", name, value)
end

--- Runs a scene file, found as `require` would find it.
---@param name string
function t.scene(name)
  need("scene", name, "string")
  name = name:gsub("%.lua$", "")
  host("scene", name:gsub("%.", "/") .. ".lua")
  require(name)()
end

--- Saves a file beside the test, in memory only. If it is in use, it reloads before the next tick.
---@param file string such as "zombie.lua"
---@param text string
function t.write(file, text)
  need("write", file, "string")
  need("write", text, "string")
  host("write", file, text)
end

-- Events

--- The events so far, oldest first.
---@param kind? string
---@param actor? any
---@return skulk.TestEvent[]
function t.events(kind, actor) return host("events", kind, actor) end

---@param name? string
---@param actor? any
---@return skulk.TestEvent[]
function t.emits(name, actor) return host("events", "emit", actor, name) end

---@param actor? any
---@return skulk.TestEvent[]
function t.faults(actor) return host("events", "fault", actor) end

--- The names of the states entered so far.
---@param actor? any
---@return string[]
function t.states(actor)
  local names = {}
  for index, event in ipairs(t.events("state", actor)) do names[index] = event.to end
  return names
end

--- Forgets the events so far.
function t.clear_events() host("clear") end

--- Allows faults whose message holds `part`, and demands one by the end of the case.
---@param part? string
function t.expect_fault(part)
  need("expect_fault", part or "", "string")
  host("expect", "fault", part or "")
end

--- Allows refused reloads whose message holds `part`, and demands one by the end of the case.
---@param part? string
function t.expect_refused_reload(part)
  need("expect_refused_reload", part or "", "string")
  host("expect", "reload", part or "")
end

-- Checks

---@param note? string
---@param message string
---@param actor? any
local function reject(note, message, actor) fail(note and tostring(note) .. ": " .. message or message, actor) end

---@param message? string
function t.fail(message) fail(tostring(message or "failed")) end

---@param value any
---@param note? string
function t.ok(value, note)
  if not value then reject(note, "expected a true value, got " .. show(value)) end
end

--- Tables are compared by content.
---@param actual any
---@param expected any
---@param note? string
function t.equal(actual, expected, note)
  local path, got, wanted = values.difference(actual, expected)
  if not path then return end
  local message = ("expected %s, got %s"):format(show(expected), show(actual))
  if path ~= "" then message = ("%s\nat %s: expected %s, got %s"):format(message, path, show(wanted), show(got)) end
  reject(note, message)
end

---@param actual any
---@param unwanted any
---@param note? string
function t.not_equal(actual, unwanted, note)
  if not values.difference(actual, unwanted) then reject(note, "expected anything but " .. show(unwanted)) end
end

---@param actual number
---@param expected number
---@param tolerance? number 1e-6 by default
---@param note? string
function t.near(actual, expected, tolerance, note)
  tolerance = tolerance or 1e-6
  need("near", expected, "number")
  need("near", tolerance, "number")
  if type(actual) == "number" and math.abs(actual - expected) <= tolerance then return end
  reject(note, ("expected %s give or take %g, got %s"):format(show(expected), tolerance, show(actual)))
end

---@param actual number
---@param low number
---@param high number
---@param note? string
function t.between(actual, low, high, note)
  need("between", low, "number")
  need("between", high, "number")
  if type(actual) == "number" and actual >= low and actual <= high then return end
  reject(note, ("expected %s to %s, got %s"):format(show(low), show(high), show(actual)))
end

---@param text string
---@param part string plain text, not a pattern
---@param note? string
function t.contains(text, part, note)
  need("contains", part, "string")
  if type(text) == "string" and text:find(part, 1, true) then return end
  reject(note, ("expected a string that holds %s, got %s"):format(show(part), show(text)))
end

---@param actor any
---@param state string
---@param note? string
function t.in_state(actor, state, note)
  need("in_state", actor, "actor")
  need("in_state", state, "string")
  if actor:in_state(state) then return end
  reject(note, ("expected %s to be in state %s, not %s"):format(actor, show(state), show(actor.state)), actor)
end

---@param actor any
---@param x number
---@param y number
---@param tolerance? number 0.01 pixels by default
---@param note? string
function t.at(actor, x, y, tolerance, note)
  tolerance = tolerance or 0.01
  need("at", actor, "actor")
  need("at", x, "number")
  need("at", y, "number")
  need("at", tolerance, "number")
  local at_x, at_y = actor:position()
  if math.sqrt((at_x - x) ^ 2 + (at_y - y) ^ 2) <= tolerance then return end
  local message = "expected %s within %g of (%.10g, %.10g), but it is at (%.10g, %.10g)"
  reject(note, message:format(actor, tolerance, x, y, at_x, at_y), actor)
end

--- Checks that `body` raises an error.
---@param body function
---@param part? string plain text that the message must hold
---@param note? string
---@return string message
function t.raises(body, part, note)
  need("raises", body, "function")
  local ok, problem = pcall(body)
  if ok then reject(note, "expected an error, but there was none") end
  t.contains(tostring(problem), part or "", note)
  return tostring(problem)
end

return setmetatable(t, {
  __index = function(_, name)
    local names = {}
    for known in next, t do names[#names + 1] = known end
    fail(("skulk.test has no %s; it has %s"):format(show(name), table.concat(names, ", ")))
  end,
})
