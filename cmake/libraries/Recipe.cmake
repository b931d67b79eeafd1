# What a recipe is written with.

# skulk_sources(NAME TOP ...): takes the rest as skulk_declare_archive() does. Sets `source` to the unpacked folder TOP,
# and `version`.
macro(skulk_sources name top)
  skulk_declare_archive(${name} ${ARGN})
  skulk_get_archive(archive ${name})
  skulk_unpack(${name} ${top} source fresh)
  skulk_sources_ready("${source}")
  string(REGEX MATCH "[0-9.]+$" version ${name})
endmacro()

# skulk_licence(NAME FILE...): the files are in `source`.
function(skulk_licence name)
  list(TRANSFORM ARGN PREPEND "${source}/")
  install(FILES ${ARGN} DESTINATION share/licences/${name})
endfunction()

# Builds the pkg-config module `name` straight from its files, which spares a cross build the library's own slow tests of
# the compiler. Paths are in `source`. SOURCES are patterns, and REQUIRES are other modules.
function(skulk_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;HEADERS;INCLUDES;DEFINES;REQUIRES")
  foreach(paths SOURCES HEADERS INCLUDES)
    list(TRANSFORM library_${paths} PREPEND "${source}/")
  endforeach()
  file(GLOB files ${library_SOURCES})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PUBLIC ${library_INCLUDES})
  target_compile_definitions(${name} PRIVATE ${library_DEFINES})
  target_link_libraries(${name} PRIVATE ${library_REQUIRES})
  string(REGEX REPLACE "^lib" "" file ${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${file})

  list(JOIN library_REQUIRES " " requires)
  file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
prefix=${pcfiledir}/../..
Name: @name@
Description: @name@, as Skulk's packages build it
Version: @version@
Requires: @requires@
Cflags: -I${prefix}/include
Libs: -L${prefix}/lib -l@file@
]])
  install(TARGETS ${name})
  install(FILES ${library_HEADERS} TYPE INCLUDE)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()
