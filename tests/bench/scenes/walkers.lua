-- 10,000 of the bundled walker patrol 5,000 platforms, two to each, so that they meet. Every third has a hill, and
-- every third a step.
local COLUMNS, ROWS, WIDTH = 50, 100, 320

world:gravity(0, 900)
for i = 0, COLUMNS * ROWS - 1 do
  local x, y = i % COLUMNS * (WIDTH + 40), i // COLUMNS * 96
  world:wall { x = x, y = y, w = WIDTH, h = 16 }
  if i % 3 == 1 then world:wall { x = x, y = y, points = { { 110, 0 }, { 160, -25 }, { 210, 0 } } } end
  if i % 3 == 2 then world:wall { x = x + 120, y = y - 6, w = 80, h = 6 } end
  for _, along in ipairs { math.random(10, 90), math.random(230, 310) } do
    world:spawn("walker", { x = x + along, y = y - 10, params = { speed = math.random(30, 60) } })
  end
end
