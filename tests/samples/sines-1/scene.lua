-- Recorded in format 1, with glibc's mathematics.
world:define("summer", { initial = "sum", states = { sum = function(self)
  for tick = 1, 120 do
    self.mem.sum = 0
    for i = 1, 20 do
      self.mem.sum = self.mem.sum ~ string.unpack("<i8", string.pack("<d", math.sin(tick + i / 20)))
    end
    self:wait_tick()
  end
end } })
world:spawn("summer")
