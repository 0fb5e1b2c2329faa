#!/bin/sh
# Builds the page's pkg/ folder. It needs Rust's wasm32-unknown-unknown target, and wasm-bindgen-cli
# in the version that Cargo.lock has for wasm-bindgen. The argument is a cargo profile.
set -eu
cd "$(dirname "$0")/../.."

profile=${1:-release}
folder=$profile
[ "$profile" != dev ] || folder=debug
cargo build --profile "$profile" --target wasm32-unknown-unknown --example web
wasm-bindgen --target web --out-dir examples/web/pkg \
    "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/$folder/examples/web.wasm"
echo "To see the page, serve its folder: python3 -m http.server --bind localhost -d examples/web"
