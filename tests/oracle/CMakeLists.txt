# Skulk's step against a plain cpSpace, made with the system's Chipmunk2D.
find_library(SYSTEM_CHIPMUNK chipmunk REQUIRED)
add_executable(oracle_test oracle_test.c scene.c)
target_link_libraries(oracle_test PRIVATE api_harness "${SYSTEM_CHIPMUNK}")
target_include_directories(oracle_test PRIVATE ../api)
add_test(NAME oracle.chipmunk COMMAND oracle_test)
