-- Gives paths the meaning that they have in love.filesystem.
local filesystem = require "love.filesystem"
local files = {}

---LÖVE refuses `.` and `..`, which maps are full of.
---@param path string
---@return string
local function tidy(path)
  if not path:find("%.%f[/%z]") then return path end
  local kept = {}
  for part in path:gmatch("[^/]+") do
    if part == ".." and #kept > 0 and kept[#kept] ~= ".." then
      kept[#kept] = nil
    elseif part ~= "." then
      kept[#kept + 1] = part
    end
  end
  return table.concat(kept, "/")
end

---@param path string
---@return string?
local function read_file(path) return (filesystem.read(tidy(path))) end

---@param folder string
---@return string[]
local function list_folder(folder) return filesystem.getDirectoryItems(tidy(folder)) end

local reused = {}

---LÖVE gives times in whole seconds, and for a link only its own, so a fresh file and a link are read at each look.
---@param path string
---@return number?
local function file_stamp(path)
  local info = filesystem.getInfo(tidy(path), reused)
  if not info then return nil end
  if info.type ~= "file" or not info.modtime or math.abs(os.time() - info.modtime) <= 2 then return 0 end
  return info.modtime * 2 ^ 20 + (info.size or 0) % 2 ^ 20
end

---@param level string
---@param message string
local function log(level, message) print(level == "print" and message or ("skulk: %s: %s"):format(level, message)) end

---@param options any
---@return table? copy Nil for what is not options, which is passed on to be refused.
local function copy_of(options)
  if options ~= nil and type(options) ~= "table" then return nil end
  local copy = {}
  for key, value in pairs(options or copy) do copy[key] = value end
  return copy
end

---@param options any
---@return any
local function with_defaults(options)
  local own = copy_of(options)
  if not own then return options end
  if own.log == nil then own.log = log end
  if own.read_file == nil then
    own.read_file, own.list_folder = read_file, own.list_folder or list_folder
    own.file_stamp = own.file_stamp or file_stamp
  end
  return own
end

---@param path any
---@return boolean
local function is_relative(path) return type(path) == "string" and not path:find("^[/\\]") and not path:find("^%a:") end

---@param path any
---@return any
local function in_save_folder(path)
  if not is_relative(path) then return path end
  filesystem.createDirectory("")
  return filesystem.getSaveDirectory() .. "/" .. path
end

---@param path any
---@return string? bytes Those of a file that came with the game, and that the save folder does not hide.
local function shipped(path)
  if not is_relative(path) then return nil end
  if filesystem.getRealDirectory(tidy(path)) == filesystem.getSaveDirectory() then return nil end
  return read_file(path)
end

---@param skulk table
---@param methods table Those of every world.
function files.route(skulk, methods)
  local create, replay, save, load, record = skulk.create, skulk.replay, methods.save, methods.load, methods.record

  function skulk.create(options) return create(with_defaults(options)) end

  function skulk.replay(options)
    local own = copy_of(options)
    if not own then return replay(options) end
    local bytes = own.data == nil and shipped(own.path)
    if bytes then own.data, own.path = bytes, nil end
    own.path, own.world = in_save_folder(own.path), with_defaults(own.world)
    return replay(own)
  end

  function methods.save(world, path) return save(world, in_save_folder(path)) end

  function methods.load(world, path)
    local bytes = shipped(path)
    if bytes then return methods.load_bytes(world, bytes) end
    return load(world, in_save_folder(path))
  end

  function methods.record(world, options)
    local own = copy_of(options)
    if own then own.path = in_save_folder(own.path) end
    return record(world, own or options)
  end
end

return files
