# Defines skulk_pinned_chipmunk: Chipmunk2D's objects. Linking it gives the headers, with sealed names.
skulk_declare_archive(Chipmunk-7.0.3 URL https://github.com/slembcke/Chipmunk2D/archive/Chipmunk-7.0.3.tar.gz
  DEBIAN chipmunk SUITES trixie bookworm SHA256 1e6f093812d6130e45bdf4cb80280cb3c93d1e1833d8cf989d554d7963b7899a)
skulk_get_archive(SKULK_CHIPMUNK_ARCHIVE Chipmunk-7.0.3)

skulk_unpack(${SKULK_CHIPMUNK_ARCHIVE} Chipmunk2D-${SKULK_CHIPMUNK_ARCHIVE} chipmunk fresh)
set(SKULK_CHIPMUNK_LICENCE "${chipmunk}/LICENSE.txt")
file(GLOB sources "${chipmunk}/src/*.c")
list(FILTER sources EXCLUDE REGEX "/cp(HastySpace|March|Polyline|SpaceDebug)\\.c$")
if(fresh)
  # In the header, since its inline functions assert too, and NDEBUG is the including project's to choose.
  skulk_edit("${chipmunk}/include/chipmunk/chipmunk.h" "#ifdef NDEBUG" "#if 1")

  # Every name that is followed by a bracket, but for macros, and then the variables.
  set(names cpVersionString cpCollisionHandlerDoNothing cpCollisionHandlerDefault)
  set(macros "")
  file(GLOB headers "${chipmunk}/include/chipmunk/*.h")
  list(FILTER headers EXCLUDE REGEX "_ffi\\.h$")
  foreach(file IN LISTS headers sources)
    file(READ "${file}" text)
    string(REGEX MATCHALL "cp[A-Z][A-Za-z0-9_]*\\(" called "${text}")
    string(REGEX MATCHALL "#define[ \t]+cp[A-Za-z0-9_]+" defined "${text}")
    list(APPEND names ${called})
    list(APPEND macros ${defined})
  endforeach()
  list(TRANSFORM names REPLACE "\\($" "")
  list(TRANSFORM macros REPLACE "#define[ \t]+" "")
  list(REMOVE_ITEM names ${macros})
  skulk_seal_names("${chipmunk}/include/chipmunk/chipmunk_types.h" ${names})
  skulk_seal_names("${chipmunk}/include/chipmunk/chipmunk.h" cpMessage) # declared before that header is read
  skulk_sources_ready("${chipmunk}")
endif()

skulk_add_pinned_objects(skulk_pinned_chipmunk "${chipmunk}/include" ${sources})
target_compile_definitions(skulk_pinned_chipmunk PRIVATE NDEBUG)
