---@meta
-- Joints. See docs/bodies.md.

---@class skulk.JointOptions
---@field max_force? number It gives way rather than bear more. For a rotary limit or a motor, a torque.
---@field break_force? number It breaks rather than bear this much, and both ends hear "joint_broke".

---@class skulk.PivotOptions: skulk.JointOptions
---@field anchor? skulk.Point From this actor's position.
---@field other_anchor? skulk.Point From the other actor's position.

---@class skulk.PinOptions: skulk.PivotOptions
---@field length? number Default: as far apart as the ends are now.

---@class skulk.SpringOptions: skulk.PinOptions
---@field stiffness? number Force for each pixel of stretch. Default 50.
---@field damping? number Force for each pixel a second. Default 2.

---@class skulk.RopeOptions: skulk.PinOptions
---@field min_length? number Default 0.

---@class skulk.GrooveOptions: skulk.JointOptions
---@field anchor? skulk.Point What slides, from this actor's position.
---@field from? skulk.Point One end, from the other's position. Default { 0, 0 }.
---@field to skulk.Point The other end, likewise.

---@class skulk.RotaryLimitOptions: skulk.JointOptions
---@field min number
---@field max number

---@class skulk.MotorOptions: skulk.JointOptions
---@field rate number Radians a second.

---The argument of the event "joint_broke".
---@class skulk.BrokenJoint
---@field joint integer
---@field other? skulk.Actor Nil for a point of the world.

---@class skulk.Actor
local Actor = {}

---Keeps it at a fixed distance from another actor or a point, as a rod would.
---@param other skulk.Target
---@param options? skulk.PinOptions
---@return integer? joint Nil if either actor is dead.
function Actor:pin(other, options) end

---Hinges it to another actor or a point.
---@param other skulk.Target
---@param options? skulk.PivotOptions
---@return integer? joint Nil if either actor is dead.
function Actor:pivot(other, options) end

---Ties it to another actor or a point by a damped spring.
---@param other skulk.Target
---@param options? skulk.SpringOptions
---@return integer? joint Nil if either actor is dead.
function Actor:spring(other, options) end

---Keeps it within a distance of another actor or a point.
---@param other skulk.Target
---@param options? skulk.RopeOptions
---@return integer? joint Nil if either actor is dead.
function Actor:rope(other, options) end

---Lets it slide along a line that is fixed to another actor or a point.
---@param other skulk.Target
---@param options skulk.GrooveOptions
---@return integer? joint Nil if either actor is dead.
function Actor:groove(other, options) end

---Keeps its angle, less the other's, between two limits.
---@param other skulk.Target
---@param options skulk.RotaryLimitOptions
---@return integer? joint Nil if either actor is dead.
function Actor:rotary_limit(other, options) end

---Turns it at a steady rate relative to the other.
---@param other skulk.Target
---@param options skulk.MotorOptions
---@return integer? joint Nil if either actor is dead.
function Actor:motor(other, options) end

---Removes a joint that this actor is an end of.
---@param joint integer
---@return boolean removed
function Actor:remove_joint(joint) end
