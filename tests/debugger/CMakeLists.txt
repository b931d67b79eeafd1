# docs/debugging.md, followed with VS Code's own test client. `./dev test` installs it, as does `npm ci` here.
find_program(SKULK_NODE_PROGRAM NAMES node nodejs)
if(NOT SKULK_NODE_PROGRAM)
  set(SKULK_NODE_PROGRAM node) # so that the test fails, and the other tests still build
endif()
add_test(NAME debugger.manual COMMAND ${SKULK_NODE_PROGRAM} "${CMAKE_CURRENT_SOURCE_DIR}/manual.test.mjs")
set_tests_properties(debugger.manual PROPERTIES ENVIRONMENT "${command_environment}" TIMEOUT 600)
