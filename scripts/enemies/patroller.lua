-- A roguelike monster. On each "turn" it does one thing: it tours the rooms, chases a player, or attacks.
local cells = require "skulk.cells"
local compass = require "skulk.compass"

local BAFFLED_TURNS = 3 -- for which it does not look again, having found no way round
local MOST_DEEDS = 4 -- in one turn, however it is hasted
local NOBODY = {} -- so that a quiet turn makes no garbage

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

---The players that are within `notice` and in sight, with the nearest first.
---@param self skulk.Actor
---@return skulk.Actor[]
local function noticed(self)
  local x, y = self:position()
  local players, least = NOBODY, math.huge
  for _, player in ipairs(world:tagged("player")) do
    local columns, rows = cells.offset(self, player:position())
    local distance = math.sqrt(columns * columns + rows * rows)
    if distance <= self.params.notice and world:line_of_sight(x, y, player:position()) then
      if players == NOBODY then players = {} end
      table.insert(players, distance < least and 1 or #players + 1, player)
      least = math.min(least, distance)
    end
  end
  return players
end

---Takes the next step of its way round something, which holds while its player stays put, in sight or not.
---@param self skulk.Actor
---@return skulk.Actor? player
local function follow_detour(self)
  local detour = self.mem.detour
  if not detour or not detour.player:alive() or not detour.path[1] then return end
  local column, row = cells.of(detour.player)
  if column == detour.column and row == detour.row and step(self, table.remove(detour.path, 1)) then
    return detour.player
  end
end

---Sets out round what is in the way, for whichever of the players it can reach first.
---@param self skulk.Actor
---@param players skulk.Actor[]
---@return skulk.Actor? player
local function begin_detour(self, players)
  local mem = self.mem
  mem.detour = nil
  if (mem.baffled or 0) > 0 then
    mem.baffled = mem.baffled - 1
    return
  end
  local path, player = cells.path(self, players)
  mem.baffled = not player and BAFFLED_TURNS or nil
  if not player then return end
  local column, row = cells.of(player)
  mem.detour = { player = player, column = column, row = row, path = path }
  return follow_detour(self)
end

---@param self skulk.Actor
---@param players skulk.Actor[]
---@return string state
---@return skulk.Actor player
local function hunt(self, players)
  local nearest = players[1]
  local columns, rows = cells.offset(self, nearest:position())
  local first, second = columns > 0 and "right" or "left", rows > 0 and "down" or "up"
  if math.abs(rows) > math.abs(columns) then first, second = second, first end
  if math.abs(columns) + math.abs(rows) <= 1 then
    self.mem.detour = nil
    face(self, first)
    self:emit("attack", nearest)
    return "attack", nearest
  end
  -- On a detour, a step straight at him would only undo the last.
  if not self.mem.detour and (step(self, first) or columns ~= 0 and rows ~= 0 and step(self, second)) then
    return "chase", nearest
  end
  return "chase", follow_detour(self) or begin_detour(self, players) or nearest
end

---@param self skulk.Actor
---@param state string?
---@return string? state
---@return skulk.Actor? player
local function act(self, state)
  local mem, player = self.mem, nil
  if mem.stun > 0 then
    mem.stun = mem.stun - 1
  elseif mem.confuse > 0 then
    mem.confuse, mem.goal, mem.detour = mem.confuse - 1, nil, nil
    stagger(self)
  else
    local players = noticed(self)
    if players[1] then
      mem.goal = nil
      state, player = hunt(self, players)
    elseif not (mem.detour and follow_detour(self)) then
      state, mem.detour = "patrol", nil
      patrol(self)
    end
  end
  return state, player
end

---At a time scale of a half it acts in every other turn, and at 2 twice in each.
---@param self skulk.Actor
local function take_turn(self)
  if self:paused() then return end
  local state, player = self.state, nil
  local earned = (self.mem.earned or 0) + self:time_scale()
  local deeds = math.floor(earned + 1e-9)
  self.mem.earned = earned - deeds > 1e-9 and earned - deeds or nil
  for _ = 1, math.min(deeds, MOST_DEEDS) do state, player = act(self, state) end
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
