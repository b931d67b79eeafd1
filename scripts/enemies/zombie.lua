-- Wanders about where it spawned, and chases any player who comes near.

---@param self skulk.Actor
---@param noise { x: number, y: number }
local function investigate(self, noise)
  if self.params.hearing then return "walk", { x = noise.x, y = noise.y } end
end

---@param self skulk.Actor
---@return number x
---@return number y
local function near_home(self)
  local angle, distance = self:random(0, 2 * math.pi), self.params.roam * math.sqrt(self:random())
  return self.home_x + distance * math.cos(angle), self.home_y + distance * math.sin(angle)
end

---The point itself, or as far toward it as the zombie can go in a straight line.
---@param self skulk.Actor
---@param to_x number
---@param to_y number
---@return number x
---@return number y
local function short_of_walls(self, to_x, to_y)
  local x, y = self:position()
  local dx, dy = to_x - x, to_y - y
  local length = math.sqrt(dx * dx + dy * dy)
  local share = length == 0 and 1 or self:clearance(math.atan(dy, dx), length) / length
  return x + dx * share, y + dy * share
end

---The nearest player whom it senses, leaving out those for whom `except` is true.
---@param self skulk.Actor
---@param except table<integer, boolean> by id
---@return skulk.Actor?
local function nearest_player(self, except)
  local nearest, least = nil, math.huge
  for _, player in ipairs(self:sensed("senses")) do
    local distance = self:distance_to(player)
    if distance < least and not except[player.id] then nearest, least = player, distance end
  end
  return nearest
end

---When it cannot reach a player: the nearest that it has not tried yet. Having tried them all, it begins again.
---@param self skulk.Actor
---@param player skulk.Actor
---@return skulk.Actor?
local function another_player(self, player)
  if not self:sensed("senses")[2] then return end
  local tried = self.mem.tried or {}
  tried[player.id] = true
  local another = nearest_player(self, tried)
  self.mem.tried = another and tried
  return another or nearest_player(self, {})
end

local alert = { ["senses.stay"] = "chase", noise = investigate }

---@type skulk.Definition
return {
  params = {
    speed = 40,
    chase_speed = 60,
    roam = 96,
    sense_radius = 96,
    wait_time = 5,
    radius = 8,
    sight = false, -- walls hide a player
    grace = 0, -- seconds for which it keeps after a player that it has lost
    hearing = false, -- it goes to see what made a noise
    navigate = false, -- it finds its way round walls
  },
  tags = { "enemy" },
  body = function(params) return { radius = params.radius } end,
  sensors = function(params)
    return { senses = { radius = params.sense_radius, tag = "player", sight = params.sight, grace = params.grace } }
  end,
  initial = "walk",
  states = {
    walk = {
      on = alert,
      run = function(self, noise)
        local x, y = near_home(self)
        if noise then x, y = noise.x, noise.y end
        if self.params.navigate then
          self:navigate_to(x, y, self.params.speed)
        else
          x, y = short_of_walls(self, x, y)
          self:move_to(x, y, self.params.speed) -- gives up if a body is in the way
        end
        return "wait"
      end,
    },

    wait = {
      on = alert,
      run = function(self)
        self:wait(self.params.wait_time, "wait")
        return "walk"
      end,
    },

    chase = {
      on = {
        ["senses.exit"] = function(self, player)
          if player ~= self.arg then return end
          self.mem.tried = nil
          local another = nearest_player(self, {})
          return another and "chase" or "wait", another
        end,
      },
      run = function(self, player)
        local options = self.params.navigate and { navigate = true, nearest = true } or nil
        while true do
          local touching, why = self:pursue(player, self.params.chase_speed, options)
          if touching and self:timer_left("attack") == 0 and self:time_scale() > 0 then
            self:emit("attack", player)
            self:set_timer("attack", 1 / self:time_scale())
          elseif why == "blocked" or why == "no_path" then
            if why == "no_path" then self:wait(0.5) end
            local another = another_player(self, player)
            if another and another ~= player then return "chase", another end
          end
        end
      end,
    },
  },
}
