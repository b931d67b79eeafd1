local t = require "skulk.test"

local function press(name, value)
  t.input(name, value or 1)
  t.ticks(name == "pick" and 1 or 5)
  t.input(name, 0)
  t.ticks(1)
end

local function opened()
  local paths = {}
  for i, emit in ipairs(t.emits("play.open")) do paths[i] = emit.data:match("^%.%./(%a+)/scene%.lua$") end
  return paths
end

t.case("the menu opens what is chosen by keys, a stick or a click", { path = "../../../demos/menu" }, function()
  t.scene("scene")
  press("action")
  press("down", 0.75)
  press("down", 0.25)
  press("action")
  press("up")
  press("up")
  press("action")
  press("pick", 4)
  t.equal(opened(), { "showcase", "graveyard", "mine", "defence" })
end)

t.case("in the showcase all five enemies are busy", { path = "../../../demos/showcase", seeds = 3 }, function()
  t.scene("scene")
  t.run(30)
  local entered = {}
  for _, event in ipairs(t.events("state")) do entered[event.type .. "." .. event.to] = true end
  for _, state in ipairs { "zombie.wait", "guard.look", "route_mob.stopped", "ship.coast", "patroller.patrol" } do
    t.ok(entered[state], state)
  end
  t.between(#world:tagged("enemy"), 10, 20)
end)
