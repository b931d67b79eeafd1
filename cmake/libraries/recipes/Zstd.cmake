skulk_sources(zstd-1.5.7 zstd-1.5.7 DEBIAN libzstd SUITES trixie REPACKED libzstd_1.5.7+dfsg.orig.tar.xz
  SHA256 0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5)
skulk_licence(zstd LICENSE)

# Skulk only decompresses.
skulk_library(libzstd SOURCES lib/common/*.c lib/decompress/*.c INCLUDES lib HEADERS lib/zstd.h lib/zstd_errors.h
  DEFINES ZSTD_DISABLE_ASM DYNAMIC_BMI2=0 ZSTD_NO_INLINE ZSTD_TRACE=0 ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)
