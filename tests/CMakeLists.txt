pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(MAPS REQUIRED IMPORTED_TARGET expat jansson zlib libzstd)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# For a test that uses the library's insides, its Lua among them.
add_library(skulk_insides STATIC $<TARGET_OBJECTS:skulk_pinned_lua_extras>)
set_target_properties(skulk_insides PROPERTIES LINKER_LANGUAGE C)
target_include_directories(skulk_insides INTERFACE "${PROJECT_SOURCE_DIR}/runtime" "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(skulk_insides SYSTEM INTERFACE
  $<TARGET_PROPERTY:skulk_pinned_lua,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(skulk_insides INTERFACE SKULK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(skulk_insides PUBLIC skulk skulk_math PkgConfig::MAPS m)

# Each unit/NAME_test.c is a cmocka program that may use the library's insides.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE skulk_insides PkgConfig::CMOCKA)
  add_test(NAME unit.${name} COMMAND ${name})
endforeach()

# Every other kind of test has a folder with its own list.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
