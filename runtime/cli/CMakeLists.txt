# The command is a host of the public API, so it links only where that is built.
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/runtime/world/world.c")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(NOT TARGET skulk::view)
  list(FILTER sources EXCLUDE REGEX "/play[^/]*\\.c$")
endif()
add_executable(skulk_cli ${sources})
set_target_properties(skulk_cli PROPERTIES OUTPUT_NAME skulk RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(skulk_cli PRIVATE .)
target_link_libraries(skulk_cli PRIVATE skulk m)
if(TARGET skulk::view)
  target_compile_definitions(skulk_cli PRIVATE SKULK_HAS_VIEW)
  target_link_libraries(skulk_cli PRIVATE skulk::view)
endif()

# Compiles a folder of scripts/ in, for `skulk new`.
function(embed_for_new symbol name)
  set(folder "${PROJECT_SOURCE_DIR}/scripts/${name}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*")
  add_custom_command(OUTPUT ${symbol}.c DEPENDS ${files} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${symbol}.c -DHEADER=starter.h -DTYPE=CliStarterFile -DSYMBOL=${symbol}
      -DPATTERN=*.lua* "-DFOLDERS=${folder}" -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  target_sources(skulk_cli PRIVATE ${symbol}.c)
endfunction()
embed_for_new(cli_starter_files starter)
embed_for_new(cli_annotation_files annotations)
embed_for_new(cli_library_files lib)
