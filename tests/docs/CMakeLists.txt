# The manual's links, and the code in the README and the tutorial.
file(GLOB docs_tests CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS docs_tests)
  get_filename_component(name "${file}" NAME_WE)
  add_test(NAME docs.${name} COMMAND Python3::Interpreter -B "${file}")
  set_tests_properties(docs.${name} PROPERTIES
    ENVIRONMENT "SKULK=$<TARGET_FILE:skulk_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
