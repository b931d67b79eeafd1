"""Configures by each road to the pinned archives, with an empty cache, and a pretend Debian and makers' site on disk."""
import hashlib
import shutil
import unittest

from outside import BUILD, CMAKE, Outside, copy_source, run

CHIPMUNK, LUA, OLDER_LUA = "Chipmunk-7.0.3.tar.gz", "lua-5.4.9.tar.gz", "lua-5.4.7.tar.gz"
MUSL = "musl-1.2.5.tar.gz"
IN_DEBIAN = {CHIPMUNK: ("chipmunk", "7.0.3"), LUA: ("lua5.4", "5.4.9"), OLDER_LUA: ("lua5.4", "5.4.7"),
             MUSL: ("musl", "1.2.5")}


class Roads(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.source = copy_source(cls.scratch / "skulk")
        cls.archives = {path.name: path.read_bytes() for path in (BUILD / "pinned/archives").iterdir()}
        cls.lua = LUA if LUA in cls.archives else OLDER_LUA

    def setUp(self):
        self.cache, self.site, self.debian, self.apt, self.build = (self.folder() for _ in range(5))
        self.debian.chmod(0o755)
        (self.apt / "parts").mkdir()
        (self.apt / "apt.conf").write_text(
            f'Dir::Etc::SourceList "{self.apt}/sources.list";\nDir::Etc::SourceParts "{self.apt}/parts";\n'
            'APT::Sandbox::User "root";\n')

    def put(self, folder, *names):
        for name in names:
            (folder / name).write_bytes(self.archives[name])
        return folder

    def publish(self, suite, name, contents=None):
        """As Debian does, but the .dsc that the index names is missing."""
        package, version = IN_DEBIAN[name]
        file, contents = f"{package}_{version}.orig.tar.gz", contents or self.archives[name]
        (self.debian / file).write_bytes(contents)
        index = self.debian / "dists" / suite / "main/source/Sources"
        index.parent.mkdir(parents=True, exist_ok=True)
        with index.open("a") as sources:
            sources.write(f"Package: {package}\nBinary: {package}\nVersion: {version}-1\nDirectory: .\nChecksums-Sha256:\n"
                          f" {'0' * 64} 1 {package}_{version}-1.dsc\n"
                          f" {hashlib.sha256(contents).hexdigest()} {len(contents)} {file}\n\n")

    def use_apt(self):
        if not shutil.which("apt-get"):
            self.skipTest("there is no apt")
        (self.apt / "parts/debian.sources").write_text(
            f"# a comment\nTypes: deb\nURIs: copy:{self.debian}\nSuites: bookworm bookworm-updates\nComponents: main\n"
            f"Trusted: yes\n\nTypes: deb\nURIs: copy:{self.apt}/other\nSuites: nodistro\nComponents: main\n")

    def fetch_older_lua(self):
        """From this machine's real cache or apt."""
        if OLDER_LUA not in self.archives:
            folder = self.folder()
            try:
                run(CMAKE, "-S", self.source, "-B", folder, "-DSKULK_LUA=5.4.7", SKULK_MIRROR=self.site.as_uri())
            except AssertionError as error:
                if f"Skulk needs {OLDER_LUA}" not in str(error):
                    raise
                self.skipTest("Lua 5.4.7 cannot be had here")
            self.archives[OLDER_LUA] = (folder / "pinned/archives" / OLDER_LUA).read_bytes()

    def configure(self, *options):
        return run(CMAKE, "-S", self.source, "-B", self.build, "-DSKULK_VIEW=OFF", *options, SKULK_ARCHIVES="",
                   SKULK_CACHE=self.cache, SKULK_MIRROR=self.site.as_uri(), APT_CONFIG=self.apt / "apt.conf")

    def refusal(self, *options):
        with self.assertRaises(AssertionError) as caught:
            self.configure(*options)
        return " ".join(str(caught.exception).split())

    def assert_cached(self, *names):
        self.assertEqual({path.name: path.read_bytes() for path in self.cache.iterdir()},
                         {name: self.archives[name] for name in names})

    def test_a_named_folder_needs_no_download_and_takes_debians_names(self):
        folder = self.put(self.folder(), self.lua, CHIPMUNK, MUSL)
        (folder / CHIPMUNK).rename(folder / "chipmunk_7.0.3.orig.tar.gz")
        self.assertNotRegex(self.configure(f"-DSKULK_ARCHIVES={folder}"), "asking apt|downloading")

    def test_the_makers_sites_fill_the_cache_for_the_next_build(self):
        self.put(self.site, self.lua, CHIPMUNK, MUSL)
        self.configure()
        self.assert_cached(self.lua, CHIPMUNK, MUSL)
        self.build = self.folder()
        self.assertNotRegex(self.configure("-DSKULK_DOWNLOAD=OFF"), "asking apt|downloading")

    def test_configuring_again_needs_nothing_and_rewrites_no_source(self):
        self.put(self.site, self.lua, CHIPMUNK, MUSL)
        self.configure()
        times = {path: path.stat().st_mtime_ns for path in (self.build / "pinned").rglob("*.[ch]")}
        shutil.rmtree(self.cache)
        self.assertNotRegex(self.configure(), "asking apt|downloading")
        self.assertEqual({path: path.stat().st_mtime_ns for path in (self.build / "pinned").rglob("*.[ch]")}, times)

    def test_apt_by_either_form_of_list(self):
        self.use_apt()
        self.publish("forky" if self.lua == LUA else "trixie", self.lua)
        self.publish("bookworm", CHIPMUNK)
        self.publish("trixie", MUSL)
        self.configure()
        self.assert_cached(self.lua, CHIPMUNK, MUSL)

        self.cache, self.build = self.folder(), self.folder()
        (self.apt / "parts/debian.sources").unlink()
        (self.apt / "sources.list").write_text(f"deb\t[ trusted=yes ] copy:{self.debian}  stable contrib main # why\n")
        self.configure()
        self.assert_cached(self.lua, CHIPMUNK, MUSL)

    def test_the_older_lua_stands_in_once_testing_has_moved_on(self):
        self.use_apt()
        self.fetch_older_lua()
        self.publish("forky", LUA, b"something newer")
        self.publish("trixie", OLDER_LUA)
        self.publish("trixie", CHIPMUNK)
        self.publish("trixie", MUSL)
        self.assertRegex(self.configure(), "using Lua 5.4.7 in place of 5.4.9, with its miscompilation .* corrected")
        self.assert_cached(OLDER_LUA, CHIPMUNK, MUSL)
        self.assertIn(f"Skulk needs {LUA}", self.refusal("-DSKULK_LUA=5.4.9"))

    def test_a_damaged_file_in_the_cache_is_replaced(self):
        self.put(self.site, self.lua, CHIPMUNK, MUSL)
        (self.cache / CHIPMUNK).write_bytes(self.archives[CHIPMUNK][:1000])
        self.assertIn("whose SHA-256 is wrong", self.configure())
        self.assert_cached(self.lua, CHIPMUNK, MUSL)

    def test_a_cache_that_cannot_be_written_is_no_failure(self):
        self.put(self.site, self.lua, CHIPMUNK, MUSL)
        self.cache = self.apt / "apt.conf/cache"
        self.assertIn("Generating done", self.configure())

    def test_a_failure_names_the_file_and_where_to_put_it(self):
        self.put(self.site, self.lua, MUSL)
        (self.site / CHIPMUNK).write_text("a login page")
        said = self.refusal()
        for part in (f"Skulk needs {CHIPMUNK}", "it gave another file", hashlib.sha256(self.archives[CHIPMUNK]).hexdigest(),
                     f"put it in {self.source}/archives", "-DSKULK_ARCHIVES=FOLDER"):
            self.assertIn(part, said)
        self.assert_cached(self.lua, MUSL)

        (self.source / "archives").mkdir()
        self.addCleanup(shutil.rmtree, self.source / "archives")
        self.put(self.source / "archives", CHIPMUNK)
        self.assertIn("Generating done", self.configure())


if __name__ == "__main__":
    unittest.main()
