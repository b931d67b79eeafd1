cmake_minimum_required(VERSION 3.18)
project(fetching_game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(skulk GIT_REPOSITORY "${SKULK_URL}" GIT_TAG main)
FetchContent_MakeAvailable(skulk)

add_executable(headless "${skulk_SOURCE_DIR}/demos/embed/headless.c")
target_link_libraries(headless PRIVATE skulk::skulk)

enable_testing()
install(TARGETS headless)
