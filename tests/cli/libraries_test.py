"""Debian's pure-Lua libraries work unedited, and what files do to them outlasts a save, a load and an edit."""
import shutil
import unittest
from pathlib import Path

from harness import CommandTest, of_kind

INSTALLED = Path("/usr/share/lua")

# What is set up at the top level, and what is done on each beat. `n` counts the beats.
USES = {
    "dkjson": ("", 'return lib.decode(lib.encode { n = n, list = { "a", 1.5 } }).n == n'),
    "inspect": ("", 'return lib { n, b = {} } == ("{ %d,\\n  b = {}\\n}"):format(n)'),
    "moses": (
        "local square = lib.memoize(function(x) return x * x end)",
        "return lib.sum(lib.map(lib.range(1, n), square)) == n * (n + 1) * (2 * n + 1) // 6",
    ),
    "binaryheap": ("local heap = lib.minHeap()", "heap:insert(-n) heap:insert(n) return heap:pop() == -n"),
    "fifo": ("local queue = lib() queue:push(0)", "queue:push(n) return queue:pop() == n - 1"),
    "mediator": (
        'local bus, heard = lib(), 0 bus:subscribe({ "beat" }, function(x) heard = heard + x end)',
        'bus:removeSubscriber(bus:subscribe({ "beat" }, error).id, { "beat" })\n'
        'bus:publish({ "beat" }, n) return heard == n * (n + 1) // 2',
    ),
    "MessagePack": ("", "return lib.unpack(lib.pack { n = n }).n == n"),
    "say": ('lib:set("beat", "beat %s")', 'return lib("beat", { n }) == "beat " .. n'),
    "pl.class": (
        "local Base = lib() function Base:_init() self.n = 0 end local Sub = lib(Base) local one = Sub()",
        "one.n = one.n + 1 return one:is_a(Base) and one.n == n",
    ),
    "pl.List": ("local list = lib()", "return list:append(n):reverse():reduce('+') == n * (n + 1) // 2"),
    "pl.Set": ("local set = lib {}", "set = set + lib { n, 1 } return #set == n"),
    "pl.pretty": ("", 'return lib.write({ n }, "") == "{" .. n .. "}"'),
}
USER = """local lib = require "{name}"
{top}
local function check(n)
{beat}
end
return {{ initial = "use", states = {{ use = function(self)
  for n = 1, 1000 do
    self:wait(0.125)
    self:emit("beat", check(n) and n)
  end
end }} }}
"""


class Libraries(CommandTest):
    def install(self, name):
        """Copies the newest version's, and gives whether there was one."""
        top = name.split(".")[0]
        for version in "5.4", "5.3", "5.2", "5.1":
            for found in INSTALLED / version / top, INSTALLED / version / f"{top}.lua":
                if found.is_dir():
                    return shutil.copytree(found, self.folder / top, dirs_exist_ok=True)
                if found.exists():
                    return shutil.copy(found, self.folder)
        return None

    def beats(self, *args):
        return [record["data"] for record in of_kind(self.trace("scene.lua", *args), "emit")]

    def test_each_through_a_save_a_load_and_a_reload(self):
        self.write("scene.lua", 'world:spawn("user")')
        for name, (top, beat) in USES.items():
            with self.subTest(name):
                if not self.install(name):
                    self.skipTest(f"{name} is not installed")
                user = USER.format(name=name, top=top, beat=beat)
                self.write("user.lua", user)
                self.assertEqual(self.beats("--ticks", 40, "--save", "s"), [1, 2, 3, 4, 5])
                self.assertEqual(self.beats("--ticks", 40, "--load", "s"), [6, 7, 8, 9, 10])
                self.write("user.lua", "local edited = 1\n" + user)
                self.assertEqual(self.beats("--ticks", 40, "--load", "s"), [6, 7, 8, 9, 10])

                file = name.replace(".", "/") + (".lua" if name != "say" else "/init.lua")
                text = (self.folder / file).read_text()
                self.write("use_test.lua", f"""local t = require "skulk.test"
                  t.case("reloads", function()
                    world:spawn("user")
                    t.ticks(20)
                    t.write("user.lua", [=====[{user}]=====])
                    t.ticks(20)
                    t.write("{file}", [=====[{text}\n-- edited]=====])
                    t.ticks(40)
                    t.equal({{ #t.events("reload"), #t.emits() }}, {{ 2, 10 }})
                    for n, emit in ipairs(t.emits()) do t.equal(emit.data, n) end
                  end)""")
                self.skulk("test", "use_test.lua")


REGISTRY = """local registry = { names = {}, count = 0, damage = function() return 10 end }
function registry.add(name) table.insert(registry.names, name) registry.count = registry.count + 1 end
return registry"""
MEMBER = """local registry = require "registry"
{top}
return {{ initial = "tell", states = {{ tell = function(self)
  while true do
    self:emit(self.type, table.concat(registry.names, ",") .. " " .. registry.count .. " " .. registry.damage())
    self:wait(1)
  end
end }} }}"""
HOOK = "local plain = registry.damage registry.damage = function() return plain() * {} end "


class Sharing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("registry.lua", REGISTRY)
        self.write("scene.lua", 'world:spawn("orc") world:spawn("goblin")')
        self.write("orc.lua", MEMBER.format(top=HOOK.format(2) + 'registry.add("orc")'))
        self.write("goblin.lua", MEMBER.format(top='registry.add("goblin")'))
        self.trace("scene.lua", "--ticks", 30, "--save", "s")

    def told(self):
        records = self.trace("scene.lua", "--ticks", 60, "--load", "s", "--save", "s")
        return [record["data"] for record in of_kind(records, "emit")]

    def test_no_number_of_saves_makes_a_change_twice(self):
        for _ in range(3):
            self.assertEqual(self.told(), ["orc,goblin 2 20", "orc,goblin 2 10"])

    def test_a_load_revises_an_edited_files_changes(self):
        self.write("orc.lua", MEMBER.format(top=HOOK.format(3) + 'registry.add("ork") registry.add("chief")'))
        for _ in range(2):
            self.assertEqual(self.told(), ["ork,goblin,chief 3 30", "ork,goblin,chief 3 10"])
        self.write("orc.lua", MEMBER.format(top=""))
        self.assertEqual(self.told(), ["goblin 1 10", "goblin 1 10"])

    def test_a_load_fills_an_edited_registry_afresh(self):
        self.write("registry.lua", REGISTRY.replace("names, name)", "names, name:upper())").replace("+ 1", "+ 5"))
        for _ in range(2):
            self.assertEqual(self.told(), ["ORC,GOBLIN 10 20", "ORC,GOBLIN 10 10"])

    def test_remainders_and_swept_tags_outlast_a_save(self):
        self.write("scene.lua", """world:define("spark", {})
          world:define("drum", { initial = "beat", states = { beat = function(self)
            local first = world:spawn("spark", { tags = { "first" } })
            first:despawn()
            self:every(0.073, function() self:emit("every", first:has_tag("first")) end)
            self:start(function() while true do self:await("never", 0.041) self:emit("timeout") end end)
            for n = 1, 1000 do
              self:wait(0.024)
              self:emit("wait")
              for i = 1, 60 do world:spawn("spark", { tags = { n .. ":" .. i } }):despawn() end
            end
          end } })
          world:spawn("drum")""")
        whole = of_kind(self.trace("scene.lua", "--ticks", 150), "emit")
        for cut in 7, 38, 111:
            self.trace("scene.lua", "--ticks", cut, "--save", "s")
            rest = of_kind(self.trace("scene.lua", "--ticks", 150 - cut, "--load", "s"), "emit")
            self.assertEqual(rest, [record for record in whole if record["tick"] > cut])


if __name__ == "__main__":
    unittest.main()
