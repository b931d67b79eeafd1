-- The player. He is caught if a guard touches him, or if guards see too much of him.
local buttons = require "skulk.buttons"

---@param self skulk.Actor
local function show_status(self)
  local mem, params = self.mem, self.params
  local keys_left = #world:tagged("key")
  local goal = mem.crown and "Get out by the way you came in"
    or keys_left > 0 and "Find both keys. Curtains hide you, and guards cannot pass them"
    or "The throne room is open: take the crown"
  world:show("hud", {
    { text = goal, at = "top" },
    { icon = "heart", count = params.lives - mem.caught, of = params.lives, color = "red", at = "top_right" },
    { icon = "disc", count = params.bombs - mem.thrown, of = params.bombs, color = "silver", at = "top_right" },
    { icon = "key", count = mem.keys, of = mem.keys + keys_left, color = "yellow", at = "top_right" },
  })
end

---@param self skulk.Actor
---@param change number
local function raise_alarm(self, change)
  local alarm = math.max(0, math.min(self.mem.alarm + change, 1))
  if alarm == self.mem.alarm then return end
  self.mem.alarm = alarm
  world:show("hud.alarm", alarm > 0 and { text = "Alarm", bar = alarm, color = "red", at = "top" })
end

---@return boolean
local function seen()
  for _, guard in ipairs(world:tagged("enemy")) do
    if guard.state ~= "dormant" and guard:sensed("eyes")[1] then return true end
  end
  return false
end

---@param self skulk.Actor
local function throw_smoke(self)
  if self.mem.thrown == self.params.bombs then return self:emit("view.text", "No smoke left") end
  local x, y = self:position()
  world:spawn("smoke", { x = x, y = y })
  self.mem.thrown = self.mem.thrown + 1
  show_status(self)
end

---@param self skulk.Actor
---@param loot skulk.Actor
local function take(self, loot)
  self:emit("view.burst", { color = "yellow" })
  loot:despawn()
  if loot.type == "key" then
    self.mem.keys = self.mem.keys + 1
    if not world:tagged("key")[1] then world:broadcast("unlock") end
  else
    self.mem.crown = true
    self:emit("view.text", { text = "Stop, thief!", color = "red" })
    for _, post in ipairs(world:markers("reserve")) do
      world:spawn("guard", { x = post.x, y = post.y, params = { direction = post.direction, speed = 48 } })
    end
  end
  self.mem.thrown = math.max(0, self.mem.thrown - 1)
  show_status(self)
end

---Notes the last doorway that he stood in, which is where he starts again.
---@param self skulk.Actor
---@param doorway skulk.Actor
local function pass(self, doorway)
  self.mem.safe_x, self.mem.safe_y = doorway:position()
  if doorway.name == "gate" and self.mem.crown then return "escaped" end
end

---@type skulk.Definition
return {
  params = { speed = 84, lives = 3, bombs = 3, alarm_time = 1, calm_time = 6 },
  mem = { caught = 0, thrown = 0, keys = 0, crown = false, alarm = 0 },
  tags = { "player" },
  body = { radius = 7 },
  sensors = {
    collar = { radius = 8, tag = "enemy", sight = true },
    hands = { radius = 10, tag = "loot" },
    feet = { radius = 12, tag = "doorway" },
  },
  initial = "sneak",
  states = {
    sneak = {
      on = {
        ["collar.stay"] = function(_, guard) return not guard:paused() and "caught", guard end,
        ["hands.enter"] = take,
        ["feet.enter"] = pass,
      },
      run = function(self)
        show_status(self)
        while self.mem.alarm < 1 do
          buttons.walk(self, self.params.speed)
          if buttons.pressed(self, "action") then throw_smoke(self) end
          raise_alarm(self, world:dt() / (seen() and self.params.alarm_time or -self.params.calm_time))
          self:wait_tick()
        end
        return "caught"
      end,
    },

    caught = {
      enter = function(self)
        self.mem.caught = self.mem.caught + 1
        self:emit("view.text", { text = "Caught!", color = "red" })
        self:emit("view.shake")
        show_status(self)
      end,
      run = function(self)
        self:wait(1)
        raise_alarm(self, -1)
        if self.mem.caught == self.params.lives then return world:broadcast("lose", "Thrown in the dungeon") end
        self:teleport(self.mem.safe_x or self.home_x, self.mem.safe_y or self.home_y)
        return "recover"
      end,
    },

    -- What his sensors say is a tick old, so the guard who caught him would do so again.
    recover = function(self)
      self:wait(0.2)
      return "sneak"
    end,

    escaped = { enter = function() world:broadcast("win", "The crown is yours") end },
  },
}
