# luajit.exe and lua51.dll, to test the module under Wine. No package holds them.
skulk_sources(luajit-2.1.0 . DEBIAN luajit SUITES bookworm REPACKED "luajit_2.1.0~beta3+git20220320+dfsg.orig.tar.gz"
  SHA256 b4d18d2c5e663682bc7f473797e3ceaca8193e112824a5bdfa3e468d98618678)
add_custom_command(OUTPUT "${source}/src/luajit.exe" VERBATIM
  COMMAND make -s -C "${source}/src" HOST_CC=cc CROSS=x86_64-w64-mingw32- TARGET_SYS=Windows CCOPT=-O0 CCWARN=-w E=@:)
add_custom_target(luajit ALL DEPENDS "${source}/src/luajit.exe")
install(PROGRAMS "${source}/src/luajit.exe" "${source}/src/lua51.dll" TYPE BIN)
