-- Keeps the showcase going: it deals the patrollers their turns, and sends in mobs and ships.

---@param self skulk.Actor
---@param turn integer
local function send_in(self, turn)
  local start, sky = self.params.mob_start, self.params.sky
  for _, enemy in ipairs(world:tagged("enemy")) do
    local _, y = enemy:position()
    if enemy.state == "stopped" or enemy.type == "ship" and y > sky.y + sky.h - 13 then enemy:despawn() end
  end
  if turn % 8 == 0 then
    world:spawn("route_mob", { x = start[1], y = start[2], params = { speed = self:random(40, 90) } })
  end
  if turn % 6 == 0 then
    local params = { speed = 70, min_x = sky.x + 12, max_x = sky.x + sky.w - 12, max_y = sky.y + sky.h - 12 }
    world:spawn("ship", { x = self:random(params.min_x, params.max_x), y = sky.y + 12, params = params })
  end
end

---@type skulk.Definition
return {
  params = { mob_start = false, sky = false },
  initial = "direct",
  states = {
    direct = function(self)
      self:every(0, function()
        if world:input("restart") > 0 then world:emit("play.restart") end
      end)
      for turn = 0, math.huge do
        self:wait(0.3)
        world:broadcast("turn")
        send_in(self, turn)
      end
    end,
  },
}
