-- The script's half of `skulk test`. A case is a coroutine, and it must run between two ticks. The one script code that
-- a host can run there is an actor's `exit`, so the command despawns an ALARM each time the case should go on.
local values = require "skulk.test.values"

local runner = {}

local ALARM = "skulk_test_alarm"
local DEEPEST_FRAME = 40

---@type function[]
local bodies = {}
---@type thread?
local running
--- The last check that failed, and the actor that it was about.
---@type { message?: string, actor?: any, callers?: string }
local failed = {}

--- Calls the command. A mistake in the arguments is blamed on the test's own line.
---@param name string
---@return any
function runner.host(name, ...)
  local ok, result = pcall(world.call, world, "skulk.test." .. name, ...)
  if not ok then runner.fail((tostring(result):gsub("^[^\n]-skulk%.test%.%a+: ", "", 1))) end
  return result
end

--- "file:line" of the next caller outside this library, and its level. With no debug library, `error` tells it.
---@param after? integer a level that this function gave before
---@return string? place
---@return integer? level
local function caller(after)
  for level = (after or 1) + 1, DEEPEST_FRAME do
    local _, text = pcall(error, "", level)
    local place = tostring(text):match("^(.+:%d+): $")
    if place and not place:find("skulk/test%.lua:") and not place:find("skulk/test/runner%.lua:") then
      return place, level
    end
  end
  return nil, nil
end

--- Raises an error at the test's own line.
---@param message string
---@param actor? any whose history the report should show
function runner.fail(message, actor)
  local place, level = caller()
  failed = { message = place and place .. ": " .. message or message, actor = actor, callers = "" }
  while place do
    local inner = place
    place, level = caller(level)
    if place and place ~= inner then failed.callers = failed.callers .. "\ncalled from " .. place end
  end
  error(failed.message, 0)
end

local function resume()
  local ok, problem = coroutine.resume(assert(running))
  if not ok then runner.host("finish", tostring(problem)) end
end

---@param body function
local function start(body)
  world:define(ALARM, { initial = "set", states = { set = { exit = resume } } })
  running = coroutine.create(function()
    local ok, problem = pcall(body)
    if ok then
      runner.host("finish")
    elseif problem ~= nil and problem == failed.message then
      runner.host("finish", failed.message .. failed.callers, failed.actor)
    else
      runner.host("finish", type(problem) == "string" and problem or "error " .. values.show(problem))
    end
  end)
  resume()
end

--- Tells the command of a case. At the file's last, it answers with the one to run in this world.
---@param name string
---@param options table
---@param body function
function runner.declare(name, options, body)
  if running then runner.fail("t.case cannot be used inside another case") end
  if not pcall(world.call, world, "skulk.test.hello") then runner.fail("this is a test: run it with `skulk test`") end
  bodies[#bodies + 1] = body
  local chosen = runner.host("declare", name, options, (caller()))
  if chosen then start(bodies[chosen]) end
end

--- Sleeps while the command runs some ticks.
---@param ticks integer
function runner.sleep(ticks)
  if not running or coroutine.running() ~= running then
    runner.fail("only the function of a t.case can advance time; an actor waits with self:wait(seconds)")
  end
  if ticks == 0 then return end
  runner.host("sleep", ticks)
  coroutine.yield()
end

return runner
