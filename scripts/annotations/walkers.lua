---@meta
-- Walkers: bodies that keep to the ground under gravity.

---@class skulk.Walker
---@field jump? number The height that it can jump. Default: 0, with which it cannot.
---@field slope? number The steepest that it can stand on, in radians. Default: 50 degrees.
---@field step? number The highest that it walks up or down. Default: 0.4 of its height.

---@class skulk.Ground
---@field other? skulk.Actor The body that it stands on.
---@field wall? integer Or else the wall.
---@field nx number The normal.
---@field ny number
---@field one_way boolean

---@class skulk.WalkOptions
---@field fall? boolean It goes off ledges.
---@field face? boolean False keeps the facing.
---@field timeout? number Seconds after which it gives false and "timeout".

---@class skulk.Actor
local Actor = {}

---@return boolean grounded Whether something holds it up against gravity.
function Actor:grounded() end

---@return skulk.Ground? ground What a walker stands on.
function Actor:ground() end

---Blocks until it comes to a ledge or a wall, or a body blocks it.
---@param direction number -1 for left, 1 for right.
---@param speed number
---@param options? skulk.WalkOptions
---@return boolean arrived Always false.
---@return skulk.MoveFailure why
function Actor:walk(direction, speed, options) end

---Blocks until it lands.
---@param height? number At most its `jump`, which is the default.
---@param vx? number Its sideways speed. Default: what `set_velocity` has commanded.
---@return boolean landed
---@return skulk.MoveFailure? why
function Actor:jump(height, vx) end

---Blocks until it lands. It stays put if the point is out of reach.
---@param x number
---@param y number
---@param speed? number The most that it may go sideways. Default: no limit.
---@return boolean arrived
---@return skulk.MoveFailure? why
function Actor:jump_to(x, y, speed) end

---Falls through one-way ground, and blocks until it lands.
---@return boolean landed
---@return skulk.MoveFailure? why
function Actor:drop() end
