# skulk.so, for `require "skulk"`. Its own files call the Lua of the interpreter that loads it, and so link none. Scripts
# run on the Lua that is sealed inside the core.
if(WIN32)
  return() # there a module must link one particular lua54.dll
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(skulk_lua MODULE ${sources})
set_target_properties(skulk_lua PROPERTIES
  PREFIX "" OUTPUT_NAME skulk C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(skulk_lua SYSTEM PRIVATE "${SKULK_HOST_LUA_HEADERS}")
target_link_libraries(skulk_lua PRIVATE skulk m)
if(APPLE)
  target_link_options(skulk_lua PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  target_link_options(skulk_lua PRIVATE LINKER:--exclude-libs,ALL)
endif()
