-- The scene of tick-100.sav, a save in format 1 that every release must open. Change none of these files.
world:gravity(0, 300)
world:wall { x = -200, y = 100, w = 400, h = 16 }
world:grid { cell = 16, x = 300, rows = { "####", "#..#", "####" } }
world:route("lane", { { 0, -200 }, { 100, -200 } })
world:show("title", "sample")
world.mem.door = world:wall { x = 150, y = 0, w = 8, h = 100 }
world.mem.flag = world:marker { x = 1, y = 2, tag = "flag" }

world:define("crate", { tags = { "crate" }, body = { w = 16, h = 16, friction = 0.5, rotation = true } })
world:define("post", { body = { radius = 6, type = "static" } })
world:define("walker", {
  tags = { "crate" },
  body = { radius = 4, type = "kinematic", gravity = false, solid = false },
  initial = "walk",
  states = {
    walk = function(self)
      self:follow("lane", 40)
      self:emit("walked")
    end,
  },
})
world:define("moth", {
  body = { radius = 2, gravity = false },
  initial = "fly",
  states = {
    fly = function(self)
      self:steer { speed = 30, wander = true, seconds = 3 }
      self:emit("flown")
    end,
  },
})
for i = 1, 2 do
  world:spawn("crate", { x = i, y = 108 - 17 * i }):spring({ 0, 0 }, { stiffness = 1 })
end
world:spawn("post", { x = 60, y = 94 })
world:spawn("walker")
world:spawn("moth", { y = -400 })
world:spawn("keeper", { name = "keeper", params = { greeting = "hello" }, tags = { "keeper" } })
