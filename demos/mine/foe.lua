-- The bundled walker, which hurts the miner by a touch and is stunned when he lands on it.

---@type skulk.Definition
return {
  extends = "walker",
  tags = { "enemy", "harmful" },
  on = { stomped = "stunned" },
  states = {
    stunned = {
      enter = function(self) self:remove_tag("harmful") end,
      run = function(self)
        self:wait(6)
        return "patrol"
      end,
      exit = function(self) self:add_tag("harmful") end,
    },
  },
}
