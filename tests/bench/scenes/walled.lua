-- 10,000 of the bundled zombie among the horde's players, in rooms of 512 pixels with a doorway in each side.
local PITCH, SIDE, ROOM, DOOR, THICK = 64, 100, 512, 128, 16

require("arena")(0, {})
for i = 0, SIDE * SIDE - 1 do world:spawn("zombie", { x = i % SIDE * PITCH, y = i // SIDE * PITCH }) end
for i = 0, 99 do world:spawn("orbiter", { x = (i % 10 + 0.5) * 640 + 200, y = (i // 10 + 0.5) * 640 }) end

for across = -PITCH / 2, SIDE * PITCH + ROOM, ROOM do
  for along = -PITCH / 2, SIDE * PITCH + ROOM, ROOM do
    local start = along - (ROOM - DOOR) / 2
    world:wall { x = across - THICK / 2, y = start, w = THICK, h = ROOM - DOOR }
    world:wall { x = start, y = across - THICK / 2, w = ROOM - DOOR, h = THICK }
  end
end
