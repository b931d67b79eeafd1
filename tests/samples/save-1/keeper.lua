-- Fills the save with one of everything before tick 100, and reports on it afterwards.
local function meddle(self)
  local mem = self.mem
  mem.ring = { integer = math.mininteger, float = 0.1, [true] = "\0é" }
  mem.ring.next, world.mem.ring = mem.ring, mem.ring
  mem.ghost = world:spawn("crate", { name = "ghost", x = 77, y = -50 })
  mem.ghost:despawn()
  mem.spare = nil
  self.params.mood = "cross"
  self:set_timer("bell", 2)
  self:show("glow", 0.5)
  world:remove_wall(world.mem.door)
  world:remove_marker(world.mem.flag)
  mem.ramp = world:wall { x = -150, y = 100, points = { { 0, 0 }, { 40, 0 }, { 0, -30 } } }
  world:marker { x = 5, y = 6, tag = "flag", colour = "red" }
  world:route("loop", { { 0, 0 }, { 9, 9 }, loop = 1 })
  world:set_cell(2, 2, "#")
  world:gravity(0, 400)
  world:show("score", { 3 })
end

local function report(self)
  local mem, ring = self.mem, self.mem.ring
  self:emit("shared", ring.next == ring and world.mem.ring == ring and ring[true] == "\0é")
  self:emit("numbers", ("%d %a"):format(ring.integer, ring.float))
  self:emit("ghost", ("%s %s %g"):format(mem.ghost.name, mem.ghost:alive(), (mem.ghost:position())))
  self:emit("params", ("%s %s %s"):format(self.params.greeting, self.params.mood, mem.spare))
  self:emit("walls", ("%s %s"):format(world:remove_wall(world.mem.door), world:remove_wall(mem.ramp)))
  self:emit("level", ("%s %d %s"):format(world:markers("flag")[1].colour, #world:route("loop"), world:cell(2, 2)))
  self:emit("sensed", #self:sensed("eyes"))
  self:emit("draw", self:random_int(1, 1000000))
  self:emit("next id", world:spawn("post").id)
end

return {
  params = { greeting = "", mood = "calm" },
  mem = { spare = true },
  sensors = { eyes = { radius = 150, tag = "crate" } },
  on = {
    ["timer.bell"] = function(self) self:emit("bell") end,
    letter = function(self, letter) self:emit("letter", letter.from.name) end,
  },
  initial = "early",
  states = {
    early = {
      enter = meddle,
      run = function(self)
        self:wait(99 / 60, "early")
        return "late", { word = "arg" }
      end,
    },
    late = {
      enter = function(self)
        self:send("letter", { from = self.mem.ghost })
        self:pause(0.25)
      end,
      run = function(self, arg)
        self:wait(1, "late")
        self:emit(arg.word)
        report(self)
      end,
    },
  },
}
