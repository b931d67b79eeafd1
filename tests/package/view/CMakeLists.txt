cmake_minimum_required(VERSION 3.18)
project(viewing_game LANGUAGES C)

find_package(skulk 0.1 REQUIRED COMPONENTS view)
add_executable(viewer viewer.c)
target_link_libraries(viewer PRIVATE skulk::view)
