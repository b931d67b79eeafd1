# shellcheck shell=bash disable=SC2154
# The package is GCC's work. Clang's build must give the same results, and trade saves and recordings with it.
need core python clang test-code test-tools love
(dist linux)
python3 -B tests/platforms/package_test.py Linux
python3 -B tests/platforms/hosts_test.py Linux
configure build-clang -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' \
  -DCMAKE_C_FLAGS='-Werror=gnu -Werror=pedantic -Wno-overlength-strings' -DSKULK_VIEW=OFF
build build-clang skulk_cli
python3 -B tests/platforms/golden_test.py dist/linux/bin/skulk
python3 -B tests/platforms/golden_test.py --peer=dist/linux/bin/skulk build-clang/skulk
