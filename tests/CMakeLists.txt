pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET ${SKULK_LUA_MODULE_NAME})
pkg_check_modules(MAPS REQUIRED IMPORTED_TARGET expat jansson zlib libzstd)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each unit/NAME_test.c is a cmocka program that may use the library's insides.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/runtime" "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_definitions(${name} PRIVATE SKULK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE skulk PkgConfig::CMOCKA PkgConfig::LUA PkgConfig::MAPS m)
  add_test(NAME unit.${name} COMMAND ${name})
endforeach()

# Every other kind of test has a folder with its own list.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
