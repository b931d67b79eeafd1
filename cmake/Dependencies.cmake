# What the core links. It is installed too, for hosts that link the static library. The prefixes keep these apart from
# a host's own search for the same libraries.
find_package(PkgConfig REQUIRED)
find_package(Chipmunk REQUIRED)
pkg_search_module(SKULK_LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(SKULK_MAPS REQUIRED IMPORTED_TARGET expat jansson zlib libzstd)
