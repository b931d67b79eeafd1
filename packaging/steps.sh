# shellcheck shell=bash disable=SC2154
# The steps that the scripts in targets/ are made of. ./dev sources both, and sets $target.

package=dist/$target
folder=build-dist-$target
version=$(sed -n 's/^#define SKULK_VERSION "\(.*\)"/\1/p' runtime/include/skulk/skulk.h)

# build_libraries [CMAKE OPTION...]: builds cmake/libraries/ into $libraries, and makes pkg-config find only those.
# The work is kept in the cache, with a copy of the recipes, so every checkout shares it.
build_libraries() {
  local home=${SKULK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skulk}/libraries/$target
  libraries=$home/installed
  mkdir -p "$home"
  (
    flock 9
    local part
    for part in cmake/libraries cmake/pinned packaging/toolchains; do
      diff -r "$part" "$home/${part##*/}" &>/dev/null || { rm -rf "${home:?}/${part##*/}" && cp -r "$part" "$home"; }
    done
    [[ -e $home/build/build.ninja ]] || say "building the libraries for $target, once, in $home"
    configure "$home/build" -S "$home/libraries" -DCMAKE_INSTALL_PREFIX="$libraries" -DCMAKE_BUILD_TYPE=Release \
      -DCMAKE_C_FLAGS_RELEASE='-O1 -DNDEBUG' -DSKULK_ARCHIVES="${SKULK_ARCHIVES:-$PWD/archives}" \
      "${@/"$PWD/packaging/"/"$home/"}"
    build "$home/build"
    cmake --install "$home/build" >/dev/null
  ) 9>"$home/lock"
  export PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig PKG_CONFIG_PATH=
}

begin_package() {
  rm -rf "$package" "dist/skulk-$version-$target".*
  mkdir -p "$package"
}

# add_font FOLDER
add_font() {
  local regular
  regular=$(set +o pipefail; has_font 2>/dev/null | grep -m 1 '/DejaVuSans\.ttf$')
  mkdir -p "$1"
  cp "$regular" "${regular%.ttf}-Bold.ttf" "$1"
}

# add_licences FOLDER: Skulk's, and those of the font and of all that is linked in.
add_licences() {
  mkdir -p "$1"
  cp -r "$libraries"/share/licences/. packaging/licences/DejaVu "$1"
  cp LICENSE "$folder/pinned/LICENSE-third-party" "$1"
}

# add_love: what a game in LÖVE or LuaJIT copies, with the terms of what is in it.
add_love() {
  local licences=$package/love/skulk-love/licences
  cp -r "$folder/love" "$package"
  "$(sed -n 's/^CMAKE_STRIP:FILEPATH=//p' "$folder/CMakeCache.txt")" "$package"/love/skulk-love/skulk-*
  mkdir "$licences"
  cp -r "$package"/licences/{LICENSE*,expat,Jansson,zlib,zstd} "$licences"
}

# install_package: what `cmake --install` gives, less what would need the libraries that were built for it.
install_package() {
  begin_package
  cmake --install "$folder" --prefix "$package" --strip >/dev/null
  rm "$package"/lib/{libskulk.a,libskulk_view.a,pkgconfig/skulk-{static,view}.pc,cmake/skulk/skulk-{static,view}-*} \
    "$package/include/skulk/view.h"
  sed -i '/^Libs\.private:/d' "$package/lib/pkgconfig/skulk.pc"
  add_font "$package/share/skulk/fonts"
  add_licences "$package/licences"
}

# archive tar.gz|zip: everything in it is under one folder, named as the archive is.
archive() {
  local name=skulk-$version-$target format=gnutar flags=czf
  [[ $1 != zip ]] || format=zip flags=cf
  rm -rf "$folder/archive"
  mkdir "$folder/archive"
  cp -a "$package" "$folder/archive/$name"
  cmake -E chdir "$folder/archive" cmake -E tar "$flags" "$PWD/dist/$name.$1" --format="$format" "$name"
  rm -rf "$folder/archive"
  say "made $package and dist/$name.$1"
}
