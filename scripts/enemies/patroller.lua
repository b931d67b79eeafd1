-- A roguelike monster. On each "turn" it does one thing: it tours the rooms, chases a player, or attacks.
local cells = require "skulk.cells"
local compass = require "skulk.compass"

---@param self skulk.Actor
---@param direction skulk.DirectionName
local function face(self, direction)
  self.mem.direction = direction
  self:face(compass[direction].angle)
end

---@param self skulk.Actor
---@param direction skulk.DirectionName
---@return boolean stepped
local function step(self, direction)
  local x, y = cells.free(self, direction)
  face(self, direction)
  if x and y then self:teleport(x, y) end
  return x ~= nil
end

---@param self skulk.Actor
---@return { x: number, y: number }?
local function choose_goal(self)
  local goals = {}
  for _, marker in ipairs(world:markers("connection")) do
    local ahead, aside = compass.split(self.mem.direction, cells.offset(self, marker.x, marker.y))
    if (ahead > 0 or ahead == 0 and aside ~= 0) and cells.clear_between(self, marker.x, marker.y) then
      goals[#goals + 1] = { x = marker.x, y = marker.y }
    end
  end
  return goals[1] and goals[self:random_int(1, #goals)]
end

---@param self skulk.Actor
local function patrol(self)
  local mem = self.mem
  mem.goal = mem.goal or choose_goal(self)
  if not mem.goal then
    face(self, compass[mem.direction].back)
    mem.goal = choose_goal(self)
    if not mem.goal then return end
  end
  local way = compass[mem.direction]
  local ahead, aside = compass.split(mem.direction, cells.offset(self, mem.goal.x, mem.goal.y))
  if not step(self, ahead > 0 and mem.direction or aside > 0 and way.right or way.left) then
    face(self, compass[mem.direction].back) -- it gives way, so that two never wait for each other
    mem.goal = nil
  elseif math.abs(ahead) + math.abs(aside) == 1 then
    mem.goal = nil
  end
end

---@param self skulk.Actor
local function stagger(self)
  local open = {}
  for _, direction in ipairs(compass.names) do
    if cells.free(self, direction) then open[#open + 1] = direction end
  end
  if open[1] then step(self, open[self:random_int(1, #open)]) end
end

---The nearest player that is within `notice` and in sight.
---@param self skulk.Actor
---@return skulk.Actor?
local function noticed(self)
  local x, y = self:position()
  local nearest, least = nil, math.huge
  for _, player in ipairs(world:tagged("player")) do
    local columns, rows = cells.offset(self, player:position())
    local distance = math.sqrt(columns * columns + rows * rows)
    if distance <= self.params.notice and distance < least and world:line_of_sight(x, y, player:position()) then
      nearest, least = player, distance
    end
  end
  return nearest
end

---@param self skulk.Actor
---@param player skulk.Actor
---@return string state
local function hunt(self, player)
  local columns, rows = cells.offset(self, player:position())
  local first, second = columns > 0 and "right" or "left", rows > 0 and "down" or "up"
  if math.abs(rows) > math.abs(columns) then first, second = second, first end
  if math.abs(columns) + math.abs(rows) <= 1 then
    face(self, first)
    self:emit("attack", player)
    return "attack"
  end
  if not step(self, first) and columns ~= 0 and rows ~= 0 then step(self, second) end
  return "chase"
end

---@param self skulk.Actor
local function take_turn(self)
  local mem, state = self.mem, self.state
  local player = noticed(self)
  if mem.stun > 0 then
    mem.stun = mem.stun - 1
  elseif mem.confuse > 0 then
    mem.confuse, mem.goal = mem.confuse - 1, nil
    stagger(self)
  elseif player then
    state, mem.goal = hunt(self, player), nil
  else
    state = "patrol"
    patrol(self)
  end
  return state ~= self.state and state or nil, player
end

---@type skulk.Definition
return {
  params = { direction = "right", notice = 4, radius = 6 },
  mem = { stun = 0, confuse = 0 }, -- turns left
  tags = { "enemy" },
  body = function(params)
    return { radius = params.radius, type = "kinematic", collides = { "wall", "player", "enemy" } }
  end,
  on = {
    turn = take_turn,
    stun = function(self, turns) self.mem.stun = math.max(self.mem.stun, turns or 1) end,
    confuse = function(self, turns) self.mem.confuse = math.max(self.mem.confuse, turns or 1) end,
  },
  initial = "patrol",
  states = {
    patrol = {
      enter = function(self)
        if not world:grid_size() then
          error("a patroller needs a grid; make one in the scene with world:grid { cell = 16, rows = { ... } }")
        end
        face(self, self.mem.direction or compass.check(self.params.direction, "direction"))
      end,
    },
    chase = {},
    attack = {},
  },
}
