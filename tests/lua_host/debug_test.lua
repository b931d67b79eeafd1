-- A Lua host that offers a debugger.
local h = require "harness"

local function request(text)
  local body = ('{"seq":1,"type":"request","command":%s}'):format(text)
  return ("Content-Length: %d\r\n\r\n%s"):format(#body, body)
end

local function debugged(when_stopped, idle, resume)
  local world, heard = h.world { counter = "local n = 41\nself:wait(1)\nself.mem.n = n\nself:wait(9)" }, {}
  local coming = request '"setBreakpoints","arguments":{"source":{"path":"counter.lua"},"breakpoints":[{"line":4}]}'
    .. request '"attach"' .. request '"configurationDone"'
  assert(world:debugger_attach {
    read = function(size, seconds)
      if coming == "" and seconds > 0 then return table.remove(when_stopped, 1) end
      local part = coming:sub(1, size)
      coming = coming:sub(size + 1)
      return part
    end,
    write = function(bytes)
      heard[#heard + 1] = bytes
      return true
    end,
    idle = idle,
    resume = resume,
  })
  h.same(world:debugger_poll(), "start")
  return world, assert(world:spawn "counter"), heard
end

h.test("the editor stops the world, steps back and sets a value", function()
  local frames, resumes = 0, 0
  local world, counter, heard = debugged({ "", request '"stepBack","arguments":{"threadId":5}',
    request '"evaluate","arguments":{"context":"repl","expression":"n = n + 1"}', request '"continue"',
    request '"continue"' }, function() frames = frames + 1 end, function() resumes = resumes + 1 end)
  for _ = 1, 70 do assert(world:step()) end
  h.same({ world:get_mem(counter, "n"), world:tick(), frames > 0, world:debugger_poll() }, { 42, 70, true, "run" })
  h.same({ resumes, (table.concat(heard):find('"success":false')) }, { 3 })
  assert(world:debugger_log("info", "level over"))
  assert(world:debugger_finish(3))
  h.holds(table.concat(heard), '"output":"level over\\n"')
  h.holds(table.concat(heard), '"exitCode":3')
  assert(world:debugger_attach(nil))
  h.same(world:debugger_poll(), "closed")
end)

h.test("an error in a callback lets the world go, and is raised", function()
  local world = debugged({ "" }, function() error "no screen" end)
  h.raises("no screen", function()
    for _ = 1, 70 do world:step() end
  end)
  h.same(world:debugger_poll(), "quit")
  h.raises("need the functions read and write", world.debugger_attach, world, {})
  world:destroy()
end)

h.finish()
