-- The horde workload, giving up on a walk by a race where a timeout would do.
require("arena")(10000, {
  wander = function(self, x, y)
    self:race(function() self:move_to(x, y, 40) end, function() self:wait(5) end)
  end,
  chase = require("native_moves").chase,
})
