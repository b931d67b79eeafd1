-- The way out. It is a wall until every bell has rung.

---Says what is left to do, and keeps a pointer to each such place beside the player.
---@param self skulk.Actor
---@param text string
---@param goals skulk.Actor[]
local function guide(self, text, goals)
  world:show("hud.goal", { text = text, at = "top" })
  local visitor = world:find("visitor")
  while visitor and visitor:alive() do
    local arrows, x, y = {}, visitor:position()
    for i, goal in ipairs(goals) do
      local angle = visitor:angle_to(goal)
      local at_x, at_y = x + 30 * math.cos(angle), y + 30 * math.sin(angle)
      arrows[i] = { kind = "icon", shape = "arrow", x = at_x, y = at_y, angle = angle, size = 4, color = "yellow" }
    end
    world:show("shapes.guide", arrows)
    self:wait_tick()
  end
  world:show("shapes.guide", nil)
end

---@return skulk.Actor[]
local function silent_bells()
  local silent = {}
  for _, bell in ipairs(world:tagged("bell")) do
    if bell.state ~= "rung" then silent[#silent + 1] = bell end
  end
  return silent
end

---@type skulk.Definition
return {
  params = { w = 32, h = 96 },
  sensors = function(params) return { threshold = { w = params.w / 2, h = params.h, tag = "player" } } end,
  initial = "shut",
  states = {
    shut = {
      on = { bell = function() return silent_bells()[1] and "shut" or "open" end },
      enter = function(self)
        local w, h = self.params.w, self.params.h
        local x, y = self.home_x - w / 2, self.home_y - h / 2
        self.mem.wall = world:wall { x = x, y = y, w = w, h = h, transparent = true }
      end,
      run = function(self)
        local silent = silent_bells()
        guide(self, ("Ring the bells to open the gate: %d to go"):format(#silent), silent)
      end,
      exit = function(self) world:remove_wall(self.mem.wall) end,
    },
    open = {
      on = { ["threshold.enter"] = function() world:broadcast("win", "Out alive") end },
      run = function(self) guide(self, "The gate in the east is open", { self }) end,
    },
  },
}
