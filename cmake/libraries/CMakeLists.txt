# A project of its own, for packages. It builds what Skulk otherwise takes from the system, under any toolchain file, and
# installs static libraries, their headers, pkg-config files and licences. To add one, write its recipe and name it below.
cmake_minimum_required(VERSION 3.18)
project(skulk_libraries LANGUAGES C)

option(SKULK_VIEW "Build what the viewer needs too" ON)
option(SKULK_TESTS "Build what the tests need too" OFF)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # a recipe's variables override a library's own options
if(NOT MSVC)
  add_compile_options(-w -ffunction-sections -fdata-sections)
endif()
include(../pinned/Archives.cmake)
include(../pinned/Sources.cmake)
include(Recipe.cmake)

set(recipes Expat Jansson Zlib Zstd)
if(SKULK_VIEW)
  list(APPEND recipes SDL2 FreeType SDL2_ttf SDL2_image)
endif()
if(SKULK_TESTS)
  list(APPEND recipes Cmocka)
endif()
if(SKULK_TESTS AND MINGW)
  list(APPEND recipes LuaJIT)
endif()
foreach(recipe IN LISTS recipes)
  include(recipes/${recipe}.cmake)
endforeach()
