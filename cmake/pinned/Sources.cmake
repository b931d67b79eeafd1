# Turns an archive into sources that are compiled as a part of the core.

# Their messages hold __FILE__, and a binary should not say where it was built.
if(NOT MSVC)
  add_compile_options("-fmacro-prefix-map=${SKULK_PINNED_DIR}/=")
endif()

# Unpacks the archive `name`, whose top folder is `top`, and sets `folder` to where that now is. If the tree is new, it sets
# `fresh`, and the caller makes its changes and then calls skulk_sources_ready().
function(skulk_unpack name top folder fresh)
  # Named after the recipe too, so that a change to that starts from the archive again.
  file(MD5 "${CMAKE_CURRENT_LIST_FILE}" recipe)
  file(MD5 "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" tools)
  string(MD5 stamp "${recipe}${tools}")
  string(SUBSTRING ${stamp} 0 8 stamp)
  set(tree "${SKULK_PINNED_DIR}/${name}-${stamp}")
  set(${folder} "${tree}/${top}" PARENT_SCOPE)
  set(${fresh} OFF PARENT_SCOPE)
  if(NOT EXISTS "${tree}/${top}/ready")
    file(REMOVE_RECURSE "${tree}")
    file(ARCHIVE_EXTRACT INPUT "${SKULK_PINNED_DIR}/archives/${${name}_FILE}" DESTINATION "${tree}")
    set(${fresh} ON PARENT_SCOPE)
  endif()
endfunction()

function(skulk_sources_ready folder)
  file(TOUCH "${folder}/ready")
endfunction()

function(skulk_edit file pattern replacement)
  file(READ "${file}" text)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "Skulk: nothing in ${file} matches ${pattern}")
  endif()
  string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
  file(WRITE "${file}" "${text}")
endfunction()

function(skulk_prepend file start)
  file(READ "${file}" text)
  file(WRITE "${file}" "${start}${text}")
endfunction()

# Makes `header` give each of the names the prefix sk_. Hiding them would not do: a static library's hidden names still
# clash with a host's own copy of the library, or are bound to it.
function(skulk_seal_names header)
  list(REMOVE_DUPLICATES ARGN)
  list(TRANSFORM ARGN REPLACE "^(.+)$" "#define \\1 sk_\\1\n")
  list(JOIN ARGN "" definitions)
  skulk_prepend("${header}" "${definitions}")
endfunction()

# They keep the project's arithmetic and sanitizers, but its warnings are not for them.
function(skulk_add_pinned_objects target include_folder)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${target} SYSTEM PUBLIC "${include_folder}")
  target_compile_options(${target} PRIVATE -w)
  target_link_libraries(${target} PUBLIC skulk_math)
endfunction()
