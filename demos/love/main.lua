-- Warehouse: a LÖVE game whose zombies think in Skulk and move in love.physics. docs/love.md says how to run it.
local love = require "love"
local skulk = require "skulk"
local Physics = require "physics"
local draw = require "draw"

local SPEED, LIVES = 130, 5

local world = assert(skulk.create { host_tag = "enemy" })
assert(world:load_scene("scripts/scene.lua"))
local physics = Physics.new(world)
local keeper, lives, coins, owed, overlay = world:find("keeper") or 0, LIVES, 0, 0, false

---@param event skulk.host.Event
local function hear(event)
  if event.kind == "restart" then
    physics.space:destroy()
    physics, lives, keeper = Physics.new(world), LIVES, world:find("keeper") or 0
  elseif event.kind == "spawn" then
    physics:add(event.actor)
  elseif event.kind == "despawn" then
    physics:remove(event.actor)
  elseif event.kind == "emit" and event.name == "attack" and coins > 0 and lives > 0 then
    lives = lives - 1
    if lives == 0 then world:despawn(keeper) end
  end
end

---@param ... string keys
---@return integer
local function held(...) return love.keyboard.isDown(...) and 1 or 0 end

local function walk()
  local x, y = held("d", "right") - held("a", "left"), held("s", "down") - held("w", "up")
  local scale = x ~= 0 and y ~= 0 and SPEED / math.sqrt(2) or SPEED
  physics:drive(keeper, x * scale, y * scale)
end

local function tick()
  assert(world:step())
  for _, event in ipairs(world:events()) do hear(event) end
  physics:obey()
  if world:alive(keeper) then walk() end
  physics:step()
  coins = world:poses("coin", {}).count
end

function love.load() tick() end

---@param seconds number
function love.update(seconds)
  world:watch()
  owed = math.min(owed + seconds, 0.25)
  while owed >= world:dt() do
    owed = owed - world:dt()
    tick()
  end
end

---@param key string
function love.keypressed(key)
  if key == "space" then world:send(keeper, "shove") end
  if key == "tab" then overlay = not overlay end
  if key == "r" then world:load_scene("scripts/scene.lua") end
  if key == "escape" then love.event.quit() end
end

function love.draw()
  local score = ("Lives: %d   Coins left: %d"):format(lives, coins)
  draw(world, lives == 0 and "Caught!" or coins == 0 and "You win!" or score)
  if overlay then world:draw_overlay { lag = 0 } end
end
