"""The physics prints nothing, even where Chipmunk's debug build would warn."""
import unittest

from harness import CommandTest, of_kind, parse_trace, scene_running

HEAPS = """
world:define("ball", { body = { radius = 8 } })
world:define("plank", { body = { w = 30, h = 6, rotation = true, friction = 1 } })
""" + scene_running("""
for _ = 1, 100 do
  local heap = {}
  for i = 0, 59 do
    local x = (i // 3 + 1) * 1000
    heap[#heap + 1] = world:spawn("ball", { x = x + self:random_int(-2, 2) * 5, y = self:random_int(-2, 2) * 5 })
    heap[#heap + 1] = world:spawn("plank", { x = x })
    heap[#heap]:face(self:random_int(0, 7) * math.pi / 4)
  end
  self:wait(0.1)
  for _, body in ipairs(heap) do body:despawn() end
end
self:emit("done")
""")


class Silence(CommandTest):
    def test_circles_and_turning_planks_heaped_on_one_spot(self):
        result = self.skulk("run", self.write("scene.lua", HEAPS), "--ticks", 610, "--trace", "-")
        self.assertEqual(result.stderr, "")
        self.assertEqual([record["name"] for record in of_kind(parse_trace(result.stdout), "emit")], ["done"])


if __name__ == "__main__":
    unittest.main()
