---@meta
-- Steering and noises. See docs/navigation.md.

---@class skulk.MoveOptions
---@field face? boolean False keeps the facing.
---@field timeout? number Seconds after which it gives false and "timeout".
---@field avoid? boolean It steers round other bodies. One that navigates does, unless this is false.
---@field within? number It has arrived once this little of its way is left.
---@field fall? boolean A walker that does not navigate goes off ledges.

---@class skulk.NavigateOptions: skulk.MoveOptions
---@field nearest? boolean It goes as near as it can to a goal that it cannot reach.

---@class skulk.PursueOptions: skulk.NavigateOptions
---@field navigate? boolean It finds its way round walls.

---@alias skulk.Target skulk.Actor|skulk.Point

---At most one of `arrive`, `intercept`, `flee`, `evade` and `orbit`. With none, it goes the way it faces.
---@class skulk.Steering
---@field speed number The fastest that it goes.
---@field acceleration? number Pixels a second, a second. Default: no limit.
---@field turn_rate? number Radians a second. Default: no limit.
---@field arrive? skulk.Target Goes there, slowing to a stop.
---@field intercept? skulk.Target Goes at full speed to where it will be.
---@field flee? skulk.Target Goes straight away from it.
---@field evade? skulk.Target Goes away from it, and out of its line.
---@field orbit? skulk.Target Goes round it.
---@field distance? number How near is arrived, how far is safe, or the orbit's radius.
---@field clockwise? boolean For an orbit, as seen on the screen. Default true.
---@field wander? boolean|number Turns by chance, at up to 3 or this many radians a second.
---@field separate? number Keeps away from neighbours nearer than this.
---@field flock? number Keeps with, and heads the same way as, neighbours nearer than this.
---@field with? string The neighbours' tag. Default: actors of its own type.
---@field weights? { separate?: number, align?: number, cohere?: number } Each defaults to 1.
---@field avoid? boolean It steers round other bodies.
---@field avoid_walls? number How far ahead it looks for walls.
---@field seconds? number Ends it after this long.
---@field face? boolean False keeps the facing.

---The argument of the event "noise".
---@class skulk.Noise
---@field x number
---@field y number
---@field source? skulk.Actor The actor whose script made it.
---@field data skulk.Data

---@class skulk.Actor
local Actor = {}

---Blocks while it steers: until it has arrived or is safe, for `seconds`, or else as long as the state lasts.
---@param steering skulk.Steering
---@return boolean done
---@return skulk.MoveFailure? why
function Actor:steer(steering) end

---@class skulk.World
local World = {}

---Sends "noise" to the bodies within the radius, or within half of it behind something that hides.
---@param x number
---@param y number
---@param radius number
---@param data? skulk.Data
function World:noise(x, y, radius, data) end
