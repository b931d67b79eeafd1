-- What the tests of the Lua module share.
local skulk = require "skulk"
local harness = { luajit = _VERSION == "Lua 5.1" }
local passed, failed = 0, 0

local function show(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = ("[%s] = %s"):format(show(key), show(item)) end
  table.sort(parts)
  return "{" .. table.concat(parts, ", ") .. "}"
end

-- Deep, and in Lua 5.4 an integer is not a float.
function harness.same(actual, expected)
  if show(actual) ~= show(expected) then error(("expected %s, got %s"):format(show(expected), show(actual)), 2) end
end

function harness.near(actual, expected)
  if math.abs(actual - expected) > 1e-6 then error(("expected %s, got %s"):format(expected, actual), 2) end
end

function harness.holds(text, part)
  if not tostring(text):find(part, 1, true) then error(("expected %q in %s"):format(part, show(text)), 2) end
end

function harness.raises(part, fn, ...)
  local ok, message = pcall(fn, ...)
  if ok then error(("expected an error with %q"):format(part), 2) end
  harness.holds(message, part)
end

-- A world in which each entry of `runs` is a type with a body and one state.
function harness.world(runs, options)
  local world = assert(skulk.create(options))
  for name, run in pairs(runs or {}) do
    assert(world:set_source(name .. ".lua", ([[return { params = { speed = 1 }, body = { radius = 4 },
      sensors = { eyes = { radius = 20 } }, initial = "go", states = { go = function(self) %s end } }]]):format(run)))
  end
  return world
end

-- Steps, and gives the events of one kind.
function harness.run(world, ticks, kind)
  local found = {}
  for _ = 1, ticks do
    assert(world:step())
    for _, event in ipairs(world:events()) do
      if event.kind == kind then found[#found + 1] = event end
    end
  end
  return found
end

local temporaries = {}

function harness.temporary_path()
  local folder = package.config:sub(1, 1) == "\\" and os.getenv("TEMP") or "" -- Windows gives only a name
  temporaries[#temporaries + 1] = folder .. os.tmpname()
  return temporaries[#temporaries]
end

-- Leaves garbage whose finalizer is `fn`.
function harness.on_collection(fn)
  if harness.luajit then
    getmetatable(rawget(_G, "newproxy")(true)).__gc = fn
  else
    setmetatable({}, { __gc = fn })
  end
end

function harness.test(name, body)
  local ok, message = xpcall(body, debug.traceback)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print(("FAILED %s\n%s"):format(name, message))
  end
end

function harness.finish()
  for _, path in ipairs(temporaries) do os.remove(path) end
  print(("%d passed, %d failed"):format(passed, failed))
  os.exit(failed == 0, true)
end

return harness
