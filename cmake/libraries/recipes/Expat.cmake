skulk_sources(expat-2.5.0 libexpat-R_2_5_0 DEBIAN expat SUITES bookworm
  SHA256 ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757)
skulk_licence(expat COPYING)

# Without XML_DTD: Skulk refuses a map that has a document type.
file(CONFIGURE OUTPUT "${source}/expat/lib/expat_config.h" CONTENT "#define BYTEORDER 1234\n")
if(WIN32)
  set(entropy "")
else()
  set(entropy XML_DEV_URANDOM)
endif()
skulk_library(expat SOURCES expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c INCLUDES expat/lib
  HEADERS expat/lib/expat.h expat/lib/expat_external.h DEFINES XML_STATIC XML_CONTEXT_BYTES=1024 ${entropy})
