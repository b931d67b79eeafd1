skulk_sources(SDL2_image-2.8.8 SDL2_image-2.8.8 DEBIAN libsdl2-image SUITES trixie
  REPACKED libsdl2-image_2.8.8+dfsg.orig.tar.gz SHA256 3d807efed04b0b567f2a2dec4f899e90d1527be30f1450ad26215f2cd9956759)
skulk_licence(SDL2_image LICENSE.txt)

# PNG and JPEG are read by the copy of stb_image that it carries, and PNG is written by miniz. Both are public domain.
skulk_library(SDL2_image SOURCES src/IMG*.c HEADERS include/SDL_image.h INCLUDES include REQUIRES sdl2
  DEFINES USE_STBIMAGE LOAD_PNG LOAD_JPG LOAD_BMP LOAD_GIF LOAD_TGA SDL_IMAGE_SAVE_PNG=1 SDL_IMAGE_SAVE_JPG=0)
