-- usage: luajit luajit.lua LOVE_FOLDER NAME_test.lua
-- Runs a test that is written in Lua 5.4. What it would have closed is left to the collector.
local folder, name = ...
package.path = folder .. "/?.lua;./?.lua"
rawset(table, "pack", function(...) return { n = select("#", ...), ... } end)
rawset(math, "mininteger", assert(load("return -0x7FFFFFFFFFFFFFFFLL - 1"))())

local file = assert(io.open(name))
local text = file:read("*a"):gsub(" <close>", "")
file:close()
assert(load(text, "@" .. name))()
