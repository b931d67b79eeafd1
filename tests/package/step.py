"""usage: step.py LIBRARY

Steps a world through the shared library, with nothing but ctypes."""
import ctypes as c
import sys

skulk = c.CDLL(sys.argv[1])
skulk.skulk_version.restype = skulk.skulk_error.restype = c.c_char_p
skulk.skulk_tick.restype = c.c_int64
skulk.skulk_poses.restype = c.c_void_p


class PoseStart(c.Structure):
    _fields_ = [("actor", c.c_uint64), ("x", c.c_double), ("y", c.c_double)]


def check(status):
    if status != 0:
        sys.exit(skulk.skulk_error(world).decode())


world = c.c_void_p()
check(skulk.skulk_create(None, c.byref(world)))
text = b"""return { body = { radius = 4 }, initial = "go",
  states = { go = function(self) self:move_to(30, 40, 100) end } }"""
check(skulk.skulk_set_source(world, b"walker.lua", text, c.c_size_t(len(text))))
check(skulk.skulk_spawn(world, b"walker", None, None))
for _ in range(60):
    check(skulk.skulk_step(world))
count = c.c_size_t()
pose = PoseStart.from_address(skulk.skulk_poses(world, None, c.byref(count)))
print(f"{skulk.skulk_version().decode()}: tick {skulk.skulk_tick(world)}, {count.value} at {pose.x:g}, {pose.y:g}")
skulk.skulk_destroy(world)
