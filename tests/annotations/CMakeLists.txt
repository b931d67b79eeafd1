add_test(NAME annotations COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/annotations_test.py")
set_tests_properties(annotations PROPERTIES ENVIRONMENT "SKULK=$<TARGET_FILE:skulk_cli>")
