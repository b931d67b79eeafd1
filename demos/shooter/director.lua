-- Sends ships and rocks, then the boss, and says who has won.
local space = require "space"

local BEAT, BEATS = 0.5, 70 -- the flight to the boss

---@param self skulk.Actor
local function send_hazards(self)
  local beat, left, right, y = self.mem.beat, space.left + 20, space.right - 20, space.top - 30
  if beat % 2 == 0 then
    world:spawn("rock", { x = self:random(left, right), y = y, params = { radius = self:random(10, 24) } })
  end
  if beat % 3 == 0 or beat > BEATS / 2 and beat % 3 == 1 then
    local params = { speed = 110, min_x = left, max_x = right, evade = beat % 4 == 0 and 220 or 0 }
    world:spawn("ship", { x = self:random(left, right), y = y, params = params, tags = { "hazard", "target" } })
  end
end

---A bundled ship only flies, so the game pulls its trigger.
---@param self skulk.Actor
local function fire_ships(self)
  for _, ship in ipairs(world:tagged("enemy")) do
    local _, y = ship:position()
    if y > space.top and y < space.bottom / 2 and not ship:paused() and self:random() < 0.35 then
      space.fire_at_pilot(ship, 190)
    end
  end
end

---@param self skulk.Actor
local function allow_restart(self)
  self:every(0, function()
    if world:input("restart") > 0 then world:emit("play.restart") end
  end)
end

---@param text string
---@param color string
---@return skulk.State
local function ending(text, color)
  return {
    on = { pilot_down = false, boss_down = false },
    enter = function(self)
      self:emit(self.state)
      world:show("banner", { text = text, detail = "Press R to play again", color = color })
    end,
    run = allow_restart,
  }
end

---@type skulk.Definition
return {
  mem = { beat = 0 }, -- so that tuning the flight does not send the pilot back to its start
  on = { pilot_down = "lost", boss_down = "won" },
  initial = "flight",
  states = {
    flight = function(self)
      allow_restart(self)
      while self.mem.beat < BEATS or #world:tagged("enemy") > 0 do
        local bar = math.min(1, self.mem.beat / BEATS)
        world:show("hud.boss", { text = "Reach the mothership", bar = bar, color = "teal", at = "top" })
        self:wait(BEAT, "beat")
        if self.mem.beat < BEATS then send_hazards(self) end
        fire_ships(self)
        self.mem.beat = self.mem.beat + 1
      end
      return "boss"
    end,

    boss = {
      enter = function() world:spawn("boss", { name = "boss", x = 0, y = space.top - 55 }) end,
      run = allow_restart,
    },

    won = ending("The mothership is down", "green"),
    lost = ending("Shot down", "red"),
  },
}
