skulk_sources(SDL2-2.32.4 SDL2-2.32.4 DEBIAN libsdl2 SUITES trixie REPACKED libsdl2_2.32.4+dfsg.orig.tar.gz
  SHA256 d364cded8bf41f3f503014d3fb6473f1a7077ff468da1638dae4a6bec6ef2277)
skulk_licence(SDL2 LICENSE.txt)
skulk_licence(SDL2/yuv2rgb src/video/yuv2rgb/LICENSE)

if(EMSCRIPTEN)
  # It carries a configuration for this, which saves minutes of tests of the compiler.
  set(parts . atomic audio audio/emscripten cpuinfo events file filesystem/emscripten hidapi joystick joystick/emscripten
    loadso/dummy render render/opengles2 render/software sensor sensor/dummy stdlib thread thread/generic timer timer/unix
    video video/emscripten)
  list(TRANSFORM parts REPLACE ".+" "src/\\0/*.c")
  if(fresh)
    skulk_edit("${source}/include/SDL_config_emscripten.h" "#define (SDL_LOADSO_DLOPEN|SDL_AUDIO_DRIVER_D[A-Z]+) 1" "")
    skulk_prepend("${source}/include/SDL_config_emscripten.h" "#define SDL_LOADSO_DISABLED 1\n")
    # Debian 12's Emscripten is older than this macro.
    skulk_edit("${source}/src/SDL_internal.h" "\n#endif /\\* SDL_internal_h_"
      "\n#include <emscripten.h>\n#ifndef EM_JS_DEPS\n#define EM_JS_DEPS(tag, names)\n#endif\\0")
  endif()
  skulk_library(sdl2 SOURCES ${parts} INCLUDES include DEFINES SDL_HAVE_YUV=0 SDL_HAVE_RLE=0)
  install(DIRECTORY "${source}/include/" TYPE INCLUDE FILES_MATCHING PATTERN *.h)
  return()
endif()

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
