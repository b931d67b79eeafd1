-- A follower that something else has moved.
local t = require "skulk.test"

local U = { { 0, 0 }, { 300, 0 }, { 300, 60 }, { 0, 60 } }

local function follower(points)
  world:define("follower", {
    body = { radius = 8 },
    on = { rest = "rest", go = "go" },
    initial = "go",
    states = {
      rest = {},
      go = function(self)
        repeat until self:follow(points, 60)
        self:emit("arrived")
      end,
    },
  })
  local actor = world:spawn("follower", { x = points[1][1], y = points[1][2] })
  t.run(1)
  return actor
end

t.case("teleported to a later stretch, or an earlier, it goes on from there", function()
  local actor = follower(U)
  actor:teleport(200, 60)
  t.run(1)
  t.at(actor, 140, 60)
  t.near(actor:progress(), 520)
  actor:teleport(10, 3)
  t.run(1)
  t.at(actor, 67, 0, 1)
  t.run_until_emit("arrived", actor, 10)
end)

t.case("moved while paused, or in another state, it goes on from there", function()
  local actor = follower(U)
  actor:pause(0.5)
  actor:teleport(300, 30)
  t.run(0.75)
  t.at(actor, 300, 45, 1.01)
  actor:send("rest")
  t.ticks(1)
  actor:teleport(100, 60)
  actor:send("go")
  t.run(1)
  t.at(actor, 40, 60)
end)

t.case("thrown across to the next stretch, it does not come back", function()
  local actor = follower(U)
  actor:impulse(0, 900)
  t.run(2)
  t.near(select(2, actor:position()), 60, 0.5)
  t.ok(actor:progress() > 560)
end)

t.case("thrown ahead, it does not walk back", function()
  local actor = follower { { 0, 0 }, { 1000, 0 } }
  actor:impulse(900, 0)
  t.run(0.3)
  local farthest = actor:position()
  t.ok(farthest > 130)
  t.during(1, function()
    t.ok(actor:position() > farthest - 8)
    farthest = math.max(farthest, (actor:position()))
  end)
  t.ok(farthest > 190)
end)

t.case("put down far from any stretch, it walks back to its own, across another", function()
  local actor = follower(U)
  actor:teleport(60, 150)
  t.run(3)
  t.at(actor, 90, 0, 1.01)
end)

t.case("on a road that it walks both ways, and on a loop, it keeps its direction and its lap", function()
  local back = follower { { 0, 0 }, { 200, 0 }, { 0, 0 } }
  local round = follower { { 0, 100 }, { 50, 100 }, { 50, 150 }, { 0, 150 }, loop = 1 }
  t.run(2)
  t.ticks(60)
  back:teleport(100, 0)
  round:teleport(50, 140)
  t.ticks(1)
  t.near(back:progress(), 301)
  t.near(round:progress(), 291)
end)
