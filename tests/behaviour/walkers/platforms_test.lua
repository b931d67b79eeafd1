-- Finding a way across platforms.
local t = require "skulk.test"
local side = require "side"

local function goes(x, y, speed, options)
  return function(self) return self:navigate_to(x, y, speed or 100, options) end
end

local function arrives(from_x, from_y, x, y, speed, body)
  local walker = side.walker(from_x, from_y, goes(x, y, speed), body)
  t.equal(side.result(walker, 120), { true })
  side.at(walker, x, y, 0.25)
  walker:despawn()
end

local function has_no_path(from_x, from_y, x, y, speed, body)
  local walker = side.walker(from_x, from_y, goes(x, y, speed), body)
  t.equal(side.result(walker), { false, "no_path" })
  side.at(walker, from_x, from_y)
  walker:despawn()
end

local function grid(rows)
  world:gravity(0, 900)
  for row, text in ipairs(rows) do
    for column, mark in text:gmatch("()([#=])") do
      side.box(16 * column - 16, 16 * row - 16, 16, mark == "=" and 4 or 16, mark == "=")
    end
  end
end

t.case("jumps a gap that its speed allows, and no wider", function()
  side.floor(-200, 0)
  side.box(85, 0, 100)
  arrives(-100, -10, 150, -10)
  arrives(150, -10, -100, -10)
  has_no_path(-100, -10, 150, -10, 60)
  has_no_path(-100, -10, 150, -10, 100, side.body(0))
end)

t.case("climbs a ledge as high as its jump, and no higher", function()
  side.floor()
  side.box(100, -72, 100, 72)
  side.box(-200, -74, 100, 74)
  side.box(400, -70, 100, 8)
  arrives(0, -10, 150, -82)
  arrives(0, -10, 150, -82, 15)
  arrives(450, -10, 450, -80)
  has_no_path(0, -10, -150, -84)
end)

t.case("drops from any height with no jump, also back under its ledge", function()
  side.floor(0, 100)
  side.box(-500, 3000, 1000)
  side.box(60, 100, 40)
  arrives(50, -10, 300, 2990, 100, side.body(0))
  arrives(50, -10, 80, 90, 100, side.body(0))
end)

for _, rate in ipairs { 10, 30, 144, 500 } do
  t.case("jumps, climbs and drops at " .. rate .. " ticks a second", { tick_rate = rate }, function()
    side.floor(0, 100)
    side.box(170, -60, 40)
    side.box(170, -130, 200, 4, true)
    side.box(60, 100, 40)
    arrives(50, -10, 300, -140)
    arrives(300, -140, 50, -10)
    arrives(50, -10, 80, 90, 100, side.body(0))
  end)
end

t.case("goes up through one-way ledges, and down again", function()
  side.floor()
  for i = 1, 5 do side.box(-1000, -60 * i, 2000, 4, true) end
  local walker = side.walker(0, -10, goes(20, -310))
  t.equal(side.result(walker, 5), { true })
  walker:despawn()
  arrives(0, -310, 40, -70)
end)

t.case("finds its way through tiles, by its size", function()
  grid {
    "########################################",
    "#                                      #",
    "#                                      #",
    "#                                      #",
    "#   ####      ===     ##      #        #",
    "#                             #  ###   #",
    "#                             #        #",
    "###########################   #      ###",
    "#                             #        #",
    "#                             #        #",
    "#                        ######  ===   #",
    "#                             #        #",
    "#        #         ###        ####     #",
    "#        #                             #",
    "#################################### ###",
    "#                                      #",
    "#                                      #",
    "########################################",
  }
  arrives(40, 214, 90, 54)
  arrives(40, 214, 40, 262)
  arrives(40, 262, 40, 102)
  arrives(40, 218, 560, 74, 70, { radius = 6, walker = { jump = 60 } })
  has_no_path(40, 214, 40, 262, 100, { w = 20, h = 20, walker = { jump = 72 } })
end)

t.case("plans for low gravity, and on slopes", function()
  side.floor(-200, 0)
  world:wall { points = { { 250, 0 }, { 400, -100 }, { 500, -100 }, { 500, 0 } } }
  has_no_path(-100, -10, 450, -110)
  world:gravity(0, 60)
  arrives(-100, -10, 450, -110)
  arrives(450, -110, -100, -10)
end)

t.case("hops along posts narrower than itself, under a low ceiling", function()
  side.floor(-100, 0)
  for i = 1, 5 do side.box(40 * i, 0, 3) end
  side.box(240, 0, 100)
  side.box(-100, -56, 500)
  arrives(-50, -10, 300, -10)
end)

t.case("takes a one-way ramp, or passes under it", function()
  side.floor()
  world:wall { points = { { 0, 0 }, { 200, -150 }, { 200, -140 }, { 10, 0 } }, one_way = true }
  side.box(200, -150, 100)
  arrives(-50, -10, 250, -160, 100, side.body(0))
  arrives(300, -10, 250, -160, 100, side.body(0))
  arrives(-50, -10, 300, -10, 100, side.body(0))
end)

t.case("goes as near as it can when asked to", function()
  side.floor()
  side.box(100, -200, 100)
  local walker = side.walker(0, -10, goes(150, -210, 100, { nearest = true }))
  t.equal(side.result(walker), { true })
  side.at(walker, 150, -10)
end)

t.case("plans again after a missed jump", function()
  side.floor()
  side.box(100, -60, 100, 60)
  local walker = side.walker(0, -10, goes(150, -70))
  t.run_until(function() return not walker:grounded() end)
  walker:impulse(-200, 100)
  t.equal(side.result(walker), { true })
  side.at(walker, 150, -70)
end)

t.case("finishes a jump that is interrupted, paused or slowed", function()
  side.floor(-200, 0)
  side.box(70, 0, 100)
  for _, upset in ipairs {
    function(walker) walker:send("hit") end,
    function(walker) walker:pause(2) end,
    function(walker) walker:set_time_scale("frost", 0.3) end,
  } do
    local walker = side.actor({ body = side.body(), on = { hit = "reel" }, initial = "go", states = {
      go = function(self) self.mem.result = { self:navigate_to(120, -10, 100) } end,
      reel = { interrupts = true, run = function(self) self:wait(0.2) end },
    } }, -50, -10)
    t.run_until(function() return not walker:grounded() end)
    t.ticks(5)
    upset(walker)
    t.equal(side.result(walker), { true })
    side.at(walker, 120, -10)
    walker:despawn()
  end
end)

t.case("follows changes to the walls", function()
  side.floor(-300, 0)
  side.box(300, 0, 100)
  local bridge = side.box(0, 0, 300)
  local walker = side.walker(-200, -10, goes(350, -10))
  t.run(0.5)
  world:remove_wall(bridge)
  for x = 50, 250, 80 do side.box(x, -20, 30) end
  t.equal(side.result(walker), { true })
  local stone = side.box(450, 0, 50)
  local late = side.walker(-200, -10, goes(475, -10))
  t.run(1)
  world:remove_wall(stone)
  t.equal(side.result(late), { false, "no_path" })
end)

t.case("chases a player from ledge to ledge", function()
  side.floor()
  for i = 1, 3 do side.box(80 * i, -50 * i, 50, 8) end
  local player = t.player(265, -158)
  local walker = side.walker(-100, -10, function(self) return self:pursue(player, 100, { navigate = true }) end)
  t.run_until(function() return select(2, walker:position()) < -100 end)
  player:teleport(-300, -8)
  t.equal(side.result(walker), { true })
  side.at(walker, -285, -10, 0.5)
end)

t.case("leaps at a quarry that hovers or rides, if it can reach it", function()
  side.floor(-300, 100)
  side.lift(160, -30, function() end)
  for _, case in ipairs { { -100, -80, true }, { -100, -200, false }, { 160, -38, true } } do
    local player = t.player(case[1], case[2], { type = "kinematic" })
    local walker = side.walker(0, -10, function(self) return self:pursue(player, 120, { navigate = true }) end)
    t.equal(side.result(walker), case[3] and { true } or { false, "no_path" })
    walker:despawn()
    player:despawn()
  end
end)

t.case("rides a lift until there is a way off it", function()
  side.floor(300, 400)
  side.lift(0, 0, function(self) self:move_to(230, 4, 60) end)
  arrives(0, -10, 350, -10)
end)

t.case("two that meet get past each other", function()
  side.floor()
  local a, b = side.walker(-100, -10, goes(100, -10)), side.walker(100, -10, goes(-100, -10))
  t.equal({ side.result(a), side.result(b) }, { { true }, { true } })
end)

t.case("a whole crowd gets up narrow ledges", function()
  side.floor()
  for i = 1, 3 do side.box(80 * i, -50 * i, 60, 8) end
  local player, caught = t.player(270, -158), 0
  for i = 1, 30 do
    side.walker(32 * i - 400, -10, function(self)
      repeat until self:pursue(player, 80 + i, { navigate = true })
      caught = caught + 1
      self:despawn()
    end)
  end
  t.run_until(function() return caught == 30 end, 30)
end)

t.case("crosses a long level, whose search takes several ticks", function()
  world:gravity(0, 900)
  for i = 0, 1500 do side.box(90 * i, i % 3 * -25, 50, 8) end
  local walker = side.walker(20, -10, goes(90 * 1500 + 20, -10, 200))
  t.ticks(1)
  side.at(walker, 20, -10)
  t.equal(side.result(walker, 1500), { true })
end)

t.case("arrives wherever it has found a way, in levels made at random", function()
  world:gravity(0, 900)
  local ways = 0
  for _ = 1, 40 do
    local walls, spots = { side.box(-300, 0, 1200) }, {}
    for i = 1, 16 do
      local x, y, w = math.random(0, 500), -math.random(20, 220), math.random(10, 120)
      local rise = i % 4 == 0 and math.random(-w, w) or 0
      walls[#walls + 1] = world:wall { x = x, y = y, one_way = i % 3 == 0,
        points = { { 0, 0 }, { w, rise }, { w, rise + 12 }, { 0, 12 } } }
      spots[i] = rise == 0 and { x + w / 2, y } or spots[1]
    end
    local w, h = math.random(6, 24), math.random(8, 32)
    local goal, speed = spots[math.random(16)], math.random(40, 200)
    local walker = side.walker(-100, -h / 2, goes(goal[1], goal[2] - h / 2, speed),
      { w = w, h = h, walker = { jump = math.random(40, 100) } })
    local result = side.result(walker, 120)
    if result[1] then ways = ways + 1 else side.at(walker, -100, -h / 2) end
    walker:despawn()
    for _, wall in ipairs(walls) do world:remove_wall(wall) end
  end
  assert(ways >= 20, ways)
end)

t.case("finds a way to wherever blundering about can lead", { seeds = 4 }, function()
  local rows = {}
  for row = 1, 16 do
    local marks = { "#" }
    for column = 2, 29 do
      local runs_on = marks[column - 1] ~= " " and column > 2 and math.random() < 0.6
      marks[column] = (row == 1 or row == 16) and "#" or row > 13 and " " or runs_on and marks[column - 1]
        or ({ "#", "#", "=" })[math.random(40)] or " "
    end
    rows[row] = table.concat(marks) .. "#"
  end
  grid(rows)
  local body = { w = 14, h = 20, walker = { jump = 56 }, ignores = { "kin" } }
  local spots, blunderers, seekers = {}, {}, {}
  for i = 1, 20 do
    blunderers[i] = side.actor({ tags = { "kin" }, body = body }, 24, 230, function(self)
      while true do
        self:walk(self:random(-1, 1), 80, { fall = true, timeout = self:random(0.05, 0.6) })
        self:jump(self:random(20, 56), self:random(-78, 78))
        local x, y = self:position()
        spots[x // 16 .. " " .. y // 1] = { x, y }
      end
    end)
  end
  t.run(30)
  for _, blunderer in ipairs(blunderers) do blunderer:despawn() end
  for _, spot in pairs(spots) do
    seekers[#seekers + 1] = side.actor({ tags = { "kin" }, body = body }, 24, 230, function(self)
      self.mem.result = { self:navigate_to(spot[1], spot[2], 80) }
    end)
  end
  t.ok(#seekers > 20)
  for _, seeker in ipairs(seekers) do t.equal(side.result(seeker), { true }) end
end)

t.case("the bundled walker patrols, chases and goes back to patrolling", function()
  side.floor(-100, 100)
  side.box(130, -40, 400, 8)
  local walker = world:spawn("walker", { y = -10 })
  t.run_until(function() return walker:position() > 92 end, 3)
  t.run_until(function() return walker:position() < -92 end, 6)
  local player = t.player(170, -48)
  t.run_until_emit("caught", walker, 15)
  player:teleport(2000, 0)
  t.run_until_state(walker, "patrol", 3)
end)
