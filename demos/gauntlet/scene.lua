-- Gauntlet: run past the axes, the flail and the worm to the flag. Each is a few bodies and joints.

world:wall { x = -20, y = -500, w = 20, h = 520 }
world:wall { x = 1100, y = -500, w = 20, h = 520 }
world:wall { x = -20, y = 0, w = 1140, h = 60 }
world:wall { x = 130, y = -190, w = 290, h = 20 }
world:gravity(0, 900)

world:spawn("skulk.referee", { name = "referee" })
world:spawn("runner", { name = "runner", x = 40, y = -10 })
world:spawn("axe", { x = 220, y = -170, params = { reach = 1 } })
world:spawn("axe", { x = 340, y = -170, params = { reach = -0.6 } })
world:spawn("flail", { x = 580, y = -88 })
world:spawn("worm", { x = 880, y = -11 })

world:define("flag", {
  sensors = { pole = { radius = 14, tag = "player" } },
  on = { ["pole.enter"] = function() world:broadcast("win", "You ran the gauntlet") end },
})
world:spawn("flag", { x = 1070, y = -14 })

for i = 0, 2 do world:spawn("crate", { x = 720, y = -10 - i * 20 }) end

require("skulk.looks").apply {
  runner = { shape = "ghost", color = "blue", size = 11 },
  axe = { color = "silver" },
  flail = { color = "orange" },
  ball = { color = "silver" },
  worm = { color = "green" },
  segment = { color = "teal" },
  crate = { color = "brown" },
  flag = { shape = "flag", color = "yellow", size = 14 },
}
world:show("decor", { { kind = "rect", x = 577, y = -88, w = 6, h = 88, color = "slate" } })
world:show("level", { floor = "navy", walls = "slate" })
world:show("camera", { x = -20, y = -400, w = 1140, h = 460 })
world:show("title", "Gauntlet")
world:show("controls", { { "A D", "run" }, { "Space", "jump" }, { "C", "change gravity" }, { "R", "restart" } })
