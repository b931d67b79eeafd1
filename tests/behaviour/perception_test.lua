local t = require "skulk.test"

local function watcher(eyes, x)
  eyes.tag = "player"
  world:define("watcher", {
    body = { radius = 4 },
    sensors = { eyes = eyes },
    on = {
      ["eyes.enter"] = function(self) self:emit("seen") end,
      ["eyes.exit"] = function(self) self:emit("lost") end,
      noise = function(self, noise) self:emit("heard", noise) end,
      shout = function(self) world:noise(0, 0, 100, { kind = "shout" }) end,
    },
    initial = "idle",
    states = { idle = {} },
  })
  return world:spawn("watcher", { x = x or 0, y = 0 })
end

local function counts() return { #t.emits("seen"), #t.emits("lost") } end

local function put(player, x, seconds)
  player:teleport(x, 0)
  t.run(seconds or 0.1)
end

t.case("a target is lost farther out than it is gained", function()
  watcher { radius = 100, lose_radius = 150 }
  local player = t.player(130, 0, { radius = 1 })
  put(player, 130)
  t.equal(counts(), { 0, 0 })
  put(player, 99)
  put(player, 149)
  t.equal(counts(), { 1, 0 })
  put(player, 153)
  put(player, 130)
  t.equal(counts(), { 1, 1 })
end)

t.case("a target that is back within the grace was never lost", function()
  local actor = watcher { radius = 100, grace = 1 }
  local player = t.player(50, 0)
  put(player, 50)
  for _ = 1, 3 do
    put(player, 500, 0.9)
    t.equal(actor:sensed("eyes"), { player })
    put(player, 50)
  end
  put(player, 500, 0.95)
  t.equal(counts(), { 1, 0 })
  t.run(0.15)
  t.equal(counts(), { 1, 1 })
end)

t.case("a target that dies gets no grace", function()
  watcher { radius = 100, grace = 5 }
  local player = t.player(50, 0)
  t.run(0.1)
  player:despawn()
  t.run(0.1)
  t.equal(counts(), { 1, 1 })
end)

t.case("the last known position is where it went out of sight", function()
  local actor = watcher { radius = 300, sight = true, grace = 0.5 }
  world:wall { x = 50, y = 20, w = 1, h = 500 }
  local player = t.player(102, 0)
  t.equal({ actor:last_known(player) }, {})
  player:set_velocity(0, 60)
  for _, seconds in ipairs { 1, 2 } do
    t.run(seconds)
    local x, y = actor:last_known(player)
    t.near(x, 102)
    t.near(y, 40, 1.01)
  end
  t.equal(counts(), { 1, 1 })
end)

t.case("a noise reaches those within its radius, but not its maker", function()
  local maker, near = watcher({ radius = 1 }), watcher({ radius = 1 }, 99)
  watcher({ radius = 1 }, -102)
  maker:send("shout")
  t.ticks(3)
  local heard = t.emits("heard")
  t.equal({ #heard, heard[1].actor }, { 1, near })
  t.equal(heard[1].data, { x = 0, y = 0, source = maker, data = { kind = "shout" } })
end)

t.case("a wall that hides halves a noise's range", function()
  world:wall { x = 20, y = -99, w = 2, h = 200 }
  world:wall { x = -20, y = -99, w = 2, h = 200, transparent = true }
  local near, far, behind_glass = watcher({ radius = 1 }, 45), watcher({ radius = 1 }, 60), watcher({ radius = 1 }, -90)
  world:noise(0, 0, 100)
  t.ticks(2)
  t.equal({ #t.emits("heard", near), #t.emits("heard", far), #t.emits("heard", behind_glass) }, { 1, 0, 1 })
end)

t.case("a noise refuses bad arguments", function()
  t.raises(function() world:noise(0, 0, -1) end, "radius")
  t.raises(function() world:noise(math.huge, 0, 1) end, "x")
  t.raises(function() world:noise(0, 0, 1, print) end, "a noise's data")
end)
