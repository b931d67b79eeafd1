-- Ends a game, and listens for the keys that restart, save and load it.
--
--   world:spawn("skulk.referee", { name = "referee" })
--   world:broadcast("lose", "Eaten")
--
-- The first "win" or "lose" counts: its text becomes the banner, and the referee emits "won" or "lost".
local buttons = require "skulk.buttons"

---@param self skulk.Actor
local function listen(self)
  while true do
    if buttons.pressed(self, "restart") then world:emit("play.restart") end
    if self.params.saves then
      if buttons.pressed(self, "save") and self.state == "playing" then world:emit("play.save") end
      if buttons.pressed(self, "load") then world:emit("play.load") end
    end
    self:wait_tick()
  end
end

---@param color string
---@return skulk.State
local function ending(color)
  return {
    enter = function(self) self:emit(self.state) end,
    run = function(self, text)
      local detail = self.params.saves and "Press R to play again, or L to load" or "Press R to play again"
      world:show("banner", { text = text or ("You " .. self.state), detail = detail, color = color })
      listen(self)
    end,
  }
end

---@type skulk.Definition
return {
  params = { saves = false },
  initial = "playing",
  states = {
    playing = { on = { win = "won", lose = "lost" }, run = listen },
    won = ending("green"),
    lost = ending("red"),
  },
}
