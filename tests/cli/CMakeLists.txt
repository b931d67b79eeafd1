# Each NAME_test.py runs the command as a user would. harness.py finds it through SKULK.
file(GLOB cli_tests CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS cli_tests)
  get_filename_component(name "${file}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name "${name}")
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B "${file}")
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT "${command_environment}" TIMEOUT 600)
endforeach()
