local t = require "skulk.test"

-- Each place is { x, y, direction }; one with no direction is a stop.
local function mark(tag, places)
  for _, at in ipairs(places) do
    world:marker { x = at[1], y = at[2], tag = tag, direction = at[3], stop = not at[3] or nil }
  end
end

local function mob(params, x, y) return world:spawn("route_mob", { x = x or 0, y = y or 0, params = params }) end

local BENDS = { { 0, 0, "right" }, { 100, 0, "down" }, { 100, 50, "left" }, { 30, 50, "down" }, { 30, 130 } }

-- Where the centre line of BENDS is, `distance` along it.
local function along_bends(distance)
  if distance <= 100 then return distance, 0 end
  if distance <= 150 then return 100, distance - 100 end
  if distance <= 220 then return 250 - distance, 50 end
  return 30, math.min(distance, 300) - 170
end

t.case("has the documented tag and defaults", function()
  local m = mob()
  t.ok(m:has_tag("enemy"))
  t.equal({ m.params.speed, m.params.route }, { 60, "route1" })
end)

for _, speed in ipairs { 37, 60, 451, 5000, 9000 } do
  t.case(("at %d px/s it holds the centre line, loses no distance, and arrives to the tick"):format(speed), function()
    mark("route1", BENDS)
    local m, ticks = mob { speed = speed }, math.ceil(300 / speed * 60)
    for tick = 1, ticks do
      t.ticks(1)
      t.in_state(m, "march")
      local x, y = along_bends(tick * speed / 60)
      t.at(m, x, y, 1e-6)
    end
    t.run(1)
    t.at(m, 30, 130, 0)
    t.equal(t.states(m), { "march", "stopped" })
    t.equal(#t.emits("arrived", m), 1)
    t.equal(t.emits("arrived", m)[1].tick, 1 + ticks)
  end)
end

t.case("moving farther in a tick than the gap between markers, it takes every turn, in order", function()
  local stairs = {}
  for i = 0, 19 do stairs[i + 1] = { (i + 1) // 2 * 4, i // 2 * 4, i % 2 == 0 and "right" or "down" } end
  stairs[21] = { 40, 40 }
  mark("route1", stairs)
  local m = mob { speed = 600 }
  for _, at in ipairs { { 6, 4 }, { 12, 8 }, { 16, 14 }, { 20, 20 }, { 26, 24 }, { 32, 28 }, { 36, 34 }, { 40, 40 } } do
    t.ticks(1)
    t.at(m, at[1], at[2], 1e-6)
  end
  t.equal(t.run_until_emit("arrived", m).tick, 9)
end)

t.case("routes cross and share a road", function()
  mark("route1", { { 0, 0, "right" }, { 200, 0 } })
  mark("route2", { { 50, -50, "down" }, { 50, 0, "right" }, { 120, 0, "down" }, { 120, 60 } })
  local first, second = mob(), mob({ route = "route2" }, 50, -50)
  t.run(4)
  t.at(first, 200, 0)
  t.at(second, 120, 60)
end)

t.case("stops at any marker tagged stop", function()
  mark("route1", { { 0, 0, "right" }, { 90, 0, "down" }, { 90, 200 } })
  world:marker { x = 90, y = 0, tag = "stop" }
  local m = mob()
  t.run_until_emit("arrived", m)
  t.at(m, 90, 0, 0)
end)

t.case("a fast mob passes through a slow one", function()
  mark("route1", BENDS)
  local slow = mob { speed = 20 }
  t.run(2)
  local fast = mob { speed = 90 }
  t.run(1)
  t.at(slow, 60, 0)
  t.at(fast, 90, 0)
end)

t.case("does not push a player off its road", function()
  mark("route1", BENDS)
  local player = t.player(50, 2, { type = "dynamic" })
  t.run_until_emit("arrived", mob())
  t.at(player, 50, 2)
end)

t.case("markers up to its radius off the line count, and no others", function()
  mark("route1", { { 2, -1, "right" }, { 50, 9, "up" }, { 100, 7, "Down" }, { 97, 80 } })
  local m = mob()
  t.run_until_emit("arrived", m)
  t.at(m, 97, 80, 0)
end)

local closed = {
  markers = function()
    mark("route1", { { 0, 0, "right" }, { 50, 0, "down" }, { 50, 50, "left" }, { 0, 50, "up" } })
  end,
  line = function() world:route("route1", { { 0, 0 }, { 50, 0 }, { 50, 50 }, { 0, 50 }, { 0, 0 } }) end,
}
for kind, draw in pairs(closed) do
  t.case("walks a closed route for ever: " .. kind, function()
    draw()
    local m = mob { speed = 173 }
    t.run(60)
    t.at(m, 0, 20, 1e-6) -- 10,380 px is 51 laps and 180 px
    t.equal(t.states(m), { "march" })
  end)
end

t.case("follows a drawn line in place of markers", function()
  mark("route1", BENDS)
  world:route("route1", { { 0, 0 }, { 30, 40 }, { 30, 110 } })
  local m = mob()
  t.equal(t.run_until_emit("arrived", m).tick, 121)
  t.at(m, 30, 110, 0)
end)

local mistakes = {
  ["the route leads nowhere: the marker 'route1' at 80, 0 points up"] = { { 0, 0, "right" }, { 80, 0, "up" } },
  ["there is no route 'route1'"] = {},
  ["has no marker at 0, 0"] = { { 40, 0, "right" }, { 80, 0 } },
  ["the direction of the marker 'route1' at 0, 0 must be"] = { { 0, 0, "east" }, { 80, 0 } },
}
for message, places in pairs(mistakes) do
  t.case("reports " .. message, function()
    t.expect_fault(message)
    mark("route1", places)
    mob()
    t.ticks(1)
  end)
end
