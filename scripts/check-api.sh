#!/bin/sh
# Checks that today's library serves programs written for the release: runs the release's examples
# on it, then cargo-semver-checks, which is built under target/tools at first use.
set -eu
cd "$(dirname "$0")/.."
. scripts/release.sh

ensure_toolchain
unpack_release
ensure_adapter

start_package released-examples "$release_tree/Cargo.toml" "$PWD" '"cli"'
rm -rf "$package/examples"
mkdir "$package/examples"
cp -p "$release_tree"/examples/*.rs "$package/examples"
cargo build --manifest-path "$package/Cargo.toml" --examples
for source in "$package"/examples/*.rs; do
    example=$(basename "$source" .rs)
    echo "--- The release's example $example"
    cargo run --quiet --manifest-path "$package/Cargo.toml" --example "$example"
done

version=0.51.0
checker=$PWD/target/tools/cargo-semver-checks-$version
[ -x "$checker/bin/cargo-semver-checks" ] ||
    cargo install --locked cargo-semver-checks --version $version --root "$checker" \
        --debug --config profile.dev.debug=false
# As a minor release: the library may add to the API, whatever its version number says.
"$checker/bin/cargo-semver-checks" semver-checks --package rankfold --default-features \
    --baseline-root "$release_tree" --release-type minor
