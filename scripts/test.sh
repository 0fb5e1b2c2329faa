#!/bin/sh
# Runs the tests, first installing a driver if there is none. Arguments go to `cargo test`.
set -eu
cd "$(dirname "$0")/.."
. scripts/setup.sh

ensure_toolchain
ensure_adapter
cargo test --features cli "$@"
