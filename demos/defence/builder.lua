-- The player's cursor. It moves by keys, stick or mouse, and builds and sells towers.
local rules = require "rules"

local FIRST_REPEAT, REPEAT = 0.25, 0.08 -- seconds before a held direction moves the cursor again

---Whether an input has gone down since this was last asked.
---@param self skulk.Actor
---@param name string
---@return boolean
local function pressed(self, name)
  local was_down = self.mem.down[name]
  self.mem.down[name] = world:input(name) > 0.5
  return self.mem.down[name] and not was_down
end

---@param self skulk.Actor
---@param name string
---@return integer steps 1 when a direction is pressed, and again and again while it is held
local function steps(self, name)
  local fresh = pressed(self, name)
  if not self.mem.down[name] or not fresh and self:timer_left(name) > 0 then return 0 end
  self:set_timer(name, fresh and FIRST_REPEAT or REPEAT)
  return 1
end

---@param self skulk.Actor
local function move(self)
  local mem, x, y = self.mem, world:input("pointer_x"), world:input("pointer_y")
  if x ~= mem.pointer_x or y ~= mem.pointer_y then
    mem.pointer_x, mem.pointer_y, mem.column, mem.row = x, y, world:cell_at(x, y)
  end
  mem.column = math.max(1, math.min(mem.column + steps(self, "right") - steps(self, "left"), rules.columns))
  mem.row = math.max(1, math.min(mem.row + steps(self, "down") - steps(self, "up"), rules.rows))
end

---@param self skulk.Actor
local function choose(self)
  local step = (pressed(self, "next") and 1 or 0) - (pressed(self, "previous") and 1 or 0)
  self.mem.kind = (self.mem.kind + step - 1) % #rules.towers + 1
  for kind = 1, #rules.towers do
    if world:input("slot" .. kind) > 0 then self.mem.kind = kind end
  end
end

---@param mem table
---@return string? reason why the chosen tower cannot go under the cursor
local function refusal(mem)
  if world:cell(mem.column, mem.row) ~= "." then return "No room" end
  if world.mem.gold < rules.towers[mem.kind].cost then return "Not enough gold" end
end

---@param mem table
local function build(mem)
  local x, y = world:cell_position(mem.column, mem.row)
  if refusal(mem) then return world:emit("view.text", { x = x, y = y, text = refusal(mem), color = "red" }) end
  world:spawn("tower", { x = x, y = y, params = { kind = mem.kind } }):show("variant", mem.kind)
  world:set_cell(mem.column, mem.row, "T")
  rules.earn(-rules.towers[mem.kind].cost)
end

---@param mem table
local function sell(mem)
  local x, y = world:cell_position(mem.column, mem.row)
  local tower = world:near(x, y, 1, "tower")[1]
  if not tower then return end
  local refund = rules.towers[tower.params.kind].cost // 2
  tower:despawn()
  world:set_cell(mem.column, mem.row, ".")
  world:emit("view.text", { x = x, y = y, text = "+" .. refund, color = "yellow" })
  rules.earn(refund)
end

---@param mem table
local function draw(mem)
  local refused = refusal(mem)
  local picture = ("%d %d %d %s"):format(mem.column, mem.row, mem.kind, refused)
  if picture == mem.drawn then return end
  mem.drawn = picture
  local x, y = world:cell_position(mem.column, mem.row)
  local size, chosen, color = rules.cell, rules.towers[mem.kind], refused and "red" or "white"
  world:show("shapes.cursor", {
    { kind = "circle", x = x, y = y, radius = chosen.range, color = color, alpha = 0.07 },
    { kind = "icon", shape = "turret", x = x, y = y, size = 12, color = chosen.color, alpha = refused and 0 or 0.4 },
    { kind = "rect", x = x - size / 2, y = y - size / 2, w = size, h = size, width = 2, color = color },
  })
  local lines = {}
  for kind, tower in ipairs(rules.towers) do
    local text = ("%d  %s, %d gold"):format(kind, tower.name, tower.cost)
    lines[kind] = { icon = "turret", text = text, color = tower.color, size = tower == chosen and 19 or 13 }
  end
  world:show("hud.towers", lines)
end

---@param self skulk.Actor
local function next_tick(self)
  self:wait_tick()
  if pressed(self, "restart") then world:emit("play.restart") end
end

---@type skulk.Definition
return {
  mem = { column = 9, row = 6, kind = 1, down = {}, pointer_x = 0, pointer_y = 0 },
  initial = "build",
  states = {
    build = {
      on = { game_over = "idle" },
      run = function(self)
        while true do
          draw(self.mem)
          next_tick(self)
          move(self)
          choose(self)
          if pressed(self, "action") or pressed(self, "pointer") then build(self.mem) end
          if pressed(self, "action2") or pressed(self, "pointer2") then sell(self.mem) end
          if pressed(self, "action3") then world:broadcast("hurry") end
        end
      end,
      exit = function() world:show("shapes.cursor", nil) end,
    },
    idle = function(self)
      while true do next_tick(self) end
    end,
  },
}
