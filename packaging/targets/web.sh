# shellcheck shell=bash disable=SC2154
need core python font node emscripten
need_npm_packages
toolchain=-DCMAKE_TOOLCHAIN_FILE=$PWD/packaging/toolchains/emscripten.cmake
# Debian's Emscripten keeps its own modules where only Debian's Node looks.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs
build_libraries "$toolchain"
configure "$folder" "$toolchain" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' \
  -DCMAKE_EXE_LINKER_FLAGS_RELEASE=-O2 -DSKULK_INSTALL=OFF -DSKULK_WERROR="${CI:-OFF}"
build "$folder" skulk_cli skulk_core skulk_playground

# Latin, Greek, Cyrillic, punctuation, arrows and shapes: a fifth of each font.
add_font "$folder/fonts/whole"
for font in "$folder"/fonts/whole/*.ttf; do
  hb-subset --unicodes=20-17F,370-3FF,400-45F,2010-2044,2190-2195,2212,221E,25A0-25FF,2665,2713,FFFD --notdef-outline \
    --drop-tables+=GSUB,GPOS,GDEF,MATH --output-file="$folder/fonts/${font##*/}" "$font"
done

begin_package
add_licences "$package/licences"
cp -r packaging/licences/Emscripten "$package/licences"
node web/bundle.mjs "$folder" "$package" "$version"
archive zip
