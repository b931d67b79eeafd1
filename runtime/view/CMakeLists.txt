if(NOT SKULK_VIEW)
  return()
endif()
# These are the first with SDL_RenderGeometry, SDL_RenderGetWindow and the calls for 32-bit characters.
set(SKULK_SDL_MODULES sdl2>=2.0.22 SDL2_ttf>=2.0.18 SDL2_image jansson)
if(NOT EMSCRIPTEN) # where the page plays the sounds
  list(APPEND SKULK_SDL_MODULES SDL2_mixer)
endif()
set(SKULK_SDL_MODULES ${SKULK_SDL_MODULES} PARENT_SCOPE)
pkg_check_modules(SKULK_SDL IMPORTED_TARGET GLOBAL ${SKULK_SDL_MODULES})
if(NOT SKULK_SDL_FOUND)
  message(STATUS "Skulk: no viewer, which needs SDL2, SDL2_ttf, SDL2_image and SDL2_mixer")
  return()
endif()

# Always static, so that it uses whichever core its host links.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(skulk_view STATIC ${sources})
add_library(skulk::view ALIAS skulk_view)
set_target_properties(skulk_view PROPERTIES EXPORT_NAME view POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(skulk_view PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
# The core hides base/, so the viewer can use only what is inline there.
target_include_directories(skulk_view PRIVATE ..)
target_link_libraries(skulk_view PUBLIC PkgConfig::SKULK_SDL PRIVATE ${SKULK_SYSTEM_MATH})
# The command links the static core whatever skulk::skulk stands for.
target_link_libraries(skulk_view INTERFACE
  "$<INSTALL_INTERFACE:$<1:skulk::skulk>>"
  "$<BUILD_INTERFACE:$<IF:$<STREQUAL:$<TARGET_PROPERTY:NAME>,skulk_cli>,skulk,skulk::skulk>>")

if(SKULK_INSTALL)
  install(TARGETS skulk_view EXPORT skulk-view-targets)
  install(EXPORT skulk-view-targets NAMESPACE skulk:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/skulk")
endif()
