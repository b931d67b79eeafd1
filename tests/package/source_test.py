"""Builds from source as users do: fetched or included by a game, and from its package with no network, SDL or cmocka."""
import json
import shutil
import subprocess
import unittest

from outside import CMAKE, HERE, SOURCE, Outside, build, copy_source, needed, run


def commands(folder):
    return {entry["file"].rsplit("/", 1)[1]: entry["command"]
            for entry in json.loads((folder / "compile_commands.json").read_text())}


class FromSource(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.copy = copy_source(cls.scratch / "skulk source")

    def test_fetch_content_takes_only_the_core_and_forces_nothing(self):
        git = ("git", "-C", self.copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
               "-c", "commit.gpgsign=false")
        for step in ("init", "checkout -b main", "add -A", "commit -m skulk"):
            run(*git, *step.split())
        folder = self.folder()
        build(HERE / "fetch", folder, f"-DSKULK_URL={self.copy.as_uri()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.check_host(folder / "headless")
        self.assertNotRegex(needed(folder / "headless"), "libskulk|SDL")

        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (folder / "CMakeCache.txt").read_text())
        self.assertNotRegex(commands(folder)["headless.c"], r" -(W|f|O|D|std)")
        self.assertIn("Total Tests: 0", run(CMAKE.with_name("ctest"), "-N", cwd=folder))
        built = [path.name for path in (folder / "_deps/skulk-build").rglob("*skulk*")
                 if path.is_file() and path.suffix in ("", ".a", ".so")]
        self.assertEqual(built, ["libskulk.a"])
        prefix = self.folder()
        run(CMAKE, "--install", folder, "--prefix", prefix)
        self.assertEqual([path.name for path in prefix.rglob("*") if path.is_file()], ["headless"])

    def test_add_subdirectory_as_a_shared_library(self):
        folder = self.folder()
        build(HERE / "subdirectory", folder, f"-DSKULK_FOLDER={self.copy}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.assertIn("libskulk.so", needed(folder / "headless"))
        self.assertRegex(commands(folder)["world.c"], "-ffast-math .*-fno-fast-math")
        self.check_host(folder / "headless")

    def unpack_source_package(self):
        folder = self.folder()
        run(CMAKE, "-S", self.copy, "-B", folder)
        run(CMAKE.with_name("cpack"), "--config", "CPackSourceConfig.cmake", cwd=folder)
        [package] = folder.glob("*.tar.gz")
        unpacked = self.folder()
        run("tar", "-xf", package, "-C", unpacked)
        [source] = unpacked.iterdir()
        return source

    def test_the_source_package_without_network_sdl_or_cmocka(self):
        source = self.unpack_source_package()
        self.assertIn("PUC-Rio", (source / "archives/LICENSE-third-party").read_text())
        visible, folder, prefix = self.folder(), self.folder(), self.folder()
        for module in ("expat", "jansson", "zlib", "libzstd"):
            shutil.copy(run("pkg-config", "--variable=pcfiledir", module).strip() + f"/{module}.pc", visible)
        said = run(CMAKE, "-S", source, "-B", folder, "-DSKULK_DOWNLOAD=OFF", SKULK_ARCHIVES="", SKULK_CACHE=self.folder(),
                   PKG_CONFIG_LIBDIR=visible, PKG_CONFIG_PATH="")
        self.assertRegex(said, "no viewer, which needs SDL2")
        self.assertRegex(commands(folder)["world.c"], " -O[23] ")

        # The rest needs no optimiser, which would take most of the time.
        build(source, folder, "-DCMAKE_C_FLAGS_RELEASE=-O0", "-DSKULK_LTO=OFF", PKG_CONFIG_LIBDIR=visible,
              PKG_CONFIG_PATH="")
        run(CMAKE, "--install", folder, "--prefix", prefix)
        self.assertNotIn("SDL", needed(prefix / "bin/skulk"))
        self.check_command(prefix / "bin/skulk")
        refusal = subprocess.run([prefix / "bin/skulk", "play", SOURCE / "demos/embed/scripts/yard.lua"],
                                 capture_output=True, text=True)
        self.assertEqual(refusal.returncode, 2)
        self.assertIn("SDL", refusal.stderr)


if __name__ == "__main__":
    unittest.main()
