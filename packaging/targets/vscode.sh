# shellcheck shell=bash disable=SC2154
need node
need_npm_packages editors/vscode
vsce=$PWD/editors/vscode/node_modules/.bin/vsce
vsix=dist/skulk-$version-$target.vsix

begin_package
cp editors/vscode/{*.js,package.json,README.md} LICENSE "$package"
(
  cd "$package" || exit
  npm pkg set version="$version" 'files[]=*.js' 'files[]=LICENSE'
  npm pkg delete devDependencies
  "$vsce" package --no-dependencies --allow-missing-repository --out "$OLDPWD/$vsix" >&2
)
say "made $package and $vsix"
