-- Draws a wall of the map as bars, and removes it on "unlock".

---@type skulk.Definition
return {
  params = { wall = false, w = 48 },
  initial = "shut",
  states = {
    shut = {
      on = { unlock = "open" },
      enter = function(self)
        local left, y, w = self.home_x - self.params.w / 2, self.home_y, self.params.w
        local bars = { { kind = "rect", x = left, y = y - 2, w = w, h = 4, color = "silver" } }
        for x = left + 3, left + w - 3, 8 do
          bars[#bars + 1] = { kind = "rect", x = x, y = y - 11, w = 2, h = 22, color = "silver" }
        end
        world:show("shapes.portcullis", bars)
      end,
    },
    open = {
      enter = function(self)
        world:remove_wall(self.params.wall)
        world:show("shapes.portcullis", nil)
        self:emit("view.shake")
      end,
    },
  },
}
