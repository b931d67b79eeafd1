-- What libraries that were written for stock Lua count on.
local t = require "skulk.test"

local made = 0
local function run(source)
  made = made + 1
  t.write("chunk" .. made .. ".lua", source)
  return require("chunk" .. made)
end

t.case("a module is given its name and its file, however it is spelt", function()
  t.write("lib/named.lua", "return { ... }")
  t.equal(require "lib/named.lua", { "lib.named", "lib/named.lua" })
end)

t.case("a folder's init.lua is found, finds its parts, and reloads", function()
  t.write("box/part.lua", "return 7")
  t.write("box/init.lua", "return { require(... .. '.part'), select(2, ...) }")
  t.equal(require "box", { 7, "box/init.lua" })
  t.write("crate/init.lua", "return { mem = { n = 1 } }")
  local crate = world:spawn("crate")
  t.ticks(1)
  t.write("crate/init.lua", "return { mem = { n = 2 } }")
  t.ticks(1)
  t.equal(crate.mem.n, 2)
end)

t.case("a library may look for what other Luas have", function()
  t.equal(run "local spread = unpack or table.unpack return not love and spread { 4 }", 4)
  t.equal(run "return type(jit) .. tostring(loadstring or load) .. tostring(setfenv and 1)", "nilnilnil")
  t.equal(run "local clock, out, meta = os.clock, io.stdout, debug.getmetatable return { clock, out, meta }", {})
  t.equal(run "return _G.package.config:sub(1, 1)", "/")
  t.equal(run "return { package.loaded.lpeg, os.getenv 'HOME', io.type {} }", {})
  t.equal(run "return (os.time or math.abs)(-3)", 3)
  t.equal(run "unpack = unpack or table.unpack table.unpack = table.unpack or unpack return unpack { 5 }", 5)
  t.ok(run "return require 'string' == string and require 'os' == os and not pcall(require, 'lpeg')")
end)

t.case("a script of the same name comes before a library", function()
  t.write("debug.lua", "return 'mine'")
  t.equal(require "debug", "mine")
end)

t.case("files, the clock and misspelt globals are still errors", function()
  for source, says in pairs {
    ["return io.open('x')"] = "scripts cannot use files",
    ["return os.time() + 1"] = "world:time()",
    ["return os.date('%c', 1 + math.abs(2))"] = "world:time()",
    ["local clock = os.clock return clock()"] = "a nil value",
    ["return load('return 1')"] = "use require",
    ["return not lvoe"] = "undefined global 'lvoe'",
    ["os.time = print"] = "read-only",
    ["love = {}"] = "cannot set global",
  } do
    t.raises(function() run(source) end, says)
  end
end)

t.case("a library may ask for a weak table", function()
  t.equal(run("return setmetatable({ 1 }, { __mode = 'k' })")[1], 1)
end)

t.case("an object's identity can be read from its text", function()
  local function identity(object) return tonumber(tostring(object):match "^%a+: 0x(%x+)$", 16) end
  local a, b = {}, {}
  t.not_equal(identity(a), identity(b))
  t.equal(identity(a), tonumber(tostring(a):sub(8)))
end)

t.case("pairs' iterator heeds the key and the table that it is given", function()
  local step, set = pairs { a = 1, b = 2, c = 3 }
  t.equal((step(set, "b")), "c")
  local couples = 0
  for first in step, set do
    for _ in step, set, first do couples = couples + 1 end
  end
  t.equal(couples, 3)
  t.equal({ step { z = 9 } }, { "z", 9 })
  t.equal({ (pairs {})({ y = 1, z = 2 }, "y") }, { "z", 2 })
end)

t.case("an error that is a table comes through require, each time and from any depth", function()
  t.write("refuses.lua", "error { code = 7 }")
  t.write("asks.lua", "require 'refuses'")
  for _, name in ipairs { "asks", "refuses", "refuses" } do t.equal(select(2, pcall(require, name)), { code = 7 }) end
end)

t.case("such an error is reported where it was raised", function()
  t.write("refuses.lua", "\nerror { message = 'no' }")
  t.write("asks.lua", "require 'refuses'")
  t.raises(function() world:spawn("asks") end, "refuses.lua:2: no")
end)

t.case("randomseed gives back seeds that repeat the sequence", function()
  t.equal({ math.randomseed(5) }, { 5, 0 })
  local first, second = math.randomseed(0.5)
  local drawn = math.random(0)
  math.randomseed(first, second)
  t.equal(math.random(0), drawn)
end)

t.case("break closes a for's fourth value, also when a closure has captured the loop's variable", function()
  local closed = false
  for key in next, { 1 }, nil, setmetatable({}, { __close = function() closed = true end }) do
    local function captures() return key end
    if captures() then break end
  end
  t.ok(closed)
end)

t.case("a file's table can be indexed by a comparison", function()
  local side_of = run "local SIDE = { [true] = 'right', [false] = 'left' } return function(x) return SIDE[x > 0] end"
  t.equal({ side_of(5), side_of(-5) }, { "right", "left" })
end)
