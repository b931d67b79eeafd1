-- A soldier who marches in four directions, looks before he turns, and charges at any player he sees.
local compass = require "skulk.compass"

local PATTERN = { "right", "right", "left", "left" }
local ROOM = 2.5 -- a way is walled off if he cannot go this many radii along it
local HEAD_ON = -0.5 -- a bump that opposes him less than this is only a scrape

---@param self skulk.Actor
---@param bumped boolean? whether something stopped him, which may be a body and not a wall
---@return skulk.DirectionName
local function choose_way(self, bumped)
  local mem, room = self.mem, ROOM * self.params.radius
  local side = self.params.turns == "random" and (self:random() < 0.5 and "left" or "right")
    or PATTERN[mem.turns % #PATTERN + 1]
  mem.turns = mem.turns + 1

  local way = compass[mem.direction]
  for _, name in ipairs { way[side], compass[way[side]].back, not bumped and mem.direction or nil } do
    if self:clearance(compass[name].angle, room) >= room then return name end
  end
  return way.back
end

---@param self skulk.Actor
---@param speed number
---@param seconds number
local function go_straight(self, speed, seconds)
  local way = compass[self.mem.direction]
  self:face(way.angle)
  self:set_velocity(way.x * speed, way.y * speed)
  self:wait(seconds, "leg")
  return "look"
end

---@param self skulk.Actor
---@param bump skulk.Bump
local function stop_if_head_on(self, bump)
  if compass.split(self.mem.direction, bump.nx, bump.ny) > HEAD_ON then return end
  local can_strike = not self:paused() and self:time_scale() > 0
  if can_strike and bump.other and bump.other:has_tag("player") then self:emit("attack", bump.other) end
  return "look", true
end

---@type skulk.Definition
return {
  params = {
    speed = 36,
    charge_speed = 48,
    leg_time = 3,
    charge_time = 4,
    look_time = 0.5,
    turns = "pattern", -- or "random"
    direction = "down",
    sight_range = 128,
    sight_angle = math.rad(70),
    area = false, -- a zone's name: he is awake only while a player is in it
    radius = 8,
  },
  mem = { turns = 0 },
  tags = { "enemy" },
  body = function(params) return { radius = params.radius } end,
  sensors = function(params)
    return { eyes = { radius = params.sight_range, angle = params.sight_angle, sight = true, tag = "player" } }
  end,
  on = {
    zone = function(self, zone)
      for _, other in ipairs(zone:sensed("inside")) do
        if other:has_tag("player") then return self.state == "dormant" and "march" or nil end
      end
      return self.state ~= "dormant" and "dormant" or nil
    end,
  },
  initial = "dormant",
  states = {
    dormant = {
      enter = function(self)
        local params = self.params
        if params.turns ~= "pattern" and params.turns ~= "random" then
          error(('turns must be "pattern" or "random", not %s'):format(params.turns))
        end
        self.mem.direction = self.mem.direction or compass.check(params.direction, "direction")
        self:face(compass[self.mem.direction].angle)
        if not params.area then return end
        local zone = world:find(params.area)
        if not zone or zone.type ~= "skulk.zone" then
          error(("unknown area '%s'; make a zone of that name with world:zone"):format(params.area))
        end
        zone:send("watch", self)
      end,
      run = function(self) return not self.params.area and "march" or nil end,
    },

    march = {
      on = { bump = stop_if_head_on, ["eyes.stay"] = "charge" },
      run = function(self) return go_straight(self, self.params.speed, self.params.leg_time) end,
    },

    look = {
      on = {
        -- News from his eyes is a tick old, so the first is of where he looked before.
        ["eyes.stay"] = function(self, player) return world:tick() > self.since and "charge" or nil, player end,
      },
      enter = function(self, bumped)
        self.mem.direction = choose_way(self, bumped)
        self:look(compass[self.mem.direction].angle)
      end,
      run = function(self)
        self:wait(self.params.look_time, "look")
        return "march"
      end,
      exit = function(self) self:look() end,
    },

    charge = {
      on = { bump = stop_if_head_on },
      enter = function(self, player) self:emit("alert", player) end,
      run = function(self) return go_straight(self, self.params.charge_speed, self.params.charge_time) end,
    },
  },
}
