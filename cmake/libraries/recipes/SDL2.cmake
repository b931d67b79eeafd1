skulk_sources(SDL2-2.32.4 SDL2-2.32.4 DEBIAN libsdl2 SUITES trixie REPACKED libsdl2_2.32.4+dfsg.orig.tar.gz
  SHA256 d364cded8bf41f3f503014d3fb6473f1a7077ff468da1638dae4a6bec6ef2277)
skulk_licence(SDL2 LICENSE.txt)
skulk_licence(SDL2/yuv2rgb src/video/yuv2rgb/LICENSE)

# It is built by its own CMake, which finds the system's ways to a window and to sound. It opens those as it runs.
foreach(unused SHARED TEST HAPTIC HIDAPI POWER LOCALE VULKAN RENDER_D3D OFFSCREEN DISKAUDIO KMSDRM RPI VIVANTE
    DIRECTFB OSS JACK ESD ARTS NAS SNDIO PIPEWIRE LIBSAMPLERATE IBUS VIRTUAL_JOYSTICK CCACHE)
  set(SDL_${unused} OFF CACHE BOOL "")
endforeach()
if(WIN32)
  set(SDL_RENDER_D3D ON CACHE BOOL "" FORCE)
  set(SDL_HAPTIC ON CACHE BOOL "" FORCE) # its joysticks do not build without
endif()
set(SDL_STATIC_PIC ON CACHE BOOL "")
set(SDL2_DISABLE_SDL2MAIN ON CACHE BOOL "")
set(SDL2_DISABLE_INSTALL OFF CACHE BOOL "")
set(SDL2_DISABLE_UNINSTALL ON CACHE BOOL "")
add_subdirectory("${source}" SDL2)
add_library(sdl2 ALIAS SDL2-static)
