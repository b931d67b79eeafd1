-- Skulk for LÖVE 11 and LuaJIT. Keep the folder skulk-love/ beside this file.
local parts = (...):gsub("[^./]+$", "") .. "skulk-love."
local skulk = require(parts .. "library").open(parts:gsub("%.", "/"))

if package.loaded["love.filesystem"] then
  local methods = debug.getregistry()["skulk.world"].__index
  require(parts .. "files").route(skulk, methods)
  methods.draw_overlay = require(parts .. "overlay")
end
return skulk
