skulk_sources(SDL2_mixer-2.8.1 SDL2_mixer-2.8.1 DEBIAN libsdl2-mixer SUITES trixie
  REPACKED libsdl2-mixer_2.8.1+dfsg.orig.tar.gz SHA256 8029c1a0484eda9cabb517ed715989dbcb66c896a2f07e300a196ba81f888fa4)
skulk_licence(SDL2_mixer LICENSE.txt)

# Ogg is read by the copy of stb_vorbis that it carries, which is public domain.
skulk_library(SDL2_mixer SOURCES src/*.c src/codecs/*.c HEADERS include/SDL_mixer.h INCLUDES include src src/codecs
  REQUIRES sdl2 DEFINES MUSIC_WAV MUSIC_OGG OGG_USE_STB)
