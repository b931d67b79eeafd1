"""Makes the tarball and the .deb, unpacks them, and runs what is in them."""
import shutil
import unittest

from outside import BUILD, CMAKE, HAS_VIEW, LIBDIR, VERSION, Outside, run


class Archives(Outside):
    def pack(self, generator, pattern):
        folder = self.folder()
        run(CMAKE.with_name("cpack"), "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
        [package] = folder.glob(pattern)
        return package

    def check_prefix(self, prefix):
        self.check_command(prefix / "bin/skulk")
        for name in ("LICENSE-third-party", "copyright"):
            terms = (prefix / "share/doc/skulk" / name).read_text()
            self.assertRegex(terms, r"(?s)PUC-Rio\.\s+Permission .*SOFTWARE\..*Scott Lembcke.*Permission .*SOFTWARE\.")
        self.assertFalse((prefix / "archives").exists())
        examples = prefix / "share/skulk/demos/embed"
        self.check_host("lua5.4", examples / "host.lua", LUA_CPATH=prefix / LIBDIR / "lua/5.4/?.so")
        # Packing strips the libraries, which must leave them fit to link.
        flags = run("pkg-config", "--cflags", "--libs", "skulk-static", PKG_CONFIG_PATH=prefix / LIBDIR / "pkgconfig")
        run("cc", examples / "headless.c", "-o", prefix / "headless", *flags.split())
        self.check_host(prefix / "headless")

    def test_tarball(self):
        folder = self.folder()
        run("tar", "-xf", self.pack("TGZ", f"skulk-{VERSION}-*.tar.gz"), "-C", folder)
        [prefix] = folder.iterdir()
        self.check_prefix(prefix)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not Debian")
    def test_deb(self):
        package = self.pack("DEB", f"skulk_{VERSION}_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for name in ["libexpat1", "libjansson4", "zlib1g", "libzstd1"]:
            self.assertIn(name, depends)
        self.assertEqual("libsdl2-2.0-0" in depends, HAS_VIEW)
        self.assertNotRegex(depends, "-dev|lua|chipmunk")
        self.assertIn("ldconfig", run("dpkg-deb", "--info", package, "postinst"))
        for line in run("dpkg-deb", "--contents", package).splitlines():
            self.assertRegex(line, r"^(l\S+|\S{5}-\S{2}-\S) root/root .* \./usr/")
        folder = self.folder()
        run("dpkg-deb", "--extract", package, folder)
        self.check_prefix(folder / "usr")


if __name__ == "__main__":
    unittest.main()
