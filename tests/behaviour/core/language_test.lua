-- What some releases of Lua 5.4 get wrong.
local t = require "skulk.test"

local SIDE = { [true] = "right", [false] = "left" }

local function side_of(x)
  return SIDE[x > 0]
end

t.case("an upvalue is indexed by a comparison", function()
  t.equal({ side_of(5), side_of(-5) }, { "right", "left" })
end)

t.case("break closes a generic for's fourth value, though a closure has captured the loop's variable", function()
  local closed = false
  local closer = setmetatable({}, { __close = function() closed = true end })
  for key in next, { 1 }, nil, closer do
    local function captures() return key end
    if captures() then break end
  end
  t.equal(closed, true)
end)
