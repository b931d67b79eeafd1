# Each *_test.lua under this folder is run by `skulk test`. docs/testing.md says how to write one.
file(GLOB_RECURSE behaviour_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.lua)
foreach(file IN LISTS behaviour_tests)
  string(REGEX REPLACE "_test\\.lua$" "" name "${file}")
  string(REPLACE "/" "." name "${name}")
  add_test(NAME behaviour.${name} COMMAND skulk_cli test "tests/behaviour/${file}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()
