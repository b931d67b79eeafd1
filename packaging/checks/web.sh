# shellcheck shell=bash disable=SC2154
# The package is held to what the native command does.
need core window python test-code chipmunk chromium
configure_tests
build "$folder" skulk_cli
SKULK_PEER=$(readlink -f "$folder/skulk")
export SKULK_PEER
(dist web)
python3 -B tests/platforms/golden_test.py --peer="$SKULK_PEER" node dist/web/skulk.js
python3 -B tests/platforms/hosts_test.py Web
node --test --test-reporter=spec web/tests/*.test.mjs
