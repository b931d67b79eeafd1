"""Hosts that bring a Lua or a Chipmunk2D of their own. Neither side's copy may stand in for the other's."""
import re
import unittest

from outside import ACCOUNT, BUILD, CMAKE, HERE, LIBDIR, SOURCE, Outside, run, symbols

THEIRS = re.compile(r"lua|cp[A-Z]")
YARD = SOURCE / "demos/embed/scripts/yard.lua"
# Lua 5.4.4 gets this wrong, and LuaJIT cannot compile it.
PROBE = "local T <const> = { [true] = 1 } assert((function(x) return T[x > 0] end)(5 // 1) == 1)"


def flags(*arguments, **environment):
    return run("pkg-config", *arguments, **environment).split()


def undefined(*arguments):
    return set(re.findall(r"^ +[Uw] (\S+)$", run("nm", "--undefined-only", *arguments), re.M))


def whole(name):
    """All of a static library, with every name of it on offer to what the host loads."""
    return ["-rdynamic", "-Wl,--whole-archive", f"-l:lib{name}.a", "-Wl,--no-whole-archive", "-lm", "-ldl", "-pthread"]


class Neighbours(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run(CMAKE, "--install", BUILD, "--prefix", cls.scratch)
        cls.lib = cls.scratch / LIBDIR
        cls.module = cls.lib / "lua/5.4/skulk.so"

    def compile(self, *arguments):
        host = self.folder() / "host"
        run("cc", "-o", host, *arguments)
        return host

    def check_beside(self, source, cflags, links, says):
        for package in ("skulk", "skulk-static"):
            skulk = flags("--cflags", "--libs", package, PKG_CONFIG_PATH=self.lib / "pkgconfig")
            for link in links:
                for order in ([*link, *skulk], [*skulk, *link]):
                    with self.subTest(order=order):
                        host = self.compile(SOURCE / "demos/embed/headless.c", HERE / "neighbours" / source, *cflags, *order)
                        said = run(host, YARD, LD_LIBRARY_PATH=self.lib)
                        self.assertTrue(said.startswith(ACCOUNT) and said.endswith(says + "\n"), said)

    def test_no_name_of_theirs_is_offered_or_sought(self):
        for binary in (self.lib / "libskulk.a", BUILD / "libskulk.a", self.lib / "libskulk.so"):
            dynamic = ["-D"] * (binary.suffix == ".so")
            names = symbols(*dynamic, binary) | undefined(*dynamic, binary)
            self.assertIn("skulk_create", names)
            self.assertEqual(list(filter(THEIRS.match, names)), [], binary)

    def test_the_module_seeks_only_what_its_own_files_ask_of_the_host(self):
        own = undefined(*BUILD.glob("runtime/module/**/skulk_lua.dir/*.o"))
        sought = set(filter(THEIRS.match, undefined("-D", self.module)))
        self.assertIn("lua_settop", sought)
        self.assertEqual(sought, set(filter(THEIRS.match, own)))

    def test_luajit(self):
        self.check_beside("own_lua.c", flags("--cflags", "luajit"), [flags("--libs", "luajit"), whole("luajit-5.1")], "LuaJIT")

    def test_lua_5_4(self):
        self.check_beside("own_lua.c", flags("--cflags", "lua5.4"), [flags("--libs", "lua5.4"), whole("lua5.4")], "Lua 5.4")

    def test_chipmunk(self):
        self.check_beside("own_chipmunk.c", [], [["-lchipmunk"], ["-no-pie", *whole("chipmunk")]], "moved 6")

    def interpret(self, script, *link):
        path = self.folder() / "host.lua"
        path.write_text(script)
        return run(self.compile(HERE / "neighbours/interpreter.c", *link), path, LUA_CPATH=self.module.parent / "?.so")

    def test_luajit_loads_the_library_by_its_ffi(self):
        said = self.interpret(f"""
            local ffi = require "ffi"
            ffi.cdef [[int skulk_create(void *, void **), skulk_load_scene(void *, const char *);
                       int skulk_set_source(void *, const char *, const char *, size_t);]]
            local skulk, world, probe = ffi.load("{self.lib}/libskulk.so"), ffi.new("void *[1]"), "{PROBE}"
            print(skulk.skulk_create(nil, world), skulk.skulk_set_source(world[0], "a.lua", probe, #probe),
                  skulk.skulk_load_scene(world[0], "a.lua"))""", *flags("--cflags", "--libs", "luajit"))
        self.assertEqual(said, "0\t0\t0\n")

    def test_the_module_runs_scripts_on_its_own_lua_and_chipmunk(self):
        said = self.interpret(f"""
            local world <close> = assert(require("skulk").create())
            assert(world:set_source("a.lua", "{PROBE}"))
            assert(world:load_scene("a.lua"))
            arg = {{ "{YARD}" }}
            dofile("{SOURCE}/demos/embed/host.lua")""",
                              *flags("--cflags", "lua5.4"), "-no-pie", *whole("lua5.4"), *whole("chipmunk"))
        self.assertEqual(said, ACCOUNT)


if __name__ == "__main__":
    unittest.main()
