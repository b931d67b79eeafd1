-- Looks for the bundled enemies and a player, as data for the viewer.
--
--   local looks = require("skulk.looks")
--   looks.apply { zombie = { color = "teal" }, bat = { shape = "bug", color = "purple" } }

---@class skulk.Look
---@field shape? string|number[][] a silhouette's name, "body", or corners from -1 to 1
---@field color? string a palette name or "#rrggbb"
---@field size? number the radius to draw; default: the body's
---@field alpha? number
---@field layer? integer from -2 to 2; higher is drawn later
---@field hidden? boolean
---@field turns? boolean whether it turns with the facing
---@field label? boolean whether the state's name is written under it
---@field badge? string a mark over it, such as "!"
---@field sensors? boolean|string all of its sensors, or one by name
---@field sensor_color? string
---@field image? string|false a picture or Aseprite's JSON, relative to the scene
---@field frame? number[] the width and height of a grid's frames
---@field origin? number[] the pixel of a frame that lies on the actor; default: the middle
---@field scale? number world pixels to one of the picture's
---@field animations? table<string, { frames?: integer[], from?: integer, to?: integer, fps?: number, loop?: boolean }>
---@field animation? string
---@field moving? string the animation to play while it moves
---@field flips? boolean whether it is mirrored when it faces left; default: true
---@field smooth? boolean whether its pixels are blended
---@field tint? string multiplies the picture's colours
---@field states? table<string, skulk.Look> changes by state
---@field variants? skulk.Look[] changes chosen by self:show("variant", n)

local looks = {}

---@type table<string, skulk.Look>
looks.bundled = {
  player = { shape = "person", color = "blue", layer = 1 },
  zombie = {
    shape = "shambler",
    color = "green",
    states = { chase = { color = "red", badge = "!" } },
  },
  guard = {
    shape = "soldier",
    color = "orange",
    sensors = true,
    sensor_color = "yellow",
    states = {
      dormant = { color = "gray", sensors = false, badge = "z" },
      look = { badge = "?" },
      charge = { color = "red", sensor_color = "red", badge = "!" },
    },
  },
  route_mob = { shape = "bug", color = "purple", states = { stopped = { color = "gray" } } },
  walker = { shape = "ghost", color = "teal", states = { chase = { color = "red", badge = "!" } } },
  ship = { shape = "fighter", color = "pink" },
  patroller = {
    shape = "beast",
    color = "yellow",
    states = { chase = { color = "orange", badge = "!" }, attack = { color = "red", badge = "!" } },
  },
}

---A copy of `base` with `changes` laid over it, table by table. An array replaces the one before.
---@param base any
---@param changes any
---@return any
local function merged(base, changes)
  if type(base) ~= "table" or type(changes) ~= "table" or changes[1] ~= nil then
    return changes
  end
  local result = {}
  for key, value in pairs(base) do
    result[key] = value
  end
  for key, value in pairs(changes) do
    result[key] = merged(base[key], value)
  end
  return result
end

---Shows the bundled looks, with your own laid over them.
---@param own? table<string, skulk.Look> by type
---@param for_all? skulk.Look laid under every look, such as { label = true, sensors = true }
function looks.apply(own, for_all)
  local all = merged(looks.bundled, own or {})
  for name, look in pairs(all) do
    all[name] = merged(for_all, look)
  end
  world:show("looks", all)
end

return looks
