-- Sends the waves, and says who has won.
local health = require "skulk.health"
local rules = require "rules"

local ROADS = { "north", "south" }

---@param self skulk.Actor
---@param detail string
local function show_wave(self, detail)
  world:show("hud.wave", { text = ("Wave %d of %d%s"):format(self.mem.wave, #rules.waves, detail), at = "top" })
end

---@param self skulk.Actor
local function send_mob(self)
  local wave, sent = rules.waves[self.mem.wave], self.mem.sent
  local kind, road = wave.mobs[sent % #wave.mobs + 1], ROADS[sent % #ROADS + 1]
  local stats, start = rules.mobs[kind], world:markers(road)[1]
  local params = { route = road, speed = stats.speed, radius = stats.radius }
  local mob = world:spawn("route_mob", { x = start.x, y = start.y, params = params })
  -- A route_mob knows nothing of kinds or health, so the game adds them to its mem.
  mob.mem.kind, mob.mem.health = kind, health.new(stats.health * wave.toughness)
  mob:show("variant", kind)
  self.mem.sent = sent + 1
end

---@param text string
---@param color string
---@return skulk.State
local function ending(text, color)
  return {
    on = { overrun = false },
    enter = function(self)
      self:emit(self.state)
      world:broadcast("game_over")
      world:show("banner", { text = text, detail = "Press R to play again", color = color })
    end,
  }
end

---@type skulk.Definition
return {
  mem = { wave = 0 },
  on = { overrun = "lost" },
  initial = "prepare",
  states = {
    prepare = {
      on = { hurry = "attack" },
      enter = function(self) self.mem.wave = self.mem.wave + 1 end,
      run = function(self)
        for seconds = self.mem.wave == 1 and 15 or 8, 1, -1 do
          show_wave(self, (" in %d s: keep them from the flag"):format(seconds))
          self:wait(1)
        end
        return "attack"
      end,
    },

    attack = {
      enter = function(self) self.mem.sent = 0 end, -- in mem, so that tuning this wave does not send it twice
      run = function(self)
        show_wave(self, "")
        local wave = rules.waves[self.mem.wave]
        while self.mem.sent < wave.count do
          self:wait(wave.gap, "gap")
          send_mob(self)
        end
        repeat self:wait(0.25) until #world:tagged("enemy") == 0
        if world.mem.lives == 0 then return "lost" end
        return self.mem.wave == #rules.waves and "won" or "prepare"
      end,
    },

    won = ending("The flag stands", "green"),
    lost = ending("Overrun", "red"),
  },
}
