# shellcheck shell=bash disable=SC2154
need core font mingw luajit
toolchain=-DCMAKE_TOOLCHAIN_FILE=$PWD/packaging/toolchains/mingw.cmake
build_libraries "$toolchain"
configure "$folder" "$toolchain" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' \
  -DCMAKE_EXE_LINKER_FLAGS=-Wl,--gc-sections -DSKULK_WERROR="${CI:-OFF}"
build "$folder" skulk_installed skulk_luajit

install_package
mv "$package/share/skulk/demos" "$package"
cp "$folder/skulk.def" "$package/lib"
printf '@"%%~dp0bin\\skulk.exe" play "%%~dp0demos\\menu\\scene.lua" %%*\r\n' >"$package/play.bat"
install -D -m 644 /usr/share/doc/mingw-w64-common/copyright "$package/licences/MinGW-w64/copyright"
add_love
cp -r "$package/licences/MinGW-w64" "$package/love/skulk-love/licences"
archive zip
