-- Skulk for LÖVE 11 and LuaJIT. Keep the folder skulk-love/ beside this file.
local parts = (...):gsub("[^./]+$", "") .. "skulk-love."
local library = require(parts .. "library")

return library.open_beside(debug.getinfo(1, "S").source)
