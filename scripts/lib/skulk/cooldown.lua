-- Things that may be done only so often. Each is the actor's timer of the same name.
--
--   if cooldown.use(self, "spit", 2) then spit(self) end

local cooldown = {}

---@param actor skulk.Actor
---@param name string
---@return boolean
function cooldown.ready(actor, name)
  return actor:timer_left(name) == 0
end

---If it is ready, starts it and gives true.
---@param actor skulk.Actor
---@param name string
---@param seconds number
---@return boolean
function cooldown.use(actor, name, seconds)
  if not cooldown.ready(actor, name) then return false end
  actor:set_timer(name, seconds)
  return true
end

---Blocks until it is ready, and then starts it.
---@param self skulk.Actor
---@param name string
---@param seconds number
function cooldown.wait(self, name, seconds)
  while not cooldown.use(self, name, seconds) do
    self:wait(self:timer_left(name))
  end
end

return cooldown
