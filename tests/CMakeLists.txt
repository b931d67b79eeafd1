pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(MAPS REQUIRED IMPORTED_TARGET expat jansson zlib libzstd)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# How the harness of the tests in Python finds the command.
set(command_environment "SKULK=$<TARGET_FILE:skulk_cli>")
if(WIN32 AND CMAKE_CROSSCOMPILING)
  set(command_environment "SKULK=${CMAKE_CURRENT_SOURCE_DIR}/platforms/wine.sh" "SKULK_EXE=$<TARGET_FILE:skulk_cli>")
endif()

# A cross build runs these under its emulator. The other tests build or inspect programs of this machine's.
if(CMAKE_CROSSCOMPILING)
  add_link_options(-static)
  set_target_properties(Python3::Interpreter PROPERTIES CROSSCOMPILING_EMULATOR "")
  foreach(folder api behaviour cli platforms view)
    add_subdirectory(${folder})
  endforeach()
  return()
endif()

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
