-- Crowds that must get past each other, and the figures by which they are judged. The tests use these too.
-- A walker is { x, y, goal x, goal y }, and one who stands is { x, y, stands = "dynamic" or "kinematic" }.
local crowds = { RADIUS = 8, SPEED = 60 }
local SAMPLE_SECONDS = 0.1

---@alias Crowd { bodies: table[], walls: number[][], near: number? }

---@param w number
---@param h number
---@return number[][] walls round a room about the origin
local function room(w, h)
  local x, y = -w / 2, -h / 2
  return { { x - 20, y - 20, w + 40, 20 }, { x - 20, -y, w + 40, 20 }, { x - 20, y, 20, h }, { -x, y, 20, h } }
end

---@param count integer
---@param radius number
---@return Crowd
local function circle(count, radius)
  local bodies = {}
  for i = 1, count do
    local x, y = radius * math.cos(2 * math.pi * i / count), radius * math.sin(2 * math.pi * i / count)
    bodies[i] = { x, y, -x, -y }
  end
  return { bodies = bodies, walls = {} }
end

---@param kind string
---@return Crowd
local function bystander(kind) return { bodies = { { -200, 0, 200, 0 }, { 0, 0, stands = kind } }, walls = {} } end

---@type table<string, fun(): Crowd>
local scenes = {}
crowds.scenes = scenes

function scenes.pair() return { bodies = { { -200, 0, 200, 0 }, { 200, 0, -200, 0 } }, walls = room(600, 34) } end
function scenes.standing() return bystander("dynamic") end
function scenes.standing_firm() return bystander("kinematic") end
function scenes.circle100() return circle(100, 400) end
function scenes.circle250() return circle(250, 800) end

function scenes.corridor()
  local bodies = {}
  for column = 0, 9 do
    for row = -2, 2 do
      for side = -1, 1, 2 do
        local x = side * (100 + 40 * column)
        bodies[#bodies + 1] = { x, 40 * row, x - side * 560, 40 * row }
      end
    end
  end
  return { bodies = bodies, walls = room(1200, 200) }
end

function scenes.crossing()
  local bodies, walls = {}, room(1000, 1000)
  for corner = 0, 3 do walls[#walls + 1] = { corner // 2 * 600 - 500, corner % 2 * 600 - 500, 400, 400 } end
  for _, way in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
    for back = 200, 360, 40 do
      for aside = -80, 80, 40 do
        local x, y = way[2] * aside - way[1] * back, way[1] * aside - way[2] * back
        bodies[#bodies + 1] = { x, y, x + 560 * way[1], y + 560 * way[2] }
      end
    end
  end
  return { bodies = bodies, walls = walls }
end

function scenes.doorway()
  local bodies, walls = {}, room(1200, 900)
  walls[5], walls[6] = { -10, -450, 20, 426 }, { -10, 24, 20, 426 }
  for column = 0, 9 do
    for row = -9.5, 9.5 do bodies[#bodies + 1] = { -100 - 24 * column, 24 * row, 510 - 40 * column, 40 * row } end
  end
  return { bodies = bodies, walls = walls }
end

-- Packed tight, they would need 188 pixels.
function scenes.gather()
  local bodies = {}
  for column = 0, 19 do
    for row = -12, 12 do bodies[#bodies + 1] = { -300 - 24 * column, 24 * row, 0, 0 } end
  end
  return { bodies = bodies, walls = {}, near = 230 }
end

---@param crowd Crowd
---@return skulk.Actor[]
function crowds.spawn(crowd)
  for _, wall in ipairs(crowd.walls) do world:wall { x = wall[1], y = wall[2], w = wall[3], h = wall[4] } end
  world:define("walker", {
    params = { goal = false, type = "dynamic" },
    body = function(params) return { radius = crowds.RADIUS, type = params.type } end,
    initial = "go",
    states = {
      go = function(self)
        local goal = self.params.goal
        while goal do
          local arrived, why = self:navigate_to(goal[1], goal[2], crowds.SPEED)
          if arrived then return end
          assert(why == "blocked", why)
        end
      end,
    },
  })
  local actors = {}
  for i, body in ipairs(crowd.bodies) do
    local params = { type = body.stands, goal = not body.stands and { body[3], body[4] } }
    actors[i] = world:spawn("walker", { x = body[1], y = body[2], params = params })
  end
  return actors
end

---@param actor skulk.Actor
---@param x number
---@param y number
---@return number
local function distance(actor, x, y)
  local ax, ay = actor:position()
  return math.sqrt((ax - x) ^ 2 + (ay - y) ^ 2)
end

---@param actor skulk.Actor
---@return number gap to the nearest other, or 1 if none is as near as that
local function least_gap(actor)
  local x, y = actor:position()
  local other = world:near(x, y, crowds.RADIUS + 1)[2]
  return other and actor:distance_to(other) - 2 * crowds.RADIUS or 1
end

---Emits "figures" once all have been within `near` of their goals: the time over that of the longest straight walk, the
---share that touched another, and the deepest overlap and the farthest shove of a bystander, in pixels.
---@param crowd Crowd
function crowds.judge(crowd)
  local actors, near, straight, coming = crowds.spawn(crowd), crowd.near or crowds.RADIUS, 0, {}
  for i, body in ipairs(crowd.bodies) do
    if not body.stands then
      coming[i] = true
      straight = math.max(straight, (distance(actors[i], body[3], body[4]) - near) / crowds.SPEED)
    end
  end
  local function watch(self)
    local samples, touching, deepest, shoved = 0, 0, 0, 0
    while next(coming) do
      self:wait(SAMPLE_SECONDS)
      for i, body in ipairs(crowd.bodies) do
        local gap = least_gap(actors[i])
        samples, touching, deepest = samples + 1, touching + (gap < 0.1 and 1 or 0), math.max(deepest, -gap)
        if body.stands then
          shoved = math.max(shoved, distance(actors[i], body[1], body[2]))
        elseif distance(actors[i], body[3], body[4]) <= near then
          coming[i] = nil
        end
      end
    end
    local time = world:time() / straight
    self:emit("figures", { time = time, touching = touching / samples, deepest = deepest, shoved = shoved })
  end
  world:define("judge", { initial = "watch", states = { watch = watch } })
  world:spawn("judge")
end

---Emits "plan", the text that the peer reads.
---@param crowd Crowd
function crowds.describe(crowd)
  local lines = { ("%g %d %d"):format(crowd.near or crowds.RADIUS, #crowd.walls, #crowd.bodies) }
  for _, wall in ipairs(crowd.walls) do lines[#lines + 1] = table.concat(wall, " ") end
  for _, body in ipairs(crowd.bodies) do
    lines[#lines + 1] = table.concat({ body[1], body[2], body[3] or body[1], body[4] or body[2] }, " ")
  end
  world:emit("plan", table.concat(lines, "\n"))
end

return crowds
