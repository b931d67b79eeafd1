"""The scene that the debugger's tests share."""
from editor import DebugTest

SMITH = """local HEAT = 10
local function strike(self, blow, ...)
  local force = blow * HEAT
  self.mem.total = self.mem.total + force
  return force
end

return {
  params = { rest = 2 },
  mem = { total = 0 },
  initial = "forge",
  states = {
    forge = function(self)
      for blow = 1, 4 do
        local force = strike(self, blow, "extra")

        print(self.name, blow, force)
        self:wait(self.params.rest)
      end
      return "rest"
    end,
    rest = function(self)
      self:wait(100)
    end,
  },
}
"""
SCENE = """local first = "north"
world:spawn("smith", { name = first })
world:spawn("smith", { name = "south", params = { rest = 1 } })
"""


class SmithTest(DebugTest):
    def setUp(self):
        super().setUp()
        self.write("smith.lua", SMITH)
        self.write("scene.lua", SCENE)

    def stopped_at(self, *breakpoints, **arguments):
        editor = self.editor()
        editor.mark("smith.lua", *breakpoints)
        editor.launch(**arguments)
        editor.stopped()
        return editor
