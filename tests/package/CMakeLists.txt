# These build programs outside the project, which cannot link a sanitized library.
if(SKULK_SANITIZE OR NOT SKULK_INSTALL)
  return()
endif()

# neighbours_test.py links these with the system's Luas. Here they meet the project's warnings, and clang-tidy.
add_library(package_neighbours OBJECT neighbours/interpreter.c neighbours/own_lua.c)
target_include_directories(package_neighbours SYSTEM PRIVATE "${SKULK_HOST_LUA_HEADERS}")
# clang-tidy takes these flags for the other programs in this folder too.
target_include_directories(package_neighbours PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")

set(environment "SKULK_BUILD=${PROJECT_BINARY_DIR}" "SKULK_CMAKE=${CMAKE_COMMAND}" "SKULK_LIBDIR=${CMAKE_INSTALL_LIBDIR}"
  "SKULK_PRELINKED=${SKULK_PRELINKED}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}" PYTHONDONTWRITEBYTECODE=1
  "SKULK_ARCHIVES=${SKULK_PINNED_DIR}/archives")
foreach(name install archives neighbours source pinned)
  add_test(NAME package.${name} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(package.${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
# These write the build folder's install manifest.
set_tests_properties(package.install package.archives package.neighbours
  PROPERTIES LABELS installed RESOURCE_LOCK install_manifest)
set_tests_properties(package.source PROPERTIES COST 100)
