local t = require "skulk.test"
local bot = require "bot"

t.defaults { path = "../../../demos/castle" }

-- Any cell but stone and furniture. The grid is not told that the portcullis has gone, so the bot allows for it.
local function open(column, row)
  return not world:is_wall(column, row) or row == 14 and (column == 20 or column == 21)
end

local function danger(x, y)
  local total = 0
  for _, guard in ipairs(world:near(x, y, 135, "enemy")) do
    local guard_x, guard_y = guard:position()
    if guard.state ~= "dormant" and world:line_of_sight(guard_x, guard_y, x, y) then
      local vx, vy = guard:velocity()
      local gap = math.sqrt((guard_x + vx * 0.3 - x) ^ 2 + (guard_y + vy * 0.3 - y) ^ 2)
      local ahead = math.cos(math.atan(y - guard_y, x - guard_x) - guard:facing())
      total = total + math.max(0, 44 - gap) / 2 + (ahead > 0.7 and 1.5 or 0)
    end
  end
  return total
end

local function sneak_to(x, y, done, careless)
  local thief, keys = world:find("thief"), world:find("thief").mem.keys
  local steps = bot.distances(x, y, keys == 2 and open or nil)
  while not done() and bot.playing() do
    local to_x, to_y = bot.best_cell(thief, steps, not careless and danger or nil)
    if steps[bot.key(world:cell_at(thief:position()))] == 0 then to_x, to_y = x, y end
    bot.head_for(thief, to_x, to_y)
    local hidden = world:near(to_x, to_y, 0, "smoke")[1]
    t.input("action", not careless and not hidden and thief.mem.alarm > 0.75 and 1 - world:input("action") or 0)
    t.ticks(4)
  end
  bot.steer(0, 0)
end

local function fetch(loot)
  local x, y = loot:position()
  sneak_to(x, y, function() return not loot:alive() end)
end

t.case("is won by taking both keys and the crown, and leaving", { seeds = 2 }, function()
  t.scene("scene")
  for _, key in ipairs(world:tagged("key")) do fetch(key) end
  local guards = #world:tagged("enemy")
  fetch(world:tagged("loot")[1])
  local x, y = world:find("gate"):position()
  sneak_to(x, y, function() return false end)
  t.in_state(world:find("referee"), "won")
  t.equal(#world:tagged("enemy"), guards + 2, "taking the crown calls out the reserve")
  for _, guard in ipairs(world:tagged("enemy")) do
    if guard.params.area then
      local room = world:find(guard.params.area)
      local guard_x, guard_y = guard:position()
      local room_x, room_y = room:position()
      t.ok(math.abs(guard_x - room_x) < room.params.w / 2 and math.abs(guard_y - room_y) < room.params.h / 2, room.name)
    end
  end
end)

t.case("is lost by standing about in the hall, and can be restarted", function()
  t.scene("scene")
  local x, y = world:cell_position(20, 16)
  sneak_to(x, y, function() return false end, true)
  t.in_state(world:find("referee"), "lost")
  t.equal(world:find("thief").mem.caught, 3)
  bot.press("restart")
  t.equal(#t.emits("play.restart"), 1)
end)

t.case("a curtain hides the thief from the guards whom he wakes", function()
  t.scene("scene")
  local x, y = world:cell_position(20, 23)
  sneak_to(x, y, function() return world:tick() > 60 end, true)
  t.run(40)
  t.equal(t.emits("alert"), {})
  t.not_equal(world:near(x, y, 150, "enemy")[1].state, "dormant")
end)

t.case("smoke hides what is in it for four seconds, and there are three bombs", function()
  t.scene("scene")
  local x, y = world:find("thief"):position()
  for _ = 1, 4 do bot.press("action") end
  t.equal(#world:tagged("smoke"), 3)
  t.ok(not world:line_of_sight(x + 80, y, x, y))
  t.run(4.2)
  t.ok(world:line_of_sight(x + 80, y, x, y))
end)
