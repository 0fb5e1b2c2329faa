#!/bin/sh
# Makes the folder given into the package rankfold-wgpu30, for `cargo package` or `cargo publish`.
# Cargo packages only what lies under a manifest, and links would break a checkout on Windows.
set -eu
mkdir "$1"
folder=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

cp -R src wgsl README.md LICENSE wgpu30/Cargo.lock "$folder"
rm -r "$folder/src/bin"
sed '/^\[\[test\]\]/,/^$/d; s|\.\./||' wgpu30/Cargo.toml >"$folder/Cargo.toml"
sed 's|\.\./||' wgpu30/build.rs >"$folder/build.rs"
