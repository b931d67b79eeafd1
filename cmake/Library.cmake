# The core, compiled once and linked twice: `skulk` is static and `skulk_shared` is shared.
file(GLOB_RECURSE bundled CONFIGURE_DEPENDS scripts/enemies/*.lua scripts/lib/*.lua)
add_custom_command(OUTPUT bundled.c DEPENDS ${bundled} cmake/Embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=bundled.c -DHEADER=base/bundled.h -DTYPE=SkBundledFile -DSYMBOL=sk_bundled_files
    -DPATTERN=*.lua "-DFOLDERS=${PROJECT_SOURCE_DIR}/scripts/enemies|${PROJECT_SOURCE_DIR}/scripts/lib"
    -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  runtime/base/*.c runtime/os/*.c runtime/physics/*.c runtime/nav/*.c runtime/sim/*.c runtime/level/*.c
  runtime/vm/*.c runtime/script/*.c runtime/world/*.c runtime/debug/*.c)
# Signals and threads belong to a program: the library leaves its host's process alone.
list(FILTER core_sources EXCLUDE REGEX "/runtime/os/[^/]+/program/|${SKULK_OTHER_PORT}")

add_library(skulk_objects OBJECT ${core_sources} bundled.c)
set_target_properties(skulk_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(skulk_objects PRIVATE runtime/include runtime)
target_link_libraries(skulk_objects PRIVATE skulk_pinned_lua skulk_pinned_chipmunk PkgConfig::SKULK_MAPS)
set(parts skulk_objects skulk_pinned_lua skulk_pinned_chipmunk skulk_pinned_libm)
list(TRANSFORM parts REPLACE "^(.+)$" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE core)
set(core_target ${parts})
set(SKULK_PRELINKED OFF)

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  target_compile_options(skulk_objects PRIVATE -fno-semantic-interposition)
endif()

# Link-time optimisation ends here, in one object of machine code, so any compiler can link the static library.
if(SKULK_LTO AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT SKULK_SANITIZE AND CMAKE_OBJCOPY AND NOT WIN32
   AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
  foreach(part IN LISTS parts)
    target_compile_options(${part} PRIVATE -flto)
  endforeach()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_RELEASE}")
  # GCC warns of a count in a part of Chipmunk2D that is never called.
  list(APPEND flags -Wno-alloc-size-larger-than)
  add_custom_command(OUTPUT skulk.o DEPENDS ${parts} ${core} VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_C_COMPILER} ${flags} -fPIC -flto=auto -flinker-output=nolto-rel -r -nostdlib ${core} -o skulk.o
    # Static names that the optimiser shared between its pieces.
    COMMAND ${CMAKE_OBJCOPY} --wildcard "--localize-symbol=*.lto_priv.*" skulk.o
    COMMENT "Optimising the core across files")
  add_custom_target(skulk_prelink DEPENDS skulk.o)
  set(core "${PROJECT_BINARY_DIR}/skulk.o")
  set(core_target skulk_prelink)
  set(SKULK_PRELINKED ON)
endif()

add_library(skulk STATIC ${core})
set(libraries skulk)
if(NOT EMSCRIPTEN)
  add_library(skulk_shared SHARED ${SKULK_ON_DEMAND} ${core})
  list(APPEND libraries skulk_shared)
endif()
foreach(library IN LISTS libraries)
  add_dependencies(${library} ${core_target})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME skulk LINKER_LANGUAGE C)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
  target_link_libraries(${library} PRIVATE PkgConfig::SKULK_MAPS ${SKULK_SYSTEM_MATH})
endforeach()
set_target_properties(skulk PROPERTIES EXPORT_NAME static)
if(EMSCRIPTEN)
  add_library(skulk::skulk ALIAS skulk)
  return()
endif()
set_target_properties(skulk_shared PROPERTIES
  EXPORT_NAME shared VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(WIN32)
  include(cmake/Dll.cmake)
elseif(NOT APPLE)
  target_link_options(skulk_shared PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKULK_STATIC OR (NOT DEFINED SKULK_STATIC AND NOT BUILD_SHARED_LIBS))
  add_library(skulk::skulk ALIAS skulk)
else()
  add_library(skulk::skulk ALIAS skulk_shared)
endif()
