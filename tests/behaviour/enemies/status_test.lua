-- The five enemies under a pause and a time scale.
local t = require "skulk.test"

local HOLDS = {
  paused = function(actor) actor:pause(2) end,
  frozen = function(actor) actor:set_time_scale("ice", 0, 2) end,
}

local function patroller_beside_player()
  world:grid { cell = 16, rows = { "#####", "#...#", "#####" } }
  local x, y = world:cell_position(2, 2)
  t.player(x + 16, y, { radius = 6 })
  local patroller = world:spawn("patroller", { x = x, y = y })
  t.ticks(1)
  return patroller
end

local function turns(count)
  for _ = 1, count do
    world:broadcast("turn")
    t.ticks(1)
  end
end

for name, hold in pairs(HOLDS) do
  t.case("a guard who is " .. name .. " as he reaches a player does not strike", function()
    local guard = world:spawn("guard", { params = { direction = "right" } })
    local player = t.player(40, 0, { type = "static" })
    t.run_until(function() return guard:distance_to(player) < 16.01 end)
    hold(guard)
    t.run(1.9)
    t.equal(#t.emits("attack"), 0)
  end)

  t.case("a zombie that is " .. name .. " does not bite until it is free", function()
    local zombie = world:spawn("zombie")
    t.player(20, 0, { type = "static" })
    t.run_until_emit("attack")
    hold(zombie)
    t.run(1.9)
    t.equal(#t.emits("attack"), 1)
    t.run(0.2)
    t.equal(#t.emits("attack"), 2)
  end)

  t.case("a patroller that is " .. name .. " misses its turns", function()
    hold(patroller_beside_player())
    turns(120)
    t.equal(#t.emits("attack"), 0)
    turns(3)
    t.equal(#t.emits("attack"), 3)
  end)

  t.case("a ship that is " .. name .. " stays as it is, even on its boundary", function()
    local ship = world:spawn("ship", { x = 200 })
    t.ticks(10)
    hold(ship)
    local x, y = ship:position()
    t.run(1.9)
    t.at(ship, x, y)
    t.equal(t.states(ship), { "approach" })
  end)
end

for _, scale in ipairs { 0.5, 2 } do
  t.case(("at %g a zombie and a patroller attack that much as often"):format(scale), function()
    local patroller, zombie = patroller_beside_player(), world:spawn("zombie", { y = 500 })
    t.player(16, 500, { type = "static" })
    for _, enemy in ipairs { patroller, zombie } do enemy:set_time_scale("spell", scale) end
    turns(240)
    t.equal({ #t.emits("attack", patroller), #t.emits("attack", zombie) }, { 240 * scale, 4 * scale })
  end)

  for type, params in pairs {
    guard = { direction = "right" },
    route_mob = {},
    ship = { start_wait = { 1, 1 }, maneuver_time = { 2, 2 }, maneuver_wait = { 1, 1 }, min_dodge = 160, max_x = 150 },
  } do
    t.case(("at %g a %s goes the same way in its own time"):format(scale, type), function()
      world:route("route1", { { 0, 0 }, { 100, 0 }, { 100, 500 } })
      local function course(factor)
        local enemy = world:spawn(type, { params = params })
        enemy:set_time_scale("spell", factor)
        t.run(4.5 / factor)
        enemy:despawn()
        return enemy
      end
      local plain, scaled = course(1), course(scale)
      t.equal(t.states(scaled), t.states(plain))
      t.near(scaled:distance_to(plain), 0, 3)
    end)
  end
end
