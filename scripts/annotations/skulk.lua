---@meta
-- The script API, for the Lua language server: definitions and actors. world.lua has the world.
-- Units are pixels, seconds and radians, and y points down.

---@alias skulk.Data nil|boolean|number|string|table|userdata Plain data, actors included: no functions or metatables.
---@alias skulk.Point number[]|{ x: number, y: number }
---@alias skulk.MoveFailure "blocked"|"gone"|"no_path"|"ledge"|"wall"|"replaced"|"timeout"
---@alias skulk.Action fun(self: skulk.Actor, arg: any): any, any It may return a state's name, and its argument.
---@alias skulk.Handlers table<string, string|skulk.Action|false> By event: a state's name, a function, or false.
---@alias skulk.Sensors table<string, skulk.Sensor|false>

---@class skulk.Points
---@field [integer] skulk.Point
---@field loop? integer|boolean The point that the last leads back to, for ever; true is the first.

---What a behaviour's file returns.
---@class skulk.Definition
---@field extends? string A type of which this is a variant. Params, mem, sensors, `on` and states override by key.
---@field params? table<string, any> Defaults, which a spawn or a map object overrides. An optional one is false.
---@field mem? table<string, any> Defaults for the keys that an actor's mem lacks.
---@field tags? string[]
---@field body? skulk.Body|fun(params: table<string, any>): skulk.Body? Without one, the actor is pure logic.
---@field sensors? skulk.Sensors|fun(params: table<string, any>): skulk.Sensors?
---@field initial? string The first state.
---@field states? table<string, skulk.State|skulk.Action> A function is a state's `run`. With none, it is a prop.
---@field on? skulk.Handlers Events heard in every state.

---@class skulk.State
---@field enter? fun(self: skulk.Actor, arg: any) Runs first. It may not block, or start tasks or state timers.
---@field run? skulk.Action A coroutine. It keeps its place through a save, and through an edit below that place.
---@field exit? fun(self: skulk.Actor, arg: any) Runs last, under the same rules as `enter`.
---@field on? skulk.Handlers Each comes before an outer state's entry. `["*"] = false` shuts out all the others.
---@field states? table<string, skulk.State|skulk.Action> The states inside it.
---@field initial? string The first of those.
---@field interrupts? boolean It suspends the present state, which goes on when this one's `run` returns nothing.

---One of `shapes`: `radius`, or `w` and `h`, or `points`.
---@class skulk.Part
---@field radius? number
---@field w? number
---@field h? number
---@field points? skulk.Point[] A polygon as it is drawn. Points that form no simple polygon give their convex hull.
---@field offset? skulk.Point

---It has `radius`, or `w` and `h`, or `points`, or `shapes`.
---@class skulk.Body
---@field radius? number
---@field w? number
---@field h? number
---@field points? skulk.Point[] A polygon as it is drawn. Points that form no simple polygon give their convex hull.
---@field shapes? skulk.Part[]
---@field type? "dynamic"|"kinematic"|"static"|"host" Nothing pushes a kinematic body. The host moves a host body.
---@field solid? boolean False: sensed, but never pushed or pushing.
---@field mass? number 1 by default.
---@field friction? number
---@field elasticity? number From 0 to 1.
---@field rotation? boolean Whether the shape turns with the facing, and physics may spin it.
---@field gravity? number|boolean A multiple of the world's.
---@field damping? number The rate, per second, at which velocity that is left to physics decays. With 0 it glides.
---@field collides? string[] The only tags that it touches. "wall" stands for walls.
---@field ignores? string[] Tags that it passes through.
---@field hides? boolean Whether it blocks sight, as a wall does.
---@field walker? skulk.Walker|boolean Under gravity it walks, jumps and rides.
---@field one_way? boolean A kinematic or static body stops only what comes down on to it.

---It has `radius`, or `w` and `h`, or `points`, or `shapes`. It raises "NAME.enter", "NAME.exit" and "NAME.stay".
---@class skulk.Sensor
---@field radius? number
---@field w? number
---@field h? number
---@field points? skulk.Point[] A polygon as it is drawn. Points that form no simple polygon give their convex hull.
---@field shapes? skulk.Part[]
---@field offset? skulk.Point From the actor's position.
---@field turns? boolean Whether the offset and the shape turn with the actor's look.
---@field tag? string|false What it notices. Without one, every body.
---@field angle? number A cone's full width, about the actor's look.
---@field sight? boolean Whether walls, and bodies with `hides`, hide.
---@field mirrors? boolean Whether the offset and the shape flip when the actor faces left.
---@field enabled? boolean False: off until a strike or `set_sensor` turns it on.
---@field lose_radius? number A larger range for losing a target than for gaining it.
---@field grace? number The seconds for which a lost target is still held.

---The argument of the event "bump".
---@class skulk.Bump
---@field other? skulk.Actor Nil for a wall.
---@field nx number The normal, which points at self.
---@field ny number
---@field x number Where they met.
---@field y number
---@field impulse number How hard: mass times the change of speed.

---A task or a state's timer.
---@class skulk.Handle
local Handle = {}

function Handle:cancel() end

---@return boolean
function Handle:active() end

---Calls that block work only on `self`. Reading a dead actor gives its last values, and commands to it do nothing.
---@class skulk.Actor
---@field id integer A serial number, never reused.
---@field name? string
---@field type string
---@field state? string The dotted path of the innermost.
---@field arg any The state's argument.
---@field params table<string, any>
---@field mem table<any, any> It outlives states.
---@field since integer The tick in which it entered its state.
---@field home_x number Where it spawned.
---@field home_y number
local Actor = {}

-- Body

---@return number x
---@return number y
function Actor:position() end

---As measured in the last step.
---@return number vx
---@return number vy
function Actor:velocity() end

---@return number width
---@return number height
function Actor:size() end

---Commands a velocity until it is changed or the state ends. Nil leaves that axis to physics.
---@param vx number?
---@param vy number?
function Actor:set_velocity(vx, vy) end

---@param x number
---@param y number
function Actor:teleport(x, y) end

---Adds a separate velocity, which dies away unless the axis is left to physics. At a point, it spins the body too.
---@param x number
---@param y number
---@param at_x? number A point of the world.
---@param at_y? number
function Actor:impulse(x, y, at_x, at_y) end

---@return number rate Radians a second, as measured in the last step.
function Actor:angular_velocity() end

---Commands a body that has `rotation` to spin, until it is changed or the state ends. Nil leaves it to physics.
---@param rate number?
function Actor:set_angular_velocity(rate) end

---Applies a torque to a body that has `rotation`, until it is changed or the state ends. Nil ends it.
---@param torque number?
function Actor:set_torque(torque) end

---@return number multiple Of the world's gravity.
function Actor:gravity() end

---Sets the multiple of the world's gravity that it feels. Nil goes back to its definition's.
---@param multiple number|boolean|nil
function Actor:set_gravity(multiple) end

---@return number angle
function Actor:facing() end

---@param angle number
function Actor:face(angle) end

---Turns its sight cones and not its body. With no angle they follow the facing again.
---@param angle? number
function Actor:look(angle) end

---From centre to centre.
---@param other skulk.Actor|number[]|{ x: number, y: number }
---@return number
---@overload fun(self: skulk.Actor, x: number, y: number): number
function Actor:distance_to(other) end

---@param other skulk.Actor|number[]|{ x: number, y: number }
---@return number
---@overload fun(self: skulk.Actor, x: number, y: number): number
function Actor:angle_to(other) end

---How far the body could go that way, up to `distance`, before a wall or a static body stops it.
---@param angle number
---@param distance number
---@param x? number From here, in place of where it is.
---@param y? number
---@return number
function Actor:clearance(angle, distance, x, y) end

-- Life

---@return boolean
function Actor:alive() end

---@param tag string
---@return boolean
function Actor:has_tag(tag) end

---@return boolean
function Actor:is_solid() end

---Takes effect at once, and on `self` never returns.
function Actor:despawn() end

---Hit-stun: freezes `run`, tasks, state timers and commanded movement. `on` stays live.
---@param seconds number
function Actor:pause(seconds) end

function Actor:unpause() end

---@return boolean
function Actor:paused() end

---Slows or hastes its waits, state timers and movement. Factors of different names multiply.
---@param name string
---@param factor? number From 0 to 1,000. With 1 or nil, that name's factor ends.
---@param seconds? number In the world's time; by default, for ever.
function Actor:set_time_scale(name, factor, seconds) end

---@return number product
function Actor:time_scale() end

-- States

---Whether it is in that state, or in one inside it.
---@param state string A name or a dotted path.
---@return boolean
function Actor:in_state(state) end

---Puts it in a state at the start of the next tick.
---@param state string A dotted path.
---@param arg? skulk.Data
function Actor:set_state(state, arg) end

---In a variant, calls the function that the running one replaces: by default, with the state's argument.
---@param ... any
---@return any ...
function Actor:inherited(...) end

-- Time

---Blocks. Waits in a row carry their remainders, and so do not drift.
---If an edit makes `run` start again, a named wait is credited with the time that it had waited.
---@param seconds number
---@param name? string
function Actor:wait(seconds, name) end

---Blocks until the next tick.
function Actor:wait_tick() end

---Blocks until an event comes, or one of a list.
---@param event string|string[]
---@param timeout? number
---@return boolean|string heard For a list, which came.
---@return any arg The event's argument, or "timeout".
function Actor:await(event, timeout) end

---A timer that the state owns. The function runs as a task, and may block.
---@param seconds number
---@param fn fun(self: skulk.Actor): any, any It may return a state's name, and its argument.
---@return skulk.Handle
function Actor:after(seconds, fn) end

---A repeating timer that the state owns. It does not drift, and rings at most once a tick.
---@param seconds number
---@param fn fun(self: skulk.Actor): any, any It may return a state's name, and its argument.
---@return skulk.Handle
function Actor:every(seconds, fn) end

---A timer that the actor owns, which outlives states, reloads and saves. It raises "timer.NAME".
---@param name string
---@param seconds number
function Actor:set_timer(name, seconds) end

---@param name string
function Actor:cancel_timer(name) end

---@param name string
---@return number seconds 0 if it is not set.
function Actor:timer_left(name) end

-- Tasks

---Runs `fn(self, ...)` at once, until it blocks. The task lasts until it ends or the state does.
---@param fn fun(self: skulk.Actor, ...): any, any It may return a state's name, and its argument.
---@param ... any
---@return skulk.Handle
function Actor:start(fn, ...) end

---Blocks until one of the functions returns, and cancels the others.
---@param ... fun(self: skulk.Actor): ...
---@return integer winner
---@return any ... Its results.
function Actor:race(...) end

---Blocks until all of the functions have returned.
---@param ... fun(self: skulk.Actor): any
---@return any ... The first result of each.
function Actor:all(...) end

-- Movement

---Blocks while it goes there in a straight line.
---@param x number
---@param y number
---@param speed number
---@param options? skulk.MoveOptions
---@return boolean arrived
---@return skulk.MoveFailure? why
function Actor:move_to(x, y, speed, options) end

---Blocks while it finds its way there round walls.
---@param x number
---@param y number
---@param speed number
---@param options? skulk.NavigateOptions
---@return boolean arrived
---@return skulk.MoveFailure? why
function Actor:navigate_to(x, y, speed, options) end

---Blocks until the two touch.
---@param other skulk.Actor
---@param speed number
---@param options? skulk.PursueOptions
---@return boolean touching
---@return skulk.MoveFailure? why
function Actor:pursue(other, speed, options) end

---Blocks while it goes along a route. On the same route it goes on from `progress()`.
---@param route string|skulk.Points
---@param speed number
---@param from? number|skulk.MoveOptions The distance along the route to start from; or else the options.
---@param options? skulk.MoveOptions
---@return boolean arrived
---@return skulk.MoveFailure? why
function Actor:follow(route, speed, from, options) end

---@return number distance What it has covered of its route.
function Actor:progress() end

-- Senses

---@param sensor string
---@return skulk.Actor[] actors Sorted by id.
function Actor:sensed(sensor) end

---Where its sensors last had that actor, if they have.
---@param other skulk.Actor
---@return number? x
---@return number? y
function Actor:last_known(other) end

-- Talk

---To this actor, in the next tick.
---@param event string
---@param arg? skulk.Data
function Actor:send(event, arg) end

---To the host.
---@param name string
---@param data? skulk.Data
function Actor:emit(name, data) end

---A value for the host to draw, such as a ship's bank.
---@param name string
---@param value number|string|false|nil nil, false or "" removes it
function Actor:show(name, value) end

---@class skulk.Telegraph
---@field radius? number of an arc
---@field angle? number the arc's whole width; default: a circle
---@field length? number of a rectangle that runs forward
---@field width? number
---@field seconds? number it fills in this time, and then goes
---@field x? number default: it follows the actor
---@field y? number
---@field facing? number default: it turns with the actor
---@field color? string default: "red"

---Marks the ground, until the state ends at the latest. With nothing, it takes this state's marks away.
---@param shape? skulk.Telegraph
function Actor:telegraph(shape) end

---Blocks until the host has finished one of its long actions, or the action's stand-in has.
---@param action string
---@param data? skulk.Data
---@return boolean finished
---@return any result
function Actor:perform(action, data) end

-- Chance

---From the actor's own stream.
---@param low number
---@param high number
---@return number
---@overload fun(self: skulk.Actor): number
function Actor:random(low, high) end

---@param low integer
---@param high integer Included.
---@return integer
function Actor:random_int(low, high) end
