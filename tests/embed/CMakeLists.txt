# The example hosts, built with this project's warnings and sanitizers, and the page that walks through them.
add_subdirectory("${PROJECT_SOURCE_DIR}/demos/embed" examples)
add_test(NAME embed.examples COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py")
set_tests_properties(embed.examples PROPERTIES ENVIRONMENT "SKULK_EXAMPLES=${CMAKE_CURRENT_BINARY_DIR}/examples;SKULK=$<TARGET_FILE:skulk_cli>")
add_test(NAME embed.docs COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py")
