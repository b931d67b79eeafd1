# A game with habits of its own: shared libraries, fast arithmetic, and its own Lua.
cmake_minimum_required(VERSION 3.18)
project(including_game LANGUAGES C)
set(BUILD_SHARED_LIBS ON)
add_compile_options(-ffast-math)
set(LUA_FOUND TRUE)
add_library(PkgConfig::LUA INTERFACE IMPORTED)
file(WRITE "${PROJECT_BINARY_DIR}/own/lua.h" "#error \"this is the game's own lua.h\"\n")
include_directories("${PROJECT_BINARY_DIR}/own")

add_subdirectory("${SKULK_FOLDER}" skulk)

add_executable(headless "${SKULK_FOLDER}/demos/embed/headless.c")
target_link_libraries(headless PRIVATE skulk::skulk)
