---@meta
-- Bullets that are not actors, and the world's bounds. See docs/bullets.md.

---The argument of the event "shot".
---@class skulk.Shot
---@field damage number
---@field source? skulk.Actor It may have despawned.
---@field angle number

---What a pattern gives bullets, and a change alters.
---@class skulk.BulletTraits
---@field speed? number Default 200.
---@field angle? number In a pattern with no target, the direction; otherwise added to the aim or the heading.
---@field target? skulk.Actor|skulk.Point|false What they aim at and home on.
---@field aim? boolean Whether to point at the target now. Default: true where `target` or `lead` is given.
---@field lead? boolean Aim where the target will be.
---@field radius? number Default 3.
---@field damage? number Default 1.
---@field hits? string|false A tag. Default "player".
---@field type? string Names their look. Default "bullet".
---@field variant? integer Chooses among that look's `variants`.
---@field time_scale? number Default 1.
---@field acceleration? number
---@field to_speed? number Where the acceleration ends. Default: 0 for a negative one, and otherwise nowhere.
---@field turn? number Radians a second.
---@field homing? number The most radians a second that they turn toward the target.
---@field gravity? boolean|number|skulk.Point A multiple of the world's, or their own.
---@field bounces? number|boolean How often each may bounce off walls; true for no end.
---@field pierce? number|boolean How many targets each may pass through; true for no end.

---@class skulk.TimedChange: skulk.BulletTraits
---@field after number Seconds from the firing, or from the split that made them.

---@class skulk.BulletChange: skulk.BulletTraits
---@field life? number Seconds from now.
---@field source? skulk.Actor|false

---@class skulk.Brood: skulk.BulletTraits
---@field count? integer Default 1, or 12 for a ring.
---@field ring? boolean Evenly all round.
---@field spread? number From a fan's first bullet to its last. Default: 0.2 for each gap.
---@field offset? number How far out they start, if nothing is in the way.
---@field life? number Seconds. Default 5, or 1 if they split.
---@field changes? skulk.TimedChange[]|skulk.TimedChange In order of time.
---@field split? skulk.Split What each becomes when its life ends.

---@class skulk.Split: skulk.Brood
---@field after? number Seconds, at which the parents' life ends.

---@class skulk.Pattern: skulk.Brood
---@field tags? string|string[] Besides "bullet".
---@field source? skulk.Actor|false Default: whoever fires.

---Bullets that meet all of these. An area has `x` and `y`, and either `radius`, or `w` and `h`.
---@class skulk.BulletChoice
---@field volley? integer
---@field source? skulk.Actor
---@field hits? string|skulk.Actor Those that hit this tag, or could hit this actor.
---@field tag? string
---@field x? number
---@field y? number
---@field radius? number
---@field w? number
---@field h? number

---@class skulk.Bullet
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field radius number
---@field damage number
---@field volley integer
---@field source? skulk.Actor

---@class skulk.BoundsOptions
---@field x number
---@field y number
---@field w number
---@field h number
---@field tags? string|string[] Actors with any of these are despawned when they leave.

---@class skulk.Actor
local Actor = {}

---Fires bullets that are not actors.
---@param pattern? skulk.Pattern
---@return integer volley
function Actor:fire(pattern) end

---@class skulk.World
local World = {}

---@param which? integer|skulk.BulletChoice a volley, or a choice; default: all
---@return integer
function World:bullet_count(which) end

---Copies of the bullets as they are now.
---@param which? integer|skulk.BulletChoice a volley, or a choice; default: all
---@return skulk.Bullet[]
function World:bullets(which) end

---@param which? integer|skulk.BulletChoice a volley, or a choice; default: all
---@return integer cleared
function World:clear_bullets(which) end

---@param which integer|skulk.BulletChoice a volley, or a choice; {} for all
---@param change skulk.BulletChange
---@return integer changed
function World:change_bullets(which, change) end

---Sets the rectangle that removes what leaves it, or with false takes it away. With no argument, gives it.
---@param bounds? skulk.BoundsOptions|false
---@return number? x
---@return number? y
---@return number? w
---@return number? h
function World:bounds(bounds) end
