-- A handle that whirls a ball ever faster, until the rope snaps and it takes another.

---@type skulk.Definition
return {
  body = { shapes = { { w = 34, h = 5, offset = { 13, 0 } } }, type = "kinematic", rotation = true, solid = false },
  initial = "whirl",
  states = {
    whirl = {
      on = { joint_broke = "rest" },
      run = function(self)
        self:face(math.pi / 2)
        local ball = world:spawn("ball", { x = self.home_x, y = self.home_y + 72 })
        ball:impulse(-1700, 0)
        ball:rope(self, { length = 42, other_anchor = { 30, 0 }, break_force = 6e4 })
        self.mem.ball = ball
        for rate = 7.5, 30, 0.1 do
          self:set_angular_velocity(rate)
          self:wait(0.1)
        end
      end,
    },
    rest = function(self)
      self:emit("view.text", "Snap!")
      self:wait(3)
      self.mem.ball:despawn()
      return "whirl"
    end,
  },
}
