# `cpack` in the build folder makes a tarball, and a .deb where Debian's tools are installed.
set(CPACK_GENERATOR TGZ)
find_program(SKULK_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(SKULK_SHLIBDEPS)
if(SKULK_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_VENDOR Skulk)
set(CPACK_PACKAGE_CONTACT "The Skulk project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION "\
Skulk runs each enemy of a 2D game as a Lua 5.4 state machine over Chipmunk2D,
and reloads it while you play. This package has the command, the C library and
its headers, the Lua module, the demos and the manual.")
set(CPACK_PACKAGE_FILE_NAME "skulk-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/\\.cache/" "^${PROJECT_SOURCE_DIR}/build[^/]*/" "/__pycache__/"
  "/node_modules/" "^${PROJECT_SOURCE_DIR}/dist/")
configure_file(cmake/PackArchives.cmake.in PackArchives.cmake @ONLY)
set(CPACK_INSTALL_SCRIPTS "${PROJECT_BINARY_DIR}/PackArchives.cmake")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
# For the Lua module, for linking statically, and for skulk::view.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lua5.4, libexpat1-dev, libjansson-dev, zlib1g-dev, \
libzstd-dev, libsdl2-dev, libsdl2-ttf-dev, libsdl2-image-dev, libsdl2-mixer-dev")
include(CPack)
