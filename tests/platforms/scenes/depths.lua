-- What a host's stack and allocator have a say in: how deep a script may recurse, and when its bytes run out.
local reached = {}

local function deeper(name) reached[name] = (reached[name] or 0) + 1 end

local RECURSIONS = {
  calls = function(again) return 1 + again() end,
  pcall = function(again) error(select(2, pcall(again)), 0) end,
  gsub = function(again) return ("x"):gsub("x", again) end,
  sort = function(again) table.sort({ 1, 2 }, again) end,
  index = function(again) return setmetatable({}, { __index = again }).key end,
  tostring = function(again) return tostring(setmetatable({}, { __tostring = again })) end,
  coroutine = function(again) return coroutine.wrap(again)() end,
}

local WASTES = {
  long_strings = function(i) return ("x"):rep(3000 + i % 7) end,
  buffers = function(i) return table.concat({ ("x"):rep(700), i, ("y"):rep(700) }) end,
  lists = function() return table.pack(("x"):rep(20):byte(1, -1)) end,
  threads = function() return coroutine.wrap(print) end,
  grids = function(i) return world:grid { cell = 8, rows = { ".", ".", ("."):rep(i % 3 + 1) } } end,
  actors = function() return world:spawn("idler") end,
}

world:define("idler", { initial = "leave", states = { leave = function(self) self:despawn() end } })

local function start(name, run)
  world:define(name, { initial = "run", states = { run = run } })
  world:spawn(name)
end

for name, recurse in pairs(RECURSIONS) do
  local function again()
    deeper(name)
    return (recurse(again))
  end
  start(name, again)
end

for name, make in pairs(WASTES) do
  start(name, function()
    for i = 1, math.maxinteger do
      deeper(name)
      make(i)
      local _ = ("z"):rep(4000)
    end
  end)
end

start("reporter", function(self)
  self:wait(0.1)
  self:emit("reached", reached)
end)
