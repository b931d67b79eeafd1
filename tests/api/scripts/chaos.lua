-- Does anything at random, and tells the host what it begins and ends. `tuning` is what the tests edit.
local tuning = require "tuning"

local function anyone(self)
  local all = world:tagged("chaos")
  return all[1] and all[self:random_int(1, #all)] or self
end

local function any_state(self)
  return tuning.states[self:random_int(1, #tuning.states)]
end

local function place(self)
  return self:random(10, 190), self:random(10, 190)
end

local function made_up_name(self)
  return "name" .. self:random_int(1, 1 << 40)
end

local function spawn(self)
  local x, y = place(self)
  if #world:tagged("chaos") < tuning.crowd then
    local params, host = { size = self:random(2, 9) }, self:random() < 0.25
    world:spawn("chaos", { x = x, y = y, name = made_up_name(self), params = params, host = host })
  end
end

-- What is allowed anywhere, cleanup included.
local deeds = {
  spawn,
  spawn,
  spawn,
  function(self) if self:random() < 0.3 then anyone(self):despawn() end end,
  function(self) if self:random() < 0.1 then self:despawn() end end,
  function(self) if self:random() < tuning.errors then error("on purpose") end end,
  function(self) anyone(self):send("poke", { from = anyone(self), list = { 1, "two", { 3.5 } } }) end,
  function(self) anyone(self):send(made_up_name(self)) end,
  function(self) world:broadcast("noise", self) end,
  function(self) anyone(self):pause(self:random(0, 0.1)) end,
  function(self) anyone(self):teleport(place(self)) end,
  function(self) anyone(self):impulse(self:random(-900, 900), self:random(-900, 900)) end,
  function(self) anyone(self):set_velocity(self:random(-9000, 9000), nil) end,
  function(self) anyone(self):set_timer(self:random() < 0.5 and "egg" or made_up_name(self), self:random(0, 0.2)) end,
  function(self) world:noise(100, 100, 60, self.id) end,
  function(self)
    local other = anyone(self)
    self:remove_joint(self.mem.joint or 0)
    self.mem.joint = other ~= self and self[({ "pin", "pivot", "spring" })[self:random_int(1, 3)]](self, other) or nil
  end,
  function(self) self:show("mood", math.random()) end,
  function(self) self.mem.friend = anyone(self).id end,
  function(self) world:show("seen", #self:sensed("eyes") + #world:near(100, 100, 50)) end,
  function(self) world.mem.echo = world:call("echo", { self.id }) end,
  function(self)
    local x, y = place(self)
    world:remove_wall(world.mem.wall or 0)
    world:remove_marker(world.mem.marker or 0)
    world.mem.wall = world:wall { x = x, y = y, points = { { 0, 0 }, { 9, 0 }, { 3, 3 }, { 0, 9 } } }
    world.mem.marker = world:marker { x = x, y = y, tag = "spot", by = self.id }
  end,
  function(self)
    local x, y = place(self)
    self:fire { ring = true, count = 20, hits = made_up_name(self), bounces = 1,
      split = { after = 0.1, count = 2, life = 0.2 } }
    world:change_bullets({ x = x, y = y, radius = 90 }, { target = anyone(self), homing = 3 })
  end,
  function(self)
    local set = {}
    for _, other in ipairs(self:sensed("eyes")) do set[other] = { other } end
    if self:random() < 0.1 then
      for other in pairs(set) do other:despawn() end
    end
  end,
}

local function act(self)
  deeds[self:random_int(1, #deeds)](self)
end

local function guard(self)
  world.mem.guards = (world.mem.guards or 0) + 1
  local number = world.mem.guards
  self:emit("open", number)
  return setmetatable({}, {
    __close = function()
      self:emit("close", number)
      if self:random() < 0.2 then act(self) end
    end,
  })
end

local work
local handles = {}

local function deeper(depth)
  return function(self) work(self, depth + 1) end
end

local waits = {
  function(self) self:wait(self:random(0, 0.1), made_up_name(self)) end,
  function(self) self:wait(0.05, "beat") end,
  function(self) self:await("poke", 0.1) end,
  function(self) local x, y = place(self) self:move_to(x, y, 900) end,
  function(self) self:pursue(anyone(self), 700) end,
  function(self) self:follow({ { place(self) }, { place(self) }, { place(self) } }, 2000) end,
  function(self) local x, y = place(self) self:navigate_to(x, y, 900) end,
  function(self) self:steer { arrive = { place(self) }, speed = 600, flock = 40, avoid_walls = 9, seconds = 0.1 } end,
  function(self) self:perform("wave", { self }) end,
  function(self) local other = handles[self:random_int(1, 4)] return other and other:cancel() end,
  function(self, depth) handles[self:random_int(1, 4)] = self:start(deeper(depth)) end,
  function(self, depth) handles[self:random_int(1, 4)] = self:after(0.05, deeper(depth)) end,
  function(self, depth) self:race(deeper(depth), deeper(depth)) end,
  function(self, depth) self:all(deeper(depth), deeper(depth)) end,
  function(self, depth) pcall(deeper(depth), self) end,
}

function work(self, depth)
  local _ <close> = guard(self)
  for _ = 1, 2 do
    act(self)
    if depth < 3 then waits[self:random_int(1, #waits)](self, depth) end
  end
end

local states = {}
for _, name in ipairs(tuning.states) do
  states[name] = {
    enter = function(self) self:emit("enter") act(self) end,
    exit = function(self) self:emit("exit") act(self) end,
    run = function(self)
      work(self, 1)
      self:wait_tick()
      return any_state(self), { anyone(self).id }
    end,
  }
end

local function react(self)
  if self:random() < 0.2 then return any_state(self) end
end

return {
  params = { size = 5 },
  mem = { notes = { {}, {} } },
  tags = { "chaos" },
  body = function(params)
    return params.size < 5 and { radius = params.size } or { w = params.size, h = tuning.height, rotation = true }
  end,
  sensors = { eyes = { radius = tuning.reach, tag = "chaos", sight = true, angle = 4, grace = 0.05 } },
  on = {
    ["eyes.enter"] = function(self, other) self:emit("saw", other.id) end,
    ["eyes.exit"] = function(self, other) self:emit("lost", other.id) end,
    ["timer.egg"] = tuning.states[1],
    bump = react,
    noise = react,
    poke = function(self) work(self, 3) end,
  },
  initial = tuning.states[1],
  states = states,
}
