# Each NAME_fuzz.c is a libFuzzer target that may use the library's insides, and corpus/NAME/ holds its seeds and every
# input that once failed. `./dev fuzz` links them with libFuzzer. Any other build runs the corpus as a test.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS fuzzers)
  get_filename_component(target "${source}" NAME_WE)
  string(REGEX REPLACE "_fuzz$" "" name "${target}")
  add_executable(${target} "${source}")
  target_link_libraries(${target} PRIVATE skulk_insides)
  if(SKULK_SANITIZE MATCHES fuzzer)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE run_corpus.c)
    file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
    add_test(NAME fuzz.${name} COMMAND ${target} ${corpus})
  endif()
endforeach()

target_link_libraries(coroutines_fuzz PRIVATE api_harness)
