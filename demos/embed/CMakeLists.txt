# A project of its own: copy this folder to start a game.
cmake_minimum_required(VERSION 3.18)
project(skulk_embed LANGUAGES C CXX)

if(NOT TARGET skulk::skulk)
  find_package(skulk 0.1 REQUIRED)
endif()

add_executable(headless headless.c)
target_link_libraries(headless PRIVATE skulk::skulk)

add_executable(rollback rollback.c)
target_link_libraries(rollback PRIVATE skulk::skulk)

find_library(GAME_CHIPMUNK chipmunk)
if(GAME_CHIPMUNK)
  add_executable(own_physics own_physics.c)
  target_link_libraries(own_physics PRIVATE skulk::skulk "${GAME_CHIPMUNK}" m)
endif()

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GAME_SDL IMPORTED_TARGET sdl2)
endif()
if(GAME_SDL_FOUND)
  add_executable(game game.cpp)
  target_compile_features(game PRIVATE cxx_std_17)
  target_link_libraries(game PRIVATE skulk::skulk PkgConfig::GAME_SDL)
endif()
