#!/bin/sh
# Runs the tests, first installing a driver if there is none. Arguments go to `cargo test`, and
# leave out Python's tests.
set -eu
cd "$(dirname "$0")/.."
. scripts/setup.sh

ensure_toolchain
ensure_adapter
cargo_on_all test "$@"
[ $# -eq 0 ] || exit 0

ensure_venv target/venv
target/venv/bin/pip install --quiet --disable-pip-version-check 'numpy>=2' pytest
stage_python_package
target/venv/bin/pytest --quiet python/tests/quick
