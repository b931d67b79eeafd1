# Each NAME_test.c is a cmocka program that uses only the public headers, and harness.h.
find_package(Threads REQUIRED)
add_library(api_harness STATIC harness.c chaos.c inventor.c)
target_compile_definitions(api_harness PUBLIC SKULK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(api_harness PUBLIC skulk PkgConfig::CMOCKA Threads::Threads m)

file(GLOB api_tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS api_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(api_${name} "${source}")
  target_link_libraries(api_${name} PRIVATE api_harness)
  add_test(NAME api.${name} COMMAND api_${name})
  if(name MATCHES threads)
    set_tests_properties(api.${name} PROPERTIES LABELS threads)
  endif()
endforeach()

# A locale with a decimal comma, since few machines have one. localedef complains of all that it leaves out.
execute_process(COMMAND localedef -c -i "${CMAKE_CURRENT_SOURCE_DIR}/comma.locale" "${CMAKE_CURRENT_BINARY_DIR}/comma"
  OUTPUT_QUIET ERROR_QUIET)
target_compile_definitions(api_determinism_test PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# A sanitizer's frames are several times the size of real ones.
if(SKULK_SANITIZE)
  target_compile_definitions(api_stack_test PRIVATE SKULK_SANITIZED)
endif()
