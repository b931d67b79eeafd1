add_test(NAME maps.load COMMAND skulk_cli test tests/maps/keep WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME maps.ldtk COMMAND skulk_cli test tests/maps/caves WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME maps.meaning COMMAND skulk_cli test tests/maps/meaning_test.lua
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
# Levels of other people's games, which are not part of this repository.
add_test(NAME maps.games COMMAND skulk_cli test tests/maps/games_test.lua WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/../shared/maps/expected.tsv")
  set_tests_properties(maps.games PROPERTIES DISABLED TRUE)
endif()
