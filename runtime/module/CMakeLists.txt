# The module for `require "skulk"`, built for Lua 5.4 and for LuaJIT. Its own files call the Lua of the interpreter that
# loads it, and so link none. Scripts run on the Lua that is sealed inside the core.
file(GLOB sources CONFIGURE_DEPENDS *.c)

function(skulk_add_module target headers folder name)
  add_library(${target} MODULE ${sources})
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_include_directories(${target} SYSTEM PRIVATE "${headers}")
  target_link_libraries(${target} PRIVATE skulk ${SKULK_SYSTEM_MATH})
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-undefined,dynamic_lookup)
  elseif(NOT WIN32)
    # It stays loaded, as a closing Lua may still run finalizers that call it.
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
  endif()
endfunction()

if(NOT WIN32) # there a module must link one particular lua54.dll
  skulk_add_module(skulk_lua "${SKULK_HOST_LUA_HEADERS}" "${PROJECT_BINARY_DIR}" skulk)
endif()

# love/ in the build folder is what a game copies. LuaJIT's headers are the same for every system.
find_path(SKULK_LUAJIT_HEADERS luajit.h PATHS /usr/include PATH_SUFFIXES luajit-2.1 luajit-2.0 NO_CMAKE_FIND_ROOT_PATH)
if(NOT SKULK_LUAJIT_HEADERS OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8 OR MSVC)
  return()
endif()
# Named as jit.os and jit.arch have it.
string(REPLACE Darwin OSX system "${CMAKE_SYSTEM_NAME}")
string(REGEX REPLACE "^(x86_64|AMD64|amd64)$" x64 processor "${CMAKE_SYSTEM_PROCESSOR}")
string(REPLACE aarch64 arm64 processor "${processor}")
set(love "${PROJECT_BINARY_DIR}/love")
skulk_add_module(skulk_luajit "${SKULK_LUAJIT_HEADERS}" "${love}/skulk-love" skulk-${system}-${processor})

file(GLOB_RECURSE loader CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/love" love/*.lua)
foreach(file IN LISTS loader)
  configure_file(love/${file} "${love}/${file}" COPYONLY)
endforeach()

if(WIN32)
  add_custom_command(OUTPUT liblua51.a DEPENDS lua51.def VERBATIM
    COMMAND "${CMAKE_DLLTOOL}" -d "${CMAKE_CURRENT_SOURCE_DIR}/lua51.def" -l liblua51.a)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n  luaopen_skulk\n")
  target_sources(skulk_luajit PRIVATE liblua51.a "${CMAKE_CURRENT_BINARY_DIR}/exports.def")
  target_link_libraries(skulk_luajit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/liblua51.a")
  target_link_options(skulk_luajit PRIVATE -static)
endif()
