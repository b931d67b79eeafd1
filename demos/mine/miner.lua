-- The player.
local buttons = require "skulk.buttons"
local health = require "skulk.health"

---@param self skulk.Actor
local function show_hud(self)
  local points = self.mem.health
  world:show("hud.hearts", { icon = "heart", count = points.now, of = points.max, color = "red", at = "top_right" })
  world:show("hud.gems", { icon = "diamond", count = self.mem.gems, of = self.mem.gems + #world:tagged("gem"),
    color = "teal", at = "top_right" })
end

---@param self skulk.Actor
---@param prize skulk.Actor
local function take(self, prize)
  if prize.type == "gem" then
    prize:despawn()
    self:emit("gem")
    self.mem.gems = self.mem.gems + 1
    show_hud(self)
  elseif #world:tagged("gem") == 0 then
    world:broadcast("win", "Out with the gems")
  end
end

---@param self skulk.Actor
---@param landing skulk.Bump
local function stomp(self, landing)
  if not (landing.other and landing.other:has_tag("enemy")) then return end
  landing.other:send("stomped")
  self:emit("stomp")
  self:set_timer("stomping", 0.2)
  self:impulse(0, -260)
end

---@param self skulk.Actor
---@param foe skulk.Actor
---@return string? state
local function suffer(self, foe)
  local x, y = self:position()
  local foe_x, foe_y = foe:position()
  local is_above = foe.type ~= "bat" and y < foe_y - 10 and not self:grounded()
  if is_above or self:timer_left("stomping") > 0 or health.damage(self, 1, foe) == 0 then return end
  self:emit("ouch")
  self:set_velocity(0, nil)
  self:impulse(x < foe_x and -110 or 110, -200)
  return "reel"
end

---@type skulk.Definition
return {
  params = { speed = 110, jump = 56 },
  mem = { health = health.new(5, { grace = 1.5, despawn = false }), gems = 0 },
  tags = { "player" },
  body = function(params) return { w = 12, h = 16, walker = { jump = params.jump } } end,
  sensors = { hands = { w = 12, h = 16, tag = "prize" }, skin = { w = 14, h = 18, tag = "harmful" } },
  on = { hurt = show_hud, died = "dead" },
  initial = "run",
  states = {
    run = {
      on = { ["hands.enter"] = take, ["skin.stay"] = suffer, land = stomp, win = "safe" },
      run = function(self)
        show_hud(self)
        while true do
          buttons.run(self, self.params.speed, self.params.jump)
          local stood = self:grounded()
          self:show("animation", not stood and "jump" or nil)
          self:wait_tick()
          if stood and not self:grounded() and select(2, self:velocity()) < 0 then self:emit("jump") end
        end
      end,
      exit = function(self) self:show("animation", nil) end,
    },
    reel = function(self)
      self:await("land", 1)
      return "run"
    end,
    dead = function(self)
      show_hud(self)
      world:broadcast("lose", "Lost in the mine")
    end,
    safe = {},
  },
}
