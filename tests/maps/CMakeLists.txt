if(TARGET skulk_cli)
  add_test(NAME maps.load COMMAND skulk_cli test tests/maps/keep WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()
