# skulk_support: base/ and os/ for the command. The library's own copy is sealed inside it.
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS runtime/base/*.c runtime/os/*.c)
list(FILTER support_sources EXCLUDE REGEX "${SKULK_OTHER_PORT}")
add_library(skulk_support STATIC EXCLUDE_FROM_ALL ${support_sources})
set_target_properties(skulk_support PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(skulk_support PUBLIC runtime runtime/include)
target_link_libraries(skulk_support PUBLIC skulk_math PRIVATE skulk ${SKULK_SYSTEM_MATH})

# base/ also defines the API's helpers for values. A program gets those from the library, so this copy renames its own.
foreach(helper boolean integer number string actor_value table field to_number to_string)
  target_compile_definitions(skulk_support PRIVATE skulk_${helper}=sk_support_${helper})
endforeach()
