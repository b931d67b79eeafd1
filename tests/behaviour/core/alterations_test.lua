-- Tags, bodies and sensors that change in play, and bodies that hide.
local t = require "skulk.test"
local kit = require "kit"

local function thing(x, y, body, tags)
  return kit.actor({ body = body or { radius = 4 }, tags = tags }, { x = x, y = y })
end

local function watcher(sensor, body)
  return kit.actor { sensors = { eyes = sensor }, body = body,
    on = { ["eyes.enter"] = kit.sayer("enter"), ["eyes.exit"] = kit.sayer("exit") } }
end

t.case("a tag is seen at once by queries, in order of id, and by sensors in the next tick", function()
  local a, b, c = thing(10, 0), thing(99, 0, nil, { "prey" }), thing(199, 0)
  watcher { radius = 30, tag = "prey" }
  t.ticks(1)
  c:add_tag("prey")
  a:add_tag("prey")
  t.equal({ world:tagged("prey"), world:near(0, 0, 20, "prey"), a:has_tag("prey") }, { { a, b, c }, { a }, true })
  t.ticks(5)
  a:remove_tag("prey")
  b:remove_tag("prey")
  b:add_tag("prey")
  t.equal(world:tagged("prey"), { b, c })
  t.ticks(5)
  t.equal(kit.said(), "enter@3 exit@8")
  for i = 1, 32 do a:add_tag("tag" .. i) end
  t.raises(function() a:add_tag("more") end, "too many tags")
end)

t.case("a wall that blocks a new tag stops one that was already on its way", function()
  world:wall { x = 100, y = -40, w = 4, h = 80, blocks = "cursed" }
  world:wall { x = 50, y = -9, w = 4, h = 10 }
  local walker = kit.body(function(self) self:navigate_to(200, 0, 100) end)
  t.run(0.8)
  walker:add_tag("cursed")
  t.during(4, function() t.ok(world:is_free(walker, walker:position())) end)
  t.at(walker, 200, 0)
end)

for _, type in ipairs { "static", "kinematic" } do
  t.case("a " .. type .. " gate stops a body only while it is solid", function()
    local gate = thing(30, 0, { w = 4, h = 99, type = type, solid = false })
    local walker = kit.body(function(self) self:set_velocity(60, 0) end)
    gate:set_solid(true)
    t.run(1)
    t.at(walker, 20, 0, 0.2)
    gate:set_solid(nil)
    t.run(1)
    t.at(walker, 80, 0, 0.2)
  end)
end

t.case("a size and a range bring their enters and exits, and nil puts them back", function()
  local blob = thing(30, 0)
  local eye = watcher { radius = 20, lose_radius = 22 }
  for _, change in ipairs {
    function() blob:set_size(30) end, function() blob:set_size(nil) end,
    function() eye:set_range("eyes", 27) end, function() eye:set_range("eyes", 25) end,
    function() eye:set_range("eyes", nil) end,
  } do
    change()
    t.ticks(10)
  end
  t.equal({ kit.said(), blob:size() }, { "enter@2 exit@12 enter@22 exit@42", 8, 8 })
end)

t.case("any shape can be scaled, and a circle keeps its proportions", function()
  local box = thing(0, 0, { w = 10, h = 20 })
  local mace = thing(0, 99, { shapes = { { w = 40, h = 4 }, { radius = 8, offset = { 20, 0 } } } })
  box:set_size(30, 5)
  mace:set_size(112)
  t.equal({ { box:size() }, { mace:size() } }, { { 30, 5 }, { 112, 32 } })
  t.equal({ world:near(14, 0, 0), world:near(0, 4, 0), world:near(40, 114, 0) }, { { box }, {}, { mace } })
  t.raises(function() mace:set_size(10, 10) end, "proportions")
  t.raises(function() mace:set_size(0.01) end, "too thin")
  t.raises(function() kit.actor({}):set_size(9) end, "`body`")
  local eye = watcher { points = { { 0, 0 }, { 10, -5 }, { 6, 0 }, { 10, 5 } }, offset = { -60, 0 } }
  eye:set_range("eyes", 100)
  t.ticks(1)
  t.equal({ eye:sensed("eyes"), mace:size() }, { { box }, 112, 32 })
end)

t.case("changes outlast an edit, which still reaches all else", function()
  local text = "return { tags = { %s }, body = { radius = 4, hides = %s }, sensors = { %s eyes = { radius = 9 } } }"
  t.write("orc.lua", text:format("'a', 'b', 'c'", false, ""))
  local orc = world:spawn("orc")
  orc:add_tag("mine")
  orc:remove_tag("a")
  orc:set_solid(false)
  orc:set_size(50)
  orc:set_range("eyes", 70)
  orc:set_sensor("eyes", false)
  t.write("orc.lua", text:format("'a', 'b', 'd'", true, "ears = { radius = 5 },"))
  t.ticks(1)
  for tag, has in pairs { a = false, b = true, c = false, d = true, mine = true } do
    t.equal(orc:has_tag(tag), has, tag)
  end
  t.equal({ orc:is_solid(), (orc:size()), { orc:sensor("eyes") }, { orc:sensor("ears") } },
    { false, 50, { false, 70 }, { true, 5 } })
  t.equal(world:line_of_sight(-99, 0, 99, 0), false)
end)

for _, type in ipairs { "static", "kinematic", "dynamic" } do
  t.case("a " .. type .. " body that hides blocks sensors, rays and noise until it goes", function()
    local door = thing(50, 0, { w = 8, h = 80, type = type, hides = true })
    local hero = kit.actor({ body = { radius = 4 }, on = { noise = kit.sayer("heard") } }, { x = 100 })
    local eye = watcher({ radius = 200, sight = true, offset = { -20, 0 } }, { radius = 4, hides = true })
    local function perceived()
      t.clear_events()
      world:noise(0, 0, 150)
      t.ticks(2)
      local hit = world:raycast(0, 0, 100, 0)
      return { eye:sensed("eyes"), world:line_of_sight(0, 0, 100, 0), hit and hit.other, #t.emits("heard") }
    end
    t.ticks(1)
    t.equal(perceived(), { { door }, false, door, 0 })
    door:teleport(50, 900)
    t.equal(perceived(), { { hero }, true, nil, 1 })
    door:teleport(50, 0)
    door:despawn()
    t.equal(perceived(), { { hero }, true, nil, 1 })
  end)
end
