-- The numbers of the game, and the few things that several of its scripts do.
local health = require "skulk.health"

local rules = { cell = 32, columns = 25, rows = 13, gold = 90, lives = 10 }

-- Each road's corners, as column and row.
rules.roads = {
  north = { { 1, 3 }, { 8, 3 }, { 8, 10 }, { 14, 10 }, { 14, 3 }, { 20, 3 }, { 20, 7 }, { 24, 7 } },
  south = { { 1, 11 }, { 4, 11 }, { 4, 7 }, { 17, 7 }, { 17, 11 }, { 24, 11 }, { 24, 7 } },
}

rules.towers = {
  { name = "Gun", cost = 30, range = 84, reload = 0.4, damage = 4, color = "blue" },
  { name = "Frost", cost = 40, range = 68, reload = 1.2, damage = 2, freeze = 0.5, color = "teal" },
  { name = "Cannon", cost = 60, range = 116, reload = 1.5, damage = 14, splash = 30, color = "orange" },
}

rules.mobs = {
  { health = 16, speed = 55, bounty = 4, radius = 8, color = "purple" },
  { health = 12, speed = 100, bounty = 3, radius = 6, color = "yellow" },
  { health = 80, speed = 36, bounty = 10, radius = 12, color = "red" },
}

-- `mobs` is the order of kinds, which repeats. The two roads take turns.
rules.waves = {
  { count = 8, gap = 1.2, toughness = 1, mobs = { 1 } },
  { count = 14, gap = 0.8, toughness = 1.2, mobs = { 1, 1, 2 } },
  { count = 20, gap = 0.5, toughness = 1.5, mobs = { 2 } },
  { count = 18, gap = 0.8, toughness = 1.6, mobs = { 1, 1, 3 } },
  { count = 30, gap = 0.4, toughness = 2.1, mobs = { 1, 2, 1, 2, 3 } },
  { count = 36, gap = 0.4, toughness = 2.6, mobs = { 3, 1, 2 } },
}

function rules.show_score()
  world:show("hud.score", {
    { icon = "heart", count = world.mem.lives, of = rules.lives, color = "red", at = "top_right" },
    { icon = "coin", text = tostring(world.mem.gold), color = "yellow", at = "top_right" },
  })
end

---@param gold integer
function rules.earn(gold)
  world.mem.gold = world.mem.gold + gold
  rules.show_score()
end

---@param mob skulk.Actor
---@param damage number
function rules.hurt(mob, damage)
  local _, killed = health.damage(mob, damage)
  if not killed then return end
  local kind, x, y = rules.mobs[mob.mem.kind], mob:position()
  world:emit("view.burst", { x = x, y = y, color = kind.color })
  rules.earn(kind.bounty)
end

return rules
