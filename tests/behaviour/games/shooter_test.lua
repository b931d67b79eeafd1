local t = require "skulk.test"

t.defaults { path = "../../../demos/shooter" }

-- How bad it would be to fly that way for a moment: near misses count most, then being out from under a target.
local function cost(pilot, hazards, dx, dy)
  local x, y = pilot:position()
  local boss, total = world:find("boss"), 0
  for ahead = 0.06, 0.37, 0.1 do
    local at_x, at_y = x + dx * 200 * ahead, y + dy * 200 * ahead
    for _, hazard in ipairs(hazards) do
      local hx, hy = hazard.x + hazard.vx * ahead, hazard.y + hazard.vy * ahead
      local gap = math.sqrt((hx - at_x) ^ 2 + (hy - at_y) ^ 2) - hazard.radius
      total = total + math.max(0, 22 - gap) ^ 2 / ahead
    end
  end
  local goal = boss and boss:position() + boss:velocity() * 0.6 or 0
  return total + math.abs(x + dx * 20 - goal) + math.abs(y + dy * 20 - 450)
end

local function dodge(pilot)
  local x, y = pilot:position()
  local hazards, least, best = world:bullets { x = x, y = y, radius = 140 }, math.huge, nil
  for _, actor in ipairs(world:near(x, y, 140, "hazard")) do
    local hazard = { radius = actor:size() / 2 }
    hazard.x, hazard.y = actor:position()
    hazard.vx, hazard.vy = actor:velocity()
    hazards[#hazards + 1] = hazard
  end
  for dx = -1, 1 do
    for dy = -1, 1 do
      local total = cost(pilot, hazards, dx, dy)
      if total < least then least, best = total, { dx, dy } end
    end
  end
  for name, held in pairs { left = best[1] < 0, right = best[1] > 0, up = best[2] < 0, down = best[2] > 0 } do
    t.input(name, held and 1 or 0)
  end
end

t.case("is won by dodging and firing, through the boss's four phases", { seeds = 2 }, function()
  t.scene("scene")
  local pilot, director = world:find("pilot"), world:find("director")
  local most, boss, staggered = 0, nil, nil
  t.input("action", 1)
  while director.state ~= "won" do
    t.ok(pilot:alive())
    dodge(pilot)
    t.ticks(3)
    boss = boss or world:find("boss")
    most = math.max(most, world:bullet_count())
    if boss and boss.mem.hits == 16 then staggered = boss:velocity() == 0 end
  end
  t.equal(t.states(boss), { "arrive", "fans", "rings", "bloom", "spiral", "wreck" })
  t.ok(staggered, "the 15th hit stuns it")
  t.between(most, 300, 2000)
  t.equal(world:bullet_count(), 0)
  t.between(world.mem.score, 5100, 10000)
end)

t.case("is lost by sitting still, and can be restarted", function()
  t.scene("scene")
  t.run_until_emit("lost", nil, 180)
  t.equal(world.mem.lives, 0)
  t.run(20)
  t.between(#world:tagged("hazard"), 0, 60, "what leaves the screen is removed")
  t.input("restart", 1)
  t.run_until_emit("play.restart", nil, 0.1)
end)

t.case("keeps the pilot on the screen", function()
  t.scene("scene")
  t.input("left", 1)
  t.input("down", 1)
  t.run(3)
  t.at(world:find("pilot"), -284, 544, 6)
end)
