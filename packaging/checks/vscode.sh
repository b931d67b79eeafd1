# shellcheck shell=bash disable=SC2154
need core window python test-code chipmunk
configure_tests
build "$folder" skulk_cli
(dist vscode)
SKULK=$(readlink -f "$folder/skulk") VSIX=$(echo "$PWD"/dist/skulk-*-vscode.vsix) \
  node --test --test-reporter=spec editors/vscode/extension.test.mjs
