# What the core links. It is installed too, for hosts that link the static library. The prefix keeps these apart from
# a host's own search for the same libraries.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SKULK_MAPS REQUIRED IMPORTED_TARGET expat jansson zlib libzstd)
