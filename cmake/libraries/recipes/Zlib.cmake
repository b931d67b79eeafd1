skulk_sources(zlib-1.3.1 zlib-1.3.1 DEBIAN zlib SUITES trixie REPACKED zlib_1.3.dfsg+really1.3.1.orig.tar.gz
  SHA256 60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)
skulk_licence(zlib LICENSE)
skulk_library(zlib SOURCES adler32.c crc32.c *compr*.c deflate.c inf*.c trees.c zutil.c INCLUDES . HEADERS zlib.h zconf.h)
