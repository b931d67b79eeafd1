-- Actors that are attached to others.
local t = require "skulk.test"
local kit = require "kit"

local function thing(x, y, body) return kit.actor({ body = body or { radius = 4 } }, { x = x or 0, y = y or 0 }) end

local function part_of(parent, options, body)
  local part = thing(500, 500, body)
  t.ok(part:attach(parent, options))
  return part
end

t.case("a chain is in place in every tick, whatever its order of birth, and when a wall stops it", function()
  world:wall { x = 40, y = -99, w = 9, h = 199 }
  local tip, middle = thing(), thing()
  local boss = kit.body(function(self) self:move_to(30, 30, 90) self:move_to(99, 0, 200) end)
  tip:attach(middle, { offset = { 10, 0 }, turns = true })
  middle:attach(boss, { offset = { 20, 0 }, turns = true })
  local fixed = part_of(boss, { offset = { 0, -15 } })
  t.during(1.5, function()
    local angle, x, y = boss:facing(), boss:position()
    t.at(tip, x + 30 * math.cos(angle), y + 30 * math.sin(angle), 1e-9)
    t.at(fixed, x, y - 15, 1e-9)
    t.equal({ tip:facing(), fixed:facing(), fixed:velocity() }, { angle, 0, boss:velocity() })
    t.equal(world:near(x, y - 15, 0), { fixed })
  end)
  t.equal({ boss:parts(), tip:parent(), boss:parent() }, { { middle, fixed }, middle })
end)

t.case("it goes at once with a teleport or a new facing, and sensors see no sweep", function()
  local boss = thing()
  local part = part_of(boss, { offset = { 20, 0 }, turns = true })
  kit.actor({ sensors = { eyes = { radius = 3 } }, on = { ["eyes.enter"] = kit.sayer("saw") } }, { x = 300, y = 10 })
  t.ticks(2)
  boss:teleport(300, 0)
  t.equal(world:near(320, 0, 0), { part })
  boss:face(math.pi * 0.75)
  t.at(part, 300 - 200 ^ 0.5, 200 ^ 0.5, 1e-9)
  part:teleport(0, 0)
  part:set_velocity(500, 0)
  t.ticks(3)
  t.at(part, 300 - 200 ^ 0.5, 200 ^ 0.5, 1e-9)
  t.equal({ kit.said(), part:velocity() }, { "", 0, 0 })
end)

t.case("its velocity leads back to where it was a tick ago, as its parent spins or is turned", function()
  local spinner, turned = thing(0, 0, { radius = 4, rotation = true }), thing(99, 0)
  spinner:set_angular_velocity(3)
  local options = { offset = { 20, 0 }, turns = true }
  for _, part in ipairs { part_of(spinner, options), part_of(turned, options) } do
    for _ = 1, 9 do
      local x, y = part:position()
      turned:face(turned:facing() + 0.1)
      t.ticks(1)
      local vx, vy = part:velocity()
      t.ok(vx ~= 0)
      t.at(part, x + vx / 60, y + vy / 60, 1e-9)
    end
  end
end)

t.case("a turret keeps its own aim as its parent turns, and with no offset stays where it is", function()
  local tank, turret = thing(), thing(0, 10)
  tank:face(1)
  turret:face(0.25)
  turret:attach(tank, { turns = true })
  t.at(turret, 0, 10, 1e-9)
  tank:face(1 + math.pi / 2)
  t.at(turret, -10, 0, 1e-9)
  t.near(turret:facing(), 0.25 + math.pi / 2)
end)

t.case("it passes through those that it is attached to, pushes others, and collides again once detached", function()
  local boss = kit.actor { body = { radius = 8 }, on = { bump = kit.sayer("bump") }, states = { main = {} } }
  local shield, crate = thing(9, 0), kit.body(kit.forever, { x = 40 })
  shield:attach(boss)
  part_of(shield, { offset = { -3, 0 } }, { radius = 4, type = "static" }):set_solid(false)
  t.ticks(9)
  t.ok(world:is_free(boss, 0, 0))
  boss:set_velocity(60, 0)
  t.run(1)
  t.at(boss, 60, 0, 1e-6)
  t.at(crate, 81, 0, 0.5)
  t.equal(kit.said(), "")
  boss:set_velocity(0, 0)
  crate:despawn()
  shield:detach()
  t.run(1)
  t.between(boss:distance_to(shield), 11.5, 99)
end)

t.case("it does not fall while attached, and flies on when detached", function()
  world:gravity(0, 600)
  local plane = thing(0, 0, { radius = 4, type = "kinematic" })
  local bomb = part_of(plane, { offset = { 0, 10 } })
  plane:set_velocity(60, 0)
  t.run(1)
  t.at(bomb, 60, 10, 1e-6)
  bomb:detach()
  t.run(1)
  t.at(bomb, 120, 315, 1)
end)

t.case("loops and too many parts are refused, and the dead attach nothing", function()
  local root = thing()
  local last = root
  for _ = 2, 256 do last = part_of(last, { offset = { 1, 0 } }) end
  t.raises(function() root:attach(last) end, "loop")
  t.raises(function() root:attach(root) end, "loop")
  t.raises(function() thing(-99):attach(root) end, "too many parts")
  t.raises(function() last:attach(root, { ofset = { 1, 1 } }) end, "offset")
  t.raises(function() last:attach(root, { offset = { 2e4, 0 } }) end, "within")
  t.ok(last:attach(root))
  t.ticks(1)
  t.at(last, 255, 0, 1e-9)
  root:despawn()
  t.equal({ last:alive(), thing():attach(root), last:attach(thing()) }, { false, false, false })
end)

t.case("parts are despawned with their parent, even by a part's own code", function()
  local boss = thing()
  local arm, spared = part_of(boss), part_of(boss)
  local heart = kit.actor { states = { main = {
    run = function(self) boss:despawn() self:emit("went on") end, exit = kit.sayer("exit") } } }
  heart:attach(arm)
  spared:detach()
  t.ticks(2)
  t.equal({ arm:alive(), heart:alive(), spared:alive(), kit.said() }, { false, false, true, "exit@1" })
end)

t.case("it stays attached through an edit", function()
  t.write("shield.lua", "return { body = { radius = 4 } }")
  local boss, shield = thing(), world:spawn("shield")
  shield:attach(boss, { offset = { 5, 0 } })
  t.ticks(1)
  t.write("shield.lua", "return { body = { radius = 9, type = 'static' } }")
  boss:set_velocity(60, 0)
  t.run(1)
  t.at(shield, 65, 0, 1e-6)
  t.equal(shield:size(), 18)
end)
