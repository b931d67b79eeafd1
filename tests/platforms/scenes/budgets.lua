-- What the size of a pointer has a say in: where a budget runs out, and the length of a list with holes.
local WASTES = {
  loop = function() end,
  tables = function(kept, i) kept[i] = { i, x = i } end,
  strings = function(kept, i) kept[i] = ("x"):rep(100) .. i end,
  closures = function(kept, i) kept[i] = function() return i end end,
  coroutines = function(kept, i) kept[i] = coroutine.create(print) end,
  keys = function(kept, i) kept["key" .. i] = i end,
}

local rounds = {}

for name, waste in pairs(WASTES) do
  world:define(name, { initial = "spend", states = { spend = function(self)
    local kept = {}
    for i = 1, math.maxinteger do
      rounds[name] = i
      waste(kept, i)
    end
  end } })
  world:spawn(name)
end

world:define("holes", { initial = "measure", states = { measure = function(self)
  for _ = 1, 100 do
    local list, lengths = { 1, nil, 3, nil, nil, 6, nil }, {}
    for i = 1, 60 do
      list[self:random_int(1, i + 4)] = self:random() < 0.7 or nil
      list["key" .. i % 7] = self:random() < 0.5 or nil
      list[{}] = i % 9 == 0 or nil
      lengths[i] = #list
    end
    self:emit("lengths", table.concat(lengths, " "))
    self:wait(0.01)
  end
  self:emit("rounds", rounds)
end } })
world:spawn("holes")
