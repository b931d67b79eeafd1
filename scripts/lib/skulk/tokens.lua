-- Attack tokens, which limit how many do something at once.
--
--   local _ <close> = tokens.take(self, "melee", 2)
--
-- A token is held by a task of its taker's state. Whatever ends that state's tasks so frees it, with no code run.

---@class skulk.Token
---@field name string
---@field task skulk.Handle
local Token = {}
Token.__index = Token

---Those who wait ask in every tick, so one who has stopped or is held up keeps nobody waiting.
---@class skulk.TokenPool
---@field holders skulk.Handle[]
---@field tick integer in which it was last asked for a token
---@field oldest number the lowest ticket that was refused in that tick
---@field due number the same for the tick before

local tokens = {}

---@type table<string, skulk.TokenPool>
local pools = {}
local last_ticket = 0

---@param call string
---@param self any
---@param name any
---@param limit any
local function check(call, self, name, limit)
  if type(self) ~= "userdata" or type(name) ~= "string" then
    error(('tokens.%s: give the actor and a name, as in tokens.%s(self, "melee", 2)'):format(call, call), 3)
  end
  if type(limit) ~= "number" or limit < 0 or limit % 1 ~= 0 then
    error(("tokens.%s: the limit must be a whole number of 0 or more, not %s"):format(call, limit), 3)
  end
end

---@param pool skulk.TokenPool
---@return integer
local function count_holders(pool)
  local holders = pool.holders
  for i = #holders, 1, -1 do
    if not holders[i]:active() then table.remove(holders, i) end
  end
  return #holders
end

---@param name string
---@return skulk.TokenPool
local function pool_now(name)
  local tick = world:tick()
  local pool = pools[name] or { holders = {}, tick = tick, oldest = math.huge, due = math.huge }
  pools[name] = pool
  if pool.tick ~= tick then
    pool.due = pool.tick == tick - 1 and pool.oldest or math.huge
    pool.tick, pool.oldest = tick, math.huge
  end
  return pool
end

---Gives it back. A second call does nothing.
function Token:release()
  self.task:cancel()
  local pool = pool_now(self.name)
  if count_holders(pool) == 0 and math.min(pool.due, pool.oldest) == math.huge then pools[self.name] = nil end
end

Token.__close = Token.release

---@param self skulk.Actor
local function hold(self) self:await("skulk.tokens.never") end

---@param self skulk.Actor
---@param name string
---@param limit integer
---@param ticket number
---@return skulk.Token?
local function grant(self, name, limit, ticket)
  local pool = pool_now(name)
  if ticket > math.min(pool.due, pool.oldest) or count_holders(pool) >= limit then
    pool.oldest = math.min(pool.oldest, ticket)
    return nil
  end
  local task = self:start(hold)
  table.insert(pool.holders, task)
  return setmetatable({ name = name, task = task }, Token)
end

---A token, if fewer than `limit` of that name are held and nobody is waiting for one.
---@param self skulk.Actor
---@param name string
---@param limit integer
---@return skulk.Token?
function tokens.try(self, name, limit)
  check("try", self, name, limit)
  return grant(self, name, limit, math.huge)
end

---Blocks until fewer than `limit` of that name are held, and takes one. Whoever has waited longest goes first.
---@param self skulk.Actor
---@param name string
---@param limit integer
---@return skulk.Token
function tokens.take(self, name, limit)
  check("take", self, name, limit)
  last_ticket = last_ticket + 1
  local ticket = last_ticket
  while true do
    local token = self:time_scale() > 0 and grant(self, name, limit, ticket)
    if token then return token end
    self:wait_tick()
  end
end

---How many of that name are held.
---@param name string
---@return integer
function tokens.held(name)
  if type(name) ~= "string" then error('tokens.held: give a name, as in tokens.held("melee")', 2) end
  return pools[name] and count_holders(pools[name]) or 0
end

return tokens
