-- Finds the native library, and loads it.
local library = {}

local EXTENSION = jit.os == "Windows" and ".dll" or ".so"
local NAME = ("skulk-%s-%s"):format(jit.os, jit.arch)

---@param source string The chunk name of skulk.lua.
---@return table skulk
function library.open_beside(source)
  local path = (source:match("^@(.*[/\\])") or "./") .. "skulk-love/" .. NAME .. EXTENSION
  local open, why = package.loadlib(path, "luaopen_skulk")
  if not open then error(("skulk: cannot load %s: %s"):format(path, why), 0) end
  return open()
end

return library
