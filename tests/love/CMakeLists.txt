# The module in the real LÖVE. A sanitizer would report on LÖVE's own libraries, and lua_host has the same C under LuaJIT.
if(NOT SKULK_SANITIZE)
  add_test(NAME love.games COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/games_test.py")
  set_tests_properties(love.games PROPERTIES ENVIRONMENT "SKULK_LOVE=${PROJECT_BINARY_DIR}/love")
endif()
