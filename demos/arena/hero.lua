-- The player. Nothing hurts him in a roll, and frost slows him.
local blows = require "blows"
local buttons = require "skulk.buttons"
local cooldown = require "skulk.cooldown"
local floor = require "floor"
local health = require "skulk.health"

local dodge = health.defence("dodge", function(self, amount) return self:in_state("roll") and 0 or amount end)

---@param self skulk.Actor
local function show_hearts(self)
  world:show("hud", { icon = "heart", count = self.mem.health.now, of = self.mem.health.max, color = "red" })
end

---Turns him to the nearest enemy in reach, so that keys with eight directions can aim.
---@param self skulk.Actor
local function aim(self)
  local x, y = self:position()
  local enemy = world:near(x, y, 44, "enemy")[1]
  if enemy then self:face(self:angle_to(enemy)) end
end

---@type skulk.Definition
return {
  params = { speed = 140 },
  mem = { health = health.new(8, { grace = 1, defence = dodge, despawn = false }) },
  tags = { "player" },
  body = { radius = 9 },
  sensors = { sword = { radius = 20, offset = { 18, 0 }, turns = true, tag = "enemy", enabled = false } },
  on = {
    struck = blows.take,
    shot = function(self) if not self:in_state("roll") then self:set_time_scale("frost", 0.6, 2) end end,
    healed = show_hearts,
    hurt = function(self)
      show_hearts(self)
      self:emit("view.shake")
      self:emit("view.tint", { color = "red" })
    end,
    died = "dead",
  },
  initial = "walk",
  states = {
    walk = {
      enter = show_hearts,
      run = function(self)
        while true do
          buttons.walk(self, self.params.speed)
          if world:input("action2") > 0 and cooldown.use(self, "roll", 0.8) then return "roll" end
          if world:input("action") > 0 and cooldown.use(self, "slash", 0.45) then return "slash" end
          self:wait_tick()
        end
      end,
    },
    slash = function(self)
      aim(self)
      self:telegraph { radius = 38, angle = 1.6, color = "white" }
      self:emit("view.sound", "art/slash.wav")
      self:strike("sword", 0.15, { damage = 1, push = 260 })
      return "walk"
    end,
    roll = function(self)
      local x, y = floor.ahead(self, 200)
      self:move_to(x, y, 330, { timeout = 0.28 })
      return "walk"
    end,
    dead = {
      on = { ["*"] = false },
      enter = function(self)
        show_hearts(self)
        self:set_solid(false)
        self:remove_tag("player")
        world:broadcast("lose", "The Warden stands")
      end,
    },
  },
}
