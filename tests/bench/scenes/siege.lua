-- A game of the size that rollback is for: 500 zombies find their way to four players, through rooms with doorways.
local PITCH, SIDE, ROOM, DOOR, THICK = 64, 23, 256, 96, 16
local WIDTH = PITCH * (SIDE + 1)

for across = -PITCH / 2, WIDTH, ROOM do
  for along = -PITCH / 2, WIDTH, ROOM do
    local start = along - (ROOM - DOOR) / 2
    world:wall { x = across - THICK / 2, y = start, w = THICK, h = ROOM - DOOR }
    world:wall { x = start, y = across - THICK / 2, w = ROOM - DOOR, h = THICK }
  end
end

require("arena")(0, {})
---@type skulk.Actor[]
local players = {}
for i = 0, 3 do
  players[i + 1] = world:spawn("orbiter", { x = (i % 2 + 0.5) * WIDTH / 2, y = (i // 2 + 0.5) * WIDTH / 2 })
end

world:define("besieger", {
  body = { radius = 8 },
  initial = "hunt",
  states = {
    hunt = function(self)
      while true do
        self:pursue(players[self.id % #players + 1], 60, { navigate = true })
        self:wait(0.25)
      end
    end,
  },
})
for i = 0, 499 do world:spawn("besieger", { x = i % SIDE * PITCH, y = i // SIDE * PITCH }) end
