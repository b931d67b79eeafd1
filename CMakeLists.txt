cmake_minimum_required(VERSION 3.16)
project(skulk VERSION 0.1.0 LANGUAGES C)

option(SKULK_TESTS "Build the tests" OFF)
option(SKULK_WERROR "Treat warnings as errors" OFF)
set(SKULK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

add_compile_definitions(_POSIX_C_SOURCE=200809L)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wvla -ffp-contract=off -fno-math-errno)
if(SKULK_WERROR)
  add_compile_options(-Werror)
endif()
if(SKULK_SANITIZE)
  add_compile_options(-fsanitize=${SKULK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKULK_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Chipmunk REQUIRED)
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4)
pkg_check_modules(MAPS REQUIRED IMPORTED_TARGET expat jansson zlib libzstd)

file(GLOB_RECURSE bundled CONFIGURE_DEPENDS scripts/enemies/*.lua scripts/lib/*.lua)
add_custom_command(OUTPUT bundled.c DEPENDS ${bundled} cmake/Embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=bundled.c -DHEADER=base/bundled.h -DTYPE=SkBundledFile -DSYMBOL=sk_bundled_files
    -DPATTERN=*.lua "-DFOLDERS=${PROJECT_SOURCE_DIR}/scripts/enemies|${PROJECT_SOURCE_DIR}/scripts/lib"
    -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  runtime/base/*.c runtime/physics/*.c runtime/sim/*.c runtime/level/*.c runtime/script/*.c runtime/world/*.c)
add_library(skulk STATIC ${core_sources} bundled.c)
add_library(skulk::skulk ALIAS skulk)
target_include_directories(skulk PUBLIC runtime/include PRIVATE runtime)
target_link_libraries(skulk PRIVATE PkgConfig::LUA PkgConfig::MAPS Chipmunk::Chipmunk m)

foreach(part view cli)
  if(EXISTS "${PROJECT_SOURCE_DIR}/runtime/${part}/CMakeLists.txt")
    add_subdirectory(runtime/${part})
  endif()
endforeach()

if(SKULK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
