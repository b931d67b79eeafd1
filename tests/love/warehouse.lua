-- Plays demos/love by its keys, and watches the world and what is printed on the screen.
local skulk = require "skulk"
local methods = getmetatable(skulk.create()).__index
local world, status, down

local step = methods.step
function methods.step(self)
  world = self
  return step(self)
end
local print_text = love.graphics.print
function love.graphics.print(text, x, y)
  if y == 585 then status = text end
  print_text(text, x, y)
end
function love.keyboard.isDown(key) return down[key] end

local function play(frames, keys)
  down = keys or {}
  for _ = 1, frames do love.update(world and world:dt() or 1 / 60) end
end

local function shown()
  love.draw()
  return status
end

local function distance(a, b)
  a, b = world:get_pose(a), world:get_pose(b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

local function remove_zombies(but)
  for _, pose in ipairs(world:poses("enemy")) do
    if pose.actor ~= but then world:despawn(pose.actor) end
  end
end

-- Box2D stops the keeper at a wall, and lets him push a crate.
play(2)
local keeper = world:find("keeper")
assert(shown() == "Lives: 5   Coins left: 5", status)
remove_zombies()
play(60, { w = true })
assert(math.abs(world:get_pose(keeper).y - 42) < 1)
local crate = world:near(144, 144, 1)[1]
world:teleport(keeper, 144, 100)
play(40, { s = true })
assert(world:get_pose(crate).y > 160)

for _, coin in ipairs(world:poses("coin")) do
  world:teleport(keeper, coin.x, coin.y)
  play(5)
end
assert(shown() == "You win!", status)

-- A zombie follows him round a wall, is shoved off, and in the end has him.
love.keypressed("r")
play(2)
keeper = world:find("keeper")
local zombie = world:poses("enemy")[1].actor
remove_zombies(zombie)
world:teleport(keeper, 240, 176)
world:teleport(zombie, 330, 176)
play(5)
assert(world:get_pose(zombie).state == "chase")
play(25, { w = true })
for _ = 1, 300 do
  if distance(keeper, zombie) > 22 then play(1) end
end
play(5)
assert(shown() == "Lives: 4   Coins left: 5", status)
love.keypressed("space")
play(12)
assert(distance(keeper, zombie) > 35)
love.keypressed("tab")
play(600)
assert(shown() == "Caught!", status)
print "played"
