# The Lua module, loaded by the stock interpreter and by LuaJIT.
find_program(SKULK_LUA_PROGRAM lua5.4 REQUIRED)
set(environment "LUA_CPATH=$<TARGET_FILE_DIR:skulk_lua>/?.so")
if(SKULK_SANITIZE MATCHES "address|thread")
  # The interpreter was built without the sanitizer, whose library has to be loaded first.
  string(SUBSTRING "${CMAKE_MATCH_0}" 0 1 letter)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=lib${letter}san.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment "LD_PRELOAD=${runtime}")
endif()

file(GLOB scripts CONFIGURE_DEPENDS *_test.lua)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME lua_host.${name} COMMAND ${SKULK_LUA_PROGRAM} "${script}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  add_test(NAME lua_host.luajit.${name} COMMAND luajit luajit.lua "${PROJECT_BINARY_DIR}/love" ${name}.lua
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(lua_host.${name} lua_host.luajit.${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
