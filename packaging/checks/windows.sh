# shellcheck shell=bash disable=SC2154
# The package's own objects, under Wine. The same tests run on Linux, to be counted.
need core window python test-code test-tools chipmunk lua luajit lua-libraries wine
configure_tests
native=$(readlink -f "$folder")
build "$native"
dist windows
build_libraries "$toolchain" -DSKULK_TESTS=ON
configure "$folder" -DSKULK_TESTS=ON -DCMAKE_CROSSCOMPILING_EMULATOR=wine -DSKULK_PEER="$native/skulk"
build "$folder"

# Wine names files in the locale's encoding. Its server is kept up, as a start takes seconds.
export WINEPREFIX=$PWD/$folder/wine WINEDEBUG=-all,err+virtual LC_ALL=C.UTF-8
# Wine's debugger would wait for ever after a crash. Its XInput leaves a thread running when it is unloaded.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe,xinput1_4,xinput1_3,xinput9_1_0='
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"
trap 'wineserver -k || true' EXIT
under_wine() { (cd "$folder" && ctest -j "$jobs" --output-on-failure --no-tests=error --timeout 900 "$@"); }

# The window's tests start Wine again for each display, so they run alone. The viewer's other tests are for Linux.
under_wine -R '^view\.window$'
wineserver -w
wineserver -p
wineboot >/dev/null 2>&1
# The first window would start Wine's desktop, which then holds that test's pipes open. An idle shell keeps this one up.
exec 9> >(exec wine cmd >/dev/null 2>&1)
wine explorer /desktop >/dev/null 2>&1 &
under_wine -E '^view\.'

# Linux's last run serves, if it was of this build and left nothing out.
counted='^(behaviour|api|cli)\.'
same_count() { python3 -B tests/platforms/same_count.py "$counted" "$native" "$folder"; }
if [[ ! $native/Testing/Temporary/LastTest.log -nt $native/skulk ]] || ! same_count 2>/dev/null; then
  (cd "$native" && ctest -j "$jobs" --output-on-failure --timeout 900 -R "$counted")
  same_count
fi
python3 -B tests/platforms/package_test.py Windows
SKULK_LUAJIT=$libraries/bin/luajit.exe python3 -B tests/platforms/hosts_test.py Windows
