-- Keeps the showcase going: it deals the patrollers their turns, and sends in mobs and ships.

---@param self skulk.Actor
local function send_in(self)
  local start, sky = self.params.mob_start, self.params.sky
  for _, enemy in ipairs(world:tagged("enemy")) do
    local _, y = enemy:position()
    if enemy.state == "stopped" or enemy.type == "ship" and y > sky.y + sky.h - 13 then enemy:despawn() end
  end
  if self.mem.turns % 8 == 0 then
    world:spawn("route_mob", { x = start[1], y = start[2], params = { speed = self:random(40, 90) } })
  end
  if self.mem.turns % 6 == 0 then
    local params = { speed = 70, min_x = sky.x + 12, max_x = sky.x + sky.w - 12, max_y = sky.y + sky.h - 12 }
    world:spawn("ship", { x = self:random(params.min_x, params.max_x), y = sky.y + 12, params = params })
  end
end

---@type skulk.Definition
return {
  params = { mob_start = false, sky = false },
  mem = { turns = 0 },
  initial = "direct",
  states = {
    direct = function(self)
      self:every(0, function()
        if world:input("restart") > 0 then world:emit("play.restart") end
      end)
      while true do
        self:wait(0.3, "turn")
        world:broadcast("turn")
        send_in(self)
        self.mem.turns = self.mem.turns + 1
      end
    end,
  },
}
