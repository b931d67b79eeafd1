skulk_sources(SDL2_ttf-2.24.0 SDL2_ttf-2.24.0 DEBIAN libsdl2-ttf SUITES trixie
  REPACKED libsdl2-ttf_2.24.0+dfsg.orig.tar.gz SHA256 13cc12b24e28323e1ea257630ae6cc7617e3b34fee7ac70c7a81200b89967bf8)
skulk_licence(SDL2_ttf LICENSE.txt)
skulk_library(SDL2_ttf SOURCES SDL_ttf.c HEADERS SDL_ttf.h INCLUDES . REQUIRES freetype2 sdl2)
