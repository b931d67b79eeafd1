local t = require "skulk.test"

t.defaults { path = "../../../demos/defence" }

local function press(name)
  t.input(name, 1)
  t.ticks(2)
  t.input(name, 0)
  t.ticks(1)
end

local function go_to(column, row)
  local cursor = world:find("builder").mem
  while cursor.column ~= column do press(cursor.column < column and "right" or "left") end
  while cursor.row ~= row do press(cursor.row < row and "down" or "up") end
end

-- Column, row and kind, in the order built.
local PLAN = {
  { 9, 6, 1 }, { 9, 8, 1 }, { 13, 8, 1 }, { 15, 6, 1 }, { 13, 6, 3 }, { 7, 8, 2 }, { 11, 8, 3 }, { 15, 8, 2 },
  { 11, 6, 3 }, { 12, 8, 3 }, { 10, 8, 3 }, { 16, 6, 3 }, { 16, 8, 3 }, { 12, 6, 3 }, { 21, 8, 3 }, { 22, 8, 2 },
}

t.case("is won by building where the roads cross", function()
  t.scene("scene")
  local director, rules = world:find("director"), require "rules"
  for _, tower in ipairs(PLAN) do
    go_to(tower[1], tower[2])
    press("slot" .. tower[3])
    t.run_until(function() return world.mem.gold >= rules.towers[tower[3]].cost or director.state == "won" end, 120)
    if director.state == "won" then break end
    press("action")
  end
  t.run_until_state(director, "won", 300)
  t.equal(director.mem.wave, 6)
  t.equal(t.emits("lost"), {})
end)

t.case("is lost by building too little, and can be restarted", function()
  t.scene("scene")
  press("action")
  t.run_until_emit("lost", nil, 300)
  t.equal(world.mem.lives, 0)
  t.run(30)
  t.equal(t.emits("won"), {})
  press("restart")
  t.equal(#t.emits("play.restart"), 1)
end)

t.case("builds only on open ground and with enough gold, and sells for half", function()
  t.scene("scene")
  go_to(9, 7)
  press("action")
  t.equal(world.mem.gold, 90, "on the road")
  go_to(9, 8)
  press("previous")
  press("action")
  press("action")
  t.equal(world.mem.gold, 30, "one cannon")
  go_to(10, 8)
  press("action")
  t.equal(#world:tagged("tower"), 1)
  go_to(9, 8)
  press("action2")
  t.equal({ world.mem.gold, #world:tagged("tower") }, { 60, 0 })
end)

t.case("is played with the mouse too, and a wave can be called early", function()
  t.scene("scene")
  t.input("pointer_x", 330)
  t.input("pointer_y", 140)
  press("pointer")
  t.at(world:tagged("tower")[1], 336, 144)
  press("action3")
  t.in_state(world:find("director"), "attack")
end)
