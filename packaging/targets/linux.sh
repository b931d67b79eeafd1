# shellcheck shell=bash disable=SC2154
# SDL2 is built against the headers that the system's own brings.
need core window luajit
build_libraries
configure "$folder" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DSKULK_WERROR="${CI:-OFF}"
build "$folder" skulk_installed skulk_luajit

install_package
add_love
archive tar.gz
