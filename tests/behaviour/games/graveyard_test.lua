local t = require "skulk.test"
local bot = require "bot"

t.defaults { path = "../../../demos/graveyard" }

local function danger(x, y)
  local total = 0
  for _, zombie in ipairs(world:near(x, y, 60, "enemy")) do
    local zombie_x, zombie_y = zombie:position()
    total = total + math.max(0, 44 - math.sqrt((zombie_x - x) ^ 2 + (zombie_y - y) ^ 2)) / 6
  end
  return math.min(total, 3.5) -- so that when cornered he pushes through
end

-- Walks round zombies, and runs when one is close.
local function go_to(goal_x, goal_y, done)
  local visitor, steps = world:find("visitor"), bot.distances(goal_x, goal_y)
  while bot.playing() and not done() do
    local x, y = visitor:position()
    bot.head_for(visitor, bot.best_cell(visitor, steps, danger))
    t.input("action2", world:near(x, y, 28, "enemy")[1] and 1 or 0)
    t.ticks(4)
  end
  bot.steer(0, 0)
end

local function ring(bell) go_to(bell.home_x, bell.home_y, function() return bell.state == "rung" end) end

t.case("is won by ringing the three bells and leaving by the gate", { seeds = 2 }, function()
  t.scene("scene")
  local bells, gate = world:tagged("bell"), world:find("gate")
  for _, bell in ipairs(bells) do
    t.not_equal(gate.state, "open")
    ring(bell)
  end
  go_to(gate.home_x, gate.home_y, function() return false end)
  t.in_state(world:find("referee"), "won")
end)

t.case("is lost by ringing a bell and staying, and can be restarted", function()
  t.scene("scene")
  ring(world:tagged("bell")[1])
  t.run_until_emit("lost", nil, 30)
  t.equal(world:find("visitor").mem.health.now, 0)
  bot.press("restart")
  t.equal(#t.emits("play.restart"), 1)
end)

t.case("zombies hear a stone and running feet, but not walking ones", function()
  t.scene("scene")
  local function noises()
    local count = 0
    for _, event in ipairs(t.events("state")) do count = count + (event.cause == "noise" and 1 or 0) end
    t.clear_events()
    return count
  end
  bot.steer(1, 0)
  t.run(2)
  t.equal(noises(), 0)
  bot.steer(0, 0)
  bot.press("action", 45)
  t.ok(noises() > 0, "the stone")
  t.input("action2", 1)
  bot.steer(1, 0)
  t.run(0.5)
  bot.steer(0, -1)
  t.run(1.5)
  t.ok(noises() > 0, "the feet")
end)

t.case("one key raises a horde of thousands, which hunts the player down", function()
  t.scene("scene")
  local living = #world:tagged("enemy")
  bot.press("action3")
  t.run(3.5)
  local zombies = world:tagged("enemy")
  t.equal(#zombies - living, 2000)
  t.in_state(zombies[#zombies], "chase")
  t.run_until(function() return not bot.playing() end, 8)
  t.in_state(world:find("referee"), "lost")
end)
