"""usage: package_test.py Linux|Windows

Unpacks the archive that `./dev dist` made into a folder with an awkward name, and uses it from there."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
LICENCES = ["LICENSE", "LICENSE-third-party", "DejaVu", "FreeType", "Jansson", "SDL2", "SDL2_image", "SDL2_mixer", "SDL2_ttf", "expat",
            "zlib", "zstd"]


def unpack(test_class):
    """Gives the root of the package that the class is named after, in a scratch folder that lasts while its tests run."""
    scratch = tempfile.TemporaryDirectory()
    test_class.addClassCleanup(scratch.cleanup)
    folder = Path(scratch.name) / "Mes jeux é 日本"
    (archive,) = SOURCE.glob(f"dist/skulk-*-{test_class.__name__.lower()}.*")
    shutil.unpack_archive(archive, folder)
    (root,) = folder.iterdir()
    return root


class Package:
    @classmethod
    def setUpClass(cls):
        cls.root = unpack(cls)
        cls.folder = cls.root.parents[1]

    def output(self, *command, cwd=None):
        done = subprocess.run(list(map(str, command)), cwd=cwd or self.folder, text=True, timeout=120, check=False,
                              env={**os.environ, "SDL_VIDEODRIVER": "dummy"}, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def assert_plays(self, *command):
        said = self.output(*command, "--ticks", 30, "--screenshot", "shot.png")
        self.assertNotRegex(said, "warning|error|font")
        self.assertGreater((self.folder / "shot.png").stat().st_size, 5000)

    def assert_starts(self, *skulk):
        self.assert_plays(*skulk, "play")
        self.output(*skulk, "copy", "showcase")
        self.assertTrue((self.folder / "showcase/zombie.lua").is_file())
        self.assert_plays(*skulk, "play", "showcase")

    def test_it_has_a_font_and_the_licences(self):
        self.assertTrue((self.root / "share/skulk/fonts/DejaVuSans.ttf").is_file())
        self.assertLessEqual({*LICENCES}, {path.name for path in (self.root / "licences").iterdir()})
        self.assertRegex((self.root / "licences/LICENSE-third-party").read_text(), "(?s)PUC-Rio.*Lembcke.*Felker")

    def test_it_says_nothing_of_where_it_was_built(self):
        # The libraries' sources, and what is built from them, lie in such folders wherever the cache is.
        place = re.compile(re.escape(os.fsencode(SOURCE)) + rb"/|(?<!cmake)/(?:pinned|libraries)/")
        for file in filter(Path.is_file, self.root.rglob("*")):
            self.assertIsNone(place.search(file.read_bytes()), file)

    def build_host(self, *options):
        """The example of embedding, through the package's own CMake files."""
        project = self.folder / "host"
        project.mkdir()
        shutil.copy(SOURCE / "demos/embed/headless.c", project)
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.18)\nproject(host C)\nfind_package(skulk REQUIRED)\n"
            "add_executable(host headless.c)\ntarget_link_libraries(host skulk::skulk)\n")
        self.output("cmake", "-G", "Ninja", "-S", project, "-B", project, f"-Dskulk_DIR={self.root}/lib/cmake/skulk", *options)
        self.output("cmake", "--build", project)
        return project

    def assert_hosts(self, *command):
        self.assertEqual(self.output(*command, cwd=SOURCE / "demos/embed"), (SOURCE / "tests/embed/account.txt").read_text())


class Linux(Package, unittest.TestCase):
    def test_it_needs_only_the_c_library(self):
        for file in ["lib/libskulk.so", "bin/skulk"]:
            needed = re.findall(r"NEEDED\s+(lib[^.]+)", self.output("objdump", "-p", self.root / file))
            self.assertIn("libc", needed)
            self.assertLessEqual({*needed}, {"libc", "libm", "libdl", "libpthread"}, file)

    def test_every_demo_plays(self):
        scenes = list(self.root.glob("share/skulk/demos/*/scene.lua"))
        self.assertEqual(len(scenes), len(list(SOURCE.glob("demos/*/scene.lua"))))
        for scene in scenes:
            self.assert_plays(self.root / "bin/skulk", "play", scene)

    def test_it_opens_the_menu_and_copies_a_demo(self):
        self.assert_starts(self.root / "bin/skulk")

    def test_a_host_links_it(self):
        self.assert_hosts(self.build_host() / "host")


class Windows(Package, unittest.TestCase):
    def test_it_needs_only_windows(self):
        own = "advapi32 gdi32 imm32 kernel32 msvcrt ole32 oleaut32 setupapi shell32 user32 version winmm".split()
        for file in ["bin/skulk.dll", "bin/skulk.exe"]:
            needed = re.findall(r"dll name: (\S+)\.dll", self.output("objdump", "-p", self.root / file).lower())
            self.assertIn("kernel32", needed)
            self.assertLessEqual({*needed}, {*own}, file)

    def test_every_demo_plays(self):
        scenes = list(self.root.glob("demos/*/scene.lua"))
        self.assertEqual(len(scenes), len(list(SOURCE.glob("demos/*/scene.lua"))))
        for scene in scenes:
            self.assert_plays("wine", self.root / "bin/skulk.exe", "play", "Z:" + str(scene).replace("/", "\\"))

    def test_it_opens_the_menu_and_copies_a_demo(self):
        self.assert_starts("wine", self.root / "bin/skulk.exe")

    def test_the_batch_file_opens_the_menu(self):
        self.assert_plays("wine", "cmd", "/c", "Z:" + str(self.root / "play.bat").replace("/", "\\"))

    def test_a_host_links_the_dll(self):
        project = self.build_host(f"-DCMAKE_TOOLCHAIN_FILE={SOURCE}/packaging/toolchains/mingw.cmake")
        shutil.copy(self.root / "bin/skulk.dll", project)
        self.assert_hosts("wine", project / "host.exe")


if __name__ == "__main__":
    unittest.main()
