-- How a zombie of the horde moves when C does the walking: Lua runs only when there is something to decide.
local GIVE_UP = { timeout = 5 }

return {
  wander = function(self, x, y) self:move_to(x, y, 40, GIVE_UP) end,
  chase = function(self, player)
    while true do self:pursue(player, 60) end
  end,
}
