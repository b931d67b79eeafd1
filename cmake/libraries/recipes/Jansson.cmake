skulk_sources(jansson-2.14 jansson-2.14 DEBIAN jansson SUITES trixie bookworm
  SHA256 c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b)
skulk_licence(Jansson LICENSE)

set(json_inline inline)
set(json_have_long_long 1)
set(json_have_localeconv 0) # Skulk reads maps in the C locale, and localeconv() is not for threads
set(json_have_sync_builtins 0)
set(json_have_atomic_builtins 0)
set(defines HAVE_STDINT_H)
if(WIN32)
  list(APPEND defines USE_WINDOWS_CRYPTOAPI)
else()
  list(APPEND defines USE_URANDOM HAVE_UNISTD_H HAVE_FCNTL_H HAVE_OPEN HAVE_CLOSE HAVE_READ HAVE_ATOMIC_BUILTINS)
endif()
configure_file("${source}/src/jansson_config.h.in" "${source}/src/jansson_config.h" @ONLY)
file(CONFIGURE OUTPUT "${source}/src/jansson_private_config.h" CONTENT "#define INITIAL_HASHTABLE_ORDER 3\n")
skulk_library(jansson SOURCES src/*.c INCLUDES src HEADERS src/jansson.h src/jansson_config.h DEFINES ${defines})
