-- The playing field, and the few things that several of the game's scripts do.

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

---Fires bullets in a fan about an angle. A spread of 2 pi / count makes a ring.
---@param from skulk.Actor
---@param angle number
---@param count integer
---@param spread number between neighbours
---@param speed number
function space.fire(from, angle, count, spread, speed)
  local x, y = from:position()
  for i = 1, count do
    world:spawn("bullet", { x = x, y = y, params = { angle = angle + spread * (i - (count + 1) / 2), speed = speed } })
  end
end

---@param from skulk.Actor
---@return number angle toward the pilot, or straight down if there is none
function space.aim(from)
  local pilot = world:find("pilot")
  return pilot and from:angle_to(pilot) or math.pi / 2
end

return space
