-- The player. He walks barely faster than a zombie chases. He can run, but that is loud and tires him.
local buttons = require "skulk.buttons"
local cooldown = require "skulk.cooldown"
local health = require "skulk.health"

---@param self skulk.Actor
local function show_hearts(self)
  local points = self.mem.health
  world:show("hud.hearts", { icon = "heart", count = points.now, of = points.max, color = "red", at = "top_right" })
end

---@param self skulk.Actor
---@param change number
local function breathe(self, change)
  local mem = self.mem
  local breath = math.max(0, math.min(mem.breath + change, 1))
  if breath == mem.breath then return end
  mem.breath, mem.winded = breath, breath == 0 or mem.winded and breath < 0.3
  local bar = { text = "Breath", bar = breath, color = mem.winded and "red" or "teal", at = "top_right" }
  world:show("hud.stamina", breath < 1 and bar)
end

---@param self skulk.Actor
local function move(self)
  local params, x, y = self.params, self:position()
  local hurry = world:input("action2") > 0 and not self.mem.winded
  local running = buttons.walk(self, hurry and params.run_speed or params.speed) and hurry
  breathe(self, world:dt() / (running and -params.run_time or params.rest_time))
  if running and cooldown.use(self, "footfall", 0.35) then
    world:noise(x, y, params.footfall)
    self:emit("view.ring", { size = params.footfall, color = "gray" })
  end
  if world:input("action") > 0 and cooldown.use(self, "throw", 1.2) then
    world:spawn("stone", { x = x, y = y, params = { angle = self:facing() } })
  end
end

---A zombie only emits "attack", which is for the host. What a bite does is up to the game.
---@param self skulk.Actor
---@param zombie skulk.Actor
local function bitten(self, zombie)
  if zombie:paused() or health.damage(self, 1, zombie) == 0 then return end
  local away = zombie:angle_to(self)
  self:impulse(160 * math.cos(away), 160 * math.sin(away))
  zombie:pause(1)
  self:emit("view.burst", { color = "red" })
  self:emit("view.shake")
  show_hearts(self)
end

---@param self skulk.Actor
local function take_heart(self)
  if health.heal(self, 2) > 0 then self:emit("view.text", { text = "You take heart", color = "green" }) end
  show_hearts(self)
end

---@type skulk.Definition
return {
  params = { speed = 76, run_speed = 140, run_time = 3.5, rest_time = 5, footfall = 150 },
  mem = { health = health.new(6, { grace = 1.2, despawn = false }), breath = 1, winded = false },
  tags = { "player" },
  body = { radius = 8 },
  sensors = { skin = { radius = 9, tag = "enemy" } },
  initial = "walk",
  states = {
    walk = {
      on = { ["skin.stay"] = bitten, bell = take_heart, died = "dead", win = "safe" },
      run = function(self)
        show_hearts(self)
        while true do
          move(self)
          self:wait_tick()
        end
      end,
    },
    dead = {
      enter = function() world:broadcast("lose", "You have joined them") end,
      run = function(self)
        self:wait(2)
        self:despawn() -- and the crowd wanders off
      end,
    },
    safe = function(self) self:despawn() end,
  },
}
