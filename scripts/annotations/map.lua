---@meta
-- Tiled maps and LDtk projects: see docs/maps.md and docs/ldtk.md.

---What to make of the objects or tiles that a rule matches.
---@class skulk.MapRuleTable
---@field as? "wall"|"marker"|"route"|"zone"|"ignore"|string A role, or a behaviour's name.
---@field name? string For the actor or route, in place of the object's.
---@field params? table<string, any> Params for a spawn, or fields for a marker.
---@field rename? table<string, string> The param or field that each property goes to.
---@field tags? string[] More tags for a spawn or a zone.
---@field tag? string A marker's tag, or what a zone notices.
---@field blocks? string The only tag that a wall stops.
---@field transparent? boolean Sight and sound pass through the wall.
---@field one_way? boolean The wall stops only what comes down on to it.

---@alias skulk.MapRule "wall"|"marker"|"route"|"zone"|"ignore"|string|false|skulk.MapRuleTable

---@class skulk.MapOptions
---@field walls? string[]|false The layers, classes and object names that are walls, in place of the usual ones.
---@field names? table<string, skulk.MapRule> Rules by object name, or by an id such as "#12".
---@field classes? table<string, skulk.MapRule> Rules by the class of an object or a tile.
---@field layers? table<string, skulk.MapRule> Rules by layer or group.
---@field conventions? boolean False for only what the options say.
---@field tile_shapes? boolean Whether tiles' collision shapes are walls.
---@field spawns? boolean False to spawn nothing.
---@field grid? boolean False to leave the world's grid alone.
---@field x? number Where the map's origin goes.
---@field y? number
---@field project? string|false The Tiled project with class defaults, from the map's folder.
---@field levels? string[] The levels of an LDtk project to load, by name or iid, in place of all.
---@field world? string The one world of an LDtk project to load.

---@class skulk.MapObject
---@field id? integer Old maps have none.
---@field name? string
---@field class? string
---@field layer string
---@field level? string The LDtk level that it is in.
---@field iid? string LDtk's id for it.
---@field tags? string[] Those of its LDtk entity.
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"text"|"tile"
---@field x number Its centre.
---@field y number
---@field w number
---@field h number
---@field rotation number In radians.
---@field points? number[][] Pairs of world coordinates.
---@field text? string
---@field tile? integer Its tile's id within the tileset.
---@field visible boolean
---@field properties table<string, any> A reference to an object is its id, or false.
---@field role? "wall"|"marker"|"route"|"zone"|"spawn"
---@field actor? skulk.Actor The actor or zone made for it.
---@field wall? integer The wall made for it, if it has a name of its own.
---@field route? string The name of the route made for it.

---@class skulk.MapLayer
---@field name string
---@field kind "tiles"|"objects"|"image"|"group"
---@field class? string
---@field group? string
---@field level? string The LDtk level that it is in.
---@field visible boolean
---@field properties table<string, any>

---@class skulk.MapLevel
---@field name string
---@field iid? string
---@field world? string
---@field x number Its top left corner.
---@field y number
---@field w number
---@field h number
---@field depth integer
---@field properties table<string, any>

---@class skulk.MapCounts
---@field tile_layers integer
---@field tiles integer Cells that are not empty.
---@field objects integer
---@field walls integer After merging.
---@field spawns integer
---@field markers integer
---@field routes integer
---@field zones integer

---@class skulk.Map
---@field objects skulk.MapObject[]
---@field by_id table<integer, skulk.MapObject>
---@field layers skulk.MapLayer[] Bottom first.
---@field levels? skulk.MapLevel[] Those of an LDtk project that were loaded.
---@field properties table<string, any>
---@field class? string
---@field path string
---@field project? string
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field infinite boolean
---@field width integer In cells.
---@field height integer
---@field tile_width integer In pixels.
---@field tile_height integer
---@field bounds { x: number, y: number, w: number, h: number }
---@field counts skulk.MapCounts
---@field notes { text: string, count: integer, warning: boolean }[]

---@class skulk.World
local World = {}

---Adds a Tiled or LDtk map's walls, actors, markers, routes and grid to the world.
---@param path string From the scene's folder, or else a script folder.
---@param options? skulk.MapOptions
---@return skulk.Map
function World:load_map(path, options) end
