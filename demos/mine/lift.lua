-- Goes to and fro along the line that is drawn from it, and rests at each end. It can be boarded from below.

---@type skulk.Definition
return {
  params = { route = "", speed = 50, rest = 1 },
  tags = { "lift" },
  body = { w = 48, h = 6, type = "kinematic", one_way = true },
  initial = "run",
  states = {
    run = function(self)
      local stops = assert(world:route(self.params.route), "a lift needs a route")
      while true do
        for _, stop in ipairs(stops) do
          self:move_to(stop[1], stop[2], self.params.speed, { face = false })
          self:wait(self.params.rest)
        end
      end
    end,
  },
}
