local t = require "skulk.test"
local bot = require "bot"

t.defaults { path = "../../../demos/dungeon" }

local function take_turn(input) bot.press(input == "stay" and "action3" or input, 4) end

local function threats(hero, cells)
  local x, y = hero:position()
  local found = {}
  for _, patroller in ipairs(world:near(x, y, 24 * cells, "enemy")) do
    if patroller.mem.stun + patroller.mem.confuse == 0 then found[#found + 1] = patroller end
  end
  return found
end

local function nearest(kind)
  local x, y = world:find("hero"):position()
  for _, item in ipairs(world:near(x, y, 2000, "item")) do
    if item.type == kind then return item end
  end
end

-- Walks to an item, striking what is in the way. If he must stand and fight, he casts a spell first.
local function go_to(goal)
  local hero, steps = world:find("hero"), bot.distances(goal:position())
  while bot.playing() and hero:distance_to(goal) > 0 do
    local x, y, way = bot.best_cell(hero, steps)
    local beset = world:near(x, y, 0, "enemy")[1] and threats(hero, 1)[1]
    take_turn(beset and (hero.mem.flash > 0 and "action" or hero.mem.scroll > 0 and "action2") or way)
  end
end

t.case("is won by fetching the key to the stairs, with the help of spells", { seeds = 2 }, function()
  t.scene("scene")
  for _, kind in ipairs { "flash", "scroll", "flash", "key", "stairs" } do
    if world:find("hero").mem.health.now <= 3 and nearest("potion") then go_to(nearest("potion")) end
    go_to(nearest(kind))
  end
  t.in_state(world:find("referee"), "won")
end)

t.case("is lost by picking every fight, and can then be loaded or restarted but not saved", function()
  t.scene("scene")
  local hero = world:find("hero")
  while bot.playing() do
    local x, y = hero:position()
    local prey = world:near(x, y, 2000, "enemy")[1]
    take_turn(select(3, bot.best_cell(hero, bot.distances(prey:position()))))
  end
  t.in_state(world:find("referee"), "lost")
  t.equal(hero.mem.health.now, 0)
  for _, input in ipairs { "save", "load", "restart" } do bot.press(input) end
  t.equal({ #t.emits("play.save"), #t.emits("play.load"), #t.emits("play.restart") }, { 0, 1, 1 })
end)

t.case("nothing moves until the hero does, and a wall costs no turn", function()
  t.scene("scene")
  local hero, patroller = world:find("hero"), world:tagged("enemy")[1]
  t.run(2)
  t.at(patroller, patroller.home_x, patroller.home_y)
  take_turn("up")
  take_turn("up")
  t.equal(hero.mem.turns, 1)
  bot.press("save")
  t.equal(#t.emits("play.save"), 1)
end)

for input, turns in pairs { action = 5, action2 = 12 } do
  t.case(("%s keeps an attacker off for %d turns"):format(input, turns), function()
    t.scene("scene")
    local hero = world:find("hero")
    while hero.mem.health.now == 6 do
      local x, y = hero:position()
      take_turn(select(3, bot.best_cell(hero, bot.distances(world:near(x, y, 2000, "enemy")[1]:position()))))
    end
    local attacker = threats(hero, 1)[1]
    local attacks = #t.emits("attack", attacker)
    take_turn(input)
    for _ = 2, turns do
      t.ok(attacker.mem.stun + attacker.mem.confuse > 0)
      take_turn("stay")
    end
    t.equal({ attacker.mem.stun, attacker.mem.confuse, #t.emits("attack", attacker) }, { 0, 0, attacks })
    t.equal(6 - hero.mem.health.now, #t.emits("attack"), "a wound for each attack, and no other")
  end)
end
