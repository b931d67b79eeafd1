skulk_sources(freetype-2.13.3 freetype-2.13.3 DEBIAN freetype SUITES trixie REPACKED freetype_2.13.3+dfsg.orig.tar.xz
  SHA256 686ec73cbf6783b245dd068a09ce807b729ac0f8a46dd70f7867923c32fdf4de)
skulk_licence(FreeType LICENSE.TXT docs/FTL.TXT)

# TrueType and OpenType outlines, and no other kind of font.
file(CONFIGURE OUTPUT "${source}/include/freetype/config/ftmodule.h" CONTENT [[
FT_USE_MODULE(FT_Module_Class, autofit_module_class)
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, pshinter_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])
if(fresh)
  skulk_edit("${source}/include/freetype/config/ftoption.h" "\n#define FT_CONFIG_OPTION_(USE_ZLIB|MAC_FONTS)" "\n")
endif()
set(parts base/ftbase base/ftbitmap base/ftdebug base/ftglyph base/ftinit base/ftmm base/ftstroke base/ftsystem
  autofit/autofit cff/cff psaux/psaux pshinter/pshinter psnames/psnames sfnt/sfnt smooth/smooth truetype/truetype)
list(TRANSFORM parts REPLACE ".+" "src/\\0.c")
skulk_library(freetype2 SOURCES ${parts} INCLUDES include DEFINES FT2_BUILD_LIBRARY)
