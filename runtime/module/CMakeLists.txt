# skulk.so, for `require "skulk"`. The interpreter that loads it supplies Lua, so it takes the core's archive as a file:
# the target would bring liblua along, and a second Lua in one process corrupts the first.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(skulk_lua MODULE ${sources})
set_target_properties(skulk_lua PROPERTIES
  PREFIX "" OUTPUT_NAME skulk C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(skulk_lua skulk)
target_include_directories(skulk_lua PRIVATE ../include)
target_include_directories(skulk_lua SYSTEM PRIVATE ${SKULK_LUA_INCLUDE_DIRS})
target_link_libraries(skulk_lua PRIVATE $<TARGET_FILE:skulk> ${SKULK_LIBRARIES_BESIDE_LUA})
if(APPLE)
  target_link_options(skulk_lua PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  target_link_options(skulk_lua PRIVATE LINKER:--exclude-libs,ALL)
endif()
