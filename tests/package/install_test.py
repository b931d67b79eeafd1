"""Installs to a scratch prefix, moves it, and uses it in every way that is offered."""
import os
import re
import shlex
import shutil
import sys
import unittest

from outside import BUILD, CMAKE, HAS_VIEW, HERE, LIBDIR, SOURCE, VERSION, Outside, build, needed, run, symbols


class Installed(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run(CMAKE, "--install", BUILD, "--prefix", cls.scratch / "first")
        cls.prefix = (cls.scratch / "first").rename(cls.scratch / "moved here")
        cls.lib = cls.prefix / LIBDIR
        cls.examples = cls.prefix / "share/skulk/demos/embed"
        cls.headers = sorted((cls.prefix / "include/skulk").glob("*.h"))
        core = "".join(header.read_text() for header in cls.headers if header.name != "view.h")
        cls.api = set(re.findall(r"^SKULK_API [^;(]*?(skulk_\w+)\(", core, re.M))

    def pkg_config(self, *arguments):
        return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_PATH=self.lib / "pkgconfig"))

    def test_no_file_names_where_it_came_from(self):
        for path in [*self.lib.glob("cmake/skulk/*"), *self.lib.glob("pkgconfig/*")]:
            for folder in (self.scratch, SOURCE, BUILD):
                self.assertNotIn(f"{folder}/", path.read_text(), path)
        for binary in (self.prefix / "bin/skulk", self.lib / "libskulk.so", self.lib / "lua/5.4/skulk.so"):
            self.assertNotRegex(run("readelf", "-d", binary), "RPATH|RUNPATH")

    def test_scripts_annotations_demos_and_docs_are_there(self):
        for source, installed in (("scripts", "share/skulk"), ("demos", "share/skulk/demos"),
                                  ("docs", "share/doc/skulk/docs"),
                                  ("runtime/module/annotations", "share/skulk/host-annotations")):
            files = [path for path in (SOURCE / source).rglob("*") if path.suffix in (".lua", ".md")]
            self.assertTrue(files, source)
            for path in files:
                self.assertTrue((self.prefix / installed / path.relative_to(SOURCE / source)).is_file(), path)

    def test_the_shared_library_has_a_soname_and_exports_only_the_api(self):
        library = self.lib / "libskulk.so"
        self.assertIn(f"[libskulk.so.{VERSION.split('.')[0]}]", run("readelf", "-d", library))
        self.assertEqual(symbols("-D", library), self.api)
        self.assertNotIn("SDL", needed(library))

    def test_the_static_library_is_plain_code_with_no_stray_names(self):
        archive = self.lib / "libskulk.a"
        self.assertNotIn(".gnu.lto_", run("readelf", "-SW", archive))
        self.assertNotIn("SDL_", run("nm", "-u", archive))
        names = symbols(archive)
        if os.environ["SKULK_PRELINKED"] != "ON":
            names = {name for name in names if not name.startswith("sk_")}
        self.assertEqual(names, symbols("-D", self.lib / "libskulk.so"))

    def test_each_header_stands_alone_in_c_and_cpp(self):
        for header in self.headers:
            for compiler in (("cc", "-std=c11", "-xc"), ("c++", "-std=c++11", "-xc++")):
                run(*compiler, "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror",
                    *self.pkg_config("--cflags", "skulk"), header)

    def test_cmake_shared_and_static(self):
        for static in (False, True):
            with self.subTest(static=static):
                folder = self.folder()
                build(self.examples, folder, f"-DCMAKE_PREFIX_PATH={self.prefix}", *["-DSKULK_STATIC=ON"] * static)
                self.assertEqual("libskulk" not in needed(folder / "headless"), static)
                self.assertNotIn("SDL", needed(folder / "headless"))
                self.check_host(folder / "headless")

    def test_pkg_config_shared_and_static(self):
        self.assertEqual(self.pkg_config("--modversion", "skulk"), [VERSION])
        for compiler in filter(shutil.which, ("cc", "clang")):
            for package in ("skulk", "skulk-static"):
                with self.subTest(compiler=compiler, package=package):
                    host = self.folder() / "headless"
                    run(compiler, self.examples / "headless.c", "-o", host, *self.pkg_config("--cflags", "--libs", package))
                    self.assertEqual("libskulk" in needed(host), package == "skulk")
                    self.check_host(host, LD_LIBRARY_PATH=self.lib if package == "skulk" else "")

    @unittest.skipUnless(HAS_VIEW, "the viewer was not built")
    def test_the_viewer_by_cmake_and_pkg_config(self):
        for static in ("OFF", "ON"):
            folder = self.folder()
            build(HERE / "view", folder, f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DSKULK_STATIC={static}")
            run(folder / "viewer", SDL_VIDEODRIVER="dummy")
        run("cc", HERE / "view/viewer.c", "-o", folder / "other", *self.pkg_config("--cflags", "--libs", "skulk-view"))
        run(folder / "other", SDL_VIDEODRIVER="dummy", LD_LIBRARY_PATH=self.lib)

    def test_the_command(self):
        self.assertIn(VERSION, run(self.prefix / "bin/skulk", "--version"))
        self.check_command(self.prefix / "bin/skulk")

    def test_the_lua_module(self):
        module = self.lib / "lua/5.4/skulk.so"
        self.assertNotRegex(needed(module), "liblua|libskulk|SDL")
        self.assertEqual(symbols("-D", module), {"luaopen_skulk"})
        self.check_host("lua5.4", self.examples / "host.lua", LUA_CPATH=module.parent / "?.so")

    def test_python_ctypes(self):
        said = run(sys.executable, HERE / "step.py", self.lib / "libskulk.so")
        self.assertEqual(said, f"{VERSION}: tick 60, 1 at 30, 40\n")


if __name__ == "__main__":
    unittest.main()
