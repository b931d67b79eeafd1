# For the tests of a cross build. No package holds it.
skulk_sources(cmocka-1.1.7 cmocka-1.1.7 DEBIAN cmocka SUITES trixie REPACKED cmocka_1.1.7.orig.tar.xz
  SHA256 810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82)
if(fresh AND MINGW)
  skulk_edit("${source}/include/cmocka.h" "__printf__" "__gnu_printf__")
endif()
skulk_library(cmocka SOURCES src/cmocka.c HEADERS include/cmocka.h INCLUDES include
  DEFINES CMOCKA_STATIC __USE_MINGW_ANSI_STDIO=1
    HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H HAVE_SNPRINTF HAVE_VSNPRINTF HAVE_GCC_THREAD_LOCAL_STORAGE)
