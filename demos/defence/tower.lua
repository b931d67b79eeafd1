-- A tower sleeps until a mob is in range, then shoots the one that has come farthest.
local rules = require "rules"

---@param self skulk.Actor
local function shoot(self)
  local kind, target = rules.towers[self.params.kind], nil
  local in_range = self:sensed("range")
  for _, mob in ipairs(in_range) do
    if not target or mob:progress() > target:progress() then target = mob end
  end
  if not target then return end

  local x, y = target:position()
  local victims = { target }
  self:face(self:angle_to(target))
  if kind.freeze then
    victims = in_range
    self:emit("view.ring", { size = kind.range, color = kind.color })
  else
    self:emit("view.beam", { to_x = x, to_y = y, color = kind.color, size = kind.splash and 3 or 1.5 })
  end
  if kind.splash then
    victims = world:near(x, y, kind.splash, "enemy")
    world:emit("view.ring", { x = x, y = y, size = kind.splash, color = kind.color })
  end
  for _, mob in ipairs(victims) do
    if kind.freeze then mob:pause(kind.freeze) end
    rules.hurt(mob, kind.damage)
  end
end

---@type skulk.Definition
return {
  params = { kind = 1 },
  tags = { "tower" },
  body = { radius = 12, type = "static" },
  sensors = function(params) return { range = { radius = rules.towers[params.kind].range, tag = "enemy" } } end,
  initial = "watch",
  states = {
    watch = { on = { ["range.stay"] = function(self) return not self:paused() and "reload" end } },
    reload = {
      enter = shoot,
      run = function(self)
        self:wait(rules.towers[self.params.kind].reload, "reload")
        return "watch"
      end,
    },
  },
}
