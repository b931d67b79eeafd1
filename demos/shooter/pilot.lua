-- The player's ship. Only its middle can be hit, and a hit shields it for a moment and clears the air round it.
local space = require "space"

local MARGIN, BLAST = 16, 130

---@param input number
---@param at number
---@param low number
---@param high number
---@return number input or 0, if it pushes over the edge
local function inside(input, at, low, high)
  return (input < 0 and at <= low + MARGIN or input > 0 and at >= high - MARGIN) and 0 or input
end

---@param self skulk.Actor
---@return number sideways from -1 to 1
local function steer(self)
  local x, y = self:position()
  local dx = inside(world:input("right") - world:input("left"), x, space.left, space.right)
  local dy = inside(world:input("down") - world:input("up"), y, space.top, space.bottom)
  local speed = self.params.speed / math.max(1, math.sqrt(dx * dx + dy * dy))
  self:set_velocity(dx * speed, dy * speed)
  return dx
end

---@param self skulk.Actor
local function fire_if_asked(self)
  if world:input("action") <= 0 or self:timer_left("gun") > 0 then return end
  local x, y = self:position()
  world:spawn("shot", { x = x, y = y - 14 })
  self:set_timer("gun", self.params.reload)
end

---@param self skulk.Actor
local function take_hit(self)
  if self:timer_left("shield") > 0 then return end
  local x, y = self:position()
  world:emit("view.burst", { x = x, y = y, size = 50, color = "blue" })
  world:emit("view.shake", { x = x, y = y })
  world:emit("view.ring", { x = x, y = y, size = BLAST, color = "blue" })
  world:clear_bullets { x = x, y = y, radius = BLAST }
  world.mem.lives = world.mem.lives - 1
  space.show_score()
  self:set_timer("shield", self.params.shield)
  if world.mem.lives > 0 then return end
  world:broadcast("pilot_down")
  self:despawn()
end

---@type skulk.Definition
return {
  params = { speed = 230, reload = 0.15, shield = 2 },
  tags = { "player" },
  body = { radius = 5, type = "kinematic", solid = false },
  sensors = { hull = { radius = 5, tag = "hazard" } },
  initial = "fly",
  states = {
    fly = {
      on = { ["hull.stay"] = take_hit, shot = take_hit },
      run = function(self)
        self:face(-math.pi / 2)
        local bank = 0
        while true do
          bank = bank + (0.6 * steer(self) - bank) * math.min(1, 12 * world:dt())
          self:show("bank", bank)
          self:show("alpha", self:timer_left("shield") % 0.2 > 0.1 and 0.3 or 1)
          fire_if_asked(self)
          self:wait_tick()
        end
      end,
    },
  },
}
