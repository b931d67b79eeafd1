-- Wanders about where it spawned, and chases any player who comes near.

---@param self skulk.Actor
---@param noise { x: number, y: number }
local function investigate(self, noise)
  if self.params.hearing then return "walk", { x = noise.x, y = noise.y } end
end

---Chooses where to walk. Unless it can find its way round a wall, it stops short of one.
---@param self skulk.Actor
---@param place? { x: number, y: number } in place of a random point
local function choose_goal(self, place)
  local angle, distance = self:random(0, 2 * math.pi), self.params.roam * math.sqrt(self:random())
  local x, y = self:position()
  local dx = (place and place.x or self.home_x + distance * math.cos(angle)) - x
  local dy = (place and place.y or self.home_y + distance * math.sin(angle)) - y
  local length = math.sqrt(dx * dx + dy * dy)
  local share = (self.params.navigate or length == 0) and 1 or self:clearance(math.atan(dy, dx), length) / length
  self.mem.goal_x, self.mem.goal_y = x + dx * share, y + dy * share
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
      enter = choose_goal,
      run = function(self)
        local go = self.params.navigate and self.navigate_to or self.move_to
        go(self, self.mem.goal_x, self.mem.goal_y, self.params.speed) -- gives up if the way is blocked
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
          local another = self:sensed("senses")[1]
          return another and "chase" or "wait", another
        end,
      },
      run = function(self, player)
        local options = self.params.navigate and { navigate = true } or nil
        while true do
          local touching, why = self:pursue(player, self.params.chase_speed, options)
          if touching and self:timer_left("attack") == 0 then
            self:emit("attack", player)
            self:set_timer("attack", 1)
          elseif why == "no_path" then
            self:wait(0.5)
          end
        end
      end,
    },
  },
}
