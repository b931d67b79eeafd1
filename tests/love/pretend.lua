-- As much of a zipped game in LÖVE as the loader uses, for Windows, where the tests have only LuaJIT. The link saves/
-- leads to the save folder, whose own name is in saves.txt.
local function read(path)
  local file = io.open("saves/" .. path, "rb") or io.open(path, "rb")
  if not file then return nil end
  local bytes = file:read("*a")
  file:close()
  return bytes
end

local function gives(value) return function() return value end end

package.loaded.love = {}
package.loaded["love.data"] = { hash = gives "", encode = gives "digest" }
package.loaded["love.filesystem"] = {
  read = read,
  write = function(path, bytes)
    local file = assert(io.open("saves/" .. path, "wb"))
    return file:write(bytes) and file:close()
  end,
  remove = function(path) return os.remove("saves/" .. path) end,
  getInfo = function(path) return read(path) and { type = "file" } end,
  createDirectory = gives(true),
  getDirectoryItems = gives { "stale.dll", "skulk-Windows-x64-digest.dll" },
  getIdentity = gives "game",
  getRealDirectory = gives "game.love",
  getRequirePath = gives "?.lua;?/init.lua",
  getSaveDirectory = gives(read "saves.txt"),
}
