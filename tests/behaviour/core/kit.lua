-- What the tests of the core share.
local t = require "skulk.test"
local kit = {}

local made = 0

-- Spawns an actor of a type made for the purpose. A function stands for a definition with that one state.
function kit.actor(definition, options)
  if type(definition) == "function" then definition = { states = { main = definition } } end
  if definition.states and not definition.initial then definition.initial = "main" end
  made = made + 1
  world:define("made" .. made, definition)
  return world:spawn("made" .. made, options)
end

-- The same, with a round body of radius 8 unless `body` is given.
function kit.body(run, options, body)
  return kit.actor({ body = body or { radius = 8 }, states = { main = run } }, options)
end

-- The emits so far, as "name@tick name@tick".
function kit.said(actor)
  local words = {}
  for _, event in ipairs(t.emits(nil, actor)) do
    words[#words + 1] = event.name .. "@" .. event.tick
  end
  return table.concat(words, " ")
end

function kit.sayer(name)
  return function(self) self:emit(name) end
end

-- A value for a <close> variable.
function kit.on_close(fn) return setmetatable({}, { __close = fn }) end

function kit.forever(self)
  while true do
    self:wait(100)
  end
end

return kit
