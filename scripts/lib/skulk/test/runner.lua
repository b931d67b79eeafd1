-- The script's half of `skulk test`. A case is a coroutine, and it must run between two ticks. The one script code that
-- a host can run there is an actor's `exit`, so the command despawns an ALARM each time the case should go on.
local runner = {}

local ALARM = "skulk_test_alarm"
local DEEPEST_FRAME = 40

---@type function[]
local bodies = {}
---@type thread?
local running
--- The last check that failed, and the actor that it was about.
---@type { message?: string, actor?: any }
local failed = {}

--- Calls the command. A mistake in the arguments is blamed on the test's own line.
---@param name string
---@return any
function runner.host(name, ...)
  local ok, result = pcall(world.call, world, "skulk.test." .. name, ...)
  if not ok then runner.fail((tostring(result):gsub("^[^\n]-:%d+: ", "", 1))) end
  return result
end

--- "file:line" for each caller outside this library, innermost first. With no debug library, `error` tells them.
---@return string[]
local function callers()
  local places = {}
  for level = 2, DEEPEST_FRAME do
    local _, text = pcall(error, "", level)
    local place = tostring(text):match("^(.+:%d+): $")
    local ours = place and (place:find("skulk/test%.lua:") or place:find("skulk/test/%a+%.lua:"))
    if place and not ours then places[#places + 1] = place end
  end
  return places
end

--- Raises an error at the test's own line.
---@param message string
---@param actor? any whose history the report should show
function runner.fail(message, actor)
  local place = callers()[1]
  failed = { message = place and place .. ": " .. message or message, actor = actor }
  error(failed.message, 0)
end

---@param problem any
---@return { message: string, actor?: any }
local function explain(problem)
  local places = callers()
  local message = tostring(problem)
  if places[1] and not message:find(":%d+: ") then message = places[1] .. ": " .. message end
  for _, place in ipairs(places) do
    if not message:find(place .. ":", 1, true) and not message:find("from " .. place, 1, true) then
      message = message .. "\ncalled from " .. place
    end
  end
  return { message = message, actor = problem == failed.message and failed.actor or nil }
end

local function resume()
  local ok, problem = coroutine.resume(assert(running))
  if not ok then runner.host("finish", tostring(problem)) end
end

---@param body function
local function start(body)
  world:define(ALARM, { initial = "set", states = { set = { exit = resume } } })
  running = coroutine.create(function()
    local ok, failure = xpcall(body, explain)
    if ok then return runner.host("finish") end
    runner.host("finish", failure.message or tostring(failure), failure.actor)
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
  local chosen = runner.host("declare", name, options, callers()[1])
  if chosen then start(bodies[chosen]) end
end

--- Sleeps while the command runs some ticks.
---@param ticks integer
function runner.sleep(ticks)
  if coroutine.running() ~= running then
    runner.fail("only the function of a t.case can advance time; an actor waits with self:wait(seconds)")
  end
  if ticks == 0 then return end
  runner.host("sleep", ticks)
  coroutine.yield()
end

return runner
