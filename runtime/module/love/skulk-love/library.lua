-- Finds the native library and loads it. No system loads one from a zip, so there it is unpacked first.
local ffi, jit = require "ffi", require "jit"
local files = package.loaded["love.filesystem"] -- nil in plain LuaJIT
local library = {}

local WINDOWS = jit.os == "Windows"
local STEM, EXTENSION = ("skulk-%s-%s"):format(jit.os, jit.arch), WINDOWS and ".dll" or ".so"
local UNPACKED = "skulk-unpacked"

---@param format string
---@param ... any
local function fail(format, ...) error("skulk: " .. format:format(...), 0) end

---@type fun(path: string): function?, string?
local load_library = function(path) return package.loadlib(path, "luaopen_skulk") end
local load_utf8, rename_utf8 = load_library, os.rename

-- LÖVE's paths are UTF-8, which Lua's own functions misread on Windows, and the save folder has the user's name in it.
if WINDOWS then
  -- Under names of our own, as the game may declare these too.
  ffi.cdef [[
    int skulk_widen(unsigned, unsigned, const char *, int, uint16_t *, int) asm("MultiByteToWideChar");
    void *skulk_load_library(const uint16_t *) asm("LoadLibraryW");
    int skulk_move_file(const uint16_t *, const uint16_t *, unsigned) asm("MoveFileExW");
    unsigned skulk_last_error(void) asm("GetLastError");
  ]]
  local UTF8, REPLACE_EXISTING = 65001, 1

  ---@param path string
  ---@return any
  local function wide(path)
    local text = ffi.new("uint16_t[?]", #path + 1)
    ffi.C.skulk_widen(UTF8, 0, path:gsub("/", "\\"), -1, text, #path + 1)
    return text
  end

  load_utf8 = function(path)
    local last_error = ffi.C.skulk_last_error
    if ffi.C.skulk_load_library(wide(path)) == nil then return nil, ("%s: error %d"):format(path, last_error()) end
    return load_library(path:match("[^/]*$")) -- a library that is loaded is found by its bare name
  end
  rename_utf8 = function(from, to) return ffi.C.skulk_move_file(wide(from), wide(to), REPLACE_EXISTING) ~= 0 end
end

---A copy is named after its contents and comes into place whole, so one that a game has loaded is never written.
---@param file string In the game.
---@return string path
local function unpack_library(file)
  local data = require "love.data"
  local bytes = assert(files.read(file))
  local name = STEM .. "-" .. data.encode("string", "hex", data.hash("md5", bytes))
  local copy = ("%s/%s%s"):format(UNPACKED, name, EXTENSION)
  local home = files.getSaveDirectory() .. "/"

  if files.read(copy) ~= bytes then
    local part = ("%s.%d-%s"):format(copy, os.clock() * 1e6, tostring {}:match("%x+$"))
    files.createDirectory(UNPACKED)
    local written, why = files.write(part, bytes)
    if written then rename_utf8(home .. part, home .. copy) end
    files.remove(part)
    if files.read(copy) ~= bytes then fail("cannot unpack %s to %s: %s", file, home .. copy, why or "it is in use") end
  end
  -- Windows refuses to remove one that is in use, and elsewhere it does no harm.
  for _, other in ipairs(files.getDirectoryItems(UNPACKED)) do
    if other:sub(1, #name) ~= name then files.remove(UNPACKED .. "/" .. other) end
  end
  return home .. copy
end

---@param folder string
---@return string? folder The same in love.filesystem, if it is there.
local function find_in_game(folder)
  if not files then return nil end
  for pattern in files.getRequirePath():gmatch("[^;]+") do
    local path = pattern:gsub("%?", function() return folder .. "library" end)
    if files.getInfo(path) then return path:match("^.*/") end
  end
end

---@param folder string This file's, as `require` would look for it.
---@return table skulk
function library.open(folder)
  local in_game = find_in_game(folder)
  local home = in_game or assert(package.searchpath(folder .. "library", package.path)):match("^.*[/\\]")
  local file = home .. STEM .. EXTENSION
  local open, why
  if not in_game then
    open, why = load_library(file)
  elseif files.getInfo(file) then
    open = load_utf8(files.getRealDirectory(file) .. "/" .. file)
    if not open then open, why = load_utf8(unpack_library(file)) end
  else
    why = "the game has no such file"
  end
  if not open then
    fail("cannot load %s, which is in love/ of Skulk's package for %s on %s: %s", file, jit.os, jit.arch, why)
  end
  return assert(open)()
end

return library
