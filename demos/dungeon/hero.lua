-- The player. A turn goes round three states: he chooses, what he did takes effect, and the patrollers answer.
local buttons = require "skulk.buttons"
local cells = require "skulk.cells"
local compass = require "skulk.compass"
local health = require "skulk.health"
local screen = require "screen"

-- By the item that each uses up. A spell sends its event to the patrollers in sight within `reach` cells.
local SPELLS = {
  flash = { input = "action", event = "stun", turns = 5, reach = 2, color = "teal" },
  scroll = { input = "action2", event = "confuse", turns = 12, reach = 5, color = "purple" },
}

---@param self skulk.Actor
---@param item string
---@return boolean took_a_turn
local function cast(self, item)
  local spell, x, y = SPELLS[item], self:position()
  if self.mem[item] == 0 then
    self:emit("view.text", "None left")
    return false
  end
  local radius = spell.reach * select(3, world:grid_size())
  for _, patroller in ipairs(world:near(x, y, radius, "enemy")) do
    if world:line_of_sight(x, y, patroller:position()) then patroller:send(spell.event, spell.turns) end
  end
  self.mem[item] = self.mem[item] - 1
  self:emit("view.ring", { size = radius, color = spell.color })
  return true
end

---@param self skulk.Actor
---@param patroller skulk.Actor
local function strike(self, patroller)
  local x, y = patroller:position()
  patroller.mem.health = patroller.mem.health or health.new(self.params.blows_to_kill) -- it has none of its own
  health.damage(patroller, 1, self)
  world:emit("view.burst", { x = x, y = y, size = 14, color = "yellow" })
end

---@param self skulk.Actor
---@param item skulk.Actor
local function find(self, item)
  local mem = self.mem
  if item.type == "stairs" then
    mem.escaped = mem.key
    return self:emit("view.text", mem.key and "Unlocked" or "Locked")
  elseif item.type == "potion" then
    if health.heal(self, self.params.potion_hearts) == 0 then return self:emit("view.text", "Not hurt") end
  elseif item.type == "key" then
    mem.key = true
  else
    mem[item.type] = mem[item.type] + 1
  end
  self:emit("view.ring", { color = "white" })
  item:despawn()
end

---Steps that way, or strikes what stands there.
---@param self skulk.Actor
---@param way skulk.Direction
---@return boolean took_a_turn
local function step(self, way)
  local column, row = cells.of(self)
  self:face(way.angle)
  if world:is_wall(column + way.x, row + way.y) then return false end
  local x, y = world:cell_position(column + way.x, row + way.y)
  local patroller, item = world:near(x, y, 0, "enemy")[1], world:near(x, y, 0, "item")[1]
  if patroller then
    strike(self, patroller)
  else
    self:teleport(x, y)
    if item then find(self, item) end
  end
  return true
end

---@param self skulk.Actor
---@return boolean took_a_turn
local function obey(self)
  for item, spell in pairs(SPELLS) do
    if buttons.pressed(self, spell.input) then return cast(self, item) end
  end
  for _, name in ipairs(compass.names) do
    if buttons.repeated(self, name) and step(self, compass[name]) then return true end
  end
  return buttons.repeated(self, "action3")
end

---@type skulk.Definition
return {
  params = { potion_hearts = 3, blows_to_kill = 3 },
  mem = { health = health.new(6, { despawn = false }), turns = 0, flash = 3, scroll = 2, key = false, seen = {} },
  tags = { "player" },
  body = { radius = 9, type = "kinematic" },
  initial = "choose",
  states = {
    choose = function(self)
      screen.draw(self)
      while not obey(self) do self:wait_tick() end
      return self.mem.escaped and "escaped" or "act"
    end,

    -- An event is heard in the tick after it is sent, once that tick's waits have ended.
    act = function(self)
      self:wait(2 * world:dt())
      return "endure"
    end,

    endure = function(self)
      local able = {}
      for _, patroller in ipairs(world:tagged("enemy")) do
        local dazed = patroller:paused() or patroller.mem.stun + patroller.mem.confuse > 0
        if not dazed then able[#able + 1] = patroller end
      end
      self.mem.turns = self.mem.turns + 1
      world:broadcast("turn")
      self:wait(2 * world:dt())
      for _, patroller in ipairs(able) do
        if patroller.state == "attack" then
          health.damage(self, 1, patroller)
          self:emit("view.text", { text = "-1", color = "red" })
          self:emit("view.shake")
        end
      end
      return self.mem.health.now == 0 and "dead" or "choose"
    end,

    dead = { enter = function() world:broadcast("lose", "Slain") end, run = screen.draw },
    escaped = {
      enter = function(self) world:broadcast("win", ("Down the stairs in %d turns"):format(self.mem.turns + 1)) end,
      run = screen.draw,
    },
  },
}
