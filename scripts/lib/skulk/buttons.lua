-- Turns inputs, which say what is held, into presses. What was held last time is kept in the actor's mem.

local FIRST_REPEAT, REPEAT = 0.25, 0.1 -- seconds

local buttons = {}

---Whether an input has gone down since this actor last asked.
---@param actor skulk.Actor
---@param name string
---@return boolean
function buttons.pressed(actor, name)
  local held = actor.mem.buttons or {}
  local was_down = held[name]
  actor.mem.buttons, held[name] = held, world:input(name) > 0.5
  return held[name] and not was_down
end

---True on a press, and again and again while the input is held, as a key repeats in a text editor.
---@param actor skulk.Actor
---@param name string
---@return boolean
function buttons.repeated(actor, name)
  local fresh, timer = buttons.pressed(actor, name), "buttons_" .. name
  if not actor.mem.buttons[name] or not fresh and actor:timer_left(timer) > 0 then return false end
  actor:set_timer(timer, fresh and FIRST_REPEAT or REPEAT)
  return true
end

---Moves and turns an actor as the inputs left, right, up and down say, no faster on a diagonal.
---@param actor skulk.Actor
---@param speed number
---@return boolean moving
function buttons.walk(actor, speed)
  local x, y = world:input("right") - world:input("left"), world:input("down") - world:input("up")
  local scale, moving = speed / math.max(1, math.sqrt(x * x + y * y)), x ~= 0 or y ~= 0
  actor:set_velocity(x * scale, y * scale)
  if moving then actor:face(math.atan(y, x)) end
  return moving
end

return buttons
