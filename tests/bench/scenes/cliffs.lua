-- Workloads on which a simple design goes quadratic. Each takes a scale: 1 is usual, and 10 is ten times that.
local cliffs = {}

local function define(name, definition, run)
  definition.initial, definition.states = "main", { main = run }
  world:define(name, definition)
end

local function crowd(count, pitch, run, on)
  define("member", { body = { radius = 8 }, tags = { "member" }, on = on }, run or function(self)
    while true do self:move_to(self.home_x + self:random(-48, 48), self.home_y + self:random(-48, 48), 40) end
  end)
  local side = math.ceil(math.sqrt(count))
  for i = 0, count - 1 do world:spawn("member", { x = i % side * pitch, y = i // side * pitch }) end
  return side * pitch
end

local function director(run)
  define("director", {}, run)
  world:spawn("director")
end

local function sleep(self) self:wait(1000) end

-- 500 solid bullets spawn and despawn every tick beside a crowd that is packed until it touches.
function cliffs.bullets(scale)
  crowd(2000 * scale, 15.9)
  define("shot", { body = { radius = 2 } }, function(self)
    self:set_velocity(-300, 0)
    self:wait(0.2)
    self:despawn()
  end)
  director(function(self)
    while true do
      for i = 1, 500 * scale do world:spawn("shot", { x = -80, y = i * 6 + self:random() }) end
      self:wait_tick()
    end
  end)
end

function cliffs.despawn_half(scale)
  crowd(5000 * scale, 15.9, sleep)
  director(function(self)
    self:wait(0.1)
    for i, member in ipairs(world:tagged("member")) do
      if i % 2 == 0 then member:despawn() end
    end
  end)
end

function cliffs.one_point(scale) crowd(1000 * scale, 0, sleep) end

function cliffs.timers(scale)
  local function nothing() end
  define("clock", {}, function(self)
    for _ = 1, 100 do self:every(self:random(10, 100), nothing) end
  end)
  for _ = 1, 1000 * scale do world:spawn("clock") end
end

function cliffs.broadcast(scale)
  crowd(10000 * scale, 64, sleep, { ping = function(self, n) self.mem.n = n end })
  director(function(self)
    self:every(0.1, function() world:broadcast("ping", world:tick()) end)
  end)
end

-- 100 by 100 walkers over a million pixels, and ten times as many over a world that is wider to match.
function cliffs.wide(scale) crowd(10000 * scale, 10000) end

function cliffs.huge_bodies(scale)
  local size = crowd(5000 * scale, 40)
  define("giant", { body = { radius = 300, type = "kinematic" } }, function(self) self:set_velocity(30, 10) end)
  local side = math.ceil(math.sqrt(4 * scale))
  for i = 0, 4 * scale - 1 do
    world:spawn("giant", { x = (i % side + 0.5) * size / side, y = (i // side + 0.5) * size / side })
  end
end

-- A close crowd navigates to one point, avoiding each other all the way.
function cliffs.converging(scale)
  crowd(3000 * scale, 18, function(self)
    while true do self:navigate_to(0, 0, 60) end
  end)
end

local function askers(count, ask)
  crowd(count, 64, function(self)
    while true do
      ask(self:position())
      self:wait_tick()
    end
  end)
end

local function players(count)
  for i = 1, count do world:spawn("puppet", { x = -99, y = i * 40, tags = { "player" } }) end
end

function cliffs.near_tag(scale)
  askers(1000 * scale, function(x, y) world:near(x, y, 1e5, "player") end)
  players(40)
end

function cliffs.ray_tag(scale)
  askers(1000 * scale, function(x, y) world:raycast(x, y, -99, 0, "player") end)
  players(40 * scale)
end

function cliffs.markers(scale)
  for i = 1, 1000 * scale do world:marker { x = i, y = 0, tag = "step" } end
  world:marker { x = 0, y = 0, tag = "exit" }
  askers(1000 * scale, function() world:markers("exit") end)
end

function cliffs.still_data(scale)
  local records = {}
  for i = 1, 20000 * scale do records[i] = { x = i, y = i, name = "a" .. i } end
  world.mem.records = records
  for i = 1, 20 do world:spawn("zombie", { x = i * 64 }) end
end

-- One lives at a time, and has its dead parent as a param.
function cliffs.ancestors()
  define("heir", { params = { parent = false }, body = { radius = 8 } }, function(self)
    self:wait(0.05)
    world:spawn("heir", { params = { parent = self } })
    self:despawn()
  end)
  world:spawn("heir")
end

local function runaways(types, each, run)
  for i = 1, types do
    define("runaway" .. i, {}, function(self)
      self:wait(0.1)
      run(self)
    end)
    for _ = 1, each do world:spawn("runaway" .. i) end
  end
end

-- What it spawns lacks the tag, so the loop never ends.
function cliffs.top_up(scale)
  for i = 1, 40 * scale do world:spawn("puppet", { x = 1000 + i * 40, tags = { "guard" } }) end
  runaways(1, 1, function()
    while #world:near(0, 0, 100, "guard") < 5 do world:spawn("zombie") end
  end)
end

function cliffs.task_flood(count)
  runaways(1, count, function(self)
    while true do self:start(sleep) end
  end)
end

local function spin()
  local laps = 0
  while laps >= 0 do laps = laps + 1 end
end

function cliffs.endless_loops(count) runaways(1, count, spin) end
function cliffs.shared_loop(types) runaways(types, 1, spin) end

function cliffs.fork_bomb()
  define("bomb", { body = { radius = 8 } }, function()
    world:spawn("bomb")
    world:spawn("bomb")
  end)
  world:spawn("bomb")
end

function cliffs.sleepers(count)
  for i = 0, count - 1 do
    world:spawn("zombie", { x = i % 300 * 64, y = i // 300 * 64, params = { roam = 1, wait_time = 1000 } })
  end
end

function cliffs.zombies(scale)
  for i = 0, 10000 * scale - 1 do world:spawn("zombie", { x = i % 300 * 64, y = i // 300 * 64 }) end
end

return cliffs
