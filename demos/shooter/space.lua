-- The playing field, and the few things that several of the game's scripts do.
local bullets = require "skulk.bullets"

local space = { left = -300, right = 300, top = 0, bottom = 560, lives = 5 }

function space.show_score()
  world:show("hud.score", {
    { text = "Score " .. world.mem.score },
    { icon = "ship", count = world.mem.lives, of = space.lives, color = "blue", at = "top_right" },
  })
end

---@param actor skulk.Actor
---@param points integer
function space.destroy(actor, points)
  local x, y = actor:position()
  world:emit("view.burst", { x = x, y = y, size = actor:size() * 1.5, color = "orange" })
  world:emit("view.text", { x = x, y = y, text = "+" .. points, size = 11 })
  world.mem.score = world.mem.score + points
  space.show_score()
  actor:despawn()
end

---Fires a bullet at the pilot, if there still is one.
---@param from skulk.Actor
---@param speed number
function space.fire_at_pilot(from, speed)
  local pilot = world:find("pilot")
  if pilot then bullets.aimed(from, pilot, { type = "bullet", speed = speed }) end
end

return space
