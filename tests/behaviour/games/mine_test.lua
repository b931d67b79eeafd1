local t = require "skulk.test"
local bot = require "bot"

local DEMO = { path = "../../../demos/mine" }

local function feet(actor) return select(2, actor:position()) + select(2, actor:size()) / 2 end

-- Runs to one x, and then if there is a second, jumps for that.
local function hop(miner, from, to)
  local function make_for(x)
    bot.steer(math.max(-1, math.min(1, (x - miner:position()) / 2)), 0)
    return math.abs(x - miner:position()) < 1
  end
  local level, prey = feet(miner), nil
  t.run_until(function()
    -- He jumps at whatever is about to run into him.
    for _, foe in ipairs(world:tagged("harmful")) do
      if foe.type ~= "bat" and math.abs(feet(foe) - level) < 1 and miner:distance_to(foe) < 34 and miner:grounded() then
        to, prey = foe:position(), foe
        return true
      end
    end
    return make_for(from) or math.abs(feet(miner) - level) > 1 or not bot.playing()
  end)
  t.input("action", to and math.abs(feet(miner) - level) < 1 and 1 or 0)
  t.ticks(2)
  t.run_until(function() return make_for(prey and prey:position() or to or from) and false or miner:grounded() end)
  t.input("action", 0)
  bot.steer(0, 0)
  t.ticks(1)
end

t.case("the beetles keep to their ledges, and the hound jumps after the miner", DEMO, function()
  t.scene("scene")
  local miner, hound = world:tagged("player")[1], world:find("Hound")
  t.during(20, function()
    for _, foe in ipairs(world:tagged("enemy")) do t.ok(foe.type ~= "beetle" or foe:grounded()) end
  end)
  hound:teleport(520, 360)
  miner:teleport(368, 248)
  t.run_until_state(hound, "chase", 20)
  t.run_until_emit("caught", hound, 15)
  t.between(feet(hound), 200, 257)
end)

t.case("a miner who waits for the hound is lost", DEMO, function()
  t.scene("scene")
  local miner = world:tagged("player")[1]
  hop(miner, 330, 400)
  t.run_until(function() return not bot.playing() end)
  t.in_state(world:find("referee"), "lost")
end)

t.case("a miner who climbs and rides gets out with the gems", DEMO, function()
  t.scene("scene")
  local miner, lift = world:tagged("player")[1], world:tagged("lift")[1]
  -- Waits at `from`, and jumps for `to` if the lift has stopped at x.
  local function board(from, x, to)
    hop(miner, from, math.abs(lift:position() - x) < 1 and math.abs(miner:position() - from) < 2 and to or nil)
  end
  -- What to do from each height.
  local plans = {
    [368] = function()
      if miner:position() < 350 then return hop(miner, 335, 368) end
      if miner.mem.gems > 0 then return hop(miner, 402, 368) end
      hop(miner, 664)
    end,
    [352] = function() hop(miner, 380, miner.mem.gems == 0 and 430 or 425) end,
    [304] = function()
      if miner.mem.gems == 0 then return hop(miner, miner:position() < 500 and 478 or 660, 660) end
      hop(miner, 420, 385)
    end,
    [256] = function() hop(miner, 392, 425) end,
    [208] = function() hop(miner, 528, 604) end,
    [176] = function() hop(miner, miner.mem.gems == 1 and 632 or 596, miner.mem.gems > 1 and 550 or nil) end,
    [128] = function() hop(miner, miner.mem.gems == 2 and 516 or 552, miner.mem.gems == 2 and 465 or 596) end,
    [96] = function()
      if miner.mem.gems == 3 then return hop(miner, 478, 530) end
      board(420, 376, 380)
    end,
    [101] = function()
      if miner.mem.gems == 2 then return board(lift:position() - 15, 152, 90) end
      board(lift:position() + 15, 376, 430)
    end,
    [80] = function()
      if miner:position() > 500 then return hop(miner, 664) end
      if miner.mem.gems == 2 then return hop(miner, 56) end
      board(106, 152, 160)
    end,
  }
  for _ = 1, 4000 do
    if not bot.playing() then break end
    (plans[math.floor(feet(miner) + 0.5)] or function() hop(miner, miner:position() + 20) end)()
  end
  t.in_state(world:find("referee"), "won")
end)
