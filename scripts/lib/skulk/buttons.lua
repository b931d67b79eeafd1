-- Turns inputs, which say what is held, into presses. What was held last time is kept in the actor's mem.

local FIRST_REPEAT, REPEAT = 0.25, 0.1 -- seconds

local FORGIVEN = 0.1 -- seconds by which a jump may come before its ground, or after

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

---For a walker: runs with left and right, jumps with up or action, and drops through a ledge with down. A jump is
---lower if it is let go early. It blocks only for the tick in which it drops.
---@param actor skulk.Actor
---@param speed number
---@param height number Of a full jump.
---@return boolean moving
function buttons.run(actor, speed, height)
  local pull = select(2, world:gravity()) * actor:gravity()
  local launch = math.sqrt(2 * math.abs(pull) * height) * (pull > 0 and -1 or 1)
  local x, vy = world:input("right") - world:input("left"), nil
  local up, action = buttons.pressed(actor, "up"), buttons.pressed(actor, "action")
  local held = actor.mem.buttons
  if up or action then actor:set_timer("buttons_jump", FORGIVEN) end
  if actor:grounded() then actor:set_timer("buttons_ground", FORGIVEN) end

  if actor:timer_left("buttons_jump") > 0 and actor:timer_left("buttons_ground") > 0 then
    actor:cancel_timer("buttons_jump")
    actor:cancel_timer("buttons_ground")
    vy, held.rising = launch, true
  elseif held.rising and not (held.up or held.action) then
    local _, rising = actor:velocity()
    vy, held.rising = rising / launch > 0 and rising / 2 or nil, false
  end
  actor:set_velocity(x * speed, vy)
  if x ~= 0 then actor:face(x < 0 and math.pi or 0) end

  if buttons.pressed(actor, "down") and actor:grounded() then
    actor:cancel_timer("buttons_ground")
    actor:race(actor.drop, actor.wait_tick)
  end
  return x ~= 0
end

return buttons
