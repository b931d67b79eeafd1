if(NOT TARGET skulk_view)
  return()
endif()

# skulk::view as a host uses it, on a software renderer with made-up events.
foreach(name host prompt)
  add_executable(view_${name}_test ${name}_test.c)
  target_link_libraries(view_${name}_test PRIVATE skulk::view PkgConfig::CMOCKA m)
  target_compile_definitions(view_${name}_test PRIVATE SDL_MAIN_HANDLED)
  add_test(NAME view.${name} COMMAND view_${name}_test)
endforeach()

# Each NAME_test.py runs `skulk play`, with the command's own harness.
file(GLOB view_tests CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS view_tests)
  get_filename_component(name "${file}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name "${name}")
  add_test(NAME view.${name} COMMAND Python3::Interpreter -B "${file}")
  set_tests_properties(view.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
    ENVIRONMENT "${command_environment};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
