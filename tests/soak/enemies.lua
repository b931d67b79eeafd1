-- The five bundled enemies, a room each, and a player who drops in on one room after another.
local CELL = 24
local ARROWS = { ["^"] = "up", v = "down", ["<"] = "left", [">"] = "right" }

-- z zombie, Z one with every sense, g guard, G one who sleeps, p patroller, + connection, arrows and x a route
local PLAN = {
  "####################################",
  "#             #             #      #",
  "#  z          #  g          #      #",
  "#     z       #     #   #   #      #",
  "#      ##     #             #      #",
  "#         Z   #     #   #   #      #",
  "# z           #           G #      #",
  "#             #             #      #",
  "#############################      #",
  "#             #     ###     #      #",
  "#>   v  >   v # p  +   +    #      #",
  "#             #  +  ###  +  #      #",
  "# x         < ### ####### ###      #",
  "#             ###+   p   +###      #",
  "#    >  ^     ###############      #",
  "####################################",
}
world:grid { cell = CELL, rows = PLAN }
world:zone { name = "barracks", x = 15 * CELL, y = CELL, w = 13 * CELL, h = 7 * CELL, tag = "player" }

local CAST = {
  z = { "zombie" },
  Z = { "zombie", { sight = true, grace = 1, hearing = true, navigate = true } },
  g = { "guard", { direction = "right" } },
  G = { "guard", { direction = "left", area = "barracks", turns = "random" } },
  p = { "patroller" },
}
for row, text in ipairs(PLAN) do
  for column, mark in text:gmatch("()([^#])") do
    local x, y = world:cell_position(column, row)
    if CAST[mark] then
      world:spawn(CAST[mark][1], { x = x, y = y, params = CAST[mark][2] })
    elseif mark == "+" then
      world:marker { x = x, y = y, tag = "connection" }
    elseif ARROWS[mark] then
      world:marker { x = x, y = y, tag = "route1", direction = ARROWS[mark] }
    elseif mark == "x" then
      world:marker { x = x, y = y, tag = "stop" }
    elseif column < 29 then
      world:marker { x = x, y = y, tag = "floor" }
    end
  end
end

world:define("visitor", {
  tags = { "player" },
  body = { radius = 7 },
  initial = "visit",
  states = {
    visit = function(self)
      local floor = world:markers("floor")
      local place = floor[self:random_int(1, #floor)]
      self:teleport(place.x, place.y)
      for _ = 1, 4 do
        self:move_to(place.x + self:random(-80, 80), place.y + self:random(-80, 80), self:random(30, 120))
        self:wait(self:random(0, 1))
      end
      return "visit"
    end,
  },
})
world:spawn("visitor", { name = "you" })

world:define("director", {
  initial = "direct",
  states = {
    direct = function(self)
      local sky = { speed = 70, min_x = 29 * CELL + 12, max_x = 35 * CELL - 12, max_y = 14 * CELL }
      self:every(0.3, function() world:broadcast("turn") end)
      self:every(7, function() world:broadcast(self:random() < 0.5 and "stun" or "confuse", 3) end)
      while true do
        local x, y = world:cell_position(2, 11)
        world:spawn("route_mob", { x = x, y = y, params = { speed = self:random(40, 200) } })
        world:spawn("ship", { x = self:random(sky.min_x, sky.max_x), y = 2 * CELL, params = sky })
        self:wait(5)
      end
    end,
  },
})
world:spawn("director")
