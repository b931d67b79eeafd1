---@meta
-- The global `world`, for the Lua language server.

---@class skulk.SpawnOptions
---@field name? string
---@field x? number
---@field y? number
---@field params? table<string, any> Overrides of the type's defaults.
---@field tags? string[] In addition to the type's.
---@field mem? table<string, skulk.Data> Over the type's defaults.
---@field state? string The first, in place of `initial`.
---@field facing? number
---@field vx? number A throw; or a command, for a body that is kinematic or stands its ground.
---@field vy? number
---@field host? boolean Whether the host's engine moves its body, whatever the world's `host_tag` says.
---@field lineage? table<integer, skulk.Actor> Lists it and all that descend from it, by id, while each lives.

---One shape: `w` and `h` from the top left, or `radius`, or `points`.
---@class skulk.WallOptions
---@field x? number
---@field y? number
---@field w? number
---@field h? number
---@field radius? number
---@field points? skulk.Point[] Any simple polygon, relative to x, y.
---@field blocks? string It stops only this tag, and does not hide.
---@field transparent? boolean Whether sight passes.
---@field one_way? boolean It stops only what comes down on to it, and does not hide.

---@class skulk.ZoneOptions
---@field name? string
---@field x? number Its top left.
---@field y? number
---@field w number
---@field h number
---@field tag? string What it notices.
---@field tags? string[] The zone's own.

---@class skulk.GridOptions
---@field cell number
---@field rows string[] "#" is wall.
---@field x? number
---@field y? number

---@class skulk.Marker
---@field x number
---@field y number
---@field tag string
---@field [string] any

---It has `radius`, or `w` and `h`, or `points`, or `shapes`, as a body has.
---@class skulk.Shape
---@field radius? number
---@field w? number
---@field h? number
---@field points? skulk.Point[]
---@field shapes? skulk.Part[]
---@field angle? number By which it is turned.

---@class skulk.Hit
---@field x number
---@field y number
---@field nx number
---@field ny number
---@field distance number
---@field other? skulk.Actor Nil for a wall.

---@class skulk.World
---@field mem table<any, any> Plain data that all scripts share, and that a save holds.
local World = {}

---@type skulk.World
world = World

-- Build

---The body exists at once, and the script starts next tick.
---@param type string A behaviour's file, less ".lua", or a name given to `define`.
---@param options? skulk.SpawnOptions
---@return skulk.Actor
function World:spawn(type, options) end

---@param name string
---@param definition skulk.Definition
function World:define(name, definition) end

---What `perform` does where the host has not registered the action: wait so many seconds, or call a function.
---@param action string
---@param stand_in number|fun(self: skulk.Actor, data: any): any It may block, and gives the result.
function World:stand_in(action, stand_in) end

---Sets gravity, in pixels a second squared. With no arguments, gives it.
---@param x number
---@param y number
---@overload fun(self: skulk.World): number, number
function World:gravity(x, y) end

---@param options skulk.WallOptions
---@return integer wall For `remove_wall`.
function World:wall(options) end

---@param wall integer
---@return boolean removed
function World:remove_wall(wall) end

---An actor with no body, whose sensor is `inside`. After `zone:send("watch", self)` it sends "zone" on every change.
---@param options skulk.ZoneOptions
---@return skulk.Actor
function World:zone(options) end

---@param marker skulk.Marker
---@return integer marker For `remove_marker`.
function World:marker(marker) end

---@param marker integer
---@return boolean removed
function World:remove_marker(marker) end

---Names a route, or with no points gives those of that route.
---@param name string
---@param points? skulk.Points
---@return skulk.Points?
function World:route(name, points) end

---@param options skulk.GridOptions
function World:grid(options) end

---@param column integer
---@param row integer
---@param character string "#" is wall.
function World:set_cell(column, row, character) end

-- Ask

---@return integer
function World:tick() end

---@return number seconds
function World:time() end

---@return number seconds The length of a tick.
function World:dt() end

---@param name string
---@return number value What the host set, or 0.
function World:input(name) end

---@param name string
---@return skulk.Actor? actor The oldest of that name.
function World:find(name) end

---@param tag string
---@return skulk.Actor[] actors Sorted by id.
function World:tagged(tag) end

---@param tag? string
---@return skulk.Marker[] copies In the order made.
function World:markers(tag) end

---The actors whose bodies reach within the radius, nearest first.
---@param x number
---@param y number
---@param radius number
---@param tag? string
---@return skulk.Actor[]
function World:near(x, y, radius, tag) end

---The first wall that hides, or body with the tag; or for an actor, the first wall or body that would stop it.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? string|skulk.Actor
---@return skulk.Hit?
function World:raycast(x1, y1, x2, y2, filter) end

---The first thing that a shape meets as it moves along a line. The hit's x and y are where it comes to rest.
---@param shape skulk.Shape|skulk.Actor
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? string|skulk.Actor Walls and the bodies with a tag, or whatever would stop an actor.
---@return skulk.Hit?
function World:shapecast(shape, x1, y1, x2, y2, filter) end

---The actors whose bodies a shape would overlap at a point, nearest first.
---@param shape skulk.Shape|skulk.Actor
---@param x number
---@param y number
---@param filter? string|skulk.Actor The bodies with a tag, or those that would stop an actor.
---@return skulk.Actor[]
function World:overlapping(shape, x, y, filter) end

---Whether a shape would overlap no wall and no solid body at a point.
---@param shape skulk.Shape|skulk.Actor
---@param x number
---@param y number
---@return boolean
function World:is_free(shape, x, y) end

---The nearest free place to a point, or nil if there is none within the distance.
---@param shape skulk.Shape|skulk.Actor
---@param x number
---@param y number
---@param within? number
---@return number? x
---@return number? y
function World:nearest_free(shape, x, y, within) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean
function World:line_of_sight(x1, y1, x2, y2) end

---Gives nothing if there is no grid.
---@return integer? columns
---@return integer? rows
---@return number? cell
function World:grid_size() end

---Columns and rows count from 1.
---@param x number
---@param y number
---@return integer column
---@return integer row
function World:cell_at(x, y) end

---The cell's centre.
---@param column integer
---@param row integer
---@return number x
---@return number y
function World:cell_position(column, row) end

---@param column integer
---@param row integer
---@return string? character Nil outside the grid.
function World:cell(column, row) end

---True outside the grid, too.
---@param column integer
---@param row integer
---@return boolean
function World:is_wall(column, row) end

-- Talk

---To every actor, in the next tick.
---@param event string
---@param arg? skulk.Data
function World:broadcast(event, arg) end

---Raises "noise", with { x, y, source, data }, for the actors within earshot. Walls muffle it.
---@param x number
---@param y number
---@param radius number
---@param data? skulk.Data
function World:noise(x, y, radius, data) end

---To the host.
---@param name string
---@param data? skulk.Data
function World:emit(name, data) end

---Plain data for the host to draw, such as a score or the viewer's looks.
---@param name string
---@param data skulk.Data
function World:show(name, data) end

---Calls a function that the host registered.
---@param name string
---@param ... skulk.Data
---@return any
function World:call(name, ...) end
