-- love.physics moves every body. Skulk says what each wishes, and is told what came of it.
local love = require "love"

---@class warehouse.Physics
---@field world skulk.host.World
---@field space any
---@field bodies table<integer, any> By actor.
local Physics = {}
Physics.__index = Physics

local DRAG = 10 -- on a body that nothing drives

---Copies the world's walls and bodies.
---@param world skulk.host.World
---@return warehouse.Physics
function Physics.new(world)
  local space = love.physics.newWorld(0, 0)
  local ground = love.physics.newBody(space)
  world:draw {
    layers = { "walls" },
    polygon = function(_, points)
      local corners = {}
      for i, point in ipairs(points) do corners[2 * i - 1], corners[2 * i] = point.x, point.y end
      love.physics.newFixture(ground, love.physics.newChainShape(true, corners)):setFriction(0)
    end,
  }
  local physics = setmetatable({ world = world, space = space, bodies = {} }, Physics)
  for _, pose in ipairs(world:poses()) do physics:add(pose.actor) end
  return physics
end

---Does nothing for an actor whose body is not the host's, or is here already.
---@param actor integer
function Physics:add(actor)
  local wanted = self.world:host_body(actor)
  if not wanted or self.bodies[actor] then return end
  local body = love.physics.newBody(self.space, wanted.x, wanted.y, "dynamic")
  local shape = wanted.radius and love.physics.newCircleShape(wanted.radius)
    or love.physics.newRectangleShape(wanted.w, wanted.h)
  love.physics.newFixture(body, shape):setFriction(0)
  body:setFixedRotation(true)
  body:setMass(wanted.mass)
  body:setLinearDamping(DRAG)
  body:setUserData(actor)
  self.bodies[actor] = body
end

---@param actor integer
function Physics:remove(actor)
  if self.bodies[actor] then self.bodies[actor]:destroy() end
  self.bodies[actor] = nil
end

---@param actor integer
---@param vx number
---@param vy number
function Physics:drive(actor, vx, vy)
  self.bodies[actor]:setLinearVelocity(vx, vy)
  self.bodies[actor]:setLinearDamping(vx == 0 and vy == 0 and DRAG or 0)
end

function Physics:obey()
  for _, command in ipairs(self.world:commands()) do
    local body = self.bodies[command.actor]
    if command.teleport_x then body:setPosition(command.teleport_x, command.teleport_y) end
    self:drive(command.actor, command.vx, command.vy)
    if command.impulse_x then body:applyLinearImpulse(command.impulse_x, command.impulse_y) end
  end
end

---Runs for one tick, and reports.
function Physics:step()
  self.space:update(self.world:dt())
  local reports, contacts = {}, {}
  for _, body in ipairs(self.space:getBodies()) do
    local actor, x, y = body:getUserData(), body:getPosition()
    local vx, vy = body:getLinearVelocity()
    if actor then reports[#reports + 1] = { actor = actor, x = x, y = y, vx = vx, vy = vy } end
  end
  for _, contact in ipairs(self.space:getContacts()) do
    if contact:isTouching() then
      local first, second = contact:getFixtures()
      local a, b = first:getBody():getUserData(), second:getBody():getUserData()
      local nx, ny = contact:getNormal() -- it points at the second
      if a then contacts[#contacts + 1] = { actor = a, other = b, nx = -nx, ny = -ny } end
      if b then contacts[#contacts + 1] = { actor = b, other = a, nx = nx, ny = ny } end
    end
  end
  assert(self.world:sync_bodies(reports, contacts))
end

return Physics
