-- How a zombie of the horde moves when C does the walking: Lua runs only when there is something to decide.
return {
  wander = function(self, x, y)
    self:race(function() self:move_to(x, y, 40) end, function() self:wait(5) end)
  end,
  chase = function(self, player)
    while true do self:pursue(player, 60) end
  end,
}
