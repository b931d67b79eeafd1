# The command runs under the toolchain's emulator, if it has one. SKULK_PEER is another platform's command.
set(SKULK_PEER "" CACHE FILEPATH "A skulk command to trade saves and recordings with, in the tests")
add_test(NAME platforms.golden COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/golden_test.py"
  "--peer=${SKULK_PEER}" ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:skulk_cli>)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME platforms.imports COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/imports_test.py"
    "${CMAKE_C_COMPILER}" $<TARGET_FILE:skulk_shared>)
endif()

if(WIN32)
  add_test(NAME platforms.windows COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/windows_test.py")
  set_tests_properties(platforms.windows PROPERTIES
    ENVIRONMENT "${command_environment};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
