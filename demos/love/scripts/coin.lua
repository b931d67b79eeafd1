-- Lies there until the player comes by.

---@type skulk.Definition
return {
  tags = { "coin" },
  sensors = { reach = { radius = 8, tag = "player" } },
  initial = "lying",
  states = {
    lying = function(self)
      self:await("reach.enter")
      self:despawn()
    end,
  },
}
