local t = require "skulk.test"
local bot = require "bot"

t.defaults { path = "../../../demos/arena" }

local function go(angle) bot.steer(math.cos(angle), math.sin(angle)) end

-- Away from a threat, bending toward the middle so as not to be cornered.
local function flee(hero, threat)
  local away, home = threat:angle_to(hero), hero:angle_to(320, 200)
  local pull = (hero:distance_to(320, 200) / 200) ^ 2
  local side = math.sin(home - away) > 0 and 1 or -1
  go(away + side * math.min(pull * 1.2, 1.5))
end

local function sidestep(hero, warden)
  local side = math.sin(warden:angle_to(hero) - warden:facing()) > 0 and 1 or -1
  go(warden:facing() + side * math.pi / 2)
end

-- Round to his back, at the length of a sword.
local function flank(hero, warden)
  local out = warden:angle_to(hero)
  local side = math.sin(out - warden:facing()) > 0 and 1 or -1
  go(out + side * (math.pi / 2 + math.atan((hero:distance_to(warden) - 48) / 20)))
end

-- Keeps out of what is coming, and cuts at whatever is open.
local function fight(hero, warden)
  local x, y = hero:position()
  local distance, minion = hero:distance_to(warden), world:near(x, y, 70, "minion")[1]
  local in_front = math.cos(warden:angle_to(hero) - warden:facing()) > 0.1
  local leaping = warden:in_state("leap")
  local heart = hero.mem.health.now < 7 and world:tagged("heart")[1]
  local target = minion or warden
  if leaping or warden:in_state("whirl") then
    flee(hero, warden)
  elseif in_front and warden:in_state("charge") then
    sidestep(hero, warden)
  elseif in_front and (warden:in_state("combo") or warden:parts()[1] and not minion) then
    flank(hero, warden)
  elseif heart then
    go(hero:angle_to(heart) + (hero:clearance(hero:angle_to(heart), 6) < 6 and 1.2 or 0))
  elseif hero:distance_to(target) > target:size() / 2 + 26 then
    go(hero:angle_to(target) + (hero:clearance(hero:angle_to(target), 12) < 12 and 1.2 or 0))
  else
    bot.steer(0, 0)
  end
  local is_open = not leaping and not warden:in_state("whirl")
    and not (in_front and (warden:in_state("combo") or warden:parts()[1] and not minion))
  local is_landing = leaping and distance < 95 and world:tick() - warden.since > 48
  t.input("action", is_open and hero:distance_to(target) < target:size() / 2 + 34 and 1 or 0)
  t.input("action2", (warden:in_state("whirl") and distance < 64 or is_landing) and 1 or 0)
end

t.case("is won through the Warden's three phases", { seeds = 2 }, function()
  t.scene("scene")
  local hero, warden = world:find("hero"), world:find("warden")
  while bot.playing() and world:time() < 400 do
    fight(hero, warden)
    t.ticks(4)
  end
  t.in_state(world:find("referee"), "won")
  local entered = {}
  for _, state in ipairs(t.states(warden)) do entered[state] = true end
  for _, state in ipairs { "duel.combo", "stagger", "roar", "siege.frost", "frenzy.leap", "fall" } do
    t.ok(entered[state], state)
  end
  t.run(1)
  t.equal({ #warden:parts(), #world:tagged("minion") }, { 0, 0 })
end)

t.case("is lost by standing still", function()
  t.scene("scene")
  t.run_until_emit("lost", nil, 120)
  t.run(5)
  t.in_state(world:find("warden"), "gloat")
end)
