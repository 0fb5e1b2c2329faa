#!/bin/sh
# Runs and checks each kind of kernel on generated data, first installing a driver if there is none.
set -eu
cd "$(dirname "$0")/.."
. scripts/setup.sh

ensure_toolchain
ensure_adapter
run_example demo
