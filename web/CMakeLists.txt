# The three WebAssembly programs of `./dev dist web`. bundle.mjs joins the last two to their TypeScript.
set(common -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=8MB -sTOTAL_STACK=1MB)

# The command, for Node.
set(system "${CMAKE_CURRENT_SOURCE_DIR}/command/system.js")
set(start "${CMAKE_CURRENT_SOURCE_DIR}/command/start.js")
target_link_options(skulk_cli PRIVATE ${common} -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME
  "SHELL:--js-library \"${system}\"" "SHELL:--pre-js \"${start}\"")
set_target_properties(skulk_cli PROPERTIES LINK_DEPENDS "${system};${start}")

# An ES module that exports every call of the headers.
function(add_module target library)
  set(names malloc free)
  foreach(header IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    file(STRINGS "${header}" calls REGEX "^SKULK_API ")
    string(REGEX MATCHALL "skulk_[a-z_]+\\(" calls "${calls}")
    list(APPEND names ${calls})
  endforeach()
  list(TRANSFORM names REPLACE "^([a-z_]+)\\(?$" "_\\1")
  list(JOIN names "," names)
  file(CONFIGURE OUTPUT empty.c CONTENT "")
  add_executable(${target} "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
  target_link_libraries(${target} PRIVATE ${library})
  target_link_options(${target} PRIVATE ${common} --no-entry -sEXPORTED_FUNCTIONS=${names} -sMODULARIZE -sEXPORT_ES6
    -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=web,worker -sALLOW_TABLE_GROWTH -sDYNAMIC_EXECUTION=0)
endfunction()

file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/include/skulk/*.h")
list(FILTER headers EXCLUDE REGEX "/debug\\.h$") # a stop blocks on its stream, which a page cannot do
add_module(skulk_playground "skulk::view;skulk" ${headers})
target_link_options(skulk_playground PRIVATE -sEXPORTED_RUNTIME_METHODS=addFunction,removeFunction,FS)

list(FILTER headers EXCLUDE REGEX "/view\\.h$")
add_module(skulk_core skulk ${headers})
target_link_options(skulk_core PRIVATE -sEXPORTED_RUNTIME_METHODS=addFunction,removeFunction)
