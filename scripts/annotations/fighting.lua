---@meta
-- Strikes, parts, and changes to a body in play. See docs/fighting.md.

---The argument of the event "struck".
---@class skulk.Struck
---@field source skulk.Actor
---@field data any

---@class skulk.AttachOptions
---@field offset? skulk.Point From the parent's position. Default: where it is now.
---@field turns? boolean Whether the offset and the part's facing turn with the parent's facing.

---@class skulk.Actor
local Actor = {}

---Blocks. Turns a sensor on for so long, and sends each actor in it one "struck".
---@param sensor string
---@param seconds number
---@param data? any plain data
---@return skulk.Actor[] hit in the order in which they were hit
function Actor:strike(sensor, seconds, data) end

---Switches a sensor on or off.
---@param sensor string
---@param enabled boolean|nil nil for what the definition says
function Actor:set_sensor(sensor, enabled) end

---Scales a sensor about its centre.
---@param sensor string
---@param range number|nil its radius, or half its longer side; nil for what the definition says
function Actor:set_range(sensor, range) end

---@param sensor string
---@return boolean enabled whatever any strike is doing with it
---@return number range
function Actor:sensor(sensor) end

---How far through the last tick its body first overlapped the other's, from 0 to 1; nil if it did not.
---@param other skulk.Actor
---@return number?
function Actor:met(other) end

---@param tag string
function Actor:add_tag(tag) end

---@param tag string
function Actor:remove_tag(tag) end

---@param solid boolean|nil nil for what the definition says
function Actor:set_solid(solid) end

---Scales its body about its position, so that `size()` gives this.
---@param w number|nil nil for what the definition says
---@param h? number Default: in proportion.
function Actor:set_size(w, h) end

---Makes it a part, which goes where its parent takes it, and is despawned with that.
---@param parent skulk.Actor
---@param options? skulk.AttachOptions
---@return boolean attached false if either is dead
function Actor:attach(parent, options) end

function Actor:detach() end

---What it is attached to.
---@return skulk.Actor?
function Actor:parent() end

---Those that are attached to it, oldest first.
---@return skulk.Actor[]
function Actor:parts() end
