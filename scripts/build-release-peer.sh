#!/bin/sh
# Builds today's benchmark on the release's library, as benches/peers/bin/release.
# A case that the release cannot run goes under `#[cfg(not(released_library))]`.
set -eu
cd "$(dirname "$0")/.."
. scripts/release.sh

ensure_toolchain
unpack_release

start_package release-peer Cargo.toml "$release_tree" ''
printf '%s\n' '[[bench]]' 'name = "release"' "path = '$PWD/benches/targets/main.rs'" \
    'harness = false' >>"$package/Cargo.toml"
built=$(cargo rustc --manifest-path "$package/Cargo.toml" --bench release --profile bench \
    --message-format json-render-diagnostics -- --cfg released_library)
mkdir -p benches/peers/bin
cp -f "$(printf '%s\n' "$built" | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')" benches/peers/bin/release
