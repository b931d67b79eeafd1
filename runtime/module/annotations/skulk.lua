---@meta skulk
-- The module that lets a Lua program host a world. <skulk/skulk.h> says more about each call: `skulk_NAME(world, ...)`
-- there is `world:NAME(...)` here. A call that fails gives `nil, message, status`; a wrong type raises an error.

---@alias skulk.host.Status
---| "ok" | "bad_argument" | "not_found" | "script_error" | "bad_file" | "io_error" | "limit" | "out_of_memory" | "busy"
---@alias skulk.host.Level "print"|"info"|"warning"|"error"
---@alias skulk.host.Layer "walls"|"routes"|"markers"|"sensors"|"paths"|"bodies"|"joints"|"contacts"
---@alias skulk.host.Kind
---| "spawn" | "despawn" | "state" | "emit" | "fault" | "reload" | "reload_failed" | "restart"
---| "action" | "action_cancelled" | "load"
---@alias skulk.host.Actor integer|skulk.host.ActorValue An id, or an actor found in plain data.
---@alias skulk.host.Data nil|boolean|number|string|table|skulk.host.ActorValue
---@alias skulk.host.Point { x: number, y: number }

---An actor inside plain data. Two with the same id are the same object.
---@class skulk.host.ActorValue
---@field id integer

---@class skulk.host.Options
---@field seed? integer Every random stream comes from it.
---@field tick_rate? integer Ticks a second; default 60.
---@field log? fun(level: skulk.host.Level, message: string)
---@field read_file? fun(path: string): string? Stands in for the file system. Nil means that there is no such file.
---@field list_folder? fun(folder: string): string[]? With `read_file`: the names in a folder. "" is the top one.
---@field file_stamp? fun(path: string): number? Changes when the file does. Nil if it is missing; 0 if unknown.
---@field host_tag? string Your engine moves each actor that spawns with this tag, unless it is static or a walker.
---@field turn_work? integer
---@field turn_bytes? integer
---@field scene_work? integer
---@field heap_bytes? integer
---@field max_actors? integer
---@field max_children? integer
---@field max_tasks? integer
---@field max_timers? integer
---@field max_events? integer
---@field max_bullets? integer

---@class skulk.host.WallOptions
---@field x? number
---@field y? number
---@field w? number
---@field h? number
---@field points? (skulk.host.Point|number[])[] A polygon, relative to x, y.
---@field blocks? string The only tag that it stops.
---@field transparent? boolean Sight and sound pass through it.
---@field one_way? boolean It stops only what comes down on to it, and does not hide.

---@class skulk.host.SpawnOptions
---@field x? number
---@field y? number
---@field name? string
---@field params? table<string, skulk.host.Data>
---@field tags? string[]
---@field host? boolean Your engine moves its body.

---@class skulk.host.Body
---@field x number
---@field y number
---@field radius? number If it is a circle.
---@field w number Of the box about its position that holds it.
---@field h number
---@field mass number
---@field solid boolean
---@field kinematic boolean

---Teleport it, then set its velocity, then add the impulse.
---@class skulk.host.Command
---@field actor integer
---@field vx number
---@field vy number
---@field impulse_x? number
---@field impulse_y? number
---@field teleport_x? number
---@field teleport_y? number

---Other keys are passed over, so this can be your own object.
---@class skulk.host.Report
---@field actor skulk.host.Actor
---@field x number
---@field y number
---@field vx? number
---@field vy? number

---@class skulk.host.Contact
---@field actor skulk.host.Actor
---@field other? skulk.host.Actor Nil for a wall, or anything else of your own.
---@field nx? number The normal, which points at `actor`.
---@field ny? number

---An arc about x, y, or else a rectangle that runs from there along `facing`.
---@class skulk.host.Telegraph
---@field x number
---@field y number
---@field facing number
---@field radius number 0 for a rectangle.
---@field angle number
---@field length number
---@field width number
---@field progress number From 0 to 1.
---@field color string
---@field follows boolean Whether x, y are the actor's.

---Its times follow the actor's pauses and time scales.
---@class skulk.host.Display
---@field state_seconds number
---@field texts table<string, { text: string, seconds: number }>
---@field telegraphs skulk.host.Telegraph[]

---@class skulk.host.Pose
---@field actor integer
---@field x number
---@field y number
---@field previous_x number One tick ago.
---@field previous_y number
---@field vx number
---@field vy number
---@field facing number
---@field look number
---@field type string
---@field name? string
---@field state? string
---@field shown table<string, number|string> What the script gave to self:show().
---@field has_body boolean
---@field faulted boolean
---@field paused boolean

---Flat arrays for `poses` to fill, which makes no garbage. Only those that are there are filled.
---@class skulk.host.PoseArrays
---@field count? integer
---@field actor? integer[]
---@field x? number[]
---@field y? number[]
---@field previous_x? number[]
---@field previous_y? number[]
---@field vx? number[]
---@field vy? number[]
---@field facing? number[]
---@field look? number[]
---@field type? string[]
---@field name? (string|false)[]
---@field state? (string|false)[]
---@field shown? table<string, (number|string|false)[]> An array for each name that you want.
---@field has_body? boolean[]
---@field faulted? boolean[]
---@field paused? boolean[]

---A shape to ask about, or with none a point, and what it is to meet.
---@class skulk.host.Probe
---@field radius? number
---@field w? number
---@field h? number
---@field points? table[] A polygon as it is drawn.
---@field angle? number Turns the box or the polygon.
---@field body? skulk.host.Actor Its body is the shape.
---@field tag? string It meets the bodies with this tag,
---@field stops? skulk.host.Actor or whatever would stop this actor.

---@class skulk.host.Hit
---@field actor? integer Nil for a wall.
---@field x number
---@field y number
---@field nx number
---@field ny number
---@field distance number

---@class skulk.host.Event
---@field kind skulk.host.Kind
---@field tick integer
---@field actor? integer
---@field actor_name? string
---@field type? string
---@field state? string
---@field name? string
---@field from? string
---@field cause? string
---@field file? string
---@field line? integer
---@field message? string
---@field traceback? string
---@field action? integer
---@field data any

---@class skulk.host.Subject
---@field layer skulk.host.Layer
---@field pose? skulk.host.Pose
---@field label? string
---@field active boolean
---@field off? boolean A sensor that is switched off, and in no live strike.
---@field striking? boolean A sensor in a live strike.

---@class skulk.host.DrawOptions
---@field layers? skulk.host.Layer[] Default: all.
---@field x? number What is on screen; default: everything.
---@field y? number
---@field w? number
---@field h? number
---@field lag? number Pass 1 - world:fraction().
---@field circle? fun(subject: skulk.host.Subject, x: number, y: number, radius: number)
---@field polygon? fun(subject: skulk.host.Subject, points: skulk.host.Point[])
---@field line? fun(subject: skulk.host.Subject, points: skulk.host.Point[])

---@class skulk.host.Tile
---@field image string A path.
---@field layer string
---@field source_x integer The part of the image to draw. A size of 0 means all of it.
---@field source_y integer
---@field source_w integer
---@field source_h integer
---@field corners skulk.host.Point[] Where its top left, top right, bottom right and bottom left land.
---@field x number The same as a rectangle, to be mirrored and then turned about its centre.
---@field y number
---@field w number
---@field h number
---@field angle number
---@field mirrored boolean
---@field opacity number
---@field tint integer 0xRRGGBB.
---@field clear_color? integer 0xFFRRGGBB, a colour of the image that is to be transparent.

---@class skulk.host.TileOptions
---@field x? number What is on screen; default: everything.
---@field y? number
---@field w? number
---@field h? number
---@field tile fun(tile: skulk.host.Tile)

---@class skulk.host.Stats
---@field actors integer
---@field faulted integer
---@field tasks integer
---@field timers integer
---@field bullets integer
---@field contacts integer
---@field resumes integer
---@field script_bytes integer
---@field path_bytes integer
---@field total_bytes integer

---A run of bullets that were fired together.
---@class skulk.host.Volley
---@field id integer
---@field first integer its place in the arrays
---@field count integer
---@field type string
---@field hits? string
---@field source? integer
---@field damage number

---@class skulk.host.Bullets
---@field count? integer
---@field x? number[]
---@field y? number[]
---@field previous_x? number[]
---@field previous_y? number[]
---@field vx? number[]
---@field vy? number[]
---@field facing? number[]
---@field radius? number[]
---@field variant? integer[]
---@field volleys? skulk.host.Volley[]

---@class skulk.host.World
local World = {}

---Frees the world now. A `<close>` variable or the collector does it otherwise.
function World:destroy() end

---Why the last failed call failed.
---@return string
function World:error() end

---Adds a folder to look for behaviours and modules in.
---@param folder string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:add_path(folder) end

---Starts the world afresh from a scene file.
---@param path string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:load_scene(path) end

---Validates a script without running the game.
---@param path string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:check(path) end

---Runs one tick.
---@return boolean? ok, string? message, skulk.host.Status? status
function World:step() end

---Hands over real time, and runs the whole ticks that it adds up to.
---@param seconds number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:advance(seconds) end

---How far advance() has got into the next tick, from 0 to 1.
---@return number
function World:fraction() end

---The number of ticks run.
---@return integer
function World:tick() end

---The length of a tick, in seconds.
---@return number
function World:dt() end

---Equal runs have equal hashes. `("%016x"):format(hash)` writes all 64 bits.
---@return integer
function World:hash() end

---Adds a rectangle from its top left corner, or a polygon.
---@param options skulk.host.WallOptions
---@return integer? wall, string? message, skulk.host.Status? status
function World:add_wall(options) end

---Removes a wall that add_wall() made.
---@param wall integer
---@return boolean? ok, string? message, skulk.host.Status? status
function World:remove_wall(wall) end

---Sets the grid. Each `#` is a wall.
---@param cell number
---@param rows string[]
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_grid(cell, rows) end

---Adds a point for scripts to find by its tag.
---@param tag string
---@param x number
---@param y number
---@param fields? table
---@return boolean? ok, string? message, skulk.host.Status? status
function World:add_marker(tag, x, y, fields) end

---Names a line for scripts to follow.
---@param name string
---@param points (skulk.host.Point|number[])[]
---@return boolean? ok, string? message, skulk.host.Status? status
function World:add_route(name, points) end

---In pixels a second squared.
---@param x number
---@param y number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_gravity(x, y) end

---As the host or a script last set it.
---@return number x, number y
function World:gravity() end

---Makes an actor from the behaviour `type`. The type "puppet" is a body for the host to move.
---@param type string
---@param options? skulk.host.SpawnOptions
---@return integer? actor, string? message, skulk.host.Status? status
function World:spawn(type, options) end

---Removes an actor, after its state's cleanup.
---@param actor skulk.host.Actor
---@return boolean? ok, string? message, skulk.host.Status? status
function World:despawn(actor) end

---False for nil too.
---@param actor? skulk.host.Actor
---@return boolean
function World:alive(actor) end

---The oldest living actor of that name.
---@param name string
---@return integer? actor
function World:find(name) end

---All that is needed to draw one actor.
---@param actor skulk.host.Actor
---@return skulk.host.Pose? pose, string? message, skulk.host.Status? status
function World:get_pose(actor) end

---The poses of all living actors, or of those with a tag, in order of id.
---@param tag? string
---@return skulk.host.Pose[]
---@overload fun(self: skulk.host.World, tag: string?, into: skulk.host.PoseArrays): skulk.host.PoseArrays
function World:poses(tag) end

---What to make of an actor in your engine. Nil if its body is not yours to move.
---@param actor skulk.host.Actor
---@return skulk.host.Body? body, string? message, skulk.host.Status? status
function World:host_body(actor) end

---One for each of your bodies that wishes to move or is to stop, after a step or an advance.
---@param into? skulk.host.Command[] it and its tables are filled again, and given back
---@return skulk.host.Command[]
function World:commands(into) end

---Says where your bodies are now, and what they touch.
---@param reports skulk.host.Report[]
---@param contacts? skulk.host.Contact[]
---@return boolean? ok, string? message, skulk.host.Status? status
function World:sync_bodies(reports, contacts) end

---All that self:fire has in flight, as flat arrays.
---@param into? skulk.host.Bullets only the arrays that this has are filled, and it is given back
---@return skulk.host.Bullets
function World:bullets(into) end

---The actors whose bodies reach within `radius` of a point, nearest first.
---@param x number
---@param y number
---@param radius number
---@param tag? string
---@return integer[] actors
function World:near(x, y, radius, tag) end

---Where a line first meets a wall or, given a tag, a body with it.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param tag? string
---@return skulk.host.Hit?
function World:raycast(x1, y1, x2, y2, tag) end

---Where a shape comes to rest as it moves along a line, if it meets anything.
---@param probe skulk.host.Probe
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return skulk.host.Hit?
function World:shapecast(probe, x1, y1, x2, y2) end

---The actors whose bodies a shape would overlap at a point, nearest first.
---@param probe skulk.host.Probe
---@param x number
---@param y number
---@return integer[] actors
function World:overlapping(probe, x, y) end

---The nearest place where a shape would overlap no wall and no solid body, or nil.
---@param probe skulk.host.Probe
---@param x number
---@param y number
---@param within number With 0, only the point itself will do.
---@return number? x
---@return number? y
function World:nearest_free(probe, x, y, within) end

---Moves a body to a point during the next tick, and stops it there.
---@param actor skulk.host.Actor
---@param x number
---@param y number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:move(actor, x, y) end

---Puts a body somewhere at once.
---@param actor skulk.host.Actor
---@param x number
---@param y number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:teleport(actor, x, y) end

---Commands a velocity, which holds until it is changed or the state ends.
---@param actor skulk.host.Actor
---@param vx number
---@param vy number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_velocity(actor, vx, vy) end

---Gives a body a push.
---@param actor skulk.host.Actor
---@param x number
---@param y number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:impulse(actor, x, y) end

---Pushes a body at a point of the world, which spins it too if it has `rotation`.
---@param actor skulk.host.Actor
---@param x number
---@param y number
---@param at_x number
---@param at_y number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:impulse_at(actor, x, y, at_x, at_y) end

---Commands a body that has `rotation` to spin, in radians a second.
---@param actor skulk.host.Actor
---@param rate number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_angular_velocity(actor, rate) end

---Turns an actor, in radians.
---@param actor skulk.host.Actor
---@param angle number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:face(actor, angle) end

---One key of an actor's `mem`, or all of it. Actor 0 is the world. A nil with no message is a nil value.
---@param actor skulk.host.Actor
---@param key? string
---@return any value, string? message, skulk.host.Status? status
function World:get_mem(actor, key) end

---Writes one key of an actor's `mem`. Actor 0 is the world.
---@param actor skulk.host.Actor
---@param key string
---@param value skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_mem(actor, key, value) end

---Sets one value at any depth of an actor's `mem` or params. Actor 0 is the world.
---@param actor skulk.host.Actor
---@param path skulk.host.Data[] `"mem"` or `"params"`, and then the keys: `{ "mem", "health", "now" }`.
---@param value skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_value(actor, path, value) end

---What an actor is animated by.
---@param actor integer
---@return skulk.host.Display? display, string? message, skulk.host.Status? status
function World:get_display(actor) end

---All that scripts gave to world:show(), by name.
---@return table<string, any>
function World:world_shown() end

---Sets the number that scripts read with world:input(name).
---@param name string
---@param value number
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_input(name, value) end

---Queues an event for one actor.
---@param actor skulk.host.Actor
---@param event string
---@param arg? skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:send(actor, event, arg) end

---Puts an actor in a state, by its dotted path, at the start of the next tick.
---@param actor skulk.host.Actor
---@param state string
---@param arg? skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_state(actor, state, arg) end

---Queues an event for every actor.
---@param event string
---@param arg? skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:broadcast(event, arg) end

---What happened in the last step() or advance(), and in any calls since the one before.
---@return skulk.host.Event[]
function World:events() end

---Lets scripts call `fn` as world:call(name, ...). An error in it is an error in the calling script.
---@param name string
---@param fn fun(actor: integer?, ...: any): skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:register_function(name, fn) end

---Lets scripts block on self:perform(name, data). Each use is an "action" event.
---@param name string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:register_action(name) end

---Wakes the script that performs an action, in the next tick.
---@param action integer
---@param result? skulk.host.Data
---@return boolean? ok, string? message, skulk.host.Status? status
function World:finish_action(action, result) end

---Call it every frame to follow files as they are saved.
---@return boolean? ok, string? message, skulk.host.Status? status
function World:watch() end

---Reads every file in use now, and reloads those that changed.
---@return boolean? ok, string? message, skulk.host.Status? status
function World:reload() end

---Hands over text that stands in for the file at `path`. Nil takes it back.
---@param path string
---@param text string?
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_source(path, text) end

---Describes the world as shapes, layer by layer.
---@param options skulk.host.DrawOptions
---@return boolean? ok, string? message, skulk.host.Status? status
function World:draw(options) end

---In LÖVE only: draws those shapes, the bullets and each actor's state with love.graphics.
---@param options? skulk.host.DrawOptions
function World:draw_overlay(options) end

---Why an actor does what it does. <skulk/inspect.h> lists the keys.
---@param actor skulk.host.Actor
---@return table? facts, string? message, skulk.host.Status? status
function World:inspect_actor(actor) end

---A behaviour's states and transitions.
---@param type string
---@return table? facts, string? message, skulk.host.Status? status
function World:inspect_type(type) end

---An actor's `mem`, or the world's for 0. What is not plain data appears as a string.
---@param actor skulk.host.Actor
---@return table? mem, string? message, skulk.host.Status? status
function World:inspect_mem(actor) end

---Types, faults, errors and costs.
---@return table? facts, string? message, skulk.host.Status? status
function World:inspect_world() end

---Chooses which of the facts that cost something are gathered.
---@param tracking ("history"|"time")[]
---@return boolean? ok, string? message, skulk.host.Status? status
function World:set_tracking(tracking) end

---Counts that are always kept.
---@return skulk.host.Stats? stats, string? message, skulk.host.Status? status
function World:get_stats() end

---Adds a Tiled or LDtk map's walls, actors, markers, routes and grid. <skulk/map.h> lists the keys of the facts.
---@param path string
---@param options? table
---@return table? facts, string? message, skulk.host.Status? status
function World:load_map(path, options) end

---Says what loading a map would do, and adds nothing.
---@param path string
---@param options? table
---@return table? facts, string? message, skulk.host.Status? status
function World:describe_map(path, options) end

---Describes the pictures of the maps in the world, from the back to the front.
---@param options skulk.host.TileOptions
---@return boolean? ok, string? message, skulk.host.Status? status
function World:draw_tiles(options) end

---@class skulk.host.RecordOptions
---@field path? string A file to replace, and add to every second.
---@field seekable? boolean Keep the recording in memory too; always so with no `path`.
---@field max_bytes? integer Of that memory, and as much again for keyframes; default 256 MB.

---@class skulk.host.ReplayOptions
---@field path? string The recording's file,
---@field data? string or its bytes.
---@field world? skulk.host.Options For its callbacks: the seed, the tick rate and the limits are the recording's.
---@field scripts? string A folder whose files are used in place of the recorded ones.
---@field scripts_as_reload? boolean They arrive as a reload in the first step.

---@class skulk.host.Timeline
---@field position integer Ticks since the recording began.
---@field length integer
---@field recording boolean
---@field seekable boolean
---@field replaying boolean
---@field edited boolean It is replaying with other scripts than were recorded.
---@field cut boolean Its file has no end.
---@field mismatched boolean The replay has not matched a recorded hash; the next three say where.
---@field mismatch_position integer
---@field mismatch_tick integer
---@field matched_tick integer
---@field format integer Of its file. 1 was made with the system's libm, so its hashes may not match.
---@field missing_file? string The first recorded file that is needed and has gone from the `scripts` folder; or "".
---@field scripts_used integer How many times a file has been read from the `scripts` folder.
---@field version? string Of the library that began the recording.

---Starts recording. Call it before the world has a scene, actors or ticks.
---@param options? skulk.host.RecordOptions
---@return boolean? ok, string? message, skulk.host.Status? status
function World:record(options) end

---Ends the recording and its file.
---@return boolean? ok, string? message, skulk.host.Status? status
function World:stop_recording() end

---What a file of a seekable world's recording would hold.
---@return string? bytes, string? message, skulk.host.Status? status
function World:recording_bytes() end

---Moves a seekable world towards a position, by simulating.
---@param position integer
---@param seconds? number Real time after which it gives up; by default it never does.
---@return boolean? ok, string? message, skulk.host.Status? status
function World:seek(position, seconds) end

---Forgets what was recorded after the world's position, so that play goes on from there.
---@return boolean? ok, string? message, skulk.host.Status? status
function World:go_live() end

---Where the world is in its recording.
---@return skulk.host.Timeline? timeline, string? message, skulk.host.Status? status
function World:get_timeline() end

---Saves the world. A failure leaves the last save whole.
---@param path string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:save(path) end

---Saves the world into a string.
---@return string? bytes, string? message, skulk.host.Status? status
function World:save_bytes() end

---Replaces the world with a saved one. On any failure it plays on as it was.
---@param path string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:load(path) end

---The same from a string.
---@param bytes string
---@return boolean? ok, string? message, skulk.host.Status? status
function World:load_bytes(bytes) end

---The stream to an editor. Its functions may only read the world.
---@class skulk.host.DebuggerOptions
---@field read fun(size: integer, seconds: number): string? Up to `size` bytes, "" if none came, or nil at the end.
---@field write fun(bytes: string): any Gives a true value if it wrote them all.
---@field idle? fun(): boolean? Lets you draw while the editor holds the world up. False lets the world go.
---@field resume? fun() Called as the editor steps or continues, so that you can unpause your game.

---Lets an editor attach by the Debug Adapter Protocol. Call it before the scene, so that it can go backwards.
---@param options skulk.host.DebuggerOptions? Nil ends it.
---@return true? ok, string? message, skulk.host.Status? status
function World:debugger_attach(options) end

---Serves the editor, and says what it wants. Call it once a frame.
---@param seconds? number How long to wait for the editor to speak.
---@return "wait"|"start"|"run"|"quit"|"closed"
function World:debugger_poll(seconds) end

---Writes a line to the editor's console.
---@param level "print"|"info"|"warning"|"error"
---@param message string
---@return true? ok, string? message, skulk.host.Status? status
function World:debugger_log(level, message) end

---Tells the editor that the game has ended.
---@param exit_status integer
---@return true? ok, string? message, skulk.host.Status? status
function World:debugger_finish(exit_status) end

---A world as it was, in memory. It is freed by `skulk.free_snapshot`, a `<close>` variable, or the collector.
---@class skulk.host.Snapshot

---Copies the world, for `restore`.
---@param snapshot? skulk.host.Snapshot One of this world's to reuse, which is much quicker than making another.
---@return skulk.host.Snapshot? snapshot, string? message, skulk.host.Status? status
function World:take_snapshot(snapshot) end

---Makes the world exactly as it was. A reload, a new scene, a loaded save or a seek back voids a snapshot.
---@param snapshot skulk.host.Snapshot
---@return boolean? ok, string? message, skulk.host.Status? status
function World:restore(snapshot) end

local skulk = {}

---Frees a snapshot now, before or after its world is destroyed.
---@param snapshot skulk.host.Snapshot
function skulk.free_snapshot(snapshot) end

---Makes an empty world.
---@param options? skulk.host.Options
---@return skulk.host.World? world, string? message, skulk.host.Status? status
function skulk.create(options) end

---Makes a seekable world at the start of a recording.
---@param options skulk.host.ReplayOptions
---@return skulk.host.World? world, string? message, skulk.host.Status? status
function skulk.replay(options) end

---The library's version, such as "0.1.0".
---@return string
function skulk.version() end

---A few words for a status.
---@param status skulk.host.Status
---@return string
function skulk.status_text(status) end

---An actor to put inside plain data, where a bare id would be an integer.
---@param actor skulk.host.Actor
---@return skulk.host.ActorValue
function skulk.actor_value(actor) end

return skulk
